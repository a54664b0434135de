"""Comparisons against a baseline, and of two runs."""

import json
import shutil
from pathlib import Path

import pytest

from ladderlab import Board, analyse, analyse_race
from ladderlab.analysis.side_by_side import RaceSettings, side_by_side
from ladderlab.cli import main
from ladderlab.report.study_listings import comparison_listings
from ladderlab.workflow.tables import read_table, write_table

RACE = RaceSettings(players=2, seconds_per_turn=60, exact_states=10**6, races=20_000, seed=1)
STORED = Path(__file__).parents[1] / "release/v1/results"


def test_two_geometric_games_solved_by_hand():
    # One square, reached on a 1: each turn ends the game with chance 1/2, or 1/3.
    half, third = (Board(1, rules={"die": sides}) for sides in (2, 3))
    base, row = side_by_side({"half": half, "third": third}, RACE)["differences"].itertuples()
    assert (row.delta_mean, row.delta_std) == pytest.approx((1, 6**0.5 - 2**0.5))
    assert (row.delta_median, row.delta_p90) == (1, 2)
    assert (row.ends_sooner, row.ends_together, row.ends_later) == pytest.approx(
        (1 / 4, 1 / 4, 1 / 2)
    )
    assert (row.delta_minutes, row.delta_first_seat_wins) == pytest.approx((1, 3 / 5 - 2 / 3))
    assert (base.delta_mean, base.ends_sooner, base.races) == (0, pytest.approx(1 / 3), 0)


def test_a_game_that_may_not_end_comes_later():
    trap, plain = Board(4, {2: 4}, {"die": [2, 3]}), Board(1, rules={"die": 1})
    row = side_by_side({"plain": plain, "trap": trap}, RACE)["differences"].iloc[1]
    assert analyse(trap).win_probability == pytest.approx(0.5)
    assert list(row[["ends_sooner", "ends_together", "ends_later"]]) == pytest.approx([0, 0.5, 0.5])


def test_draws_stand_beside_wins(shipped):
    boards = {name: shipped(name) for name in ("store", "goose")}
    rows = side_by_side(boards, RACE._replace(exact_states=10**4))["differences"]
    lengths, races = comparison_listings("", rows, 10)
    goose = dict(zip([c.heading for c in races.shown_columns], races.cells()[1], strict=True))
    assert (goose["First seat wins"], goose["Nobody wins"]) == ("39.36%", "22.64%")
    assert "38.88%" in lengths.cells()[1] and "One player's" in lengths.caption


def test_a_simulated_race_and_its_difference_have_intervals():
    plain = Board(12, {2: 7, 10: 4}, {"die": 3})
    boards = {"plain": plain, "capture": plain.with_rules(capture=True)}
    tables = side_by_side(boards, RACE._replace(exact_states=0))
    base, row = tables["differences"].itertuples()
    exact = analyse_race(boards["capture"]).mean_turns - analyse_race(plain).mean_turns
    assert (base.method, row.method, row.races) == ("exact", "simulated", 20_000)
    assert "joint chain has" in row.note and not base.note
    margin = (row.delta_minutes_high - row.delta_minutes_low) / 2
    assert 0 < margin < 0.5 and abs(row.delta_minutes - exact) < 2 * margin
    assert list(tables["seats"].win_probability_low.notna()) == [False, False, True, True]


@pytest.fixture
def ladderlab(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        printed = capsys.readouterr()
        return printed.out + printed.err

    return call


def test_compare_gives_a_table_a_figure_and_macros(ladderlab):
    text = ladderlab("compare", "milton-bradley", "--with", "finish=stay", "-o", "out")
    assert "milton-bradley finish=stay" in text and "36.19" in text and "+3.41" in text
    macro = r"\newcommand{\ComparisonMiltonBradleyFinishStayDeltaMean}{+3.41}"
    assert macro in Path("out/numbers.tex").read_text()
    assert Path("out/overlaid.pdf").stat().st_size and Path("out/races.tex").exists()
    rows = json.loads(ladderlab("compare", "store", "boring", "store", "--json"))
    assert [row["board"] for row in rows] == ["store", "boring", "store (3)"]
    assert rows[2]["delta_mean"] == 0
    assert "name another board" in ladderlab("compare", "store", status=1)
    assert "best play in the race" in " ".join(ladderlab("compare", "store", "efron").split())
    assert "--with" in ladderlab("compare", "store", "--with", "finish=late", status=1)


def rewrite(name, change):
    table = read_table(path := Path("results", name))
    facts = {key: value for key, value in table.attrs.items() if key != "format_version"}
    write_table(path, change(table), **facts)


def test_verify_holds_counts_exactly_and_other_figures_to_a_tolerance(ladderlab):
    shutil.copytree(STORED, "results")
    rewrite("boards/garden/exact.parquet", lambda t: t.assign(mean=t["mean"] * (1 + 1e-12)))
    rewrite("mazes/growth.parquet", lambda t: t.assign(seconds=99.5))
    assert "All its tables are reproduced" in ladderlab("verify", STORED.parent)
    assert "garden/exact.parquet: mean is" in ladderlab("verify", STORED, "--tolerance=0", status=1)

    rewrite("boards/garden/simulation.parquet", lambda t: t.assign(games=t.games + 1.0))
    rewrite("claims.parquet", lambda t: t[1:])
    Path("results/examples.parquet").unlink()
    text = ladderlab("verify", STORED, "--tolerance=0.01", status=1)
    assert "simulation.parquet: games is 2501.0 here, 2500 there (row 1)" in text
    assert "claims.parquet: 3 rows here, 4 there" in text
    assert "examples.parquet: not made here" in text
    assert "3 of its tables are not reproduced" in text


def test_verify_goes_on_past_a_damaged_table_and_a_missing_board(ladderlab):
    for copy in ("results", "theirs"):
        shutil.copytree(STORED, copy)
    shutil.rmtree("results/boards/garden")
    Path("theirs/claims.parquet").write_text("cut short")
    text = ladderlab("verify", "theirs", status=1)
    assert "claims.parquet: damaged there" in text
    assert text.count("boards/garden/") == 1 and "more beside it: not made here" in text


def test_compare_says_what_it_assumed(ladderlab):
    Path("bare.csv").write_text("4,17\n13,26")
    text = " ".join(ladderlab("compare", "bare.csv", "store").split())
    assert text.count("Assumed for bare: 100 squares") == 2 and "half a board" in text


def test_verify_refuses_what_could_only_agree(ladderlab):
    shutil.copytree(STORED, "results")
    assert "own results" in ladderlab("verify", ".", status=1)
    assert "holds no tables" in ladderlab("verify", "nowhere", status=1)


def test_a_board_with_choices_races_under_the_policies_that_it_names():
    board = Board(2).with_rules(dice=[[1], [2]])
    race = RACE._replace(policies={"careless": ["random", "best"]})
    best, careless = side_by_side({"best": board, "careless": board}, race)["differences"].iloc
    assert (best.first_seat_wins, careless.first_seat_wins) == pytest.approx((1, 0.5))
    assert "random against best play" in careless.assumed
