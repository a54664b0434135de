# The special squares are the rosettes, and the die is four coins.
title: The Royal Game of Ur
source: >-
  Irving Finkel's rules for the British Museum's board, as set out in
  RoyalUr-Java (github.com/RoyalUr/RoyalUr-Java)
squares: 21
track: [[3, 2], [2, 2], [1, 2], [0, 2], [3, 0], [2, 0], [1, 0], [0, 0], [0, 1], [1, 1], [2, 1],
  [3, 1], [4, 1], [5, 1], [6, 1], [7, 1], [7, 2], [6, 2], [7, 0], [6, 0], [8.6, 1]]
paths:
  - [1, 2, 3, 4, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 21]
  - [5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 19, 20, 21]
special:
  4: {roll_again: true}
  8: {roll_again: true}
  12: {roll_again: true, safe: true}
  18: {roll_again: true}
  20: {roll_again: true}
rules:
  tokens: 7
  die: {0: 1, 1: 4, 2: 6, 3: 4, 4: 1}
  meeting: capture
