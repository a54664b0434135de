"""How a game follows a small change: to the weights of its die, or to one of its jumps.

With v the expected visits, m the turns left and s their second moment, a small change dQ in the
chain changes the mean by v dQ m, and the second moment by v dQ s + u dQ m, where u = 2 (v c) N and
c marks the states that start a turn. So all faces together cost three more solves.

`sweep.py` gives the effect of moving one end of a jump.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.optimize import Bounds, brentq

from ladderlab.analysis.sweep import Squares, changed_board, moved_moments, reason_not_to_sweep
from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.exact.analysis import analyse
from ladderlab.exact.chain import Chain, build_chain
from ladderlab.exact.joint_race import solve_race
from ladderlab.game.compiler import compile_moves
from ladderlab.game.graph import find_reach
from ladderlab.game.table import Floats

# Loading the die

MAX_SEARCHED_FACES, MAX_SEARCHED_STATES = 40, 1500
DICE = ("own", "quickest", "slowest", "quickest_of_all")
_LEAST_CHANCE = 1e-6
"""A face with no chance at all could leave a trap, where the chain has no solution."""
_MAX_STARTS = 6
_MAX_STEPS, _FIRST_STEP, _LEAST_STEP = 200, 0.2, 1e-4
_LEAST_GAIN = 1e-9
"""A change in the mean by less than this share of it steers nothing. Rounding is far less."""
_FACE_COLUMNS = ["face", "chance", "mean_derivative", "std_derivative", *DICE[1:]]


class LoadedDie:
    """One board's chain under any chances for the faces of its die, none of them zero."""

    def __init__(self, board: Board) -> None:
        table, die = compile_moves(board), board.rules.die
        self.chances = np.array(die.chances)
        self._chain = build_chain(table, find_reach(table).reachable)
        self._start = self._chain.index[table.start]
        self._face = np.searchsorted(die.faces, table.rolls)[self._chain.own(table.column)]

    @property
    def states(self) -> int:
        return len(self._chain.states)

    def moments(self, chances: Floats) -> tuple[float, float]:
        """The mean and the standard deviation."""
        chain = self._loaded(chances)
        variances = chain.variances(chain.starts_turn, chain.turns_left)
        return chain.turns_left[self._start], math.sqrt(max(variances[self._start], 0))

    def mean_and_slopes(self, chances: Floats) -> tuple[float, Floats]:
        """The mean, and its derivative in each face's weight."""
        chain = self._loaded(chances)
        visits = chain.visits_from(chain.table.start)
        return chain.turns_left[self._start], self._slopes(
            chain, visits, chain.turns_left
        ) / chances

    def std_slopes(self, chances: Floats) -> Floats:
        """The derivative of the standard deviation in each face's weight."""
        chain, (mean, std) = self._loaded(chances), self.moments(chances)
        if not std:
            return np.zeros(len(chances))
        visits, turns = chain.visits_from(chain.table.start), chain.turns_left
        second = chain.solver.solve(chain.starts_turn * (2 * turns - 1))
        later = chain.solver.solve_left(2 * visits * chain.starts_turn)
        of_second = self._slopes(chain, visits, second) + self._slopes(chain, later, turns)
        of_mean = self._slopes(chain, visits, turns)
        return (of_second - 2 * mean * of_mean) / (2 * std * chances)

    def _loaded(self, chances: Floats) -> Chain:
        weights = self._chain.chance * (chances / self.chances)[self._face]
        rows = self._chain.rows
        return replace(self._chain, chance=weights / rows.each(rows.sums(weights)))

    def _slopes(self, chain: Chain, visits: Floats, values: Floats) -> Floats:
        """`visits` dQ `values`, for a change in the logarithm of each face's weight."""
        after = chain.after_each_roll(values)
        gain = after - chain.rows.each(chain.expected(after))
        flow = chain.rows.each(visits) * chain.chance
        return np.bincount(self._face, flow * gain, len(self.chances)).astype(float)


def load_die(board: Board, loading: float) -> tuple[pd.DataFrame, pd.DataFrame, str]:
    """The tables `die_faces` and `loaded_dice`, and why either falls short if it does.

    In the quickest and the slowest die, each chance is within `loading` of itself.
    """
    faces, dice = pd.DataFrame(columns=_FACE_COLUMNS), pd.DataFrame(columns=["die", "mean", "std"])
    if analyse(board).ending != "always":
        return faces, dice, "The mean is infinite, so it has no derivative."
    die = LoadedDie(board)
    own = die.chances
    found, note = {"own": own}, ""
    if len(own) > MAX_SEARCHED_FACES or die.states > MAX_SEARCHED_STATES:
        limits = f"{MAX_SEARCHED_FACES} faces and {MAX_SEARCHED_STATES:,} states"
        note = f"Dice are searched up to {limits}."
    else:
        near = Bounds(own * (1 - loading), own * (1 + loading))
        anywhere = Bounds(np.minimum(own, _LEAST_CHANCE), np.ones(len(own)))
        found["quickest"], found["slowest"] = _extreme(die, near, 1), _extreme(die, near, -1)
        found["quickest_of_all"] = _extreme(die, anywhere, 1, found["quickest"])
    slopes = {"mean_derivative": die.mean_and_slopes(own)[1], "std_derivative": die.std_slopes(own)}
    faces = pd.DataFrame({"face": board.rules.die.faces, "chance": own} | slopes | found)
    dice = pd.DataFrame([(name, *die.moments(found[name])) for name in found], columns=dice.columns)
    return faces.reindex(columns=_FACE_COLUMNS), dice, note


