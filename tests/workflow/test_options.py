"""What people choose Snakemake for works on ladderlab's rules, or stops with its true reason."""

import os
import sys

import pytest
from project import CHECKOUT, Project, rules_of

from ladderlab import Board, analyse

EXACT, SUMMARY = "results/boards/a/exact.parquet", "results/summary.parquet"
BOARD = "results/boards/a/board.json"
MODULE = "import ladderlab\nmodule lab:\n    snakefile: ladderlab.SNAKEFILE\nuse rule * from lab\n"


def new_project(folder, snakefile=MODULE, **options):
    project = Project(folder, **options)
    project.write("Snakefile", snakefile)
    project.write("profiles/default/config.yaml", "logger: ladderlab")
    project.write("config/config.yaml", "boards: [a]\ngames: 200\nshard_games: 100")
    project.write("config/boards/a.yaml", "squares: 12\nladders: {2: 7}\nsnakes: {10: 4}")
    return project


def changed(project, directives):
    """The quickest rule, with some directives of the user's."""
    project.write("Snakefile", f"{MODULE}use rule write_board from lab with:\n    {directives}\n")
    return project


@pytest.fixture
def project(tmp_path):
    return new_project(tmp_path)


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    project = new_project(tmp_path_factory.mktemp("options") / "study", own_code=True)
    project.run(EXACT)
    return project


@pytest.fixture
def edited(solved, tmp_path):
    """A finished study whose solver has been edited since."""
    project = solved.copy_to(tmp_path / "copy")
    with (project.folder / "code/src/ladderlab/exact/linear.py").open("a") as file:
        file.write("\nEDITED = True\n")
    return project


def test_benchmark_measures_the_job(project):
    changed(project, 'benchmark: "times/{board}.tsv"').run(BOARD)
    heading, figures = (project.folder / "times/a.tsv").read_text().splitlines()
    assert heading.startswith("s\t") and float(figures.split()[0]) > 0
    assert not project.run(BOARD)


def test_tmpdir_is_the_jobs_temporary_folder(project):
    (project.folder / "scratch").mkdir()
    changed(project, f'resources: tmpdir="{project.folder / "scratch"}"').run(BOARD)
    assert list(project.folder.glob("scratch/ladderlab-*/meanings/*"))


def test_envmodules_are_loaded(project):
    project.program("module", 'echo "$@" >> loaded')
    project.program("python", f'exec {sys.executable} "$@"')
    changed(project, 'envmodules: "python/3"').run(BOARD, "--use-envmodules")
    assert "load python/3" in (project.folder / "loaded").read_text()


def with_a_container(project, inside=""):
    project.write("image.sif", "")
    script = f"""
        [[ $1 == --version ]] && echo "apptainer version 1.3.0" && exit
        echo "$@" > contained
        while [[ $1 != *image.sif ]]; do shift; done
        shift; {inside} exec "$@"
    """
    for name in ("singularity", "apptainer"):
        project.program(name, script)
    project.program("python", f'exec {sys.executable} "$@"')
    return changed(project, 'container: "image.sif"')


def test_a_job_runs_in_its_container(project):
    with_a_container(project).run(BOARD, "--sdm", "apptainer")
    assert "write_board.py" in (project.folder / "contained").read_text()


def test_a_container_with_another_ladderlab_is_refused(project, edited):
    with_a_container(project, inside=f"PYTHONPATH={edited.folder / 'code/src'}")
    assert "is not the one that runs it" in project.fails(BOARD, "--sdm", "apptainer")


def test_a_job_runs_in_its_conda_environment(project):
    base = project.folder / "conda"
    (base / "envs/mine/bin").mkdir(parents=True)
    (base / "envs/mine/bin/python").symlink_to(sys.executable)
    project.write("conda/bin/activate", f'echo "$1" >> {base}/used; PATH={sys.prefix}/bin:$PATH')
    project.program(
        "conda",
        f"""
        case $1 in
            --version) echo conda 25.1.0 ;;
            info) echo '{{"conda_prefix": "{base}", "platform": "linux-64"}}' ;;
            config) echo '{{"get": {{"channel_priority": "strict"}}}}' ;;
            *) echo "name: mine" ;;
        esac
        """,
    )
    changed(project, 'conda: "mine"').run(BOARD, "--sdm", "conda")
    assert "mine" in (base / "used").read_text()


