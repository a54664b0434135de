# The course's size and symmetry, with holes and mud. The same seed always gives the same maze.
title: Symmetric, with holes and mud
width: 15
height: 11
generate:
  seed: 2
  cheeses: 7
  symmetric: true
  holes: 0.15
  mud: 0.1
