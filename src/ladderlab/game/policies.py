"""Policies: the chance with which a seat picks each option. "best" and "reply" need a solver."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import copy
from numbers import Real
from typing import Any

import numpy as np

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, suggestion
from ladderlab.game.exploring import CHANCE_SUM_TOLERANCE, checked_outcomes, options_in
from ladderlab.game.games import POLICIES, Game, ModelError, asked
from ladderlab.game.options import Explored
from ladderlab.game.rows import Floats

Policy = str | Callable[[Any, Any], Any]
Picker = Callable[[Any, tuple[Hashable, ...], Sequence[Any]], Sequence[float]]
"""From a state, its options' names and their outcomes, to each option's chance."""
SOLVED = ("best", "reply")
EMPTY_DECISION = 0.001
"""A decision is empty if its options' chances of winning differ by no more than this."""
_LEVEL = 1e-12
"""Mean leads that differ by less than this share differ by rounding."""


class NoBestPlay(ModelError):
    """A game with choices has three seats or more, or is too large to solve."""

    def __init__(self, why: str, policy: str = "best") -> None:
        others = "'greedy', 'random' or a function of (state, options)"
        super().__init__(f"there is no policy '{policy}', as {why}; give policies: {others}")
        self.why = why


def name_of(policy: Policy) -> str:
    return policy if isinstance(policy, str) else getattr(policy, "__name__", type(policy).__name__)


def as_policies(given: Any) -> list[Policy]:
    """One policy, or a list of them, checked."""
    policies = list(given) if isinstance(given, list | tuple) else [given]
    for policy in policies:
        if not (callable(policy) or (isinstance(policy, str) and policy in POLICIES)):
            fix = f"{suggestion(policy, POLICIES)}, or give a function of (state, options)"
            raise InputError(f"no policy is called {shown(policy)}; {fix}")
    return policies


def by_seat(given: Any, seats: int) -> list[Policy]:
    """A policy for each seat. The last one given serves those that are left; None is "best"."""
    policies = as_policies("best" if given is None else given)
    if not 1 <= len(policies) <= seats:
        raise InputError(f"{len(policies)} policies are given; give 1 to {seats}, one for a seat")
    policies += policies[-1:] * (seats - len(policies))
    if policies.count("reply") > 1:
        raise InputError("only one seat can have 'reply'; give the others a policy to reply to")
    return policies


def check_policies(game: Game, policies: Sequence[Policy]) -> None:
    if "greedy" in policies and game.progress is None:
        raise InputError("'greedy' needs a game with `progress`; give it one, or use 'random'")


def picker(game: Game, policy: Policy, seat: int) -> Picker:
    """For a policy that needs no solver."""

    def at_random(state: Any, names: Any, options: Any) -> list[float]:
        return [1 / len(names)] * len(names)

    def greedily(state: Any, names: Any, options: Any) -> list[float]:
        means = []
        for index, outcomes in enumerate(options):
            chances, after = checked_outcomes(state, names, index, outcomes)
            rows = (game._progress_of(outcome[1]) for outcome in after)
            leads = (row.pop(seat) - max(row, default=0) for row in rows)
            means.append(sum(chance * lead for chance, lead in zip(chances, leads, strict=True)))
        enough = max(means) - _LEVEL * max(abs(max(means)), 1)
        first = next(index for index, mean in enumerate(means) if mean >= enough)
        return [float(index == first) for index in range(len(names))]

    def as_told(state: Any, names: Any, options: Any) -> list[float]:
        assert callable(policy)
        seen = game.seen(state)
        given = asked(name_of(policy), policy, seen, names)
        chances, problem = [0.0] * len(names), ""
        for name, chance in given.items() if isinstance(given, Mapping) else [(given, 1.0)]:
            if not isinstance(name, Hashable) or name not in names:
                problem = f"picks {shown(name)}, which is no option; pick from {shown(names)}"
            elif type(chance) is float or isinstance(chance, Real):
                chances[names.index(name)] = float(chance)
        total = sum(chances)
        if not (
            problem or (min(chances) >= 0 and math.isclose(total, 1, rel_tol=CHANCE_SUM_TOLERANCE))
        ):
            problem = f"gives {shown(given)}; give chances from 0 to 1 that sum to 1"
        if problem:
            raise ModelError(f"in state {shown(seen)}, the policy {name_of(policy)} {problem}")
        return chances if total == 1 else [chance / total for chance in chances]

    return as_told if callable(policy) else {"random": at_random, "greedy": greedily}[policy]


def following(game: Game, pickers: Sequence[Picker]) -> Game:
    """The game with no choices left, as each seat's are made for it. Nothing is explored."""

    def moves(state: Any) -> Any:
        names, options = options_in(game, state)
        if len(options) == 1:
            return options[0]
        fixed._kept["has chosen"] = True
        weights, mixed = pickers[game._mover_of(state)](state, names, options), []
        for index, weight in enumerate(weights):
            if weight == 1:
                return {names[index]: options[index]}
            if weight:
                chances, outcomes = checked_outcomes(state, names, index, options[index])
                mixed += [(weight * p, *o[1:]) for p, o in zip(chances, outcomes, strict=True)]
        return mixed

    fixed = copy(game)
    fixed.moves, fixed._list_states, fixed._kept = moves, None, {}
    return fixed


def option_weights(found: Explored, policy: Policy, seat: int) -> Floats:
    """As `picker`, for all options at once. Only those of this seat's states mean anything."""
    graph, options = found.graph, found.graph.options
    if policy == "greedy":
        rivals = np.delete(found.progress, seat, axis=1)
        leads = found.progress[:, seat] - (rivals.max(axis=1) if rivals.size else 0)
        means = graph.outcomes.sums(graph.chance * leads[found.reached])
        most = graph.most(means)
        enough = most - _LEVEL * np.abs(most).clip(1)
        return graph.weights_of(graph.first_of(means >= options.each(enough)))
    weights = 1 / options.each(options.lengths)
    if callable(policy):
        pick, asks = picker(found.game, policy, seat), (graph.mover == seat) & (options.lengths > 1)
        picks = (pick(found.states[n], found.names[n], ()) for n in np.flatnonzero(asks).tolist())
        weights[options.each(asks)] = [chance for chances in picks for chance in chances]
    return weights
