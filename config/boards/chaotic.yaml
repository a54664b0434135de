# The post's text lists no jumps: these are from the first frame of its animation.
title: Chaotic board
source: 'psrikanthm, "Snakes and Ladders: Simulation, Markov Chains, and Board Design", https://psrikanthm.github.io//snakes-ladders'
squares: 100
columns: 10
ladders: {5: 89, 6: 99, 13: 56, 33: 78, 69: 90}
snakes: {41: 29, 55: 32, 57: 34, 64: 35, 65: 4, 84: 43, 91: 47, 92: 17, 96: 49}
rules:
  finish: stay
