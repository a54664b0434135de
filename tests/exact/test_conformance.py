"""Every storage of the exact race, against the plain player, on random boards under random rules.

A new storage needs one line in `every_chain`. The kernels that play races are held to the same
player in `simulation/test_conformance.py`.
"""

from collections import defaultdict

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from plain_excitement import every_duel, turns_on
from plain_races import plain_rolls
from pytest import approx
from reference_player import follow_every_race, set_up, token_on
from strategies import boards, card_boards, special_boards

from ladderlab import Board, analyse, analyse_excitement, analyse_race
from ladderlab.analysis.measures import MEASURES
from ladderlab.design.excitement import CompiledRace
from ladderlab.exact import race_chain
from ladderlab.exact.durations import DURATIONS
from ladderlab.exact.excitement import TwoPlayerRace, standing
from ladderlab.exact.joint_race import JointRace, pair_wins
from ladderlab.exact.positions import Positions
from ladderlab.exact.race_chain import ListedChain
from ladderlab.exact.storage import DenseChain, ProductChain, RollChain, SparseChain
from ladderlab.exact.turns import has_endless_turn
from ladderlab.game.compiler import compile_moves
from ladderlab.game.graph import sure_to_finish
from ladderlab.game.meetings import possible_states

STEPS = 9
"""The turns or rolls through which the plain player follows every throw."""
ANY_BOARD = (
    special_boards(most_squares=8)
    | card_boards(most_squares=8)
    | boards(most_squares=10, most_jumps=4)
)
ENDLESS = Board(12, {3: 9, 7: 5, 8: 5}, {"die": 2, "extra_roll_on": [1, 2]})
RESCUE = Board(6, {}, {"die": 3, "meeting": "swap"}, special={3: {"hold": "rescue"}})
WAITS = Board(
    6, {}, {"die": 3, "extra_roll_on": 3, "capture": True}, special={2: {"miss_turns": 2}}
)
CARDS = Board(
    7,
    {5: 2},
    {"die": 3, "starts": [1, 3, 0]},
    special={4: {"draw": "luck"}},
    cards={"luck": [{"count": 2, "move": 2}, {"miss_turns": 1}, {"go_to": 0}, {}]},
)


def every_chain(board, starts):
    game = analyse(board)
    table = game._table
    positions = Positions(table, possible_states(table, starts), len(starts))
    chains = [SparseChain(positions), DenseChain(positions)]
    if not (board.tokens_meet or has_endless_turn(table, starts)):
        chains.append(ProductChain(positions, game._reach.can_finish))
    return chains


def opening(pmf, steps=STEPS):
    return np.pad(pmf, (0, steps + 1))[: steps + 1]


