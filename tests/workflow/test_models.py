"""Models and policies in the config, and the overview of a run."""

import math
import shutil
from pathlib import Path

import pytest
from project import Project
from pytest import approx

from ladderlab import Board, Game, InputError, analyse_race, read_board, read_model, solve_choices
from ladderlab.analysis.game_tables import game_tables, policy_table
from ladderlab.base.sources import local_files
from ladderlab.formats.documents import read_document
from ladderlab.plot.figures.games import best_policy
from ladderlab.plot.styling.style import use_style
from ladderlab.workflow.study import Study
from ladderlab.workflow.tables import write_table
from ladderlab.workflow.verifying import verify


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(text, **files):
        for name, content in files.items():
            Path(f"{name}.py").write_text(content)
        Path("mine.yaml").write_text(f"boards: []\n{text}" if "boards" not in text else text)
        return Study([read_document(Path("mine.yaml"))])

    return read


def test_an_entry_stands_for_each_combination_and_no_model_is_run(study):
    text = "models: [{model: slow.py, vary: {a: [1, 0.5], b: [[2, 3]]}, parameters: {c: x}}, pig]"
    played = study(text, slow="raise SystemExit\ndef game(a, b, *, c): ...").played
    assert list(played) == ["slow-a-1-b-2-3", "slow-a-0-5-b-2-3", "pig"]
    assert played["slow-a-0-5-b-2-3"].given["parameters"] == {"a": 0.5, "b": [2, 3], "c": "x"}
    assert [game.is_drawn for game in played.values()] == [False, False, True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("models: [pigg]", "line 2, models.0: no file 'pigg'.*did you mean 'pig'"),
        ("models: [{model: pig, vary: {gaol: [2]}}]", "vary.gaol: .* did you mean 'goal'"),
        ("models: [{model: pig, vary: {goal: []}}]", "'goal' has no values"),
        ("models: [{model: pig, vary: {goal: 2}, parameters: {goal: 3}}]", "keep one"),
        ("models: [{model: pig, policies: [best, hold_at_2]}]", "policies.1: .*'hold_at_20'"),
        ("models: [pig, {model: hog, name: Pig}]", "models.1: two games are called 'Pig'"),
        ("models: [{model: pig, name: store}]\nboards: [store]", "two games are called 'store'"),
        ("models: [mine.yaml]", "no Python file"),
        ("models: [empty.py]", "empty.py defines no 'game'"),
        ("models: [needy.py]", "needs 'size'"),
        ("models: [importing.py]", "broken.py, line 2: .*make it valid Python"),
        ("boards: [{board: efron, policies: [hold_at_20]}]", "no policy 'hold_at_20'; use one"),
        ("boards: [{board: efron, policies: reply}]", "policies: 'reply' needs a fixed policy"),
    ],
)
def test_a_wrong_entry_is_refused_before_any_job(study, text, message):
    files = {"empty": "", "needy": "def game(size): ...", "broken": "\nx = = 1"}
    with pytest.raises(InputError, match=f"mine.yaml.*{message}"):
        study(text, importing="import broken\ndef game(): ...", **files)


def test_a_model_needs_what_it_imports_and_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    needed = {
        "models/mine.py": "import os, dice.faces as f\ndef game():\n    from cards import deck",
        "models/cards.py": "import mine\ndeck = open('deck.csv')",
        "models/dice/__init__.py": "",
        "models/dice/faces.py": "from . import weights",
        "models/dice/weights.py": "",
        "deck.csv": "",
    }
    for name, text in (needed | {"models/other.py": "", "models/dice/other.py": ""}).items():
        Project(tmp_path).write(name, text)
    assert local_files(Path("models/mine.py")) == set(map(Path, needed))


def test_a_game_with_no_best_play_is_played_unless_that_was_asked_for():
    def pig():
        (game := read_model("pig", goal=20)).max_states = 0
        return game

    row = game_tables(pig(), [], 0, 300, seed=1)["summary"].iloc[0]
    assert (row.method, row.policies, row.races) == ("simulated", "greedy, greedy", 300)
    assert row.first_seat_wins_low < row.first_seat_wins < row.first_seat_wins_high
    assert math.isnan(row.best_against_random) and "There is no best play" in row.note
    with pytest.raises(InputError, match="no policy 'best'"):
        game_tables(pig(), ["best"], 0, 300, seed=1)