def test_the_shipped_environment_has_what_the_package_declares():
    declared = (CHECKOUT / "pyproject.toml").read_text()
    listed = (CHECKOUT / "envs/ladderlab.yaml").read_text().split("dependencies:")[1].split("  - ")
    needed = [line.strip().replace("-base", "") for line in listed[2:]]
    assert len(needed) > 10 and [name for name in needed if f'"{name}"' not in declared] == []


def test_touch_passes_over_an_edit_to_the_code(edited):
    before = (edited.folder / EXACT).stat().st_ino
    assert "its code has changed" in edited.ladderlab("run", EXACT, "--dry-run")
    edited.run(EXACT, "--touch")
    assert not edited.run(EXACT)
    assert (edited.folder / EXACT).stat().st_ino == before


def test_touch_never_passes_one_board_off_as_another(edited):
    edited.edit("config/boards/a.yaml", "10: 4", "10: 5")
    assert f"--touch: {BOARD} was made with other settings" in edited.fails(EXACT, "--touch")
    assert rules_of(edited.run(EXACT, "--dry-run")) == {"write_board", "analyse_board"}


def test_rerun_triggers_choose_what_counts(edited):
    def would_run(triggers, *more):
        return rules_of(
            edited.run(EXACT, "--dry-run", "--rerun-triggers", *triggers.split(), *more)
        )

    assert would_run("mtime code") == {"analyse_board"}
    assert not would_run("mtime", "--config", "fractions=true")
    assert would_run("mtime params", "--config", "fractions=true") == {"analyse_board"}
    edited.edit("config/boards/a.yaml", "10: 4", "10: 5")  # a board's file is an input
    assert would_run("mtime") == {"write_board", "analyse_board"}


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--rerun-triggers", "code"], "add mtime"),
        (["--cache", "write_board"], "leaves out the code that ladderlab's scripts import"),
        (["--immediate-submit", "--notemp"], "skips local rules and checkpoints"),
        (["--default-storage-provider", "near"], "no default storage provider"),
    ],
)
def test_what_cannot_work_stops_with_its_reason_and_makes_nothing(project, options, reason):
    project.environment["SNAKEMAKE_OUTPUT_CACHE"] = str(project.folder)
    project.environment["PYTHONPATH"] = str(project.folder / "plugins")
    project.write("plugins/snakemake_storage_plugin_near/__init__.py", STORAGE_PLUGIN)
    output = project.snakemake(BOARD, "--cores", 1, *options, succeeds=False)
    assert reason in output.splitlines()[-1]
    assert not (project.folder / BOARD).exists()


STORAGE_PLUGIN = """
from snakemake_interface_storage_plugins.storage_object import StorageObjectRead, StorageObjectWrite
from snakemake_interface_storage_plugins.storage_provider import (
    StorageProviderBase, StorageQueryValidationResult,
)
class StorageProvider(StorageProviderBase):
    is_valid_query = classmethod(lambda cls, query: StorageQueryValidationResult(query, True))
    example_queries = classmethod(lambda cls: [])
    rate_limiter_key = default_max_requests_per_second = use_rate_limiter = None
class StorageObject(StorageObjectRead, StorageObjectWrite):
    pass
"""


def test_a_rule_with_no_input_can_be_cached(project):
    fetch = 'rule fetch:\n    output: "data.txt"\n    cache: True\n    shell: "echo 1 > {output}"'
    project.write("Snakefile", MODULE + fetch)
    (project.folder / "cache").mkdir()
    project.environment["SNAKEMAKE_OUTPUT_CACHE"] = str(project.folder / "cache")
    project.run(BOARD, "data.txt", "--cache")
    assert list(project.folder.glob("cache/*"))


