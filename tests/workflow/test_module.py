"""ladderlab as a module in a user's own Snakefile."""

import tarfile

import pytest
from project import Project, rules_of

from ladderlab import read_board, simulate

MINE = """
rule mine:
    input: "results/summary.parquet"
    output: "results/boards/mine/exact.parquet"
    shell: "cp {input} {output}"
"""


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """What `init` writes, with each setting in one more layer than the last."""
    project = Project(tmp_path_factory.mktemp("module"))
    project.ladderlab("init")
    project.write("config/config.yaml", "seed: 5\ngames: 1\nshard_games: 1\nturn_cap: 1\nextra: 1")
    module = '{"boards": ["store"], "games": 300, "shard_games": 2, "turn_cap": 2}'
    project.edit("Snakefile", "{}", module)
    project.edit("Snakefile", "rules.all.input,\n", f'"results/boards/mine/exact.parquet",\n{MINE}')
    project.write("over.yaml", "shard_games: 200\nturn_cap: 3")
    project.layers = ["--configfile", "over.yaml", "--config", "turn_cap=40"]
    project.printed = project.snakemake("--cores", "all", *project.layers)
    return project


def test_settings_are_layered_and_the_users_rule_is_the_default(finished):
    played = simulate(read_board("store"), 300, seed=5, shard_games=200, turn_cap=40)
    row = finished.table("boards/mine/exact").iloc[0]
    assert (row.board, row.games, row.simulated_mean) == ("store", 300, played.mean)
    assert not (finished.folder / "results/report.html").exists()
    assert "prune" not in finished.printed  # the user's file is theirs, though it looks like ours
    assert not finished.run(*finished.layers)


def test_the_users_rule_follows_an_edit(finished):
    jobs = finished.run("--dry-run", *finished.layers, "seed=6")
    assert rules_of(jobs) == {"simulate_shards", "compare_simulation", "summarise", "mine"}


def test_pruning_knows_the_boards_of_the_module(finished, tmp_path):
    project = finished.copy_to(tmp_path / "copy")
    project.edit(
        "Snakefile", '"shard_games": 2, "turn_cap": 2', '"shard_games": 200, "turn_cap": 40'
    )
    assert project.ladderlab("prune") == "Nothing is unused.\n"


def test_an_archive_holds_the_config_and_the_boards(finished, tmp_path):
    finished.snakemake("--archive", tmp_path / "study.tar", "--cores", 1)
    with tarfile.open(tmp_path / "study.tar") as archive:
        assert {"Snakefile", "config/config.yaml", "config/boards/store.yaml"} <= {
            *archive.getnames()
        }


@pytest.mark.slow
def test_rules_can_be_renamed_and_changed_beside_an_own_rule_called_all(tmp_path):
    project = Project(tmp_path)
    project.write(
        "Snakefile",
        """
import ladderlab
rule all:
    input: "results/boards/store/exact.parquet", "failing"
module lab:
    snakefile: ladderlab.SNAKEFILE
    config: {"boards": ["store"]}
use rule * from lab as lab_*
use rule analyse_board from lab as lab_analyse_board with:
    threads: 2
rule failing:
    input: "results/boards/store/exact.parquet"
    output: "failing"
    shell: "exit 3"
""",
    )
    output = project.snakemake("--cores", 2, "--logger", "ladderlab", succeeds=False)
    assert project.table("boards/store/exact")["mean"][0] == pytest.approx(43.82096308326311)
    assert output.count("exit 3") == 1


def test_a_wrong_setting_in_the_module_is_named(tmp_path):
    project = Project(tmp_path)
    project.ladderlab("init")
    project.edit("Snakefile", "{}", '{"gaems": 5}')
    last = project.fails().splitlines()[-1]
    assert "the module's config" in last and "did you mean 'games'" in last


def test_a_second_module_is_refused_and_not_given_the_firsts_settings(tmp_path):
    project = Project(tmp_path)
    project.ladderlab("init")
    second = 'module other:\n    snakefile: ladderlab.SNAKEFILE\n    config: {"seed": 2}\n'
    project.edit(
        "Snakefile", "rule everything", f"{second}use rule * from other as x_*\nrule everything"
    )
    assert "loaded twice" in project.fails().splitlines()[-1]
