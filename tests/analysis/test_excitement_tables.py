"""Excitement in tables: a kept race, the sweep, campaigns and `show`."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from strategies import boards, special_boards

from ladderlab import Board, InputError, analyse, analyse_excitement, analyse_race
from ladderlab.analysis.excitement_tables import excitement_table, sweep_excitement, winning_chance
from ladderlab.cli import main
from ladderlab.simulation.record import record_games
from ladderlab.studies.campaigns.rows import board_rows
from ladderlab.studies.campaigns.spec import Campaign
from ladderlab.studies.campaigns.work import Work

SMALL = Board(12, {3: 8, 10: 2}, {"die": 3})


def followed(board, seed):
    rolls = pd.DataFrame(record_games(board, 2, 1, seed, 200))
    return rolls, winning_chance(analyse(board), rolls)[0]


def test_the_chance_after_each_round_is_that_of_a_race_from_there():
    board = SMALL.with_rules(capture=True)
    _, race = followed(board, 3)
    assert sorted(race.iloc[-1][["first_wins", "second_wins"]]) == [0, 1] and len(race) > 8
    for row in race[:-1:2].itertuples():
        wins = analyse_race(board, starts=[row.first_square, row.second_square]).seat_wins
        assert [row.first_wins, row.second_wins] == pytest.approx(wins)


@settings(max_examples=40)
@given(boards() | special_boards())
def test_a_kept_race_is_followed_to_its_winner_under_any_rules(board):
    assume(analyse(board).mean < 100)
    rolls, race = followed(board, 1)
    assume(rolls.won.any())
    ends = rolls.groupby(["turn", "seat"]).last().reset_index()
    squares = race[["first_square", "second_square"]].to_numpy()[1:]
    assert squares[np.arange(len(ends)), ends.seat].tolist() == ends.after.tolist()
    assert race.iloc[-1][["first_wins", "second_wins"]].tolist()[ends.seat.iloc[-1]] == 1


def test_the_sweep_solves_each_change():
    table, note = sweep_excitement(SMALL, ["suspense"])
    before, rows = analyse_excitement(SMALL), table.set_index(["change", "start", "end"])
    for change, jumps in ((("add", 11, 4), SMALL.jumps | {11: 4}), (("remove", 3, 8), {10: 2})):
        after = analyse_excitement(SMALL.with_jumps(jumps))
        assert rows.delta_suspense[change] == pytest.approx(after.suspense - before.suspense)
        assert rows.mean_turns[change] == pytest.approx(after.mean_turns)
    table, note = sweep_excitement(Board(201), ["suspense"])
    assert table.empty and "up to 200 squares" in note


def test_a_race_that_cannot_be_measured_says_why():
    table = excitement_table(analyse(SMALL), [2, 3], races=100, seed=1, turn_cap=4)
    assert list(table.method) == ["exact", "none"] and "after 4 rounds" in table.note[1]


@pytest.mark.parametrize(("asked", "measured"), [(None, [2]), (True, [2, 3]), (False, [])])
def test_a_campaign_has_the_excitement_that_it_asks_for(asked, measured):
    work = Work([{}], [1, 2, 3], 300, False, 1, 1000, excitement=asked)
    rows = {row["players"]: row for row in board_rows("key", SMALL, work) if "comeback" in row}
    assert list(rows) == measured
    for players, row in rows.items():
        found = analyse_excitement(SMALL, players, games=300, seed=1)
        assert (row["lead_changes"], row["lead_changes_races"]) == (found.lead_changes, found.games)
        assert math.isnan(row["lead_changes_low"]) == (players == 2)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"excitement": True}, "one player has no race"),
        ({"excitement": True, "players": 3}, "set 'games'"),
        ({"response": "suspense", "players": [1, 2]}, "some rows will have no 'suspense'"),
    ],
)
def test_a_campaign_that_could_not_measure_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        Campaign(boards={"folder": "any"}, **keys)


def test_show_gives_two_players_exactly_and_marks_more(capsys):
    def shown(players):
        assert (
            main(["show", "milton-bradley-47", *(["--players", players] if players else [])]) == 0
        )
        return capsys.readouterr().out

    assert "lead changes      3.2033\n" in shown(None) and "suspense          3.66575" in shown("2")
    assert "lead changes      ≈3.6" in shown("3") and "suspense" not in shown("3")
    assert "lead changes" not in shown("1")