def test_workdir_moves_the_results_and_keeps_the_users_config(tmp_path):
    project = new_project(tmp_path, f'workdir: "out"\n{MODULE}')
    assert "shipped default" not in project.ladderlab("run", "exact", "--cores", 1)
    project.folder = tmp_path / "out"
    assert project.table("boards/a/exact")["mean"][0] == analyse(Board(12, {2: 7, 10: 4})).mean
    project.folder = tmp_path
    project.write("config/config.yaml", "boards: [store]")
    project.ladderlab("prune", "--delete")
    assert not (tmp_path / "out" / EXACT).exists()


def test_a_workdir_that_comes_too_late_is_refused(tmp_path):
    assert "put it first" in new_project(tmp_path, f'{MODULE}workdir: "out"\n').fails(BOARD)


def test_a_users_messages_are_shown_and_snakemakes_chatter_is_not(project):
    project.write(
        "Snakefile",
        f"""{MODULE}
onstart:
    logger.info("Off we go")
rule mine:
    input: "{BOARD}"
    output: touch("mine")
    message: "Counting {{input}}"
    run:
        logger.info("Counted")
""",
    )
    # Snakemake itself silences a `run:` block that it gives a process of its own.
    output = project.ladderlab("run", "mine", "--cores", 1, "--force-use-threads")
    assert all(words in output for words in ("Off we go", f"Counting {BOARD}", "Counted")), output
    assert "rule write_board" not in output


def test_delete_all_output_leaves_the_stored_games(project):
    project.run(SUMMARY)
    stored = project.stored()
    project.ladderlab("run", SUMMARY, "--delete-all-output")
    assert not (project.folder / SUMMARY).exists()
    assert "simulate_shards" not in rules_of(project.run(SUMMARY))
    project.run(SUMMARY, "--forcerun", "simulate_shards")
    assert len(stored) == 2 and project.stored() == stored


@pytest.mark.parametrize("forgotten", [False, True])
def test_a_users_rule_is_not_stale_in_a_copy(solved, tmp_path, forgotten):
    project = solved.copy_to(tmp_path / "first")
    mine = f'rule mine:\n    input: "{EXACT}"\n    output: "results/mine.parquet"\n'
    project.write("Snakefile", f'{MODULE}{mine}    shell: "cp {{input}} {{output}}"')
    project.run("mine")
    project.edit("config/boards/a.yaml", "10: 4", "10: 5")
    project.run(EXACT)
    copy = project.copy_to(tmp_path / "second", keep_times=False)
    os.utime(copy.folder / "results/mine.parquet")  # it was copied last
    if forgotten:
        (copy.folder / ".snakemake").rename(tmp_path / "forgotten")
    assert rules_of(copy.run("mine")) == {"mine"}
    assert copy.table("mine")["mean"][0] == analyse(Board(12, {2: 7, 10: 5})).mean


QSUB = """
    echo "${@:1:$#-1}" >> submitted
    id=$(wc -l < submitted)
    if ((id == 1)); then echo 137; else sh "${@: -1}" &> /dev/null; echo $?; fi > ended.$id
    echo $id
"""  # the first job is killed
QUEUES = {
    "pbs": (
        {"qstat": 'echo "  job_state = F"; echo "  Exit_status = $(cat ended.$3)"'},
        ["ncpus=1:mem=500mb -l walltime=3600", "ncpus=1:mem=1000mb -l walltime=7200"],
    ),
    "sge": (
        {"qstat": "exit 1", "qacct": 'echo "failed       0"; echo "exit_status  $(cat ended.$2)"'},
        ["h_vmem=2500M -l h_rt=3600", "h_vmem=3000M -l h_rt=7200"],
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("queue", QUEUES)
def test_a_queue_gets_each_jobs_needs_and_a_killed_job_is_tried_again(project, queue):
    programs, asked = QUEUES[queue]
    for name, script in {"qsub": QSUB, **programs}.items():
        project.program(name, script)
    profile = ["--profile", CHECKOUT / f"config/profiles/{queue}"]
    quick = ["--seconds-between-status-checks=1", "--config", "games=100"]
    project.snakemake("simulation", *profile, *quick)
    submitted = (project.folder / "submitted").read_text().splitlines()
    assert [line.endswith(needs) for line, needs in zip(submitted, asked, strict=True)] == [
        True
    ] * 2
    assert project.table("boards/a/simulation").games[0] == 100
