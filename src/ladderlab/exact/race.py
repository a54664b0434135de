"""Races between players who do not meet: each figure follows from their lone distributions."""

import math
from collections import Counter
from collections.abc import Sequence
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
    Wait,
    tail_steps,
)
from ladderlab.exact.lone_game import LoneGame
from ladderlab.exact.rolls import (
    RollsApart,
    mean_rolls_if_finished,
    rolls_beyond,
    rolls_by_turn,
    turns_are_rolls,
)
from ladderlab.moves.table import Floats

MAX_PAIR_SQUARES = 1000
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

    def home_beyond(self, steps: Any) -> _Progress:
        """As `_arrived`, so many rounds after the first that is not stored."""
        before = self.pmf.sum() - self.tail * np.expm1(steps * math.log1p(-self.hazard))
        finishes = self.beyond(steps).finishes
        return _Progress(finishes, before, before + finishes)

    def beyond(self, steps: Any) -> _Progress:
        """So many rounds after the first that is not stored."""
        left = self.tail * np.exp(steps * math.log1p(-self.hazard))
        finishes = left * self.hazard
        return _Progress(finishes, left + self.never, left * (1 - self.hazard) + self.never)


def independent_race(seats: Sequence[LoneGame]) -> Race:
    """The race when tokens do not meet. Seats that start alike should share one object."""
    games = list(dict.fromkeys(seats))
    kinds, size = [games.index(game) for game in seats], max(len(game.pmf) for game in games)
    lone = _aligned([_followed(game, size) for game in games])
    stored = [lengths.stored() for lengths in lone]
    wins = _wins(stored, kinds)
    seat_wins, tails = wins.sum(axis=0), dict[str, Tail]()
    geometric = any(lengths.hazard for lengths in lone)
    all_home = _wins([_arrived(each.pmf) for each in lone], kinds).sum(axis=1)
    sums = _sum_of_games([lengths.pmf for lengths in lone], kinds)
    complete = geometric or all(lengths.is_whole for lengths in lone)
    if geometric:
        later_wins, tails = _tails(lone, kinds)
        seat_wins = np.minimum(seat_wins + later_wins, 1)
    if geometric or not complete:
        sums = sums[: len(wins)]
        tails["turns_to_end"] = _rest_of_sum(seats, sums)

    undecided = _product([progress.still_going[-1] for progress in stored], kinds)
    open_share = max(each.tail / (each.tail + each.never or 1) for each in lone)
    decided = geometric or undecided * open_share < COMPLETE
    someone, everyone = (test(game.ending == "always" for game in games) for test in (any, all))
    turns = Duration(np.append(0, wins[1:].ravel()), someone, decided, tails.get("turns"))
    count_rolls = partial(_count_rolls, seats, lone, kinds, turns)
    return Race(
        "exact",
        seat_wins if decided else np.full(len(seats), np.nan),
        Duration(wins.sum(axis=1), someone, decided, tails.get("rounds")),
        turns,
        Duration(all_home, everyone, complete, tails.get("rounds_to_end")),
        Duration(sums, everyone, tail=tails.get("turns_to_end")),
        nobody_wins=math.prod(game.trap_probability for game in seats),
        turns_to_draw=NEVER if someone else _turns_to_draw(games, kinds),
        _count_rolls=None if turns_are_rolls(games[0]._table) else count_rolls,
    )


def _followed(game: LoneGame, size: int) -> _Lengths:
    """A short game is followed as far as the others: its last few hold their chances of a win."""
    pmf, tail = game.pmf, game.tail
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


def _arrived(pmf: Floats) -> _Progress:
    """Progress in reverse. The last to arrive is then the winner: the others are there already."""
    there = np.append(0, np.cumsum(pmf))
    return _Progress(pmf, there[:-1], there[1:])


