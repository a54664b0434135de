"""Play many one-player games, as shards that anyone can replay from the seed.

Unless a turn cap is given, every game is played to its end. Where games are long, the cost is
worked out first, and fewer are played or none.
"""

import logging
import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial, reduce
from operator import add

import numpy as np
from scipy.sparse import eye_array
from scipy.sparse.linalg import splu

from ladderlab.base.progress import Progress
from ladderlab.boards.model import Board
from ladderlab.game.exploring import model_of
from ladderlab.game.games import Game
from ladderlab.game.graph import Reach, find_reach
from ladderlab.game.models import Model, table_of
from ladderlab.game.table import MoveTable
from ladderlab.simulation.cohorts import Engine, play_cohorts
from ladderlab.simulation.dice import with_one_die
from ladderlab.simulation.general_kernel import GeneralEngine
from ladderlab.simulation.instructions import vector_path
from ladderlab.simulation.lane_kernel import LaneEngine, fit_lane_board
from ladderlab.simulation.limits import (
    DEFAULT_STREAM,
    MAX_GAMES,
    MAX_SEED,
    MAX_THREADS,
    PILOT_GAMES,
    USUAL_TURNS,
    Method,
    TooLong,
    checked,
    checked_cap,
    checked_method,
    checked_stream,
    most_rolls_in_a_turn,
)
from ladderlab.simulation.multinomial import MultinomialEngine
from ladderlab.simulation.tally import Run
from ladderlab.simulation.vector_kernel import VectorEngine, fit_small_board

EngineMaker = Callable[[np.random.SeedSequence], Engine]

LONG_GAME_ROLLS = 2e9
"""Of games that average over USUAL_TURNS rolls, only as many are played as take this: seconds."""
LONGEST_GAME = {"rolls": 2 * 10**8, "multinomial": 10**6}
"""The turns for which one game is followed, and the rolls for which one turn is."""
_TRIAL_GAMES = 1000
_CAP_FIX = "set a turn_cap to play them all, cut at that many turns"


