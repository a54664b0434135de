"""The simulated races of a board, for each number of players."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ladderlab.boards.model import Board
from ladderlab.exact.analysis import analyse
from ladderlab.simulation.limits import MAX_GAMES, TooLong
from ladderlab.simulation.races import RacePlayer, reason_not_to_race
from ladderlab.simulation.run import reason_not_to_simulate
from ladderlab.simulation.tally import RaceRun, no_races

MAX_TURNS_PLAYED = 3e7
"""Slow boards get fewer races, so that one player's turns in all of a shard's stay within this."""


@dataclass(frozen=True)
class PlayedRaces:
    """The lists are for 1, 2, ... players."""

    runs: list[RaceRun]
    notes: list[str]
    """Why that many players did not race, if they did not."""
    reason: str
    """Why nobody did."""
    seed: int

    def __add__(self, other: "PlayedRaces") -> "PlayedRaces":
        """Where one part was too long to play, the other would favour short races, so it goes."""
        notes = [ours or theirs for ours, theirs in zip(self.notes, other.notes, strict=True)]
        runs = [
            no_races(len(ours.seat_wins)) if note else ours + theirs
            for ours, theirs, note in zip(self.runs, other.runs, notes, strict=True)
        ]
        return PlayedRaces(runs, notes, self.reason, self.seed)


def play_race_shards(
    board: Board,
    shards: Mapping[int, int],
    max_players: int,
    seed: int,
    turn_cap: int | None,
    stream: int,
    policies: Sequence[str] = (),
) -> PlayedRaces:
    """Play the shards, given as the races in each by its index."""
    (most, reason), runs, notes = _most_races(board, turn_cap), [], []
    for players in range(1, max_players + 1):
        run, note, seating = no_races(players), None, seated(policies, players)
        if not reason and not (note := reason_not_to_race(board, players, turn_cap, seating)):
            player = RacePlayer(board, players, seed, turn_cap, None, stream, seating)
            try:
                run = sum((player.play(index, min(n, most)) for index, n in shards.items()), run)
            except TooLong as refusal:
                note = str(refusal)
        runs.append(run)
        notes.append(note or "")
    return PlayedRaces(runs, notes, reason, seed)


def seated(policies: Sequence[str], players: int) -> list[str]:
    """For races of each size in turn: the last serves the seats left, and any too many are idle."""
    return [*policies, *list(policies[-1:]) * players][:players]


def _most_races(board: Board, turn_cap: int | None) -> tuple[int, str]:
    """The most races that a shard may hold, and why that is none if it is."""
    if board.several_tokens:  # its player keeps to a budget of rolls
        return MAX_GAMES, ""
    exact = analyse(board)
    if exact.ending == "never" and board.has_rescue:  # several may do what one alone cannot
        return int(MAX_TURNS_PLAYED), ""
    if reason := reason_not_to_simulate(board, turn_cap):
        return 0, reason
    return math.ceil(MAX_TURNS_PLAYED / min(exact.mean_if_finished, turn_cap or math.inf)), ""
