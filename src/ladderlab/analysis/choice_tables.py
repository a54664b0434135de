"""A board with a choice of dice as tables, with its policies checked by playing them."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ladderlab.analysis.agreement import is_gross, z_score
from ladderlab.base.estimate import UNPLAYED, Estimate
from ladderlab.exact.choices.race import NOTICEABLE, ChoiceRace, RaceOutOfReach
from ladderlab.exact.choices.solution import Choices
from ladderlab.game.rows import Flags
from ladderlab.simulation.races import simulate_policies
from ladderlab.simulation.run import reason_not_to_simulate, simulate

MAX_ROLLS = 200_000_000
"""No game starts after this many rolls in all, and none goes on for more than this many turns."""
_RACE_COLUMNS = ["square", "opponent", "win_probability", "die", "solo_die", "gain", "changed"]


class _Played(NamedTuple):
    games: int
    first_seat_wins: int
    turns: Estimate


class Check(NamedTuple):
    """An exact figure beside the same figure from games that were played."""

    check: str
    exact: float
    simulated: float
    simulated_low: float
    simulated_high: float
    games: int
    z: float
    agrees: bool


def choice_tables(
    choices: Choices, games: int, races: int, seed: int
) -> tuple[dict[str, pd.DataFrame], str]:
    """The tables by name, and a note that says why the race is left out, if it is."""
    random = np.random.default_rng(seed)
    checks = _solo_checks(choices, _play_alone(choices, games, random))
    try:
        checks += _race_checks(choices, races, random)
        race, note = _race_table(choices.race), ""
    except RaceOutOfReach as reason:
        race, note = pd.DataFrame(columns=[*_RACE_COLUMNS, "sure_turns", "sure_die"]), str(reason)
    summary = {
        "exact_mean": choices.mean,
        "exact_variance": choices.variance,
        "games": checks[0].games,
        "simulated_mean": checks[0].simulated,
        "simulated_mean_low": checks[0].simulated_low,
        "simulated_mean_high": checks[0].simulated_high,
        "z": checks[0].z,
        "exact_std": choices.std,
        "win_probability": choices.win_probability,
        "agrees": checks[0].agrees and all(check.agrees for check in checks if check.games),
    }
    tables = {"summary": pd.DataFrame([summary]), "checks": pd.DataFrame(checks)}
    return tables | {"policy": policy_table(choices), "race": race}, note


def policy_table(choices: Choices) -> pd.DataFrame:
    by_die = {f"turns_with_die_{die}": turns for die, turns in enumerate(choices.turns_by_die)}
    columns: dict[str, Any] = {
        "square": np.arange(len(choices.policy)),
        "die": choices.policy,
        "turns_left": choices.turns_left,
        "win_probability": choices.win_chances,
        "visited": choices.visited,
    }
    declines = {"declines_ladder": np.isin(columns["square"], choices.declined)}
    return pd.DataFrame(columns | _sure_columns(choices) | by_die | declines)


def _race_table(race: ChoiceRace) -> pd.DataFrame:
    arrays = race.win_chances, race.policy, race.solo_policy, race.gain, race.gain > NOTICEABLE
    columns = zip(_RACE_COLUMNS, [*np.indices(race.policy.shape), *arrays], strict=True)
    return pd.DataFrame({name: array.ravel() for name, array in columns} | _sure_columns(race))


def _sure_columns(best: Choices | ChoiceRace) -> dict[str, Any]:
    unsolved = np.zeros((2, *best.policy.shape), np.intp)
    turns, die = unsolved if best.board.rules.optional_ladders else best.sure
    return {
        name: pd.arrays.IntegerArray(values.ravel(), mask=turns.ravel() == 0)
        for name, values in {"sure_turns": turns, "sure_die": die}.items()
    }


def _play_alone(choices: Choices, games: int, random: np.random.Generator) -> _Played:
    """One player follows the policy, until it finishes or no longer can."""
    if choices.board.rules.optional_ladders:
        seed = int(random.integers(2**63))
        if not games or reason_not_to_simulate(choices.game, None):
            return _Played(0, 0, UNPLAYED)
        run = simulate(choices.game, min(games, MAX_ROLLS // 100), seed)
        return _Played(run.games, run.games - run.capped, Estimate.of_histogram(run.counts))
    waiting = choices.policy_by_state[len(choices.policy) :]
    policy = np.append(choices.policy, waiting)  # as it is published
    hopeless = (choices.chances_by_state == 0)[None, :, None]
    return _play(choices, policy[None, :, None], hopeless, games, random)


def _play(
    choices: Choices, policies: Any, hopeless: Flags, games: int, random: np.random.Generator
) -> _Played:
    run = simulate_policies(choices.tables, np.array(policies), hopeless, games, MAX_ROLLS, random)
    return _Played(run.games, int(run.seat_wins[0]), Estimate.of_histogram(run.first_turns))


def _solo_checks(choices: Choices, played: _Played) -> list[Check]:
    all_finished = played.first_seat_wins == played.games
    z = z_score(played.turns.value, choices.mean, choices.variance, played.games * all_finished)
    checks = [_check("Mean turns alone", choices.mean, played.turns, played.games, z, played.games)]
    if math.isinf(choices.mean):
        checks.append(_first_seat("Chance of finishing alone", choices.win_probability, played))
    return checks


def _race_checks(choices: Choices, races: int, random: np.random.Generator) -> list[Check]:
    race, starts = choices.race, choices.board.rules.starts_for(2)
    if choices.board.rules.optional_ladders:  # the kernel picks only dice
        return []
    policies = dict(zip(("racing", "solo"), race.policies_by_state, strict=True))
    checks = []
    for first, second in [("racing", "racing"), ("racing", "solo"), ("solo", "racing")]:
        seats = [policies[first], policies[second]]
        chances = race.chances_under(*seats)
        played = _play(choices, seats, chances.sum(axis=1) == 0, races, random)
        name = f"First seat wins: {first} policy against {second}"
        checks.append(_first_seat(name, float(chances[0, 0, *starts]), played))
    return checks


def _first_seat(name: str, chance: float, played: _Played) -> Check:
    share = Estimate.of_share(played.first_seat_wins, played.games)
    z = z_score(share.value, chance, chance * (1 - chance), played.games)
    # A rare outcome counts as a small sample.
    evidence = played.games * (min(chance, 1 - chance) or 1)
    return _check(name, chance, share, played.games, z, evidence)


def _check(name: str, exact: float, found: Estimate, games: int, z: float, worth: float) -> Check:
    agrees = games > 0 and not is_gross(z, worth)
    return Check(name, exact, found.value, found.low, found.high, games, z, agrees)
