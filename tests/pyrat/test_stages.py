"""The course's claims, and the maze and choice stages in the real workflow."""

from pathlib import Path

import pytest
from project import Project

from ladderlab import read_maze
from ladderlab.pyrat.course_claims import course_claims
from ladderlab.pyrat.maze_tables import growth_table

SHIPPED = Path(__file__).parents[2] / "config" / "mazes"


@pytest.mark.slow
def test_the_courses_claims():
    mazes = (read_maze(SHIPPED / f"{name}.yaml") for name in ("4x3-3-cheeses", "15x11-7-cheeses"))
    claims = course_claims(*mazes).set_index("id")
    differing = claims[claims.verdict == "differs"]
    assert list(differing.index) == ["pyrat-stay-out", "pyrat-scores", "pyrat-vertices"]
    assert claims.verdict["pyrat-maximin"] == "consistent"  # five of its leaves are ours
    assert list(differing.computed[1:]) == ["10", "19.4 million"]
    assert f"{19_259_319 + 147_271:,} vertices, of which 147,271" in differing.evidence.iloc[2]
    example = "rat on 3, the python on 5, cheese on 2 and 7 and the score 0–1"
    assert example in differing.evidence.iloc[0]


def test_the_arena_grows_by_its_layers():
    # One cheese has one layer. Two have the first, and three scores for each cheese eaten.
    assert list(growth_table(3, 2, {0.0: 2}, seed=1).vertices) == [36, 7 * 36]


@pytest.mark.slow
def test_a_users_saved_game_and_dice_go_through_the_workflow(tmp_path):
    project = Project(tmp_path)
    project.write("dice.yaml", "squares: 2\nrules: {dice: [[0, 0, 2], [1]]}")
    config = "boards: [dice.yaml]\nmazes: [saved-game]\ngames: 2000\nfigures: {formats: [png]}"
    project.write("own.yaml", config)
    project.run("mazes", "choices", "results/summary.parquet", "--configfile", "own.yaml")

    results = tmp_path / "results"
    summary = project.table("summary").iloc[0]
    assert (summary.board, summary.games, summary.simulated_mean) == ("dice", 2000, 2)
    assert summary.exact_mean == pytest.approx(2)
    review = project.table("mazes/saved-game/review")
    assert (len(review), review.winner.iloc[-1]) == (20, "python")
    assert len(list(results.glob("figures/mazes/saved-game/*.png"))) == 5
    assert len(list(results.glob("figures/choices/dice/*.png"))) == 4
    assert not (results / "mazes/claims.parquet").exists()


def test_a_maze_too_large_stops_the_run_before_any_job(tmp_path):
    project = Project(tmp_path)
    project.write("huge.yaml", "width: 30\nheight: 30\ngenerate: {cheeses: 29}")
    output = project.fails("--config", "boards=[]", "mazes=[huge.yaml]")
    assert "huge.yaml: this arena of" in output
    assert "would fit with" in output
