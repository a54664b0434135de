# Do the number or the length of snakes matter more? docs/campaigns.md goes through it.
title: The number and the length of snakes
boards:
  generate: {count: 100, squares: 100, ladders: 8, ladder_length: [5, 40]}
  vary: {snakes: [2, 4, 8], snake_length: [[5, 15], [20, 60]]}
rules:
  finish: [stay, overshoot]
