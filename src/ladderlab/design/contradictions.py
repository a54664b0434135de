"""Reasons why no board can meet a brief, found before any search."""

import math

from ladderlab.analysis.measures import MAX_MEETING_STATES, MAX_STATES, SHARES
from ladderlab.base.errors import InputError
from ladderlab.boards.stages import DESIGNER, require
from ladderlab.design.geometry import cell, count_crossings, untidy_jumps
from ladderlab.design.goals import quantity
from ladderlab.design.terms import Terms
from ladderlab.design.values import MAX_PLACED

MAX_DESIGNED_SQUARES = 100_000


def check_brief(brief: Terms) -> None:
    """Raise `InputError` for the first contradiction in a brief."""
    of_the_board = _frame, _rescue, _excitement, _pinned, _tidy, _counts, _placed, _room
    for check in (*of_the_board, _names, check_goals):
        check(brief)


def require_goals(brief: Terms) -> None:
    """Only a search with a loss function of its own can do without goals."""
    if not brief.goals:
        raise InputError("the brief asks for nothing; add a goal, such as 'targets: {mean: 45}'")


def _frame(brief: Terms) -> None:
    if brief.frame.squares > MAX_DESIGNED_SQUARES:
        raise InputError(
            f"over the limit of {MAX_DESIGNED_SQUARES:,} squares; use fewer", ("squares",)
        )
    require(DESIGNER, brief.frame)
    for index, square in enumerate(brief.forbidden):
        if not 1 <= square <= brief.squares:
            fix = f"use 1 to {brief.squares}"
            raise InputError(f"square {square} is off the board; {fix}", ("forbidden", index))


def _rescue(brief: Terms) -> None:
    if not brief.rescue_squares:
        return
    fewest = min((brief.players_for(goal.quantity)[0] for goal in brief.goals), default=1)
    key = ("special" if brief.frame.has_rescue else "place",)
    if fewest == 1:
        fix = "ask only for minutes and excitement, or use 'miss_turns' there"
        raise InputError(f"a lone player is never rescued, so no mean is finite; {fix}", key)
    if fewest <= brief.rescue_squares:
        cause = f"{fewest} players could all be waiting for rescue, and nobody would win"
        fix = ", or leave out excitement, which is that of two" * bool(brief.excitement)
        raise InputError(f"{cause}; have fewer such squares than players{fix}", key)


def _excitement(brief: Terms) -> None:
    special = (*brief.frame.special.values(), *brief.to_place)
    states = brief.squares + 1 + sum(each.miss_turns + (each.hold is not None) for each in special)
    most = MAX_MEETING_STATES if brief.tokens_meet else MAX_STATES
    for goal in brief.goals:
        name = goal.quantity.name
        if goal.quantity.is_excitement and states > most:
            cause = f"'{name}' is solved for up to {most:,} squares and waits, not {states:,}"
            raise InputError(f"{cause}; use a smaller board", ("squares",))
        if name in SHARES and goal.wanted > 1:
            fix = f"write {goal.wanted:g}% as {goal.wanted / 100:g}"
            raise InputError(f"'{name}' is a share, from 0 to 1; {fix}", (goal.kind, name))


def _tidy(brief: Terms) -> None:
    if not brief.tidy:
        return
    if brief.shared_ends:
        raise InputError("no two jumps of a tidy board share an end; keep one", ("shared_ends",))
    for start, problem in untidy_jumps(brief.pinned, brief.frame.columns):
        cause = f"the pinned jump {start} -> {brief.pinned[start]} {problem}"
        raise InputError(f"{cause}; move it, or set 'tidy: false'", ("pinned", start))
    for kind, (fewest, most) in (("ladders", brief.ladder_range), ("snakes", brief.snake_range)):
        if fewest > most:
            cause = f"a tidy board has {kind} in each third, so it needs {fewest}"
            key = kind if getattr(brief, kind) else "jumps"
            raise InputError(f"{cause}; allow more, or set 'tidy: false'", (key,))


def _placed(brief: Terms) -> None:
    if len(brief.to_place) > MAX_PLACED:
        raise InputError(f"at most {MAX_PLACED} squares can be placed; ask for fewer", ("place",))
    for index, kind in enumerate(brief.place):
        if abs(kind.move) >= brief.squares or not all(0 <= e <= brief.squares for e in kind.go_to):
            cause = f"'{kind.describe()}' leads off the board"
            raise InputError(f"{cause}; keep within {brief.squares} squares", ("place", index))


def _pinned(brief: Terms) -> None:
    shortest, longest = brief.length_range
    columns = brief.frame.columns
    for start, end in brief.pinned.items():
        problem = ""
        if {start, end} & set(brief.forbidden):
            problem = "touches a forbidden square; move it, or change 'forbidden'"
        elif not shortest <= abs(end - start) <= longest:
            problem = f"is {abs(end - start)} squares long; move it, or widen 'lengths'"
        elif brief.span_rows and cell(start, columns)[1] == cell(end, columns)[1]:
            problem = "stays in one row; move it, or set 'span_rows: false'"
        if problem:
            raise InputError(f"the pinned jump {start} -> {end} {problem}", ("pinned", start))
    if brief.crossings is not None:
        crossings = count_crossings(brief.pinned, columns)
        if crossings > brief.crossings:
            raise InputError(f"the pinned jumps alone need {crossings}; raise it", ("crossings",))


def _needed(brief: Terms) -> tuple[int, int, int]:
    """The fewest ladders, snakes and jumps, counting the pinned ones."""
    ladders = max(brief.ladder_range[0], len(brief.frame.ladders))
    snakes = max(brief.snake_range[0], len(brief.frame.snakes))
    return ladders, snakes, max(ladders + snakes, brief.jump_range[0])


def _counts(brief: Terms) -> None:
    most = brief.ladder_range[1], brief.snake_range[1], brief.jump_range[1]
    kinds = ("ladders", "snakes", "jumps")
    for kind, needed, allowed in zip(kinds, _needed(brief), most, strict=True):
        if needed > allowed:
            clash = f"the brief needs at least {needed} {kind} but allows at most {allowed}"
            keys = "'tidy', " * brief.tidy + "'ladders', 'snakes', 'jumps' or 'pinned'"
            raise InputError(f"{clash}; change {keys}", (kind,))


def _room(brief: Terms) -> None:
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
    shortest, longest = brief.length_range
    if shortest > min(longest, max(free) - min(free)):
        raise InputError("no jump of such a length fits on the board; change it", ("lengths",))
    columns = brief.frame.columns
    if brief.span_rows and cell(min(free), columns)[1] == cell(max(free), columns)[1]:
        fix = "use fewer 'columns', or set 'span_rows: false'"
        raise InputError(f"all the free squares are in one row; {fix}", ("span_rows",))


def _names(brief: Terms) -> None:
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


def check_goals(brief: Terms) -> None:
    """Raise `InputError` if the goals for one quantity, or for two, rule each other out."""
    ranges: Ranges = {}
    for goal in brief.goals:
        name = goal.quantity.name
        one_turn = brief.one_step(goal.quantity)
        if name != "std" and not goal.quantity.is_excitement and goal.allowed[1] < one_turn:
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


def _ceilings(brief: Terms, name: str, ranges: Ranges) -> list[tuple[str, float]]:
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