def simulate(
    board: Board | Model | Game,
    games: int | float,
    seed: int = 0,
    *,
    shard_games: int | float = 10**8,
    turn_cap: int | float | None = None,
    threads: int = 1,
    method: Method = "rolls",
    stream: int = DEFAULT_STREAM,
) -> Run:
    """Play `games` one-player games, each to its end, or cut at `turn_cap` turns if that is given.

    With no cap, games that average over 10,000 rolls may be played fewer times, or refused.
    The result is the sum of shards 0, 1, ... of `shard_games` games each, and is the same on any
    processor. Each thread plays whole shards, so threads help only when there are several.
    The "multinomial" `method` moves counts of games, as one shard, so any number takes a moment.
    Both versions of the random `stream` play the same one-player games.
    """
    total = checked("games", games, 1, MAX_GAMES)
    size = checked("shard_games", shard_games, 1, MAX_GAMES)
    threads = checked("threads", threads, 1, MAX_THREADS)
    checked_stream(stream)
    player = _ShardPlayer(model_of(board), seed, turn_cap, method)
    if (most := player.most_games(total)) < total:
        logging.getLogger(__name__).warning(fewer_games_note(total := most))
    if player.make_engine is None or method == "multinomial":
        size = total
    shards = range(-(-total // size))

    def shard(index: int) -> Run:
        return player.play(index, min(size, total - index * size), progress.update)

    # The progress closes first, which stops the threads that the pool would otherwise wait for.
    with ThreadPoolExecutor(threads) as pool, Progress("Simulating", total) as progress:
        if threads == 1:
            return reduce(add, map(shard, shards))
        batches = (shards[first : first + threads] for first in shards[::threads])  # bounds memory
        return reduce(add, (run for batch in batches for run in pool.map(shard, batch)))


def play_shard(
    board: Board | Model,
    seed: int,
    index: int,
    games: int,
    turn_cap: int | None,
    method: Method = "rolls",
) -> Run:
    """Play one shard, whose rolls depend on `seed` and `index` alone."""
    index, games = checked("index", index, 0, MAX_GAMES), checked("games", games, 1, MAX_GAMES)
    return _ShardPlayer(board, seed, turn_cap, method).play(index, games)


def most_games(board: Board | Model, games: int, turn_cap: int | None, method: Method) -> int:
    """How many of so many games `simulate` plays. It raises `TooLong` if that is none."""
    return _ShardPlayer(board, 0, turn_cap, method).most_games(games)


def fewer_games_note(played: int) -> str:
    return f"Games are long, so only {played:,} were played, each to its end; {_CAP_FIX}."


def reason_not_to_simulate(board: Board | Model, turn_cap: int | None) -> str | None:
    """Why simulating this board would take long and show nothing, if it would."""
    turns = checked_cap(turn_cap) and max(turn_cap or 0, USUAL_TURNS)
    player = _ShardPlayer(board, 0, turns, "rolls")
    if player.make_engine is None:
        return "The board can never be finished, so no games were simulated."
    if not turns:
        try:
            player.most_games(1)
        except TooLong as reason:
            return str(reason)
        return None
    if (outlasting := player.play(0, PILOT_GAMES).cut) <= PILOT_GAMES // 2:
        return None
    table = player.table
    endless = not table.starts_turn.all()
    rolls = f" or {most_rolls_in_a_turn(table.squares):,} rolls in one turn" if endless else ""
    return (
        f"{outlasting} of {PILOT_GAMES} trial games were still going after {turns:,} turns{rolls}, "
        "so no games were simulated; a higher turn_cap allows longer games."
    )


class _ShardPlayer:
    """A board made ready once, for any number of shards."""

    def __init__(
        self, board: Board | Model, seed: int, turn_cap: int | float | None, method: Method
    ) -> None:
        self.table = table_of(board)
        self.seed = checked("seed", seed, 0, MAX_SEED)
        self.turn_cap, self.method = checked_cap(turn_cap), checked_method(method)
        self._reach, self._longest = find_reach(self.table), LONGEST_GAME[method]
        most_rolls = max(most_rolls_in_a_turn(self.table.squares), 0 if turn_cap else self._longest)
        self.make_engine = _choose_engine(self.table, self._reach, method, most_rolls)

    def play(self, index: int, games: int, report: Callable[[int], None] = lambda _: None) -> Run:
        if self.make_engine is None:  # the start is itself a trap
            uses = self.table.jump_uses({})
            return Run(np.zeros(0, np.int64), games, games, uses, 0, self.method)
        engine = self.make_engine(np.random.SeedSequence(self.seed, spawn_key=(index,)))
        turns, must_end = self.turn_cap or self._longest, self.turn_cap is None
        run = play_cohorts(self.table, engine, games, turns, report, must_end)
        if must_end and run.cut:
            raise self._too_long(f"A game was still going after {turns:,} turns or rolls")
        return replace(run, method=self.method)

    def most_games(self, games: int) -> int:
        """It is fixed before play, as stopping once the rolls ran out would favour short games."""
        if self.turn_cap or not self._has_long_games():
            return games
        mean, counted = _mean_rolls(self.table, self._reach), self.method == "multinomial"
        # Lengths have a geometric tail, so the longest of n games is about log n times the mean.
        if mean * math.log(10 * (games if counted else _TRIAL_GAMES)) > self._longest / 3:
            length = f"{mean:,.0f}" if mean < 10**12 else "over 10^12"
            raise self._too_long(f"A game takes {length} rolls on average")
        if mean <= USUAL_TURNS or counted:
            return games
        return min(games, int(float(f"{LONG_GAME_ROLLS / mean:.2g}")))

    def _has_long_games(self) -> bool:
        most_rolls = most_rolls_in_a_turn(self.table.squares)
        if make_engine := _choose_engine(self.table, self._reach, "rolls", most_rolls):
            trial = make_engine(np.random.SeedSequence(0))
            return (
                play_cohorts(self.table, trial, _TRIAL_GAMES, USUAL_TURNS, lambda _: None).cut > 0
            )
        return False

    def _too_long(self, cause: str) -> TooLong:
        by = " by the multinomial method" * (self.method == "multinomial")
        cause += f", which is too long to play to the end{by}, so no games were simulated"
        return TooLong(f"{cause}; {_CAP_FIX}.")


def _mean_rolls(table: MoveTable, reach: Reach) -> float:
    """Until a game is won or trapped, with a missed turn as a roll: t in (I - Q) t = 1."""
    live = reach.reachable & reach.can_finish
    live[table.goal] = False
    try:
        solver = splu((eye_array(live.sum()) - table.matrix()[live][:, live]).tocsc())
    except RuntimeError:  # the way out is so unlikely that it is lost in rounding
        return math.inf
    mean = solver.solve(np.ones(live.sum()))[live[: table.start].sum()]
    return float(mean) if mean > 0 else math.inf


def _choose_engine(
    table: MoveTable, reach: Reach, method: Method, most_rolls: int
) -> EngineMaker | None:
    """The fastest engine, with turns of up to `most_rolls`; None if no game can be finished."""
    if reach.ending == "never":
        return None
    if method == "multinomial":
        return partial(MultinomialEngine, table, reach.can_finish, most_rolls)
    if small := fit_small_board(table, reach):
        return partial(VectorEngine, small)
    table = with_one_die(table)
    # These two make the same counts, so the processor may choose between them.
    if vector_path() != "portable" and (lanes := fit_lane_board(table, reach, most_rolls)):
        return partial(LaneEngine, lanes)
    return partial(GeneralEngine, table, reach.can_finish, most_rolls)
