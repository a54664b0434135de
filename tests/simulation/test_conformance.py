"""Every kernel plays as the plain player does, and every processor's path gives the same counts."""

import json
import os
import shlex
import subprocess
import sys
from collections import Counter
from functools import cache

import every_kernel
import numpy as np
import plain_tokens
import pytest
from every_kernel import BOARDS, GAMES, ROUNDS, TURNS, lone_runs, players_on, race_runs
from reference_player import follow_every_game, follow_every_race, set_up
from scipy.stats import binom

from ladderlab import analyse_race, simulate
from ladderlab.analysis.played_excitement import count_excitement
from ladderlab.game.compiler import compile_each_die, compile_moves
from ladderlab.game.graph import sure_to_finish
from ladderlab.simulation.instructions import NUMBA_SETTINGS, runnable_paths, vector_path
from ladderlab.simulation.races import simulate_policies, simulate_race

ARM_PYTHON = os.environ.get("LADDERLAB_ARM_PYTHON", "")
"""The command of an emulated Python; docs/architecture.md says how to make one."""
UNLIKELY, QUADRILLION = 1e-8, 10**15


def assert_plausible(counts, games, chances, *where):
    """Each count is binomial."""
    seen, chances = np.pad(counts, (0, len(chances) - len(counts))), np.clip(chances, 0, 1)
    tails = np.minimum(binom.cdf(seen, games, chances), binom.sf(seen - 1, games, chances))
    assert tails.min() > UNLIKELY, where


def test_every_kernel_for_one_player():
    played = Counter()
    for board in BOARDS:
        pmf, uses, rolls = follow_every_game(board, TURNS)
        counted = simulate(board, QUADRILLION, turn_cap=TURNS, method="multinomial")
        for kernel, run in (lone_runs(board) | {"multinomial": counted}).items():
            played[kernel] += 1
            assert run.games == (QUADRILLION if run is counted else GAMES)
            if run is counted:
                shares = np.pad(run.counts, (0, len(pmf) - len(run.counts))) / run.games
                assert shares == pytest.approx(pmf, abs=1e-6)
            else:
                assert_plausible(run.counts, run.games, pmf, kernel, board.game())
            if not run.trapped:  # the plain player goes on rolling in a trap
                share, least = (1e-5, 1e-5) if run is counted else (0.03, 0.02)
                assert run.rolls / run.games == pytest.approx(rolls, share), kernel
                for start, total in run.jump_uses.items():
                    assert total / run.games == pytest.approx(uses[start], share, least), kernel
    assert len(played) == 4 - (vector_path() == "portable") and min(played.values()) >= 8, played


def by_policies(board):
    """Both seats always pick the board's own die, which is the second on offer."""
    tables = compile_each_die(board.with_rules(dice=[5, board.rules.die]))
    picks = np.ones((2, tables[0].turn_states, tables[0].turn_states), int)
    run = simulate_policies(tables, picks, picks == 0, GAMES, 10**7, np.random.default_rng(1))
    return run.first_turns[: 2 * ROUNDS + 1], run.games


def in_arrays(board):
    table = compile_moves(board)
    parts = (
        count_excitement(table, 1.0 * table.square, players_on(board), 256, seed, ROUNDS)
        for seed in range(8)  # it stops after any batch in which a race is cut
    )
    return np.bincount(np.concatenate([part.turns[~part.capped] for part in parts])), 8 * 256


def test_every_kernel_for_races():
    played = Counter()
    for board in BOARDS:
        players = players_on(board)
        pmf, _, _ = follow_every_race(board, set_up(board, players), players * ROUNDS)
        wins = {name: (run.first_turns, run.games) for name, run in race_runs(board).items()}
        if sure_to_finish(compile_moves(board)).all():  # these two do not say who was trapped
            wins["arrays"] = in_arrays(board)
            wins |= {"policies": by_policies(board)} if players == 2 else {}
        for kernel, (turns, games) in wins.items():
            played[kernel, board.rules.meeting, bool(board.rules.starts)] += 1
            assert_plausible(turns, games, pmf, kernel, board.game())
    assert len(played) == 4 * 2 * len(every_kernel.MEETINGS), played


@pytest.mark.parametrize(
    ("policies", "rounds", "count"),
    [(["greedy"], 8, 10), (["random", "greedy"], 4, 12), (["greedy", "random", "greedy"], 3, 3)],
)
def test_the_kernel_for_several_tokens(policies, rounds, count):
    players, tried = len(policies), 0
    for board in plain_tokens.random_boards(players, 10 * count, players, 6 + (players == 1)):
        run = simulate_race(board, players, GAMES, 1, rounds, policies=policies)
        if run.no_winner > 0.95 * GAMES:  # so few wins would tell little
            continue
        pmf = plain_tokens.follow_every_race(board, policies, players * rounds)
        assert_plausible(run.first_turns, run.games, pmf, board.game())
        if players < 3 and board.rules.tokens == 2:  # and the same moves as a Game
            exact = analyse_race(board, players, policies=policies)
            turns = np.pad(exact.turns.pmf, (0, len(pmf)))[: len(pmf)]
            assert exact.nobody_wins or turns == pytest.approx(pmf, abs=1e-7)
        if (tried := tried + 1) == count:
            break
    assert tried == count


@cache
def own_counts():
    return json.loads(every_kernel.all_counts())


def assert_same_counts(path, python, **settings):
    free = {name: value for name, value in os.environ.items() if "NUMBA_CPU_" not in name}
    printed = subprocess.check_output([*python, every_kernel.__file__], env=free | settings)
    its_path, counts = printed.decode().split(maxsplit=1)
    assert its_path == path
    theirs, ours = json.loads(counts), own_counts()
    for name in theirs.keys() | ours.keys():  # the portable path leaves lanes to the scalar kernel
        scalar = name.replace("lanes", "scalar")
        assert (theirs.get(name) or theirs[scalar]) == (ours.get(name) or ours[scalar]), name


@pytest.mark.slow
@pytest.mark.parametrize("path", ["avx2", "portable"])
def test_a_slower_path_gives_the_same_counts(path):
    if path not in runnable_paths()[1:]:
        pytest.skip(f"this processor has no path faster than {path}")
    assert_same_counts(path, [sys.executable], **NUMBA_SETTINGS[path])


@pytest.mark.skipif(not ARM_PYTHON, reason="LADDERLAB_ARM_PYTHON is not set")
def test_neon_gives_the_same_counts():
    assert_same_counts("neon", shlex.split(ARM_PYTHON))
