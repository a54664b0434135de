"""The tables about small changes to a board: moved ends, a loaded die, and a race of two."""

import math
from typing import Any

from ladderlab.plot.styling.style import caption
from ladderlab.plot.styling.wording import change, jump_label, number, share, whole
from ladderlab.report.listing import Column, Listing, draws_column
from ladderlab.report.results import Results

_MAX_RACED_ROWS = 12


def sensitivity(results: Results) -> Listing:
    columns = [
        Column("board"),
        Column("title", "Board"),
        Column("rules"),
        Column("quickest_move", "Quickest move"),
        Column("quickest_move_change", "Turns", change),
        Column("slowest_move", "Slowest move"),
        Column("slowest_move_change", "Turns", change),
        Column("quickest_die_mean", "Quickest die", number),
        Column("slowest_die_mean", "Slowest die", number),
        Column("quickest_of_all_die_mean", "", number),
    ]
    boards = results.names("boards", "moved_ends")
    rows = [results.summary(name) | _extremes(results, name) for name in boards]
    dice = [results.table(f"boards/{name}/loaded_dice") for name in boards[:1]]
    about = (
        "The moves of one end of a jump that change the mean most, and the mean with the quickest "
        "and the slowest die found"
        + "".join(
            f" whose chances are within {t.attrs['loading']:.0%} of the board's own" for t in dice
        )
        + ". The table of boards gives the rules."
    )
    return Listing("sensitivity", about, columns, rows, "board")


def _extremes(results: Results, board: str) -> dict[str, Any]:
    dice = results.rows(f"boards/{board}/loaded_dice")
    found = {f"{row['die']}_die_mean": row["mean"] for row in dice}
    moves = results.table(f"boards/{board}/moved_ends").query("not unfinishable")
    for name, rows in (
        ("quickest", moves.nsmallest(1, "mean")),
        # Where the game may not end, a move that ends it is not the slowest.
        ("slowest", moves[moves.delta_mean > -math.inf].nlargest(1, "mean")),
    ):
        for move in rows.itertuples():
            jumps = jump_label(move.start, move.end), jump_label(move.new_start, move.new_end)
            found |= {f"{name}_move": " to ".join(jumps), f"{name}_move_change": move.delta_mean}
    return found


def raced_changes(results: Results, board: str) -> Listing:
    changes = results.rows(f"boards/{board}/sweep_races")
    columns = [
        Column("change", "Change"),
        Column("kind", "Jump"),
        Column("start", "Start", whole),
        Column("end", "End", whole),
        Column("mean_turns", "Turns", number),
        Column("delta_mean_turns", "Difference", change),
        Column("first_seat_wins", "First seat wins", share),
        draws_column(changes),
        Column("rules"),
    ]
    solved = (row for row in changes if math.isfinite(row["delta_mean_turns"]))
    rows = sorted(solved, key=lambda row: row["delta_mean_turns"])
    half = _MAX_RACED_ROWS // 2
    if len(rows) > _MAX_RACED_ROWS:
        rows = [*rows[:half], *rows[-half:]]
    rows = [row | {"rules": results.summary(board)["rules"]} for row in rows]
    about = (
        "The most striking changes of one jump, in an exact race of two; turns are both players'."
    )
    about = f"{about} {caption(results.board(board))}"
    return Listing(f"{board}/raced_changes", about, columns, rows, row_name="{} {} {} → {}")
