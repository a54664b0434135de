"""Can the rat gain `need` more half points, against a python that guesses every move?

A depth-first search: some move must succeed against every reply. The rat never stays, as the python
would stay too. Coming back to a position is a failure, but only for as long as that position has
not succeeded in another way. So failures are *pending*, as in Tarjan's method for strong
components, until the earliest position that they lean on has failed too. The stack is explicit, so
that a search can be put down and taken up again.

What is proved is kept as a *fact*, which belongs to a pair of places. It says that the rat surely
GAINS, or that the python surely DENIES it, so many half points out of a set of cheeses, its
*support*. Other cheeses cannot spoil that, and each one of the support that is missing costs at
most two half points. A fact is one integer, so that those of a pair are tried in one vector loop.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import int64, uint64
from numpy.typing import NDArray

from ladderlab.base.compiled import borrowing, internal, kernel
from ladderlab.pyrat.arrays import MOVES, Numbers, count_bits, lowest_bit
from ladderlab.pyrat.routes import FAR

GAINS, DENIES = 0, 1
NO_FACT = 0
_AMOUNT, _MOVE, _TURNS = 30, 36, 39  # the lowest bit of each field; the support comes first
_LONGEST = 2**24 - 1  # turns are stored as what they lack of this, so the best fact is the largest
_FIRST_BUCKET = 4


class Tables(NamedTuple):
    """Places are numbered as by `number_places`, and a set of cheeses has a bit for each."""

    following: Numbers
    """`[place, move]`: where it leads. Move 0 is to stay, or to wade on."""
    prospects: Numbers
    """`[place, move]`: the cheeses that the move can help to get."""
    turns: NDArray[np.int32]
    """`[place, cheese]`: the turns to get there."""
    pull: NDArray[np.float32]
    """`[place, cheese]`: how attractive it is from there. It only orders the search."""
    eats: Numbers
    """`[place]`: the set of the cheese that lies there, if any."""
    cheese: Numbers
    """`[cheese]`: its place."""


class Facts(NamedTuple):
    buckets: NDArray[np.int32]
    """`[kind, rat, python]`: where its facts begin in `store`, and how many there are."""
    store: Numbers
    used: Numbers
    """One number: how much of `store` is taken."""


def no_facts(places: int, capacity: int) -> Facts:
    """Pages of zeros take no memory until they are written."""
    buckets = np.zeros((2, places, places, 2), np.int32)
    return Facts(buckets, np.zeros(capacity, np.int64), np.zeros(1, np.int64))


@internal
def make_fact(support: int, amount: int, move: int, turns: int) -> int:
    return support | amount << _AMOUNT | move << _MOVE | _LONGEST - turns << _TURNS


@internal
def support_of(fact: int) -> int:
    return fact & (1 << _AMOUNT) - 1


@internal
def turns_of(fact: int) -> int:
    return _LONGEST - (fact >> _TURNS)


def unpack(fact: int) -> tuple[int, int, int]:
    """A fact's support, first move and turns."""
    return fact % (1 << _AMOUNT), (fact >> _MOVE) % 8, _LONGEST - (fact >> _TURNS)


@borrowing
@internal
def recall(facts: Facts, kind: int, rat: int, python: int, left: int, amount: int) -> int:
    """The quickest fact that gives `amount` when these cheeses are left, or NO_FACT."""
    first, best, gone = facts.buckets[kind, rat, python, 0], NO_FACT, support_of(~left)
    for index in range(facts.buckets[kind, rat, python, 1]):
        fact = facts.store[uint64(first + index)]
        worth = (fact >> _AMOUNT & 63) - 2 * count_bits(fact & gone)
        best = max(best, fact if worth >= amount else NO_FACT)
    return best


@borrowing
@kernel
def quickest_gain(facts: Facts, rat: int, pythons: Numbers, lefts: Numbers, amount: int) -> int:
    """`recall` for the best of several places of the python, each with its own cheeses."""
    best = NO_FACT
    for index in range(len(pythons)):
        best = max(best, recall(facts, GAINS, rat, pythons[index], lefts[index], amount))
    return best


@borrowing
@internal
def record(facts: Facts, kind: int, rat: int, python: int, fact: int) -> None:
    """Keep a fact. A full bucket moves to one of twice the size; without room, `is_full` is set."""
    first, count = facts.buckets[kind, rat, python, 0], facts.buckets[kind, rat, python, 1]
    if count == 0 or (count >= _FIRST_BUCKET and count_bits(count) == 1):
        moved = facts.used[0]
        facts.used[0] += max(2 * count, _FIRST_BUCKET)
        if is_full(facts):
            return
        for index in range(count):
            facts.store[moved + index] = facts.store[first + index]
        facts.buckets[kind, rat, python, 0] = first = moved
    facts.store[first + count] = fact
    facts.buckets[kind, rat, python, 1] = count + 1


@borrowing
@internal
def is_full(facts: Facts) -> bool:
    return facts.used[0] > len(facts.store)


# What can be said of a position without searching it: a bound, or a guess at the best move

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


# The search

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