def all_home(board, starts):
    """By the plain player: the chance that the last comes home on each turn, and in each round."""
    turn, by_turn, by_round = turns_on(board), np.zeros(STEPS + 1), np.zeros(STEPS + 1)
    races = {(tuple(map(token_on, starts)), (1,) * len(starts)): 1.0}  # and each token's next round
    for turns in range(1, STEPS + 1):
        races, before = defaultdict(float), races
        for (tokens, (now, *rounds)), chance in before.items():
            for (after, _), share in turn(tokens).items():
                if after[-1].square != board.winning_square:
                    races[after, (*rounds, now + 1)] += chance * share
                elif rounds:
                    races[after[:-1], tuple(rounds)] += chance * share
                else:
                    by_turn[turns] += chance * share
                    by_round[now] += chance * share
    return by_turn, opening(by_round, STEPS // len(starts))


def whole_figures(race):
    waits = [getattr(race, name) for name in DURATIONS]
    means = [wait.mean_if_finished for wait in waits]
    return [*race.seat_wins, race.nobody_wins, *means, *(float(wait.certain) for wait in waits)]


@given(ANY_BOARD, st.lists(st.integers(0, 2), min_size=2, max_size=3))
@settings(max_examples=70)
@example(ENDLESS, [0, 1])
@example(RESCUE, [0, 1, 0])
@example(WAITS, [0, 0, 0])
@example(CARDS, [0, 0, 0])
@example(CARDS.with_rules(capture=True), [0, 0, 0])
def test_seats_lengths_rolls_and_the_wait_for_everyone(board, starts):
    if own := bool(board.rules.starts):
        starts = set_up(board, len(starts))
    assume(not analyse(board).mean_if_finished > 40 and board.winning_square not in starts)
    chosen = analyse_race(board, len(starts), starts=None if own else starts, games=10)
    assume(chosen.method == "exact" and not chosen.mean_turns_played > 100)
    chains, first_win = every_chain(board, starts), follow_every_race(board, starts, STEPS)[0]
    start = chains[0].positions.number_of(starts)
    try:
        by_turn, by_round = all_home(board, starts)
    except OverflowError:  # a turn without end, which only `follow_every_race` allows for
        by_turn = None

    for race in (chosen, *(JointRace(chain, starts).solve() for chain in chains)):
        assert opening(race.turns.pmf) == approx(first_win, abs=1e-9), race.storage
        if by_turn is not None:
            assert opening(race.turns_to_end.pmf) == approx(by_turn, abs=1e-9), race.storage
            assert opening(race.rounds_to_end.pmf, len(by_round) - 1) == approx(by_round, abs=1e-9)
        assert race.seat_wins.sum() + race.nobody_wins == approx(1)
        assert race.turns.certain == (race.nobody_wins == 0)
        assert whole_figures(race) == approx(whole_figures(chosen), rel=1e-9, nan_ok=True)

    # The same figures as sums over all rounds, backwards and forwards.
    for chain in chains:
        wins = chain.over_rounds(chain.wins_now, forwards=False)
        visits = chain.over_rounds((np.arange(chain.size) == start) * 1.0 * chain.can_be_won, True)
        assert (wins[start], visits @ chain.wins_now) == approx(
            (chosen.seat_wins[0],) * 2, rel=1e-9
        )
    if len(starts) == 2:
        assert pair_wins(analyse(board))[*starts] == approx(chosen.seat_wins[0], abs=1e-9)

    rolls, values = RollChain(chains[0].positions), plain_rolls(board, starts, STEPS)
    chances, wins = (np.arange(rolls.size) == start) * 1.0, rolls.wins_now
    for expected in values[1:]:
        chances, won, _ = rolls.forward(chances)
        assert (won.sum(), wins[start]) == approx((expected, expected), abs=1e-9)
        wins = rolls.backward(wins)


@given(ANY_BOARD)
@settings(max_examples=50)
@example(RESCUE)
@example(CARDS)
@example(CARDS.with_rules(meeting="swap"))
def test_excitement(board):
    try:
        expected = every_duel(board)
    except OverflowError:
        assume(False)
    chains, ahead = every_chain(board, set_up(board, 2)), standing(analyse(board))
    races = [TwoPlayerRace(chain, ahead) for chain in chains if isinstance(chain, ListedChain)]
    for race in (analyse_excitement(board), *races):
        assert {name: getattr(race, name) for name in expected} == approx(expected, abs=1e-7)


@pytest.mark.slow  # it compiles a kernel
@given(boards(most_squares=10, most_jumps=4))
@settings(max_examples=30)
def test_the_designers_kernel_for_excitement(board):
    """It takes seats that start together, never meet, and are sure to finish."""
    table = compile_moves(board := board.with_rules(meeting="share"))
    assume(table.relinking and sure_to_finish(table).all())
    try:
        expected = every_duel(board)
    except OverflowError:
        assume(False)
    race = CompiledRace(table, set(MEASURES))
    for name in MEASURES:
        assert getattr(race, name) == approx(expected[name], rel=1e-3, abs=1e-4), name


@pytest.mark.parametrize(
    ("board", "players", "storage"),
    [
        (Board(40), 3, "product"),
        (Board(40, rules={"capture": True}), 2, "sparse"),
        (Board(40, rules={"capture": True}), 3, "dense"),
        (Board(40, rules={"capture": True}), 5, ""),
    ],
)
def test_a_race_says_how_it_was_solved(board, players, storage):
    race = analyse_race(board, players, games=10)
    assert (race.storage, race.method) == (storage, "exact" if storage else "simulated")
    assert bool(race.unsolved) == (not storage)


@pytest.mark.parametrize("board", [RESCUE, WAITS, ENDLESS, Board(18, {}, {"meeting": "block"})])
def test_the_compiled_turn_is_the_sparse_one(board):
    sparse, dense = every_chain(board, [0, 0, 0])[:2]
    dense.compiled, chances = True, np.random.default_rng(0).random(dense.size)
    for ours, expected in zip(dense.forward(chances), sparse.forward(chances), strict=True):
        assert ours == approx(expected, rel=1e-12)


def test_a_race_is_the_same_on_the_few_positions_into_which_it_drains(monkeypatch):
    wells = {3: {"hold": "rescue"}, 8: {"hold": "rescue"}}
    board, starts = Board(12, {}, {"die": 3, "meeting": "block"}, special=wells), [0, 0, 0]
    sparse, dense = every_chain(board, starts)
    whole = JointRace(sparse, starts).solve()
    monkeypatch.setattr(race_chain, "_LEAST_NARROWED", 0)
    chances = (np.arange(dense.size) == 0) * 1.0
    for _ in range(25):
        chances = dense.a_round(chances, forwards=True)
    assert dense.narrowed(chances, 1e-15)[0].size < dense.size / 5
    race = JointRace(dense, starts).solve()
    assert whole_figures(race) == approx(whole_figures(whole), rel=1e-12)
    assert opening(race.turns.pmf, 200) == approx(opening(whole.turns.pmf, 200), abs=1e-15)
