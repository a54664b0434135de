"""The designer, asked to fill in around what is pinned.

Its search runs behind the page, so that it outlasts a reload and can be cancelled.
"""

import re
from collections.abc import Callable
from itertools import count
from threading import Thread, current_thread
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from ladderlab.base.errors import InputError
from ladderlab.base.estimate import Estimate
from ladderlab.base.fields import Schema, Whole
from ladderlab.boards.model import Board
from ladderlab.boards.stages import DESIGNER, require
from ladderlab.design.brief import Brief, Range
from ladderlab.design.geometry import cell, count_crossings
from ladderlab.editor.boxes import blaming, box_name, in_box_words
from ladderlab.editor.edits import Snapshot
from ladderlab.editor.work import Work
from ladderlab.editor.workers import Superseded, Worker
from ladderlab.editor.workspace import Workspace
from ladderlab.plot.styling.wording import number, pace, share, whole

_SPARE_CROSSINGS = 2
_LONGEST_TIDY_JUMP = 0.6
"""As a share of the squares. A longer jump is drawn across everything else."""
_LEEWAY_FOR_EXCITEMENT = 0.02
_NOT_TIDY = " Few jumps cross, but a tidy board needs steep, separate pins and three of each kind."
_BOUNDS = {
    "setbacks": (number, "A player is sent back {} times a game"),
    "worst_setback": (whole, "The worst setback is {} squares"),
    "seat_gap": (share, "The players' chances differ by {}"),
}
_Lengths = Annotated[Range, BeforeValidator(lambda typed: re.split(r",|to|[-–]", str(typed)))]
MAX_SEARCH_SECONDS = 600
BOARD_CHANGED = "The search was stopped, because the board was changed."


class DesignGoal(Schema):
    """What the page's form asks for. The counts include pinned jumps."""

    target: Annotated[float, Field(gt=0, le=1e6)]
    quantity: Literal["minutes", "mean"] = "minutes"
    ladders: Annotated[Whole, Field(ge=0)] | None = None
    snakes: Annotated[Whole, Field(ge=0)] | None = None
    ladder_length: _Lengths | None = None
    snake_length: _Lengths | None = None
    setbacks: Annotated[float, Field(ge=0, le=1e6)] | None = None
    worst_setback: Annotated[Whole, Field(ge=0, le=1e6)] | None = None
    seat_gap: Annotated[float, Field(ge=0, lt=100)] | None = None
    """In per cent. With it, the designer chooses the head starts anew."""
    tidy: bool = True
    exciting: bool = False

    @classmethod
    def typed(cls, boxes: Any) -> "DesignGoal":
        try:
            return cls.parse(boxes)
        except InputError as error:
            if not error.key:
                raise
            with blaming(key := str(error.key[0]), boxes.get(key)):
                raise


def brief_for(snapshot: Snapshot, goal: DesignGoal) -> Brief:
    """It raises `InputError` if no board could meet the goal."""
    board = snapshot.cleared().board
    bounds = {name: most for name in _BOUNDS if (most := getattr(goal, name)) is not None}
    if goal.seat_gap is not None:
        board, bounds["seat_gap"] = board.with_rules(starts=()), goal.seat_gap / 100
    pinned = board.jumps
    rows = [{cell(square, board.columns)[1] for square in jump} for jump in pinned.items()]
    kept = ("squares", "columns", "rules", "goal", "special", "labels", "track")
    spans = board.squares > board.columns and all(len(spanned) > 1 for spanned in rows)
    asked = {
        "cards": {e.draw: board.cards[e.draw] for e in board.special.values() if e.draw},
        "targets": {goal.quantity: goal.target},
        "pinned": pinned,
        "at_most": bounds,
        **goal.model_dump(include={"ladders", "snakes", "ladder_length", "snake_length"}),
        "span_rows": spans if board.track == "rows" else None,
        "chains": 1,
        "keep": 1,
    }
    if goal.exciting:
        leeway = {goal.quantity: _LEEWAY_FOR_EXCITEMENT * goal.target}
        asked |= {"maximise": "lead_changes", "tolerances": leeway}
    given = {name: getattr(board, name) for name in kept} | dict(snapshot.settings)
    try:
        require(DESIGNER, board)  # a brief has no place for paths
        brief = Brief.parse(given | asked)
        return _tidied(brief) if goal.tidy else brief
    except InputError as error:
        box = "“Aim for”: " * ("target" in error.key or "targets" in error.key)
        raise InputError(box + in_box_words(error)) from None


