"""The tables that the figures read, made in memory as the pipeline makes them on disk."""

from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any

import pandas as pd

from ladderlab.analysis.race_tables import race_tables, timing_table
from ladderlab.analysis.simulation_tables import simulation_tables
from ladderlab.analysis.sweep import reason_not_to_sweep, sweep_jumps
from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, whole
from ladderlab.boards.model import Board
from ladderlab.boards.stages import SWEEP, require
from ladderlab.exact.analysis import Analysis, analyse
from ladderlab.exact.tables import BOARD_TABLES
from ladderlab.plot.figures.registry import entry_at
from ladderlab.simulation.tally import Run

Subject = Board | Analysis
Tables = dict[str, pd.DataFrame]
RACES = 20_000
"""Played for each number of players, from `SEED`."""
SEED = 0


def board_of(subject: Subject) -> Board:
    board = subject.game if isinstance(subject, Analysis) else subject
    if not isinstance(board, Board):
        raise InputError(f"cannot plot {shown(subject)} so; give a Board, or its analysis")
    return board


def analysis_of(subject: Subject) -> Analysis:
    board = board_of(subject)
    return subject if isinstance(subject, Analysis) else analyse(board)


def exact_tables(subject: Subject, figure: str = "board") -> Tables:
    """Those of a figure's tables, as the registry lists them, that an analysis gives."""
    exact, names = analysis_of(subject), entry_at(PurePath("board", figure)).tables
    return {name: exact.table(name) for name in names if name in BOARD_TABLES}


def checked_run(run: object) -> Run:
    if not isinstance(run, Run):
        raise InputError(f"run is {shown(run)}; give the result of simulate, and axes as ax=")
    return run


def with_run(subject: Subject, run: Run | None, figure: str) -> Tables:
    exact = analysis_of(subject)
    if run is None:
        return exact_tables(exact, figure)
    if checked_run(run).jump_uses.keys() != exact.board.jumps.keys():
        raise InputError("this run was played on a board with other jumps; simulate this board")
    played = noted(simulation_tables(exact, run, None, ""))  # figures show no test of agreement
    return exact_tables(exact, figure) | played


def with_sweep(subject: Subject) -> Tables:
    require(SWEEP, board := board_of(subject))
    reason = reason_not_to_sweep(board) or ""
    sweep = sweep_jumps(Board(1) if reason else board)  # the first has no rows
    return exact_tables(subject) | noted({"sweep": sweep}, note=reason)


def with_races(subject: Subject, max_players: int, seconds_per_turn: float = 10) -> Tables:
    if not 1 <= whole(max_players) <= 100 or not seconds_per_turn > 0:
        raise InputError("cannot plot such races; give 1 to 100 players, and a time above 0")
    board, players = board_of(subject), whole(max_players)
    made, note = race_tables(board, players, RACES, seconds_per_turn, SEED, None)
    facts = {"note": note, "seconds_per_turn": seconds_per_turn}
    if board.several_tokens:
        return noted(made, **facts, policies=["greedy"])
    return exact_tables(subject) | noted(made, **facts)


def with_times(subject: Subject, players: Sequence[int], seconds_per_turn: float) -> Tables:
    """All that a card of rules needs."""
    if board_of(subject).several_tokens:
        return with_races(subject, max(players), seconds_per_turn)
    exact = analysis_of(subject)
    table = timing_table(exact, players, RACES, seconds_per_turn, SEED)
    untimed = next(iter(table.note[table.method == "none"]), "")
    facts = {"seconds_per_turn": seconds_per_turn, "untimed": untimed}
    return exact_tables(exact) | noted({"players": table}, **facts)


def noted(made: Mapping[str, Any], **facts: Any) -> Tables:
    """The tables as DataFrames, with the facts that their files would hold as metadata."""
    tables = {name: pd.DataFrame(table) for name, table in made.items()}
    for table in tables.values():
        table.attrs = facts
    return tables
