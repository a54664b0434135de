"""The ways to hold a race's matrix Q, and the one function that chooses among them.

    product   Tokens never meet, so Q is a Kronecker product of one token's matrix T.
    sparse    Q itself, row by row.
    dense     An array of all positions is multiplied by T, and only meetings are listed.

Where none of them fits, `choose_chain` raises `NotSolved`, and the race is simulated.
"""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array, csc_array, csr_array, eye_array
from scipy.sparse.linalg import splu

from ladderlab.base.progress import Progress
from ladderlab.exact.lone_game import LoneGame
from ladderlab.exact.positions import MAX_EXTRA_ROLLS, Numbers, Positions
from ladderlab.exact.race_chain import (
    STILL_OPEN,
    ListedChain,
    NotSolved,
    Played,
    RaceChain,
    Reward,
    TooSlow,
)
from ladderlab.exact.turns import has_endless_turn, turn_matrix, whole_turns
from ladderlab.game.graph import reached_from
from ladderlab.game.meetings import possible_states, scatters_others, tokens_meet
from ladderlab.game.table import Flags, Floats, MoveTable

MAX_JOINT_PLAYERS = 24
"""Even two states a token pass any likely `exact_states` here, and one state needs no chain."""
MAX_SPARSE_POSITIONS = 30_000
"""For three players or more, the dense storage is quicker beyond this."""
MAX_SPARSE_MOVES = 6_000_000
MAX_QUICKER_SPARSE_MOVES = 1_500_000
"""For two players, the dense storage is quicker beyond this, and far smaller."""
MAX_DENSE_STATES = 160
"""Up to here BLAS on a token's whole matrix beats skipping its zeros."""
_FILLING_COST = 4
"""A matrix that fills in takes far longer to make than to use."""
MAX_DOUBLINGS = 32
"""Rounding grows with a race's length, and past 2^32 rounds it would reach the sixth digit."""


class Limits(NamedTuple):
    """What a question needs of its chain, and how large a one it can afford."""

    exact_states: float = math.inf
    """The positions of tokens that meet."""
    states_apart: float = math.inf
    """One token's states, if tokens never meet."""
    states_meeting: float = math.inf
    listed_moves: int | None = None
    """If it is given, the chain is a `ListedChain`, which stores no more moves than this."""
    times_draws: bool = False
    """Whether it asks when races are drawn. A turn without end then counts as a meeting."""


def choose_chain(game: LoneGame, starts: Sequence[int] | None, limits: Limits) -> RaceChain:
    """The chain of tokens set up on these squares, or with None of two in any states at all.

    Its `storage` says which was chosen. `NotSolved` says that it is simulation, and why.
    """
    table, players = game._table, 2 if starts is None else len(starts)
    meet = players > 1 and tokens_meet(table)
    if starts is None:
        possible = np.ones(table.states, bool)
    else:
        meet |= players > 1 and limits.times_draws and has_endless_turn(table, starts)
        as_alone = not meet and set(starts) == {table.start}
        possible = game._reach.reachable if as_alone else possible_states(table, list(starts))
    meet &= bool(possible[table.goal])  # otherwise nobody can win, however they meet

    positions, states = Positions(table, possible, players), int(possible[table.starts_turn].sum())
    if states > (most := limits.states_meeting if meet else limits.states_apart):
        raise NotSolved(f"a token has {states:,} states, and the limit is {most:,}")
    if not meet:
        return ProductChain(positions, game._reach.can_finish)
    if (count := positions.first_won) > (
        most := limits.exact_states
    ) or players > MAX_JOINT_PLAYERS:
        size = f"{count:,}" if count < 10**15 else f"over 10^{len(str(count)) - 1}"
        raise NotSolved(f"its joint chain has {size} states, and exact_states is {most:,}")
    if limits.listed_moves is None:
        with Progress(f"Listing the meetings of {players}"):
            return _quicker_storage(positions)
    if _sparse_moves(table, states) > limits.listed_moves:
        raise NotSolved(f"its two tokens have over {limits.listed_moves:,} moves")
    return SparseChain(positions)


def _quicker_storage(positions: Positions) -> RaceChain:
    if positions.players == 1:
        return SparseChain(positions)
    small = positions.players == 2 or positions.first_won <= MAX_SPARSE_POSITIONS
    most = MAX_QUICKER_SPARSE_MOVES if positions.players == 2 else MAX_SPARSE_MOVES
    fits = small and _sparse_moves(positions.table, positions.other_ways) <= most
    return SparseChain(positions) if fits else DenseChain(positions)