def _tidied(brief: Brief) -> Brief:
    """Where the pins or the counts rule out a tidy board, one on which few jumps cross."""
    spans = [abs(end - start) for start, end in brief.pinned.items()]
    shortest = min(brief.columns // 2 + 1, brief.length_range(rises=False)[1])
    longest = round(_LONGEST_TIDY_JUMP * brief.squares)
    lengths = min([shortest, *spans]), max([shortest, longest, *spans])
    try:
        return brief.changed(tidy=True, lengths=lengths)
    except InputError:
        crossings = count_crossings(brief.frame) + _SPARE_CROSSINGS
        return brief.changed(crossings=crossings)


def search(brief: Brief, seed: int, report: Callable[[float], None]) -> tuple[Board, str]:
    """The best board found, and some sentences on how near it came. A worker runs this."""
    from ladderlab.design.judging import best_few
    from ladderlab.design.search import STAGES, run_chain  # Numba is slow to import

    stages = count(1)
    chain = run_chain(brief, seed, 0, None, lambda: report(next(stages) / STAGES))
    if not (found := best_few(brief, chain.candidates, 1)):
        raise InputError("no board with these pins can always be finished; unpin some")
    ((name, wanted),) = brief.targets.items()
    unit = "turns for one player"
    if name == "minutes":
        unit = f"minutes {pace(brief.players, brief.seconds_per_turn)}"
    best, starts = found[0], found[0].board.rules.starts

    def figure(name: str, show: Callable[[float], str] = number) -> str:
        if name not in best.intervals:
            return show(best.figures[name])
        return Estimate(best.figures[name], *best.intervals[name], 0).text(percent=show is share)

    missed = {g.quantity.name for g in brief.goals if g.missed_by(best.figures[g.quantity.name])}
    takes = f"takes {figure(name)} {unit}" + f", not {wanted:g}" * (name in missed)
    if brief.maximise:
        takes += f", and for two the lead changes {figure('lead_changes')} times"
    told = [f"The {'nearest' if best.misses else 'new'} board {takes}."]
    for bound in brief.at_most:
        show, sentence = _BOUNDS[bound]
        over = f", which is more than {box_name(bound)}" * (bound in missed)
        told.append(sentence.format(figure(bound, show)) + f"{over}.")
    if brief.seating_goals:
        told.append(f"Head starts: {', '.join(map(str, starts)) or 'none'}.")
    if best.misses:
        told.append(f"Try to {'untick “Tidy”, ' * brief.tidy}unpin some jumps or ask for less.")
    return best.board, " ".join(told) + _NOT_TIDY * (brief.crossings is not None)


class DesignJob:
    """One search at a time. Call its methods with the store locked."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._worker = workspace, Worker(MAX_SEARCH_SECONDS)
        self._thread: Thread | None = None
        self._work_id, self._progress, self._outcome = "", 0.0, ""

    def view(self, work: Work) -> dict[str, Any]:
        if work.id != self._work_id:
            return {"running": False, "progress": 0, "outcome": ""}
        running = self._thread is not None
        return {"running": running, "progress": self._progress, "outcome": self._outcome}

    def start(self, work: Work, goal: DesignGoal) -> None:
        if self._thread:
            raise InputError("the designer is at work already; wait for it, or cancel it")
        arguments = brief_for(work.snapshot, goal), work.revision
        self._thread = Thread(target=self._run, args=arguments, daemon=True)
        self._work_id, self._progress, self._outcome = work.id, 0.0, ""
        self._thread.start()

    def cancel(self, work: Work, why: str) -> None:
        """Also forget the last outcome, which no longer describes the board."""
        if work.id == self._work_id:
            self._outcome = why if self._thread else ""
            self._thread = None
            self._worker.cancel()

    def _run(self, brief: Brief, revision: int) -> None:
        def watch(progress: float) -> None:
            if self._thread is None:  # cancelled before the worker had heard of it
                self._worker.cancel()
            self._progress = progress

        try:  # The revision is the seed, so that asking again gives another board.
            board, outcome = self._worker.run(search, brief, revision, watch=watch)
        except Superseded:
            return
        except InputError as error:
            board, outcome = None, f"No board was found: {in_box_words(error)}."
        with self._workspace.store.locked():
            if self._thread is not current_thread():
                return
            self._thread, self._outcome = None, outcome
            work = self._workspace.store.get(self._work_id)
            if not work or work.revision != revision:  # by another editor in this folder
                self._outcome = BOARD_CHANGED
            elif board is not None:
                designed = work.snapshot.cleared().with_board(jumps=board.jumps, rules=board.rules)
                work.add(designed, "the designer's board")
                self._workspace.changed(work)
