"""What is known exactly about one player, whether the game is a board or a model."""

import math
from contextlib import nullcontext
from fractions import Fraction
from functools import cached_property
from numbers import Real

import numpy as np
from scipy.sparse import csr_array

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown
from ladderlab.base.progress import Progress
from ladderlab.exact import lengths, turns
from ladderlab.exact.chain import Chain, build_chain
from ladderlab.game.graph import Ending, find_reach, sure_to_finish
from ladderlab.game.table import Floats, MoveTable


class LoneGame:
    """The exact figures of a move table. Lengths are in turns."""

    _in_fractions = False

    def __init__(self, table: MoveTable) -> None:
        self._table = table
        self._reach = find_reach(table)

    def _in_words(self) -> str:
        if self.ending == "always":
            return f"mean {self.mean:.6g} turns, deviation {self.std:.6g}"
        return f"finished with chance {self.win_probability:.6g}"

    # Whether it ends

    @cached_property
    def ending(self) -> Ending:
        """Whether a game is "always", "sometimes" or "never" finished."""
        return self._reach.ending

    @property
    def win_probability(self) -> float:
        if self.ending == "sometimes":  # never rounded up to certainty
            return min(self._at_start(self._chain.win_chances), math.nextafter(1, 0))
        return float(self.ending == "always")

    @cached_property
    def trap_probability(self) -> float:
        """The chance of never finishing, with all its digits however small it is."""
        if self.ending != "sometimes":
            return float(self.ending == "never")
        return self._at_start(self._trap_chances)

    # Moments

    @property
    def mean(self) -> float:
        return self.mean_if_finished if self.ending == "always" else math.inf

    @property
    def error(self) -> float:
        """The true mean is proved to lie within this of `mean`."""
        if self.ending != "always":
            return 0.0
        chain = self._chain
        return chain.solver.error_of(
            chain.turns_left, chain.starts_turn, chain.index[self._table.start]
        )

    @property
    def variance(self) -> float:
        return self.variance_if_finished if self.ending == "always" else math.inf

    @property
    def std(self) -> float:
        return math.sqrt(self.variance)

    @property
    def mean_if_finished(self) -> float:
        """The mean of the games that end; NaN if none does."""
        return math.nan if self.ending == "never" else self._at_start(self._won.turns_left)

    @cached_property
    def variance_if_finished(self) -> float:
        if self.ending == "never":
            return math.nan
        return self._at_start(self._won.variances(self._won.starts_turn, self._won.turns_left))

    @property
    def mean_rolls(self) -> float:
        """Extra rolls make it more than `mean`, and missed turns less."""
        return self._mean_rolls_if_finished if self.ending == "always" else math.inf

    @property
    def _mean_rolls_if_finished(self) -> float:
        return math.nan if self.ending == "never" else self._at_start(self._rolls_left)

    @cached_property
    def variance_rolls(self) -> float:
        if self.ending != "always":
            return math.inf
        rolling = ~self._table.misses_turn[self._chain.states]
        return self._at_start(self._chain.variances(rolling, self._rolls_left))

    @cached_property
    def fractions(self) -> tuple[Fraction, Fraction] | None:
        """`mean_if_finished` and `variance_if_finished` as exact fractions; None if never won."""
        if self.ending == "never":
            return None
        with Progress("Solving in fractions"):
            chain = build_chain(self._table, self._reach.reachable & self._reach.can_finish, True)
            cost, start = chain.starts_turn, chain.index[self._table.start]
            wins = np.ones(len(cost), object) if self.ending == "always" else chain.win_chances
            first = chain.solver.solve(cost * wins)
            second = chain.solver.solve(cost * (2 * first - wins))
        mean = first[start] / wins[start]
        return mean, second[start] / wins[start] - mean**2

    # The distribution of length

    @property
    def pmf(self) -> Floats:
        """`pmf[n]` is the chance of a length of n. With `tail` it sums to `win_probability`."""
        return self._distribution[0]

    @property
    def tail(self) -> float:
        """The chance that a game is won, but later than `pmf` reaches."""
        return self._distribution[1]

    @property
    def mode(self) -> int | None:
        """The likeliest length; None if no game ends, or if games are too long to follow."""
        if (found := self.quick_mode) is not None or not self.tail:
            return found
        with Progress("Following the games"):
            return self._far.mode(math.inf)

    @property
    def quick_mode(self) -> int | None:
        """As `mode`, for tables: it is None too where that would take more than seconds."""
        found = lengths.mode_so_far(self.pmf, self.tail, self.mean_if_finished)
        return self._far.mode(self._work_to_settle) if found is None and self.tail else found

    @property
    def median(self) -> int | None:
        return self.quantile(0.5)

    def quantile(self, share: float) -> int | None:
        """The least length by which this share of all games are over; None if they never are."""
        found = self.quick_quantile(share)
        if found is None and share < self.win_probability:
            with Progress("Following the games"):
                found = self._walk.far_quantile(share) or self._far.quantile(share, math.inf)
            if found is None:
                cause = f"games are too long to follow to their quantile {share}"
                raise InputError(f"{cause}; shorten them, or use their mean and deviation")
        return found

    def quick_quantile(self, share: float) -> int | None:
        """As `quantile`, for tables: it is None too where that would take more than seconds."""
        if not isinstance(share, Real) or not 0 < share < 1:
            fix = "give a share between 0 and 1"
            raise InputError(f"cannot take the quantile {shown(share)}; {fix}")
        found = lengths.quantile(self.pmf, share)
        if found is not None or share >= self.win_probability:
            return found
        found = self._far.quantile(share, self._work_to_settle)
        return (
            self._walk.far_quantile(share, lengths.MAX_QUICKLY_SQUARED) if found is None else found
        )

    @property
    def _work_to_settle(self) -> float:
        """Games that spread as widely as they are long may soon end at a constant rate."""
        given_up = len(self.pmf) < lengths.MAX_TURNS < self._middle
        return lengths.QUICK_WORK * (given_up and self._middle <= self.mean_if_finished / 2)

    @cached_property
    def _far(self) -> lengths.FarLengths:
        return lengths.FarLengths(self._walk, self.pmf, self.tail, self.mean_if_finished)

    @property
    def minimum(self) -> int | None:
        return self.shortest.turns if self.shortest else None

    @cached_property
    def shortest(self) -> lengths.ShortestGame | None:
        """A shortest game (`turns`, `rolls`, `squares`), and in how many `ways` it can go."""
        return lengths.shortest_game(self._table)

    # State by state

    @cached_property
    def _turns_left(self) -> Floats:
        """From each square; infinite where the game may not end."""
        chain = build_chain(self._table, sure_to_finish(self._table), self._in_fractions)
        left = np.full(self._table.states, np.inf, chain.chance.dtype)
        left[self._table.goal] = 0
        if len(chain.states):
            left[chain.states] = chain.turns_left
        return left[: self._table.squares + 1]

    # The chains behind the figures

    @cached_property
    def _chain(self) -> Chain:
        live = self._reach.reachable & self._reach.can_finish
        return build_chain(self._table, live, self._in_fractions)

    @cached_property
    def _won(self) -> Chain:
        return self._chain if self.ending == "always" else self._chain.given_a_win()

    def _at_start(self, values: Floats) -> float:
        return values.item(self._chain.index[self._table.start])

    @cached_property
    def _rolls_left(self) -> Floats:
        rolling, solver = ~self._table.misses_turn[self._won.states], self._won.solver
        return solver.steps if rolling.all() else solver.solve(rolling.astype(float))

    @cached_property
    def _trap_chances(self) -> Floats:
        following = self._chain.own(self._table.moves.next)
        return self._chain.chances_of_leaving(~self._reach.can_finish[following])

    @cached_property
    def _turn_matrix(self) -> csr_array:
        return turns.turn_matrix(self._table)

    @cached_property
    def _walk(self) -> lengths.Walk:
        wins_ever = np.zeros(self._table.states)
        wins_ever[self._chain.states] = 1 if self.ending == "always" else self._chain.win_chances
        return self._walk_to_goal(self._turn_matrix, wins_ever)

    @cached_property
    def _trap_distribution(self) -> tuple[Floats, float]:
        """The chance of falling into a trap on each turn, and later than those."""
        if self.ending != "sometimes":
            return np.array([self.trap_probability]), 0.0
        table, chain = self._table, self._chain
        # With the goal's number given to the traps, a fall ends its turn as a win does.
        following = np.where(self._reach.can_finish[table.moves.next], table.moves.next, table.goal)
        chances = np.where(table.moves.next == table.goal, 0, table.move_chances())
        rolls = table.rows.matrix(following, chances, table.states)
        matrix = turns.whole_turns(rolls, table.turn_states)
        falls_ever = np.zeros(table.states)
        falls_ever[chain.states] = self._trap_chances
        return self._walk_to_goal(matrix, falls_ever).distribution()

    def _walk_to_goal(self, matrix: csr_array, arrives_ever: Floats) -> lengths.Walk:
        table, chain = self._table, self._chain
        live = (chain.index < len(chain.states))[: table.turn_states]
        goal = np.arange(table.turn_states) == table.goal
        return lengths.Walk.on(matrix, live, arrives_ever, table.start, goal)

    @cached_property
    def _distribution(self) -> tuple[Floats, float]:
        return self._followed(lengths.QUICK_WORK)

    @cached_property
    def _whole_distribution(self) -> tuple[Floats, float]:
        """For a race, which would take still longer to simulate."""
        is_cut = (
            self.tail > lengths.TAIL * self.win_probability and len(self.pmf) < lengths.MAX_TURNS
        )
        if not is_cut:
            return self._distribution
        # After so long a first lap, the rate at which games end cannot settle early.
        is_late = (self.minimum or 0) > lengths.MAX_TURNS // 10
        far = min(
            self.mean_if_finished + math.sqrt(abs(self.variance_if_finished)), lengths.MAX_TURNS
        )
        return self._followed(lengths.MAX_WORK, far * is_late)

    def _followed(self, most_work: float, far: float = 0) -> tuple[Floats, float]:
        if self.ending == "never":
            return np.zeros(1), 0.0
        large = self._table.states > lengths.MAX_DENSE_SQUARES
        with Progress("Following the games") if large else nullcontext():
            needed = max(self._middle, far) if large else 0
            return self._walk.distribution(needed, most_work=most_work)

    @property
    def _middle(self) -> float:
        """A length that is seldom past the median, which lies within a deviation of the mean."""
        mean = self.mean_if_finished
        return max(mean - math.sqrt(max(self.variance_if_finished, 0)), mean / 2)
