# A quarter of an hour for four, that seldom drags, on a board that is easy to read.
title: Family board
squares: 100
rules: {finish: stay}
players: 4
targets: {minutes: 15}
at_most: {minutes_p90: 20} # 90% of games end within 20 minutes
ladders: [6, 8]
snakes: [6, 8]
lengths: [11, 45]
crossings: 1
chains: 2
