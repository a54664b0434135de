"""AVX-512, AVX2 and the portable path give the same bits."""

import json
import os
import subprocess
import sys

import pytest
from llvmlite import ir

from ladderlab import Board, simulate
from ladderlab.simulation.instructions import Avx2, Portable
from ladderlab.simulation.llvm import BYTES, I8, LANES, PAIRS
from ladderlab.simulation.processor import NUMBA_SETTINGS, path_for, runnable_paths, vector_path


def results():
    """Totals from both kernels and every way of rolling, over several blocks and cohorts."""
    jumps = {start: (start * 37 + 11) % 99 + 1 for start in range(3, 100, 4)}
    board = Board(100, {start: end for start, end in jumps.items() if start != end})
    variants = [
        (600_001, {"finish": "overshoot"}),
        (40_000, {"finish": "bounce", "die": "2d6", "chain_jumps": True}),
        (40_000, {"die": {0: 0.07, 1: 0.32, 2: 0.34, 5: 0.27}}),
        (10_000, {"extra_roll_on": 6, "enter_on": 6}),
        (10_000, {"die": "3d6", "finish": "overshoot"}),
    ]
    runs = [simulate(board.with_rules(**rules), games, 7) for games, rules in variants]
    return [[run.counts.tolist(), list(run.jump_uses.values()), run.rolls] for run in runs]


@pytest.mark.parametrize("path", ["avx2", "portable"])
def test_a_slower_path_gives_the_same_results(path, pytestconfig):
    if path not in runnable_paths()[1:]:
        pytest.skip(f"this processor has no path faster than {path}")
    cache = {"NUMBA_CACHE_DIR": str(pytestconfig.cache.mkdir(f"numba-{path}"))}
    settings = os.environ | NUMBA_SETTINGS[path] | cache
    printed = subprocess.check_output([sys.executable, __file__], env=settings)
    assert json.loads(printed) == [path, results()]


def test_the_portable_path_has_no_x86_instructions():
    def code(instructions):
        kinds = [I8.as_pointer(), BYTES, ir.VectorType(ir.IntType(1), LANES), PAIRS]
        function = ir.Function(ir.Module(), ir.FunctionType(ir.VoidType(), kinds), "sample")
        builder = ir.IRBuilder(function.append_basic_block())
        address, vector, chosen, pairs = function.args
        instructions.look_up(builder, address, vector)
        instructions.pack(builder, address, vector, chosen)
        instructions.multiply_high(builder, pairs, pairs)
        instructions.add_bits(builder, vector, vector, vector)
        return str(function.module)

    assert "x86" not in code(Portable())
    assert "x86" in code(Avx2())
    assert "bmi" not in code(Avx2())


SKYLAKE = "+avx,+avx2,+avx512f,+avx512bw"


@pytest.mark.parametrize(
    ("features", "path"),
    [
        (f"{SKYLAKE},+avx512vbmi,+avx512vbmi2", "avx512"),
        (f"{SKYLAKE},-avx512vbmi,-avx512vbmi2", "avx2"),
        (f"{SKYLAKE},+avx512vbmi,-avx512vbmi2", "avx2"),
        (f"{SKYLAKE},+avx512vbmi2", "avx2"),
        (f"{SKYLAKE},+avx512vbmi,+avx512vbmi2,-avx512f", "avx2"),
        ("+avx2", "avx2"),
        ("+avx2,-avx", "portable"),
        ("+avx,-avx2", "portable"),
        ("", "portable"),
    ],
)
def test_the_path_follows_the_features(features, path):
    assert path_for("x86_64-unknown-linux-gnu", features) == path
    assert path_for("aarch64-unknown-linux-gnu", features) == "portable"


if __name__ == "__main__":
    print(json.dumps([vector_path(), results()]))
