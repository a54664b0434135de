"""The closed forms of a product chain: races between players who do not meet.

With f_i(r) the chance that seat i finishes in round r, and S_i(r) that it has not by then, seat k
wins in round r with chance f_k(r) times S_i(r) for each seat before it and S_i(r - 1) for each one
after. With 1 - S for S, that is the chance of being the last home. So the work grows with one
token's states, and not with their power.

A turn has no roll if it is missed, and several if it earns more. The rolls of a race are the sum
of each player's, and these are independent once the winning turn is fixed. So the distribution of
the sum is the race's usual product, with a polynomial in rolls in the place of each chance.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial, reduce
from operator import mul
from typing import Any, NamedTuple

import numpy as np

from ladderlab.exact import lengths
from ladderlab.exact.chain import build_chain
from ladderlab.exact.durations import (
    COMPLETE,
    MAX_STORED_ROUNDS,
    NEVER,
    SETTLED,
    Duration,
    Race,
    Tail,
    Timing,
    Wait,
    tail_steps,
)
from ladderlab.exact.lone_game import LoneGame
from ladderlab.exact.turns import turns_are_rolls
from ladderlab.game.table import Flags, Floats, MoveTable

_FEWEST_STORED_ROUNDS = 1000
_MAX_CONVOLVED = 10_000
"""A longer sum of games takes a Fourier transform, which is quick but loses tiny chances."""
MAX_WORK = 4e9
"""Multiplications to spend on following one player for a quantile."""
MAX_COEFFICIENTS = 2**23
_FIRST_ROUNDS = 256
"""A slower race has usually become geometric by then."""
_TRANSFORM_NOISE = 1e-15
"""A Fourier transform cannot tell a smaller chance from none."""
_UNFOLLOWED = 1e-19
"""A number of turns that is less likely than this is dropped, well below that noise."""
_GEOMETRIC = 1e-7
_SMOOTHED = 1000


class _Progress(NamedTuple):
    """One player's chances, round by round."""

    finishes: Floats
    not_yet: Floats
    """Of not having finished before the round."""
    still_going: Floats
    """Of not having finished after it."""


class _Lengths(NamedTuple):
    """A lone game's distribution. With a `hazard`, that share of the `tail` finishes each turn."""

    pmf: Floats
    tail: float
    never: float
    hazard: float = 0.0

    @property
    def is_whole(self) -> bool:
        """Whether the tail is too small to matter, even beside a tiny chance of finishing."""
        return self.tail <= COMPLETE * self.pmf.sum()

    def stored(self) -> _Progress:
        # Summed from the far end, so that the small chances of long games keep their digits.
        left = np.cumsum(np.append(0, self.pmf[::-1]))[::-1] + self.tail + self.never
        return _Progress(self.pmf, left[:-1], left[1:])

    def home(self) -> _Progress:
        """Progress in reverse. The last to arrive then wins, as the others are there already."""
        there = np.append(0, np.cumsum(self.pmf))
        return _Progress(self.pmf, there[:-1], there[1:])

    def home_beyond(self, steps: Any) -> _Progress:
        """As `home`, so many rounds after the first that is not stored."""
        before = self.pmf.sum() - self.tail * np.expm1(steps * math.log1p(-self.hazard))
        finishes = self.beyond(steps).finishes
        return _Progress(finishes, before, before + finishes)

    def beyond(self, steps: Any) -> _Progress:
        """So many rounds after the first that is not stored."""
        left = self.tail * np.exp(steps * math.log1p(-self.hazard))
        finishes = left * self.hazard
        return _Progress(finishes, left + self.never, left * (1 - self.hazard) + self.never)


_Beyond = Callable[[_Lengths, Any], _Progress]


def race_apart(alone: LoneGame, starts: Sequence[int]) -> Race:
    """The race from these squares if tokens never met."""
    table = alone._table
    others = {start: LoneGame(table.starting_on(start)) for start in set(starts) - {table.start}}
    seats = [others.get(start, alone) for start in starts]
    games = list(dict.fromkeys(seats))
    kinds = [games.index(game) for game in seats]
    size = max(len(game._whole_distribution[0]) for game in games)
    lone = _aligned([_followed(game, size) for game in games])
    someone, everyone = (test(game.ending == "always" for game in games) for test in (any, all))
    wins, all_home = _first(lone, kinds, someone), _last(lone, kinds, everyone)
    sums, rest = _sum_of_games([each.pmf for each in lone], kinds), None
    if all_home.hazard or not all_home.complete:
        sums = sums[: len(lone[0].pmf)]
        rest = _rest_of_sum(seats, sums)
    turns = wins.turns
    count_rolls = partial(_count_rolls, seats, lone, kinds, turns)
    return Race(
        "exact",
        wins.by_seat if wins.complete else np.full(len(seats), np.nan),
        wins.rounds,
        turns,
        all_home.rounds,
        Duration(sums, everyone, tail=rest),
        nobody_wins=math.prod(game.trap_probability for game in seats),
        turns_to_draw=NEVER if someone else _turns_to_draw(games, kinds),
        storage="product",
        _count_rolls=None if turns_are_rolls(games[0]._table) else count_rolls,
    )


