"""Scoring a board the usual way: build its matrix with NumPy, and solve it densely."""

import numpy as np


def dense_moments(squares: int, jumps: dict[int, int]) -> tuple[float, float]:
    """The mean and standard deviation with one die of six sides, under finish `stay`."""
    leads_to = np.arange(squares + 7)
    leads_to[list(jumps)] = list(jumps.values())
    here = np.arange(squares)[:, None]
    landing = here + np.arange(1, 7)
    following = np.where(landing > squares, here, leads_to[landing])
    ways = np.bincount((here * (squares + 1) + following).ravel(), None, squares * (squares + 1))
    system = np.eye(squares) - ways.reshape(squares, -1)[:, :-1] / 6
    turns = np.linalg.solve(system, np.ones(squares))
    summed = np.linalg.solve(system, turns)
    return turns[0], np.sqrt(2 * summed[0] - turns[0] - turns[0] ** 2)
