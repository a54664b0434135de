"""Games with a choice of dice, really played, to check the solved policies."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.choices.policies import Policy
from ladderlab.choices.solution import Choices
from ladderlab.compiled import inlined, kernel
from ladderlab.estimate import UNPLAYED, Estimate
from ladderlab.moves.meetings import NOWHERE, Meetings, meetings
from ladderlab.moves.table import Flags, Floats, Integers, MoveTable
from ladderlab.simulation.run import reason_not_to_simulate, simulate

MAX_ROLLS = 200_000_000
"""No game starts after this many rolls in all, and none goes on for more than this many."""


@dataclass(frozen=True)
class Played:
    """How many games were played, how many each seat won, and their mean length in turns."""

    games: int
    wins: tuple[int, ...]
    turns: Estimate

    @property
    def mean(self) -> float:
        return self.turns.value


class _Dice(NamedTuple):
    """The move tables side by side, as `[die, state, column]`, padded to one size."""

    following: Integers
    square: Integers
    thresholds: Floats
    meetings: Meetings
    start: int
    goal: int
    turn_states: int


def play_alone(choices: Choices, games: int, random: np.random.Generator) -> Played:
    """One player follows the policy, until it finishes or no longer can."""
    if choices.board.rules.optional_ladders:
        seed = int(random.integers(2**63))
        if not games or reason_not_to_simulate(choices.game, None):
            return Played(0, (0,), UNPLAYED)
        run = simulate(choices.game, min(games, MAX_ROLLS // 100), seed)
        return Played(run.games, (run.games - run.capped,), Estimate.of_histogram(run.counts))
    best = choices.by_state
    policy = np.append(choices.policy, best.policy[len(choices.policy) :])  # as it is published
    hopeless = (best.win_chances == 0)[None, :, None]
    return _play(_stack(choices.tables), policy[None, :, None], hopeless, games, random)


def play_race(
    choices: Choices,
    policies: list[Policy],
    hopeless: Flags,
    games: int,
    random: np.random.Generator,
) -> Played:
    """Each seat follows its policy. `hopeless[seat, own, other]` marks where nobody can win."""
    return _play(_stack(choices.tables), np.array(policies), hopeless, games, random)


def _stack(tables: list[MoveTable]) -> _Dice:
    def side_by_side(arrays: Iterable[Any], padding: float = 0) -> Any:
        arrays = list(arrays)
        shape = np.max([array.shape for array in arrays], axis=0)
        stacked = np.full((len(arrays), *shape), padding, arrays[0].dtype)
        for die, array in enumerate(arrays):
            stacked[die][tuple(map(slice, array.shape))] = array
        return stacked

    # Rounding may leave the last threshold below 1, so it is left to the padding.
    thresholds = (np.cumsum(table.chances(), axis=1)[:, :-1] for table in tables)
    return _Dice(
        following=side_by_side(table.next for table in tables),
        square=side_by_side(table.square for table in tables),
        thresholds=side_by_side(thresholds, 1),
        meetings=Meetings(*map(side_by_side, zip(*map(meetings, tables), strict=True))),
        start=tables[0].start,
        goal=tables[0].goal,
        turn_states=tables[0].turn_states,
    )


def _play(
    dice: _Dice, policies: Policy, hopeless: Flags, games: int, random: np.random.Generator
) -> Played:
    wins = np.zeros(len(policies), np.int64)
    arrays = np.ascontiguousarray(policies), np.ascontiguousarray(hopeless)
    played, turns, squares = _play_games(
        dice, *arrays, min(games, MAX_ROLLS), MAX_ROLLS, random, wins
    )
    won = int(wins.sum())
    mean = turns / won if won else np.nan
    std = np.sqrt(max(squares - turns * mean, 0) / (won - 1)) if won > 1 else np.nan
    return Played(played, tuple(wins.tolist()), Estimate.of_mean(mean, std, won))


@kernel
def _play_games(
    dice: _Dice,
    policies: Policy,
    hopeless: Flags,
    games: int,
    most_rolls: int,
    random: np.random.Generator,
    wins: NDArray[np.int64],
) -> tuple[int, int, float]:
    """Count `wins`. Return the games played, and the sums of the won ones' turns and squares."""
    following, _, thresholds, _, start, goal, turn_states = dice
    racing = len(policies) == 2
    played = rolls = all_turns = 0
    squares = 0.0
    while played < games and rolls < most_rolls:
        played += 1
        seat, mine, other = 0, start, start if racing else 0
        turns, last_roll = 0, rolls + most_rolls
        while rolls < last_roll and not hopeless[seat, mine, other]:
            die = policies[seat, mine, other]
            turns += 1
            while True:
                draw, column = random.random(), 0
                for threshold in range(thresholds.shape[2]):
                    column += draw >= thresholds[die, mine, threshold]
                if racing:
                    mine, other = _move_in_company(dice, die, mine, other, column)
                else:
                    mine = following[die, mine, column]
                rolls += 1
                if mine < turn_states or rolls == last_roll:
                    break
            if mine == goal:
                wins[seat] += 1
                all_turns += turns
                squares += float(turns) ** 2
                break
            if racing:
                seat, mine, other = 1 - seat, other, mine
    return played, all_turns, squares


@inlined
def _move_in_company(dice: _Dice, die: int, mine: int, other: int, column: int) -> tuple[int, int]:
    """The steps of `moves/meetings.py`, for two tokens."""
    met, there = dice.meetings, dice.square[die, other]
    row = met.rescued[die, mine] if dice.square[die, mine] == there else mine
    if met.contested[die, row, column] != there:
        return int(dice.following[die, row, column]), other
    sent_to = met.other_to[die, row, column]
    return int(met.mover_to[die, row, column]), other if sent_to == NOWHERE else int(sent_to)