def _followed(game: LoneGame, size: int) -> _Lengths:
    """A short game is followed as far as the others: its last few hold their chances of a win."""
    pmf, tail = game._whole_distribution
    if tail and len(pmf) < size <= MAX_STORED_ROUNDS:
        pmf, tail = game._walk.distribution(at_least=size - 1)
    return _Lengths(pmf, tail, game.trap_probability)


def _aligned(lone: list[_Lengths]) -> list[_Lengths]:
    """The distributions, all of one length, and cut short if they are long and geometric."""
    size = max(len(each.pmf) for each in lone)
    padded = [each._replace(pmf=_padded(each.pmf, size)) for each in lone]
    if size <= MAX_STORED_ROUNDS:
        return padded
    settled = [_settled(each) for each in lone]
    cut = max(_FEWEST_STORED_ROUNDS, *(turn for turn, _ in settled))
    if any(cut >= len(each.pmf) and not each.is_whole for each in lone) or cut >= size:
        return padded
    return [
        _Lengths(each.pmf[:cut], each.pmf[cut:].sum() + each.tail, each.never, hazard)
        for each, (_, hazard) in zip(padded, settled, strict=True)
    ]


def _settled(lone: _Lengths) -> tuple[int, float]:
    """The turn from which a constant share of the games left finish each turn, and that share."""
    if len(lone.pmf) > MAX_STORED_ROUNDS and lone.pmf[-1] and lone.tail:
        hazards = lone.pmf / (np.cumsum(lone.pmf[::-1])[::-1] + lone.tail)
        turn = np.flatnonzero(np.abs(hazards / hazards[-1] - 1) > SETTLED)[-1] + 1
        if turn < len(hazards) // 2:  # a short level stretch at the end would prove nothing
            return int(turn), float(hazards[-1])
    return len(lone.pmf), 0.0


def _padded(pmf: Floats, size: int) -> Floats:
    return pmf if len(pmf) == size else np.pad(pmf, (0, size - len(pmf)))


def _product(by_kind: Sequence[Any], kinds: Sequence[int]) -> Any:
    """The product over these seats."""
    return reduce(mul, (by_kind[kind] ** count for kind, count in Counter(kinds).items()), 1)


def _first(lone: list[_Lengths], kinds: list[int], certain: bool) -> Timing:
    """When the first of these seats finishes."""
    stored, hazard = [each.stored() for each in lone], _slowest_hazard(lone)
    undecided = _product([progress.still_going[-1] for progress in stored], kinds)
    open_share = max(each.tail / (each.tail + each.never or 1) for each in lone)
    decided = bool(hazard) or undecided * open_share < COMPLETE
    later = partial(_later, _Lengths.beyond, lone, kinds)
    over_by = partial(_won_by_turn, lone, kinds)
    return Timing(_wins(stored, kinds)[1:], certain, decided, hazard, later, over_by)


def _last(lone: list[_Lengths], kinds: list[int], certain: bool) -> Timing:
    """When the last of them does."""
    stored, hazard = [each.home() for each in lone], _slowest_hazard(lone)
    complete = bool(hazard) or all(each.is_whole for each in lone)
    later = partial(_later, _Lengths.home_beyond, lone, kinds)
    over_by = partial(_all_at_turn, _Lengths.home_beyond, lone, kinds)
    return Timing(_wins(stored, kinds)[1:], certain, complete, hazard, later, over_by)


def _slowest_hazard(lone: list[_Lengths]) -> float:
    return min((each.hazard for each in lone if each.hazard), default=0.0)


def _wins(lone: list[_Progress], kinds: list[int]) -> Floats:
    """`[round, seat]`: it finishes, those before it have not yet, and those after it had not."""
    wins = np.column_stack([lone[kind].finishes for kind in kinds])
    for kind, progress in enumerate(lone):
        alike = np.equal(kinds, kind)
        before = np.cumsum(alike) - alike
        after = alike.sum() - before - alike
        wins = wins * progress.still_going[:, None] ** before * progress.not_yet[:, None] ** after
    return wins


