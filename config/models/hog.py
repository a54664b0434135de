"""Hog. Throw any number of dice, once a turn. Score their sum, or nothing if any shows a 1."""

from collections import Counter
from functools import cache

import ladderlab


@cache
def gains(dice, needed):
    """The chance of each gain. All that reach the goal count as one, which keeps the game small."""
    if dice == 0:
        return {0: 1.0}
    chances = Counter({0: 1 - (5 / 6) ** dice})
    for gain, chance in gains(dice - 1, needed).items():
        if gain or dice == 1:
            for face in range(2, 7):
                chances[min(gain + face, needed)] += chance / 6
    return chances


def game(goal=100, most_dice=30):
    def moves(state):
        seat, (first, second) = state
        needed = goal - state[1][seat]
        after = [
            (0, (first, second + gain)) if seat else (1, (first + gain, second))
            for gain in range(needed + 1)
        ]
        return {
            dice: [(chance, after[gain]) for gain, chance in gains(dice, needed).items()]
            for dice in range(1, most_dice + 1)
        }

    return ladderlab.Game(
        start=(0, (0, 0)),
        moves=moves,
        winner=lambda state: 1 - state[0] if max(state[1]) >= goal else None,
        seats=2,
        mover=lambda state: state[0],
        progress=lambda state: state[1],
    )


def coordinates(state):
    seat, scores = state
    return {"Your score": scores[seat], "Opponent's score": scores[1 - seat]}
