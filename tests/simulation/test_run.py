"""One-player games: against exact answers, at the cap, in traps, and with bad arguments."""

import math
import tracemalloc

import numpy as np
import pytest
from scipy.stats import binom, chisquare
from simulated import assert_mean

from ladderlab import Board, InputError, analyse, analyse_race, simulate
from ladderlab.benchmarks import simulation_baselines as baselines
from ladderlab.benchmarks.simulation import milton_bradley
from ladderlab.simulation.run import play_shard, reason_not_to_simulate
from ladderlab.simulation.tally import Run

NEVER = Board(10, {10: 1})
HALF_TRAPPED = Board(10, {1: 10, 2: 5, 6: 5, 7: 5}, {"die": 2})


def waiting_board(squares, chance):
    """One square forward with this chance, so the length is negative binomial."""
    return Board(squares, rules={"die": {0: 1 - chance, 1: chance}})


def assert_plausible(seen, games, chances):
    chances = np.clip(chances, 0, 1)
    assert np.all(binom.cdf(seen, games, chances) > 1e-8)
    assert np.all(binom.sf(np.subtract(seen, 1), games, chances) > 1e-8)


@pytest.mark.parametrize("rules", [{}, {"finish": "stay"}, {"extra_roll_on": 6, "enter_on": 6}])
def test_milton_bradley_agrees_with_the_exact_chain(shipped, rules):
    board, games = shipped("milton-bradley").with_rules(**rules), 2_000_000
    run, exact = simulate(board, games), analyse(board)
    assert (run.games, run.capped) == (games, 0)
    assert abs(run.mean - exact.mean) < 4.5 * math.sqrt(exact.variance / games)
    lengths = np.flatnonzero(games * exact.pmf > 20)
    seen, expected = run.counts[lengths], games * exact.pmf[lengths]
    assert chisquare([*seen, games - sum(seen)], [*expected, games - sum(expected)]).pvalue > 1e-4
    uses = {start: total / games for start, total in run.jump_uses.items()}
    assert uses == pytest.approx(exact.jump_uses, abs=0.004)


@pytest.mark.parametrize("squares", [100, 400])
def test_long_games_are_neither_wrapped_nor_dropped(squares):
    run = simulate(waiting_board(squares, 1 / 64), 2000, turn_cap=10**9)
    assert run.capped == 0
    assert run.mean == pytest.approx(64 * squares, abs=4.5 * math.sqrt(squares * 64 * 63 / 2000))
    assert run.rolls == run.counts @ np.arange(len(run.counts))


@pytest.mark.parametrize("squares", [1, 100, 1024, 1025])
def test_a_game_that_wins_on_the_cap_has_finished(squares):
    march = Board(squares, rules={"die": 1})
    assert simulate(march, 70, turn_cap=squares).counts.tolist() == [0] * squares + [70]
    if squares > 1:
        short = simulate(march, 70, turn_cap=squares - 1)
        assert (short.capped, short.trapped, short.rolls) == (70, 0, 70 * (squares - 1))
        assert math.isnan(short.mean)


def test_a_board_of_a_million_squares():
    board = Board(10**6, {5: 999_990, 6: 999_990}, {"die": [5, 6], "finish": "overshoot"})
    run = simulate(board, 1000)
    assert (run.counts.tolist(), sum(run.jump_uses.values())) == ([0, 0, 0, 1000], 1000)


def test_memory_grows_with_neither_games_nor_cap(shipped):
    board = shipped("milton-bradley")
    simulate(board, 1)
    tracemalloc.start()
    simulate(board, 10**7, shard_games=3 * 10**6, turn_cap=10**9)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000


def test_a_run_is_the_sum_of_its_shards_with_any_threads(shipped):
    board = shipped("store")
    shards = [play_shard(board, 4, index, games, 50) for index, games in enumerate([900, 900, 201])]
    assert shards[0] != shards[1] != play_shard(board, 5, 1, 900, 50)
    for threads in (1, 2, 5):
        run = simulate(board, 2001.0, 4, shard_games=9e2, turn_cap=50, threads=threads)
        assert run == shards[2] + shards[0] + shards[1]
        assert run.games == 2001
        assert {type(n) for n in (run.capped, run.rolls, *run.jump_uses.values())} == {int}


