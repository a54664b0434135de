boards:
  generate: {count: 3, squares: 25, ladders: 2, length: [3, 10]}
  vary: {snakes: [1, 2]}
players: [1, 2]
games: 200
stream: 2
