"""The columns of a campaign's row that come from playing its games."""

import math
from typing import NamedTuple

from ladderlab.analysis.races import simulated_race
from ladderlab.base.estimate import Estimate
from ladderlab.exact.analysis import Analysis
from ladderlab.exact.durations import Race
from ladderlab.simulation.limits import Method, TooLong
from ladderlab.studies.campaigns.work import Row


class Play(NamedTuple):
    """How one row's games are played. Races are always played roll by roll."""

    games: int
    seed: int
    turn_cap: int | None
    method: Method
    stream: int


def race_figures(race: Race) -> Row:
    """If the race was simulated, each finite figure has its interval beside it."""
    figures = {
        "mean_rounds": race.mean_rounds,
        "mean_turns": race.mean_turns,
        "first_seat_wins": race.seat_wins[0],
        "nobody_wins": race.nobody_wins,
    }
    if race.capped:  # `simulated_mean` has the mean of the races that were not cut
        figures |= dict.fromkeys(("mean_rounds", "mean_turns"), math.nan)
    row = figures | {"method": race.method}
    for name, estimate in race.estimates.items():
        row |= estimate.bounds(name) if math.isfinite(figures.get(name, math.nan)) else {}
    return row


def played_figures(exact: Analysis, solved: Race | None, players: int, play: Play) -> Row:
    """Play the row's games, and check them against what is known exactly."""
    # Numba is slow to import, and an exact campaign never needs it.
    from ladderlab.simulation.races import reason_not_to_race
    from ladderlab.simulation.run import reason_not_to_simulate

    turn_cap = play.turn_cap
    reason = None if exact.ending == "never" else reason_not_to_simulate(exact.board, turn_cap)
    if reason := reason or reason_not_to_race(exact.board, players, turn_cap):
        return {"status": "not simulated", "note": reason}
    try:
        return _alone(exact, play) if players == 1 else _together(exact, solved, players, play)
    except TooLong as refusal:
        return {"status": "not simulated", "note": str(refusal)}


def _status(disagrees: bool, cut: int) -> Row:
    return {"status": "disagrees" if disagrees else "capped"} if disagrees or cut else {}


def _alone(exact: Analysis, play: Play) -> Row:
    from ladderlab.analysis.agreement import compare
    from ladderlab.simulation.run import simulate

    run = simulate(exact.board, **play._asdict())
    agreement = compare(exact, run, play.turn_cap)
    row = {
        "games": run.games,
        "capped": run.capped,
        "z": agreement.z,
        "simulation_method": run.method,
    }
    return row | mean_columns(run.estimate) | _status(agreement.disagrees, run.cut)


def _together(exact: Analysis, solved: Race | None, players: int, play: Play) -> Row:
    from ladderlab.analysis.agreement import is_gross, z_score
    from ladderlab.simulation.races import simulate_race

    run = simulate_race(
        exact.board, players, play.games, play.seed, play.turn_cap, stream=play.stream
    )
    played, z = simulated_race(run), math.nan
    rounds = played.rounds.mean_if_finished
    if solved and not run.no_winner:
        z = z_score(rounds, solved.rounds.mean, solved.rounds.std**2, run.games)
    row = {"games": run.games, "capped": run.no_winner, "z": z, "simulation_method": "rolls"}
    row |= mean_columns(played.estimates["mean_rounds"]) | {"simulated_mean": rounds}
    return (
        row | ({} if solved else race_figures(played)) | _status(is_gross(z, run.games), run.capped)
    )


def mean_columns(mean: Estimate) -> Row:
    return mean.columns("simulated_mean") | {"standard_error": mean.standard_error}
