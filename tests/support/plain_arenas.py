"""Games in turns, and the payoff that a player can guarantee, from attractors and safe regions."""

import math
from typing import NamedTuple

from ladderlab.exact.arena import attractor, explore, safe_region


class Maximin(NamedTuple):
    """The payoff that can be guaranteed from each vertex, and a move that secures it."""

    value: dict
    strategy: dict


def turn_based(starts, moves, is_mine):
    """The arena of a game played in turns. On the opponent's turn the only move is `None`."""

    def options(vertex):
        following = moves(vertex)
        if is_mine(vertex) or not following:
            return {move: [after] for move, after in following.items()}
        return {None: list(following.values())}

    return explore(starts, options)


def maximin(arena, payoffs, endless=-math.inf):
    """The best payoff that can be had against every reply.

    Reaching a vertex secures its payoff. Every end of the game needs one, and play that goes on
    for ever is worth `endless`.
    """
    value, strategy = {}, {}
    ends = [vertex for vertex, moves in arena.items() if not moves]
    for level in sorted({endless, *payoffs.values()}):
        if level > endless:
            region = attractor(arena, (v for v, payoff in payoffs.items() if payoff >= level))
            value |= dict.fromkeys(region.turns, level)
            strategy |= region.strategy
        else:
            safe = safe_region(arena, (end for end in ends if payoffs[end] < level))
            value |= dict.fromkeys(safe, level)
            strategy |= {vertex: moves[0] for vertex, moves in safe.items() if moves}
    return Maximin(value, strategy)
