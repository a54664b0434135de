"""Solve each change of one jump, one end or the die, and race the most striking changes."""

from ladderlab.workflow.script import run_script

from pathlib import Path

from ladderlab.analysis import sweep as sweeping
from ladderlab.analysis.sensitivity import load_die, move_ends, race_effects
from ladderlab.boards.model import Board
from ladderlab.workflow.tables import load_board, write_table


def sweep_jumps(
    board: Path,
    which: str,
    exact_states: int,
    loading: float,
    sweep: Path,
    raced: Path,
    moves: Path,
    faces: Path,
    dice: Path,
) -> None:
    loaded = load_board(board)
    reason = sweeping.reason_not_to_sweep(loaded)
    changes = sweeping.sweep_jumps(Board(1) if reason else loaded)  # that board has no changes
    write_table(sweep, changes, loaded, note=reason or "")
    chosen = changes if which == "all" else sweeping.most_striking(changes)
    write_table(raced, race_effects(loaded, chosen, exact_states), loaded)

    write_table(moves, move_ends(loaded), loaded, note=f"Not swept: {reason}." if reason else "")
    by_face, by_die, note = load_die(loaded, loading)
    write_table(faces, by_face, loaded, loading=loading, note=note)
    write_table(dice, by_die, loaded, loading=loading, note=note)


if __name__ == "__main__":
    run_script(sweep_jumps, globals()["snakemake"])
