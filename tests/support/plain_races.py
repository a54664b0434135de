"""The rolls of a race, by the plain player and no move table."""

from collections import Counter, defaultdict
from functools import cache

import numpy as np
from reference_player import must_miss, results_of, throws, token_on


def plain_rolls(board, starts, most, winners=1):
    """By the plain player: the chance that so many are home after each number of rolls."""
    goal = board.goal or board.squares

    @cache
    def after_a_roll(tokens):
        for _ in range(20):
            if not must_miss(tokens[0], tokens[1:]):
                break
            ((_, waited, others, _, _),) = results_of(board, tokens[0], (1,), tokens[1:])
            tokens = (*others, waited)
        else:
            return {}  # all wait for rescue
        ways = Counter()
        for dice, chance in throws(board.rules.die):
            for share, token, others, _, over in results_of(board, tokens[0], dice, tokens[1:]):
                moved = (*others, token) if over else (token, *others)
                ways[others if token.square == goal else moved] += chance * share
        return ways

    pmf, races = np.zeros(most + 1), {tuple(map(token_on, starts)): 1.0}
    for rolls in range(1, most + 1):
        races, before = defaultdict(float), races
        for tokens, chance in before.items():
            for later, share in after_a_roll(tokens).items():
                if len(later) == len(starts) - winners:
                    pmf[rolls] += chance * share
                elif chance > 1e-18:
                    races[later] += chance * share
    return pmf
