"""Vectors of 64 bytes and masks of 64 flags, as Numba types, and what a kernel can do with them.

Each byte is a lane. `+` and `-` wrap round, comparisons are unsigned and give a mask, and a number
on the right of an operator stands for itself in every lane. Every processor has all 64 lanes.

Below each `@_primitive` is the LLVM code for one operation. Kernels call it without `builder`,
and pass a contiguous array where it takes an address. Offsets count bytes and are not checked.
A pair is two neighbouring lanes, read as one 16-bit number.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from ladderlab.base.compiled import cgutils
from ladderlab.simulation.instructions import (
    BYTES,
    I8,
    I32,
    LANES,
    PAIRS,
    ROW,
    WORDS,
    Builder,
    Value,
    call,
    count,
    instructions,
    read,
    repeated,
    spread,
    write,
)


class Lanes(types.Type):
    """64 lanes, each a byte or a flag."""


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, instructions().mask_type if lanes == MASK else BYTES)


VECTOR, MASK = Lanes("ladderlab.vector"), Lanes("ladderlab.mask")


def _define(
    symbol: Any, emit: Callable[[Builder, Value, Value], Value], result: Lanes | None = None
) -> None:
    """Give lanes a binary operator, whose result has their own type unless another is named."""

    def typer(first: Any, second: Any) -> Any:
        fits = first == second or (first == VECTOR and isinstance(second, types.Integer))
        return (result or first) if isinstance(first, Lanes) and fits else None

    def lower(_: Any, builder: Builder, signature: Any, values: list[Value]) -> Value:
        first, second = values
        is_number = isinstance(signature.args[1], types.Integer)
        return emit(builder, first, spread(builder, second) if is_number else second)

    type_callable(symbol)(lambda _: typer)
    lower_builtin(symbol, Lanes, Lanes)(lower)
    lower_builtin(symbol, Lanes, types.Integer)(lower)


def _compare(relation: str, builder: Builder, first: Value, second: Value) -> Value:
    return instructions().to_mask(builder, builder.icmp_unsigned(relation, first, second))


_define(operator.add, Builder.add)
_define(operator.sub, Builder.sub)
_define(operator.and_, Builder.and_)
_define(operator.or_, Builder.or_)
_define(operator.eq, partial(_compare, "=="), MASK)
_define(operator.ne, partial(_compare, "!="), MASK)
_define(operator.lt, partial(_compare, "<"), MASK)
type_callable(operator.invert)(lambda _: lambda mask: mask if mask == MASK else None)
lower_builtin(operator.invert, Lanes)(lambda _, builder, __, masks: builder.not_(*masks))


Vector = Any
Mask = Any
Bytes = NDArray[np.uint8]
TABLE = 128
"""The entries in a table that `look_up` can index."""


def aligned_zeros(size: int) -> Bytes:
    """An array that begins on a cache line, so that no vector in it straddles two."""
    space = np.zeros(size + LANES, np.uint8)
    return space[-space.ctypes.data % LANES :][:size]


def aligned_copy(array: NDArray[Any]) -> Bytes:
    copy = aligned_zeros(array.size).reshape(array.shape)
    copy[...] = array
    return copy


def _primitive(result: Any) -> Callable[[Callable[..., Value]], Callable[..., Any]]:
    """Turn a function that emits LLVM code into one that kernels can call."""

    def define(emit: Callable[..., Value]) -> Callable[..., Any]:
        def generate(context: Any, builder: Builder, signature: Any, packed: list[Value]) -> Value:
            values = []
            for place, kind in enumerate(signature.args[0]):
                value = builder.extract_value(packed[0], place)
                if isinstance(kind, types.Array):
                    data = context.make_array(kind)(context, builder, value).data
                    value = builder.bitcast(data, I8.as_pointer())
                values.append(value)
            return emit(builder, *values) or context.get_dummy_value()

        def typed(_: Any, *kinds: Any) -> Any:
            return result(types.StarArgTuple.from_types(kinds)), generate

        typed.__name__, typed.__doc__ = emit.__name__, emit.__doc__
        return intrinsic(typed)

    return define


@_primitive(VECTOR)
def load(builder: Builder, address: Value, offset: Value) -> Value:
    return read(builder, builder.gep(address, [offset]))


@_primitive(types.void)
def store(builder: Builder, address: Value, offset: Value, vector: Value) -> None:
    write(builder, builder.gep(address, [offset]), vector)


@_primitive(VECTOR)
def all_lanes(builder: Builder, number: Value) -> Value:
    return spread(builder, number)


@_primitive(VECTOR)
def add_up_to_255(builder: Builder, first: Value, second: Value) -> Value:
    return call(builder, "llvm.uadd.sat.v64i8", BYTES, first, second)


@_primitive(VECTOR)
def where(builder: Builder, mask: Value, chosen: Value, otherwise: Value) -> Value:
    return builder.select(instructions().to_flags(builder, mask), chosen, otherwise)


@_primitive(types.int64)
def count_lanes(builder: Builder, mask: Value) -> Value:
    return count(builder, instructions().to_flags(builder, mask))


@_primitive(types.UniTuple(VECTOR, 2))
def add_bits(builder: Builder, first: Value, second: Value, third: Value) -> Value:
    """Add three vectors bit by bit: the low digit of each sum, then the high digit."""
    return _together(builder, *instructions().add_bits(builder, first, second, third))


@_primitive(VECTOR)
def low_product(builder: Builder, pairs: Value, factor: Value) -> Value:
    """Multiply each pair, and keep the low 16 bits."""
    product = builder.mul(builder.bitcast(pairs, PAIRS), spread(builder, factor, PAIRS))
    return builder.bitcast(product, BYTES)


@_primitive(VECTOR)
def high_product(builder: Builder, pairs: Value, factor: Value) -> Value:
    """Multiply each pair, and keep the high 16 bits."""
    factors = builder.bitcast(pairs, PAIRS), spread(builder, factor, PAIRS)
    return builder.bitcast(instructions().multiply_high(builder, *factors), BYTES)


@_primitive(types.boolean)
def no_pair_below(builder: Builder, pairs: Value, least: Value) -> Value:
    """Whether every pair is at least `least`."""
    below = builder.icmp_unsigned("<", builder.bitcast(pairs, PAIRS), spread(builder, least, PAIRS))
    return builder.icmp_unsigned("==", builder.bitcast(below, I32), I32(0))


@_primitive(VECTOR)
def join_bytes(builder: Builder, low: Value, high: Value) -> Value:
    """The low byte of each pair from one vector, whose high bytes are 0; the rest from another."""
    return builder.or_(low, builder.and_(high, builder.bitcast(repeated(0xFF00, PAIRS), BYTES)))


@_primitive(VECTOR)
def look_up(builder: Builder, table: Value, index: Value) -> Value:
    """The entries of a table at the low seven bits of each lane."""
    return instructions().look_up(builder, table, index)


@_primitive(VECTOR)
def look_up_few(builder: Builder, table: Value, size: Value, index: Value) -> Value:
    """As `look_up`, in a table whose size is ROW or TABLE. The first can be much quicker."""
    ways = instructions().look_up_row, instructions().look_up
    return _by_size(builder, ROW, *ways, table, size, index)


@_primitive(VECTOR)
def look_up_many(builder: Builder, table: Value, size: Value, index: Value) -> Value:
    """As `look_up`, in a table whose size is TABLE, or twice that to use all eight bits."""
    ways = instructions().look_up, instructions().look_up_wide
    return _by_size(builder, TABLE, *ways, table, size, index)


@_primitive(VECTOR)
def bit_at(builder: Builder, index: Value, first: Value) -> Value:
    """1 << (index - first) where that is one of eight bits, and else 0. No index is over 127."""
    return instructions().bit_at(builder, index, spread(builder, first))


def _by_size(
    builder: Builder, limit: int, small: Any, large: Any, table: Value, size: Value, index: Value
) -> Value:
    found = cgutils.alloca_once(builder, BYTES)
    with builder.if_else(builder.icmp_unsigned("<=", size, size.type(limit))) as branches:
        for branch, way in zip(branches, (small, large), strict=True):
            with branch:
                builder.store(way(builder, table, index), found)
    return builder.load(found)


@_primitive(types.int64)
def append(builder: Builder, address: Value, size: Value, vector: Value, chosen: Value) -> Value:
    """Append the chosen lanes to an array, and return its new size. It needs room for all 64."""
    flags = instructions().to_flags(builder, chosen)
    added = instructions().pack(builder, builder.gep(address, [size]), vector, flags)
    return builder.add(size, added)


@_primitive(types.UniTuple(VECTOR, 5))
def sfc64(builder: Builder, *state: Value) -> Value:
    """Step eight SFC64 generators: their 64 random bytes, then their four words of state."""
    a, b, c, counter = (builder.bitcast(vector, WORDS) for vector in state)
    output = builder.add(builder.add(a, counter), b)
    return _together(
        builder,
        output,
        builder.xor(b, builder.lshr(b, repeated(11, WORDS))),
        builder.add(c, builder.shl(c, repeated(3, WORDS))),
        builder.add(call(builder, "llvm.fshl.v8i64", WORDS, c, c, repeated(24, WORDS)), output),
        builder.add(counter, repeated(1, WORDS)),
    )


def _together(builder: Builder, *vectors: Value) -> Value:
    """A Numba tuple of vectors."""
    return cgutils.pack_array(builder, [builder.bitcast(vector, BYTES) for vector in vectors])
