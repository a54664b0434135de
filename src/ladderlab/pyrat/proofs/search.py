"""Can the rat gain `need` more half points, against a python that guesses every move?

A depth-first search: some move must succeed against every reply. The rat never stays, as the python
would stay too. Coming back to a position is a failure, but only for as long as that position has
not succeeded in another way. So failures are *pending*, as in Tarjan's method for strong
components, until the earliest position that they lean on has failed too.

The stack is explicit, so that a search can be put down and taken up again.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import int64
from numpy.typing import NDArray

from ladderlab.base.compiled import borrowing, internal, kernel
from ladderlab.pyrat.arrays import Numbers, count_bits, lowest_bit
from ladderlab.pyrat.proofs.bounds import most_promising, safe_tour, useful_moves
from ladderlab.pyrat.proofs.facts import (
    DENIES,
    GAINS,
    Facts,
    is_full,
    make_fact,
    recall,
    record,
    support_of,
    turns_of,
)
from ladderlab.pyrat.proofs.graph import Tables

OPEN, SUCCESS, FAILURE, NO_ROOM = range(4)
MAX_PENDING = 2**17
_FIRM = MAX_PENDING  # what a failure leans on when it leans on nothing
_HINTS = 2**18
_STAY = 1  # as a set of moves

Question = tuple[int, int, int, int]
"""The rat's place, the python's, the cheese left and the half points needed."""
Node = Any
_NODE = np.dtype(
    [
        (name, np.int64)
        for name in (
            *("rat", "python", "left", "need"),
            "parent",
            "hidden",  # the node with the same places and more cheese, which this one hides
            *("moves", "move"),  # the rat's moves not yet refuted, and the one being tried
            *("replies", "reply"),  # the python's, likewise
            "unglanced",  # replies not yet looked up: all are, before any is searched
            *("gain_support", "turns"),  # of the replies beaten so far
            *("denial_support", "leans_on"),  # of the moves refuted so far
        )
    ]
)


class Search(NamedTuple):
    nodes: NDArray[Any]
    """The positions being searched or pending, from index 1."""
    node_at: NDArray[np.int32]
    """`[rat, python]`: the latest node with these places."""
    hints: NDArray[np.int8]
    """`[hash of the rat's place and the cheese left]`: the move that last won there, as a set."""
    cursor: Numbers
    """The node being searched, and the last in use."""


class Outcome(NamedTuple):
    status: int
    support: int
    turns: int
    leans_on: int


def blank_search(places: int) -> Search:
    node_at, hints = np.zeros((places, places), np.int32), np.zeros(_HINTS, np.int8)
    return Search(np.zeros(MAX_PENDING, _NODE), node_at, hints, np.zeros(2, np.int64))


@borrowing
@kernel
def advance(
    tables: Tables, facts: Facts, search: Search, question: Question, budget: int
) -> tuple[int, int]:
    """Search on for up to `budget` nodes. Gives the question's status, and the nodes used."""
    root = search.nodes[1]
    if (root.rat, root.python, root.left, root.need) != question:
        _drop_nodes(search, int64(1))  # type: ignore[arg-type]
    spent = 0
    while not (is_full(facts) or search.cursor[1] + 1 == MAX_PENDING):
        started, node = search.cursor[1] > 0, search.nodes[search.cursor[0]]
        if started and not (node.moves and node.replies):
            outcome = _close(facts, search, node)
        else:
            asked, glancing = _next_question(tables, search, node) if started else (question, False)
            outcome = _look_up(tables, facts, search, *asked)
            if outcome.status == OPEN:
                if not glancing:
                    if spent == budget:
                        return OPEN, spent
                    spent += 1
                    _open(tables, search, *asked)
                continue
        if not search.cursor[1]:
            return NO_ROOM if is_full(facts) else outcome.status, spent
        _take_in(tables, search, search.nodes[search.cursor[0]], outcome)
    return NO_ROOM, spent


@borrowing
@internal
def _look_up(
    tables: Tables, facts: Facts, search: Search, rat: int, python: int, left: int, need: int
) -> Outcome:
    """What is known of a position from the score, the facts, the bounds and the search so far."""
    to_deny = 2 * count_bits(left) - need + 1
    if need <= 0:
        return Outcome(SUCCESS, 0, 0, _FIRM)
    if to_deny <= 0:
        return Outcome(FAILURE, 0, 0, _FIRM)
    if rat == python and need > count_bits(left):  # the python can copy every move
        return Outcome(FAILURE, left, 0, _FIRM)
    fact = recall(facts, DENIES, rat, python, left, to_deny)
    if fact:
        return Outcome(FAILURE, support_of(fact) & left, 0, _FIRM)
    fact = recall(facts, GAINS, rat, python, left, need)
    if fact:
        return Outcome(SUCCESS, support_of(fact) & left, turns_of(fact), _FIRM)
    earlier = search.node_at[rat, python]
    if earlier and search.nodes[earlier].left == left:
        return Outcome(FAILURE, 0, 0, int64(earlier))
    fact = safe_tour(tables, python, rat, left, to_deny)
    if fact:
        return Outcome(FAILURE, support_of(fact), 0, _FIRM)
    fact = safe_tour(tables, rat, python, left, need)
    if fact:
        record(facts, GAINS, rat, python, fact)
        return Outcome(SUCCESS, support_of(fact), turns_of(fact), _FIRM)
    return Outcome(OPEN, 0, 0, _FIRM)