def _sparse_moves(table: MoveTable, other_ways: int) -> int:
    """About how many moves sparse rows hold. Extra rolls give a turn far more ways to end."""
    branches = np.diff(table.matrix()[:, table.turn_states :].indptr).max() > 1
    if branches and scatters_others(table):  # one turn can then lead from anywhere to anywhere
        return _FILLING_COST * (table.turn_states * other_ways) ** 2
    return max(table.rows.size, turn_matrix(table).nnz) * other_ways


# A product of single chains

_MOVES_AT_ONCE = 2**15
_NEARLY_SUBNORMAL = 1e-42
"""Squaring would soon take a smaller entry to where arithmetic is very slow."""


class ProductChain(ListedChain):
    """A turn applies T to the mover's axis, so for two a round takes the chances X to T'XT.

    Nothing is built until it is used, since most of its questions have closed forms, in
    `independent_race.py`. The chance of a turn without end is lost, and not counted as a draw.
    """

    storage = "product"

    def __init__(self, positions: Positions, can_finish: Flags) -> None:
        super().__init__(positions)
        self._can_finish, self._states = can_finish, positions.states[: positions.base]
        self.work = self.size * positions.base

    @cached_property
    def _rows(self) -> csr_array:
        return turn_matrix(self.positions.table)[self._states]

    @cached_property
    def _turn(self) -> csr_array:
        return self._rows[:, self._states]

    @cached_property
    def turn(self) -> Any:
        """T, among the states that are not home; in an array if that is quicker."""
        return self._turn.toarray() if len(self._states) <= MAX_DENSE_STATES else self._turn

    @cached_property
    def finishes(self) -> Floats:
        """The chance that a turn from each of those takes the token home."""
        return self._rows[:, [self.positions.table.goal]].toarray().ravel()

    def _push(self, chances: Floats) -> Played:
        by_mover = chances.reshape(-1, self.exits)
        return Played((by_mover.T @ self.turn).ravel(), self.finishes @ by_mover, 0.0)

    def backward(self, values: Floats, won: float = 0, endless: float = 0) -> Floats:
        later = self.turn @ values.reshape(self.exits, -1).T
        return (later + won * self.finishes[:, None] if won else later).ravel()

    @cached_property
    def can_be_won(self) -> Flags:
        return reduce(np.logical_or.outer, [self._can_finish[self._states]] * self.players).ravel()

    def fewer(self) -> RaceChain:
        return ProductChain(self.positions.of(self.players - 1), self._can_finish)

    def over_rounds(self, terms: Floats, forwards: bool) -> Floats:
        for power in self._powers:  # each doubles the rounds in the sum (Smith's method)
            later = terms
            for _ in range(self.players):
                later = later.reshape(-1, self.exits).T @ (power if forwards else power.T)
            terms = terms + later.ravel()
        return terms * self.can_be_won

    @cached_property
    def _powers(self) -> list[Floats]:
        """T, its square, the square of that, ... while a token may yet go on to win."""
        powers, hopeful = [self._turn.toarray()], self._can_finish[self._states]
        while (square := powers[-1] @ powers[-1]).max(0)[hopeful].max(initial=0) > STILL_OPEN:
            square[square < _NEARLY_SUBNORMAL] = 0
            powers.append(square)
            if len(powers) > MAX_DOUBLINGS:
                raise TooSlow
        return powers

    def round_among(self, positions: Numbers) -> csr_array:
        tokens = np.unravel_index(positions, (self.positions.base,) * self.players)
        return reduce(csr_array.multiply, (self._turn[each][:, each] for each in tokens))

    def mean_reward(self, reward: Reward, before: Floats, after: Floats) -> Floats:
        before = before.reshape(len(before), -1, self.exits)
        after = after.reshape(len(after), self.exits, -1).swapaxes(1, 2).copy()
        return _mean_reward(self._turn, reward, before, after).reshape(-1, self.size)


def _mean_reward(turn: csr_array, reward: Reward, before: Floats, after: Floats) -> Floats:
    """The figures are `[figure, row or column of the turn, others]`. Blocks stay in the cache."""
    means, others = [], before.shape[2]
    at_once = _MOVES_AT_ONCE * turn.shape[0] // (others * turn.nnz + 1) + 1
    for first in range(0, turn.shape[0], at_once):
        starts = turn.indptr[first : first + at_once + 1]
        moves, lengths = slice(starts[0], starts[-1]), np.diff(starts)
        sources = before[:, first : first + at_once].repeat(lengths, axis=1)
        rewards = reward(sources, after.take(turn.indices[moves], axis=1))
        entries = turn.data[moves], np.arange(lengths.sum()), starts - starts[0]
        weights = csr_array(entries, (len(lengths), lengths.sum()))
        means.append([weights @ each for each in rewards])
    return np.concatenate(means, axis=1)


