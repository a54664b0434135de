"""The vector operations in LLVM code, for AVX-512, AVX2, NEON and any other processor.

Each of those is a path. `Portable` says what each operation means, and the others give the same
bits, faster.
"""

from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import Literal, TypeAlias

from llvmlite import ir

from ladderlab.base.compiled import cgutils, target_processor

Path = Literal["avx512", "avx2", "neon", "portable"]

NUMBA_SETTINGS: dict[Path, dict[str, str]] = {
    "avx2": {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2"},
    "portable": {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""},
}
"""Environment variables that hold a new process to one of the slower paths."""

_SLOWER: dict[Path, tuple[Path, ...]] = {"avx512": ("avx2", "portable"), "avx2": ("portable",)}
_AVX2 = {"avx", "avx2"}
_AVX512 = _AVX2 | {"avx512f", "avx512bw", "avx512vbmi", "avx512vbmi2"}


@cache
def vector_path() -> Path:
    """The path for the processor that Numba compiles for, which need not be the one it runs on.

    Numba's cache is keyed on the same target, so code for one path is never loaded for another.
    """
    return path_for(*target_processor())


def runnable_paths() -> tuple[Path, ...]:
    """The path in use, and then each slower one."""
    return (vector_path(), *_SLOWER.get(vector_path(), ()))


def path_for(triple: str, features: str) -> Path:
    """The best path for an LLVM target triple and a feature list such as `+avx2,-avx512f`."""
    if triple.split("-")[0] in ("aarch64", "arm64"):  # all have NEON, though macOS lists nothing
        return "portable" if "-neon" in features else "neon"
    if not triple.startswith("x86_64"):
        return "portable"
    signs = {feature[1:]: feature[0] for feature in features.replace(" ", "").split(",") if feature}

    def has(best: str, needed: set[str]) -> bool:
        """A feature brings those that it needs, unless one of them is turned off."""
        return signs.get(best) == "+" and all(signs.get(name) != "-" for name in needed)

    if has("avx512vbmi", _AVX512) and has("avx512vbmi2", _AVX512):
        return "avx512"
    return "avx2" if has("avx2", _AVX2) else "portable"


LANES = 64
ROW = 16
"""The entries in the smallest table, which one shuffle can index on any processor."""
I8, I32, I64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)
BYTES = ir.VectorType(I8, LANES)
PAIRS = ir.VectorType(ir.IntType(16), LANES // 2)
WORDS = ir.VectorType(I64, LANES // 8)

Builder: TypeAlias = ir.IRBuilder
Value: TypeAlias = ir.Value


def repeated(value: int, kind: ir.VectorType = BYTES) -> Value:
    return ir.Constant(kind, [value] * kind.count)


def spread(builder: Builder, number: Value, kind: ir.VectorType = BYTES) -> Value:
    """A number that is known only at run time, in every lane."""
    first = builder.insert_element(repeated(0, kind), builder.trunc(number, kind.element), I32(0))
    return pick(builder, [0] * kind.count, first)


def call(builder: Builder, name: str, result: ir.Type, *arguments: Value) -> Value:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def pick(builder: Builder, lanes: Iterable[int], first: Value, second: Value = None) -> Value:
    """The given lanes of one vector, or of two laid end to end."""
    order = list(lanes)
    chosen = ir.Constant(ir.VectorType(I32, len(order)), order)
    return builder.shuffle_vector(first, first if second is None else second, chosen)


def read(builder: Builder, address: Value, offset: int = 0, lanes: int = LANES) -> Value:
    pointer = builder.gep(address, [I64(offset)])
    return builder.load(builder.bitcast(pointer, ir.VectorType(I8, lanes).as_pointer()), align=1)


def write(builder: Builder, address: Value, value: Value) -> None:
    builder.store(value, builder.bitcast(address, value.type.as_pointer()), align=1)


def has_bit(builder: Builder, vector: Value, bit: int) -> Value:
    masked = builder.and_(vector, repeated(1 << bit, vector.type))
    return builder.icmp_unsigned("!=", masked, repeated(0, vector.type))


def count(builder: Builder, chosen: Value) -> Value:
    return builder.ctpop(builder.bitcast(chosen, I64))


_TBL = "llvm.aarch64.neon.tbl1.v16i8"


class Portable:
    """Plain LLVM code, which any processor can run."""

    mask_type = BYTES

    def to_mask(self, builder: Builder, flags: Value) -> Value:
        """A comparison's 64 bits, in the form that is kept: bytes of all ones or all zeros.

        Without mask registers, LLVM carries a vector of bits across a branch as 64 scalars. The
        fence costs nothing, and stops it from turning the bytes back into bits.
        """
        floats = builder.bitcast(builder.sext(flags, BYTES), ir.VectorType(ir.FloatType(), 16))
        fenced = call(builder, "llvm.arithmetic.fence.v16f32", floats.type, floats)
        return builder.bitcast(fenced, BYTES)

    def to_flags(self, builder: Builder, mask: Value) -> Value:
        return builder.icmp_signed("<", mask, repeated(0))

    def look_up(self, builder: Builder, table: Value, index: Value) -> Value:
        """The entries of a table of 128 bytes, at the low seven bits of each lane."""
        lanes = _in_memory(builder, builder.and_(index, repeated(127)))
        with cgutils.for_range(builder, I64(LANES)) as loop:
            lane = builder.gep(lanes, [loop.index])
            entry = builder.gep(table, [builder.zext(builder.load(lane), I64)])
            builder.store(builder.load(entry), lane)
        return read(builder, lanes)

    def look_up_row(self, builder: Builder, table: Value, index: Value) -> Value:
        """The entries of a table of 16 bytes, at lanes that are all below 16."""
        return Portable.look_up(self, builder, table, index)

    def look_up_wide(self, builder: Builder, table: Value, index: Value) -> Value:
        """The entries of a table of 256 bytes."""
        low, high = (self.look_up(builder, builder.gep(table, [I64(at)]), index) for at in (0, 128))
        return builder.select(has_bit(builder, index, 7), high, low)

    def bit_at(self, builder: Builder, index: Value, first: Value) -> Value:
        """In each lane that is `first` or up to seven more, that bit; and 0 in the others."""
        row = bytes(1 << bit & 255 for bit in range(128))
        place = call(builder, "llvm.umin.v64i8", BYTES, builder.sub(index, first), repeated(8))
        return self.look_up_row(builder, _constant(builder, "bits", row), place)

    def pack(self, builder: Builder, address: Value, vector: Value, chosen: Value) -> Value:
        """Store the chosen lanes side by side, and return how many. May write all 64 places."""
        lanes, steps = _in_memory(builder, vector), _in_memory(builder, builder.zext(chosen, BYTES))
        size = cgutils.alloca_once_value(builder, I64(0))
        with cgutils.for_range(builder, I64(LANES)) as loop:
            lane, step = (builder.load(builder.gep(each, [loop.index])) for each in (lanes, steps))
            builder.store(lane, builder.gep(address, [builder.load(size)]))
            builder.store(builder.add(builder.load(size), builder.zext(step, I64)), size)
        return builder.load(size)

    def multiply_high(self, builder: Builder, first: Value, second: Value) -> Value:
        """The high 16 bits of each product of two 16-bit numbers."""
        wide = ir.VectorType(I32, PAIRS.count)
        whole = builder.mul(builder.zext(first, wide), builder.zext(second, wide))
        return builder.trunc(builder.lshr(whole, repeated(16, wide)), PAIRS)

    def add_bits(self, builder: Builder, a: Value, b: Value, c: Value) -> list[Value]:
        """The low and the high digit of the sum of three bits, for every bit."""
        odd = builder.xor(b, c)
        return [builder.xor(a, odd), builder.or_(builder.and_(a, odd), builder.and_(b, c))]


class Avx2(Portable):
    """Built on `pshufb`, which looks up 32 lanes in a table of 16 bytes."""

    def look_up(self, builder: Builder, table: Value, index: Value) -> Value:
        """Look in all eight rows by the low four bits, and choose a row by the next three."""
        rows = [read(builder, table, first, 16) for first in range(0, 128, 16)]
        halves = []
        for half in _parts(builder, builder.and_(index, repeated(127))):
            found = [_shuffle(builder, row, half) for row in rows]
            for bit in (4, 5, 6):
                pairs, odd = zip(found[::2], found[1::2], strict=True), has_bit(builder, half, bit)
                found = [builder.select(odd, high, low) for low, high in pairs]
            halves += found
        return _joined(builder, halves)

    def look_up_row(self, builder: Builder, table: Value, index: Value) -> Value:
        row = read(builder, table, lanes=ROW)
        return _joined(builder, [_shuffle(builder, row, half) for half in _parts(builder, index)])

    def pack(self, builder: Builder, address: Value, vector: Value, chosen: Value) -> Value:
        """By shuffles, since `pext` is too slow on older AMD."""
        return _pack_by_eights(builder, "llvm.x86.ssse3.pshuf.b.128", address, vector, chosen)

    def multiply_high(self, builder: Builder, first: Value, second: Value) -> Value:
        pairs = zip(_parts(builder, first), _parts(builder, second), strict=True)
        name = "llvm.x86.avx2.pmulhu.w"
        return _joined(builder, [call(builder, name, a.type, a, b) for a, b in pairs])


class Neon(Portable):
    """Built on ARM's `tbl` and `tbx`, which look up 16 lanes in a table of up to 64 bytes."""

    def look_up(self, builder: Builder, table: Value, index: Value) -> Value:
        return self._look_up(builder, table, builder.and_(index, repeated(127)), 128)

    def look_up_wide(self, builder: Builder, table: Value, index: Value) -> Value:
        return self._look_up(builder, table, index, 256)

    def look_up_row(self, builder: Builder, table: Value, index: Value) -> Value:
        row, quarters = read(builder, table, lanes=ROW), _parts(builder, index, 4)
        return _joined(builder, [call(builder, _TBL, row.type, row, some) for some in quarters])

    def pack(self, builder: Builder, address: Value, vector: Value, chosen: Value) -> Value:
        return _pack_by_eights(builder, _TBL, address, vector, chosen)

    def _look_up(self, builder: Builder, table: Value, index: Value, size: int) -> Value:
        """Look in each 64 bytes in turn: `tbx` leaves alone the lanes that index others."""
        found = _parts(builder, repeated(0), 4)
        for first in range(0, size, 64):
            rows = [read(builder, table, at, ROW) for at in range(first, first + 64, ROW)]
            quarters = _parts(builder, builder.sub(index, repeated(first)), 4)
            found = [
                call(builder, "llvm.aarch64.neon.tbx4.v16i8", some.type, before, *rows, some)
                for before, some in zip(found, quarters, strict=True)
            ]
        return _joined(builder, found)


class Avx512(Portable):
    """One instruction for each operation, from AVX-512 with VBMI and VBMI2."""

    mask_type = ir.VectorType(ir.IntType(1), LANES)

    def to_mask(self, builder: Builder, flags: Value) -> Value:
        return flags

    def to_flags(self, builder: Builder, mask: Value) -> Value:
        return mask

    def look_up(self, builder: Builder, table: Value, index: Value) -> Value:
        low, high = read(builder, table), read(builder, table, LANES)
        return call(builder, "llvm.x86.avx512.vpermi2var.qi.512", BYTES, low, index, high)

    def look_up_row(self, builder: Builder, table: Value, index: Value) -> Value:
        rows = pick(builder, [*range(ROW)] * 4, read(builder, table, lanes=ROW))
        return call(builder, "llvm.x86.avx512.pshuf.b.512", BYTES, rows, index)

    def bit_at(self, builder: Builder, index: Value, first: Value) -> Value:
        """By a table of every answer, which LLVM makes once for a whole loop."""
        halves = (ir.Constant(BYTES, list(range(at, at + LANES))) for at in (0, LANES))
        low, high = (Portable.bit_at(self, builder, half, first) for half in halves)
        return call(builder, "llvm.x86.avx512.vpermi2var.qi.512", BYTES, low, index, high)

    def pack(self, builder: Builder, address: Value, vector: Value, chosen: Value) -> Value:
        # The form that packs straight into memory is very slow on AMD.
        name = "llvm.x86.avx512.mask.compress.v64i8"
        write(builder, address, call(builder, name, BYTES, vector, vector, chosen))
        return count(builder, chosen)

    def multiply_high(self, builder: Builder, first: Value, second: Value) -> Value:
        return call(builder, "llvm.x86.avx512.pmulhu.w.512", PAIRS, first, second)

    def add_bits(self, builder: Builder, a: Value, b: Value, c: Value) -> list[Value]:
        words = [builder.bitcast(vector, WORDS) for vector in (a, b, c)]
        name, truth_tables = "llvm.x86.avx512.pternlog.q.512", (0b10010110, 0b11101000)
        return [call(builder, name, WORDS, *words, I32(truth)) for truth in truth_tables]


def instructions() -> Portable:
    """The operations for the processor that Numba compiles for."""
    return {"avx512": Avx512, "avx2": Avx2, "neon": Neon, "portable": Portable}[vector_path()]()


def _in_memory(builder: Builder, vector: Value) -> Value:
    address = cgutils.alloca_once(builder, I8, LANES)
    write(builder, address, vector)
    return address


def _parts(builder: Builder, vector: Value, parts: int = 2) -> list[Value]:
    size = vector.type.count // parts
    return [pick(builder, range(size * part, size * (part + 1)), vector) for part in range(parts)]


def _joined(builder: Builder, parts: list[Value]) -> Value:
    while len(parts) > 1:
        pairs = zip(parts[::2], parts[1::2], strict=True)
        parts = [pick(builder, range(2 * low.type.count), low, high) for low, high in pairs]
    return parts[0]


def _shuffle(builder: Builder, row: Value, half: Value) -> Value:
    twice = pick(builder, [*range(16)] * 2, row)
    return call(builder, "llvm.x86.avx2.pshuf.b", half.type, twice, half)


def _pack_by_eights(
    builder: Builder, shuffle: str, address: Value, vector: Value, chosen: Value
) -> Value:
    """Pack eight lanes at a time, with a shuffle of 16 bytes whose order comes from a table."""
    orders, bits, size = _packing_orders(builder), builder.bitcast(chosen, I64), I64(0)
    for first in range(0, LANES, 8):
        pattern = builder.and_(builder.lshr(bits, I64(first)), I64(255))
        place = builder.mul(pattern, I64(8))
        order = read(builder, builder.gep(orders, [place]), first % ROW * 256, ROW)
        sixteen = _parts(builder, vector, 4)[first // ROW]
        packed = call(builder, shuffle, sixteen.type, sixteen, order)
        write(builder, builder.gep(address, [size]), pick(builder, range(8), packed))
        size = builder.add(size, builder.ctpop(pattern))
    return size


def _packing_orders(builder: Builder) -> Value:
    """For each pattern of eight bits, the places of its ones; then the same for places 8 to 15."""
    orders = bytearray()
    for first, pattern in product((0, 8), range(256)):
        orders += bytes(first + lane for lane in range(8) if pattern >> lane & 1).ljust(8)
    return _constant(builder, "packing_orders", orders + bytes(8))  # the last is read as 16 too


def _constant(builder: Builder, name: str, table: bytes | bytearray) -> Value:
    if (name := f"ladderlab.{name}") not in builder.module.globals:
        cgutils.global_constant(builder, name, cgutils.make_bytearray(table))
    return builder.bitcast(builder.module.globals[name], I8.as_pointer())
