import json
import os
import subprocess
import sys

import pytest
from project import Project

from ladderlab.cli import main


@pytest.fixture
def ladderlab(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(command, status=0):
        assert main(command.split()) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return call


def test_show_prints_the_exact_figures(ladderlab):
    text = ladderlab("show milton-bradley --players 2")
    for part in (
        "36.193070219 turns",
        "finish overshoot",
        "in 552 ways",
        "50.87%",
        "47.7606 turns",
        "seat gap          1.73%",
        "a game, of up to 63 squares",
    ):
        assert part in text


def test_show_takes_size_and_rules_from_flags_and_says_what_it_assumed(ladderlab, tmp_path):
    (tmp_path / "bare.csv").write_text("from,to\n")
    shown = json.loads(ladderlab("show bare.csv --json --fractions --squares 2 --die [1,2]"))
    assert (shown["mean"], shown["mean_fraction"]) == (2, "2")
    assert "assumed           100 squares; start 0" in ladderlab("show bare.csv")


def test_show_explains_a_board_that_never_ends(ladderlab):
    assert "finished          never" in ladderlab("show store --rule enter_on=7")
    assert json.loads(ladderlab("show store --rule enter_on=7 --json"))["mean"] is None


def test_show_solves_a_choice_of_dice(ladderlab):
    assert json.loads(ladderlab("show efron --json"))["mean"] == pytest.approx(245 / 24)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("show nowhere/a.csv", "no file 'nowhere/a.csv'"),
        ("show store --finish exact", "--rule, finish: 'exact' is not allowed"),
        ("show store --rule capture", "write KEY=VALUE"),
        ("show store --squares 50", "off the board"),
        ("show store --players 0", "--players: cannot race 0 players"),
    ],
)
def test_bad_input_is_one_line(ladderlab, command, message):
    (line,) = ladderlab(command, status=1).splitlines()
    assert message in line


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "mine.yaml: no such file"),
        (b"seed: 1\nboards: [store\n", "mine.yaml, line 3"),
        (b"# nothing yet", "holds no settings"),
        (b"figures: {font: DejaVu Snas}", "no font 'DejaVu Snas' here; did you mean 'DejaVu Sans'"),
        (b"- store", "should be a mapping"),
        ("seed: 2".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_run_explains_a_bad_configfile_before_any_job(tmp_path, content, message):
    if content:
        (tmp_path / "mine.yaml").write_bytes(content)
    output = Project(tmp_path).fails("--configfile", "mine.yaml")
    assert message in output.splitlines()[-1]
    assert "rule " not in output


def test_show_works_on_a_terminal_that_knows_only_ascii(tmp_path):
    project = Project(tmp_path)
    project.environment["PYTHONIOENCODING"] = "ascii"
    assert "43.8209630833 turns" in project.ladderlab("show", "store")


def test_init_never_overwrites(ladderlab, tmp_path):
    ladderlab("init mine")
    (config := tmp_path / "mine/config/config.yaml").write_text("seed: 7")
    assert "already exists" in ladderlab("init mine", status=1)
    assert config.read_text() == "seed: 7"


def test_a_command_gives_blas_one_thread_as_a_job_does():
    program = """
from ladderlab.cli import main
main(["show", "store"])
from threadpoolctl import threadpool_info
print({pool["num_threads"] for pool in threadpool_info()})
"""
    unlimited = {name: value for name, value in os.environ.items() if "NUM_THREADS" not in name}
    printed = subprocess.check_output([sys.executable, "-c", program], env=unlimited, text=True)
    assert printed.endswith("{1}\n")
