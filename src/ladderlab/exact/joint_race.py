"""Races between players who meet, by following the joint distribution of all their tokens."""

import math
from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from ladderlab.exact.durations import (
    COMPLETE,
    MAX_STORED_ROUNDS,
    UNKNOWN,
    Duration,
    Race,
    Tail,
    tail_steps,
)
from ladderlab.exact.joint_cells import JointCells
from ladderlab.exact.joint_turns import PushedRoll, StoredTurn, TooSlow, joint_turn
from ladderlab.exact.lengths import TAIL
from ladderlab.exact.rolls import turns_are_rolls
from ladderlab.exact.stragglers import Level, Stragglers, negligible_beside, same_shape
from ladderlab.moves.table import Flags, Floats, MoveTable
from ladderlab.progress import Progress

MAX_WORK = 1e10
"""Multiplications to spend on one race, unless that would allow fewer than FEWEST_ROUNDS."""
FEWEST_ROUNDS = 1000
_MORE_FOR_ROLLS = 8
"""Rolls are counted only in a race that was solved by turns, and a turn may hold many."""
_CALL_WORK = 50_000
"""What Python spends on a turn, however small the chain, in multiplications."""
_ROUNDS_BETWEEN_TESTS = 20
_FAR_FROM_DONE = 1e-6
"""A share of races left, or a change in their hazard, that meetings will not make negligible."""
_STEADY = 1e-13
"""An estimate that changes by less than this share of itself between tests has converged."""


class JointRace:
    """Two or more tokens on one table. Raises `TooSlow` if the race outlasts the work allowed.

    With `by_roll` each step is a roll, and what is said here of turns holds for rolls.
    """

    def __init__(
        self, table: MoveTable, possible: Flags, starts: list[int], by_roll: bool = False
    ) -> None:
        self._players = players = len(starts)
        self._by_roll, step = by_roll, PushedRoll if by_roll else joint_turn
        counting = partial(_count_rolls, table, possible, starts)
        self._count_rolls = None if turns_are_rolls(table) else counting
        with Progress(f"Listing the meetings of {players}"):
            sizes = (JointCells(table, possible, count) for count in range(1, players + 1))
            self._levels = [Level(step(cells)) for cells in sizes]
        self._top = self._levels[-1]
        self._start = self._top.turn.cells.cell_of(starts)
        self._by_turn = Stragglers(self._levels[:-1], by_round=False)
        by_round = [] if by_roll else [Stragglers(self._levels[:-1], by_round=True)]
        self._clocks = [*by_round, self._by_turn]
        self._wins: list[list[float]] = []
        self._draws: list[list[float]] = []
        self._seat_wins, self._drawn = np.zeros(players), 0.0
        self._last_round: list[tuple[Floats, float]] = []
        """By seat: the races won, as `Played.won`, and the chance of a draw."""
        self._hazard = 0.0
        """If not 0, each round after those listed is the one before, less this share."""

    def solve(self) -> Race:
        turns, wins, (rounds_to_end, turns_to_end) = self.follow()
        to_draw, draws = self._duration(self._draws, False)
        if self._start in self._top.drawn:
            to_draw, draws = Duration(np.ones(1)), np.ones(1)
        durations = self._in_rounds(turns), turns, rounds_to_end, turns_to_end
        nobody = float(draws.sum())
        return Race("exact", wins, *durations, nobody, to_draw, _count_rolls=self._count_rolls)

    def follow(self) -> tuple[Duration, Floats, list[Duration]]:
        """The turns to a win, its chance by seat, and on each clock the wait for all to finish."""
        with Progress(f"Solving a race of {self._players}", -math.log(TAIL)) as progress:
            self._until_someone_wins(progress)
        with Progress("Following the others home"):
            to_end = self._until_all_are_home()
        return *self._duration(self._wins, self._certainty[0]), to_end

    def is_hopeless(self, rounds_apart: Callable[[], Duration]) -> bool:
        """Whether, even if nobody met, the work would run out before the race ends or settles."""
        if (most := self._most_rounds(self._levels)) > FEWEST_ROUNDS:
            return False  # so small a chain is soon tried
        pmf = rounds_apart().pmf
        if len(pmf) <= most or pmf[most:].sum() < _FAR_FROM_DONE:
            return False
        earlier = most - _ROUNDS_BETWEEN_TESTS
        now, before = (pmf[rounds] / pmf[rounds:].sum() for rounds in (most, earlier))
        return not now or not math.isclose(now, before, rel_tol=_FAR_FROM_DONE)

    def _most_rounds(self, levels: list[Level]) -> int:
        work = self._players * (max(level.turn.work for level in levels) + _CALL_WORK)
        return max(FEWEST_ROUNDS, int(MAX_WORK / work)) * (_MORE_FOR_ROLLS if self._by_roll else 1)

    def _until_someone_wins(self, progress: Progress) -> None:
        chances, most = np.zeros(self._top.size), self._most_rounds(self._levels)
        chances[self._start] = left = 1.0
        for rounds in range(1, most + 1):
            before, had, chances = chances, left, self._play_round(chances)
            left, enough = chances.sum(), self._negligible
            if left <= enough:
                return
            progress.update(math.log(max(had, TAIL) / max(left, TAIL)))
            hazard = (sum(self._wins[-1]) + sum(self._draws[-1])) / had
            if rounds % _ROUNDS_BETWEEN_TESTS == 0 and same_shape(chances, before, hazard):
                if hazard * (min(most, MAX_STORED_ROUNDS) - rounds) < math.log(left / enough):
                    self._hazard = hazard
                else:
                    self._repeat_last_round(1 - hazard, enough / left)
                return
        if left > COMPLETE:
            raise TooSlow

    @property
    def _negligible(self) -> float:
        return min(map(negligible_beside, [*self._seat_wins, self._drawn]))

    def _play_round(self, chances: Floats) -> Floats:
        self._last_round = []
        for _ in range(self._players):
            chances, won, drawn = self._top.play(chances)
            self._last_round.append((won, drawn))
        self._record_round(1)
        return chances

    def _repeat_last_round(self, fading: float, until: float) -> None:
        """Once the open races keep their shape, each round ends the same ones, only fewer."""
        scale = 1.0
        while scale > until:
            scale *= fading
            self._record_round(scale)

    def _record_round(self, scale: float) -> None:
        self._wins.append([scale * float(won.sum()) for won, _ in self._last_round])
        self._draws.append([scale * drawn for _, drawn in self._last_round])
        self._seat_wins += self._wins[-1]
        self._drawn += sum(self._draws[-1])
        for clock in self._clocks:
            clock.play_round([scale * won for won, _ in self._last_round])

    def _until_all_are_home(self) -> list[Duration]:
        most = min(self._most_rounds(self._levels[:-1]), MAX_STORED_ROUNDS)
        clocks, last_wins = self._clocks, [won for won, _ in self._last_round]
        for clock in clocks:
            clock.play_on(0 if self._hazard else most)
        everyone = self._certainty[1]
        return [clock.duration(everyone, last_wins, self._hazard, most) for clock in clocks]

    @cached_property
    def _certainty(self) -> tuple[bool, bool]:
        """Whether someone must win, and whether all must finish. No rounded number decides it."""
        if self._drawn:
            return False, False
        reached = np.arange(self._top.size) == self._start
        to_search = [self._top] if self._by_turn.stuck else self._levels
        while to_search and not to_search[0].has_draws:
            to_search = to_search[1:]
        for level in reversed(to_search):
            can_draw, reached = level.explore(reached)
            if can_draw:
                return level is not self._top, False
        return True, not self._by_turn.stuck

    def _duration(self, by_round: list[list[float]], certain: bool) -> tuple[Duration, Floats]:
        """The turn on which something happens, and its chance by seat."""
        stored = np.array(by_round)
        pmf, by_seat = np.append(0, stored.ravel()), stored.sum(axis=0)
        if not self._hazard:
            return Duration(pmf, certain), by_seat
        steps, weights = tail_steps(self._hazard)
        later = (weights * np.exp((steps + 1) * math.log1p(-self._hazard)))[:, None] * stored[-1]
        turns = (len(stored) + steps[:, None]) * self._players + np.arange(1, self._players + 1)
        tail = Tail.of(turns, later, partial(_over_by_turn, stored, self._hazard))
        return Duration(pmf, certain, tail=tail), by_seat + later.sum(axis=0)

    def _in_rounds(self, turns: Duration) -> Duration:
        pmf = np.append(0, turns.pmf[1:].reshape(-1, self._players).sum(axis=1))
        if turns.tail is None:
            return Duration(pmf, turns.certain)
        steps, weights = tail_steps(self._hazard)
        later = weights * np.exp((steps + 1) * math.log1p(-self._hazard)) * pmf[-1]
        over_by = partial(_over_by_turn, pmf[1:, None], self._hazard)
        return Duration(pmf, turns.certain, tail=Tail.of(len(pmf) + steps, later, over_by))


