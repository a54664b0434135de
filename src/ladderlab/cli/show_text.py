"""How `ladderlab show` words its figures and matrices."""

import json
import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from ladderlab.analysis.measures import MEASURES, SHARES
from ladderlab.base.estimate import Estimate
from ladderlab.exact.analysis import Analysis
from ladderlab.exact.tables import fraction_text

Figures = dict[str, Any]

_MAX_LISTED = 30
_LEFT_OUT = "left out: too far out to compute in seconds"
_NO_BEST_PLAY = " (best play is solved only for one or two, in a game that is not too large)"
_LENGTHS = (("mode", "mode", 0), ("median", "median", 0.5), ("90% over by", "p90", 0.9))
"""Label, key, and the share of games that must finish for there to be one."""
_MEANINGS = {
    "comeback": " of races are won from last place at half time",
    "waiting_share": " of turns are lost to an overshoot",
}


def matrices_text(exact: Analysis[Any], names: Sequence[str], fractions: bool, form: str) -> str:
    """The matrices of one turn, as "latex", "json" or "text"."""
    if form == "latex":
        return "\n".join(f"\\[\n{exact.latex(name, fractions=fractions)}\n\\]" for name in names)
    found = {}
    for name in names:
        words = exact._flat_matrix(name, fractions).rename(index=_printable, columns=_printable)
        words = words.map(fraction_text) if fractions else words
        found[name] = words.rename_axis(index=None, columns=name)
    if form == "json":
        return as_json_text({name: matrix.to_dict("split") for name, matrix in found.items()})
    return "\n\n".join(matrix.to_string(float_format="{:.6g}".format) for matrix in found.values())


def as_json_text(figures: Figures) -> str:
    """Strict JSON, in which an infinite or missing figure is null."""
    return json.dumps(json.loads(json.dumps(figures), parse_constant=lambda _: None), indent=1)


def as_text(figures: Figures) -> str:
    """A title, then one labelled line for each figure."""
    title = _printable(figures["title"])
    return "\n".join([title, *(f"  {label:<18}{text}" for label, text in _lines(figures))])


def _lines(figures: Figures) -> Iterator[tuple[str, str]]:
    if "jumps" in figures:
        yield from _board_lines(figures)
    if position := figures.get("position"):
        yield from _position_lines(position)
    if race := figures.get("race"):
        yield from _race_lines(race)
    if skill := figures.get("skill"):
        chances = "".join(f"{chance:.9f}, " for chance in figures.get("best_seat_wins", ()))
        yield "best play", f"its chances are {chances}proved to within {figures['error']:.1e}"
        yield from _skill_lines(skill)
    if positions := figures.get("positions"):
        yield "best play", f"has {positions:.2g} positions; --policy best solves them, if they fit"
    if excitement := figures.get("excitement"):
        yield from _excitement_lines(excitement)


def _figure(figures: Figures, name: str, form: str) -> str:
    """With its interval if it was simulated, and otherwise in this form."""
    played = Estimate.from_row(figures, name)
    return played.text(percent="%" in form) if played else format(figures[name], form)


def _excitement_lines(found: Figures) -> Iterator[tuple[str, str]]:
    how = found.get("note") or found["method"]
    if found["method"] == "simulated":
        how = f"simulated, {found['races']:,} races, with 95% intervals"
    yield "excitement", f"of {found['players']} players ({how})"
    for name in MEASURES:
        if not math.isnan(found.get(name, math.nan)):
            figure = _figure(found, name, ".2%" if name in SHARES else ".6g")
            yield name.removesuffix("_share").replace("_", " "), figure + _MEANINGS.get(name, "")


def _position_lines(position: Figures) -> Iterator[tuple[str, str]]:
    chance = f"{position['chance']:.6%} before it rolls"
    yield f"seat {position['seat']} wins", f"{chance}, proved to within {position['error']:.1e}"
    for roll, options in position["options"].items():
        best_first = sorted(options, key=options.get, reverse=True)
        moves = (f"from {square}: {options[square]:.6%}" for square in best_first)
        yield f"roll of {roll}", ", ".join(moves) or "no token can move"


def _skill_lines(skill: Figures) -> Iterator[tuple[str, str]]:
    figure = partial(_figure, skill)
    for name, chance in skill.items():
        if name.startswith("best_against_") and name.rpartition("_")[0] not in skill:
            wins = figure(name, ".2%")
            yield f"against {name.removeprefix('best_against_')}", f"best play wins {wins}"
        elif name.endswith("_alone") and name != "best_alone":
            yield f"{name.removesuffix('_alone')} play", f"wins {chance:.2%}"
    empty = f", and {figure('empty_share', '.1%')} of them hardly matter" * (skill["decisions"] > 0)
    yield "decisions", f"{figure('decisions', '.4g')} in a game{empty}"


