"""The tables about boards: those with a row for each board, and the details of one."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from ladderlab.analysis.measures import IN_WORDS, MEASURES, NEED_CHANCES, SHARES
from ladderlab.analysis.ranking import longest, shortest
from ladderlab.base.estimate import Estimate, with_bounds
from ladderlab.plot.styling.style import caption
from ladderlab.plot.styling.tables import policy_note
from ladderlab.plot.styling.wording import change, jump_label, number, share, whole
from ladderlab.report.listing import Column, Listing, about_endless, draws_column
from ladderlab.report.results import Results

precise = partial(number, decimals=4)
BOARD = (Column("board"), Column("title", "Board"), Column("rules"))
_FIGURES = re.compile(r"(over )?\d[\d,.^]*")
_UNSOLVED = re.compile(r"Not solved, as its joint chain[^.]*\.")
_OF_NO_COLUMN = re.compile(r" ?[^.]*(90%|everyone to finish)[^.]*\.")
_WINS = "win_probability"
_CHANGED_JUMP = (
    Column("change", "Change"),
    Column("kind", "Jump"),
    Column("start", "Start", whole),
    Column("end", "End", whole),
)
_STATED = "The table of boards gives the rules."
_MAX_RACED_ROWS = 12
_MAX_CHANGES = 5
_HEADINGS = {
    "lead_changes": "Lead changes",
    "favourite_changes": "Favourites",
    "suspense": "Suspense",
    "surprise": "Surprise",
    "comeback": "Comeback",
    "waiting_share": "Waiting",
}


def _count(digits: Any) -> str:
    """The number of shortest games, which is kept as text because it can be huge."""
    return (
        whole(int(digits)) if len(digits) < 16 else f"{digits[0]}.{digits[1:4]}e{len(digits) - 1}"
    )


def _detail(
    results: Results, board: str, name: str, about: str, columns: list[Column], rows: list
) -> Listing:
    """A table of one board. A row that is about a jump goes by the columns up to its end."""
    rules, names = results.summary(board)["rules"], [column.name for column in columns]
    row_name = "{} " * names.index("start") + "{} → {}" if "start" in names else "{}"
    return Listing(
        f"{board}/{name}",
        f"{about} {caption(results.board(board))}",
        [*columns, Column("rules")],
        [row | {"rules": rules} for row in rows],
        row_name=row_name,
    )


# One player, the sweep and races


def boards(results: Results) -> Listing:
    rows = [results.summary(name) for name in results.boards]
    all_end = all(row["ending"] == "always" for row in rows)
    columns = [
        *BOARD[:2],
        Column("squares", "", whole),
        Column("win_probability", "" if all_end else "Ends alone", share),
        Column("mean", "Mean", number),
        Column("variance", "", number),
        Column("std", "SD", number),
        Column("mean_rolls", "", number),
        Column("mean_if_finished", "", number),
        Column("minimum", "Least", whole),
        Column("shortest_games", "", _count),
        Column("mode", "Mode", whole),
        Column("median", "Median", whole),
        Column("p90", "90%", whole),
        Column("states", "", whole),
        Column("reduced_states", "", whole),
        Column("rules", "Rules"),
    ]
    rows = [{key.removeprefix("exact_"): value for key, value in row.items()} for row in rows]
    return Listing(
        "boards", "The exact length of one player's game, in turns.", columns, rows, "board"
    )


def simulations(results: Results) -> Listing:
    columns = [
        *BOARD,
        Column("games", "Games", whole),
        Column("exact_mean", "Exact mean", precise),
        Column("simulated_mean", "Simulated", precise),
        Column("z", "z", change),
        Column("p_value", "p", number),
        Column("longest", "Longest", whole),
        Column("capped", "Unfinished", whole),
        Column("cut", "", whole),
        Column("seed", "", whole),
    ]
    methods = {results.summary(name)["simulation_method"] for name in results.boards}
    columns.append(Column("simulation_method", "Method" if "multinomial" in methods else ""))
    seeds = results.table("summary").attrs["seed"]
    rows = [results.summary(name) | {"seed": seeds[name]} for name in results.boards]
    rows = [row if row["games"] > row["capped"] else row | {"longest": None} for row in rows]
    about = (
        "Simulated games against the exact answer: z is the gap between the means in standard "
        f"errors, and p is from a chi-squared test of the whole distribution. {_STATED}"
    )
    return Listing("simulations", about + about_endless(rows), columns, rows, "board")


def sweeps(results: Results) -> Listing:
    columns = [
        *BOARD,
        Column("added_snakes", "Snakes", whole),
        Column("helpful_snakes", "Helpful", whole),
        Column("best_snake", "Best"),
        Column("best_snake_change", "Turns", change),
        Column("added_ladders", "Ladders", whole),
        Column("harmful_ladders", "Harmful", whole),
        Column("worst_ladder", "Worst"),
        Column("worst_ladder_change", "Turns", change),
    ]
    rows = [results.summary(name) | _paradoxes(results, name) for name in results.boards]
    about = (
        "Every snake and ladder that could be added. A helpful snake shortens the mean game, and "
        f"a harmful ladder lengthens it. {_STATED}"
    )
    return Listing("sweeps", about, columns, rows, "board")


def _paradoxes(results: Results, board: str) -> dict[str, Any]:
    sweep = results.table(f"boards/{board}/sweep")
    if sweep.empty:
        return {}
    added = sweep[sweep.change == "add"]
    helpful, harmful = added[added.snake_shortens], added[added.ladder_lengthens]
    found = {
        "added_snakes": (added.kind == "snake").sum(),
        "added_ladders": (added.kind == "ladder").sum(),
        "helpful_snakes": len(helpful),
        "harmful_ladders": len(harmful),
    }
    for name, strongest in (
        ("best_snake", shortest(helpful)),
        ("worst_ladder", longest(harmful[~harmful.unfinishable])),
    ):
        for jump in strongest.itertuples():
            found |= {name: jump_label(jump.start, jump.end), f"{name}_change": jump.delta_mean}
    return found


def races(results: Results, of_tokens: bool = False) -> Listing:
    rows = [
        results.summary(name)
        | _race(results, name, "two", 2)
        | _race(results, name, "four", 4)
        | {"seconds_per_turn": _pace(results, name), **_play(results, name)}
        for name in (results.token_boards if of_tokens else results.boards)
    ]
    play = [Column("best_first_seat", "Best play", share), Column("play", "Played")]
    columns = [*BOARD, *play * of_tokens]
    has_four = any(pd.notna(row["four_player_first_seat"]) for row in rows)
    paces = {_pace(results, str(row["board"])) for row in rows}
    for word, players in (("two", 2), ("four", 4)):
        race = [
            Column(f"{word}_player_minutes", f"Minutes ({players})", partial(number, decimals=1)),
            Column(f"{word}_player_first_seat", f"First seat ({players})", share),
            Column(f"{word}_player_last_seat", "", share),
            draws_column(rows, f"{word}_player_nobody_wins", f"Nobody wins ({players})"),
            Column(f"{word}_player_rounds", "", number),
            Column(f"{word}_player_turns", f"Turns ({players})", number),
        ]
        columns += race if players == 2 or has_four else [replace(c, heading="") for c in race]
    columns.append(Column("seconds_per_turn", "Seconds" * (len(paces) > 1), "{:g}".format))
    seconds = f"{min(paces):g}" if len(paces) == 1 else "each board's own"
    about = (
        f"Races of two players (2){' and of four (4)' * has_four}: the mean time until "
        f"someone wins, at {seconds} seconds a roll; the first player's chance of winning, beside "
        "that of any draw; and the mean of all players' turns until a win. "
    ) + ("“Best play” is that chance, proved, if both play best." if of_tokens else _STATED)
    return Listing("token_races" if of_tokens else "races", about, columns, rows, "board")


def _play(results: Results, board: str) -> dict[str, Any]:
    names = results.table(f"boards/{board}/players").attrs.get("policies", ())
    best = next((s["best_win_probability"] for s in results.rows(f"games/{board}/seats")), None)
    return {"play": ", ".join(names if len(set(names)) > 1 else names[:1]), "best_first_seat": best}


def _pace(results: Results, board: str) -> float:
    """The config's, or for a designed board its brief's."""
    return float(results.table(f"boards/{board}/players").attrs["seconds_per_turn"])


def _race(results: Results, board: str, word: str, players: int) -> dict[str, Any]:
    race = next((row for row in _race_rows(results, board) if row["players"] == players), {})
    figures: dict[str, Any] = {}
    for name in ("mean_rounds", "mean_turns", "minutes", "first_seat", "last_seat", "nobody_wins"):
        column = f"{word}_player_{name.removeprefix('mean_')}"
        figures |= with_bounds(column, race.get(name), Estimate.from_row(race, name))
        for count in ("races", "cut"):
            figures[f"{column}_{count}"] = race.get(f"{name}_{count}", race.get(count))
    return figures


def _race_rows(results: Results, board: str) -> list[dict[str, Any]]:
    seats = {(row["players"], row["seat"]): row for row in results.rows(f"boards/{board}/seats")}
    rows = results.rows(f"boards/{board}/players")
    for row in rows:
        for name, place in (("first_seat", 1), ("last_seat", row["players"])):
            seat = seats[row["players"], place]
            row |= with_bounds(name, seat[_WINS], Estimate.from_row(seat, _WINS))
    return rows


def finishes(results: Results) -> Listing:
    columns = [
        *BOARD,
        *(Column(f"{f}_mean", f.capitalize(), number) for f in ("stay", "overshoot", "bounce")),
        Column("best_spinner", "Best spinner", whole),
        Column("best_spinner_mean", "Its mean", number),
    ]
    rows = [results.summary(name) | _other_rules(results, name) for name in results.boards]
    about = (
        "The mean length in turns under each finish rule, and the quickest of the spinners tried "
        f"under the board's own. {_STATED}"
    )
    return Listing("finishes", about, columns, rows, "board")


def _other_rules(results: Results, board: str) -> dict[str, Any]:
    compared = results.table(f"boards/{board}/rule_comparison")
    found = {
        f"{row.finish}_mean": row.mean for row in compared[compared.spinner.isna()].itertuples()
    }
    own = compared.finish == results.board(board).rules.finish
    spinners = compared[own & compared.spinner.notna() & np.isfinite(compared["mean"])]
    for best in shortest(spinners).itertuples():
        found |= {"best_spinner": best.spinner, "best_spinner_mean": best.mean}
    return found


def players(results: Results, board: str) -> Listing:
    rows = _race_rows(results, board)
    for row in rows:
        if row["players"] == 1 and board in results.token_boards:  # there is nobody to beat
            row |= with_bounds("first_seat", np.nan, None) | with_bounds("last_seat", np.nan, None)
    columns = [
        Column("players", "Players", whole),
        Column("minutes", "Minutes", partial(number, decimals=1)),
        Column("first_seat", "First seat", share),
        draws_column(rows),
        Column("last_seat", "Last seat", share),
        Column("mean_rounds", "Rounds", number),
        Column("std_rounds", "SD", number),
        Column("mean_turns", "Turns", number),
        Column("std_turns", "SD", number),
        Column("method", "Method"),
    ]
    if any(row.get("note") for row in rows):
        columns.append(Column("note"))
    about = f"Play until someone wins, at {_pace(results, board):g} seconds a roll."
    about = f"{about} {policy_note(results.table(f'boards/{board}/players'))}".strip()
    return _detail(results, board, "players", " ".join([about, *_notes(rows)]), columns, rows)


def _notes(races: list[dict[str, Any]]) -> Iterator[str]:
    """One note for each stretch of races whose notes differ only in their figures."""
    notes = ((row["players"], _for_a_reader(row)) for row in races)
    for _, alike in groupby(notes, lambda pair: _FIGURES.sub("", pair[1])):
        (players, note), *others = alike
        if note:
            who = f"{players} to {others[-1][0]}" if others else players
            yield f"With {who} playing: {note}"


def _for_a_reader(race: dict[str, Any]) -> str:
    """The note, less what is only for the spreadsheet's readers."""
    played = ", so it is simulated" if race.get("method") == "simulated" else ""
    instead = f"The game is too large to solve exactly{played}"
    note = _UNSOLVED.sub(f"{instead}.", race.get("note") or "")
    return _OF_NO_COLUMN.sub("", note).strip()


