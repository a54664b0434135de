"""The ways of taking a search's steps, and which of them suits a brief.

The compiled searcher scores a move in the kernels, by the evaluator's updates, and the plain one
solves each board afresh. The steered one is for what the kernels do not know, such as capture or
the time of extra rolls: they score a simpler game, and every so often each of their figures is
scaled to agree with the true one. The placing one moves special squares, in between another's
moves of the jumps, and the seating one chooses head starts in the same way.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ladderlab.analysis.measures import NEED_CHANCES
from ladderlab.boards.model import Board
from ladderlab.design import kernels
from ladderlab.design.brief import MAX_PLAYERS, Brief
from ladderlab.design.distribution import LEFT_PLAYING
from ladderlab.design.evaluator import fixed_setbacks, new_evaluator
from ladderlab.design.excitement import CompiledRace
from ladderlab.design.goals import SETBACKS, Goal, Quantity
from ladderlab.design.judging import STEERING, OwnLoss, Quantities, losses, played_alone
from ladderlab.design.kernels import SMALLEST_GAIN, Heat
from ladderlab.design.placement import jumps_in, new_placement, take_up
from ladderlab.design.random_boards import (
    other_starts,
    random_frame,
    step_aside,
    with_one_moved,
    with_starts,
)
from ladderlab.game.compiler import compile_moves
from ladderlab.game.table import MoveTable

Stream = NDArray[np.uint64]
USUAL_POLISH = 0.5
FROZEN = Heat(temperature=0, cooling=1, first_temperature=1, rounding=0)


@dataclass(frozen=True)
class Walk:
    """What some steps came to. `uphill` moves raise the loss, and `climbed` of them were made."""

    loss: float
    best: Board
    best_loss: float
    scored: int
    uphill: int
    climbed: int

    def then(self, later: "Walk") -> "Walk":
        """Both walks as one."""
        return replace(
            later if later.best_loss <= self.best_loss else self,
            loss=later.loss,
            scored=self.scored + later.scored,
            uphill=self.uphill + later.uphill,
            climbed=self.climbed + later.climbed,
        )


class Searcher(Protocol):
    usual_iterations: int
    """A few seconds' worth."""
    polish_share: float
    """The steps of polish to go with each step of annealing."""

    @property
    def board(self) -> Board: ...
    def go_to(self, board: Board) -> None: ...
    def anneal(self, steps: int, heat: Heat) -> Walk: ...
    def polish(self, steps: int) -> Walk: ...

    def score(self, board: Board, rounding: float) -> tuple[float, float]:
        """The loss, sharp and rounded, as this searcher sees it. Follow it with `go_to`."""


MAX_COMPILED_STATES = 2600
"""The evaluator's table grows with the square of this."""
_SCORES_BETWEEN_SOLVES = 200_000
"""After so many the board is solved afresh, so that rounding cannot build up."""
_WIDEST_POLISH = 20_000
"""The most places tried for one jump, so that a large board still gets several rounds."""
# A usual search takes a few seconds. These are that much work, in each of the ways to score.
_USUAL_UPDATE_WORK, _USUAL_PLAY_OUT_WORK, _USUAL_EXCITEMENT_WORK = 5e10, 6e9, 6e10
_FEWEST_USUAL, _FEWEST_FOR_EXCITEMENT, _MAX_USUAL = 3000, 300, 5e6
_FEWEST_TURNS_PLAYED_OUT = 50
_TIDY_MOVES_PER_SCORE, _ON_A_TRACK = 3, 20
"""Most moves would make a board untidy, and those are never scored."""
_POLISH_FOR_A_LONE_TARGET = 4
"""Polish is the cheapest way to hit one lone target, though it seldom helps with two."""
_DRIFT = 0.002
"""About how far one move takes a scaled figure from the true one, as a share of it."""


