"""The designer, asked to fill in around what is pinned."""

from collections.abc import Callable
from itertools import count
from typing import Annotated, Any, Literal

from pydantic import Field

from ladderlab.base.errors import InputError
from ladderlab.base.fields import Schema, Whole
from ladderlab.design.brief import Brief
from ladderlab.design.geometry import cell, count_crossings
from ladderlab.editor.boxes import blaming, in_box_words
from ladderlab.editor.edits import Snapshot
from ladderlab.plot.styling.wording import number, pace

_SPARE_CROSSINGS = 2
_LONGEST_TIDY_JUMP = 0.6
"""As a share of the squares. A longer jump is drawn across everything else."""
_LEEWAY_FOR_EXCITEMENT = 0.02
_NOT_TIDY = " Few jumps cross, but a tidy board needs steep, separate pins and three of each kind."


class DesignGoal(Schema):
    """What the page's form asks for. The counts include pinned jumps."""

    target: Annotated[float, Field(gt=0, le=1e6)]
    quantity: Literal["minutes", "mean"] = "minutes"
    ladders: Annotated[Whole, Field(ge=0)] | None = None
    snakes: Annotated[Whole, Field(ge=0)] | None = None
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
    pinned = board.jumps
    rows = [{cell(square, board.columns)[1] for square in jump} for jump in pinned.items()]
    kept = ("squares", "columns", "rules", "goal", "special", "labels", "track")
    spans = board.squares > board.columns and all(len(spanned) > 1 for spanned in rows)
    asked = {
        "cards": {e.draw: board.cards[e.draw] for e in board.special.values() if e.draw},
        "targets": {goal.quantity: goal.target},
        "pinned": pinned,
        "ladders": goal.ladders,
        "snakes": goal.snakes,
        "span_rows": spans if board.track == "rows" else None,
        "chains": 1,
        "keep": 1,
    }
    if goal.exciting:
        leeway = {goal.quantity: _LEEWAY_FOR_EXCITEMENT * goal.target}
        asked |= {"maximise": "lead_changes", "tolerances": leeway}
    given = {name: getattr(board, name) for name in kept} | dict(snapshot.settings)
    try:
        brief = Brief.parse(given | asked)
        return _tidied(brief) if goal.tidy else brief
    except InputError as error:
        box = "“Aim for”: " * ("target" in error.key or "targets" in error.key)
        raise InputError(box + in_box_words(error)) from None


def _tidied(brief: Brief) -> Brief:
    """Where the pins or the counts rule out a tidy board, one on which few jumps cross."""
    spans = [abs(end - start) for start, end in brief.pinned.items()]
    shortest, longest = brief.columns // 2 + 1, round(_LONGEST_TIDY_JUMP * brief.squares)
    lengths = min([shortest, *spans]), max([shortest, longest, *spans])
    try:
        return brief.changed(tidy=True, lengths=lengths)
    except InputError:
        crossings = count_crossings(brief.frame) + _SPARE_CROSSINGS
        return brief.changed(crossings=crossings)


def search(brief: Brief, seed: int, report: Callable[[float], None]) -> tuple[dict[int, int], str]:
    """The best jumps found, and a sentence on how near they came. A worker runs this."""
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
    best = found[0]
    takes = f"takes {number(best.figures[name])} {unit}"
    if best.misses:
        fix = "untick “Tidy”, " * brief.tidy + "unpin some jumps or change the counts"
        return best.board.jumps, f"The nearest board {takes}, not {wanted:g}; {fix}."
    if brief.maximise:
        takes += f", and for two the lead changes {number(best.figures['lead_changes'])} times"
    return best.board.jumps, f"The new board {takes}." + _NOT_TIDY * (brief.crossings is not None)
