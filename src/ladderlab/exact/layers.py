"""Best play in one layer of a game, with a proved error. Every storage of layers uses this loop.

A layer needs only itself and the finished layers that it leads to. Let T be one step of best play:
the best option's mean of the values after it. That v = T v nearly holds proves nothing, since games
loop. But if T u < u in every state, then the side that wants low values can keep the game's worth
below u and make it end, so the truth is below u. Likewise it is above any l with T l > l (Everett,
"Recursive games", 1957).

Such a u is found from a good v by paying a tiny bonus for each step: u <- T u + bonus. Once no
value moves by half the bonus, T u < u holds in spite of rounding. That takes few sweeps, and u - v
is about the bonus times the steps left in the layer.
"""

from typing import Protocol

from ladderlab.exact.race_chain import TooSlow

MAX_WORK, FEWEST_SWEEPS = 2e10, 5000
"""Terms to read in one layer, unless that would allow too few sweeps."""
_CALL_WORK = 10_000
"""What Python spends on a sweep, however small the layer, in terms."""
_USUAL_STEPS = 100
"""A first guess at the steps left in a layer. A wrong one costs only time."""


class Layer(Protocol):
    """Some states with an estimate v of their values. Sweeps work in place, in any order."""

    rounding: float
    """A bound on the rounding in one state's update."""
    work: int
    """The terms that a sweep reads."""

    def sweep(self) -> float:
        """Improve v by any means, and give the largest change."""

    def deflate(self) -> float:
        """Lower v where it rests only on stalling for ever, and give the largest change."""

    def open_bounds(self) -> None:
        """Set l and u to v."""

    def widen(self, bonus: float) -> float:
        """Sweep u <- T u + bonus and l <- T l - bonus, and give the largest change."""

    def close_bounds(self) -> float:
        """The greatest distance from v to l or u."""


def solve_layer(layer: Layer, allowed: float, patience: float = 1) -> float:
    """A bound on the error of v, given the finished layers' values. It may raise `TooSlow`.

    The bound is at most `allowed`, unless rounding forbids that. `patience` is the share of
    MAX_WORK to spend.
    """
    sweeps = iter(range(max(int(patience * MAX_WORK / (layer.work + _CALL_WORK)), FEWEST_SWEEPS)))

    def goes_on(change: float, enough: float) -> bool:
        if next(sweeps, None) is None:
            raise TooSlow("its games are too long for best play to be proved")
        return change > enough

    least = 8 * layer.rounding
    bonus = max(allowed / _USUAL_STEPS, least)
    while True:
        while goes_on(layer.sweep(), bonus / 4) or layer.deflate() > bonus / 4:
            pass
        layer.open_bounds()
        while goes_on(layer.widen(bonus), bonus / 2):
            pass
        if (error := layer.close_bounds()) <= allowed or bonus == least:
            return error
        bonus = max(bonus * allowed / error / 2, least)
