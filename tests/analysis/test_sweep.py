from contextlib import suppress
from random import Random

import numpy as np
import pytest
from pytest import approx

from ladderlab import Board, InputError, analyse, sweep_jumps
from ladderlab.analysis.sensitivity import move_ends
from ladderlab.analysis.sweep import (
    candidates,
    changed_board,
    changed_means_if_finished,
    changed_moments,
    most_striking,
)
from ladderlab.analysis.update import Updater


def test_the_paradoxes_of_berrys_board(shipped):
    sweep = sweep_jumps(shipped("milton-bradley"))
    added = sweep[sweep.change == "add"]
    snakes, ladders = added[added.kind == "snake"], added[added.kind == "ladder"]
    assert (len(snakes), snakes.snake_shortens.sum()) == (2498, 189)
    assert (len(ladders), ladders.ladder_lengthens.sum()) == (2462, 184)
    columns = ["start", "end", "delta_mean"]
    assert snakes.nsmallest(1, "mean")[columns].iloc[0].tolist() == approx(
        [81, 74, -2.847], abs=5e-4
    )
    assert ladders.nlargest(1, "mean")[columns].iloc[0].tolist() == approx(
        [79, 81, 2.194], abs=5e-4
    )


@pytest.mark.slow
def test_the_whole_sweep_of_berrys_board_agrees_with_solving_afresh(shipped):
    board = shipped("milton-bradley")
    sweep = sweep_jumps(board)
    expected = [afresh(board, row.start, row.end) for row in sweep.itertuples()]
    np.testing.assert_allclose(np.column_stack([sweep["mean"], sweep["std"] ** 2]), expected, 1e-11)


RULES = {
    "finish": ["stay", "overshoot", "bounce"],
    "die": [2, 3, 4, "2d2", "2d3", [0, 1, 2, 2]],
    "start": [0, 0, 1],
    "chain_jumps": [False, True],
    "enter_on": [None, None, None, 2],
    "extra_roll_on": [None, 2, 2, [2, 3], "doubles"],
    "three_in_a_row": ["play", "end_turn", "cancel", "cancel", "restart"],
    "ladder_chance": [1, 1, 1, 0.5, 0],
    "throws": [{}, {}, {}, {1: {"1,2": 5}}],
}
EFFECTS = [
    {"miss_turns": 1},
    {"roll_again": True},
    {"hold": 2},
    {"hold": "rescue"},
    {"repeat_move": True},
    {"repeat_move": True, "miss_turns": 1},
    {"move": -1, "roll_again": True},
    {"go_to": [1, 4], "hold": 2},
    {"draw": "luck"},
]
CARDS = {"luck": [{"move": -2, "miss_turns": 1}, {"roll_again": True}, {"count": 2}]}


def any_board(seed):
    """A small board under rules of every kind. Many have traps."""
    random = Random(seed)
    while True:
        squares = range(1, random.randint(6, 9) + 1)
        jumps = dict(random.sample(squares, 2) for _ in range(random.randint(1, 4)))
        special = {random.choice(squares): random.choice(EFFECTS) for _ in range(seed % 4)}
        rules = {name: random.choice(values) for name, values in RULES.items()}
        goal = random.choice([None, None, len(squares) - 1])
        with suppress(InputError):
            return Board(len(squares), jumps, rules, goal=goal, special=special, cards=CARDS)


def afresh(board, start, end):
    try:
        exact = analyse(changed_board(board, start, end))
    except InputError:  # a chain in a loop
        return np.inf, np.inf
    return exact.mean, exact.variance


def every_change(board):
    """The sweep's, and those that only moving an end or the editor can make."""
    squares, taken = range(board.squares + 1), {*board.jumps, *board.moving_squares}
    added = [(a, b) for a in squares[1:] for b in squares if a != b and a not in taken]
    return [*board.jumps.items(), *added]


