"""What a notebook asks of a result, against answers from elsewhere."""

import os
import select
import signal
import statistics
import subprocess
import sys

import numpy as np
import pytest

import ladderlab
from ladderlab import Board, InputError, analyse, explore, simulate, solve_choices

NORRIS = Board(9, {2: 7, 3: 5, 6: 1, 8: 4}, {"die": 2, "start": 1})


def test_norris_exercise():
    """Norris, Markov Chains, exercise 1.3.3."""
    exact = analyse(NORRIS)
    assert exact.mean == pytest.approx(7)
    assert exact.chance_of_reaching(9, before=[1], start=5) == pytest.approx(2 / 7)
    assert exact.chance_of_reaching(1, before=[9], start=5) == pytest.approx(5 / 7)


def test_the_chance_of_ever_resting_on_a_square():
    """With a coin, p(n) = (p(n - 1) + p(n - 2)) / 2."""
    exact = analyse(Board(20, {9: 15}, {"die": 2}))
    chances = [exact.chance_of_reaching(square) for square in (1, 2, 3, 4)]
    assert chances == pytest.approx([1 / 2, 3 / 4, 5 / 8, 11 / 16])


@pytest.mark.parametrize(
    ("name", "square", "before", "cause"),
    [
        ("milton-bradley", 80, [], "square 80, as its jump leads to 100"),
        ("milton-bradley", 100, [98], "square 98, as its jump leads to 78"),
        ("goose", 63, 9, "square 9, as it moves the token on"),
    ],
)
def test_a_square_on_which_nobody_rests_is_refused(shipped, name, square, before, cause):
    with pytest.raises(InputError, match=cause):
        analyse(shipped(name)).chance_of_reaching(square, before)


def test_a_ladder_that_may_fail_can_be_rested_on():
    exact = analyse(Board(3, {1: 3}, {"die": 1, "ladder_chance": 0.25}))
    assert exact.chance_of_reaching(1) == pytest.approx(0.75)


def ruin(cost):
    """A fair gambler with 1 coin of 4 wins them all with chance 1/4."""
    return lambda coins: [(0.5, coins + 1, cost), (0.5, coins - 1, cost)]


@pytest.mark.parametrize("cost", [0, 1, 3])
def test_a_models_won_states_are_told_apart(cost):
    exact = analyse(explore(1, ruin(cost), lambda coins: coins in (0, 4)))
    chances = [exact.chance_of_reaching(end, before=[4 - end]) for end in (4, 0)]
    assert chances == pytest.approx([1 / 4, 3 / 4])
    assert exact.chance_of_reaching(0, before=3) == pytest.approx(2 / 3)
    assert exact.chance_of_reaching(0, start=4) == 0


def test_a_models_shortest_game_is_in_its_own_states():
    game = explore(20, ruin(1), lambda coins: coins in (15, 23))
    assert analyse(game).shortest.squares == [21, 22, 23]
    words = explore("", lambda s: {"a": [(1, s + "a")], "b": [(1, s + "bb")]}, lambda s: len(s) > 3)
    assert analyse(solve_choices(words).game).shortest.squares == ["bb", "bbbb"]


def test_the_matrix_is_the_one_that_is_drawn():
    exact = analyse(NORRIS)
    drawn = exact.table("transitions").pivot_table("probability", "start", "end")
    full = drawn.reindex(index=range(10), columns=range(10)).fillna(0)
    assert exact.transition_matrix.toarray().tolist() == full.to_numpy().tolist()
    assert exact.transition_matrix.sum(axis=1).tolist() == [1, 1, 0, 0, 1, 1, 0, 1, 0, 1]


@pytest.mark.parametrize("name", ["sweep_jumps", "design_board", "solve_maze", "solve_position"])
def test_a_model_is_refused_where_it_has_no_meaning(name):
    with pytest.raises(InputError, match="<Model: 3 states"):
        getattr(ladderlab, name)(explore(1, ruin(1), lambda coins: coins in (0, 4)))


def test_tables_are_named_as_in_the_results():
    exact = analyse(NORRIS)
    lengths = exact.table("lengths")
    assert lengths.turns @ lengths.probability == pytest.approx(7)
    assert list(exact.table("jumps").kind) == ["ladder", "ladder", "snake", "snake"]
    with pytest.raises(InputError, match="did you mean 'lengths'"):
        exact.table("length")


def test_the_deviation_and_interval_of_a_run():
    run = simulate(NORRIS, 5000, seed=1)
    lengths = np.repeat(np.arange(len(run.counts)), run.counts).tolist()
    assert run.std == pytest.approx(statistics.stdev(lengths), rel=2e-4)
    reach = 1.96 * statistics.stdev(lengths) / 5000**0.5
    assert run.interval(0.95) == pytest.approx(
        (run.mean - reach, run.mean + reach), abs=reach / 1000
    )
    with pytest.raises(InputError):
        run.interval(95)


def test_a_long_call_shows_progress_and_stops_on_ctrl_c():
    pty = pytest.importorskip("pty")
    termios = pytest.importorskip("termios")
    script = """
import ladderlab, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    ladderlab.simulate(ladderlab.read_board("store"), 10**13, shard_games=10**12, threads=2)
except KeyboardInterrupt:
    print("stopped")
"""
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=terminal
    ) as child:
        os.close(terminal)
        try:
            assert select.select([screen], [], [], 60)[0]
            assert b"%" in os.read(screen, 1000)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=30)[0] == b"stopped\n"
        finally:
            child.kill()
            os.close(screen)
