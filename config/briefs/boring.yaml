# psrikanthm's boring board: 45 turns on average, and as nearly the same every time as can be.
title: Designed boring board
squares: 100
rules: {finish: stay}
targets: {mean: 45}
tolerances: {mean: 0.05}
minimise: std
ladders: [5, 10]
snakes: [5, 10]
span_rows: true
chains: 2
