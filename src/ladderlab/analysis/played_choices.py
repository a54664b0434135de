"""Games with a choice of dice, really played, to check the solved policies."""

from dataclasses import dataclass

import numpy as np

from ladderlab.base.estimate import UNPLAYED, Estimate
from ladderlab.exact.choices.solution import Choices
from ladderlab.game.table import Flags, Indices
from ladderlab.simulation.races import simulate_policies
from ladderlab.simulation.run import reason_not_to_simulate, simulate

MAX_ROLLS = 200_000_000
"""No game starts after this many rolls in all, and none goes on for more than this many turns."""


@dataclass(frozen=True)
class Played:
    """How many games were played, how many each seat won, and their mean length in turns."""

    games: int
    wins: tuple[int, ...]
    turns: Estimate

    @property
    def mean(self) -> float:
        return self.turns.value


def play_alone(choices: Choices, games: int, random: np.random.Generator) -> Played:
    """One player follows the policy, until it finishes or no longer can."""
    if choices.board.rules.optional_ladders:
        seed = int(random.integers(2**63))
        if not games or reason_not_to_simulate(choices.game, None):
            return Played(0, (0,), UNPLAYED)
        run = simulate(choices.game, min(games, MAX_ROLLS // 100), seed)
        return Played(run.games, (run.games - run.capped,), Estimate.of_histogram(run.counts))
    waiting = choices.policy_by_state[len(choices.policy) :]
    policy = np.append(choices.policy, waiting)  # as it is published
    hopeless = (choices.chances_by_state == 0)[None, :, None]
    return play_race(choices, policy[None, :, None], hopeless, games, random)


def play_race(
    choices: Choices,
    policies: list[Indices] | Indices,
    hopeless: Flags,
    games: int,
    random: np.random.Generator,
) -> Played:
    """Each seat follows its policy. `hopeless[seat, own, other]` marks where nobody can win."""
    run = simulate_policies(choices.tables, np.array(policies), hopeless, games, MAX_ROLLS, random)
    return Played(run.games, tuple(run.seat_wins.tolist()), Estimate.of_histogram(run.first_turns))