def _board_lines(figures: Figures) -> Iterator[tuple[str, str]]:
    ladders = sum(end > start for start, end in figures["jumps"])
    snakes = len(figures["jumps"]) - ladders
    special = (
        f", {_counted(len(figures['special']), 'special square')}" if "special" in figures else ""
    )
    goal = f", goal {figures['goal']:,}" if "goal" in figures else ""
    jumps = f"{_counted(ladders, 'ladder')}, {_counted(snakes, 'snake')}"
    yield "board", f"{_counted(figures['squares'], 'square')}, {jumps}{special}{goal}"
    yield "rules", figures["rules_in_words"]
    if figures["assumed"]:
        yield "assumed", _some(figures["assumed"], "; ")
    if "win_probability" not in figures:
        return
    if "ending" not in figures:
        yield "policy alone", "best: the likeliest finish, and then the fewest turns"
    if figures["win_probability"] == 1:
        how = ", with the best choice of ladders" if "declined" in figures else ""
        how = ", choosing the best die" if figures["rules"]["dice"] else how
        yield "mean", f"{figures['mean']:.12g} turns{how}"
        yield "variance", f"{figures['variance']:.12g} (standard deviation {figures['std']:.6g})"
    else:
        alone = f"{figures['win_probability']:.12g} alone"
        yield "chance to finish", f"{alone}, so the mean is infinite"
    if "declined" in figures:
        yield "decline ladders", _some(figures["declined"], " ") or "none"
    if "traps" in figures:
        yield from _length_lines(figures)
    elif figures.get("mean_fraction"):
        yield "exact mean", figures["mean_fraction"] + _if_finished(figures)


def _race_lines(race: Figures) -> Iterator[tuple[str, str]]:
    games, figure = race["games"], partial(_figure, race)

    def chance(value: float) -> str:
        if games:
            return Estimate.of_share(round(value * games), games).text(percent=True)
        return f"{100 * value:.2g}%" if 0 < value < 1e-4 else f"{value:.2%}"

    how = f"simulated, {games:,} races, with 95% intervals" if games else "exact"
    label, turns = _counted(race["players"], "player"), figure("mean_turns_if_won", ".6g")
    if race.get("policies"):
        yield "policies", ", ".join(race["policies"]) + _NO_BEST_PLAY * ("no_best_play" in race)
    if not any(race["seat_wins"]):
        never = f"won any of {games:,} simulated races" if games else "ever wins (exact)"
        yield label, f"nobody {never}"
        return
    means = f"{turns} turns, {figure('minutes_if_won', '.1f')} minutes"
    if math.isfinite(race["mean_rounds"]):
        means = f"{figure('mean_rounds', '.6g')} rounds, {means}"
    elif not math.isfinite(race["mean_turns"]):
        means += " if someone wins"
    yield label, f"{means} ({how})"
    yield "wins by seat", ", ".join(map(chance, race["seat_wins"]))
    if race["players"] > 1:
        gap = Estimate.from_row(race, "seat_gap")
        yield "seat gap", gap.text(percent=True) if gap else chance(race["seat_gap"])
    if race["nobody_wins"]:
        yield "nobody wins", chance(race["nobody_wins"])


def _length_lines(figures: Figures) -> Iterator[tuple[str, str]]:
    if figures["ending"] != "always":
        yield "finished", f"{figures['ending']}, by a player alone"
        yield "squares that trap", _some(figures["traps"], " ") or "none; a turn never ends"
    if figures["ending"] == "never":
        return
    if figures["ending"] == "sometimes":
        yield "mean if finished", f"{figures['mean_if_finished']:.12g} turns"
    if figures["mean_rolls"] != figures["mean"]:
        yield "mean rolls", f"{figures['mean_rolls']:.12g}"
    if "mean_fraction" in figures:
        yield "exact mean", figures["mean_fraction"] + _if_finished(figures)
        yield "exact variance", figures["variance_fraction"] + _if_finished(figures)
    for label, key, share in _LENGTHS:
        unreached = "never" if share >= figures["win_probability"] else _LEFT_OUT
        yield label, unreached if figures[key] is None else f"{figures[key]:,}"
    if worst := figures.get("worst_setback"):
        yield "setbacks", f"{figures['setbacks']:.4g} a game, of up to {_counted(worst, 'square')}"
    ways = figures["shortest_games"]
    ways = _counted(int(ways), "way") if len(ways) <= 20 else f"over 10^{len(ways) - 1} ways"
    rolls = _some(figures["shortest_rolls"], " ")
    yield "shortest game", f"{_counted(figures['minimum'], 'turn')}, in {ways}, such as {rolls}"


def _if_finished(figures: Figures) -> str:
    return "" if figures["win_probability"] == 1 else " if finished"


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _some(items: Sequence[Any], separator: str) -> str:
    more = f" and {len(items) - _MAX_LISTED:,} more" if len(items) > _MAX_LISTED else ""
    return separator.join(map(str, items[:_MAX_LISTED])) + more


def _printable(words: object) -> str:
    return "".join(char if char.isprintable() else " " for char in str(words))
