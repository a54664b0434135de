"""The four operations whose LLVM code depends on the processor.

`Portable` says what each one means. The others give the same bits, faster.
"""

from llvmlite import ir
from numba.core import cgutils

from ladderlab.simulation.llvm import (
    BYTES,
    I8,
    I32,
    I64,
    LANES,
    PAIRS,
    WORDS,
    Builder,
    Value,
    call,
    count,
    has_bit,
    pick,
    read,
    repeated,
    write,
)
from ladderlab.simulation.processor import vector_path


class Portable:
    """Plain LLVM code, which any processor can run."""

    def look_up(self, builder: Builder, table: Value, index: Value) -> Value:
        """The entries of a table of 128 bytes, at the low seven bits of each lane."""
        lanes = _in_memory(builder, builder.and_(index, repeated(127)))
        with cgutils.for_range(builder, I64(LANES)) as loop:
            lane = builder.gep(lanes, [loop.index])
            entry = builder.gep(table, [builder.zext(builder.load(lane), I64)])
            builder.store(builder.load(entry), lane)
        return read(builder, lanes)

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
        product = builder.mul(builder.zext(first, wide), builder.zext(second, wide))
        return builder.trunc(builder.lshr(product, repeated(16, wide)), PAIRS)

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
        for half in _halves(builder, builder.and_(index, repeated(127))):
            found = [_shuffle(builder, row, half) for row in rows]
            for bit in (4, 5, 6):
                pairs, odd = zip(found[::2], found[1::2], strict=True), has_bit(builder, half, bit)
                found = [builder.select(odd, high, low) for low, high in pairs]
            halves += found
        return pick(builder, range(LANES), *halves)

    def pack(self, builder: Builder, address: Value, vector: Value, chosen: Value) -> Value:
        """Eight lanes at a time, by a table of shuffles; `pext` is too slow on older AMD."""
        orders, bits, size = _packing_orders(builder), builder.bitcast(chosen, I64), I64(0)
        for first in range(0, LANES, 8):
            pattern = builder.and_(builder.lshr(bits, I64(first)), I64(255))
            order = read(builder, builder.gep(orders, [builder.mul(pattern, I64(8))]), lanes=16)
            eight = pick(builder, [first + lane % 8 for lane in range(16)], vector)
            packed = call(builder, "llvm.x86.ssse3.pshuf.b.128", eight.type, eight, order)
            write(builder, builder.gep(address, [size]), pick(builder, range(8), packed))
            size = builder.add(size, builder.ctpop(pattern))
        return size

    def multiply_high(self, builder: Builder, first: Value, second: Value) -> Value:
        pairs = zip(_halves(builder, first), _halves(builder, second), strict=True)
        halves = (call(builder, "llvm.x86.avx2.pmulhu.w", a.type, a, b) for a, b in pairs)
        return pick(builder, range(PAIRS.count), *halves)


class Avx512(Portable):
    """One instruction for each operation, from AVX-512 with VBMI and VBMI2."""

    def look_up(self, builder: Builder, table: Value, index: Value) -> Value:
        low, high = read(builder, table), read(builder, table, LANES)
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
    return {"avx512": Avx512, "avx2": Avx2, "portable": Portable}[vector_path()]()


def _in_memory(builder: Builder, vector: Value) -> Value:
    address = cgutils.alloca_once(builder, I8, LANES)
    write(builder, address, vector)
    return address


def _halves(builder: Builder, vector: Value) -> list[Value]:
    half = vector.type.count // 2
    return [pick(builder, range(first, first + half), vector) for first in (0, half)]


def _shuffle(builder: Builder, row: Value, half: Value) -> Value:
    twice = pick(builder, [*range(16)] * 2, row)
    return call(builder, "llvm.x86.avx2.pshuf.b", half.type, twice, half)


def _packing_orders(builder: Builder) -> Value:
    """For each pattern of eight bits, the places of its ones and then of its zeros."""
    orders = bytearray()
    for pattern in range(256):
        orders += bytes(sorted(range(8), key=lambda lane: ~pattern >> lane & 1))
    table = cgutils.make_bytearray(orders + bytes(8))  # the last order is also read as 16 bytes
    name = builder.module.get_unique_name("packing_orders")
    return builder.bitcast(cgutils.global_constant(builder, name, table), I8.as_pointer())
