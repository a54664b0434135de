# The post's text lists no jumps: these are from the first frame of its animation.
title: Boring board
source: 'psrikanthm, "Snakes and Ladders: Simulation, Markov Chains, and Board Design", https://psrikanthm.github.io//snakes-ladders'
squares: 100
columns: 10
ladders: {9: 11, 47: 76, 48: 82, 55: 75, 58: 77, 64: 84}
snakes: {42: 34, 56: 43, 63: 45, 74: 15, 94: 81}
rules:
  finish: stay
