"""Whatever a folder has been through, its tables end as those of a run from nothing."""

import json
import os
import random
import shutil
import signal
import time

import pytest
from project import Project

TARGETS = ["results/summary.parquet", "results/boards/a/players.parquet"]
TARGETS += ["results/campaigns/few/dataset.parquet", "results/designs/small/goals.parquet"]
TARGETS += ["results/mine.parquet"]
STEPS = 14
SNAKEFILE = """
import ladderlab
module lab:
    snakefile: ladderlab.SNAKEFILE
use rule * from lab
rule mine:
    input: "results/summary.parquet"
    output: "results/mine.parquet"
    shell: "cp {input} {output}"
"""


class History:
    """A user's files as plain values, and the things that may happen to their folder."""

    def __init__(self, folder, seed):
        self.random, self.project, self.copies = random.Random(seed), Project(folder / "0"), 0
        self.config = {
            "boards": ["a", "b"],
            "briefs": ["small"],
            "campaigns": ["few"],
            "games": 100,
            "shard_games": 100,
            "races": 50,
            "max_players": 2,
            "largest_spinner": 2,
            "excitement_players": 2,
        }
        self.snakes = {"a": 4, "b": 5}
        self.campaign_boards, self.designed_mean = 2, 7
        self.write_to(self.project)

    def write_to(self, project):
        project.write("Snakefile", SNAKEFILE)
        project.write("profiles/default/config.yaml", "rerun-incomplete: true")
        generate = {
            "count": self.campaign_boards,
            "squares": 30,
            "ladders": 1,
            "snakes": 1,
            "length": [3, 9],
        }
        files = {
            "config": self.config,
            "campaigns/few": {"boards": {"generate": generate}, "games": 50, "batch_boards": 2},
            "briefs/small": {
                "squares": 16,
                "jumps": 2,
                "targets": {"mean": self.designed_mean},
                "chains": 1,
                "iterations": 100,
            },
        }
        for name, end in self.snakes.items():
            files[f"boards/{name}"] = {"squares": 12, "ladders": [[2, 7]], "snakes": [[10, end]]}
        for name, content in files.items():
            project.write(f"config/{name}.yaml", json.dumps(content))

    def edit(self):
        """Few values, so that an edit is often the undoing of another."""
        pick = self.random.choice
        self.snakes[pick("ab")] = pick([4, 5, 6])
        key, values = pick(
            [
                ("boards", [["a"], ["a", "b"], ["b", "a"]]),
                ("games", [50, 100, 150]),
                ("seed", [1, 2]),
                ("seconds_per_turn", [10, 60]),
            ]
        )
        self.config[key] = pick(values)
        if pick([True, False]):
            self.campaign_boards, self.designed_mean = pick([1, 2, 3]), pick([7, 9])
        self.write_to(self.project)

    def dry_run(self):
        self.project.run(*TARGETS, "--dry-run", "--config", f"seed={self.random.choice([1, 3])}")

    def run(self):
        self.project.run(*self.random.sample(TARGETS, 2))

    def summarise(self):
        """This leaves the user's own table behind the one that it is made from."""
        self.project.run("results/summary.parquet")

    def kill(self):
        """After a few jobs have written their logs, if there are that many to run."""
        logs = self.project.folder / "results/logs"
        shutil.rmtree(logs, ignore_errors=True)
        jobs = self.random.randint(1, 8)
        with self.project.start("run", *TARGETS, "--cores", 2, start_new_session=True) as process:
            while process.poll() is None and len(list(logs.rglob("*.log"))) < jobs:
                time.sleep(0.01)
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
        shutil.rmtree(self.project.folder / ".snakemake/locks", ignore_errors=True)  # as --unlock

    def copy(self):
        self.copies += 1
        folder = self.project.folder.with_name(str(self.copies))
        self.project = self.project.copy_to(folder, keep_times=False)

    def scramble_times(self):
        for path in sorted(self.project.folder.rglob("*")):
            os.utime(path, (time.time() + self.random.uniform(-1e5, 1e5),) * 2)

    def forget(self):
        shutil.rmtree(self.project.folder / ".snakemake", ignore_errors=True)


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_any_history_ends_as_a_run_from_nothing(tmp_path, seed):
    history = History(tmp_path, seed)
    history.project.run(*TARGETS)
    steps = ["dry_run", "run", "kill", "copy", "scramble_times", "forget", "edit", "edit", "edit"]
    steps += ["summarise"]
    steps += history.random.choices(steps, k=STEPS - len(steps))
    history.random.shuffle(steps)
    for step in steps:
        getattr(history, step)()
    history.project.run(*TARGETS)

    fresh = Project(tmp_path / "fresh")
    history.write_to(fresh)
    fresh.run(*TARGETS)
    expected, found = fresh.tables(), history.project.tables()
    assert len(expected) > 30 and "mine.parquet" in expected
    assert [name for name in expected if not expected[name].equals(found[name])] == [], steps