def _later(beyond: _Beyond, lone: list[_Lengths], kinds: list[int], steps: Floats) -> Floats:
    return _wins([beyond(each, steps) for each in lone], kinds)


def _all_at_turn(beyond: _Beyond, lone: list[_Lengths], kinds: list[int], turns: int) -> float:
    """The chance that all are still going after so many turns; or in reverse, that all are home."""
    rounds, moved = divmod(turns, len(kinds))
    now = [beyond(each, float(rounds + 1 - len(each.pmf))) for each in lone]
    going = _product([each.still_going for each in now], kinds[:moved])
    return going * _product([each.not_yet for each in now], kinds[moved:])


def _won_by_turn(lone: list[_Lengths], kinds: list[int], turns: int) -> float:
    return 1 - _all_at_turn(_Lengths.beyond, lone, kinds, turns)


def _sum_of_games(pmfs: list[Floats], kinds: list[int]) -> Floats:
    size = len(kinds) * (len(pmfs[0]) - 1) + 1
    if size <= _MAX_CONVOLVED:
        return reduce(np.convolve, [pmfs[kind] for kind in kinds])
    padded = 1 << size.bit_length()
    total = np.fft.irfft(_product([np.fft.rfft(pmf, padded) for pmf in pmfs], kinds), padded)[:size]
    return np.where(total > 1e-15 * total.max(), total, 0)  # below that is the transform's noise


def _rest_of_sum(seats: Sequence[LoneGame], stored: Floats) -> Tail:
    """Means and variances add, so the tail is whatever the stored part leaves of them."""
    whole = math.prod(game.win_probability for game in seats)
    mean = sum(game.mean_if_finished for game in seats)
    square = sum(game.variance_if_finished for game in seats) + mean**2
    values, chance = np.arange(len(stored), dtype=float), whole - float(stored.sum())
    if not chance > 0:
        return Tail(0.0, 0.0, 0.0)
    later = float(whole * mean - stored @ values) / chance
    return Tail(chance, later, float(whole * square - stored @ values**2) / chance - later**2)


def _count_rolls(
    seats: Sequence[LoneGame], lone: list[_Lengths], kinds: list[int], turns: Duration
) -> tuple[Wait, Wait]:
    """Until someone wins, and until all have finished. Of the second only the mean is known."""
    games = list(dict.fromkeys(seats))
    means = [game._mean_rolls_if_finished for game in games]
    all_home = math.prod(game.win_probability for game in seats)
    to_end = Tail(all_home, sum(means[kind] for kind in kinds), math.nan)
    everyone = all(game.ending == "always" for game in games)
    in_wins = partial(_rolls_in_wins, games, means, lone, kinds)
    return RollsApart(seats, turns, in_wins), Duration(np.zeros(1), everyone, tail=to_end)


def _rolls_in_wins(
    games: list[LoneGame], means: list[float], lone: list[_Lengths], kinds: list[int]
) -> float:
    """The mean of a race's rolls, counting none for a race that nobody wins.

    A player's rolls count while another is on the way to finishing and none has. If no other will
    ever finish, they count if the player does.
    """
    total = 0.0
    for seat, kind in enumerate(kinds):
        others = kinds[:seat] + kinds[seat + 1 :]
        trapped = _product([each.never for each in lone], others)
        total += trapped * games[kind].win_probability * np.nan_to_num(means[kind])
    if len(kinds) == 1:
        return float(total)
    hopeful = [each._replace(never=0) for each in lone]
    made = [rolls_by_turn(game, len(lone[0].pmf) - 1) for game in games]
    total += _while_others_race(made, [each.stored() for each in hopeful], lone, kinds).sum()
    if hazard := _slowest_hazard(lone):
        steps, weights = tail_steps(hazard)
        made = [
            rolls_beyond(game, len(each.pmf), each.hazard, steps)
            for game, each in zip(games, lone, strict=True)
        ]
        later = [each.beyond(steps) for each in hopeful]
        total += _while_others_race(made, later, lone, kinds) @ weights
    return float(total)