# Sparse rows

MAX_FACTORED_POSITIONS = 40_000
_ROUNDS_BEFORE_FACTORING = 2000


class SparseChain(ListedChain):
    """The turn as a sparse matrix, with any extra rolls folded in."""

    storage = "sparse"

    def __init__(self, positions: Positions, among: Numbers | None = None) -> None:
        """It may keep only some positions, if a race that leaves them is over."""
        super().__init__(positions)
        self._among = np.arange(self.size) if among is None else among
        self.size, self._matrix = len(self._among), _joint_matrix(positions, self._among)
        """From each position that starts a turn: to those, then to each win, then to no end."""
        self._forwards, self.work = self._matrix.T.tocsr(), self._matrix.nnz

    def _push(self, chances: Floats) -> Played:
        after = self._forwards @ chances
        return Played(after[: self.size], after[self.size : -1], after[-1])

    @cached_property
    def onward(self) -> csr_array:
        """The turns that end without a win."""
        return self._matrix[:, : self.size]

    def backward(self, values: Floats, won: float = 0, endless: float = 0) -> Floats:
        if won or endless:
            return self._matrix @ np.r_[values, np.full(self.exits, won), endless]
        return self.onward @ values

    @cached_property
    def can_be_won(self) -> Flags:
        return reached_from(self._forwards[: self.size], np.flatnonzero(self.wins_now))

    def only(self, kept: Numbers) -> RaceChain | None:
        return _part_of(self.positions, self._among[kept])

    def over_rounds(self, terms: Floats, forwards: bool) -> Floats:
        if self.size > MAX_FACTORED_POSITIONS:
            return super().over_rounds(terms, forwards)
        try:
            return self._summed(terms, forwards, _ROUNDS_BEFORE_FACTORING)
        except TooSlow:
            return self._factors.solve(terms, "T" if forwards else "N")

    @cached_property
    def _factors(self) -> Any:
        turn = csr_array(self.onward.multiply(self.can_be_won))
        a_round = reduce(csr_array.dot, [turn] * self.players)
        try:
            factors = splu((eye_array(self.size) - a_round).tocsc())
        except RuntimeError:  # singular, as the chance of a win is lost in rounding
            raise TooSlow from None
        if not np.abs(factors.solve(np.ones(self.size))).max() < 2.0**MAX_DOUBLINGS:
            raise TooSlow
        return factors

    def round_among(self, positions: Numbers) -> csr_array:
        turns = [self.onward[positions], *[self.onward] * (self.players - 1)]
        return reduce(csr_array.dot, turns)[:, positions]

    def mean_reward(self, reward: Reward, before: Floats, after: Floats) -> Floats:
        return _mean_reward(self.onward, reward, before[..., None], after[..., None])[..., 0]


def _joint_matrix(positions: Positions, among: Numbers) -> csr_array:
    # `whole_turns` wants all that ends a turn first, so the middle of a turn goes to the back.
    size, mid_turn = len(among), np.arange(positions.size, positions.first_won)
    ends = size + positions.other_ways + 1
    number = np.full(positions.endless + 1, ends - 1, positions.index_type)
    number[np.r_[among, positions.first_won : positions.endless]] = np.arange(ends - 1)
    number[mid_turn] = ends + np.arange(len(mid_turn))
    number[positions.never_ending] = ends - 1
    rolls = positions.matrix(np.append(among, mid_turn))
    first = np.insert(rolls.indptr, [size] * (ends - size), rolls.indptr[size])
    square = csr_array((rolls.data, number[rolls.indices], first), (len(first) - 1,) * 2)
    return whole_turns(square, ends)[:size]


def _part_of(positions: Positions, among: Numbers) -> RaceChain | None:
    """With extra rolls, the middle of every turn would have to be listed too."""
    if positions.first_won > positions.size:
        return None
    part = SparseChain(positions, among)
    part.can_be_won = np.ones(len(among), bool)
    return part


# A dense array

