"""A board against its brief, by the solvers and with none of the search's shortcuts.

Only races of three or more players who meet are simulated, as their joint chain is too large
to solve for board after board.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

from ladderlab.analysis.excitement import two_player_race
from ladderlab.analysis.races import analyse_race
from ladderlab.base.display import Drawn
from ladderlab.base.errors import CheckFailed, InputError
from ladderlab.base.estimate import Estimate
from ladderlab.base.fields import shown
from ladderlab.boards.model import Board
from ladderlab.boards.rolls import in_minutes
from ladderlab.boards.special import Effects
from ladderlab.design.brief import Brief
from ladderlab.design.geometry import cell, count_crossings, empty_thirds, untidy_jumps
from ladderlab.design.goals import Goal, Quantity, penalty
from ladderlab.exact.analysis import Analysis, analyse
from ladderlab.exact.durations import UNKNOWN, Duration, Race
from ladderlab.exact.excitement import TwoPlayerRace
from ladderlab.exact.independent_race import race_apart
from ladderlab.exact.race_chain import NotSolved

MAX_EXACT_STATES = 250_000
_FEWEST_RACES = 200
_TURNS_UNTIL_RESCUE = 3


class Effort(NamedTuple):
    """For a race that has to be simulated: about how many turns to play, and with what seed."""

    turns: float
    seed: int


STEERING, RANKING, REPORT = Effort(2e6, 0), Effort(2e7, 1), Effort(1e8, 2)
"""What is reported comes from fresh races, as those that chose a board would flatter it."""


class Measurement(NamedTuple):
    """A quantity's value for so many players; infinite where the game is too long to tell."""

    value: float
    players: int
    estimate: Estimate | None = None
    """Its interval, if it is simulated."""

    def terms(self, goal: Goal, rounding: float) -> tuple[float, float]:
        """As `penalty`. A simulated value counts as the worse end of its interval."""
        ends = (self.estimate.low, self.estimate.high) if self.estimate else (self.value,)
        if not all(map(math.isfinite, ends)):
            return math.inf, math.inf
        return max(penalty(goal, end, rounding) for end in ends)


def played_alone(board: Board) -> Board:
    """The board with missed turns in place of any rescue, which a lone token never gets."""
    if not board.has_rescue:
        return board

    def alone(effects: Effects) -> Any:
        missed = {"hold": None, "miss_turns": _TURNS_UNTIL_RESCUE}
        return effects.model_copy(update=missed) if effects.hold == "rescue" else effects

    special = {square: alone(effects) for square, effects in board.special.items()}
    cards = {name: tuple(map(alone, deck)) for name, deck in board.cards.items()}
    return replace(board, special=special, cards=cards)


class Quantities:
    """One board's figures, each worked out when it is first asked for."""

    def __init__(self, brief: Brief, board: Board, effort: Effort = RANKING) -> None:
        self._brief, self._effort, self.exact = brief, effort, analyse(board)
        self.race = cache(self._race)

    @cached_property
    def alone(self) -> Analysis:
        board = self.exact.board
        return analyse(played_alone(board)) if board.has_rescue else self.exact

    def worst(self, goal: Goal) -> Measurement:
        """The measurement for the number of players that suits a goal least."""
        each = [self.of(goal.quantity, n) for n in self._brief.players_for(goal.quantity)]
        return max(each, key=lambda one: (one.terms(goal, 0.0), goal.pressure(one.value)))

    def of(self, what: Quantity, players: int) -> Measurement:
        if what.is_excitement:
            return Measurement(self._of_two(what.name), players)
        if what.in_minutes:
            rolls, pace = self._rolls(what.share, players), self._brief.seconds_per_turn
            estimate = rolls.estimate and rolls.estimate.scaled(in_minutes(1, pace))
            return Measurement(in_minutes(rolls.value, pace), players, estimate)
        if what.share:
            return Measurement(self.exact.quick_quantile(what.share) or math.inf, players)
        if what.name != "seat_gap":
            return Measurement(float(getattr(self.exact, what.name)), players)
        if (race := self.race(players)) is None or math.isnan(race.seat_gap):
            return Measurement(math.inf, players)
        return Measurement(race.seat_gap, players, race.estimates.get("seat_gap"))

    @cached_property
    def _race_of_two(self) -> TwoPlayerRace:
        return two_player_race(self.exact)

    @property
    def _two_always_finish(self) -> bool:
        try:
            return bool(self._race_of_two.chain.can_be_won.all())
        except NotSolved:
            return False

    def _of_two(self, name: str) -> float:
        try:
            value = getattr(self._race_of_two, name)
        except NotSolved:
            return math.inf
        return math.inf if math.isnan(value) else value

    def _rolls(self, share: float, players: int) -> Measurement:
        """All players' rolls until one wins: their mean, or the quantile for a `share`."""
        if players == 2 and not share and self.exact.board.tokens_meet and self._two_always_finish:
            return Measurement(self._of_two("mean_rolls"), players)  # quicker than the whole race
        rolls = race.rolls if (race := self.race(players)) else UNKNOWN
        value = rolls.quantile(share) if share else rolls.mean
        if not (value and 0 < value < math.inf):
            return Measurement(math.inf, players)
        if isinstance(rolls, Duration) and rolls.games:
            return Measurement(value, players, rolls.estimate(share or None))
        return Measurement(value, players)

    def _race(self, players: int) -> Race | None:
        """None if races do not end."""
        if players == 1 or not self.exact.board.tokens_meet:
            return race_apart(self.exact, self.exact.board.rules.starts_for(players))
        races = max(round(self._effort.turns / players / self.alone.mean, -2), _FEWEST_RACES)
        return _joint_race(self.exact.board, players, int(races), self._effort.seed)


