"""Best play with several tokens, beside a plain solver in C++ that proves no bound."""

import resource
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ladderlab.base.errors import CheckFailed
from ladderlab.benchmarks.measurement import Measurement, best_seconds
from ladderlab.boards.model import Board
from ladderlab.exact.choices.solution import solve_choices
from ladderlab.formats.files import read_board

PLAIN_SOLVER = Path(__file__).with_name("ur.cpp")
BOARDS = {"ur": ("finkel", 5), "aseb": ("aseb", 4)}
"""The plain solver's name for each, and the tokens."""


def measure() -> Iterator[Measurement]:
    solve_choices(read_board("ur").with_rules(tokens=1))  # which compiles
    for name, (rules, tokens) in BOARDS.items():
        board = read_board(name).with_rules(tokens=tokens)
        seconds, chance = _solved(board)
        plain = _plain_seconds(rules, tokens, chance)
        label = f"{board.title}, {tokens} tokens, proved to 1e-8"
        yield Measurement(label, seconds, "s", plain and plain / seconds, "a plain C++ solver", 2)


def _solved(board: Board) -> tuple[float, float]:
    seconds = best_seconds(lambda: solve_choices(board), repeats=1)
    return seconds, solve_choices(board, 2).seat_wins[0]


def _plain_seconds(rules: str, tokens: int, chance: float) -> float | None:
    """None if there is no compiler."""
    if not (compiler := shutil.which("c++")):
        return None
    with tempfile.TemporaryDirectory() as folder:
        program, options = Path(folder, "ur"), ["-O3", "-std=c++17", "-march=native"]
        subprocess.run([compiler, *options, PLAIN_SOLVER, "-o", program], check=True)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        printed = float(subprocess.check_output([program, rules, str(tokens)]).split()[0])
    if abs(printed - chance) > 1e-8:
        raise CheckFailed(
            f"the first seat wins {chance} of {rules}, but {printed} by {program.name}"
        )
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
