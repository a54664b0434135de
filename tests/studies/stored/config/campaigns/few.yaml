boards:
  generate: {count: 3, squares: 20, ladders: 1, snakes: 1, length: [3, 10]}
rules: {finish: [stay, bounce]}
players: [1, 2]
games: 200
