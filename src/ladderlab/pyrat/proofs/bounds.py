"""What can be said of a position without searching it: a bound, or a guess at the best move."""

from ladderlab.base.compiled import borrowing, internal
from ladderlab.pyrat.arrays import MOVES, count_bits, lowest_bit
from ladderlab.pyrat.proofs.facts import NO_FACT, make_fact
from ladderlab.pyrat.proofs.graph import Tables
from ladderlab.pyrat.routes import FAR

ON_TOUR = 7
"""In place of a fact's first move: visit its support, always the nearest cheese next."""
_CONTESTED = 0.3  # of its pull, for a cheese that the rival is nearer to


@borrowing
@internal
def safe_tour(tables: Tables, own: int, rival: int, left: int, amount: int) -> int:
    """A fact, if `amount` can be had from cheeses reached before the rival could be at any."""
    support, gained, now = 0, 0, 0
    while gained < amount:
        nearest, soonest, others = -1, FAR, left
        while others:
            cheese, others = lowest_bit(others), others & others - 1
            arrival = now + tables.turns[own, cheese]
            if arrival > tables.turns[rival, cheese]:
                left ^= 1 << cheese
            elif arrival < soonest:
                nearest, soonest = cheese, arrival
        if nearest < 0 or gained + 2 * count_bits(left) < amount:
            return NO_FACT
        gained += 1 if soonest == tables.turns[rival, nearest] else 2
        own, now = tables.cheese[nearest], soonest
        support, left = support | 1 << nearest, left ^ 1 << nearest
    return make_fact(support, gained, ON_TOUR, now)


@borrowing
@internal
def promise(tables: Tables, own: int, rival: int, left: int) -> float:
    """How good a place looks."""
    total = 0.0
    while left:
        cheese, left = lowest_bit(left), left & left - 1
        ahead = tables.turns[own, cheese] <= tables.turns[rival, cheese]
        total += tables.pull[own, cheese] * (1.0 if ahead else _CONTESTED)
    return total


@borrowing
@internal
def useful_moves(tables: Tables, place: int, left: int) -> int:
    """A bit for each move that can help to get one of these cheeses."""
    useful = 0
    for move in range(MOVES):
        useful |= (tables.prospects[place, move] & left != 0) << move
    return useful


@borrowing
@internal
def most_promising(tables: Tables, own: int, rival: int, left: int, moves: int) -> int:
    """The one of a set of moves that is to be tried first."""
    best, highest = lowest_bit(moves), -1.0
    if count_bits(moves) > 1:
        for move in range(MOVES):
            if moves >> move & 1:
                looks = promise(tables, tables.following[own, move], rival, left)
                if looks > highest:
                    best, highest = move, looks
    return best
