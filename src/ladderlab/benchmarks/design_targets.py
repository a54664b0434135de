"""The hard briefs, on three seeds each. A board that misses its mark stops the benchmark."""

import time

from ladderlab.analysis.excitement import analyse_excitement
from ladderlab.base.errors import CheckFailed
from ladderlab.benchmarks.measurement import Measurement
from ladderlab.design.brief import Brief, read_brief
from ladderlab.design.search import design_board
from ladderlab.formats.files import read_board
from ladderlab.formats.locations import PIPELINE

SEEDS = (1, 2, 3)
MAX_SECONDS, MAX_HARD_SECONDS = 20, 60
LEAST_LEAD_CHANGES = 4.3
ANY_TIDY_BOARD = {"targets": {"minutes": 8.69}, "tolerances": {"minutes": 0.17}, "tidy": True}


def _shipped(name: str) -> Brief:
    return read_brief(PIPELINE / "config" / "briefs" / f"{name}.yaml")


def measure() -> list[Measurement]:
    boring = _shipped("boring")
    design_board(boring.changed(iterations=100, chains=1, tolerances={"mean": 45}))  # compiles
    cases = [
        ("chaotic", _shipped("chaotic"), None),
        ("boring", boring, 9.7),
        ("boring at 29.77", boring.changed(targets={"mean": 29.77}), 6.1),
        ("Ponder This", _shipped("ponder-this"), None),
        ("children", _shipped("children"), None),
    ]
    exciting = {
        "exciting": _shipped("exciting"),
        "any tidy board": Brief.parse(ANY_TIDY_BOARD | {"maximise": "lead_changes"}),
    }
    design_board(exciting["any tidy board"].changed(iterations=1000, chains=1))  # compiles
    return [_search(*case, seed) for case in cases for seed in SEEDS] + [
        _exciting(name, brief, seed) for name, brief in exciting.items() for seed in SEEDS
    ]


def _exciting(name: str, brief: Brief, seed: int) -> Measurement:
    """The board is analysed afresh, and its race must be within 2% of the classic's in length."""
    started = time.process_time()
    board = design_board(brief, seed).board
    seconds, found = time.process_time() - started, analyse_excitement(board)
    classic = analyse_excitement(read_board("milton-bradley-47"))
    changes, turns = found.lead_changes, found.mean_turns
    label = f"{name}, seed {seed}: {changes:.2f} lead changes in {turns:.2f} turns"
    if changes < LEAST_LEAD_CHANGES or abs(turns / classic.mean_turns - 1) > 0.02:
        raise CheckFailed(f"{label} misses its mark")
    ratio = MAX_HARD_SECONDS / seconds
    return Measurement(label, seconds, "s", ratio, "the time allowed", target=1)


def _search(name: str, brief: Brief, most_std: float | None, seed: int) -> Measurement:
    started = time.process_time()
    best = design_board(brief, seed)
    seconds = time.process_time() - started
    figures = ", ".join(f"{quantity} {value:.10g}" for quantity, value in best.figures.items())
    label = f"{name}, seed {seed}: {figures}"
    allowed = MAX_HARD_SECONDS if brief.place else MAX_SECONDS
    if best.misses or (most_std and best.figures["std"] > most_std):
        raise CheckFailed(f"{label} misses its mark")
    return Measurement(label, seconds, "s", allowed / seconds, "the time allowed", target=1)