def _wins(lone: list[_Progress], kinds: list[int]) -> Floats:
    """`[round, seat]`: it finishes, those before it have not yet, and those after it had not."""
    wins = np.column_stack([lone[kind].finishes for kind in kinds])
    for kind, progress in enumerate(lone):
        alike = np.equal(kinds, kind)
        before = np.cumsum(alike) - alike
        after = alike.sum() - before - alike
        wins = wins * progress.still_going[:, None] ** before * progress.not_yet[:, None] ** after
    return wins


def _tails(lone: list[_Lengths], kinds: list[int]) -> tuple[Floats, dict[str, Tail]]:
    """Each seat's wins after the stored rounds, and the tails of the durations."""
    players = len(kinds)
    steps, weights, turns = _later_turns(lone, players)
    rounds = len(lone[0].pmf) + steps
    wins = _wins([lengths.beyond(steps) for lengths in lone], kinds) * weights[:, None]
    home = [lengths.home_beyond(steps) for lengths in lone]
    won_by = partial(_won_by_turn, lone, kinds)
    return wins.sum(axis=0), {
        "rounds": Tail.of(rounds, wins.sum(axis=1), partial(_by_round, won_by, players)),
        "turns": Tail.of(turns, wins, won_by),
        "rounds_to_end": Tail.of(
            rounds, _wins(home, kinds).sum(axis=1) * weights, partial(_home_by_round, lone, kinds)
        ),
    }


def _later_turns(lone: list[_Lengths], players: int) -> tuple[Floats, Floats, Floats]:
    """The steps and weights that sum the tails, and the number of each turn, as `[step, seat]`."""
    steps, weights = tail_steps(min(lengths.hazard for lengths in lone if lengths.hazard))
    rounds_before = len(lone[0].pmf) - 1 + steps[:, None]
    return steps, weights, rounds_before * players + np.arange(1, players + 1)


def _by_round(by_turn: Any, players: int, rounds: int) -> float:
    return by_turn(rounds * players)


def _won_by_turn(lone: list[_Lengths], kinds: list[int], turns: int) -> float:
    rounds, moved = divmod(turns, len(kinds))
    now = [lengths.beyond(float(rounds + 1 - len(lengths.pmf))) for lengths in lone]
    going = _product([each.still_going for each in now], kinds[:moved])
    return 1 - going * _product([each.not_yet for each in now], kinds[moved:])


def _home_by_round(lone: list[_Lengths], kinds: list[int], rounds: int) -> float:
    now = [lengths.home_beyond(float(rounds - len(lengths.pmf))) for lengths in lone]
    return _product([each.still_going for each in now], kinds)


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
    means = [mean_rolls_if_finished(game) for game in games]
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
    if any(each.hazard for each in lone):
        steps, weights, _ = _later_turns(lone, len(kinds))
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
    pmf = np.append(0, _wins([_arrived(each.pmf) for each in falls], kinds)[1:].ravel())
    if not any(each.hazard for each in falls):
        return Duration(pmf, certain=False, complete=all(each.is_whole for each in falls))
    steps, weights, turns = _later_turns(falls, len(kinds))
    later = _wins([each.home_beyond(steps) for each in falls], kinds) * weights[:, None]
    return Duration(pmf, certain=False, tail=Tail.of(turns, later))


def independent_pair_wins(exact: LoneGame) -> Floats:
    """The chance that the player to move wins, as `[own state, opponent's state]`.

    It solves W = w 1' + T W T' by doubling (Smith's method), so slow boards cost little more.
    """
    matrix, goal = exact._turn_matrix.toarray(), exact._table.goal
    playing = np.flatnonzero(np.arange(len(matrix)) != goal)
    moves = matrix[np.ix_(playing, playing)]
    wins = np.repeat(matrix[playing, goal, None], len(moves), axis=1)
    for _ in range(48):
        wins += moves @ wins @ moves.T
        moves = moves @ moves
        if moves.max() < 1e-12:
            break
    return np.clip(wins, 0, 1)
