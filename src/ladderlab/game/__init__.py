"""A game as a graph of states: its table of moves, from a board or from a function."""