def jumps(results: Results, board: str) -> Listing:
    columns = [
        Column("kind", "Jump"),
        Column("start", "Start", whole),
        Column("end", "End", whole),
        Column("exact_uses", "Uses", precise),
        Column("simulated_uses", "Simulated", precise),
        Column("delta_mean", "If removed", change),
    ]
    sweep = results.table(f"boards/{board}/sweep")
    removed = sweep[sweep.change == "remove"][["start", "delta_mean"]]
    table = pd.merge(results.table(f"boards/{board}/simulated_jumps"), removed, "left", on="start")
    rows = table.sort_values(["kind", "start"]).to_dict("records")
    about = "Uses of each jump in a game, and the change in the mean length without it."
    return _detail(results, board, "jumps", about, columns, rows)


def confirmed_changes(results: Results, board: str) -> Listing:
    columns = [
        *_CHANGED_JUMP,
        Column("delta_mean", "Turns", change),
        Column("mean", "Exact mean", number),
        Column("simulated_mean", "Simulated", number),
        Column("z", "z", change),
    ]
    rows = results.rows(f"boards/{board}/sweep_confirmed")
    about = "The most striking changes of one jump, checked by playing them."
    return _detail(results, board, "changes", about, columns, rows)


# Small changes: moved ends, a loaded die, and a race of two


