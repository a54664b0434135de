boards:
  generate: {count: 2, squares: 20, ladders: 1, snakes: 1, length: [3, 10]}
rules: {die: [6, {1: 11, 2: 10, 10: 2}]}
players: [2, 1]
games: 100
game_seeds: [7, 5]
stream: 2
turn_cap: 12
