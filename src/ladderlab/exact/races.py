"""The exact answers to a race: its seats and lengths, and the table of who wins from where.

Each asks `choose_chain` for its chain. The table is w = (I - Q^2)^-1 `wins_now`, by position.
"""

from collections.abc import Sequence
from functools import partial

from ladderlab.base.errors import InputError
from ladderlab.exact.durations import Race
from ladderlab.exact.independent_race import independent_race
from ladderlab.exact.joint_race import JointRace
from ladderlab.exact.lone_game import LoneGame
from ladderlab.exact.race_chain import NotSolved, TooSlow
from ladderlab.exact.storage import Limits, ProductChain, choose_chain
from ladderlab.exact.turns import pairs_by_square
from ladderlab.game.table import Floats

_PAIR_LIMITS = Limits(states_apart=1001, listed_moves=4_000_000)


def solve_race(game: LoneGame, starts: int | Sequence[int], exact_states: int) -> Race:
    """The exact race from these squares, or of so many from their own. It may raise `NotSolved`."""
    starts = game._table.starts_for(starts) if isinstance(starts, int) else starts
    apart = partial(race_apart, game, starts)
    try:
        chain = choose_chain(game, starts, Limits(exact_states, times_draws=True))
        if not isinstance(chain, ProductChain):
            joint = JointRace(chain, starts)
            if joint.is_hopeless(lambda: apart().rounds):
                raise TooSlow
            return joint.solve()
    except MemoryError:
        fix = "use a larger machine, or lower exact_states to simulate it"
        raise InputError(f"no memory for a joint chain of {len(starts)} tokens; {fix}") from None
    if not (race := apart()).turns.complete:
        raise TooSlow("its games are too long to follow to their end")
    return race


def race_apart(game: LoneGame, starts: Sequence[int]) -> Race:
    """The race if tokens never met."""
    table = game._table
    others = {start: LoneGame(table.starting_on(start)) for start in set(starts) - {table.start}}
    return independent_race([others.get(start, game) for start in starts])


def pair_wins(game: LoneGame) -> Floats | None:
    """The chance that the mover wins from each pair of squares; None if too large or too slow."""
    try:
        chain = choose_chain(game, None, _PAIR_LIMITS)
        wins = chain.over_rounds(chain.wins_now, forwards=False)
    except NotSolved:
        return None
    return pairs_by_square(game._table, wins.clip(0, 1).reshape(chain.exits, -1))