def test_runs_merge_and_their_mean_cannot_overflow():
    short = Run(np.array([0, 2]), 3, 1, {5: 1}, 9)
    long = Run(np.array([0] * 10**5 + [10**15]), 0, 0, {5: 2}, 10**20)
    both = short + long
    assert (both.games, both.trapped, both.jump_uses) == (10**15 + 5, 1, {5: 3})
    assert both.mean == (10**20 + 2) / (10**15 + 2)
    with pytest.raises(ValueError, match="different jumps"):
        short + Run(np.array([0, 2]), 0, 0, {6: 1}, 2)


def test_a_board_that_never_ends_returns_at_once():
    run = simulate(NEVER, 10**15, turn_cap=10**9)
    assert (run.games, run.capped, run.trapped, run.rolls) == (10**15, 10**15, 10**15, 0)
    assert play_shard(NEVER, 0, 0, 5, 100).trapped == 5
    assert "never" in reason_not_to_simulate(NEVER, 100)


def test_trapped_games_stop_on_entering_the_trap():
    run = simulate(HALF_TRAPPED, 10_000, turn_cap=10**9)
    assert run.rolls == 10_000
    assert run.capped == run.trapped == run.jump_uses[2] == 10_000 - run.counts[1]
    assert_plausible(run.trapped, 10_000, 0.5)
    assert reason_not_to_simulate(HALF_TRAPPED, 100) is None


def test_a_turn_that_all_but_never_ends_is_cut_off():
    board = Board(10, rules={"die": {1: 1, 6: 2**61}, "extra_roll_on": 6})
    run = simulate(board, 20, turn_cap=10**9)
    assert (run.capped, run.trapped) == (20, 0)
    assert "rolls in one turn" in reason_not_to_simulate(board, 100)


def test_one_turn_may_cross_the_whole_board():
    run = simulate(Board(30_000, rules={"die": 1, "extra_roll_on": 1}), 3)
    assert (run.counts.tolist(), run.rolls) == ([0, 3], 90_000)


def test_slow_boards_are_skipped_unless_the_cap_allows_them(shipped):
    slow = waiting_board(400, 1 / 64)
    assert "10,000 turns" in reason_not_to_simulate(slow, 5)
    assert reason_not_to_simulate(slow, 100_000) is None
    assert reason_not_to_simulate(shipped("milton-bradley"), 5) is None


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("games", value) for value in (0, -1, 2.5, math.nan, math.inf, "many", True, 10**16)),
        ("seed", -1),
        ("seed", None),
        ("shard_games", 0),
        ("turn_cap", 0),
        ("turn_cap", 10**9 + 1),
        ("threads", 0),
    ],
)
def test_bad_arguments_are_named(name, value):
    with pytest.raises(InputError, match=f"{name} is .*; use a whole number"):
        simulate(Board(10), **{"games": 10, name: value})


def test_a_path_in_place_of_a_board_is_refused():
    with pytest.raises(InputError, match="read_board"):
        simulate("milton-bradley.yaml", 10)


@pytest.mark.parametrize("name", ["play_scalar", "play_numpy", "play_python"])
def test_the_benchmark_baselines_play_the_same_game(shipped, name):
    board, games = milton_bradley(), 10_000
    assert board == shipped("milton-bradley")
    counts, landings = getattr(baselines, name)(baselines.resting_squares(board), games)
    assert counts @ np.arange(len(counts)) / games == pytest.approx(36.193, abs=1)
    assert landings[98] / games == pytest.approx(analyse(board).jump_uses[98], abs=0.025)


@pytest.mark.slow
def test_the_baselines_for_extra_rolls_and_races_play_the_same_games():
    board = milton_bradley()
    resting = baselines.resting_squares(board)
    for number, third in enumerate(baselines.THIRDS):
        counts, _ = baselines.play_scalar_sixes(resting, 10**6, number)
        assert_mean(counts, analyse(board.with_rules(extra_roll_on=6, three_in_a_row=third)).mean)
    for capture in (False, True):
        first, last = baselines.race_scalar(resting, 10**5, 2, capture)
        exact = analyse_race(board.with_rules(capture=capture), 2)
        assert_mean(first, exact.mean_turns)
        assert_mean(last, exact.turns_to_end.mean)
