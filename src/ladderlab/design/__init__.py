"""Boards made to order: briefs, loss, moves and annealing."""
