"""The mean and standard deviation after a move, in constant time; and its setbacks.

For the current board, keep N [U | c]. N is the chain's fundamental matrix, U has the chance of
landing on each square in each phase, and c marks the states that start a turn. So a row holds the
expected landings, and then the expected turns, from one state. Sending the rolls that land on a
square somewhere new changes the chain by rank one, and the table by Sherman and Morrison's formula:

    table += table[:, square] * gap / (1 - gap[square]),  where gap = table[new] - table[old].

A score needs only the few entries that reach the start's turns. The whole table is updated only
when a move is accepted.

The variance needs N diag(c) N c, the derivative of the turns as diag(c) is added to the chain. It
rides in the imaginary parts, by the complex-step method (Squire and Trapp, 1998).
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.base.compiled import internal
from ladderlab.design.placement import Move
from ladderlab.game.graph import sure_to_finish
from ladderlab.game.table import Flags, Floats, MoveTable, Relinking

_STEP = 1e-30
"""The complex step. Its square vanishes beside any real part, so the derivative is exact."""
_TRUSTED_PIVOT = 1e-4
"""A move that makes the way out this many times rarer is taken for a trap."""
_CACHE_LINE = 64
_SQUARES_IN_A_MOVE = 2
COLUMN, OLD, NEW, FOOT, OLD_CLIMBS, NEW_CLIMBS = range(6)
"""The parts of a link: the column of the landings that it redirects; the states that they led to,
will lead to, and stay in if a ladder is missed; and whether the first two are up a ladder."""


class Evaluator(NamedTuple):
    table: NDArray[np.complex128]
    """`[state, square * phases + phase]`, then the turns. NaN for a state that may never finish."""
    parts: Floats
    """The table as pairs of real numbers, which update faster."""
    gap: Floats
    """Room for one row of an update, as it multiplies a real part and an imaginary one."""
    core: NDArray[np.complex128]
    """Room for the entries that a score needs."""
    links: NDArray[np.int64]
    """Room for the rank-one changes of a move."""
    state_on: NDArray[np.int64]
    start: int
    phases: int
    ladder_chance: float


def new_evaluator(moves: MoveTable) -> Evaluator:
    """Solve a board afresh. Its table must allow relinking."""
    assert moves.relinking is not None
    phases = len(moves.relinking.state_on)
    in_a_line = _CACHE_LINE // np.dtype(np.complex128).itemsize
    columns = math.ceil(((moves.squares + 1) * phases + 1) / in_a_line) * in_a_line
    live = sure_to_finish(moves)
    live[moves.goal] = False

    table = _aligned(moves.states, 2 * columns).view(np.complex128)
    table[:] = np.nan
    table[live], table[moves.goal] = _solved(moves, moves.relinking, live, columns), 0
    most_links = _SQUARES_IN_A_MOVE * phases
    return Evaluator(
        table=table,
        parts=table.view(float),
        gap=_aligned(2, 2 * columns),
        core=np.zeros((most_links + 1, most_links + 1), np.complex128),
        links=np.zeros((most_links, 6), np.int64),
        state_on=moves.relinking.state_on.astype(np.int64),
        start=moves.start,
        phases=phases,
        ladder_chance=moves.relinking.ladder_chance,
    )


def _solved(moves: MoveTable, relinking: Relinking, live: Flags, columns: int) -> Any:
    """N [U | c] on the `live` states, with its derivative in the imaginary parts."""
    chance, counted = moves.move_chances(), moves.starts_turn[live, None]
    rolls = moves.rows.dense_matrix(moves.moves.next, chance, moves.states)[live][:, live]
    landing_column = moves.moves.landing * len(relinking.state_on) + relinking.phase
    landings = moves.rows.dense_matrix(landing_column, chance, columns)[live]
    landings[:, -1:] = counted
    fundamental = np.linalg.inv(np.eye(len(rolls)) - rolls)
    values = fundamental @ landings
    return values + 1j * _STEP * (fundamental @ (counted * values))


def _aligned(rows: int, columns: int) -> Floats:
    """Zeros that start on a cache line."""
    spare = np.zeros(rows * columns + _CACHE_LINE // 8)
    skipped = -spare.ctypes.data % _CACHE_LINE // spare.itemsize
    return spare[skipped:][: rows * columns].reshape(rows, columns)


@internal
def _list_links(evaluator: Any, move: Move, undo: Move) -> int:
    """Write a link for each square that a move changes, in each phase. Returns how many."""
    links, count = evaluator.links, 0
    for square, old, new in ((move[0], undo[1], move[1]), (move[2], undo[3], move[3])):
        for phase in range(evaluator.phases if square else 0):
            links[count, COLUMN] = square * evaluator.phases + phase
            links[count, OLD] = evaluator.state_on[phase, np.uint64(old)]
            links[count, NEW] = evaluator.state_on[phase, np.uint64(new)]
            links[count, FOOT] = evaluator.state_on[phase, np.uint64(square)]
            links[count, OLD_CLIMBS], links[count, NEW_CLIMBS] = old > square, new > square
            count += 1
    return count


@internal
def _gap(evaluator: Any, link: int, column: Any) -> complex:
    """What a landing leads to after a link's change, less what it led to before."""
    table, links = evaluator.table, evaluator.links
    old, new = (
        table[np.uint64(links[link, OLD]), column],
        table[np.uint64(links[link, NEW]), column],
    )
    if evaluator.ladder_chance < 1:
        foot, missed = table[np.uint64(links[link, FOOT]), column], 1 - evaluator.ladder_chance
        old += missed * (foot - old) if links[link, OLD_CLIMBS] else 0
        new += missed * (foot - new) if links[link, NEW_CLIMBS] else 0
    return new - old


