"""The `ladderlab` command."""

import argparse
import codecs
import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from ladderlab import __version__
from ladderlab.base.errors import InputError
from ladderlab.cli.project import run

_COMMANDS = {
    "init": ("project", "Write a Snakefile and a config, with example boards, to start from."),
    "run": ("project", "Run the pipeline in the current folder. It takes Snakemake's options."),
    "show": ("show", "Print the figures of a board or a model."),
    "convert": ("boards", "Write a board, from files of any shape, as clean YAML or JSON."),
    "compare": ("compare", "Set boards or rules side by side, against the first."),
    "verify": ("project", "Check that this run's tables reproduce another's."),
    "edit": ("project", "Draw and change a board in the browser."),
    "prune": ("project", "List the results and stored games that no config uses any more."),
}
"""The module that has a function of each name, which is imported only if that is to run."""

_IN_ASCII = {"≈": "~", "±": "+/-", "−": "-", "–": "-", "→": "->"}


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    """What to print for letters that the locale lacks. A number must keep its mark and its sign."""
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return "".join(_IN_ASCII.get(letter, "?") for letter in lacking), error.end


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and give its exit status."""
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    if arguments[:1] != ["run"]:  # whose user's rules may want other settings
        os.environ.pop("NUMBA_DISABLE_JIT", None)
        # As for a job, and before NumPy is imported. Threads of BLAS crawl on a busy machine.
        os.environ.setdefault("OMP_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        codecs.register_error("stand_in", _stand_in)
        sys.stdout.reconfigure(errors="stand_in")
    try:
        if arguments[:1] == ["run"]:  # its options are Snakemake's, so they are not parsed here
            run(arguments[1:])
        asked = _parser().parse_args(arguments)
        module, _ = _COMMANDS[asked.command]
        return getattr(import_module(f"ladderlab.cli.{module}"), asked.command)(asked) or 0
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except BrokenPipeError:  # the reader, such as `head`, has all it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(f"error: {error.filename}: {error.strerror}; check the path", file=sys.stderr)
        return 1
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("ladderlab", description="Analyse and design race games.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    adders = {}
    for name, (_, purpose) in _COMMANDS.items():
        subparser = commands.add_parser(name, help=purpose, description=purpose)
        subparser.set_defaults(command=name)
        adders[name] = subparser.add_argument

    add = adders["init"]
    add("folder", nargs="?", type=Path, default=Path())
    add("--minimal", action="store_true", help="one board, which takes seconds")

    _add_board_arguments(add := adders["show"], count="*")
    add("--model", metavar="FILE.py", help="a game in Python, or a shipped one")
    add("--set", **_list_of("settings", "KEY=VALUE", "a parameter of the model"))
    policies = "best, reply, greedy, random or the model's"
    add("--policy", **_list_of("policies", "NAME", policies, "by seat"))
    position = "each seat's tokens by square: give best play's options there"
    add("--position", metavar="'0,3/0,11'", help=position)
    add("--seat", metavar="N", help="the seat to move in that position, from 0")
    add("--roll", metavar="N", help="its roll; without it, every roll")
    add("--threads", metavar="N", help="to solve that position's board in")
    add("--json", action="store_true", help="print JSON")
    add("--fractions", action="store_true", help="add exact fractions")
    add("--matrix", **_list_of("matrices", "NAME", "print only P, Q, R, N or B of one turn"))
    add("--latex", action="store_true", help="print those matrices as LaTeX")
    add("--players", metavar="N", help="add a race of N players")
    add("--seconds-per-turn", type=float, default=10.0, metavar="S")

    _add_board_arguments(add := adders["convert"])
    add("-o", "--output", type=Path, metavar="BOARD.yaml", help="where to write; without it, print")
    add("--force", action="store_true", help="replace a file that is there")

    _add_board_arguments(add := adders["compare"], "the baseline, and then the others")
    rule_sets = _list_of("rule_sets", "KEY=VALUE", "also compare each board under these rules")
    add("--with", nargs="+", **rule_sets)
    add("--players", type=int, default=2, metavar="N", help="in the race")
    add("--seconds-per-turn", type=float, default=10.0, metavar="S")
    add("--json", action="store_true", help="print JSON")
    add("-o", "--output", type=Path, metavar="FOLDER", help="write tables, a figure and macros")

    add = adders["verify"]
    add("other", type=Path, metavar="OTHER_RESULTS")
    add("--results", type=Path, default=Path("results"), help="this run's")
    add("--tolerance", type=float, default=1e-9, help="for all but counts")

    add = adders["edit"]
    add("board", nargs="?", metavar="BOARD", help="a name, or a file to open")
    add("--port", type=int, metavar="N", help="0 takes any that is free")
    add("--no-browser", dest="browser", action="store_false", help="only print the address")

    add = adders["prune"]
    add("--delete", action="store_true", help="delete them, not just list them")
    kept = "other configs whose results and games are to be kept"
    add("--configfile", action="extend", nargs="+", type=Path, metavar="FILE", help=kept)
    return parser


def _add_board_arguments(add: Callable, several: str = "files to join", count: str = "+") -> None:
    named = f"a file, or a name in config/boards; if several, {several}"
    add("files", nargs=count, metavar="BOARD", help=named)
    add("--shape", help="force one reading of the file, such as pairs")
    add("--squares", metavar="N", help="the size, for a file of bare jumps")
    any_rule = "set any rule, such as finish=bounce or extra_roll_on=6"
    add("--rule", **_list_of("rules", "KEY=VALUE", any_rule))
    for rule in ("start", "finish", "die"):
        short, spelt_out = f"short for --rule {rule}=VALUE", f"{rule}={{}}".format
        add(f"--{rule}", dest="rules", action="append", type=spelt_out, metavar="VALUE", help=short)


def _list_of(name: str, value: str, purpose: str, how: str = "may be repeated") -> dict[str, Any]:
    """The settings of a flag that adds to a list each time that it is given."""
    told = f"{purpose}; {how}"
    return {"dest": name, "action": "append", "default": [], "metavar": value, "help": told}