def sensitivity(results: Results) -> Listing:
    columns = [
        *BOARD,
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
    near = (f" whose chances are within {t.attrs['loading']:.0%} of the board's own" for t in dice)
    about = (
        "The moves of one end of a jump that change the mean most, and the mean with the quickest "
        f"and the slowest die found{''.join(near)}. {_STATED}"
    )
    return Listing("sensitivity", about, columns, rows, "board")


def _extremes(results: Results, board: str) -> dict[str, Any]:
    dice = results.rows(f"boards/{board}/loaded_dice")
    found = {f"{row['die']}_die_mean": row["mean"] for row in dice}
    moves = results.table(f"boards/{board}/moved_ends").query("not unfinishable")
    for name, rows in (
        ("quickest", shortest(moves)),
        # Where the game may not end, a move that ends it is not the slowest.
        ("slowest", longest(moves[moves.delta_mean > -math.inf])),
    ):
        for move in rows.itertuples():
            jumps = jump_label(move.start, move.end), jump_label(move.new_start, move.new_end)
            found |= {f"{name}_move": " to ".join(jumps), f"{name}_move_change": move.delta_mean}
    return found


def raced_changes(results: Results, board: str) -> Listing:
    changes = results.rows(f"boards/{board}/sweep_races")
    columns = [
        *_CHANGED_JUMP,
        Column("mean_turns", "Turns", number),
        Column("delta_mean_turns", "Difference", change),
        Column("first_seat_wins", "First seat wins", share),
        draws_column(changes),
    ]
    solved = (row for row in changes if math.isfinite(row["delta_mean_turns"]))
    rows = sorted(solved, key=lambda row: row["delta_mean_turns"])
    half = _MAX_RACED_ROWS // 2
    if len(rows) > _MAX_RACED_ROWS:
        rows = [*rows[:half], *rows[-half:]]
    about = (
        "The most striking changes of one jump, in an exact race of two; turns are both players'."
    )
    return _detail(results, board, "raced_changes", about, columns, rows)


# Excitement


def _measures(*names: str) -> list[Column]:
    return [Column(name, _HEADINGS[name], share if name in SHARES else number) for name in names]


def excitement(results: Results) -> Listing:
    columns = [*BOARD, Column("race_turns", "Turns", number), *_measures(*MEASURES)]
    rows = [
        {key: results.summary(name)[key] for key in ("board", "title", "rules")} | _of_two(row)
        for name in results.boards
        for row in results.rows(f"boards/{name}/excitement")[:1]
    ]
    about = (
        "What an average race of two is like: both players' turns until one wins or neither can, "
        "its changes of lead and of favourite, its suspense and surprise, the chance that the "
        "winner was behind at half time, and the share of turns lost to a roll too high to finish "
        f"with. {_STATED}"
    )
    return Listing("excitement", about, columns, rows, "board")


def _of_two(row: dict[str, Any]) -> dict[str, Any]:
    """Only a board too large to solve has intervals, and the macros that go with them."""
    exact = row["method"] != "simulated"
    row = {name.replace("mean_turns", "race_turns"): value for name, value in row.items()}
    return {name: row[name] for name in ("race_turns", *MEASURES)} if exact else row


def excitement_by_players(results: Results, board: str) -> Listing:
    counted = _measures(*(name for name in MEASURES if name not in NEED_CHANCES))
    columns = [Column("players", "Players", whole), Column("mean_turns", "Turns", number), *counted]
    rows = [row for row in results.rows(f"boards/{board}/excitement") if row["method"] != "none"]
    about = "Excitement by the number of players."
    return _detail(results, board, "excitement", about, columns, rows)


def exciting_changes(results: Results, board: str) -> Listing:
    columns = [
        Column("measure", "Measure"),
        *_CHANGED_JUMP,
        Column("value", "After it", lambda value: number(value, 3)),
        Column("gain", "Gain", lambda value: number(value, 3, signed=True)),
        Column("delta_mean_turns", "Turns", change),
    ]
    rows, swept = [], f"boards/{board}/sweep_excitement"
    for name in results.table(swept).attrs["measures"] if results.has(swept) else ():
        table = results.table(swept).rename(columns={name: "value", f"delta_{name}": "gain"})
        waiting = name == "waiting_share"  # the one measure of which less is better
        best = table.dropna(subset="gain").sort_values("gain", ascending=waiting)[:_MAX_CHANGES]
        rows += best.assign(measure=IN_WORDS[name]).to_dict("records")
    about = "The changes of one jump that do most for a race of two, and their effect on its turns."
    listing = _detail(results, board, "exciting_changes", about, columns, rows)
    return replace(listing, row_name="{}: {} {} {} → {}")