@borrowing
@internal
def _open(tables: Tables, search: Search, rat: int, python: int, left: int, need: int) -> None:
    index = search.cursor[1] + 1
    node = search.nodes[index]
    node.rat, node.python, node.left, node.need = rat, python, left, need
    node.parent, node.hidden = search.cursor[0], search.node_at[rat, python]
    node.moves, node.denial_support, node.leans_on = useful_moves(tables, rat, left), 0, _FIRM
    search.cursor[0] = search.cursor[1] = search.node_at[rat, python] = index
    _try_next_move(tables, search, node)


@borrowing
@internal
def _try_next_move(tables: Tables, search: Search, node: Node) -> None:
    if node.moves:
        hinted = node.moves & search.hints[_slot(node.rat, node.left)]
        node.move = most_promising(tables, node.rat, node.python, node.left, hinted or node.moves)
        replies = useful_moves(tables, node.python, node.left)
        # With only one way to go, waiting gains nothing.
        node.replies = node.unglanced = replies if count_bits(replies) == 1 else replies | _STAY
        node.gain_support = node.turns = 0


@borrowing
@internal
def _next_question(tables: Tables, search: Search, node: Node) -> tuple[Question, bool]:
    """Choose a reply. Gives the position after it, and whether that is only to be looked up."""
    rat = tables.following[node.rat, node.move]
    glancing = node.unglanced != 0 and count_bits(node.replies) > 1
    if glancing:
        node.reply = lowest_bit(node.unglanced)
        node.unglanced ^= 1 << node.reply
    else:
        node.reply = most_promising(tables, node.python, rat, node.left, node.replies)
    python = tables.following[node.python, node.reply]
    gained = 0 if not tables.eats[rat] & node.left else 1 if rat == python else 2
    left = node.left & ~(tables.eats[rat] | tables.eats[python])
    return (rat, python, left, node.need - gained), glancing


@borrowing
@internal
def _take_in(tables: Tables, search: Search, node: Node, outcome: Outcome) -> None:
    """Note what became of the node's present move and reply."""
    if outcome.status == SUCCESS:
        eaten = tables.eats[tables.following[node.rat, node.move]] & node.left
        node.gain_support |= outcome.support | eaten
        node.turns = max(node.turns, outcome.turns + 1)
        node.replies ^= 1 << node.reply
    else:
        eaten = tables.eats[tables.following[node.python, node.reply]] & node.left
        node.denial_support |= outcome.support | eaten
        node.leans_on = min(node.leans_on, outcome.leans_on)
        node.moves ^= 1 << node.move
        _try_next_move(tables, search, node)


@borrowing
@internal
def _close(facts: Facts, search: Search, node: Node) -> Outcome:
    """Leave a node whose move has beaten every reply, or whose moves have all been refuted."""
    index, search.cursor[0] = search.cursor[0], node.parent
    if node.moves:
        fact = make_fact(node.gain_support, node.need, node.move, node.turns)
        record(facts, GAINS, node.rat, node.python, fact)
        search.hints[_slot(node.rat, node.left)] = 1 << node.move
        _drop_nodes(search, index)
        return Outcome(SUCCESS, node.gain_support, node.turns, _FIRM)
    if node.leans_on < index:
        return Outcome(FAILURE, node.denial_support, 0, node.leans_on)
    to_deny = 2 * count_bits(node.left) - node.need + 1
    # Endless play denies the whole support, which must therefore be large enough.
    support = node.denial_support if 2 * count_bits(node.denial_support) >= to_deny else node.left
    fact = make_fact(support, to_deny, 0, count_bits(support))  # the smallest is recalled first
    for pending in range(index, search.cursor[1] + 1):
        record(facts, DENIES, search.nodes[pending].rat, search.nodes[pending].python, fact)
    _drop_nodes(search, index)
    return Outcome(FAILURE, support, 0, _FIRM)


@borrowing
@internal
def _drop_nodes(search: Search, first: int) -> None:
    for index in range(search.cursor[1], first - 1, -1):
        node = search.nodes[index]
        search.node_at[node.rat, node.python] = node.hidden
    search.cursor[1] = first - 1


@internal
def _slot(place: int, left: int) -> int:
    return (left * 0x9E3779B1 >> 14) + place & _HINTS - 1