@lru_cache(maxsize=32)
def _joint_race(board: Board, players: int, games: int, seed: int) -> Race | None:
    exact_states = MAX_EXACT_STATES if players == 2 else MAX_EXACT_STATES // 10
    try:
        return analyse_race(board, players, exact_states=exact_states, games=games, seed=seed)
    except InputError:
        return None


OwnLoss = Callable[[Analysis], float]


@dataclass(frozen=True, repr=False)
class Candidate(Drawn):
    """A board and its loss. `figures` has the value of each quantity in the brief.

    For a range of players, that is the worst. It is exact unless `intervals` has its name.
    """

    board: Board
    loss: float
    figures: dict[str, float]
    misses: tuple[str, ...]
    """A sentence for each goal that is missed."""
    _measurements: tuple[Measurement, ...] = field(default=(), kw_only=True)
    """One for each goal."""
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict, kw_only=True)
    """The 95% interval of each figure that is simulated."""

    def __repr__(self) -> str:
        figures = [f"{name} {self._text(name)}" for name in self.figures]
        counts = f"{len(self.board.jumps)} jumps", f"{len(self.misses)} goals missed"
        return f"<{type(self).__name__} {self.board.title!r}: {', '.join([*figures, *counts])}>"

    def _text(self, name: str) -> str:
        simulated = (r.estimate for r in self._measurements if r.value == self.figures[name])
        return str(next(simulated, None) or f"{self.figures[name]:.6g}")


def losses(
    brief: Brief, quantities: Quantities, own: OwnLoss | None, rounding: float
) -> tuple[float, float]:
    """The loss, sharp and rounded as `penalty` has them; infinite if a game may never end."""
    if quantities.alone.ending != "always":
        return math.inf, math.inf
    sharp = rounded = _own_loss(own, quantities.exact) if own else 0.0
    for goal in brief.goals:
        terms = quantities.worst(goal).terms(goal, rounding)
        sharp, rounded = sharp + terms[0], rounded + terms[1]
    return sharp, rounded


def _own_loss(own: OwnLoss, exact: Analysis) -> float:
    value = own(exact)
    try:
        return math.inf if math.isnan(value) else float(value)
    except TypeError:
        raise InputError(f"the loss function gave {shown(value)}; return a number") from None


def judge(
    brief: Brief, board: Board, own: OwnLoss | None = None, effort: Effort = RANKING
) -> Candidate:
    """Score a board that a search found."""
    for broken in broken_limits(brief, board):
        raise CheckFailed(f"the search made a board that {broken}: {board.jumps}")
    quantities = Quantities(brief, board, effort)
    worst = [(goal, quantities.worst(goal)) for goal in brief.goals]
    missed_last = sorted(worst, key=lambda pair: pair[0].missed_by(pair[1].value))
    by_name = {goal.quantity.name: measurement for goal, measurement in (*worst, *missed_last)}
    return Candidate(
        board,
        losses(brief, quantities, own, 0.0)[0],
        {name: measurement.value for name, measurement in by_name.items()},
        tuple(filter(None, (_miss(brief, *pair) for pair in worst))),
        _measurements=tuple(measurement for _, measurement in worst),
        intervals={n: (e.low, e.high) for n, one in by_name.items() if (e := one.estimate)},
    )


