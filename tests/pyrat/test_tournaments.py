"""Tournaments between the shipped bots, which need no engine."""

import subprocess
import sys
from itertools import pairwise

import pytest
from project import Project, rules_of
from scipy.stats import binomtest
from small_mazes import play_match

from ladderlab import InputError, solve_maze
from ladderlab.base.estimate import Estimate
from ladderlab.pyrat.bots import Clusters, Nearest
from ladderlab.pyrat.maze_generator import Recipe, generate_maze
from ladderlab.pyrat.planning import TournamentPlan
from ladderlab.pyrat.positions import moves, play_turn
from ladderlab.pyrat.prover import review_game
from ladderlab.pyrat.tournaments import spec
from ladderlab.pyrat.tournaments.play import play_pair, tournament_tables
from ladderlab.pyrat.tournaments.spec import Conditions, Entrant

SIMPLE = Entrant("clusters"), Entrant("nearest")


def planned(folder, text):
    (folder / "cup.yaml").write_text(text)
    return TournamentPlan(folder / "cup.yaml", lambda name: folder / name, seed=1, turn_cap=500)


def test_the_interval_counts_mazes_and_not_matches():
    shard = play_pair(SIMPLE, Conditions(turn_cap=1), range(10)).to_pandas()
    shard["points"] = ((shard.maze < 7) == (shard.seat == 0)).astype(float)
    best = tournament_tables((("a", rival), shard) for rival in "bc")["standings"].iloc[0]
    assert (best.bot, best.matches, best.rate) == ("a", 20, 0.7)
    expected = binomtest(7, 10).proportion_ci(method="wilson")
    assert (best.rate_low, best.rate_high) == pytest.approx(expected)


def test_shards_join_to_the_same_matches_and_both_sides_agree():
    def tables(*shards):
        played = (play_pair(SIMPLE, Conditions(), mazes).to_pandas() for mazes in shards)
        return tournament_tables((("clusters", "nearest"), shard) for shard in played)

    whole, parts = tables(range(6)), tables(range(4, 6), range(4))
    assert all(whole[name].equals(parts[name]) for name in whole)
    first, second = whole["standings"].itertuples()
    assert (first.wins, first.draws, first.losses) == (second.losses, second.draws, second.wins)
    assert first.wins + first.draws + first.losses == first.mazes == 6
    assert (whole["matches"].moves.str.len() == whole["matches"].turns).all()


def test_a_match_at_the_cap_is_scored_as_it_stands():
    matches = play_pair(SIMPLE, Conditions(turn_cap=20), range(8)).to_pandas()
    assert set(matches.ending) == {"turn_cap"} and set(matches.turns) == {20}
    lead = matches.score - matches.rival_score
    assert list(matches.points) == list((lead > 0) + (lead == 0) / 2)
    assert matches.points.nunique() > 1


def test_the_standings_count_the_matches_that_were_cut_and_mark_their_rates():
    whole = play_pair(SIMPLE, Conditions(), range(7)).to_pandas()
    cap = int(whole.turns.median())
    longer = (whole.turns > cap).sum() // 2
    assert 0 < longer < 7
    capped = play_pair(SIMPLE, Conditions(turn_cap=cap), range(7)).to_pandas()
    for shard, cut in (whole, 0), (capped, longer):
        tables = tournament_tables([(("clusters", "nearest"), shard)])
        assert list(tables["standings"].cut) == list(tables["pairings"].cut) == [cut, cut]
        best = tables["standings"].to_dict("records")[0]
        assert Estimate.from_row(best, "rate").cut == bool(cut)


def test_the_review_finds_the_turns_that_the_full_solver_finds():
    found = 0
    for seed in range(12):
        maze = generate_maze(7, 6, Recipe(seed=seed, cheeses=7, mud=0.1, mud_turns=(2, 4)))
        game, solution = play_match(maze, Clusters(maze), Nearest(maze), 200), solve_maze(maze)
        won = [solution.verdict_at(position).winner == "python" for position in game.positions]
        expected = [turn for turn, pair in enumerate(pairwise(won), 1) if pair == (True, False)]
        review = review_game(game, "python", nodes=10**6)
        assert ([lost.turn for lost in review.lost_wins], review.first_turn) == (expected, 1)
        for lost in review.lost_wins:
            before, found = game.positions[lost.turn - 1], found + 1
            after = [play_turn(maze, before, m, lost.winning) for m in moves(maze, before.rat)]
            assert {solution.verdict_at(position).winner for position in after} == {"python"}
    assert found


def test_a_review_that_runs_out_of_budget_says_how_far_it_got():
    maze = spec.MazeKind().maze(seed=1)
    game = play_match(maze, Clusters(maze), Nearest(maze), 500)
    assert len(game.moves) > review_game(game, "rat", 50).first_turn > 1


def test_a_students_bot_is_keyed_by_its_content(tmp_path, monkeypatch):
    monkeypatch.setattr(spec, "check_engine", lambda who: None)

    def keys(name, source, more=""):
        (tmp_path / name).write_text(source)
        return set(planned(tmp_path, f"bots: [search, {name}, nearest]\n{more}").work)

    first = keys("a.py", "raise SystemExit  # planning must not run this")
    assert keys("z.py", "raise SystemExit  # planning must not run this") == first
    assert len(keys("a.py", "pass") & first) == 1
    assert len(keys("a.py", "pass", "nodes: 5") & keys("a.py", "pass")) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("bots: [search]", "line 1, bots: a tournament of 1 is not possible"),
        ("bots: [search, neerest]", "did you mean 'nearest'"),
        ("bots: [search, Search]", "two bots are called 'search'"),
        ("bots: [search, nearest]\nmazes: 0", "line 2, mazes"),
        ("bots: [search, nearest]\nmaze: {width: 3, height: 3}", "21 cheeses do not fit; use 5"),
        ("bots: [search, nearest]\nmaze: {width: 500, height: 500}", "not a possible size"),
        ("bots: [search, nearest]\nmazes: 1e5\nshard_mazes: 1", "raise 'shard_mazes'"),
        ("mazes: 3", "'bots' is missing"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        planned(tmp_path, text)


def test_planning_imports_no_numpy():
    code = "import sys, ladderlab.pyrat.planning; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.slow
def test_the_stage_plays_only_what_is_new(tmp_path):
    project = Project(tmp_path)
    project.write("own.yaml", "boards: []\ntournaments: [cup.yaml]\nfigures: {formats: [png]}")
    project.write("cup.yaml", "bots: [nearest, clusters]\nmazes: 4\nshard_mazes: 2")
    arguments = "tournaments", "--configfile", "own.yaml"
    assert "plot_tournament" in rules_of(project.run(*arguments))
    before = project.table("tournaments/cup/matches")

    project.write("cup.yaml", "bots: [clusters, nearest]\nmazes: 5\nshard_mazes: 2\nnodes: 7")
    assert [rule for rule, _ in project.run(*arguments)].count("play_matches") == 1
    after = project.table("tournaments/cup/matches")
    assert after[after.maze < 4].reset_index(drop=True).equals(before)
    assert list(project.table("tournaments/cup/standings").mazes) == [5, 5]
    assert "results/store" not in project.ladderlab("prune", "--configfile", "own.yaml")

    first, second, _ = sorted(tmp_path.glob("results/store/*/matches-*"))
    second.write_bytes(first.read_bytes())
    assert f"this is a copy of {first.parent.name}/{first.name}" in project.fails(*arguments)
