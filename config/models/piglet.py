"""Piglet. Pig with a coin. Heads adds 1 to the turn's total, and tails loses it."""

import ladderlab


def game(goal=2):
    def moves(state):
        seat, scores, total = state
        banked = tuple(score + total * (i == seat) for i, score in enumerate(scores))
        flip = [(0.5, (1 - seat, scores, 0)), (0.5, (seat, scores, total + 1), 0)]
        return {"flip": flip, "hold": [(1, (1 - seat, banked, 0))]} if total else {"flip": flip}

    return ladderlab.Game(
        start=(0, (0, 0), 0),
        moves=moves,
        winner=lambda state: state[0] if state[1][state[0]] + state[2] >= goal else None,
        seats=2,
        mover=lambda state: state[0],
        progress=lambda state: state[1],
    )
