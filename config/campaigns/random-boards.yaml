# docs/campaigns.md describes every key.
title: Random boards
boards:
  generate: {count: 200, squares: 100, ladders: [5, 10], snakes: [5, 10], length: [5, 60]}
rules: # every combination is run
  finish: [stay, overshoot, bounce]
players: [1, 4]
seed: 1