def _count_rolls(table: MoveTable, possible: Flags, starts: list[int]) -> tuple[Duration, Duration]:
    try:
        rolls, _, (to_end,) = JointRace(table, possible, starts, by_roll=True).follow()
    except TooSlow:
        return UNKNOWN, UNKNOWN
    return rolls, to_end


def _over_by_turn(stored: Floats, hazard: float, turns: int) -> float:
    """The chance of at most so many turns, given `stored[round, seat]` and a geometric tail."""
    rounds, seats = divmod(turns - stored.size, stored.shape[1])
    fading = math.log1p(-hazard)
    whole_rounds = -math.expm1(rounds * fading) * (1 - hazard) / hazard * stored[-1].sum()
    return stored.sum() + whole_rounds + math.exp((rounds + 1) * fading) * stored[-1, :seats].sum()


def every_pair(table: MoveTable) -> StoredTurn:
    """The turn of two tokens in any states at all, whether or not a race could bring that about."""
    return StoredTurn(JointCells(table, np.ones(table.states, bool), 2))


def joint_pair_wins(table: MoveTable) -> Floats | None:
    """The chance that the mover wins, as `[own state, opponent's state]`; None if too slow."""
    turn = every_pair(table)
    hopeful, onward, wins_now = turn.can_be_won, turn.onward, turn.wins_now
    draws_now = (onward @ ~hopeful + turn.matrix[:, [-1]].toarray().ravel()) * hopeful
    # Columns: the mover's win in exactly this round, any other end in it, and a race still open.
    later = np.column_stack([wins_now, draws_now + onward @ (wins_now + draws_now), hopeful])
    wins, estimate = np.zeros(len(hopeful)), np.full(len(hopeful), np.nan)
    for rounds in range(int(MAX_WORK / (turn.work + _CALL_WORK)) // 4):
        winning, otherwise, still_open = later.T
        if still_open.max() < COMPLETE:
            return wins.reshape(turn.cells.base, -1)
        if rounds % _ROUNDS_BETWEEN_TESTS == 0:
            # In a geometric tail, the open races go as those that end now do.
            with np.errstate(invalid="ignore"):
                share = np.where(still_open > 0, winning / (winning + otherwise), 0)
            before, estimate = estimate, wins + still_open * share
            if np.allclose(estimate, before, rtol=_STEADY, atol=0):
                return estimate.reshape(turn.cells.base, -1)
        wins += winning
        later = onward @ (onward @ later)
    return None
