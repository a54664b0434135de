"""Each processor gets its own path's instructions, and one module knows Numba's private names."""

import re
from pathlib import Path

import pytest
from llvmlite import binding, ir

import ladderlab
from ladderlab.simulation.instructions import (
    BYTES,
    I8,
    LANES,
    PAIRS,
    Avx2,
    Neon,
    Portable,
    path_for,
    write,
)


def code(instructions):
    """A module that uses each operation."""
    kinds = [I8.as_pointer(), BYTES, ir.VectorType(ir.IntType(1), LANES), PAIRS]
    function = ir.Function(ir.Module(), ir.FunctionType(ir.VoidType(), kinds), "sample")
    builder = ir.IRBuilder(function.append_basic_block())
    address, vector, chosen, pairs = function.args
    for look_up in (instructions.look_up, instructions.look_up_row, instructions.look_up_wide):
        vector = look_up(builder, address, vector)
    instructions.pack(builder, address, vector, chosen)
    write(builder, address, instructions.multiply_high(builder, pairs, pairs))
    instructions.add_bits(builder, vector, vector, vector)
    builder.ret_void()
    return str(function.module)


def test_the_portable_path_has_no_x86_instructions():
    assert "x86" not in code(Portable())
    assert "x86" in code(Avx2())
    assert "bmi" not in code(Avx2())


def test_the_neon_path_compiles_for_arm():
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    arm = binding.Target.from_triple("aarch64-unknown-linux-gnu").create_target_machine()
    assembly = arm.emit_assembly(binding.parse_assembly(code(Neon())))
    assert {"tbl", "tbx"} <= set(assembly.split())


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


def test_arm_has_neon_unless_it_is_turned_off():
    assert path_for("aarch64-unknown-linux-gnu", "+neon,+sve") == "neon"
    assert path_for("arm64-apple-darwin24", "") == "neon"
    assert path_for("aarch64-unknown-linux-gnu", "-neon") == "portable"
    assert path_for("powerpc64le-unknown-linux-gnu", "+avx2") == "portable"


def test_only_one_module_uses_numbas_private_names():
    root = Path(ladderlab.__file__).parent
    private = re.compile(
        r"numba\.(core|np|cpython|_)|from numba import .*\bcore\b|get_compile_result|targetoptions"
    )
    users = [path for path in root.rglob("*.py") if private.search(path.read_text("utf-8"))]
    assert users == [root / "base/compiled.py"]
