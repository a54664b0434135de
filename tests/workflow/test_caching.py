"""What runs again after each kind of edit, on the real workflow."""

import os
import shutil
import signal
import time

import pytest
from project import Project, rules_of

from ladderlab import Board, analyse, simulate

CONFIG = """
boards: [small, other]
games: 3000
shard_games: 1000
races: 200
max_players: 2
largest_spinner: 3
figures: {formats: [png]}
"""
SMALL = "squares: 12\nladders: {2: 7, 3: 9}\nsnakes: {10: 4}\n"
SUMMARY = "results/summary.parquet"
DRY = "--dry-run"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("caching") / "my study", own_code=True)
    project.write("config/config.yaml", CONFIG)
    project.write("config/boards/small.yaml", SMALL)
    project.write("config/boards/other.csv", "from,to\n4,14\n")
    project.edit("config/config.yaml", "other]", "{board: other, squares: 16}]")
    project.printed = project.ladderlab("run", "--cores", 2)
    return project


@pytest.fixture
def project(finished, tmp_path):
    return finished.copy_to(tmp_path / "my study")


def test_the_pipeline_gives_what_the_library_gives(finished):
    board, row = Board(12, {2: 7, 3: 9, 10: 4}), finished.table("summary").iloc[0]
    assert (row.board, row.games, row.exact_mean) == ("small", 3000, analyse(board).mean)
    assert row.simulated_mean == simulate(board, 3000, seed=1, shard_games=1000).mean
    assert finished.table("summary").assumed[1].startswith("16 squares")


def test_edits_that_mean_nothing_run_nothing(project):
    assert not project.run()
    project.write(
        "config/boards/small.yaml", "# Mine\nsnakes: {10: 4}\njumps: [[3, 9], [2, 7]]\nsquares: 12"
    )
    project.edit("code/src/ladderlab/base/errors.py", '"""The errors', '# A comment\n\n"""Errors')
    for path in [*project.folder.glob("code/**/*"), *project.folder.glob("config/**/*")]:
        os.utime(path)
    assert not project.run()
    shutil.rmtree(project.folder / ".snakemake")
    assert not project.run()


def test_editing_a_board_runs_its_jobs_and_the_summaries(project):
    project.edit("config/boards/small.yaml", "10: 4", "10: 5")
    jobs = project.run(DRY)
    assert {("analyse_board", "board=small"), ("summarise", "")} <= set(jobs)
    assert not [job for job in jobs if "other" in job[1]]
    assert sum(rule == "simulate_shards" for rule, _ in jobs) == 3


def test_a_new_title_replays_no_game(project):
    project.write("config/boards/small.yaml", SMALL + "title: New")
    assert "simulate_shards" not in rules_of(project.run(DRY))


@pytest.mark.slow
def test_more_games_add_only_new_shards_and_fewer_add_none(project):
    jobs = project.run(SUMMARY, "--config", "games=4e3")
    shards = [wildcards for rule, wildcards in jobs if rule == "simulate_shards"]
    assert len(shards) == 2
    assert all("first=000003" in wildcards for wildcards in shards)
    assert project.table("summary").games.tolist() == [4000, 4000]
    shutil.rmtree(project.folder / ".snakemake")
    assert rules_of(project.run(SUMMARY, "--config", "games=2000")) == {
        "compare_simulation",
        "summarise",
    }
    assert project.table("summary").games.tolist() == [2000, 2000]


@pytest.mark.slow
def test_more_races_add_only_new_shards(project):
    def race(count):
        settings = f"races={count}", "shard_races=200", "stream=2", "boards=[small]"
        jobs = project.run("players", "--config", *settings)
        assert project.table("boards/small/players").races.tolist() == [count] * 2
        return sorted(job.split(", ")[1:] for rule, job in jobs if rule == "simulate_races")

    assert race(200) == [["first=000000", "races=200"]]
    assert race(500) == [["first=000001", "races=200"], ["first=000002", "races=100"]]


@pytest.mark.slow
def test_multinomial_games_are_stored_apart_and_named(project):
    jobs = project.run(SUMMARY, "--config", "method=multinomial", "games=1e15")
    assert sum(rule == "simulate_shards" for rule, _ in jobs) == 2
    row = project.table("summary").iloc[0]
    assert (row.games, row.simulation_method, row.agrees) == (10**15, "multinomial", True)
    assert "simulate_shards" not in rules_of(project.run(SUMMARY, DRY))


TABLE_RULES = {"simulate_shards", "analyse_board", "sweep_jumps", "race_players", "summarise"}


@pytest.mark.parametrize(
    ("module", "again"),
    [
        ("plot/styling/style.py", set()),
        ("exact/linear.py", TABLE_RULES - {"simulate_shards"}),
        ("analysis/sensitivity.py", {"sweep_jumps"}),
        ("simulation/vector_kernel.py", {"race_players", "summarise"}),
    ],
)
def test_editing_code_runs_what_used_it_even_without_snakemakes_records(project, module, again):
    with (project.folder / "code/src/ladderlab" / module).open("a") as file:
        file.write("\nEDITED = True\n")
    shutil.rmtree(project.folder / ".snakemake")
    rules = rules_of(project.run(DRY))
    assert rules
    assert rules & TABLE_RULES == again


def test_an_edit_to_a_drawing_runs_only_the_jobs_that_draw_with_it(project):
    with (project.folder / "code/src/ladderlab/plot/figures/players.py").open("a") as file:
        file.write("\nEDITED = True\n")
    project.edit(
        "code/src/ladderlab/plot/figures/registry.yaml", "How much it helps", "Whether it helps"
    )
    assert rules_of(project.run(DRY)) == {"plot_board", "publish"}