def test_a_policy_is_tabulated_and_drawn_by_any_coordinates():
    def moves(left):
        return {take: [(1, left - take)] for take in (1, 3) if take <= left}

    game = Game(4, moves, lambda left: None if left else 0)
    table, _ = policy_table(game, lambda left: {"left": left} if left < 4 else None)
    assert table[["left", "option"]].values.tolist() == [[1, "1"], [2, "1"], [3, "3"]]
    use_style()
    table.attrs = {"title": "Nim", "parameters": {}, "note": ""}
    assert best_policy(table).axes[0].images[0].get_array().tolist() == [[0, 0, 1]]
    with pytest.raises(InputError, match=r"coordinates\(4\) is \{'left': 'x'\}; give a number"):
        policy_table(game, lambda left: {"left": "x"})


CONFIG = """
boards: [small]
models:
  - {model: mine, policies: [reply, random]}
  - {model: piglet, vary: {goal: [2]}}
max_players: 2
excitement_players: 2
races: 100
"""
MINE = """
import sys
import ladderlab
from rules import GOAL

sys.path.append("elsewhere")
from faces import FACES

def game():
    return ladderlab.read_model("pig", goal=GOAL, faces=FACES)
"""


@pytest.mark.slow
def test_the_overview_follows_each_models_own_code(tmp_path):
    project, target = Project(tmp_path), "results/overview.parquet"
    project.write("config/config.yaml", CONFIG)
    project.write("config/boards/small.yaml", "squares: 8")
    project.write("config/models/mine.py", MINE)
    project.write("config/models/rules.py", "GOAL = 20")
    project.write("elsewhere/faces.py", "FACES = 6")
    project.run(target)
    small, mine, piglet = (row for _, row in project.table("overview").iterrows())
    race = analyse_race(Board(8))
    assert (small.mean_turns, small.first_seat_wins) == approx((race.mean_turns, race.seat_wins[0]))
    assert (small.best_against_random, small.decisions) == approx((0.5, 0))
    # From a plain solver, and from Neller and Presser.
    assert mine.first_seat_wins == approx(0.845132957286, abs=1e-8)
    assert (piglet["name"], piglet.first_seat_wins) == ("piglet-goal-2", approx(4 / 7))
    assert (mine.title, piglet.title) == ("Mine", "Piglet, goal 2")

    other = shutil.copytree(tmp_path / "results", tmp_path / "other")
    write_table(other / "games/mine/skill.parquet", project.table("games/mine/skill")[::-1])
    assert list(verify(tmp_path, other, 1e-9).differences) == ["games/mine/skill.parquet"]

    def stale():
        return set(project.run(target, "--dry-run"))

    project.write("config/models/rules.py", "GOAL = 20  # as before")
    project.write("config/models/unused.py", "")
    assert not stale()
    project.write("config/models/rules.py", "GOAL = 10")
    assert stale() == {("analyse_game", "game=mine"), ("tabulate_overview", "")}
    project.write("config/models/rules.py", "GOAL = 20")
    project.write("elsewhere/faces.py", "FACES = 4")
    assert stale() == {("analyse_game", "game=mine"), ("tabulate_overview", "")}


@pytest.mark.slow
def test_stored_layers_are_solved_in_jobs_and_only_a_lost_one_is_solved_again(tmp_path):
    project = Project(tmp_path)
    project.ladderlab("init", "--minimal")
    # Only a layer of a million positions is stored, unless the Snakefile says otherwise.
    small = "import ladderlab.workflow.games\nladderlab.workflow.games.POSITIONS_WORTH_A_JOB = 1\n"
    project.edit("Snakefile", "import ladderlab\n", small)
    project.write("config/config.yaml", "boards: [pair]\nraces: 100")
    project.write(
        "config/boards/pair.yaml", "squares: 5\nrules: {tokens: 2, die: 2, capture: true}"
    )

    def solved():
        jobs = project.run("results/games/pair/summary.parquet")
        return sorted(which.split(", ", 1)[1] for rule, which in jobs if rule == "solve_layer")

    assert solved() == ["most=0, least=0", "most=1, least=0", "most=1, least=1"]
    best = solve_choices(read_board(tmp_path / "config/boards/pair.yaml"), 2)
    first_seat = project.table("games/pair/summary").first_seat_wins[0]
    assert first_seat == pytest.approx(best.seat_wins[0], abs=1e-7)

    (lost,) = tmp_path.glob("results/store/layers/*/1-0.parquet")
    content = lost.read_bytes()
    lost.unlink()
    others = project.stored()
    assert "most=1, least=0" in solved()
    assert lost.read_bytes() == content
    assert others.items() < project.stored().items()  # none of which was written again
    assert not solved()
