"""Seeded random boards, and each kernel's counts on them.

As a program it prints the path in use and the vector code's counts, as JSON. It needs nothing that
ladderlab's kernels do not, so that it runs in a bare Python under an emulator.
"""

import json
from contextlib import suppress
from dataclasses import replace
from itertools import islice, starmap
from random import Random

import numpy as np

from ladderlab import Board, InputError, simulate
from ladderlab.game.compiler import compile_moves
from ladderlab.game.graph import find_reach
from ladderlab.simulation.cohorts import play_cohorts
from ladderlab.simulation.dice import with_one_die
from ladderlab.simulation.general_kernel import GeneralEngine
from ladderlab.simulation.instructions import vector_path
from ladderlab.simulation.lane_kernel import LaneEngine, fit_lane_board
from ladderlab.simulation.race_lanes import fit_lane_race
from ladderlab.simulation.races import simulate_race
from ladderlab.simulation.vector_kernel import VectorEngine, fit_small_board

GAMES, TURNS, ROUNDS = 20_000, 6, 4
MEETINGS = ["share", "capture", "swap", "block"]
THIRDS = ["play", "end_turn", "cancel", "restart"]
DICE = [3, 4, 6, "2d2", [0, 1, 2, 2], {1: 0.32, 2: 0.41, 3: 0.27}, {1: 100, 2: 57, 3: 90}]


def random_boards(random):
    """By turns: plain, with extra rolls, and with special squares too."""
    made = 0
    while True:
        squares, pick = random.randint(6, 10), random.choice
        inner = range(1, squares)
        jumps = dict(random.sample(inner, 2) for _ in range(random.randint(1, 3)))
        rules = {
            "start": pick([0, 0, 1]),
            "finish": pick(["stay", "overshoot", "bounce"]),
            "die": pick(DICE),
            "chain_jumps": pick([False, True]),
            "enter_on": pick([None, None, [2, 3]]),
            "meeting": MEETINGS[made % 4],
        }
        effects = [
            {"miss_turns": 1},
            {"roll_again": True},
            {"repeat_move": True},
            {"move": -1},
            {"hold": "rescue"},
            {"hold": [1, 2]},
            {"go_to": random.sample(inner, 3)},
            {"go_to": random.choices(range(squares + 1), k=20)},
        ]
        special = {}
        if made % 3:
            extra = "doubles" if rules["die"] == "2d2" else 2
            rules |= {"extra_roll_on": pick([extra, extra, None]), "three_in_a_row": pick(THIRDS)}
        if made % 3 == 2:
            rules["ladder_chance"] = pick([1, "1/3"])
            special = {pick(inner): pick(effects) for _ in range(3)}
        with suppress(InputError):  # a chain in a cycle, or a jump from a square that moves too
            board = Board(squares, jumps, rules, special=special)
            if find_reach(compile_moves(board)).ending != "never":
                yield board
                made += 1


def with_cards_and_starts(number, board):
    """The plain ones get starts alone, since the fastest kernels take no cards."""
    starts = [[0, 1, 2], [2, 0], [3]][number // 4 % 3]
    deck = [{"count": 3, "move": 2}, {"miss_turns": 1}, {"go_to": [0, 1]}, {"roll_again": True}, {}]
    at = min({2, 3, 4, 5} - board.jumps.keys())
    special = board.special | {at: {"draw": "luck"}} if number % 3 else board.special
    rules = board.rules.changed(starts=starts, chain_jumps=False)
    return replace(board, rules=rules, special=special, cards={"luck": deck})


BOARDS = list(islice(random_boards(Random(1)), 48))
BOARDS += starmap(with_cards_and_starts, enumerate(BOARDS[:24]))


def players_on(board):
    return 3 if board.squares == 6 else 2


def lone_runs(board):
    """By each kernel for one player that takes the board."""
    table, seeds = compile_moves(board), lambda: np.random.SeedSequence(1)
    reach = find_reach(table)
    engines = {"scalar": GeneralEngine(table, reach.can_finish, 10_000, seeds())}
    if small := fit_small_board(table, reach):
        engines["vector"] = VectorEngine(small, seeds())
    if vector_path() != "portable" and (lanes := fit_lane_board(with_one_die(table), reach, 10**4)):
        engines["lanes"] = LaneEngine(lanes, seeds())
    return {name: play_cohorts(table, each, GAMES, TURNS, int) for name, each in engines.items()}


def race_runs(board):
    """By each kernel for races that takes the board."""
    players, streams = players_on(board), {"scalar race": 1}
    if fit_lane_race(compile_moves(board), board.rules.starts_for(players)):
        streams["vector race"] = 2
    return {
        name: simulate_race(board, players, GAMES, 1, ROUNDS, stream=stream)
        for name, stream in streams.items()
    }


# Boards of full size, for the wide look-ups and the long counts that small ones never need.
SIXES = {"extra_roll_on": 6, "enter_on": 6}
LARGE_GAMES = [
    (100, 600_001, {"finish": "overshoot"}),
    (100, 40_000, {"finish": "bounce", "die": "2d6", "chain_jumps": True}),
    (100, 40_000, {"die": {0: 0.07, 1: 0.32, 2: 0.34, 5: 0.27}}),
    (100, 10_000, SIXES),
    (100, 10_000, {"die": "3d6", "finish": "overshoot"}),
    (225, 20_000, SIXES | {"three_in_a_row": "cancel"}),
    (255, 20_000, {"die": "2d6", "extra_roll_on": "doubles", "finish": "overshoot"}),
]
LARGE_RACES = [
    (100, 2, {}),
    (100, 3, {"meeting": "swap"}),
    (144, 4, SIXES | {"three_in_a_row": "restart", "meeting": "capture"}),
    (225, 2, {"die": "2d6", "finish": "overshoot", "meeting": "block"}),
]


def large(squares, rules):
    jumps = {start: (start * 37 + 11) % (squares - 1) + 1 for start in range(3, squares, 4)}
    return Board(squares, {start: end for start, end in jumps.items() if start != end}, rules)


def all_counts():
    """As JSON has them, by board and kernel."""
    runs = {
        f"{number} {kernel}": run
        for number, board in enumerate(BOARDS)
        for kernel, run in (lone_runs(board) | race_runs(board)).items()
    }
    for squares, games, rules in LARGE_GAMES:
        runs[f"{squares} {rules}"] = simulate(large(squares, rules), games, 7)
    for squares, players, rules in LARGE_RACES:
        runs[f"{squares} {rules} race"] = simulate_race(large(squares, rules), players, 3000, 7)
    return json.dumps({name: vars(run) for name, run in runs.items()}, default=np.ndarray.tolist)


if __name__ == "__main__":
    print(vector_path(), all_counts())
