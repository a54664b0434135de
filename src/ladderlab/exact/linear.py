"""Solving (I - Q) x = b for an absorbing chain, accurately, at any size.

The chain comes as sparse `rows` of moves, each with its `following` state and `chance`; a move to
the number of states leaves the chain. Every state must be able to leave, so I - Q is not singular.
"""

import math
import pickle
import subprocess
import sys
import warnings
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import LinAlgWarning, lu_factor, lu_solve
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import splu

from ladderlab.base.errors import InputError
from ladderlab.game.rows import Rows
from ladderlab.game.table import Flags, Floats

Solve = Callable[[Floats, bool], Floats]
"""Takes b, and whether to solve the transposed system."""
Step = Callable[[Floats], Floats]

MAX_DENSE_STATES = 300
MAX_ELIMINATED_STATES = 6000
SLOW_STEPS = 1e5
"""LU loses about as many digits as the expected number of steps has."""
NEARBY = 200
"""The longest move, in states, that the sparse factors keep; longer ones would fill them in."""
TOLERANCE = 1e-14
MAX_DIRECT_STATES = 30_000
"""Beyond this, long jumps can fill a full factorisation in until it takes minutes."""
MAX_BAND = 2e7
"""A model's states times its longest move, which is what its factors can fill in to."""
MAX_QUICK_FRACTIONS = 400
"""Up to so many states, a solve in fractions is over before Ctrl-C would be missed."""
_BALANCED = 1e-12
_REFINEMENTS, _RESTARTS, _MAX_ITERATIONS = 2, 5, 200
_LAST_CORRECTION = 1e-10
"""A solve that was this close is as close again on its correction, so another would be lost."""
_FEW_SOLVES = 30
"""More than these repay the full factors of a chain that is not large."""
_BLOCK, _ROWS_AT_ONCE = 2**18, 2**15
_RETURNING, _PIVOT_PASSES, _SMALL_CHAIN = 0.99, 20, 5000
"""A share of 1 would make the guide singular where a state has no move onward."""
_MAX_CORRECTIONS = 40
"""Each reaches about a dozen more of the 308 decades of a float."""


