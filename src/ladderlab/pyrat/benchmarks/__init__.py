"""The speed of PyRat's solvers, and the strength of its bot."""

AREAS = ("mazes", "proofs", "bots", "timed_bots")
