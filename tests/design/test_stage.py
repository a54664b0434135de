"""The design stage on the real workflow."""

import pytest
from project import Project, rules_of

from ladderlab import Board, InputError, analyse, analyse_excitement, design_board, read_board
from ladderlab.design.brief import Brief
from ladderlab.design.maps import _Side, find_frontier, find_trade_off
from ladderlab.design.tables import boards_in

BRIEF = "squares: 25\njumps: [3, 5]\ntargets: {mean: 12, std: 0}\niterations: 2000\nchains: 1\n"
DESIGNED = "results/designs/small/boards/small-1.yaml"
TARGETS = (
    "results/boards/designed-small/simulation.parquet",
    "results/boards/designed-small/exact.parquet",
    "results/figures/designs/small/boards.png",
)


@pytest.mark.slow
def test_a_brief_becomes_a_board_in_the_pipeline(tmp_path):
    project = Project(tmp_path)
    project.write("config/config.yaml", "briefs: [small]\ngames: 100\nfigures: {formats: [png]}\n")
    project.write("config/briefs/small.yaml", BRIEF)
    output = project.ladderlab("run", *TARGETS, "--cores", 1)

    exact = analyse(read_board(tmp_path / DESIGNED))
    assert project.table("boards/designed-small/exact")["mean"][0] == pytest.approx(exact.mean)
    goals = project.table("designs/small/goals").set_index(["rank", "quantity"])
    assert goals.missed_by[1, "std"] == pytest.approx(exact.std)
    assert f"misses 0 by {exact.std:.3g}" in output

    # The games of a designed board are those of any board like it.
    project.write("config/boards/copy.yaml", (tmp_path / DESIGNED).read_text())
    jobs = project.run("results/boards/copy/simulation.parquet", "-n", "--config", "boards=[copy]")
    assert "compare_simulation" in rules_of(jobs) and "simulate_shards" not in rules_of(jobs)

    project.edit("config/briefs/small.yaml", "chains: 1", "chains: 2")
    jobs = project.run(*TARGETS, "--dry-run")
    assert [job for rule, job in jobs if rule == "anneal_chain"] == ["brief=small, chain=1"]


def test_a_brief_forces_no_map_and_each_map_is_a_target(tmp_path):
    project, maps = Project(tmp_path), {"map_frontier", "map_trade_off"}
    project.write("config/config.yaml", "briefs: [exciting]")
    assert not rules_of(project.run("-n")) & maps
    assert rules_of(project.run("frontier", "-n")) & maps == {"map_frontier"}
    asked = project.run("-n", "--config", "design_maps=[trade_off]")
    assert rules_of(asked) & maps == {"map_trade_off"}


@pytest.mark.slow
def test_the_frontier_brackets_the_published_boards(shipped):
    chaotic = analyse(shipped("chaotic"))
    frontier = find_frontier(seed=1, means=[chaotic.mean])
    lowest, highest = map(analyse, boards_in(frontier, Brief().frame))
    assert list(frontier["std"]) == [lowest.std, highest.std]
    assert lowest.std < chaotic.std < highest.std
    assert [lowest.mean, highest.mean] == pytest.approx([chaotic.mean] * 2, rel=0.005)


@pytest.mark.slow
def test_the_trade_off_brackets_the_classic_board(shipped):
    classic = analyse_excitement(shipped("milton-bradley-47"))
    edges = find_trade_off(seed=1, turns=[classic.mean_turns])
    lowest, highest = map(analyse_excitement, boards_in(edges, Brief().frame))
    assert list(edges.mean_turns) == pytest.approx([lowest.mean_turns, highest.mean_turns])
    assert list(edges.mean_turns) == pytest.approx([classic.mean_turns] * 2, rel=0.05)
    assert lowest.lead_changes < classic.lead_changes < highest.lead_changes


def test_the_trade_off_is_never_below_a_known_board_and_rises_with_length(monkeypatch):
    brief_search = _Side("maximise", first_iterations=1000, steps_at_each_heat=1000)
    monkeypatch.setattr("ladderlab.design.maps._SIDES", {"highest": brief_search})
    ladders = {9: 53, 19: 62, 21: 58, 23: 67, 26: 73, 40: 80, 69: 93, 71: 91}
    snakes = {28: 13, 36: 16, 51: 11, 84: 66, 94: 65, 96: 64, 99: 63}
    known = Board(100, ladders | snakes)
    edge = find_trade_off(1, [40, 50, 60], known=[known])
    assert edge.lead_changes[1] >= analyse_excitement(known).lead_changes - 1e-9
    assert edge.lead_changes.is_monotonic_increasing and edge.mean_turns.is_monotonic_increasing


def test_a_goal_with_no_way_back_is_explained(monkeypatch):
    monkeypatch.setattr("ladderlab.design.random_boards._TRIES", 5)
    with pytest.raises(InputError, match="passes the goal needs a way back"):
        design_board(Brief(squares=25, jumps=1, goal=22, minimise="mean", chains=1))