def _miss(brief: Brief, goal: Goal, measurement: Measurement) -> str:
    if not (gap := goal.missed_by(measurement.value)):
        return ""
    value = str(measurement.estimate or f"{measurement.value:.9g}")
    if len(brief.players_for(goal.quantity)) > 1:
        value += f" for {measurement.players} player{'s' * (measurement.players > 1)}"
    by = f"{'about ' * bool(measurement.estimate)}{gap:.3g}"
    return f"{goal.quantity.name} is {value}, which misses {goal.describe()} by {by}"


def broken_limits(brief: Brief, board: Board) -> Iterator[str]:
    """Each way in which a board's jumps and special squares disobey a brief."""
    fixed = {at: effects for at, effects in board.special.items() if at in brief.frame.special}
    rules = board.rules.changed(starts=()) if brief.seating_goals else board.rules
    if replace(board, jumps=brief.pinned, special=fixed, rules=rules) != brief.frame:
        yield "has other squares or rules"
    placed, asked = brief.placed_on(board), [(kind.effects, kind.label) for kind in brief.to_place]
    if Counter((board.special[at], board.labels.get(at, "")) for at in placed) != Counter(asked):
        yield "has the wrong special squares"
    if not all(brief.may_place(board, square) for square in placed):
        yield "has a special square where none may be"
    if brief.tidy:
        yield from (f"has a jump that {why}" for _, why in untidy_jumps(board))
        if empty_thirds(board.ladders, board.squares) or empty_thirds(board.snakes, board.squares):
            yield "has a third without a ladder or a snake"
    counts = len(board.ladders), len(board.snakes), len(board.jumps)
    ranges = brief.ladder_range, brief.snake_range, brief.jump_range
    if any(not low <= count <= high for count, (low, high) in zip(counts, ranges, strict=True)):
        yield "has the wrong number of jumps"
    if not brief.pinned.items() <= board.jumps.items():
        yield "lacks a pinned jump"
    most = brief.most_crossings
    if most is not None and count_crossings(board) > most:
        yield "has too many crossings"
    touches, closed = Counter([*board.jumps, *board.jumps.values()]), brief.closed_on(board)
    for start, end in board.jumps.items() - brief.pinned.items():
        shortest, longest = brief.length_range(rises=end > start)
        if not shortest <= abs(end - start) <= longest:
            yield "has a jump of the wrong length"
        if brief.spans_rows and cell(start, board.columns)[1] == cell(end, board.columns)[1]:
            yield "has a jump within a row"
        if brief.tidy and {start - 1, start + 1} & board.jumps.keys():
            yield "has jumps that start side by side"
        if {start, end} & closed:
            yield "touches a closed square"
        if touches[start] > 1 or (end in board.jumps if brief.shared_ends else touches[end] > 1):
            yield "has two jumps on one square"


def are_distinct(brief: Brief, one: Board, other: Board) -> bool:
    """Whether a third or more of what was placed on the fuller board is not on the other."""
    ours, theirs = ({*board.jumps.items(), *board.special.items()} for board in (one, other))
    fuller = max(len(ours), len(theirs))
    differing = fuller - len(ours & theirs)
    return differing > 0 and 3 * differing >= fuller - len(brief.pinned) - len(brief.frame.special)


def distinct(brief: Brief, boards: Iterable[Board], most: int) -> list[Board]:
    """The first few boards that are each distinct from those before."""
    kept: list[Board] = []
    for board in boards:
        if len(kept) < most and all(are_distinct(brief, board, other) for other in kept):
            kept.append(board)
    return kept


def best_few(brief: Brief, candidates: Iterable[Candidate], most: int) -> list[Candidate]:
    """The best distinct candidates: those that miss nothing first, and then by loss."""
    finite = (candidate for candidate in candidates if candidate.loss < math.inf)
    ranked = {c.board: c for c in sorted(finite, key=lambda c: (bool(c.misses), c.loss))}
    return [ranked[board] for board in distinct(brief, ranked, most)]


def on_offer(
    brief: Brief, found: Iterable[Candidate], seed: int, own: OwnLoss | None = None
) -> list[Candidate]:
    """The best few, with boards that say what they are, and any simulated figure played anew."""
    offered = []
    for rank, best in enumerate(best_few(brief, found, brief.keep), 1):
        title = (brief.title or "Designed board") + (f" ({rank})" if rank > 1 else "")
        board = replace(best.board, title=title, source=f"designed by ladderlab with seed {seed}")
        played = any(measurement.estimate for measurement in best._measurements)
        offered.append(judge(brief, board, own, REPORT) if played else replace(best, board=board))
    return offered
