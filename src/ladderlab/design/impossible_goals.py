"""Goals that no board can meet together, whatever its jumps."""

import math

from ladderlab.design.goals import quantity
from ladderlab.design.terms import Terms
from ladderlab.errors import InputError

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