class _Wrapping:
    """A searcher that leaves its board and its scores to another, and adds to its steps."""

    def __init__(self, brief: Brief, inner: Searcher) -> None:
        self._brief, self._inner = brief, inner
        self.usual_iterations, self.polish_share = inner.usual_iterations, inner.polish_share

    @property
    def board(self) -> Board:
        return self._inner.board

    def go_to(self, board: Board) -> None:
        self._inner.go_to(board)

    def polish(self, steps: int) -> Walk:
        return self._inner.polish(steps)

    def score(self, board: Board, rounding: float) -> tuple[float, float]:
        return self._inner.score(board, rounding)


def _stand_in(board: Board) -> Board:
    """The nearest game that the kernels can score. Three in a row are rare, whatever they do."""
    if board.rules.three_in_a_row == "cancel":
        board = board.with_rules(three_in_a_row="end_turn")
    return played_alone(board)


def can_be_compiled(frame: Board) -> bool:
    moves = compile_moves(_stand_in(frame))
    return moves.relinking is not None and moves.states <= MAX_COMPILED_STATES


class CompiledSearcher:
    """Scores boards as one token plays them. `frame` is any with the brief's special squares."""

    def __init__(self, brief: Brief, stream: Stream, frame: Board | None = None) -> None:
        self._brief, self._stream, self._placement = brief, stream, new_placement(brief)
        self._parts = [(g, n) for g in brief.goals for n in brief.players_for(g.quantity)]
        self._goals = np.array([_record(brief, *part) for part in self._parts], kernels.GOAL)
        self._enough = min(_followed_until(goal.quantity, n) for goal, n in self._parts)
        moves = self._use_frame(frame or brief.frame)
        self._follow = self._race.follow
        self.usual_iterations = _usual_compiled_iterations(brief, moves, plays_out=self._enough < 1)
        quick = self._enough == 1 and not (brief.excitement or len(self._setbacks.chance))
        self.polish_share = _polish_share(brief, self.usual_iterations) if quick else USUAL_POLISH

    def _use_frame(self, frame: Board) -> MoveTable:
        self._frame, moves = frame, compile_moves(_stand_in(frame))
        self._race = CompiledRace(moves, self._brief.excitement, self._enough)
        wanted = any(goal.quantity.name in SETBACKS for goal in self._brief.goals)
        self._setbacks = fixed_setbacks(moves, wanted)
        return moves

    @property
    def board(self) -> Board:
        return self._frame.with_jumps(jumps_in(self._placement.leads_to))

    def go_to(self, board: Board) -> None:
        if any(
            getattr(board, n) != getattr(self._frame, n) for n in ("special", "labels", "rules")
        ):
            self._use_frame(board.with_jumps(self._brief.pinned))
        take_up(self._placement, self._brief, board)
        self._evaluator = new_evaluator(compile_moves(_stand_in(board)))
        self._scored = 0

    def anneal(self, steps: int, heat: Heat) -> Walk:
        search = self._search()
        kernels.anneal(search, steps, Heat(*map(float, heat)))
        return self._walk(search)

    def polish(self, steps: int) -> Walk:
        breadth = self._breadth(steps // 4)
        return self._polish(steps // breadth, breadth)

    def replace_a_jump(self, steps: int) -> Walk:
        """One round of the polish."""
        return self._polish(1, self._breadth(steps))

    def score(self, board: Board, rounding: float) -> tuple[float, float]:
        self.go_to(board)
        search = self._search()
        kernels.anneal(search, 0, Heat(*map(float, FROZEN._replace(rounding=rounding))))
        return search.tally[kernels.LOSS], search.tally[kernels.ROUNDED_LOSS]

    def agree_with(self, true: Quantities) -> None:
        """Scale each figure to its true value on this board, and keep clear of firm limits."""
        self.score(true.exact.board, 0.0)
        for record, (goal, players) in zip(self._goals, self._parts, strict=True):
            measurement = true.of(goal.quantity, players)
            if goal.quantity.name in SETBACKS or not 0 < measurement.value < math.inf:
                continue
            if goal.quantity.name == "seat_gap" and (race := true.race(players)):
                record["tilt"][:players] = race.seat_wins - record["wins"][:players]
            elif record["value"] > 0:
                record["scale"] = measurement.value / record["value"]
            noise = measurement.estimate.margin if measurement.estimate else 0
            margin = min(
                (_DRIFT * measurement.value + noise) * goal.firm, (goal.high - goal.low) / 2
            )
            record["low"], record["high"] = goal.low + margin, goal.high - margin

    def _breadth(self, steps: int) -> int:
        return min(self._frame.squares**2, max(steps, 1), _WIDEST_POLISH)

    def _polish(self, rounds: int, breadth: int) -> Walk:
        search = self._search()
        kernels.polish(search, rounds, breadth)
        return self._walk(search)

    def _search(self) -> kernels.Search:
        if self._scored > _SCORES_BETWEEN_SOLVES:
            self.go_to(self.board)
        tally = np.zeros(len(kernels.TALLIED))
        tally[[kernels.LOSS, kernels.ROUNDED_LOSS, kernels.BEST_LOSS]] = math.inf
        return kernels.Search(
            placement=self._placement,
            evaluator=self._evaluator,
            setbacks=self._setbacks,
            distribution=self._race.distribution,
            pair=self._race.pair,
            follow=self._follow,
            goals=self._goals,
            stream=self._stream,
            best=self._placement.leads_to.copy(),
            tally=tally,
        )

    def _walk(self, search: kernels.Search) -> Walk:
        loss, _, best_loss, scored, uphill, climbed = search.tally.tolist()
        self._scored += scored
        best = self._frame.with_jumps(jumps_in(search.best))
        return Walk(loss, best, best_loss, int(scored), int(uphill), int(climbed))


def _usual_compiled_iterations(brief: Brief, moves: MoveTable, plays_out: bool) -> int:
    """To one significant figure."""
    phases = len(moves.relinking.state_on) if moves.relinking else 1
    usual, fewest = _USUAL_UPDATE_WORK / (moves.states**2 * phases), _FEWEST_USUAL
    turns, starts = max(moves.squares, _FEWEST_TURNS_PLAYED_OUT), moves.starts_for(MAX_PLAYERS)
    if brief.excitement:
        passes = phases + bool(brief.excitement & {*NEED_CHANCES, "comeback"})
        usual = _USUAL_EXCITEMENT_WORK / (moves.turn_states**2 * passes * turns)
        fewest = _FEWEST_FOR_EXCITEMENT
    elif plays_out:
        usual = _USUAL_PLAY_OUT_WORK / (moves.rows.size * phases * turns * len(set(starts)))
    if brief.tidy:
        usual *= _TIDY_MOVES_PER_SCORE if brief.frame.track == "rows" else _ON_A_TRACK
    return int(float(f"{min(max(usual, fewest), _MAX_USUAL):.0e}"))


def _polish_share(brief: Brief, usual_iterations: int) -> float:
    """Updates cost more on a large board but scores do not, and the polish seldom updates."""
    lone_target = [goal.kind for goal in brief.goals] == ["target"]
    share = _POLISH_FOR_A_LONE_TARGET if lone_target else USUAL_POLISH
    return share * _MAX_USUAL / usual_iterations


def _record(brief: Brief, goal: Goal, players: int) -> tuple[Any, ...]:
    """A goal for so many players, as the kernels read it."""
    what = goal.quantity
    fields = {
        "source": kernels.SOURCES.index(what.name)
        if what.name in kernels.SOURCES
        else kernels.RACE,
        "players": players,
        "is_last": players == brief.players_for(what)[-1],
        "seconds": brief.seconds_per_turn if what.in_minutes else 60,  # so a minute is a turn
        "share": what.share,
        "scale": 1.0,
        **dict.fromkeys(("value", "wins", "tilt"), 0.0),
    }
    names = kernels.GOAL.names or ()
    return tuple(fields[name] if name in fields else getattr(goal, name) for name in names)


def _followed_until(what: Quantity, players: int) -> float:
    """How small one player's chance of still playing must get before a goal can be judged."""
    past_the_quantile = (1 - what.share) * 0.99
    left = past_the_quantile if what.share else LEFT_PLAYING if what.of_all_players else 1.0
    return left ** (1 / players)


Scorer = Callable[[Board, float], tuple[float, float]]
Neighbour = Callable[[Board, float], Board]
"""A board near this one, at some share of the first temperature."""


def anneal_afresh(
    board: Board,
    steps: int,
    heat: Heat,
    neighbour: Neighbour,
    score: Scorer,
    random: np.random.Generator,
) -> tuple[Board, Walk]:
    """Try some moves by Metropolis's rule. Gives the board at the end, and how it went."""
    loss, now = score(board, heat.rounding)
    best, best_loss, uphill, climbed = board, loss, 0, 0
    for step in range(steps):
        temperature = heat.temperature * heat.cooling**step
        other = neighbour(board, temperature / heat.first_temperature)
        sharp, after = score(other, heat.rounding)
        if sharp < best_loss:
            best, best_loss = other, sharp
        rises = now + SMALLEST_GAIN < after < math.inf
        uphill += rises
        if after <= now + random.exponential(temperature):
            board, loss, now, climbed = other, sharp, after, climbed + rises
    return board, Walk(loss, best, best_loss, steps, uphill, climbed)


class PlainSearcher:
    """Solves each board afresh, so it takes any rules, any size and any loss."""

    def __init__(self, brief: Brief, stream: Stream, own: OwnLoss | None) -> None:
        self._brief, self._stream, self._own = brief, stream, own
        self._placement, self.board = new_placement(brief), brief.frame
        self._random = np.random.default_rng(stream)
        self.usual_iterations = _usual_plain_iterations(brief)
        self.polish_share = USUAL_POLISH

    def go_to(self, board: Board) -> None:
        self.board = board

    def anneal(self, steps: int, heat: Heat) -> Walk:
        self.board, walk = anneal_afresh(
            self.board, steps, heat, self._neighbour, self.score, self._random
        )
        return walk

    def polish(self, steps: int) -> Walk:
        return self.anneal(steps, FROZEN)

    def score(self, board: Board, rounding: float) -> tuple[float, float]:
        return losses(self._brief, Quantities(self._brief, board), self._own, rounding)

    def _neighbour(self, board: Board, heat: float) -> Board:
        take_up(self._placement, self._brief, board)
        step_aside(self._placement, self._stream, float(heat))
        return board.with_jumps(jumps_in(self._placement.leads_to))


def _usual_plain_iterations(brief: Brief) -> int:
    races = any(goal.quantity.of_a_race for goal in brief.goals)
    if (races and brief.tokens_meet) or (brief.excitement and brief.squares > 200):
        return 200
    return 2000 if brief.squares <= 1000 else 1000


_STAGES_BETWEEN_SOLVES = 8
_USUAL_TRIALS = 32
"""The boards that a usual polish solves under the true rules."""


class SteeredSearcher(_Wrapping):
    _inner: CompiledSearcher

    def __init__(self, brief: Brief, inner: CompiledSearcher) -> None:
        super().__init__(brief, inner)
        self._stages = 0

    def anneal(self, steps: int, heat: Heat) -> Walk:
        if self._stages % _STAGES_BETWEEN_SOLVES == 0:
            self._inner.agree_with(Quantities(self._brief, self.board, STEERING))
        self._stages += 1
        return self._inner.anneal(steps, heat)

    def polish(self, steps: int) -> Walk:
        """The kernels suggest a change at a time, which is kept if it is truly better."""
        trials = math.ceil(_USUAL_TRIALS * steps / (self.polish_share * self.usual_iterations))
        best = Quantities(self._brief, self.board)
        walk = self._true_walk(best)
        for _ in range(trials):
            self._inner.agree_with(best)
            suggested = self._inner.replace_a_jump(steps // trials)
            walk = replace(walk, scored=walk.scored + suggested.scored)
            if self.board != best.exact.board:
                trial = Quantities(self._brief, self.board)
                walk = walk.then(self._true_walk(trial))
                best = trial if walk.best == self.board else best
                self.go_to(walk.best)
        return replace(walk, loss=walk.best_loss)

    def _true_walk(self, quantities: Quantities) -> Walk:
        loss = losses(self._brief, quantities, None, 0.0)[0]
        return Walk(loss, quantities.exact.board, loss, 1, 0, 0)


_USUAL_MOVES, _USUAL_MOVES_WITHOUT_JUMPS = 500, 2000
"""In a usual search. Each needs a new move table, and so costs thousands of moves of a jump."""


class PlacingSearcher(_Wrapping):
    def __init__(self, brief: Brief, stream: Stream, inner: Searcher) -> None:
        super().__init__(brief, inner)
        self._random = np.random.default_rng([*stream, 1])
        self._has_jumps = brief.jump_range[1] > len(brief.pinned)

    def anneal(self, steps: int, heat: Heat) -> Walk:
        placing = self._move_squares(steps, heat._replace(cooling=1))
        return placing.then(self._inner.anneal(steps * self._has_jumps, heat))

    def polish(self, steps: int) -> Walk:
        placing = self._move_squares(steps * 0.5 / self.polish_share, FROZEN)
        return placing.then(self._inner.polish(steps * self._has_jumps))

    def _move_squares(self, steps: float, heat: Heat) -> Walk:
        usual = _USUAL_MOVES if self._has_jumps else _USUAL_MOVES_WITHOUT_JUMPS
        usual //= 1 + bool(self._brief.cards)  # whose tables take twice as long
        moves = math.ceil(usual * steps / self.usual_iterations)
        board, walk = anneal_afresh(
            self.board, moves, heat, self._neighbour, self.score, self._random
        )
        self.go_to(board)
        return walk

    def _neighbour(self, board: Board, heat: float) -> Board:
        return with_one_moved(self._brief, board, self._random)


class SeatingSearcher(_Wrapping):
    """Every few stages, it takes the smallest head starts that do best by the seat gap."""

    def __init__(self, brief: Brief, stream: Stream, inner: Searcher) -> None:
        super().__init__(brief, inner)
        self._random, self._stages = np.random.default_rng([*stream, 2]), count()

    def anneal(self, steps: int, heat: Heat) -> Walk:
        if next(self._stages) % _STAGES_BETWEEN_SOLVES == 0:
            own, others = self.board, other_starts(self._brief, self.board, self._random)
            boards = [own, *(with_starts(own, starts) for starts in sorted(others))]
            if not self._unfairness(own)[0]:
                boards = [
                    each for each in boards if sum(each.rules.starts) <= sum(own.rules.starts)
                ]
            self.go_to(min(dict.fromkeys(boards), key=self._unfairness))
        return self._inner.anneal(steps, heat)

    def _unfairness(self, board: Board) -> tuple[float, int]:
        true = Quantities(self._brief, board, STEERING)
        loss = sum(true.worst(goal).terms(goal, 0.0)[0] for goal in self._brief.seating_goals)
        return loss, sum(board.rules.starts)


def choose_searcher(brief: Brief, stream: Stream, own: OwnLoss | None) -> Searcher:
    """The quickest that suits a brief."""
    searcher: Searcher
    frame = random_frame(brief, np.random.default_rng(0))
    if own or not can_be_compiled(frame):
        searcher = PlainSearcher(brief, stream, own)
    else:
        compiled = CompiledSearcher(brief, stream, frame)
        searcher = SteeredSearcher(brief, compiled) if _needs_steering(brief, frame) else compiled
    if brief.to_place:
        searcher = PlacingSearcher(brief, stream, searcher)
    return SeatingSearcher(brief, stream, searcher) if brief.seating_goals else searcher


def _needs_steering(brief: Brief, frame: Board) -> bool:
    """Whether the game that the kernels score differs from the true one in some goal."""
    asked = [goal.quantity for goal in brief.goals]
    meets = frame.tokens_meet and any(what.of_a_race for what in asked)
    # The kernels count turns, and minutes are rolls.
    uneven = not brief.turns_are_rolls and any(what.in_minutes for what in asked)
    starts_apart = brief.excitement and (brief.rules.starts or brief.seating_goals)
    cancels = brief.rules.three_in_a_row == "cancel" and brief.rules.extra_roll_on is not None
    return bool(meets or uneven or starts_apart or cancels)
