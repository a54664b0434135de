"""The course's claims, and the maze and choice stages in the real workflow."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from ladderlab import read_maze
from ladderlab.games.course_claims import course_claims
from ladderlab.games.maze_tables import growth_table

SHIPPED = Path(__file__).parents[2] / "config" / "mazes"


def run(folder, config, *targets):
    (folder / "own.yaml").write_text(config)
    command = [sys.executable, "-c", "from ladderlab.cli import main; main()", "run", *targets]
    options = ["--cores", "1", "--configfile", "own.yaml"]
    return subprocess.run([*command, *options], cwd=folder, capture_output=True, text=True)


def test_the_courses_claims():
    mazes = (read_maze(SHIPPED / f"{name}.yaml") for name in ("4x3-3-cheeses", "15x11-7-cheeses"))
    claims = course_claims(*mazes).set_index("id")
    differing = claims[claims.verdict == "differs"]
    assert list(differing.index) == ["pyrat-stay-out", "pyrat-scores", "pyrat-vertices"]
    assert list(differing.computed[1:]) == ["10", "19.4 million"]
    assert f"{19_259_319 + 147_271:,} vertices, of which 147,271" in differing.evidence.iloc[2]
    example = "rat on 3, the python on 5, cheese on 2 and 7 and the score 0–1"
    assert example in differing.evidence.iloc[0]


def test_the_arena_grows_by_its_layers():
    # One cheese has one layer. Two have the first, and three scores for each cheese eaten.
    assert list(growth_table(3, 2, {0.0: 2}, seed=1).vertices) == [36, 7 * 36]


def test_a_users_saved_game_and_dice_go_through_the_workflow(tmp_path):
    (tmp_path / "dice.yaml").write_text("squares: 2\nrules: {dice: [[0, 0, 2], [1]]}")
    config = "boards: [dice.yaml]\nmazes: [saved-game]\ngames: 2000\nfigures: {formats: [png]}"
    done = run(tmp_path, config, "mazes", "choices", "results/summary.parquet")
    assert done.returncode == 0, done.stderr

    results = tmp_path / "results"
    summary = pd.read_parquet(results / "summary.parquet").iloc[0]
    assert (summary.board, summary.games, summary.simulated_mean) == ("dice", 2000, 2)
    assert summary.exact_mean == pytest.approx(2)
    review = pd.read_parquet(results / "mazes/saved-game/review.parquet")
    assert (len(review), review.winner.iloc[-1]) == (20, "python")
    assert len(list(results.glob("figures/mazes/saved-game/*.png"))) == 4
    assert len(list(results.glob("figures/choices/dice/*.png"))) == 4
    assert not (results / "mazes/claims.parquet").exists()


def test_a_maze_too_large_stops_the_run_before_any_job(tmp_path):
    (tmp_path / "huge.yaml").write_text("width: 30\nheight: 30\ngenerate: {cheeses: 29}")
    done = run(tmp_path, "boards: []\nmazes: [huge.yaml]")
    assert done.returncode == 1
    assert "huge.yaml: this arena of" in done.stderr
    assert "would fit with" in done.stderr
    assert "Traceback" not in done.stderr