_LEAST_COMPILED = 400_000
"""A smaller chain would not win back the time to load Numba."""
_STILL_ROLLING = 1e-17
"""A turn's extra rolls are followed until less than this share of it goes on."""
_MOST_LEAPS, _FAR = 4, 1e-6
"""Leaps of extra rolls stop doubling at so many, or once they are this unlikely."""
_Moves = tuple[Floats, Numbers, Numbers]
"""Chances, sources and targets."""


class DenseChain(RaceChain):
    """Most moves meet nobody, and those are one product with a lone token's matrix.

    The rest are listed: extra rolls, and moves onto an occupied square, as a rescued token's would
    be. The product's entries for them are masked and not subtracted, so small chances stay exact.
    """

    storage = "dense"

    def __init__(self, positions: Positions) -> None:
        super().__init__(positions)
        table, states = positions.table, positions.states
        rolls = table.matrix()[states]
        lone = rolls[:, states[: positions.base]]
        self._lone = lone.toarray() if positions.base <= MAX_DENSE_STATES else lone
        self.compiled = positions.size >= _LEAST_COMPILED
        self._wins = rolls[:, [table.goal]].toarray().ravel()
        self._first_winning = int(np.argmax(self._wins > 0))
        self._occupied = positions.occupied[table.square[states[: positions.base]]]
        self._onto_another = np.flatnonzero(self._occupied.T)
        self._ending, self._again = _listed_moves(positions)
        self._forwards = self._ending.T  # the same arrays, but SciPy checks them each time
        self.work = 6 * positions.first_won + self._ending.nnz + 6 * self._again.nnz

    def _push(self, chances: Floats) -> Played:
        rolling, endless = self._with_extra_rolls(chances)
        return Played(*self._last_rolls(rolling), endless)

    def _last_rolls(self, rolling: Floats) -> tuple[Floats, Floats]:
        """Roll everywhere, and keep the rolls that end the turn: without a win, and with."""
        positions = self.positions
        by_mover = rolling.reshape(-1, positions.other_ways)
        if not self.compiled:
            after, plain = self._forwards @ rolling, (by_mover.T @ self._lone).ravel()
            plain[self._onto_another] = 0
            after[: positions.size] += plain
        else:
            after = self._kernel(by_mover)
        won = self._wins[self._first_winning :] @ by_mover[self._first_winning :]
        return after[: positions.size], won + after[positions.first_won : positions.endless]

    @cached_property
    def _kernel(self) -> Callable[[Floats], Floats]:
        from ladderlab.exact.dense_kernel import roller

        return roller(csc_array(self._lone), self._forwards, self._occupied)

    def _with_extra_rolls(self, chances: Floats) -> tuple[Floats, float]:
        """The turn's expected rolls from each position, and the chance that it never ends."""
        positions = self.positions
        if positions.first_won == positions.size:
            return chances, 0.0
        opening, leaps, escape = self._extra_rolls
        rolling, enough = opening @ chances, _STILL_ROLLING * chances.sum()
        total = rolling.copy()
        for _ in range(MAX_EXTRA_ROLLS):
            rolling = leaps[-1] @ rolling
            total += rolling
            if rolling.sum() <= enough:
                break
        else:
            raise TooSlow
        for leap in leaps[:-1]:  # fill in the rolls that the longest leap passed over
            total += leap @ total
        rolls = np.concatenate([chances, total])
        return rolls, float(escape.data @ rolls[escape.indices])

    @cached_property
    def _extra_rolls(self) -> tuple[csr_array, list[csr_array], csr_array]:
        """From a turn's start to its middle; 1, 2, 4, ... rolls within that; and to no end."""
        positions, into = self.positions, self._again.T.tocsr()
        middle = into[positions.size : positions.first_won]
        leaps = [middle[:, positions.size :]]
        # With one roll that gives another, a leap is no larger than a step.
        one_way = np.bincount(leaps[0].indices).max(initial=0) <= 1
        while one_way and len(leaps) < _MOST_LEAPS and leaps[-1].max() > _FAR:
            leaps.append(leaps[-1] @ leaps[-1])
        return middle[:, : positions.size], leaps, into[[positions.endless]]

    def backward(self, values: Floats, won: float = 0, endless: float = 0) -> Floats:
        mid_turn = np.zeros(self.positions.first_won - self.size)
        ends = np.append(np.full(self.positions.other_ways, won), endless)
        for _ in range(MAX_EXTRA_ROLLS):
            pulled = self._after_a_roll(np.concatenate([values, mid_turn, ends]))
            if np.array_equal(mid_turn, mid_turn := pulled[self.size :]):
                return pulled[: self.size]
        raise TooSlow

    def _after_a_roll(self, values: Floats) -> Floats:
        """The mean of `values` after one roll, from each position. All wins are worth the same."""
        positions = self.positions
        plain, wins = values[: positions.size].copy(), self._wins * values[positions.first_won]
        plain[self._onto_another] = 0
        by_mover = self._lone @ plain.reshape(positions.other_ways, -1).T + wins[:, None]
        expected = by_mover.reshape(-1)
        expected += self._ending @ values
        return expected + self._again @ values if self._again.nnz else expected

    @cached_property
    def can_be_won(self) -> Flags:
        positions = self.positions
        hopeful = np.zeros(positions.endless + 1)
        hopeful[positions.first_won : positions.endless] = 1
        count = -1
        while count < (count := int(np.count_nonzero(hopeful))):
            hopeful[: positions.first_won] = self._after_a_roll(hopeful) > 0
        return hopeful[: self.size] > 0

    def fewer(self) -> RaceChain:
        fewer = _quicker_storage(self.positions.of(self.players - 1))
        if isinstance(fewer, DenseChain):
            fewer.compiled = self.compiled
        return fewer

    def only(self, kept: Numbers) -> RaceChain | None:
        return _part_of(self.positions, kept)


