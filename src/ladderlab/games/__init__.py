"""Games with choices: arenas, attractors, maximin, PyRat and a choice of dice."""
