"""Races played by the vector kernel, a cohort at a time."""

from collections.abc import Iterator
from functools import reduce
from operator import add

import numpy as np

from ladderlab.simulation.cohorts import STRETCH
from ladderlab.simulation.llvm import LANES
from ladderlab.simulation.race_lanes import LaneRace, play_rounds
from ladderlab.simulation.race_tally import RaceRun
from ladderlab.simulation.roller import Words, seeded_words
from ladderlab.simulation.tally import Counts
from ladderlab.simulation.vectors import Bytes, aligned_zeros

COHORT = 2**16


def cohorts_of_races(
    race: LaneRace,
    starts: list[int],
    games: int,
    turn_cap: int,
    most_turns: int,
    seeds: np.random.SeedSequence,
) -> Iterator[RaceRun]:
    """The totals of each cohort. None starts once `most_turns` turns have been taken."""
    words, digits = seeded_words(seeds), _digits(race, turn_cap)
    width = (min(games, COHORT) // LANES + 3) * LANES  # with room for whole vectors at the end
    rows, ended = (_rows(height, width) for height in (race.seats + 1 + digits, digits))
    for started in range(0, games, COHORT):
        if most_turns <= 0:
            return
        rows[:] = np.array([*starts, race.seats, *[0] * digits], np.uint8)[:, None]
        run, turns = _play_cohort(race, words, rows, ended, min(COHORT, games - started), turn_cap)
        most_turns -= turns
        yield run


def _digits(race: LaneRace, rounds: int) -> int:
    """The bytes that count the turns of so many rounds."""
    return -(-(race.seats * rounds).bit_length() // 8)


def _rows(height: int, width: int) -> Bytes:
    return aligned_zeros(height * width).reshape(height, width)


def _play_cohort(
    race: LaneRace, words: Words, rows: Bytes, ended: Bytes, games: int, turn_cap: int
) -> tuple[RaceRun, int]:
    """The totals of one cohort, and the turns that it took."""
    first_wins, last_wins, last_turns, playing, turns = [], [], [], games, 0
    for rounds_played in range(0, turn_cap, STRETCH):
        rounds, before = min(STRETCH, turn_cap - rounds_played), playing
        first_wins.append(np.zeros((rounds, race.seats), np.int64))
        last_wins.append(np.zeros(rounds, np.int64))
        digits = _digits(race, rounds_played + rounds)  # the higher ones are still 0 in every race
        in_use = rows[: race.seats + 1 + digits], before, ended[:digits]
        playing, more = play_rounds(race, words, *in_use, first_wins[-1], last_wins[-1])
        last_turns.append(_from_digits(ended[:digits, : before - playing]))
        turns += more
        if not playing:
            break
    by_round = np.concatenate(first_wins)
    run = RaceRun(
        first_rounds=_from_one(by_round.sum(axis=1)),
        first_turns=_from_one(by_round.ravel()),
        last_rounds=_from_one(np.concatenate(last_wins)),
        last_turns=np.bincount(np.concatenate(last_turns)),
        seat_wins=by_round.sum(axis=0),
        games=games,
        capped=games - int(by_round.sum()),
        unfollowed=playing,
    )
    return run, turns


def _from_digits(digits: Bytes) -> Counts:
    return reduce(add, (row.astype(np.int64) << 8 * place for place, row in enumerate(digits)))


def _from_one(counts: Counts) -> Counts:
    """Counts of 1, 2, 3, ... as a histogram, which ends at the last that occurred."""
    return np.trim_zeros(np.append(0, counts), "b")
