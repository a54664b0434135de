"""The closed forms of a product chain: races between players who do not meet.

With f_i(r) the chance that seat i finishes in round r, and S_i(r) that it has not by then, seat k
wins in round r with chance f_k(r) times S_i(r) for each seat before it and S_i(r - 1) for each one
after. With 1 - S for S, that is the chance of being the last home. So the work grows with one
token's states, and not with their power.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial, reduce
from operator import mul
from typing import Any, NamedTuple

import numpy as np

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
from ladderlab.exact.race_rolls import RollsApart, rolls_beyond, rolls_by_turn
from ladderlab.exact.turns import turns_are_rolls
from ladderlab.game.table import Floats

_FEWEST_STORED_ROUNDS = 1000
_MAX_CONVOLVED = 10_000
"""A longer sum of games takes a Fourier transform, which is quick but loses tiny chances."""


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