def _while_others_race(
    made: list[Floats], hopeful: list[_Progress], lone: list[_Lengths], kinds: list[int]
) -> Floats:
    """By round: each seat's rolls, times the chance that no other has finished and one will."""
    total = np.zeros(len(made[0]))
    for seat, own in enumerate(kinds):
        going, log_odds = np.ones(len(total)), np.zeros(len(total))
        others = Counter((kind, other < seat) for other, kind in enumerate(kinds) if other != seat)
        for (kind, moved), count in others.items():
            left = hopeful[kind].still_going if moved else hopeful[kind].not_yet
            never = lone[kind].never
            going *= (left + never) ** count
            log_odds += count * np.log1p(left / never) if never else math.inf
        total -= made[own] * going * np.expm1(-log_odds)  # which keeps a tiny chance's digits
    return total


def _turns_to_draw(games: list[LoneGame], kinds: list[int]) -> Duration:
    """Nobody can win once the last player has fallen into a trap."""
    if all(game.ending == "never" for game in games):
        return Duration(np.ones(1))
    falls = _aligned([_Lengths(*game._trap_distribution, never=0) for game in games])
    return _last(falls, kinds, certain=False).turns


# The rolls that a race takes, which decide its minutes


def rolls_in_a_turn(table: MoveTable, reachable: Flags) -> Floats:
    """From each `reachable` state, a lone token's mean rolls until its turn ends."""
    rolls = ((np.arange(table.states) != table.goal) & ~table.misses_turn).astype(float)
    if len((mid_turn := build_chain(table, reachable & ~table.starts_turn)).states):
        further = np.append(mid_turn.solver.steps, 0)[mid_turn.index[table.moves.next]]
        rolls *= 1 + table.rows.sums(table.move_chances() * further)
    return rolls


@lru_cache(4)  # races of each size ask for the same
def rolls_by_turn(game: LoneGame, turns: int) -> Floats:
    """One player's mean rolls on turns 0 to `turns`. One who has finished makes none."""
    made = _rolling_walk(game).distribution(at_least=turns, at_most=turns)[0][: turns + 1]
    return np.pad(made, (0, turns + 1 - len(made)))


def rolls_beyond(game: LoneGame, turn: int, hazard: float, steps: Floats) -> Floats:
    """As `rolls_by_turn`, so many steps after a turn from which it fades by this hazard."""
    limit, fading = _rolls_a_turn_for_ever(game), math.log1p(-hazard)
    window = np.hanning(_SMOOTHED)  # a trap of missed turns may roll only on every other one
    above = window @ (rolls_by_turn(game, turn + _SMOOTHED - 1)[turn:] - limit)
    return limit + above / (window @ np.exp(np.arange(_SMOOTHED) * fading)) * np.exp(steps * fading)


def _rolls_a_turn_for_ever(game: LoneGame) -> float:
    """The limit of `rolls_by_turn`, which comes from the games that are caught in a trap."""
    if game.ending == "always":
        return 0.0
    walk = _rolling_walk(game, with_goal=True)
    if len(walk.start) > lengths.MAX_SQUARED_SQUARES:
        return math.nan
    limit = (walk.moves.toarray() + np.eye(len(walk.start))) / 2  # which has no period
    for _ in range(64):
        limit = limit @ limit
        limit /= limit.sum(axis=1, keepdims=True)
    return float(walk.start @ limit @ walk.wins_next)


def _rolling_walk(game: LoneGame, with_goal: bool = False) -> lengths.Walk:
    """The player's turns, with the mean rolls of each as the reward in the place of a win."""
    table, reachable = game._table, game._reach.reachable
    playing, rolls = np.arange(table.states) != table.goal, rolls_in_a_turn(table, reachable)
    states = np.flatnonzero(reachable & table.starts_turn & (playing | with_goal))
    start = (states == table.start).astype(float)
    moves = game._turn_matrix[states][:, states]
    return lengths.Walk(moves, rolls[states], np.ones(len(states)), start)


class _Counted(NamedTuple):
    """One player's chances, as `[turns taken, rolls made]`."""

    finished: Floats
    going: Floats


