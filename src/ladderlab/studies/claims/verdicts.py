"""The reproduction table: each claim beside what is computed, with a verdict.

A verdict is about what the source said, under the rules that it stated. Whatever we had to infer,
and any explanation of ours, is evidence on that row.
"""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import pandas as pd

from ladderlab.analysis.overview import described
from ladderlab.base.errors import InputError
from ladderlab.base.estimate import NORMAL_MARGIN, Estimate
from ladderlab.base.sources import source_file
from ladderlab.boards.model import Board
from ladderlab.game.board_games import is_game
from ladderlab.game.games import ModelFile
from ladderlab.studies.claims.quantities import BoardQuantities, Computed, Quantities
from ladderlab.studies.claims.spec import Printed

STANDARD_ERRORS = 4
"""How far a published simulation may be from the exact value."""
UNLIKELY = 3e-5
"""The chance of being that many standard errors out on one side."""
FEWEST_LIKELY_GAMES = 100
"""A source that does not say how many games it played is taken to have played at least these."""


class Judgement(NamedTuple):
    verdict: str
    reason: str = ""


def judge(printed: Printed, found: Computed, games: Any, tolerance: float | None) -> Judgement:
    """`games` is how many the source simulated: a number, "unknown", or None if it did not."""
    value: Any = found.value
    if found.distribution is not None and printed.relation == "=":
        return _by_chance(printed, found.distribution)
    if found.estimate:
        return _by_our_games(printed, found, found.estimate, games, tolerance or 0)
    holds, varies = printed.holds_for(value, tolerance or 0), 0 < found.spread < math.inf
    if games == "unknown" and not holds:
        return _by_unknown_games(printed, found)
    if isinstance(games, int) and varies:
        error = found.spread / math.sqrt(games)
        z = float(printed.value - value) / error
        gap = f"the published value is {abs(z):.1f} standard errors {'high' if z > 0 else 'low'}"
        reason = f"For {games:,} games the standard error is {error:.2g}, so {gap}."
        return Judgement(_word(holds or abs(z) < STANDARD_ERRORS), reason)
    return Judgement(_word(holds), f"Judged to within {tolerance:g}." if tolerance else "")


def _word(holds: bool) -> str:
    return "confirmed" if holds else "differs"


def _by_chance(printed: Printed, cumulative: Any) -> Judgement:
    """For a value that is itself random, such as the longest of many games."""
    places = (min(max(int(printed.value) - n, 0), len(cumulative) - 1) for n in (0, 1))
    at_most, below = (float(cumulative[place]) for place in places)
    chance, side = min((at_most, "low"), (1 - below, "high"))
    reason = f"A published value this {side} has a chance of {chance:.1g}."
    return Judgement(_word(chance > UNLIKELY), reason)


def _by_unknown_games(printed: Printed, found: Computed) -> Judgement:
    unknown = "The source does not say how many games it simulated"
    gap = float(abs(printed.value - found.value) - printed.rounding)  # type: ignore[operator]
    if not (0 < found.spread < math.inf and gap > 0):
        return Judgement("inconclusive", f"{unknown}.")
    if gap * math.sqrt(FEWEST_LIKELY_GAMES) > STANDARD_ERRORS * found.spread:
        return Judgement("differs", f"{unknown}, but even {FEWEST_LIKELY_GAMES} would come closer.")
    most = float(f"{(NORMAL_MARGIN * found.spread / gap) ** 2:.2g}")
    return Judgement(
        "inconclusive", f"{unknown}; luck explains the gap if it was up to {most:,.0f}."
    )


def _by_our_games(
    printed: Printed, found: Computed, ours: Estimate, games: Any, tolerance: float
) -> Judgement:
    """Our own value is simulated, so a verdict must hold all over the range that it may lie in."""
    reach = STANDARD_ERRORS / NORMAL_MARGIN
    low, high = (ours.value + reach * (end - ours.value) for end in (ours.low, ours.high))
    if isinstance(games, int) and found.spread > 0:
        tolerance = max(tolerance, STANDARD_ERRORS * found.spread / math.sqrt(games))
    nearest = min(max(float(printed.value), low), high)
    holds = [printed.holds_for(value, tolerance) for value in (low, high, nearest)]
    if all(holds) or not (any(holds) or games == "unknown"):
        return Judgement(_word(all(holds)))
    verdict = "consistent" if printed.relation == "=" and any(holds) else "inconclusive"
    return Judgement(verdict, "Our own games are too few to settle its last digit.")


def shown(found: Computed, printed: Printed | None) -> str:
    """The value, with a few more digits than the source printed, if it has them."""
    value, percent = found.value, bool(printed and printed.percent)
    if found.estimate:
        return found.estimate.digits(percent)[0].replace(",", "").replace("−", "-")
    if value is None or isinstance(value, int | Fraction):
        return "" if value is None else str(value)
    digits = min(max(printed.digits + 2 if printed and printed.rounding else 0, 5), 14)
    return f"{100 * value:.{digits}g}%" if percent else f"{value:.{digits}g}"


# The table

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
