# From config/briefs/children.yaml: twelve minutes for three, and fair to every seat.
title: The long way home
source: designed by ladderlab with seed 1
squares: 60
columns: 10
track: winding
ladders: {19: 27, 33: 37, 46: 50}
snakes: {13: 9, 15: 6, 17: 5, 26: 22, 28: 20, 40: 34, 43: 31, 54: 42}
special:
  14: {draw: chance}
  29: {draw: chance}
  41: {draw: chance}
  45: {draw: chance}
  53: {draw: chance}
cards:
  chance:
  - {move: 4, count: 2, label: A tail wind}
  - {move: -3, count: 4, label: You dropped your hat}
  - {move: -5, count: 2, label: A wrong turning}
  - {miss_turns: 1, count: 2, label: A flat tyre}
  - {roll_again: true, count: 3, label: Downhill all the way}
rules:
  finish: stay
  starts: [0, 1, 2]