class RollChain(DenseChain):
    """The same race with a step of one roll, so that each question counts rolls and not turns.

    A step may start in the middle of a turn. Missed turns take no step.
    """

    def __init__(self, positions: Positions) -> None:
        super().__init__(positions)
        self.size, self._to_mid_turn = positions.first_won, self._again.T
        self.exits = positions.first_won // positions.base if positions.players > 1 else 1

    def _push(self, chances: Floats) -> Played:
        positions, (missing, next_to_roll) = self.positions, self._missed_turns
        rolling = chances.copy()
        rolling[missing] = 0
        np.add.at(rolling, next_to_roll, chances[missing])
        going_on, won, endless = np.zeros(self.size), np.zeros(self.exits), 0.0
        if self._again.nnz:
            again = self._to_mid_turn @ rolling
            going_on, endless = again[: self.size], again[positions.endless]
        going_on[: positions.size], won[: positions.other_ways] = self._last_rolls(rolling)
        return Played(going_on, won, endless)

    def backward(self, values: Floats, won: float = 0, endless: float = 0) -> Floats:
        pulled, (missing, next_to_roll) = super().backward(values, won, endless), self._missed_turns
        pulled[missing] = pulled[next_to_roll]
        return pulled

    def fewer(self) -> RaceChain:
        return RollChain(self.positions.of(self.players - 1))

    only = RaceChain.only

    @cached_property
    def _missed_turns(self) -> tuple[Numbers, Numbers]:
        """The positions whose mover misses the turn, and for each the next one with a roll."""
        positions = self.positions
        misses = positions.table.misses_turn[positions.rows(np.arange(self.size))]
        missing = np.flatnonzero(misses & self.can_be_won)  # others may wait for ever
        later = missing.copy()
        while len(waiting := np.flatnonzero(misses[later])):
            any_move = positions.table.rows.first[positions.rows(later[waiting])]
            later[waiting] = positions.roll(any_move, later[waiting] % positions.other_ways)
        return missing, later


def _listed_moves(positions: Positions) -> tuple[coo_array, coo_array]:
    """The moves that a lone token's matrix cannot make: those that end a turn, and the others."""
    table, ending, again = positions.table, list[_Moves](), list[_Moves]()
    chances = table.move_chances()
    for mover, state in enumerate(positions.states.tolist()):
        following = table.moves.next[table.rows.of(state)]
        listed = positions.occupied[table.square[following]] | ~table.starts_turn[following, None]
        others, place = np.nonzero(listed.T)
        source = (mover * positions.other_ways + others).astype(positions.index_type)
        move = table.rows.first[positions.rows(source)] + place
        target = positions.settled(positions.roll(move, others))
        ends = (target < positions.size) | (
            (target >= positions.first_won) & (target < positions.endless)
        )
        for kept, moves in ((ends, ending), (~ends, again)):
            moves.append((chances[move[kept]], source[kept], target[kept]))
    return _as_matrix(positions, ending), _as_matrix(positions, again)


def _as_matrix(positions: Positions, moves: list[_Moves]) -> coo_array:
    chances, sources, targets = map(np.concatenate, zip(*moves, strict=True))
    moves.clear()
    shape = positions.endless + 1, positions.first_won
    return csr_array((chances, (targets, sources)), shape).tocoo().T  # in the targets' order
