"""The `ladderlab` command."""

import argparse
import codecs
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ladderlab import __version__
from ladderlab.base.errors import InputError
from ladderlab.cli.project import init, prune, run

# Each command imports what it needs when it runs, so that the others start at once.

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
        options = vars(_parser().parse_args(arguments))
        return options.pop("command")(**options) or 0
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

    def add(command: object) -> argparse.ArgumentParser:
        name, purpose = command.__name__, command.__doc__  # type: ignore[attr-defined]
        subparser = commands.add_parser(name, help=purpose, description=purpose)
        subparser.set_defaults(command=command)
        return subparser

    starting = add(init)
    starting.add_argument("folder", nargs="?", type=Path, default=Path())
    starting.add_argument("--minimal", action="store_true", help="one board, which takes seconds")
    add(run)

    showing = add(show)
    _add_board_arguments(showing, count="*")
    showing.add_argument("--model", metavar="FILE.py", help="a game in Python, or a shipped one")
    for flag, name, value, purpose in (
        ("--set", "settings", "KEY=VALUE", "a parameter of the model; may be repeated"),
        ("--policy", "policies", "NAME", "best, reply, greedy, random or the model's; by seat"),
    ):
        showing.add_argument(
            flag, dest=name, action="append", default=[], metavar=value, help=purpose
        )
    for flag, value, purpose in (
        (
            "--position",
            "'0,3/0,11'",
            "each seat's tokens by square: give best play's options there",
        ),
        ("--seat", "N", "the seat to move in that position, from 0"),
        ("--roll", "N", "its roll; without it, every roll"),
        ("--threads", "N", "to solve that position's board in"),
    ):
        showing.add_argument(flag, metavar=value, help=purpose)
    showing.add_argument("--json", dest="as_json", action="store_true", help="print JSON")
    showing.add_argument("--fractions", action="store_true", help="add exact fractions")
    showing.add_argument(
        "--matrix",
        dest="matrices",
        action="append",
        default=[],
        metavar="NAME",
        help="print only P, Q, R, N or B of one turn; may be repeated",
    )
    showing.add_argument("--latex", action="store_true", help="print those matrices as LaTeX")
    showing.add_argument("--players", metavar="N", help="add a race of N players")
    showing.add_argument("--seconds-per-turn", type=float, default=10.0, metavar="S")

    converting = add(convert)
    _add_board_arguments(converting)
    converting.add_argument(
        "-o", "--output", type=Path, metavar="BOARD.yaml", help="where to write; without it, print"
    )
    converting.add_argument("--force", action="store_true", help="replace a file that is there")

    comparing = add(compare)
    _add_board_arguments(comparing, "the baseline, and then the others")
    comparing.add_argument(
        "--with",
        dest="rule_sets",
        action="append",
        nargs="+",
        default=[],
        metavar="KEY=VALUE",
        help="also compare each board under these rules; may be repeated",
    )
    comparing.add_argument("--players", type=int, default=2, metavar="N", help="in the race")
    comparing.add_argument("--seconds-per-turn", type=float, default=10.0, metavar="S")
    comparing.add_argument("--json", dest="as_json", action="store_true", help="print JSON")
    comparing.add_argument(
        "-o", "--output", type=Path, metavar="FOLDER", help="write tables, a figure and macros"
    )

    verifying = add(verify)
    verifying.add_argument("other", type=Path, metavar="OTHER_RESULTS")
    verifying.add_argument("--results", type=Path, default=Path("results"), help="this run's")
    verifying.add_argument("--tolerance", type=float, default=1e-9, help="for all but counts")

    editing = add(edit)
    editing.add_argument("board", nargs="?", metavar="BOARD", help="a name, or a file to open")
    editing.add_argument("--port", type=int, metavar="N", help="0 takes any that is free")
    editing.add_argument(
        "--no-browser", dest="browser", action="store_false", help="only print the address"
    )

    pruning = add(prune)
    pruning.add_argument("--delete", action="store_true", help="delete them, not just list them")
    pruning.add_argument(
        "--configfile",
        dest="configfiles",
        action="extend",
        nargs="+",
        type=Path,
        default=[],
        metavar="FILE",
        help="other configs whose results and games are to be kept",
    )
    return parser


def _add_board_arguments(
    parser: argparse.ArgumentParser, several: str = "files to join", count: str = "+"
) -> None:
    parser.add_argument(
        "files",
        nargs=count,
        metavar="BOARD",
        help=f"a file, or a name in config/boards; if several, {several}",
    )
    parser.add_argument("--shape", help="force one reading of the file, such as pairs")
    parser.add_argument("--squares", metavar="N", help="the size, for a file of bare jumps")
    parser.add_argument(
        "--rule",
        dest="rules",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="set any rule, such as finish=bounce or extra_roll_on=6; may be repeated",
    )
    for rule in ("start", "finish", "die"):
        parser.add_argument(
            f"--{rule}",
            dest="rules",
            action="append",
            type=f"{rule}={{}}".format,
            metavar="VALUE",
            help=f"short for --rule {rule}=VALUE",
        )


def show(as_json: bool, matrices: list[str], latex: bool, **options: Any) -> None:
    """Print the figures of a board or a model."""
    from ladderlab.cli.show import as_json_text, as_text, gather, matrices_text

    printed: list[str] = []

    def print_rest(figures: dict[str, Any]) -> None:
        lines = as_text(figures).split("\n")
        print(*lines[len(printed) :], sep="\n", flush=True)
        printed[:] = lines

    if matrices or latex:
        print(matrices_text(matrices or ["P"], latex, as_json, **options))
    elif as_json:
        print(as_json_text(gather(**options)))
    else:
        print_rest(gather(**options, preview=print_rest))


def convert(output: Path | None, force: bool, **options: object) -> None:
    """Write a board, from files of any shape, as clean YAML or JSON."""
    from ladderlab.cli.boards import convert_board, named_board

    print(convert_board(named_board(**options), output, force), end="")  # type: ignore[arg-type]


def compare(**options: Any) -> None:
    """Set boards or rules side by side, against the first."""
    from ladderlab.cli.compare import compare_boards

    print(compare_boards(**options))


def verify(other: Path, results: Path, tolerance: float) -> int:
    """Check that this run's tables reproduce another's."""
    from ladderlab.cli.verify import verify_results

    text, agree = verify_results(other, results, tolerance)
    print(text)
    return 0 if agree else 1


def edit(board: str | None, port: int | None, browser: bool) -> None:
    """Draw and change a board in the browser."""
    from ladderlab.editor.server import serve

    serve(board, port, browser)
