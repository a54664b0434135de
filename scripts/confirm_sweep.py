"""Play the boards with the most striking changes."""

from ladderlab.workflow.script import run_script

import math
from pathlib import Path

from ladderlab.analysis.agreement import compare
from ladderlab.analysis.sweep import changed_board, most_striking
from ladderlab.base.errors import CheckFailed
from ladderlab.base.estimate import Estimate
from ladderlab.exact.analysis import analyse
from ladderlab.simulation.run import reason_not_to_simulate, simulate
from ladderlab.workflow.tables import load_board, read_table, write_table


def confirm_sweep(
    board: Path, sweep: Path, games: int, seed: int, turn_cap: int | None, confirmed: Path
) -> None:
    loaded = load_board(board)
    unplayed = Estimate.of_values([]).columns("simulated_mean") | {"z": math.nan}
    table = most_striking(read_table(sweep)).assign(games=0, capped=0, cut=0, **unplayed)
    for row, start, end, mean in table[["start", "end", "mean"]].itertuples():
        changed = changed_board(loaded, start, end)
        if not games or reason_not_to_simulate(changed, turn_cap):
            continue
        exact, played = analyse(changed), simulate(changed, games, seed, turn_cap=turn_cap)
        agreement = compare(exact, played, turn_cap)
        if not (agreement.agrees and math.isclose(mean, exact.mean, rel_tol=1e-7)):
            raise CheckFailed(f"{sweep}: games with {start} -> {end} changed do not average {mean}")
        found = {
            "games": played.games,
            "capped": played.capped,
            "cut": played.cut,
            "z": agreement.z,
        }
        found |= Estimate.of_histogram(played.counts).bounds("simulated_mean")
        table.loc[row, [*found, "simulated_mean"]] = [*found.values(), played.mean]
    write_table(confirmed, table, loaded, seed=seed, turn_cap=turn_cap)


if __name__ == "__main__":
    run_script(confirm_sweep, globals()["snakemake"])
