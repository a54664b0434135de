"""The measures of excitement that need no winning chances, counted in races that are played.

Many races advance together, one roll at a time, each as a column of NumPy's arrays. That plays the
usual 10,000 in less time than it takes to load Numba, so the race kernels are not used.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladderlab.base.estimate import Estimate
from ladderlab.base.progress import Progress
from ladderlab.boards.model import Board
from ladderlab.exact.race_chain import NotSolved
from ladderlab.game.graph import turn_can_end
from ladderlab.game.meetings import (
    NOT_TRAPPED,
    NOWHERE,
    meetings_by_move,
    tokens_meet,
    trap_groups,
)
from ladderlab.game.table import Flags, Floats, MoveTable
from ladderlab.simulation.limits import USUAL_TURNS, TooLong, most_rolls_in_a_turn

if TYPE_CHECKING:
    from ladderlab.simulation.token_kernel import Seating

Wholes = NDArray[np.intp]
MAX_TURNS, MAX_TURNS_A_RACE = 5e7, 300
"""No batch begins after so many turns in all, or so many for each race if that is more."""
LONGEST_RACE = 20 * USUAL_TURNS
"""The rounds for which races are followed with no cap, if three in four end within the usual."""
NOBODY = -1
_FIRST_BATCH, _BATCH = 256, 2**14
_STREAM = 7  # keeps these rolls apart from those of shards, races and recorded games


class Counted(NamedTuple):
    """One entry for each race."""

    rounds: Wholes
    turns: Wholes
    wasted: Wholes
    lead_changes: Wholes
    comeback: Flags
    capped: Flags


def count_excitement(
    table: MoveTable, standing: Floats, players: int, games: int, seed: int, turn_cap: int | None
) -> Counted:
    """Play races until one player wins or none can, or for `turn_cap` rounds."""
    random = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(_STREAM, players)))
    mover, batches = _Mover(table, players, random), list[Counted]()
    turns_left = max(MAX_TURNS, MAX_TURNS_A_RACE * games)
    with Progress("Racing", games) as progress:
        while progress.done < games and turns_left > 0:
            affordable = turns_left / batches[-1].turns.mean().clip(1) if batches else _FIRST_BATCH
            size = int(min(games - progress.done, _BATCH, max(affordable, 1)))
            batches.append(_play(mover, standing, size, turn_cap))
            turns_left -= batches[-1].turns.sum()
            progress.update(size)
            if batches[-1].capped.any():  # then no figure can be given, however many are played
                break
    return Counted(*map(np.concatenate, zip(*batches, strict=True)))


def watch_tokens(
    board: Board, policies: "Seating", games: int, seed: int, turn_cap: int | None
) -> tuple[Counted, Wholes]:
    """The same for several tokens, by their kernel; and best play's decisions and empty ones."""
    from ladderlab.simulation import token_kernel as kernel  # Numba is slow to import
    from ladderlab.simulation.races import RacePlayer

    try:
        seen = RacePlayer(board, len(policies), seed, turn_cap, policies=policies).watch(games).T
    except TooLong:
        raise NotSolved("its races are too long to play to the end") from None
    turns, wasted, changes = seen[[kernel.TURNS, kernel.WASTED, kernel.LEAD_CHANGES]]
    rounds, capped = -(-turns // len(policies)), seen[kernel.STOPPED] > seen[kernel.FIRST_ROUND]
    counted = Counted(rounds, turns, wasted, changes, seen[kernel.COMEBACK] > 0, capped)
    return counted, seen[[kernel.DECISIONS, kernel.EMPTY]]


def estimates(counted: Counted) -> dict[str, Estimate]:
    games = len(counted.turns)
    return {
        "mean_turns": Estimate.of_values(counted.turns, of="races"),
        "lead_changes": Estimate.of_values(counted.lead_changes, of="races"),
        "comeback": Estimate.of_share(int(counted.comeback.sum()), games, of="races"),
        "waiting_share": share_of(counted.wasted, counted.turns),
    }


def share_of(some: Wholes, everything: Wholes) -> Estimate:
    """A ratio of two means has the spread of a straight line through it (the delta method)."""
    mean = everything.mean() or 1
    share = some.mean() / mean
    return Estimate.of_values(share + (some - share * everything) / mean, of="races")


class _Mover:
    """Takes turns for many races at once. `tokens` is `[seat, race]`, and holds states."""

    def __init__(self, table: MoveTable, players: int, random: np.random.Generator) -> None:
        self.table, self.players, self._random = table, players, random
        self._meetings = meetings_by_move(table) if tokens_meet(table) else None
        # With each entry of odds moved up by its number, one search serves every state.
        self._bounds = table.odds_as_bounds + table.odds_rows.owners()
        self._places = np.append(table.odds_rows.places(), 0)
        self._groups = trap_groups(table, table.starts_for(players))
        self.cut_off = turn_can_end(table) & ~table.starts_turn
        """The states in which a turn is left only if it was too long to follow."""

    def take_turn(self, tokens: Wholes, seat: int, rolling: Wholes) -> Flags:
        """Move one seat in these races. Says in which races every roll overshot."""
        wasted = np.zeros(tokens.shape[1], bool)
        wasted[rolling] = True
        for _ in range(most_rolls_in_a_turn(self.table.squares)):
            wasted[rolling] &= self._roll(tokens, seat, rolling)
            if not len(rolling := rolling[~self.table.starts_turn[tokens[seat, rolling]]]):
                break
        return wasted

    def _roll(self, tokens: Wholes, seat: int, races: Wholes) -> Flags:
        """Roll once, by the steps of `game/meetings.py`. Says which rolls overshot."""
        table, met, row = self.table, self._meetings, tokens[seat, races]
        luck = table.odds_of[row] + self._random.random(len(races))
        place = self._places[np.searchsorted(self._bounds, luck, "right")]
        if met is None:
            move = table.rows.first[row] + place
            tokens[seat, races] = table.moves.next[move]
            return table.moves.overshoots[move]
        others = table.square[tokens[:, races]]
        others[seat] = NOWHERE - 1
        row = np.where((others == table.square[row]).any(axis=0), met.rescued[row], row)
        move = table.rows.first[row] + place
        there, sent_to = others == met.contested[move], met.other_to[move]
        tokens[:, races] = np.where(there & (sent_to != NOWHERE), sent_to, tokens[:, races])
        tokens[seat, races] = np.where(
            there.any(axis=0), met.mover_to[move], table.moves.next[move]
        )
        return table.moves.overshoots[move]

    def can_go_on(self, tokens: Wholes) -> Flags:
        """Whether some token is not trapped, or is trapped with one that might free it."""
        if (self._groups == NOT_TRAPPED).all():
            return np.ones(tokens.shape[1], bool)
        groups = np.sort(self._groups[tokens], axis=0)
        together = (groups[1:] == groups[:-1]) & (groups[1:] > 0)
        return (groups[0] == NOT_TRAPPED) | together.any(axis=0)


def _play(mover: _Mover, standing: Floats, games: int, turn_cap: int | None) -> Counted:
    turns, wasted, changes, rounds = np.zeros((4, games), np.intp)
    races, winner = np.arange(games), np.full(games, NOBODY)
    tokens = np.tile(np.array(mover.table.starts_for(mover.players))[:, None], games)
    leader, trailers = _sole_highest(standing[tokens]), [(races, _sole_highest(-standing[tokens]))]
    capped = np.zeros(games, bool)
    while len(races) and len(trailers) <= (turn_cap or LONGEST_RACE):
        if not turn_cap and len(trailers) == USUAL_TURNS + 1 and len(races) > max(games / 4, 10):
            break
        going = mover.can_go_on(tokens)
        for seat in range(mover.players):
            turns[races] += going
            wasted[races] += mover.take_turn(tokens, seat, np.flatnonzero(going))
            won = going & (tokens[seat] == mover.table.goal)
            winner[races[won]] = seat
            going &= ~won & mover.table.starts_turn[tokens[seat]] & mover.can_go_on(tokens)
        ahead = np.where(going, _sole_highest(standing[tokens]), winner[races])
        before = leader[races]
        changes[races] += (ahead != before) & (ahead != NOBODY) & (before != NOBODY)
        leader[races] = np.where(ahead == NOBODY, before, ahead)
        rounds[races] += 1
        if not going.all():
            capped[races] = mover.cut_off[tokens].any(axis=0)
        races, tokens = races[going], tokens[:, going]
        trailers.append((races, _sole_highest(-standing[tokens])))
    comeback = np.zeros(games, bool)
    comeback[list(_comebacks(trailers, rounds, winner))] = True
    capped[races] = True
    return Counted(rounds, turns, wasted, changes, comeback, capped)


def _sole_highest(values: Floats) -> Wholes:
    """For each race, the seat with the highest value, or NOBODY if it is shared."""
    highest = values == values.max(axis=0)
    return np.where(highest.sum(axis=0) == 1, np.arange(len(values)) @ highest, NOBODY)


def _comebacks(
    trailers: list[tuple[Wholes, Wholes]], rounds: Wholes, winner: Wholes
) -> Iterator[int]:
    """The races whose winner was last at half time, given who was last after each round from 0."""
    for played, (races, last) in enumerate(trailers):
        at_half_time = (rounds[races] // 2 == played) & (last != NOBODY)
        yield from races[at_half_time & (last == winner[races])].tolist()