def test_figure_settings_recompute_nothing(project):
    rules = rules_of(project.run(DRY, "--config", "figures={width: 89mm, formats: [pdf, svg]}"))
    assert rules
    assert not rules & TABLE_RULES


@pytest.mark.slow
def test_no_result_is_stale_after_an_edit_and_its_undoing(project):
    before, board = project.table("summary"), project.folder / "config/boards/small.yaml"
    project.edit(board, "10: 4", "10: 5")
    os.utime(board, (0, 0))  # as when an old backup is restored
    shutil.rmtree(project.folder / ".snakemake")
    project.run(SUMMARY)
    assert project.table("summary").exact_mean[0] == analyse(Board(12, {2: 7, 3: 9, 10: 5})).mean

    project.write(board, SMALL)
    shutil.rmtree(project.folder / ".snakemake")
    assert "simulate_shards" not in rules_of(project.run(SUMMARY))
    assert project.table("summary").equals(before)

    shutil.rmtree(project.folder / ".snakemake")
    project.run(SUMMARY, "--config", "boards=[small]")
    assert project.table("summary").board.tolist() == ["small"]


def assert_both_means_follow_the_edit(project):
    project.run(SUMMARY)
    board, row = Board(12, {2: 7, 3: 9, 10: 5}), project.table("summary").iloc[0]
    assert row.exact_mean == analyse(board).mean
    assert row.simulated_mean == simulate(board, 3000, seed=1, shard_games=1000).mean


def contents(project):
    return {p: p.read_bytes() for p in project.folder.glob("results/**/*") if p.is_file()}


def test_a_copy_made_after_an_edit_and_a_dry_run_is_not_stale(project, tmp_path):
    project.edit("config/boards/small.yaml", "10: 4", "10: 5")
    project.run(DRY)
    assert_both_means_follow_the_edit(project.copy_to(tmp_path / "copy", keep_times=False))


def test_a_dry_run_changes_nothing(project):
    before = contents(project)
    project.write("few.yaml", "boards: {generate: {count: 3}}")
    assert project.run(DRY, "--config", "seed=2", "campaigns=[few.yaml]")
    assert contents(project) == before


@pytest.mark.slow
def test_results_dated_in_the_future_are_not_stale(project):
    for path in project.folder.glob("results/**/*"):
        os.utime(path, (time.time() + 8 * 3600,) * 2)
    project.edit("config/boards/small.yaml", "10: 4", "10: 5")
    assert_both_means_follow_the_edit(project)


def test_a_result_that_was_overwritten_is_made_again(project, finished):
    boards = project.folder / "results/boards"
    shutil.copy2(boards / "other/exact.parquet", boards / "small/exact.parquet")
    assert rules_of(project.run(SUMMARY)) == {"analyse_board", "summarise"}
    assert project.table("boards/small/exact").equals(finished.table("boards/small/exact"))


@pytest.mark.slow
def test_neither_a_dry_run_nor_a_refused_one_disturbs_a_live_one(project):
    shutil.rmtree(project.folder / "results/boards")
    with project.start("run", "players", "--cores", 1, start_new_session=True) as live:
        project.wait_for("results/boards/*", live)
        os.killpg(live.pid, signal.SIGSTOP)
        try:
            project.run("players", DRY, "--config", "seconds_per_turn=60")
            assert "--unlock" in project.fails("players", "--config", "seconds_per_turn=60")
        finally:
            os.killpg(live.pid, signal.SIGCONT)
        output = live.communicate()[0]
    assert live.returncode == 0, output
    for board in ("small", "other"):
        races = project.table(f"boards/{board}/players")
        assert list(races.minutes) == pytest.approx(list(races.mean_turns * 10 / 60))


@pytest.mark.slow
def test_a_board_that_left_the_config_is_named_and_kept_until_it_is_pruned(project):
    project.edit("config/config.yaml", ", {board: other, squares: 16}", "")
    project.write("results/boards/other/notes.txt", "mine")
    closing = project.ladderlab("run", SUMMARY, "--cores", 2).split("ladderlab prune")[1]
    assert "results/boards/other, results/figures/other" in closing
    assert "small" not in closing
    assert (project.folder / "results/boards/other/exact.parquet").exists()

    project.ladderlab("prune", "--delete")
    assert [path.name for path in project.folder.glob("results/*/other/*")] == ["notes.txt"]
    assert len(project.shards()) == 3
    assert not project.run(SUMMARY, "simulation", "printouts")


def test_figures_that_are_no_longer_chosen_are_left_over(project):
    project.edit("config/config.yaml", "formats: [png]", "formats: [png], only: [lengths]")
    project.ladderlab("prune", "--delete")
    kept = [path.name for path in project.folder.glob("results/*/small/*.*")]
    assert {name for name in kept if name.endswith((".png", ".gif", ".webp"))} == {
        "lengths.png",
        "lengths.webp",
    }


def test_a_run_is_brief_and_one_with_nothing_to_do_still_says_where_the_report_is(finished):
    report = f"Report: {finished.folder / 'results/report.html'}\n"
    assert len(finished.printed.splitlines()) < 40
    assert "prune" not in finished.printed
    again = finished.ladderlab("run", "--cores", 2)
    assert "Nothing to be done" in again
    assert again.endswith(report) and finished.printed.endswith(report)


def test_a_run_says_when_its_results_were_made_with_other_packages(project):
    (receipt,) = project.folder.glob("results/receipts/summarise/*")
    project.edit(receipt, '"numpy": "', '"numpy": "1.0 or ')
    assert "made with numpy 1.0 or" in project.ladderlab("run", SUMMARY, "--cores", 2)
