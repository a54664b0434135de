"""Numbers and rules as a reader wants them, the same in figures, the report and the paper."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from ladderlab.analysis.measures import MEASURES
from ladderlab.base.estimate import Estimate
from ladderlab.boards.die import parse_die

MISSING = "–"
NEVER_FINISHED = "This board can never be finished by a player alone."
NO_DRAWS = 1e-9
"""A smaller chance that nobody wins is not worth a reader's attention."""
_UNWRITABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef"
    + "".join(chr(plane << 16 | last) for plane in range(17) for last in (0xFFFE, 0xFFFF))
    + "]"
)
_SHORTHAND = {
    r"\bstart 0\b": "start off the board",
    r"\bstart (\d+)": r"start on square \1",
    r"\bfinish stay\b": "finish on an exact roll",
    r"\bfinish overshoot\b": "finish on any roll that is enough",
    r"\bfinish bounce\b": "bounce back from the end",
    r"\bdie 1–(\d+)": r"one \1-sided die",
    r"\bdice (\d+)d(\d+)": r"\1 dice of \2 sides",
    r"\bchained jumps\b": "one jump can lead to another",
    r"(^|, )([\d or]+) to enter\b": r"\1roll \2 to leave the start",
    r"(^|, )capture$": r"\1landing on a player sends them back",
    r"(^|, )swap$": r"\1landing on a player swaps places",
    r"(^|, )block$": r"\1nobody may land on another player",
}
_COINS = {n: parse_die({k: math.comb(n, k) for k in range(n + 1)}) for n in range(2, 8)}
_SHORTHAND |= {rf"{re.escape(str(die))}(?! ?\d)": f"{n} coins" for n, die in _COINS.items()}
_QUANTITIES = {"mean": "mean turns", "std": "SD of turns", "median": "median turns"}
_QUANTITIES |= {"setbacks": "setbacks in a game", "worst_setback": "worst setback in squares"}


def writable(text: str, instead: str = "\N{REPLACEMENT CHARACTER}") -> str:
    """Without the control characters and non-characters that XML, HTML or a font would refuse."""
    return _UNWRITABLE.sub(instead, text)


def number(value: Any, decimals: int = 2, signed: bool = False) -> str:
    """With commas and a true minus; a value too large for its decimals to mean much is rounded."""
    if pd.isna(value):
        return MISSING
    form = ".4g" if abs(value) >= (1e9 if decimals else 1e16) else f",.{decimals}f"
    text = f"{value:{'+' * signed}z{form}}"
    return text.replace("inf", "∞").replace("e+", "e").replace("-", "−")


def whole(value: Any) -> str:
    return number(value, 0)


def change(value: Any) -> str:
    return number(value, signed=True)


def share(chance: Any) -> str:
    """In per cent, with enough digits to tell it from never and from always."""
    if pd.isna(chance):
        return MISSING
    if 0 < chance < 1e-4:
        return f"{100 * chance:.2g}%".replace("-", "−")
    gap = 1 - chance
    decimals = math.ceil(-math.log10(gap)) - 1 if 1e-12 < gap < 1e-4 else 2
    return f"{100 * chance:.{decimals}f}%"


def points(gap: Any) -> str:
    """A difference between two chances, in points of per cent."""
    return MISSING if pd.isna(gap) else f"{change(100 * gap)}%"


def duration(minutes: Any) -> str:
    """A time in the unit that suits it."""
    if pd.isna(minutes):
        return MISSING
    factor, unit = _unit_of_time(minutes)
    return f"{whole(factor * minutes)} {unit}"


def _unit_of_time(minutes: float) -> tuple[float, str]:
    return (60, "s") if minutes < 1.5 else (1, "min") if minutes < 180 else (1 / 60, "h")


def simulated_time(time: Estimate, most_decimals: int = 1) -> str:
    """Both ends of a quantile's interval may be the same roll, and "± 0" would pass for exact."""
    if not time.margin:
        time, most_decimals = replace(time, low=time.low - 0.1, high=time.high + 0.1), 1
    return time.text(most_decimals=most_decimals)


