from functools import cache

import matplotlib as mpl
import pandas as pd
import pytest
from matplotlib.text import Text

from ladderlab import analyse, simulate, sweep_jumps
from ladderlab.analysis.race_tables import race_tables
from ladderlab.analysis.simulation_tables import simulation_tables
from ladderlab.analysis.sweep import reason_not_to_sweep, rule_comparison
from ladderlab.boards.model import Board
from ladderlab.exact.tables import detail_tables, statistics, statistics_table
from ladderlab.plot.styling.style import use_style
from ladderlab.simulation.record import record_games
from ladderlab.simulation.run import reason_not_to_simulate
from ladderlab.workflow.shards import empty_run

TURN_CAP = 1000


@pytest.fixture(autouse=True)
def column_width():
    with mpl.rc_context():
        use_style(width=89 / 25.4)
        yield


@pytest.fixture(scope="session")
def tables_of():
    """Make a board's tables, as the pipeline does."""

    @cache
    def tables_of(board):
        exact, unswept = analyse(board), reason_not_to_sweep(board)
        unplayed = reason_not_to_simulate(board, TURN_CAP) or ""
        run = empty_run(board) if unplayed else simulate(board, 2000, seed=1, turn_cap=TURN_CAP)
        made = {
            "exact": statistics_table(statistics(exact)),
            "rule_comparison": rule_comparison(board, 7),
            "sweep": sweep_jumps(Board(1) if unswept else board),
            "kept_race": record_games(board, 2, 0 if unplayed else 1, 1, TURN_CAP),
            **detail_tables(exact),
            **simulation_tables(exact, run, TURN_CAP, unplayed),
            **race_tables(board, 4, 200, 10, 1, TURN_CAP)[0],
        }
        tables = {name: pd.DataFrame(table) for name, table in made.items()}
        for name, table in tables.items():
            note = unswept or "" if name == "sweep" else unplayed
            table.attrs = {"seed": 1, "seconds_per_turn": 10, "note": note}
        return tables

    return tables_of


@pytest.fixture(scope="session")
def words_in():
    """All of a figure's text, on one line."""
    return lambda figure: " ".join(" ".join(t.get_text() for t in figure.findobj(Text)).split())
