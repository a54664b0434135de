"""Pig. Roll to add to the turn's total, or hold to bank it. A 1 loses the total, and the turn."""

from fractions import Fraction

import ladderlab


def game(goal=100, players=2, faces=6):
    chance = Fraction(1, faces)

    def moves(state):
        seat, scores, total = state
        following = (seat + 1) % players
        banked = tuple(score + total * (i == seat) for i, score in enumerate(scores))
        roll = [(chance, (following, scores, 0))]
        roll += [(chance, (seat, scores, total + face), 0) for face in range(2, faces + 1)]
        return {"roll": roll, "hold": [(1, (following, banked, 0))]} if total else {"roll": roll}

    def winner(state):
        seat, scores, total = state
        return seat if scores[seat] + total >= goal else None

    return ladderlab.Game(
        start=(0, (0,) * players, 0),
        moves=moves,
        winner=winner,
        seats=players,
        mover=lambda state: state[0],
        progress=lambda state: state[1],
    )


def hold_at_20(state, options):
    return "hold" if state[2] >= 20 else "roll"


def coordinates(state):
    seat, scores, total = state
    others = [score for i, score in enumerate(scores) if i != seat]
    return {"Your score": scores[seat], "Turn total": total, "Opponent": max(others, default=0)}
