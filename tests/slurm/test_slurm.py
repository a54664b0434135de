"""The workflow on a real Slurm. `with-slurm.sh` starts one."""

import os
import subprocess
import time

import pytest
from project import CHECKOUT, Project

pytestmark = pytest.mark.slurm

CONFIG = """
boards: [store]
games: 2e6
shard_games: 1e6
races: 1000
max_players: 2
campaigns: [few]
tournaments: [duel]
"""
CAMPAIGN = "boards: {generate: {count: 10}, vary: {snakes: [2, 4]}}\nplayers: [1, 2]\n"
TOURNAMENT = "bots: [nearest, clusters]\nmazes: 4\n"
TARGETS = [
    "results/summary.parquet",
    "results/boards/store/players.parquet",
    "results/campaigns/few/dataset.parquet",
    "results/tournaments/duel/standings.parquet",
]
SUBMITTED = 5  # two shards of games, one of races, one of matches, and a batch
ON_THIS_CLUSTER = [
    *("--profile", CHECKOUT / "config/profiles/slurm"),
    *("--default-resources", "slurm_partition='all'", "mem_mb_per_cpu=10"),
    "--slurm-no-account",
    "--slurm-init-seconds-before-status-checks=2",
    "--seconds-between-status-checks=2",
]
# This cluster keeps no accounts, so squeue answers in the words of sacct.
SACCT = """
squeue --noheader --states=all --format='%i|%T' | sed 's/CANCELLED/CANCELLED by 1000/'
"""


def jobs(states, shown="%i"):
    command = ["squeue", "--noheader", "--noconvert", f"--format={shown}", f"--states={states}"]
    return subprocess.check_output(command, text=True).split()


def set_partition(state):
    subprocess.check_call(["scontrol", "update", "PartitionName=all", f"State={state}"])


def wait_until_queued(count, process):
    give_up = time.monotonic() + 120
    while len(jobs("PENDING")) < count:
        assert time.monotonic() < give_up, jobs("PENDING", "%k")
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.1)


@pytest.fixture
def cluster(tmp_path):
    """A project whose jobs wait in the queue until the partition is put up."""
    assert os.uname().nodename == "localhost", "run this with with-slurm.sh"
    project = Project(tmp_path / "cluster")
    project.program("sacct", SACCT)
    set_partition("DOWN")
    yield project
    subprocess.check_call(["scancel", "--state=PENDING", "--partition=all"])


def test_despite_an_edit_and_a_cancelled_job_the_tables_equal_a_local_runs(tmp_path, cluster):
    local, over = Project(tmp_path / "local"), ["--configfile", "over.yaml"]
    for project in (local, cluster):
        project.write("config/config.yaml", CONFIG)
        project.write("config/campaigns/few.yaml", CAMPAIGN)
        project.write("config/tournaments/duel.yaml", TOURNAMENT)
        project.write("over.yaml", "seed: 2")
    local.run(*TARGETS, *over)

    arguments = [*TARGETS, *over, *ON_THIS_CLUSTER, "--slurm-status-command=sacct"]
    with cluster.start("run", *arguments) as process:
        try:
            wait_until_queued(SUBMITTED, process)
            cluster.write("config/config.yaml", "boards: [boring]")
            cluster.write("config/campaigns/few.yaml", "boards: [half typed")
            cluster.write("over.yaml", "seed: 3")
            subprocess.check_call(["scancel", cancelled := jobs("PENDING")[0]])
            set_partition("UP")
            output = process.communicate(timeout=240)[0]
        finally:
            process.kill()
    assert process.returncode == 0, output

    assert cancelled in jobs("CANCELLED") and len(jobs("COMPLETED")) == SUBMITTED
    tables = [path.relative_to(local.folder) for path in local.folder.glob("results/**/*.parquet")]
    assert len(tables) > 10
    for table in tables:
        assert (cluster.folder / table).read_bytes() == (local.folder / table).read_bytes(), table


def test_jobs_ask_for_what_they_need_whatever_the_login_node_or_a_default_has(cluster):
    cluster.write("config/config.yaml", "mazes: [huge.yaml]")
    cluster.write("huge.yaml", "width: 15\nheight: 11\ngenerate: {cheeses: 21}")
    with cluster.start("run", "benchmark", "mazes", *ON_THIS_CLUSTER) as process:
        try:
            wait_until_queued(2, process)
            asked = jobs("PENDING", "%C,%m")
        finally:
            process.kill()
    processors, memory = zip(*(job.split(",") for job in asked), strict=True)
    assert processors == ("1", "1")
    assert max(int(amount.removesuffix("M")) for amount in memory) > 100_000


def test_a_partition_that_snakemake_would_evaluate_is_named(cluster):
    options = ["--profile", CHECKOUT / "config/profiles/slurm", "--slurm-no-account"]
    output = cluster.fails("simulation", *options, "--default-resources", "slurm_partition=all")
    assert "slurm_partition='all'" in output
