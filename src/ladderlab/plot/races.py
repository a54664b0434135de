"""The figures of races. Those of a board set races of 1 to `max_players` side by side."""

import pandas as pd

from ladderlab.analysis import excitement_tables
from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown
from ladderlab.boards.stages import ONE_TOKEN, require
from ladderlab.exact.durations import Race
from ladderlab.plot.canvas import Canvas, drawn, registered
from ladderlab.plot.figures import results
from ladderlab.plot.tables import Subject, analysis_of, board_of, with_races
from ladderlab.simulation.record import record_games


def race(race: Race, ax: Canvas | None = None) -> Canvas:
    """The result of `analyse_race`: each seat's chance, and the rounds until someone wins."""
    if not isinstance(race, Race):
        raise InputError(f"cannot plot {shown(race)} as a race; give the result of analyse_race")
    return drawn(ax, results.race_summary, race)


def players(board: Subject, ax: Canvas | None = None, *, max_players: int = 6) -> Canvas:
    """The length of a race against the number of players."""
    return registered(ax, "players", board_of(board), with_races(board, max_players))


def minutes(
    board: Subject, ax: Canvas | None = None, *, max_players: int = 6, seconds_per_turn: float = 10
) -> Canvas:
    """Playing time against the number of players."""
    tables = with_races(board, max_players, seconds_per_turn)
    return registered(ax, "minutes", board_of(board), tables)


def seats(board: Subject, ax: Canvas | None = None, *, max_players: int = 6) -> Canvas:
    """Each seat's chance of winning."""
    return registered(ax, "seats", board_of(board), with_races(board, max_players))


def race_lengths(board: Subject, ax: Canvas | None = None, *, max_players: int = 6) -> Canvas:
    """The distributions of rounds until someone wins, and until all finish."""
    return registered(ax, "race_lengths", board_of(board), with_races(board, max_players))


def pair_wins(board: Subject, ax: Canvas | None = None) -> Canvas:
    """In a race of two, the mover's chance from each pair of squares."""
    require(ONE_TOKEN, board_of(board))
    return registered(ax, "pair_wins", board_of(board), with_races(board, 2))


def winning_chance(board: Subject, ax: Canvas | None = None, *, seed: int = 0) -> Canvas:
    """The first seat's exact chance after each turn of one race of two, played with `seed`."""
    exact = analysis_of(board)
    rolls = pd.DataFrame(record_games(exact.board, 2, 1, seed))
    race, note = excitement_tables.winning_chance(exact, rolls)
    race.attrs["note"] = note
    return registered(ax, "winning_chance", exact.board, {"winning_chance": race})
