# psrikanthm's chaotic board: games vary by more than their mean length.
title: Designed chaotic board
squares: 100
rules: {finish: stay}
targets: {mean: 45, std: 50}
tolerances: {mean: 0.01, std: 0.01}
weights: {mean: 1, std: 1}
ladders: [5, 10]
snakes: [5, 10]
span_rows: true
chains: 2
