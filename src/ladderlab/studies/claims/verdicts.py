"""The reproduction table: each claim beside what is computed, with a verdict.

A verdict is about what the source said, under the rules that it stated. Whatever we had to infer,
and any explanation of ours, is evidence on that row.
"""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import pandas as pd

from ladderlab.analysis.overview import described
from ladderlab.base.errors import InputError
from ladderlab.base.sources import source_file
from ladderlab.boards.model import Board
from ladderlab.game.board_games import is_game
from ladderlab.game.games import ModelFile
from ladderlab.studies.claims.board_quantities import BoardQuantities
from ladderlab.studies.claims.judging import Judgement, judge, shown
from ladderlab.studies.claims.printed import Printed
from ladderlab.studies.claims.quantities import Computed, Quantities

COLUMNS = ["id", "source", "claim", "published", "computed", "verdict", "evidence"]
TELLING_DIGITS = 10
"""No choice among a few boards and rules would match this many digits by luck."""

Claim = Mapping[str, Any]
Solver = Callable[[Board | str], Quantities]
"""A model is given as JSON, by which it can be cached."""


def reproduction_table(claims: Iterable[Claim]) -> pd.DataFrame:
    """`docs/claims.md` says what each verdict means."""
    solver = cache(_quantities_for)
    checked = [(claim, _row(claim, solver)) for claim in claims]
    proofs = {
        _inference(claim): claim["id"]
        for claim, row in reversed(checked)
        if row["verdict"] == "confirmed" and _is_telling(claim)
    }
    rows = [_with_inference(row, proofs.get(_inference(claim))) for claim, row in checked]
    further = ["game", "rules", "address", "inferred", "computed_marked"]
    return pd.DataFrame(rows, columns=[*COLUMNS, *further], dtype="str")


def _row(claim: Claim, solver: Solver) -> dict[str, Any]:
    printed = None if claim["words"] else Printed.parse(claim["published"])
    found = _computed(claim, solver)
    verdict, reason = _judgement(claim, printed, found)
    marked = _marked(found, printed)
    result = f"The result is {marked}, not {claim['published']}." * (verdict == "differs")
    explained = _explanations(claim, printed, solver)
    evidence = [result, reason, found.evidence, claim["note"], *explained]
    return {
        **claim,
        "published": claim["published"] or claim["words"],
        "computed": shown(found, printed),
        "computed_marked": marked,
        "verdict": verdict,
        "evidence": " ".join(filter(None, evidence)),
        **_about_the_game(claim),
    }


def _about_the_game(claim: Claim) -> dict[str, str]:
    if model := claim.get("model"):
        rules = ", ".join(filter(None, ["as modelled", described(model["parameters"])]))
        return {"game": model["name"].replace("-", " ").title(), "rules": rules}
    board = Board.from_dict(claim["board"])
    title = board.title or f"A board of {board.squares:,} squares"
    return {"game": title, "rules": board.rules.describe()}


def _game(claim: Claim) -> Board | str:
    return json.dumps(claim["model"]) if "model" in claim else Board.from_dict(claim["board"])


def _quantities_for(game: Board | str) -> Quantities:
    if isinstance(game, Board):
        return Quantities(game) if is_game(game) else BoardQuantities(game)
    model = json.loads(game)
    return Quantities(ModelFile(source_file(model["file"])).game(**model["parameters"]))


def _computed(claim: Claim, solver: Solver) -> Computed:
    try:
        return solver(_game(claim)).find(claim["quantity"], claim["arguments"])
    except InputError as error:
        return Computed(None, f"{error}.")


def _is_known(found: Computed) -> bool:
    return found.value is not None and not math.isnan(found.value)


def _marked(found: Computed, printed: Printed | None) -> str:
    percent = bool(printed and printed.percent)
    return found.estimate.text(percent) if found.estimate else shown(found, printed)


def _judgement(claim: Claim, printed: Printed | None, found: Computed) -> Judgement:
    if printed is None:
        return Judgement("no number", "The source gives no number to hold it to.")
    if not _is_known(found):
        return Judgement("not computed")
    if not claim["comparable"]:
        return Judgement("not comparable")
    return judge(printed, found, claim["games"], claim["tolerance"])


def _explanations(claim: Claim, printed: Printed | None, solver: Solver) -> Iterator[str]:
    for explanation in claim["explanations"]:
        start, found = f"If {explanation['supposing']},", _computed(explanation, solver)
        if not _is_known(found):
            yield f"{start} there is no result. {found.evidence}".strip()
            continue
        found = _shifted(found, explanation["plus"])
        verdict, reason = _judgement(claim, printed, found)
        fit = {"confirmed": ", which fits", "differs": ", which does not fit either"}
        result = f"{start} the result is {_marked(found, printed)}{fit.get(verdict, '')}."
        yield f"{result} {reason}".strip() if printed else result
    if claim["explanations"] and printed:
        yield "What is supposed is ours, and does not count."


def _shifted(found: Computed, plus: int) -> Computed:
    ours = found.estimate
    if ours:
        ours = replace(ours, value=ours.value + plus, low=ours.low + plus, high=ours.high + plus)
    return replace(found, value=(found.value or 0) + plus, estimate=ours)


def _inference(claim: Claim) -> tuple[str, str]:
    return claim["source"], claim["inferred"]


def _is_telling(claim: Claim) -> bool:
    loose = claim["games"] or claim["tolerance"]
    return not loose and Printed.parse(claim["published"]).digits >= TELLING_DIGITS


def _with_inference(row: dict[str, Any], proof: str | None) -> dict[str, Any]:
    """A match under rules that we chose confirms nothing, unless some row proves them right."""
    if not row["inferred"]:
        return row
    said = f"{row['evidence']} Inferred by us: {row['inferred']}.".strip()
    if proof == row["id"]:
        return row | {"evidence": f"{said} So many digits cannot fit by luck."}
    if proof:
        return row
    verdict = "consistent" if row["verdict"] == "confirmed" else row["verdict"]
    return row | {"evidence": said, "verdict": verdict}