class RollsApart:
    """All players' rolls until one wins. It has the means and quantiles of a `Duration`."""

    games = 0

    def __init__(
        self, seats: Sequence[LoneGame], turns: Duration, rolls_in_wins: Callable[[], float]
    ) -> None:
        self._seats, self._turns, self._rolls_in_wins = seats, turns, rolls_in_wins
        self.chance = turns.chance

    @property
    def mean(self) -> float:
        return self.mean_if_finished if self._turns.certain else math.inf

    @cached_property
    def mean_if_finished(self) -> float:
        return math.nan if self._turns.why_no_mean else self._rolls_in_wins() / self.chance

    def quantile(self, share: float) -> int | None:
        """The least n that this share of all races do not pass; None if it is not found."""
        if (turns := self._turns.quantile(share)) is None:
            return None
        rounds = min(5 * turns // (4 * len(self._seats)) + 8, _FIRST_ROUNDS)
        while (pmf := self._followed(rounds)) is not None:
            if (found := lengths.quantile(pmf, share)) is not None:
                return found
            if hazard := self._hazard(pmf):
                left = (self.chance - share) / (self.chance - pmf.sum())
                return len(pmf) - 1 + math.ceil(math.log(left) / math.log1p(-hazard))
            rounds *= 2
        return None

    def _followed(self, rounds: int) -> Floats | None:
        """The chance of a win with each number of rolls that these rounds settle."""
        lone = {}
        for game in dict.fromkeys(self._seats):
            if not (counted := _count(game, rounds, len(self._seats) == 1)):
                return None
            lone[game] = counted
        size = 1 << sum(lone[game].going.shape[1] for game in self._seats).bit_length()
        if rounds * size > MAX_COEFFICIENTS:
            return None
        spectra = {game: np.fft.rfft(counted, size) for game, counted in lone.items()}
        won, all_going = np.zeros(1), np.ones(1)
        for finished, going in map(spectra.__getitem__, self._seats):
            # Seats that come after the winner have had one turn fewer.
            won, all_going = won * going[:-1] + all_going * finished[1:], all_going * going[1:]
        pmf, still_open = np.fft.irfft([won.sum(axis=0), all_going[-1]], size)
        return pmf[: np.argmax(np.append(still_open, 1) > _TRANSFORM_NOISE)].clip(0)

    def _hazard(self, pmf: Floats) -> float:
        """The share of the races left that each later roll ends, or 0 if that is not constant.

        The rate that the last rolls show must be the one that the exact mean leaves for the rest.
        """
        stretch, left = len(pmf) // 4, self.chance - pmf.sum()
        if not (stretch and left > _TRANSFORM_NOISE):
            return 0.0
        later = (self.chance * self.mean_if_finished - pmf @ np.arange(len(pmf))) / left
        if not (wait := later - (len(pmf) - 1)) > 1:
            return 0.0
        shown = math.log1p(pmf[-stretch:].sum() / left) / stretch
        return 1 / wait if math.isclose(shown, -math.log1p(-1 / wait), rel_tol=_GEOMETRIC) else 0.0


@lru_cache(4)  # races of each size ask for the same
def _count(game: LoneGame, turns: int, alone: bool) -> _Counted | None:
    """Follow one player roll by roll through so many turns; None if that is too much work."""
    table, reach = game._table, game._reach
    # With nobody else to win the race, a trapped token is of no interest, and may never roll.
    states = np.flatnonzero(reach.reachable & (reach.can_finish | (not alone)))
    forwards = table.matrix()[states][:, states].T.tocsr()
    between, home = int(table.starts_turn[states].sum()), states == table.goal
    playing = 1.0 * (table.starts_turn[states] & ~home)
    missing = np.flatnonzero(table.misses_turn[states])
    woken = np.union1d(missing, forwards[:, missing].nonzero()[0])
    waited, still = forwards[woken][:, missing], np.isin(woken, missing)
    # Only a band of turns is in use after so many rolls. `where` is `[state, turn - first]`.
    where, first, work, counted = (states == table.start)[:, None] * 1.0, 0, 0, list[Floats]()
    while work < MAX_WORK and len(counted) * turns < MAX_COEFFICIENTS:
        waiting, room = where[missing], turns + 1 - first
        for later in range(1, room):
            if not waiting.any():
                break
            if where.shape[1] < (stop := min(later + waiting.shape[1], room)):
                where = np.pad(where, ((0, 0), (0, min(later, room - where.shape[1]))))
            waiting = waited @ waiting[:, : stop - later]
            where[woken, later:stop] += waiting
            waiting = waiting[still]
        counted.append(np.zeros((2, turns + 1)))
        counted[-1][:, first : first + where.shape[1]] = where[home].sum(0), playing @ where
        where[home] = where[missing] = where[:, room - 1 :] = 0
        if not len(used := np.flatnonzero(where.sum(axis=0) > _UNFOLLOWED)):
            return _Counted(*np.stack(counted, axis=-1))
        after, first = forwards @ where[:, used[0] : used[-1] + 1], first + used[0]
        where = np.zeros((len(states), after.shape[1] + 1))
        where[:between, 1:], where[between:, :-1] = after[:between], after[between:]
        work += forwards.nnz * where.shape[1] + len(states) * turns
    return None