@pytest.mark.parametrize("seed", range(60))
def test_the_sweep_equals_a_fresh_solve_of_each_changed_board(seed):
    board = any_board(seed)
    changes = every_change(board)
    before, *moments = changed_moments(board, *np.transpose(changes))
    assert before == approx(analyse(board).mean)
    expected = [afresh(board, *change) for change in changes]
    np.testing.assert_allclose(np.transpose(moments), expected, rtol=1e-8, atol=1e-9)


@pytest.mark.parametrize("seed", range(60))
def test_moves_and_the_games_that_end_equal_a_fresh_solve_too(seed):
    board = any_board(seed)
    changes = np.array(every_change(board))
    means = changed_means_if_finished(board, *changes.T)
    for change, mean in zip(
        changes[~np.isnan(means)].tolist(), means[~np.isnan(means)], strict=True
    ):
        assert mean == approx(analyse(changed_board(board, *change)).mean_if_finished, rel=1e-8)
    for row in move_ends(board).itertuples():
        without = changed_board(board, row.start, row.end)
        expected = afresh(without, row.new_start, row.new_end)
        assert (row.mean, row.std**2) == approx(expected, rel=1e-8, abs=1e-9)


def test_a_well_and_a_long_board_need_no_fresh_solve(shipped):
    start, end = candidates(goose := shipped("goose"))
    means = changed_means_if_finished(goose, start, end)
    assert np.array_equal(np.isnan(means), start == 63)  # after which no game ends
    board = Board(500, {20: 250, 300: 40})
    moves = move_ends(board).query("not unfinishable")
    jumps = moves[["new_start", "new_end", "start"]].to_numpy().T
    assert len(moves) > 1900
    assert np.isfinite(Updater(board, np.arange(501)).moments_if_moved(*jumps)).all()
    last = moves.iloc[-1]
    assert last["mean"] == approx(analyse(Board(500, {20: 250, 300: last.new_end.item()})).mean)


def test_the_update_itself_answers_nearly_every_change():
    means = []
    for board in map(any_board, range(60)):
        start, end = candidates(board)
        means.extend(Updater(board, start).moments(start, end)[0])
    assert np.isnan(means).mean() < 0.02
    assert 0.1 < np.isinf(means).mean() < 0.9


@pytest.mark.parametrize(
    "rules", [{"ladder_chance": 0.5}, {"extra_roll_on": 6, "three_in_a_row": "cancel"}]
)
def test_a_long_board_with_a_wall_of_snakes_is_swept(rules):
    board = Board(402, dict.fromkeys(range(300, 306), 280) | {20: 250}, rules)
    sweep = sweep_jumps(board)
    over_the_wall = sweep.query("start == 299 and end in (306, 402) or change == 'remove'")
    assert over_the_wall.unfinishable.tolist() == [True] + [False] * 8
    for row in over_the_wall.itertuples():
        assert (row.mean, row.std**2) == approx(afresh(board, row.start, row.end))


def test_a_second_snake_in_a_row_walls_off_a_coin():
    sweep = sweep_jumps(Board(10, {5: 2}, {"die": 2})).query("unfinishable")
    walls = {(4, 1), (4, 2), (4, 3), (6, 1), (6, 2), (6, 3), (6, 4)}
    on_the_last = {(10, end) for end in (1, 2, 3, 4, 6, 7, 8, 9)}
    assert set(zip(sweep.start, sweep.end, strict=True)) == walls | on_the_last


def test_a_board_too_large_to_sweep_is_refused():
    with pytest.raises(InputError, match="limited to 1,000 squares"):
        sweep_jumps(Board(5000))


def test_several_tokens_are_not_swept_as_if_they_were_one():
    board = Board(8, {}, {"tokens": 2})
    with pytest.raises(InputError, match="tokens: 2"):
        changed_moments(board, *candidates(board))


@pytest.mark.parametrize("rounding", [1e-14, -1e-14])
def test_rounding_does_not_choose_between_changes_that_tie(shipped, rounding):
    sweep = sweep_jumps(shipped("store"))
    sweep["mean"] += 5 * rounding * sweep.end
    assert most_striking(sweep)[["start", "end"]][:2].values.tolist() == [[29, 22], [29, 23]]