def marked(row: Mapping[Any, Any], name: str, show: Callable[[Any], str] = number) -> str:
    """A row's number: by `show` if it is exact, and otherwise marked and with its interval."""
    if not (estimate := Estimate.from_row(row, name)):
        return show(row.get(name))
    if show is duration:
        factor, unit = _unit_of_time(estimate.value)
        return f"{simulated_time(estimate.scaled(factor))} {unit}"
    return estimate.text(*form_of(show))


def form_of(show: Callable[[Any], str]) -> tuple[bool, bool]:
    """Whether a way of showing numbers is in per cent, and whether it has a sign."""
    return show in (share, points), show in (change, points)


def finished_alone(chance: float) -> str:
    return f"A player alone finishes only {share(chance)} of games."


def draws_in(races: Iterable[Mapping[Any, Any]]) -> str:
    """How often nobody wins, from rows of the table `players`; empty if someone always does."""
    chances = [
        f"{marked(race, 'nobody_wins', share)} of games of {race['players']}"
        for race in races
        if race["players"] > 1 and race.get("nobody_wins", 0) > NO_DRAWS
    ]
    return f"Nobody wins {', '.join(chances)} players." if chances else ""


def names_for_a_reader(boards: pd.DataFrame, shortened: Callable[[str], str] = str) -> list[str]:
    """Each row's `title`; or each one's `board`, if the titles would not tell them apart."""
    distinct = len(set(map(shortened, boards.title))) == len(boards)
    return list(boards.title if distinct else boards.board)


def jump_label(start: int, end: int) -> str:
    return f"{start} → {end}"


def kind_of_jump(start: int, end: int) -> str:
    return "ladder" if end > start else "snake"


def named_jump(start: int, end: int) -> str:
    """`snake 56 → 53`."""
    return f"{kind_of_jump(start, end)} {jump_label(start, end)}"


def spelt_out(rules: str) -> str:
    """Rules in plain words, from the short form that tables store and `Rules.describe` gives."""
    for short, plain in _SHORTHAND.items():
        rules = re.sub(short, plain, rules)
    return rules


def play_in_words(policies: str) -> str:
    """`best play` or `best against random`, from the seats' policies as tables list them."""
    names = policies.split(", ")
    return " against ".join(names) if len(set(names)) > 1 else policies and f"{names[0]} play"


def pace(players: Any, seconds_per_turn: float) -> str:
    """What a time in minutes rests on. `players` is a number, or the ends of a range."""
    ends = dict.fromkeys(players if isinstance(players, list | tuple) else [players])
    who = "1 player" if list(ends) == [1] else f"{' to '.join(map(str, ends))} players"
    return f"for {who} at {seconds_per_turn:g} seconds a roll"


def quantity_in_words(name: str, brief: Mapping[str, Any] | None = None) -> str:
    """A quantity of a brief, such as `minutes_p90`. With the brief, minutes come with its pace."""
    unit = "minutes" if name.startswith("minutes") else "turns"
    if quantile := re.fullmatch(r"(?:minutes_)?p(\d+)", name):
        words = f"{unit} that {quantile[1]}% of games stay within"
    else:
        words = (_QUANTITIES | {"minutes": "mean minutes"}).get(name, name.replace("_", " "))
    if brief and unit == "minutes":
        return f"{words}, {pace(brief['players'], brief['seconds_per_turn'])}"
    return words


def for_whom(goal: Mapping[Any, Any], brief: Mapping[str, Any] | None) -> str:
    """The players behind a row of `goals`, where the brief's own number would mislead."""
    ranged = brief and isinstance(brief.get("players"), list)
    untimed = goal["quantity"] in (*MEASURES, "seat_gap")
    needed = untimed or (ranged and goal["quantity"].startswith("minutes"))
    return f" (with {goal['players']} playing)" if needed else ""
