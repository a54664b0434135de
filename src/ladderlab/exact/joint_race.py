"""Seats, length and the wait for everyone, on any race chain, by moving its chances forwards.

What a turn takes out of the chain is the chance that its seat wins then. It goes into the chain of
one token fewer, and so on until all are home. Once the open races keep their shape from round to
round (the quasi-stationary distribution), every later round is the last one times a constant.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from ladderlab.base.errors import InputError
from ladderlab.base.progress import Progress
from ladderlab.exact.durations import (
    COMPLETE,
    MAX_STORED_ROUNDS,
    SETTLED,
    UNKNOWN,
    Duration,
    Race,
    Tail,
    Timing,
)
from ladderlab.exact.independent_race import race_apart
from ladderlab.exact.lengths import TAIL
from ladderlab.exact.lone_game import LoneGame
from ladderlab.exact.positions import Positions
from ladderlab.exact.race_chain import ROUNDS_BETWEEN_TESTS, NotSolved, RaceChain, TooSlow
from ladderlab.exact.storage import Limits, ProductChain, RollChain, choose_chain
from ladderlab.exact.turns import pairs_by_square, turns_are_rolls
from ladderlab.game.table import Flags, Floats, MoveTable

MAX_WORK = 1e10
"""Multiplications to spend on one race, unless that would allow fewer than FEWEST_ROUNDS."""
FEWEST_ROUNDS = 1000
_MORE_FOR_ROLLS = 8
"""Rolls are counted only in a race that was solved by turns, and a turn may hold many."""
_CALL_WORK = 50_000
"""What Python spends on a turn, however small the chain, in multiplications."""
_ROUNDS_A_PACE, _ROUNDS_BETWEEN_NARROWINGS = 50, 5
_FAR_FROM_DONE = 1e-6
"""A share of races left, or a change in their hazard, that meetings will not make negligible."""
_PAIR_LIMITS = Limits(states_apart=1001, listed_moves=4_000_000)


def solve_race(game: LoneGame, starts: int | Sequence[int], exact_states: int) -> Race:
    """The exact race from these squares, or of so many from their own. It may raise `NotSolved`."""
    starts = game._table.starts_for(starts) if isinstance(starts, int) else starts
    apart = partial(race_apart, game, starts)
    try:
        chain = choose_chain(game, starts, Limits(exact_states, times_draws=True))
        if not isinstance(chain, ProductChain):
            joint = JointRace(chain, starts)
            if joint.is_hopeless(lambda: apart().rounds):
                raise TooSlow
            return joint.solve()
    except MemoryError:
        fix = "use a larger machine, or lower exact_states to simulate it"
        raise InputError(f"no memory for a joint chain of {len(starts)} tokens; {fix}") from None
    if not (race := apart()).turns.complete:
        raise TooSlow("its games are too long to follow to their end")
    return race


def pair_wins(game: LoneGame) -> Floats | None:
    """The chance that the mover wins from each pair of squares; None if too large or too slow."""
    try:
        chain = choose_chain(game, None, _PAIR_LIMITS)
        wins = chain.over_rounds(chain.wins_now, forwards=False)
    except NotSolved:
        return None
    return pairs_by_square(game._table, wins.clip(0, 1).reshape(chain.exits, -1))


class FirstWin:
    """The wait until a chain is first left, from one position. It may raise `TooSlow`."""

    def __init__(self, chain: RaceChain, start: int) -> None:
        self._top, self._start, self._players = chain, start, chain.players
        self._chains, self._clocks, self._by_roll = [chain], list[LastHome](), False
        self._wins: list[list[float]] = []
        self._draws: list[list[float]] = []
        self._seat_wins, self._drawn = np.zeros(self._players), 0.0
        self._last_round: list[tuple[Floats, float]] = []
        """By seat: the races won, as `Played.won`, and the chance of a draw."""
        self._hazard = 0.0
        """If not 0, each round after those listed is the one before, less this share."""

    def timings(self, certain: bool) -> tuple[Timing, Timing]:
        """When it is left, which may be `certain`; and when it no longer can be."""
        with Progress(f"Solving a race of {self._players}", -math.log(TAIL)) as progress:
            self._until_someone_wins(progress)
        return self._timing(self._wins, certain), self._timing(self._draws, certain=False)

    def _most_rounds(self, chains: list[RaceChain]) -> int:
        work = self._players * (max(chain.work for chain in chains) + _CALL_WORK)
        return max(FEWEST_ROUNDS, int(MAX_WORK / work)) * (_MORE_FOR_ROLLS if self._by_roll else 1)

    def _until_someone_wins(self, progress: Progress) -> None:
        chances, most = np.zeros(self._top.size), self._most_rounds(self._chains)
        chain, chances[self._start], left = self._top, 1.0, 1.0
        for rounds in range(1, most + 1):
            before, had, chances = chances, left, self._play_round(chain, chances)
            left, enough = chances.sum(), self._unfollowed
            if left <= enough:
                return
            progress.update(math.log(max(had, TAIL) / max(left, TAIL)))
            hazard = (sum(self._wins[-1]) + sum(self._draws[-1])) / had
            if rounds % ROUNDS_BETWEEN_TESTS == 0 and _same_shape(chances, before, hazard):
                if hazard * (min(most, MAX_STORED_ROUNDS) - rounds) < math.log(left / enough):
                    self._hazard = hazard
                else:
                    self._repeat_last_round(1 - hazard, enough / left)
                return
            if rounds % _ROUNDS_BETWEEN_NARROWINGS == 0:
                chain, chances = chain.narrowed(chances, enough)
        if left > COMPLETE:
            raise TooSlow

    @property
    def _unfollowed(self) -> float:
        return min(map(_unfollowed_beside, [*self._seat_wins, self._drawn]))

    def _play_round(self, chain: RaceChain, chances: Floats) -> Floats:
        self._last_round = []
        for _ in range(self._players):
            chances, won, drawn = chain.forward(chances)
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

    def _timing(self, by_round: list[list[float]], certain: bool) -> Timing:
        stored, hazard = np.array(by_round), self._hazard
        later, over_by = partial(_fading, stored, hazard), partial(_over_by_turn, stored, hazard)
        return Timing(stored, certain, True, hazard, later, over_by)


class JointRace(FirstWin):
    """Two or more tokens from these squares. Raises `TooSlow` if they outlast the work allowed.

    On a `RollChain`, what is said here of turns holds for rolls.
    """

    def __init__(self, chain: RaceChain, starts: Sequence[int]) -> None:
        super().__init__(chain, chain.positions.number_of(starts))
        self._starts, self._by_roll = starts, isinstance(chain, RollChain)
        while self._chains[0].players > 1:
            self._chains.insert(0, self._chains[0].fewer())
        self._by_turn = LastHome(self._chains[:-1], by_round=False)
        by_round = [] if self._by_roll else [LastHome(self._chains[:-1], by_round=True)]
        self._clocks = [*by_round, self._by_turn]

    def solve(self) -> Race:
        wins, (rounds_to_end, turns_to_end) = self.follow()
        draws, positions = self._timing(self._draws, certain=False), self._top.positions
        drawn_at_once = self._start in self._top.drawn
        count_rolls = partial(_count_rolls, positions.table, positions.possible, self._starts)
        return Race(
            "exact",
            wins.by_seat,
            wins.rounds,
            wins.turns,
            rounds_to_end,
            turns_to_end,
            nobody_wins=1.0 if drawn_at_once else float(draws.by_seat.sum()),
            turns_to_draw=Duration(np.ones(1)) if drawn_at_once else draws.turns,
            storage=self._top.storage,
            _count_rolls=None if turns_are_rolls(positions.table) else count_rolls,
        )

    def follow(self) -> tuple[Timing, list[Duration]]:
        """When someone wins, and on each clock the wait for all to finish."""
        wins = self.timings(certain=False)[0]
        with Progress("Following the others home"):
            to_end = self._until_all_are_home()
        return replace(wins, certain=self._certainty[0]), to_end

    def is_hopeless(self, rounds_apart: Callable[[], Duration]) -> bool:
        """Whether, even if nobody met, the work would run out before the race ends or settles."""
        if (most := self._most_rounds(self._chains)) > FEWEST_ROUNDS:
            return False  # so small a chain is soon tried
        pmf = rounds_apart().pmf
        if len(pmf) <= most or pmf[most:].sum() < _FAR_FROM_DONE:
            return False
        earlier = most - ROUNDS_BETWEEN_TESTS
        now, before = (pmf[rounds] / pmf[rounds:].sum() for rounds in (most, earlier))
        return not now or not math.isclose(now, before, rel_tol=_FAR_FROM_DONE)

    def _until_all_are_home(self) -> list[Duration]:
        most = min(self._most_rounds(self._chains[:-1]), MAX_STORED_ROUNDS)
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
        to_search = [self._top] if self._by_turn.stuck else self._chains
        while to_search and not to_search[0].has_draws:
            to_search = to_search[1:]
        for chain in reversed(to_search):
            can_draw, reached = chain.explore(reached)
            if can_draw:
                return chain is not self._top, False
        return True, not self._by_turn.stuck


def _count_rolls(
    table: MoveTable, possible: Flags, starts: Sequence[int]
) -> tuple[Duration, Duration]:
    try:
        with Progress(f"Listing the meetings of {len(starts)}"):
            race = JointRace(RollChain(Positions(table, possible, len(starts))), starts)
        wins, (to_end,) = race.follow()
    except TooSlow:
        return UNKNOWN, UNKNOWN
    return wins.turns, to_end


def _fading(stored: Floats, hazard: float, steps: Floats) -> Floats:
    return np.exp((steps[:, None] + 1) * math.log1p(-hazard)) * stored[-1]


def _over_by_turn(stored: Floats, hazard: float, turns: int) -> float:
    """The chance of at most so many turns, given `stored[round, seat]` and a geometric tail."""
    rounds, seats = divmod(turns - stored.size, stored.shape[1])
    fading = math.log1p(-hazard)
    whole_rounds = -math.expm1(rounds * fading) * (1 - hazard) / hazard * stored[-1].sum()
    return stored.sum() + whole_rounds + math.exp((rounds + 1) * fading) * stored[-1, :seats].sum()


def _same_shape(now: Floats, before: Floats, hazard: float) -> bool:
    """Whether each position that holds enough to matter to so small a hazard has kept its share."""
    likeliest, now_in_all, before_in_all = now.argmax(), now.sum(), before.sum()
    if abs(now[likeliest] / now_in_all - before[likeliest] / before_in_all) > SETTLED:
        return False  # as it mostly is, and far more quickly
    now, before = now / now_in_all, before / before_in_all
    return 0 < hazard < 1 and np.allclose(now, before, rtol=SETTLED / 100, atol=hazard * TAIL)


def _unfollowed_beside(chance: float) -> float:
    """How little may be left unfollowed, so that even a tiny chance keeps its digits."""
    return min(TAIL, COMPLETE * chance or TAIL)


class LastHome:
    """The wait for everyone, on a clock that counts rounds or turns. The fewest tokens come first.

    A very long wait is not stored. Its "moments" are three rows: the chances p, p times the number
    of the round, and p times its square. A turn moves each as it does chances, and never subtracts.
    """

    def __init__(self, chains: list[RaceChain], by_round: bool) -> None:
        self._chains, self._by_round, self._players = chains, by_round, len(chains) + 1
        self._chances = [np.zeros(chain.size) for chain in chains]
        self._all_home, self._home, self.stuck = list[float](), 0.0, 0.0

    def play_round(self, first_wins: list[Floats] | None = None) -> None:
        """Pass each seat's turn, and then take in the races that were first won on it."""
        for seat in range(self._players):
            self._all_home.append(0.0)
            for fewer, chain in enumerate(self._chains):
                if not (self._has_turn(chain, seat) and self._chances[fewer].any()):
                    continue
                self._chances[fewer], won, drawn = chain.forward(self._chances[fewer])
                self.stuck += drawn
                if fewer:
                    self._chances[fewer - 1] += won
                else:
                    self._all_home[-1] = float(won[0])
                    self._home += self._all_home[-1]
            if first_wins:
                self._chances[-1] += first_wins[seat]

    def _has_turn(self, chain: RaceChain, seat: int) -> bool:
        """A round has the same seats however few play, so k players take its last k."""
        return not self._by_round or seat >= self._players - chain.players

    def play_on(self, most_rounds: int) -> None:
        """Stop when next to none are left, or a steady pace shows that too many still would be."""
        had, pace = self._left, 0.0
        for rounds in range(1, most_rounds + 1):
            if (left := self._left) <= (enough := _unfollowed_beside(self._home)):
                return
            if rounds % _ROUNDS_A_PACE == 0:
                earlier, pace, had = pace, math.log(had / left) / _ROUNDS_A_PACE, left
                steady = pace > COMPLETE and math.isclose(pace, earlier, rel_tol=1e-3)
                if steady and pace * (most_rounds - rounds) < math.log(left / enough):
                    return
            if rounds % _ROUNDS_A_PACE == 1:  # no more races come into the largest chain
                self._chains[-1], self._chances[-1] = self._chains[-1].narrowed(
                    self._chances[-1], enough
                )
            self.play_round()

    @property
    def _left(self) -> float:
        return float(sum(chances.sum() for chances in self._chances))

    def duration(
        self, certain: bool, last_wins: list[Floats], hazard: float, most: int
    ) -> Duration:
        """The time until all are home. With a `hazard`, the `last_wins` repeat, less that share."""
        stored = np.reshape(self._all_home, (-1, self._players))
        pmf = np.append(0, stored.sum(axis=1) if self._by_round else stored.ravel())
        if not hazard and self._left <= COMPLETE * (self._home or 1):
            return Duration(pmf, certain)
        arriving = np.zeros((self._players, 3, 1))
        if hazard:
            arriving = _repeated(hazard, 1) @ _in_round(len(stored), np.array(last_wins))
        for chain, chances in zip(self._chains[::-1], self._chances[::-1], strict=True):
            leaving = self._pass_through(chain, _in_round(len(stored) + 1, chances), arriving, most)
            if leaving is None:
                return Duration(pmf, certain, complete=False)
            arriving = leaving
        return Duration(pmf, certain, tail=self._tail(arriving[:, :, 0]))

    def _pass_through(
        self, chain: RaceChain, moments: Floats, arriving: Floats, most_rounds: int
    ) -> Floats | None:
        """Follow some moments, and those `arriving` after each seat, until one more token is home.

        Arrivals and the result are `[seat, row, position]`. None if they never become geometric.
        """
        leaving = np.zeros((self._players, 3, chain.exits))
        cycle = chain.players  # rounds after which the same token is next, on any clock
        for first in range(0, most_rounds, cycle):
            before, lately, ended = moments, np.zeros_like(leaving), 0.0
            for delay, seat in np.ndindex(cycle, self._players):
                if self._has_turn(chain, seat):
                    moments, won, drawn = map(
                        np.array, zip(*map(chain.forward, moments), strict=True)
                    )
                    lately[seat] += _later(first + delay) @ won
                    ended += won[0].sum() + drawn[0]
                if first == delay == 0:
                    moments = moments + arriving[seat]
            leaving += lately
            if moments[0].sum() <= TAIL * leaving[:, 0].sum():
                return leaving
            hazard = ended / before[0].sum() if first else 0
            if hazard and all(
                _same_shape(*rows, hazard) for rows in zip(moments, before, strict=True)
            ):
                return leaving + _repeated(hazard, cycle) @ lately
        return None

    def _tail(self, by_seat: Floats) -> Tail:
        if not self._by_round:  # seat s of round r has turn number (r - 1) players + s + 1
            by_seat = by_seat * float(self._players) ** np.arange(3)
            by_seat = np.array([_later(s - self._players) @ m for s, m in enumerate(by_seat, 1)])
        chance, total, squares = map(float, by_seat.sum(axis=0))
        if not chance:
            return Tail(0.0, 0.0, 0.0)
        return Tail(chance, total / chance, max(squares / chance - (total / chance) ** 2, 0))


def _in_round(number: int, chances: Floats) -> Floats:
    return _later(number)[:, :1] * chances[..., None, :]


def _later(rounds: int) -> Floats:
    """The matrix that delays moments by so many rounds."""
    return _delay(rounds, rounds**2)


def _repeated(hazard: float, rounds: int) -> Floats:
    """The matrix that sums all repeats of some moments, each so much later and less likely."""
    chance, wait = (1 - hazard) / hazard, rounds / hazard
    return chance * _delay(wait, wait**2 * (2 - hazard))


def _delay(mean: float, mean_square: float) -> Floats:
    return np.array([[1, 0, 0], [mean, 1, 0], [mean_square, 2 * mean, 1]], float)
