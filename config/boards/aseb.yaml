# The Egyptian game of twenty squares. We found no published solution.
title: Aseb
source: >-
  The Aseb rules of RoyalUr-Java (github.com/RoyalUr/RoyalUr-Java), which takes the paths
  from Crist, Dunn-Vaturi and de Voogt, "Ancient Egyptians at Play", 2016
squares: 21
track: [[3, 2], [2, 2], [1, 2], [0, 2], [3, 0], [2, 0], [1, 0], [0, 0], [0, 1], [1, 1], [2, 1],
  [3, 1], [4, 1], [5, 1], [6, 1], [7, 1], [8, 1], [9, 1], [10, 1], [11, 1], [12.6, 1]]
paths:
  - [1, 2, 3, 4, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21]
  - [5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21]
special:
  4: {roll_again: true}
  8: {roll_again: true}
  12: {roll_again: true, safe: true}
  16: {roll_again: true, safe: true}
  20: {roll_again: true, safe: true}
rules:
  tokens: 5
  die: {0: 1, 1: 4, 2: 6, 3: 4, 4: 1}
  meeting: capture
