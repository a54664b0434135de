"""Reasons why no board can meet a brief, found before any search."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from ladderlab.analysis.measures import MAX_MEETING_STATES, MAX_STATES
from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, suggestion
from ladderlab.boards.stages import DESIGNER, require
from ladderlab.design.geometry import cell, count_crossings, untidy_jumps
from ladderlab.design.goals import SETBACKS, quantity

if TYPE_CHECKING:
    from ladderlab.design.brief import Brief

MAX_DESIGNED_SQUARES, MAX_PLACED = 100_000, 200


def check_brief(brief: Brief) -> None:
    """Raise `InputError` for the first contradiction in a brief."""
    of_the_board = _frame, _rescue, _excitement, _setbacks, _pinned, _tidy, _counts, _placed, _room
    for check in (*of_the_board, _decks, _seats, _names, check_goals):
        check(brief)


def require_goals(brief: Brief) -> None:
    """Only a search with a loss function of its own can do without goals."""
    if not brief.goals:
        raise InputError("the brief asks for nothing; add a goal, such as 'targets: {mean: 45}'")


def _frame(brief: Brief) -> None:
    if brief.frame.squares > MAX_DESIGNED_SQUARES:
        raise InputError(
            f"over the limit of {MAX_DESIGNED_SQUARES:,} squares; use fewer", ("squares",)
        )
    require(DESIGNER, brief.frame)
    if brief.span_rows is not None and brief.frame.track != "rows":
        fix = "remove it; 'tidy' keeps jumps from lying along the track"
        raise InputError(f"this track has no rows to span; {fix}", ("span_rows",))
    for index, square in enumerate(brief.forbidden):
        if not 1 <= square <= brief.squares:
            fix = f"use 1 to {brief.squares}"
            raise InputError(f"square {square} is off the board; {fix}", ("forbidden", index))


def _rescue(brief: Brief) -> None:
    if not brief.rescue_squares:
        return
    played = (goal.quantity for goal in brief.goals if goal.quantity.name != "worst_setback")
    fewest = min((brief.players_for(what)[0] for what in played), default=1)
    key = ("special" if brief.frame.has_rescue else "place",)
    if fewest == 1:
        fix = "ask only for minutes and excitement, or use 'miss_turns' there"
        raise InputError(f"a lone player is never rescued, so no mean is finite; {fix}", key)
    if fewest <= brief.rescue_squares:
        cause = f"{fewest} players could all be waiting for rescue, and nobody would win"
        fix = ", or leave out excitement, which is that of two" * bool(brief.excitement)
        raise InputError(f"{cause}; have fewer such squares than players{fix}", key)


def _excitement(brief: Brief) -> None:
    special = (way for ways in brief.effects for way in ways)
    states = brief.squares + 1 + sum(each.miss_turns + (each.hold is not None) for each in special)
    most = MAX_MEETING_STATES if brief.tokens_meet else MAX_STATES
    for goal in brief.goals:
        name = goal.quantity.name
        if goal.quantity.is_excitement and states > most:
            cause = f"'{name}' is solved for up to {most:,} squares and waits, not {states:,}"
            raise InputError(f"{cause}; use a smaller board", ("squares",))
        if goal.quantity.is_chance and (goal.wanted > 1 or (name, goal.wanted) == ("seat_gap", 1)):
            fix = f"write {goal.wanted:g}% as {goal.wanted / 100:g}"
            raise InputError(f"'{name}' is a share, from 0 to 1; {fix}", (goal.kind, name))


def _tidy(brief: Brief) -> None:
    if not brief.tidy:
        return
    if brief.shared_ends:
        raise InputError("no two jumps of a tidy board share an end; keep one", ("shared_ends",))
    for start, problem in untidy_jumps(brief.frame):
        cause = f"the pinned jump {start} -> {brief.pinned[start]} {problem}"
        raise InputError(f"{cause}; move it, or set 'tidy: false'", ("pinned", start))
    for kind, (fewest, most) in (("ladders", brief.ladder_range), ("snakes", brief.snake_range)):
        if fewest > most:
            cause = f"a tidy board has {kind} in each third, so it needs {fewest}"
            key = kind if getattr(brief, kind) else "jumps"
            raise InputError(f"{cause}; allow more, or set 'tidy: false'", (key,))


def _placed(brief: Brief) -> None:
    if len(brief.to_place) > MAX_PLACED:
        raise InputError(f"at most {MAX_PLACED} squares can be placed; ask for fewer", ("place",))
    for index, kind in enumerate(brief.place):
        if kind.safe:
            cause = f"{DESIGNER.name} cannot place a 'safe' square"
            raise InputError(f"{cause}; leave that effect out", ("place", index, "safe"))
        for way in brief.with_cards(kind):
            if abs(way.move) >= brief.squares or not all(
                0 <= e <= brief.squares for e in way.go_to
            ):
                cause = f"'{way.describe()}' leads off the board"
                raise InputError(f"{cause}; keep within {brief.squares} squares", ("place", index))


def _decks(brief: Brief) -> None:
    decks = brief.frame.cards
    for index, kind in enumerate(brief.place):
        if kind.draw and kind.draw not in decks:
            fix = suggestion(kind.draw, decks) if decks else "list its cards under 'cards'"
            raise InputError(
                f"there is no deck {shown(kind.draw)}; {fix}", ("place", index, "draw")
            )
    for name in sorted(
        decks.keys() - {each.draw for each in (*brief.frame.special.values(), *brief.place)}
    ):
        fix = f"add 'place: [{{count: 3, draw: {name}}}]', or remove the deck"
        raise InputError(f"no square draws from {shown(name)}; {fix}", ("cards", name))


def _certain_setbacks(brief: Brief) -> dict[str, int]:
    """The squares lost to each thing that every board has, unless a chain may win them back."""
    frame, jumps = brief.frame, brief.frame.destinations()
    if brief.rules.chain_jumps and brief.effects:
        return {}
    lost = {f"the pinned jump from {start}": start - end for start, end in jumps.items()}
    for at, way in frame.possible_effects():
        ends = set(way.destinations(at)) - {frame.goal}
        lost[f"'{way.describe()}' on {at}"] = at - min(ends, default=at)
    lost |= {
        f"'{w.describe()}'": -w.move for kind in brief.to_place for w in brief.with_cards(kind)
    }
    if _needed(brief)[1] > len(frame.snakes):
        lost["the shortest snake"] = brief.length_range(rises=False)[0]
    return lost


def _setbacks(brief: Brief) -> None:
    moved = any(way.moves_token for ways in brief.effects for way in ways)
    for goal in (goal for goal in brief.goals if goal.quantity.name in SETBACKS):
        name, (least, most) = goal.quantity.name, goal.allowed
        key = "targets" if goal.kind == "target" else goal.kind, name
        if least > 0 and not (moved or min(brief.snake_range[1], brief.jump_range[1])):
            raise InputError("nothing can send a token back; allow some snakes", key)
        for what, lost in _certain_setbacks(brief).items():
            if lost > most and (name == "worst_setback" or most == 0):
                cause = f"{what} sends a token back {lost}, and '{name}' is at most {most:g}"
                raise InputError(f"{cause}; change one of them", key)


def _seats(brief: Brief) -> None:
    if brief.players == 1 and any(goal.quantity.name == "seat_gap" for goal in brief.goals):
        raise InputError("one player has no 'seat_gap'; design for two or more", ("players",))


def _pinned(brief: Brief) -> None:
    columns = brief.frame.columns
    for start, end in brief.pinned.items():
        problem, (shortest, longest) = "", brief.length_range(rises := end > start)
        if {start, end} & set(brief.forbidden):
            problem = "touches a forbidden square; move it, or change 'forbidden'"
        elif not shortest <= abs(end - start) <= longest:
            problem = (
                f"is {abs(end - start)} squares long; move it, or widen '{brief.length_key(rises)}'"
            )
        elif brief.spans_rows and cell(start, columns)[1] == cell(end, columns)[1]:
            problem = "stays in one row; move it, or set 'span_rows: false'"
        if problem:
            raise InputError(f"the pinned jump {start} -> {end} {problem}", ("pinned", start))
    if brief.crossings is not None:
        crossings = count_crossings(brief.frame)
        if crossings > brief.crossings:
            raise InputError(f"the pinned jumps alone need {crossings}; raise it", ("crossings",))


def _needed(brief: Brief) -> tuple[int, int, int]:
    """The fewest ladders, snakes and jumps, counting the pinned ones."""
    ladders = max(brief.ladder_range[0], len(brief.frame.ladders))
    snakes = max(brief.snake_range[0], len(brief.frame.snakes))
    return ladders, snakes, max(ladders + snakes, brief.jump_range[0])


def _counts(brief: Brief) -> None:
    most = brief.ladder_range[1], brief.snake_range[1], brief.jump_range[1]
    kinds = ("ladders", "snakes", "jumps")
    for kind, needed, allowed in zip(kinds, _needed(brief), most, strict=True):
        if needed > allowed:
            clash = f"the brief needs at least {needed} {kind} but allows at most {allowed}"
            keys = "'tidy', " * brief.tidy + "'ladders', 'snakes', 'jumps' or 'pinned'"
            raise InputError(f"{clash}; change {keys}", (kind,))


def _room(brief: Brief) -> None:
    to_place = _needed(brief)[2] - len(brief.pinned)
    taken = {*brief.pinned, *(() if brief.shared_ends else brief.pinned.values())}
    free = set(range(1, brief.squares + 1)) - brief.closed - taken
    if (room := len(free) - len(brief.to_place)) < 0:
        cause = f"{len(brief.to_place)} special squares do not fit on {len(free)} free squares"
        raise InputError(f"{cause}; place fewer", ("place",))
    if not to_place:
        return
    if (to_place + 1 if brief.shared_ends else 2 * to_place) > room:
        fix = "ask for fewer jumps, or a larger board"
        raise InputError(f"{to_place} jumps do not fit on {room} free squares; {fix}")
    ranges = {rises: brief.length_range(rises) for rises in (True, False)}
    unfit = {
        rises for rises, (low, high) in ranges.items() if low > min(high, max(free) - min(free))
    }
    for rises, needed, pinned in zip(
        ranges, _needed(brief), (brief.frame.ladders, brief.frame.snakes), strict=False
    ):
        if rises in unfit and (needed > len(pinned) or len(unfit) == 2):
            key = brief.length_key(rises)
            raise InputError("no jump of such a length fits on the board; change it", (key,))
    columns = brief.frame.columns
    if brief.spans_rows and cell(min(free), columns)[1] == cell(max(free), columns)[1]:
        fix = "use fewer 'columns', or set 'span_rows: false'"
        raise InputError(f"all the free squares are in one row; {fix}", ("span_rows",))


def _names(brief: Brief) -> None:
    if brief.minimise and brief.maximise:
        raise InputError("both 'minimise' and 'maximise' are given; keep one", ("maximise",))
    if (extreme := brief.minimise or brief.maximise) in brief.targets:
        fix = "remove the target, or make it a bound"
        raise InputError(f"'{extreme}' is to be held and to change; {fix}", ("targets", extreme))
    for name in brief.tolerances:
        if name not in brief.targets:
            raise InputError(f"'{name}' has no target; add one", ("tolerances", name))
    for name in brief.weights:
        if all(goal.quantity.name != name for goal in brief.goals):
            raise InputError(f"'{name}' has no goal to weigh; add one", ("weights", name))


Ranges = dict[str, tuple[float, float]]


def check_goals(brief: Brief) -> None:
    """Raise `InputError` if the goals for one quantity, or for two, rule each other out."""
    ranges: Ranges = {}
    for goal in brief.goals:
        name = goal.quantity.name
        one_turn = brief.one_step(goal.quantity)
        if goal.quantity.is_length and goal.allowed[1] < one_turn:
            raise InputError("no game is shorter than one turn; raise it", (goal.kind, name))
        least, most = ranges.get(name, (0, math.inf))
        ranges[name] = least, most = max(least, goal.allowed[0]), min(most, goal.allowed[1])
        if least > most:
            clash = f"'{name}' must be at least {least:g} and at most {most:g}"
            raise InputError(f"{clash}; change its target or a bound", (goal.kind, name))
    for name, (least, _) in ranges.items():
        for other, most in _ceilings(brief, name, ranges):
            if least > most:
                clash = f"'{name}' cannot reach {least:g}: {other} keeps it within {most:.4g}"
                key = next(goal.kind for goal in brief.goals if goal.quantity.name == name), name
                raise InputError(f"{clash}; change one of them", key)


def _ceilings(brief: Brief, name: str, ranges: Ranges) -> list[tuple[str, float]]:
    """What the other goals allow this quantity at most, on any board."""
    what, most = quantity(name), {other: high for other, (_, high) in ranges.items()}
    mean, std = most.get("mean", math.inf), most.get("std", math.inf)
    if what.in_minutes and (brief.tokens_meet or not brief.turns_are_rolls):
        mean = math.inf
    # Unless tokens meet, a race lasts no more rounds than the first player needs alone.
    scale = brief.players_for(what)[0] * brief.one_step(what)
    ceilings = []
    if name == "minutes":
        ceilings.append(("'mean'", scale * mean))
    if what.share:
        ceilings.append(("'mean'", scale * mean / (1 - what.share)))  # Markov's inequality
        spread = std * math.sqrt(what.share / (1 - what.share))  # Cantelli's
        ceilings.append(("'mean' with 'std'", scale * (mean + spread)))
    if what.share and what.in_minutes:
        ceilings.append(("'minutes'", most.get("minutes", math.inf) / (1 - what.share)))
    for other in map(quantity, most):
        if other.in_minutes == what.in_minutes and other.share > what.share > 0:
            ceilings.append((f"'{other.name}'", most[other.name]))
        if name == "mean" and other.share and not other.in_minutes:
            spread = std * math.sqrt((1 - other.share) / other.share)
            ceilings.append((f"'{other.name}' with 'std'", most[other.name] + spread))
    if name == "mean" and brief.players == 1 and brief.turns_are_rolls:
        turns = most.get("minutes", math.inf) / brief.one_step(quantity("minutes"))
        ceilings.append(("'minutes'", turns))
    return ceilings