@internal
def _reciprocal(value: complex) -> complex:
    inverse = 1 / value.real
    return complex(inverse, -value.imag * inverse * inverse)


@internal
def _gather_core(evaluator: Any, rank: int) -> None:
    """Each link's gap and then the start's row, at each link's column and then at the turns."""
    table, core, links = evaluator.table, evaluator.core, evaluator.links
    for j in range(rank + 1):
        column = np.uint64(links[j, COLUMN] if j < rank else table.shape[1] - 1)
        for i in range(rank):
            core[i, j] = _gap(evaluator, i, column)
        core[rank, j] = table[evaluator.start, column]


@internal
def _update_core(core: Any, rank: int) -> bool:
    """Apply each link's update to the rows after it. False if one comes too close to a trap."""
    for link in range(rank):
        pivot = 1 - core[link, link]
        if not pivot.real > _TRUSTED_PIVOT:
            return False
        inverse = _reciprocal(pivot)
        for i in range(link + 1, rank + 1):
            factor = core[i, link] * inverse
            for j in range(link + 1, rank + 1):
                core[i, j] += factor * core[link, j]
    return True


@internal
def moments_after(evaluator: Any, move: Move, undo: Move) -> tuple[float, float]:
    """The mean and standard deviation after a move; NaN if it may leave a trap."""
    rank = _list_links(evaluator, move, undo)
    _gather_core(evaluator, rank)
    if not _update_core(evaluator.core, rank):
        return math.nan, math.nan
    turns = evaluator.core[rank, rank]
    mean, summed = turns.real, turns.imag / _STEP
    return mean, math.sqrt(max(2 * summed - mean - mean * mean, 0.0))


class Setbacks(NamedTuple):
    """Those of the special squares and pinned jumps."""

    chance: Floats
    """By square: that a landing there is sent back. It is empty if no goal needs it."""
    worst: int


def fixed_setbacks(moves: MoveTable, wanted: bool) -> Setbacks:
    lost, landing, chances = moves.squares_lost(), moves.moves.landing, moves.move_chances()
    back, ever = (np.bincount(landing, chances * some, moves.squares + 1) for some in (lost > 0, 1))
    return Setbacks(back / np.where(ever, ever, 1) if wanted else np.zeros(0), int(lost.max()))


@internal
def setbacks_after(
    evaluator: Any, fixed: Any, placement: Any, move: Move, undo: Move
) -> tuple[float, float]:
    """Their mean number and the worst. A sum of the table's columns is updated as any one is."""
    table, core, worst = evaluator.table, evaluator.core, fixed.worst
    rank = _list_links(evaluator, move, undo)
    _gather_core(evaluator, rank)
    for i in range(rank + 1):
        core[i, rank] = 0
    for column in range(len(fixed.chance) * evaluator.phases):
        square = column // evaluator.phases
        lost = 0 if placement.is_pinned[square] else square - placement.leads_to[square]
        chance, worst = 1.0 if lost > 0 else fixed.chance[square], max(worst, lost)
        if chance:
            core[rank, rank] += chance * table[evaluator.start, column]
            for i in range(rank):
                core[i, rank] += chance * _gap(evaluator, i, np.uint64(column))
    _update_core(core, rank)
    return core[rank, rank].real, float(worst)


@internal
def _scale_gap(evaluator: Any, link: int, column: int) -> None:
    """Store gap / (1 - gap[column]), and i times it less the part too small to matter."""
    gap, inverse = evaluator.gap, _reciprocal(1 - _gap(evaluator, link, np.uint64(column)))
    for j in range(evaluator.table.shape[1]):
        scaled = _gap(evaluator, link, np.uint64(j)) * inverse
        gap[0, 2 * j] = gap[1, 2 * j + 1] = scaled.real
        gap[0, 2 * j + 1] = scaled.imag


@internal
def accept(evaluator: Any, move: Move, undo: Move) -> None:
    """Update the table for a move that `moments_after` could score."""
    table, parts, gap = evaluator.table, evaluator.parts, evaluator.gap
    for link in range(_list_links(evaluator, move, undo)):
        column = evaluator.links[link, COLUMN]
        _scale_gap(evaluator, link, column)
        for state in range(len(table)):
            factor = table[state, column]
            for j in range(parts.shape[1]):
                parts[state, j] += factor.real * gap[0, j] + factor.imag * gap[1, j]