class Solver:
    """A factorisation of I - Q. `steps` is the expected number of steps left from each state."""

    def __init__(
        self, rows: Rows, following: NDArray[np.integer], chance: Floats, layered: bool = False
    ) -> None:
        """`layered` says that the states are in breadth-first order, and not along a track."""
        self.size = size = len(rows)
        self._layered = layered
        self._rows, self._following, self._with_loops = rows, following, chance
        self._solve = self._dense() if size <= MAX_DENSE_STATES else self._sparse()
        self.steps = self.solve(ones := np.broadcast_to(1.0, size))
        usable = SLOW_STEPS if size <= MAX_ELIMINATED_STATES else 1e12
        if not (self.steps.min() > 0 and self.steps.max() < usable):
            self._solve = self._eliminated()
            self.steps = self.solve(ones)
        # A plain long track loses little, so a huge one is spared the time of refining.
        elif self.steps.max() > (SLOW_STEPS if size < _BLOCK else 10 * size):
            self.steps = self._refined(self._solve, ones, False, self.steps)
            self._solve = partial(self._refined, self._solve)

    @cached_property
    def _chance(self) -> Floats:
        """Self-loops are left out and not subtracted from one, which would lose digits."""
        return self._with_loops * (self._following != self._rows.owners())

    def solve(self, right: Floats) -> Floats:
        """The total of a reward for each visit to a state, from every state."""
        return self._solve(right, False)

    def solve_for_chances(self, right: Floats) -> Floats:
        """As `solve`, for chances: each keeps its relative accuracy, however small it is.

        Pivoting and iteration both subtract, so each equation is checked on its own scale.
        Elimination down the diagonal only ever adds to the solution.
        """
        chances = self.solve(right)
        if self.size > MAX_DIRECT_STATES:
            # Each correction is solved on the scale of the equations that are still out.
            for _ in range(_MAX_CORRECTIONS):
                if not (imbalance := self._imbalance(right, chances)).any():
                    return chances
                chances = chances + self.solve(imbalance)
        if not self._imbalance(right, chances).any():
            return chances
        if self.steps.max() > SLOW_STEPS and self.size <= MAX_ELIMINATED_STATES:
            return chances  # already eliminated with no subtraction
        return self._direct("COLAMD")(right, False)

    def _imbalance(self, right: Floats, chances: Floats) -> Floats:
        """The residual of each equation that does not hold on its own scale, and 0 elsewhere."""
        gained = right + self._rows.sums(self._chance * np.append(chances, 0)[self._following])
        residual = gained - self._rows.sums(self._chance) * chances
        holds = np.abs(residual) <= np.maximum(_BALANCED * gained, np.finfo(float).tiny)
        return np.where(holds, 0, residual)

    def error_of(self, values: Floats, right: NDArray[Any], state: int) -> float:
        """A proved bound on the error of one of the `values` that `solve(right)` gave.

        The errors are N r for the residuals r, and N has no negative entry, so they are at most
        max |r| times N 1, the true steps. The residuals of `steps` bound those in the same way.
        """
        worst = self._most_residual(self.steps, np.ones(self.size))
        if not worst < 1:
            return math.inf
        own = worst if values is self.steps else self._most_residual(values, right)
        return own * float(self.steps[state]) / (1 - worst)

    def _most_residual(self, values: Floats, right: Floats) -> float:
        """It allows for the rounding of each chance, and of its own sums."""
        rounding = (2 * int(self._rows.lengths.max()) + 8) * np.finfo(float).eps
        # A part at a time, as arrays by move would be the largest that a large model needs.
        values, most = np.append(values, 0), list[float]()
        for states in np.array_split(np.arange(self.size), self.size // _ROWS_AT_ONCE + 1):
            rows, moves = self._rows.subset(states), self._rows.items(states)
            gains = values[self._following[moves]] - rows.each(values[states])
            gains *= self._with_loops[moves]
            residual = np.abs(right[states] + rows.sums(gains))
            most.append((residual + rounding * (right[states] + rows.sums(np.abs(gains)))).max())
        return float(np.max(most))

    def solve_left(self, start: Floats) -> Floats:
        """The expected visits to each state, from a starting distribution."""
        return self._solve(start, True)

    def _refined(
        self, rough: Solve, right: Floats, transposed: bool, first: Floats | None = None
    ) -> Floats:
        """Iterative refinement, which wins back the digits that LU loses on a slow chain.

        Each residual is a sum over moves, so that its rounding makes and loses no chance.
        """
        if right.ndim == 2:
            return np.column_stack([self._refined(rough, part, transposed) for part in right.T])
        solution = rough(right, transposed) if first is None else first
        for _ in range(_REFINEMENTS):
            if transposed:
                flows = self._chance * self._rows.each(solution.astype(np.longdouble))
                gained = np.append(right, 0).astype(np.longdouble)
                np.add.at(gained, self._following, flows)
                residual = (gained[:-1] - self._rows.sums(flows)).astype(float)
            else:
                gaps = np.append(solution, 0)[self._following] - self._rows.each(solution)
                residual = right + self._rows.sums(self._chance * gaps)
            solution = solution + (correction := rough(residual, transposed))
            if (np.abs(correction) <= _LAST_CORRECTION * np.abs(solution)).all():
                break
        return solution

    def _moves(self) -> Floats:
        """Q as a dense matrix, with a last column for leaving."""
        return self._rows.dense_matrix(self._following, self._chance, self.size + 1)

    def _dense(self) -> Solve:
        moves = self._moves()
        matrix = np.diag(moves.sum(axis=1)) - moves[:, :-1]
        with warnings.catch_warnings(action="ignore", category=LinAlgWarning):  # steps will show it
            return _from_lu(lu_factor(matrix, overwrite_a=True, check_finite=False))

    def _eliminated(self) -> Solve:
        """LU with no subtraction (Grassmann, Taksar and Heyman), accurate however slow the game."""
        if self.size > MAX_ELIMINATED_STATES:
            limit = f"over {MAX_ELIMINATED_STATES:,} states and over 10^12 rolls"
            raise InputError(f"a game with {limit} cannot be solved accurately; remove some snakes")
        moves, pivots = self._moves(), np.empty(self.size)
        for state in range(self.size):
            later = state + 1
            pivots[state] = moves[state, later:].sum()
            entering = later + np.flatnonzero(moves[later:, state])
            moves[entering, state] /= pivots[state]
            moves[entering, later:] += np.outer(moves[entering, state], moves[state, later:])
        factors = -moves[:, :-1]
        np.fill_diagonal(factors, pivots)
        return _from_lu((factors, np.arange(self.size, dtype=np.int32)))

    def _direct(self, ordering: str, longest: float = math.inf) -> Solve:
        """Sparse LU, of all the moves or of those that are no longer than this."""
        lengths = np.abs(self._following - self._rows.owners())
        moves = self._among((self._following < self.size) & (lengths > 0) & (lengths <= longest))
        return _factorised(
            diags_array(self._rows.sums(self._chance), format="csr") - moves, ordering
        )

    def _sparse(self) -> Solve:
        onward = (self._following - self._rows.owners()) * (self._following < self.size)
        longest, later, earlier = int(np.abs(onward).max()), onward > 0, onward < 0
        del onward
        if longest <= NEARBY and not (self._layered and longest * self.size > MAX_BAND):
            return self._direct("NATURAL")
        if self._layered and longest * self.size <= MAX_BAND and longest**2 <= 4 * self.size:
            return self._direct("MMD_AT_PLUS_A")  # as flat as a grid, so it fills in little
        # Either guide factors with no filling in.
        guide = (
            self._incomplete(later, earlier) if self._layered else self._direct("NATURAL", NEARBY)
        )
        entries = self._with_loops, self._following, self._rows.first
        moves = csr_array(entries, shape=(self.size, self.size + 1))
        return _Iterated(moves, guide, partial(self._direct, "COLAMD"))

    def _incomplete(self, later: Flags, earlier: Flags) -> Solve:
        """Modified incomplete LU (Gustafsson): (D - B) D^-1 (D - F), for moves back and forwards.

        The pivots D take a step back and then one forwards for a return to the same state. So the
        row sums are nearly those of I - Q, and slowly changing values are solved almost exactly.
        That is so only of short steps, and a small chain gains too little to risk it in full.
        """
        leaving = self._rows.sums(self._with_loops * (self._following != self._rows.owners()))
        back = self._among(earlier & (self._following > self._rows.owners() - self.size // 10))
        forwards, pivots = self._rows.sums(self._with_loops * later), leaving
        returning = np.clip(1 - _SMALL_CHAIN / self.size, 0.5, _RETURNING)
        for _ in range(_PIVOT_PASSES):
            pivots = leaving - returning * (back @ (forwards / pivots))
        del back, forwards, leaving
        pivots = pivots.astype(np.float32 if self.size > 2 * _BLOCK else float)  # to save memory
        lower = _triangular(pivots, self._among(earlier, pivots.dtype), is_upper=False)
        upper = _triangular(pivots, self._among(later, pivots.dtype), is_upper=True)

        def solve(right: Floats, transposed: bool) -> Floats:
            first, second = (upper, lower) if transposed else (lower, upper)
            halfway = pivots * first(right.astype(pivots.dtype), transposed)
            return second(halfway, transposed).astype(float)

        return solve

    def _among(self, kept: Flags, precision: Any = float) -> csr_array:
        """The matrix of some of the moves within the chain."""
        starts = Rows.of_lengths(np.add.reduceat(kept, self._rows.first[:-1], dtype=np.int32)).first
        chances = self._with_loops[kept].astype(precision, copy=False)
        entries = chances, self._following[kept].astype(np.int32, copy=False), starts
        moves = csr_array(entries, shape=(self.size, self.size))
        moves.sum_duplicates()
        return moves


def _from_lu(factors: tuple[Floats, NDArray[np.int32]]) -> Solve:
    return lambda right, transposed: lu_solve(factors, right, int(transposed), check_finite=False)


def _factorised(matrix: csr_array, ordering: str) -> Solve:
    # The rows of a CSR matrix are the columns that SuperLU wants, so this factors the transpose.
    # The diagonal dominates, so no pivoting is needed.
    try:
        factors = splu(matrix.T, ordering, diag_pivot_thresh=0, relax=1, panel_size=1)
    except RuntimeError:  # singular after rounding
        return lambda right, transposed: np.full_like(right, np.nan)
    return lambda right, transposed: factors.solve(right, "N" if transposed else "T")


def _triangular(diagonal: NDArray[Any], moves: csr_array, is_upper: bool) -> Solve:
    """In blocks, since SuperLU's work space for the whole would be thrice the matrix."""
    cuts = [slice(first, first + _BLOCK) for first in range(0, len(diagonal), _BLOCK)]
    own = (diags_array(diagonal[cut], format="csr") - moves[cut, cut] for cut in cuts)
    blocks = [(cut, _factorised(block, "NATURAL")) for cut, block in zip(cuts, own, strict=True)]
    between = moves.tocoo(copy=False)
    between.data *= between.row // _BLOCK != between.col // _BLOCK
    between.eliminate_zeros()

    def solve(right: Floats, transposed: bool) -> Floats:
        solution, coupling = np.zeros_like(right), between.T if transposed else between
        for cut, block in blocks[:: -1 if is_upper != transposed else 1]:
            solution[cut] = block(right[cut] + (coupling @ solution)[cut], transposed)
        return solution

    return solve


class _Iterated:
    """BiCGSTAB, preconditioned by a guide; full LU takes over if it fails, or is often needed."""

    def __init__(self, moves: csr_array, guide: Solve, factorise: Callable[[], Solve]) -> None:
        """`moves` has a last column for leaving the chain."""
        self.moves, self.guide, self.factorise = moves, guide, factorise
        self.direct: Solve | None = None
        self.solves_left = _FEW_SOLVES if moves.shape[0] <= MAX_ELIMINATED_STATES else math.inf

    def __call__(self, right: Floats, transposed: bool) -> Floats:
        if right.ndim == 2:
            return np.column_stack([self(column, transposed) for column in right.T])
        if self.direct is None:
            self.solves_left -= 1
            if self.solves_left > 0 and (solution := self._iterate(right, transposed)) is not None:
                return solution
            self.direct = self.factorise()
        return self.direct(right, transposed)

    def _iterate(self, right: Floats, transposed: bool) -> Floats | None:
        def times(x: Floats) -> Floats:
            moved = (x @ self.moves)[:-1] if transposed else self.moves @ np.append(x, 0)
            return np.subtract(x, moved, moved)

        solution, before = np.zeros(len(right)), math.inf
        for _ in range(_RESTARTS):
            residual = right - times(solution)
            size = np.abs(residual).max()
            if size <= TOLERANCE * np.abs(solution).max():
                return solution
            if not size < before:
                break
            residual /= (before := size)
            with np.errstate(all="ignore"):
                _bicgstab(times, lambda x: self.guide(x, transposed), solution, residual, size)
        return None


def _bicgstab(times: Step, guide: Step, solution: Floats, residual: Floats, scale: float) -> None:
    """Van der Vorst's method. It works in place, in half the memory of SciPy's."""
    shadow, direction = residual.copy(), residual.copy()
    rho = shadow @ residual
    for _ in range(_MAX_ITERATIONS):
        moved = times(step := guide(direction))
        if not np.isfinite(alpha := rho / (shadow @ moved)):
            return
        solution += np.multiply(step, scale * alpha, step)
        residual -= np.multiply(moved, alpha, step)
        del step
        smoothed = times(step := guide(residual))
        if not np.isfinite(omega := (smoothed @ residual) / (smoothed @ smoothed)):
            return
        solution += np.multiply(step, scale * omega, step)
        residual -= np.multiply(smoothed, omega, smoothed)
        del step, smoothed
        if scale * np.abs(residual).max() <= TOLERANCE / 10 * np.abs(solution).max():
            return
        rho, before = shadow @ residual, rho
        direction -= np.multiply(moved, omega, moved)
        direction *= rho / before * alpha / omega
        direction += residual
        del moved


class FractionSolver:
    """As `Solver`, where the chances are Fractions. So are the answers."""

    def __init__(self, rows: Rows, following: NDArray[np.integer], chance: NDArray[Any]) -> None:
        self.size = size = len(rows)
        # Each row of I - Q is scaled to whole numbers.
        scales = [math.lcm(*(c.denominator for c in chance[rows.of(row)])) for row in range(size)]
        self._scales = np.array(scales, object)
        weights = chance * rows.each(self._scales)
        moves = zip(rows.owners().tolist(), following.tolist(), weights, strict=True)
        self._entries = [(row, row, scale) for row, scale in enumerate(scales)]
        self._entries += [(row, to, -int(weight)) for row, to, weight in moves if to < size]

    @cached_property
    def steps(self) -> NDArray[Any]:
        return self.solve(np.ones(self.size))

    def solve(self, right: NDArray[Any]) -> NDArray[Any]:
        return self._solved(self._entries, (as_fractions(right).T * self._scales).T)

    solve_for_chances = solve

    def solve_left(self, start: NDArray[Any]) -> NDArray[Any]:
        transposed = [(to, row, weight) for row, to, weight in self._entries]
        return self._solved(transposed, as_fractions(start)) * self._scales

    def _solved(self, entries: list[tuple[int, int, int]], right: NDArray[Any]) -> NDArray[Any]:
        from ladderlab.exact import rational  # FLINT loads only on request

        system = self.size, entries, right.ravel().tolist()
        if self.size <= MAX_QUICK_FRACTIONS:
            return np.array(rational.solve(*system), object).reshape(right.shape)
        program = [sys.executable, "-P", rational.__file__]
        done = subprocess.run(program, input=pickle.dumps(system), capture_output=True, check=False)
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            fix = "ask for decimals instead"
            raise InputError(f"the solver for fractions failed ({cause or 'it was killed'}); {fix}")
        return np.array(pickle.loads(done.stdout), object).reshape(right.shape)


def as_fractions(numbers: NDArray[Any]) -> NDArray[Any]:
    """Each number as a Fraction, but for any that is infinite."""
    return np.frompyfunc(lambda x: x if x == math.inf else Fraction(x), 1, 1)(numbers)
