"""A game with no choices left as a chain of the one race, whose positions start a turn.

With F the free moves and C those that cost a turn, a turn is Q = (I - F)^-1 C. A move that costs
more leads through positions that wait. Unlike a board's, a position says whose turn it is, and the
chain's exits are each seat's win and then a declared draw.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, eye_array

from ladderlab.exact.durations import NOT_COUNTED, UNKNOWN, Duration, Race
from ladderlab.exact.excitement import TwoPlayerRace
from ladderlab.exact.joint_race import FirstWin
from ladderlab.exact.positions import Numbers
from ladderlab.exact.race_chain import TooSlow
from ladderlab.exact.storage import SparseChain
from ladderlab.game.graph import reached_from
from ladderlab.game.models import with_waits
from ladderlab.game.options import Explored, Graph
from ladderlab.game.rows import Flags, Floats, Rows

_UNFOLDED = 1e-30
"""Free moves are folded into their turn until a longer run of them is less likely than this."""
_SINGLE_MOVES = 1000
"""They are followed one at a time up to here, which fills nothing in, and then by doubling."""


class GameChain(SparseChain):
    """`players` is the turns that count as a round. The start is position 0."""

    def __init__(self, graph: Graph, players: int) -> None:
        target, waits_on, waits_for = with_waits(graph.target, graph.cost, graph.nobody + 1)
        nodes = graph.nobody + 2 + len(waits_on)
        lengths = np.zeros(
            nodes, np.int32
        )  # by state, end and wait; the last is a turn without end
        lengths[: graph.size], lengths[graph.nobody + 1 : -1] = graph.outcomes.lengths, 1
        rows, ones = Rows.of_lengths(lengths), np.ones(len(waits_on))
        target = np.append(target, waits_for).astype(np.int32)
        chance = np.append(graph.chance, ones)
        reached = reached_from(csr_array((chance, target, rows.first), (nodes, nodes)), 0)
        used, is_free = rows.each(reached), np.append(graph.cost == 0, ones == 0)

        def moves(kept: Flags) -> csr_array:
            first = np.append(np.int32(0), kept.cumsum(dtype=np.int32))[rows.first]
            return csr_array((chance[kept], target[kept], first), (nodes, nodes))

        again, ends = moves(used & is_free), moves(used & ~is_free)
        can_end = np.diff(ends.indptr) > 0
        if (reached & ~can_end)[: graph.size].any():  # a turn that cannot end is left at once
            can_end = reached_from(again.T.tocsr(), np.flatnonzero(can_end))
            stuck = np.flatnonzero((reached & ~can_end)[: graph.size])
            again = moves(used & is_free & rows.each(can_end))
            ends += csr_array(
                (np.ones(len(stuck)), (stuck, np.full(len(stuck), nodes - 1))), ends.shape
            )

        exits = np.r_[graph.size : graph.nobody + 1, nodes - 1]
        starts = np.setdiff1d(np.append(np.flatnonzero(np.bincount(ends.indices)), 0), exits)
        self.states = np.append(np.arange(graph.nobody + 1), waits_on)[starts]
        """By position: the graph's state or end, or the one that it waits for."""
        self._within = _visits_in_a_turn(eye_array(nodes, format="csr")[starts], again)
        self._matrix = (self._within @ ends)[:, np.append(starts, exits)]
        self._forwards, self.work = self._matrix.T.tocsr(), self._matrix.nnz
        self.players, self.size, self.exits = players, len(starts), graph.seats + 1
        self._graph_size = graph.size

    def only(self, kept: Numbers) -> None:
        """It has no tokens' positions to list a part of itself by."""

    @property
    def has_draws(self) -> bool:
        """Whether a game may go on for ever."""
        return bool(len(self.drawn) or self._forwards[[-1]].nnz)

    @cached_property
    def start(self) -> Floats:
        return np.eye(1, self.size)[0] * self.can_be_won

    @cached_property
    def exits_now(self) -> Floats:
        """`[exit, position]`: the chance that this turn takes it."""
        return self._forwards[self.size : -1].toarray()

    @cached_property
    def visits(self) -> Floats:
        """The expected turns from each position, until the game ends or no longer can."""
        total = chances = self.over_rounds(self.start, forwards=True)
        for _ in range(self.players - 1):
            chances = self.forward(chances).going_on
            total = total + chances
        return total

    @property
    def state_visits(self) -> Floats:
        """The expected moves from each of the graph's states."""
        return (self.visits @ self._within)[: self._graph_size]

    @property
    def seat_wins(self) -> Floats:
        return (self.exits_now[:-1] @ self.visits).clip(0, 1)


def _visits_in_a_turn(rolling: csr_array, again: csr_array) -> csr_array:
    """These rows times (I - F)^-1."""
    total = rolling
    for _ in range(_SINGLE_MOVES):
        if not (rolling := rolling @ again).nnz or rolling.data.max() < _UNFOLDED:
            return total
        total = total + rolling
    rest = rolling @ again
    for _ in range(64):
        rest, again = rest + rest @ again, again @ again
        if not again.nnz or again.data.max() < _UNFOLDED:
            return total + rest
    raise TooSlow


def game_race(found: Explored, weights: Floats) -> Race:
    """Seats and length, if each option has this chance. It may raise `TooSlow`."""
    graph, game = found.graph, found.game
    chain = GameChain(graph.under(weights), graph.seats)
    ends, endless = FirstWin(chain, 0).timings(certain=not chain.has_draws)
    never_ends = 1.0 if 0 in chain.drawn else float(endless.by_seat.sum())

    def count_rolls() -> tuple[Duration, Duration]:
        costs = found.rolls().view(np.uint8) if game.rounds else np.ones_like(graph.cost)
        try:
            by_rolls = GameChain(replace(graph, cost=costs).under(weights), graph.seats)
            return FirstWin(by_rolls, 0).timings(not by_rolls.has_draws)[0].turns, NOT_COUNTED
        except TooSlow:
            return UNKNOWN, NOT_COUNTED

    return Race(
        "exact",
        chain.seat_wins,
        ends.rounds if game.rounds else NOT_COUNTED,
        ends.turns,
        NOT_COUNTED,
        NOT_COUNTED,
        nobody_wins=min(never_ends + float(chain.exits_now[-1] @ chain.visits), 1),
        turns_to_draw=Duration(np.ones(1)) if 0 in chain.drawn else endless.turns,
        storage=chain.storage,
        _count_rolls=count_rolls,
    )


class TwoSeatGame(TwoPlayerRace):
    """The excitement of a game of two seats. Without rounds, the lead is judged after each turn."""

    chain: GameChain
    _next_view = (0, 1, 2)

    def __init__(self, found: Explored, weights: Floats) -> None:
        self.chain = GameChain(found.graph.under(weights), 2 if found.game.rounds else 1)
        self._start, self._found = self.chain.start, found

    @cached_property
    def _leads(self) -> Flags:  # type: ignore[override]
        going_on = self.chain.states < self._found.graph.size
        first, second = self._found.progress_in(self.chain.states * going_on).T * going_on
        return np.array([first > second, second > first])

    @cached_property
    def _turn_wins(self) -> Floats:
        return self.chain.exits_now[:2]

    @cached_property
    def _round_wins(self) -> Floats:
        wins = now = self._turn_wins
        for _ in range(self.chain.players - 1):
            wins = now + [self.chain.backward(seat) for seat in wins]
        return wins

    @cached_property
    def chances(self) -> Floats:
        first, second = (self.chain.over_rounds(wins, forwards=False) for wins in self._round_wins)
        return np.clip([first, second, 1 - first - second], 0, 1)
