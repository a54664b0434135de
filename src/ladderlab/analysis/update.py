"""The length of a game after a jump is added, removed or moved, from one factorisation.

A jump changes only where the arrivals on its start lead (`game/arrivals.py`). So A = I - Q becomes
A - U D', with a column for each context of an arrival: U has its chance from each state, and D is
the state to which it now leads less the old one, times the chance that the jump is taken.
With Z = A^-1 U and K = I - D' Z, Woodbury's identity makes a solution x into x + Z K^-1 D' x.
A move is a removal and an addition at once, with the columns of both.

Two more kinds of column each change one entry on the diagonal:

- A turn that is undone is a loop on the state where it began. A jump changes that loop's chance,
  by the same identity on the chain of a single turn.
- A trap would make A singular, so one state of each is given a leak. A jump that starts in the trap
  stops the leak again.

Whether a changed game may go on for ever is decided by its graph, and never by a rounded number.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array
from scipy.sparse.linalg import splu

from ladderlab.boards.model import Board
from ladderlab.exact.linear import SLOW_STEPS
from ladderlab.game.arrivals import UNKNOWN, find_arrivals
from ladderlab.game.graph import closed_classes, reached_from
from ladderlab.game.rows import Flags, Floats, Indices

_TRUSTED_DETERMINANT = 1e-5
_SAME_CHANCE = 1e-15
_STARTS_AT_ONCE, _ENTRIES_AT_ONCE = 128, 2**17


class Links(NamedTuple):
    """The columns of U and D: D has `weight` at the state `new`, and its negative at `old`.

    They are listed change by change, or else as `[link, change]` for changes with equally many.
    """

    change: Indices
    column: Indices
    new: Indices
    old: Indices
    weight: Floats

    def chosen(self, which: Any) -> "Links":
        return Links(*(part[which] for part in self))

    def by_rank(self) -> Iterator["Links"]:
        counts = np.bincount(self.change)
        first = np.cumsum(counts) - counts
        for rank in np.flatnonzero(np.bincount(counts)[1:]) + 1:
            alike, most = first[counts == rank], _ENTRIES_AT_ONCE // rank**2 + 1
            for at in range(0, len(alike), most):
                yield self.chosen(alike[at : at + most] + np.arange(rank)[:, None])

    def gaps(self, values: Floats) -> Floats:
        """D' x."""
        return self.weight * (values[self.new] - values[self.old])

    def core(self, totals: Floats) -> Floats:
        """D' Z, as `[link, link, change]`."""
        new, old = (states[:, None] * totals.shape[1] for states in (self.new, self.old))
        gaps = totals.take(new + self.column) - totals.take(old + self.column)
        return self.weight[:, None] * gaps

    def inverse(self, totals: Floats) -> Floats:
        """K^-1, by Gauss and Jordan; NaN where a leading minor is nearly singular."""
        matrices, minor = np.eye(len(self.new))[:, :, None] - self.core(totals), 1.0
        for at, row in enumerate(matrices):
            minor = minor * row[at]
            pivot = np.where(np.minimum(minor, row[at]) > _TRUSTED_DETERMINANT, row[at], np.nan)
            column = matrices[:, at].copy()
            matrices[:, at], row[at], column[at] = 0, 1, 0
            row /= pivot
            matrices -= column[:, None] * row
        return matrices


def _apply(matrices: Floats, vectors: Floats) -> Floats:
    return (matrices * vectors).sum(axis=1)


def _with_nowhere(values: Floats) -> Floats:
    """With a last row of zeros, as the `old` state of a link that changes only the diagonal."""
    padded = np.zeros((len(values) + 1, values.shape[1]))
    padded[:-1] = values
    return padded


def _moments(mean: Floats, summed: Floats) -> tuple[Floats, Floats]:
    """The second moment is 2 A^-1 C m - m."""
    with np.errstate(invalid="ignore"):
        return mean, np.where(np.isinf(mean), mean, np.maximum(2 * summed - mean - mean**2, 0))