def _extreme(die: LoadedDie, bounds: Bounds, sign: int, *known: Floats) -> Floats:
    """The best of several local searches, for the least mean or with `sign` -1 the greatest."""
    best, least = die.chances, math.inf
    for start in [die.chances, *known, *_leaning(die.chances, bounds)]:
        for loss, chances in _descend(die, bounds, sign, start):
            if loss < least - _LEAST_GAIN:
                best, least = chances, loss
    return best


def _descend(
    die: LoadedDie, bounds: Bounds, sign: int, chances: Floats
) -> Iterator[tuple[float, Floats]]:
    """Rprop (Riedmiller and Braun, 1993) on the logarithms of the chances, and of the mean.

    Each face has its own step, which grows while its slope keeps its sign and halves when that
    turns. Only signs steer it, so the machine's rounding cannot lead it to another die.
    """
    steps, before = np.full(len(chances), _FIRST_STEP), np.zeros(len(chances))
    for _ in range(_MAX_STEPS):
        mean, slopes = die.mean_and_slopes(chances)
        yield sign * math.log(mean), chances
        way = _downhill(sign * slopes / mean, chances, bounds)
        steps = np.minimum(steps * np.choose((way * before + 1).astype(int), [0.5, 1, 1.3]), 1)
        change = (chances * np.exp(way * steps)).clip(bounds.lb, bounds.ub) - chances
        gain, loss = change[way > 0].sum(), -change[way < 0].sum()
        if not (gain and loss) or steps[way != 0].max() < _LEAST_STEP:
            return
        # The side that would move more chance is held back, so that the sum stays 1.
        chances, before = chances + change * min(gain, loss) / np.where(way > 0, gain, loss), way


def _downhill(slopes: Floats, chances: Floats, bounds: Bounds) -> Floats:
    """Whether each face should gain (1), lose (-1) or stay, as the chances must sum to 1."""
    lowest, highest = chances < bounds.lb * (1 + 1e-9), chances > bounds.ub * (1 - 1e-9)

    def gains(price: float) -> Floats:
        wish = (price - slopes) * chances
        return np.where(np.where(wish < 0, lowest, highest), 0, wish)

    price = brentq(lambda price: gains(price).sum(), slopes.min() - 1, slopes.max() + 1, xtol=1e-15)
    return np.sign(found := gains(price)) * (np.abs(found) > _LEAST_GAIN)


def _leaning(own: Floats, bounds: Bounds) -> list[Floats]:
    """Dice that favour one face, as far as its bound allows and half way to the others'."""
    faces = np.unique(np.linspace(0, len(own) - 1, _MAX_STARTS).round().astype(int))
    reach = 1 - (bounds.lb / own).max()
    room = (bounds.ub - own) / np.maximum(1 - own, _LEAST_CHANCE)
    return [own + min(reach / 2, room[face]) * (np.eye(len(own))[face] - own) for face in faces]


# Moving one end of a jump

_MOVED_COLUMNS = {
    **dict.fromkeys(("start", "end"), "int64"),
    "moved": "str",
    **dict.fromkeys(("new_start", "new_end"), "int64"),
    **dict.fromkeys(("mean", "std", "delta_mean"), "float64"),
    "unfinishable": "bool",
}


def move_ends(board: Board) -> pd.DataFrame:
    """A row for each place to which either end of each jump could go; none if it is not swept."""
    if reason_not_to_sweep(board) or not board.jumps:
        return pd.DataFrame(columns=list(_MOVED_COLUMNS)).astype(_MOVED_COLUMNS)
    start, end, new_start, new_end = np.hstack([_moves_of(board, *j) for j in board.jumps.items()])
    mean, variance = moved_moments(board, new_start, new_end, start)
    moved = np.where(new_start == start, "end", "start")
    with np.errstate(invalid="ignore"):  # neither board need finish
        figures = mean, np.sqrt(variance), mean - analyse(board).mean, np.isinf(mean)
    columns = zip(_MOVED_COLUMNS, (start, end, moved, new_start, new_end, *figures), strict=True)
    return pd.DataFrame(dict(columns)).astype(_MOVED_COLUMNS)


def _moves_of(board: Board, start: int, end: int) -> Squares:
    """The old start and end, and the new. Either end goes where a new jump's could."""
    others = {at: to for at, to in board.jumps.items() if at != start}
    free = set(range(1, board.squares + 1)) - {start, end, *others}
    starts = sorted(free - {*others.values(), *board.special})
    ends = sorted(free - {*board.moving_squares} if board.rules.chain_jumps else free)
    new = [*starts, *[start] * len(ends)], [*[end] * len(starts), *ends]
    return np.array(np.broadcast_arrays(start, end, *new), np.intp)


# What a change does to a race of two

_RACE_FIGURES = ["first_seat_wins", "mean_turns", "nobody_wins"]


def race_effects(board: Board, changes: pd.DataFrame, exact_states: int) -> pd.DataFrame:
    """These rows of a sweep, with the exact race after each change; NaN where there is none."""

    def figures(jump: tuple[int, int] | None) -> tuple[float, float, float]:
        try:
            race = solve_race(
                analyse(changed_board(board, *jump) if jump else board), 2, exact_states
            )
        except InputError:  # the race is out of reach, or the jump closes a loop of effects
            return math.nan, math.nan, math.nan
        return race.seat_wins[0], race.turns.mean_if_finished, race.nobody_wins

    table = changes[["change", "start", "end", "kind", "delta_mean"]].reset_index(drop=True)
    jumps = zip(table.start.tolist(), table.end.tolist(), strict=True)
    after = pd.DataFrame(map(figures, jumps), columns=_RACE_FIGURES, dtype=float)
    deltas = after - list(figures(None)) if len(after) else after
    return pd.concat([table, after, deltas.add_prefix("delta_")], axis=1)