class Updater:
    """Answers many changes to one board, each of a jump from one of the `starts`."""

    def __init__(self, board: Board, starts: Indices) -> None:
        self._board, self._moves = board, (moves := find_arrivals(board, np.unique(starts)))
        self._size = len(moves.starts_turn)
        self._counted = moves.starts_turn & (np.arange(self._size) != moves.goal)
        shape = self._size, self._size
        self._made = made = ~moves.undone & (moves.source != moves.goal)
        self._undoes = bool(moves.undone.any())
        # A turn that can only be undone is no trap, so then only whole turns are asked about.
        self._settled = moves.starts_turn | (not self._undoes)
        graph = csr_array((moves.chance[made], (moves.source[made], moves.next[made])), shape)
        self._traps = self._settled & ~reached_from(graph.T.tocsr(), moves.goal)
        self._reached = reached_from(graph, moves.start)
        self._leaks = self._one_state_of_each_trap(graph)

        diagonal = np.ones(self._size)
        diagonal[self._leaks] = 2
        if self._undoes:
            self._one_turn = self._factors(self._made & ~moves.starts_turn[moves.next], 1.0)
            undone = np.bincount(moves.source, moves.chance * moves.undone)
            self._undone = self._one_turn(undone)
            diagonal -= self._undone * moves.starts_turn
        self._solve = self._factors(self._made, diagonal)
        steps = self._solve(np.ones(self._size))
        self.is_accurate = bool(steps.min() > 0 and steps.max() < SLOW_STEPS)
        self._turns = self._summed(self._counted * 1.0)
        is_trapped = (self._traps & self._reached).any()
        self.mean = np.inf if is_trapped else self._turns[0, moves.start]

    def moments(self, start: Indices, end: Indices) -> tuple[Floats, Floats]:
        """The mean and variance once each jump is removed, or added if its start has none.

        They are NaN where the algebra cannot be trusted, so that the board must be solved afresh.
        """
        return _moments(*self._in_blocks(self._changed, start, end))

    def moments_if_moved(self, start: Indices, end: Indices, old: Indices) -> tuple[Floats, Floats]:
        """As `moments`, with each jump in the place of the one from `old`. No end may lead on.

        The graph is searched for one square at a time, so all are NaN on a board with a trap.
        """
        ends = np.zeros(self._board.squares + 1, int)
        ends[list(self._board.jumps)] = list(self._board.jumps.values())

        def moved(start: Indices, end: Indices, old: Indices) -> Floats:
            both = np.column_stack([old, start]).ravel(), np.column_stack([ends[old], end]).ravel()
            links, chances = self._links(*both, np.tile([-1, 1], len(start)))
            return self._updated(links._replace(change=links.change // 2), chances, start)

        if self._traps.any():
            return np.full(len(start), np.nan), np.full(len(start), np.nan)
        return _moments(*self._in_blocks(moved, start, end, old))

    def means_if_finished(self, start: Indices, end: Indices) -> Floats:
        """As the mean of `moments`, but of the games that end: A^-1 C h over the win chance h."""
        wins = self._summed(1.0 * (np.arange(self._size) == self._moves.goal))

        def changed(start: Indices, end: Indices) -> Floats:
            links, chances = self._links(start, end, self._signs(start))
            return self._updated(links, chances, start, wins)

        chance, turns = self._in_blocks(changed, start, end)
        return turns / np.where(chance > _TRUSTED_DETERMINANT, chance, np.nan)

    # The algebra

    def _factors(self, kept: Flags, diagonal: Any) -> Any:
        moves, states = self._moves, np.arange(self._size)
        cells = np.append(moves.source[kept], states), np.append(moves.next[kept], states)
        entries = np.append(-moves.chance[kept], np.broadcast_to(diagonal, self._size))
        try:  # the diagonal dominates, so no pivoting is needed
            return splu(csc_array((entries, cells)), diag_pivot_thresh=0).solve
        except RuntimeError:  # singular after rounding
            return lambda right: np.full_like(right, np.nan)

    def _summed(self, right: Floats) -> Floats:
        """x = A^-1 b, and its sum over all turns A^-1 C x, where C marks those that start one."""
        values = self._solve(right)
        return _with_nowhere(
            np.column_stack([values, self._solve(self._counted * values)])
        ).T.copy()

    def _in_blocks(self, answer: Callable[..., Floats], start: Indices, *more: Indices) -> Floats:
        found = np.full((2, len(start)), np.nan)
        if self.is_accurate:
            for block in np.flatnonzero(np.bincount(start // _STARTS_AT_ONCE)):
                rows = np.flatnonzero(start // _STARTS_AT_ONCE == block)
                found[0, rows], found[1, rows] = answer(*(part[rows] for part in (start, *more)))
        return found

    def _signs(self, start: Indices) -> Indices:
        """1 for an addition, and -1 for a removal."""
        return np.where(np.isin(start, list(self._board.jumps)), -1, 1)

    def _changed(self, start: Indices, end: Indices) -> Floats:
        """The mean, and the sum of the turns left over all turns."""
        moves = self._moves
        links, chances = self._links(start, end, self._signs(start))
        outlook = self._outlook(links, start) if self._traps.any() else None
        is_hopeless = outlook and outlook[0].all()
        found = np.zeros((2, len(start))) if is_hopeless else self._updated(links, chances, start)
        if outlook or np.isnan(found[0]).any():
            endless, in_doubt = outlook or self._outlook(links, start)
            found[0, in_doubt], found[0, endless] = np.nan, np.inf
            found[0, links.change[links.new == UNKNOWN]] = np.nan
        idle = ~np.isin(start, moves.square[self._reached[moves.source[moves.move]]])
        found[0, idle], found[1, idle] = self.mean, self._turns[1, moves.start]
        return found

    def _links(self, start: Indices, end: Indices, sign: Indices) -> tuple[Links, Floats]:
        """A link for each context of an arrival on each start, and U."""
        weight: Any = sign * np.where(end > start, float(self._board.rules.ladder_chance), 1.0)
        moves, contexts = self._moves, len(self._moves.rests)
        kept = np.isin(moves.square, start)
        kinds, kind = np.unique(
            (moves.square * contexts + moves.context)[kept], return_inverse=True
        )
        chances = np.zeros((self._size, len(kinds)))
        np.add.at(chances, (moves.source[moves.move[kept]], kind), moves.chance[moves.move[kept]])

        of_square = np.bincount(kinds // contexts, minlength=self._board.squares + 1)
        counts, last = of_square[start], np.cumsum(of_square)[start]
        change = np.arange(len(start)).repeat(counts)
        column = np.arange(len(change)) + (last - np.cumsum(counts))[change]
        context = (kinds % contexts)[column]
        new, old = moves.sent[context, end[change]], moves.rests[context, start[change]]
        return Links(change, column, new, old, weight[change]), chances

    def _updated(self, links: Links, chances: Floats, start: Indices, known: Any = None) -> Floats:
        """What `_summed` gave, by default for the turns, at the start of each changed game."""
        unknown = links.change[links.new == UNKNOWN]
        links, chances = self._with_diagonal(links, chances, start)
        origin, totals = self._moves.start, self._solve(chances)
        summed_totals = _with_nowhere(self._solve(self._counted[:, None] * totals))
        totals, known = _with_nowhere(totals), self._turns if known is None else known
        value, summed = found = known[:, [origin]].repeat(len(start), axis=1)
        for some in links.by_rank():
            inverse, rows = some.inverse(totals), some.change[0]
            shift = _apply(inverse, some.gaps(known[0]))
            gaps = some.gaps(known[1]) + _apply(some.core(summed_totals), shift)
            first, second = totals[origin][some.column], summed_totals[origin][some.column]
            value[rows] += (first * shift).sum(axis=0)
            summed[rows] += (second * shift + first * _apply(inverse, gaps)).sum(axis=0)
        value[unknown] = np.nan
        return found

    def _with_diagonal(self, links: Links, chances: Floats, start: Indices) -> tuple[Links, Floats]:
        """With a link for each leak that is stopped, and each loop whose chance changes."""
        parts = list(self._more_undone(links, chances)) if self._undoes else []
        if len(self._leaks):
            leak, change = np.nonzero(self._arrives[self._leaks][:, start])
            parts.append((change, self._leaks[leak], np.ones(len(leak))))
        if not parts:
            return links, chances
        change, state, weight = map(np.concatenate, zip(*parts, strict=True))
        states, column = np.unique(state, return_inverse=True)
        nowhere = np.full(len(state), self._size)
        added: tuple[Any, ...] = change, chances.shape[1] + column, state, nowhere, weight
        links = Links._make(map(np.concatenate, zip(links, added, strict=True)))
        chances = np.hstack([chances, np.arange(self._size)[:, None] == states])
        return links.chosen(np.argsort(links.change, kind="stable")), chances

    def _more_undone(self, links: Links, chances: Floats) -> Iterator[tuple[Any, Any, Floats]]:
        """Changes, states, and how much likelier it becomes that a turn from there is undone."""
        starts_turn, arrivals = self._moves.starts_turn, self._one_turn(chances)
        undone, later = self._undone * ~starts_turn, arrivals * ~starts_turn[:, None]
        differs = links.change[np.abs(links.gaps(undone)) > _SAME_CHANCE]
        by_origin = np.ascontiguousarray(arrivals[starts_turn].T)
        for some in links.chosen(np.isin(links.change, differs)).by_rank():
            shift = _apply(some.inverse(later), some.gaps(undone))
            more = np.einsum("lc,lcs->cs", shift, by_origin[some.column])
            row, state = np.nonzero(~(np.abs(more) <= _SAME_CHANCE))
            yield some.change[0, row], state, more[row, state]

    # The graph. Flags by `[state, square]` say what can happen before an arrival on that square.

    def _one_state_of_each_trap(self, graph: csr_array) -> Indices:
        if not self._traps.any():
            return np.zeros(0, int)
        circuit = closed_classes(graph)
        closed = np.flatnonzero(self._traps & (circuit >= 0))
        return closed[np.unique(circuit[closed], return_index=True)[1]]

    def _outlook(self, links: Links, start: Indices) -> tuple[Flags, Flags]:
        """The changes after which a game may not end, and those of which the graph cannot tell."""
        square = start[links.change]
        # A ladder that is climbed only by chance leads to both states.
        may_go = np.where(links.weight > 0, links.new, links.old)
        must_go = np.where(links.weight == 1, links.new, links.old)

        def count(flags: Flags) -> Any:
            """The links that may lead to such a state."""
            by_link = flags[may_go, square] | flags[must_go, square]
            return np.bincount(links.change, by_link, len(start))

        every = np.bincount(links.change, minlength=len(start))
        cut_off = count(self._escapes) == 0
        if self._undoes:
            cut_off &= count(self._settles) == every
        if not self._traps.any():
            return cut_off, cut_off
        doomed = count(self._doomed)
        return cut_off | (doomed == every) | self._doomed[self._moves.start, start], doomed > 0

    @cached_property
    def _escapes(self) -> Flags:
        return self._can_reach((np.arange(self._size) == self._moves.goal)[:, None])

    @cached_property
    def _settles(self) -> Flags:
        return self._can_reach(self._settled[:, None])

    @cached_property
    def _arrives(self) -> Flags:
        arriving = np.zeros((self._size, self._board.squares + 1), bool)
        arriving[self._moves.source[self._moves.move], self._moves.square] = True
        return self._can_reach(arriving)

    @cached_property
    def _doomed(self) -> Flags:
        """Whether a token can fall into a trap from which no jump on that square would free it."""
        return self._can_reach(self._traps[:, None] & ~self._arrives)

    def _can_reach(self, ends: Flags) -> Flags:
        """A state's row is one Python integer, a bit to a square, so all are searched at once."""
        squares = self._board.squares + 1
        packed = np.packbits(np.broadcast_to(ends, (self._size, squares)), 1, "little")
        rows, before = [int.from_bytes(row, "little") for row in packed], None
        while rows != before:
            before = rows.copy()
            for state, target, unless in self._barred_moves:
                rows[state] |= rows[target] & unless
        joined = b"".join(row.to_bytes(packed.shape[1], "little") for row in rows)
        bits = np.frombuffer(joined, np.uint8).reshape(packed.shape)
        return np.unpackbits(bits, axis=1, count=squares, bitorder="little").view(bool)

    @cached_property
    def _barred_moves(self) -> list[tuple[int, int, int]]:
        """From the last state back: its moves, with the bits of the squares that each avoids."""
        moves = self._moves
        avoids = [-1] * len(moves.next)
        for move, square in zip(moves.move.tolist(), moves.square.tolist(), strict=True):
            avoids[move] &= ~(1 << square)
        order = np.flatnonzero(self._made)
        order = order[np.argsort(-moves.stands_on[moves.source[order]], kind="stable")].tolist()
        source, target = moves.source.tolist(), moves.next.tolist()
        return [(source[move], target[move], avoids[move]) for move in order]
