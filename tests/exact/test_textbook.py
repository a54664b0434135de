"""The textbook's matrices, fractions and long runs, against answers worked by hand."""

import json
from collections import Counter
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import assume, given, settings
from pytest import approx
from reference_player import follow_every_race
from strategies import card_boards, special_boards

from ladderlab import Board, InputError, analyse, explore, plot, read_model
from ladderlab.cli import main
from ladderlab.exact import linear
from ladderlab.exact.turns import has_endless_turn
from ladderlab.game import exploring

NORRIS = Board(9, {2: 7, 3: 5, 6: 1, 8: 4}, {"die": 2, "start": 1})
TRAPPED = Board(9, {5: 3, 6: 3, 2: 7}, {"die": 2})  # nobody passes 4 but by the ladder
BUSY = Board(
    14,
    {2: 9, 11: 4},
    {"die": 3, "extra_roll_on": 3, "three_in_a_row": "cancel", "ladder_chance": 0.5},
    special={5: {"miss_turns": 2}, 7: {"hold": 1}, 8: {"roll_again": True}},
)


def ruin(cost=1, up=F(1, 3), top=4, start=2):
    def bet(coins):
        return [(up, coins + 1, cost), (1 - up, coins - 1, cost)]

    return analyse(explore(start, bet, lambda coins: coins in (0, top)))


def chain(moves):
    """From the first state, with each of its listed moves as likely as another."""

    def step(state):
        return [(F(1, len(moves[state])), to) for to in moves[state]]

    return analyse(explore(next(iter(moves)), step, lambda state: state not in moves))


@pytest.mark.parametrize("cost", [0, 1, 3])
def test_b_has_a_column_for_each_way_to_end(cost):
    """With odds of 2 against, i coins become 4 with chance (2^i - 1) / 15, at any pace."""
    exact = ruin(cost)
    absorbed = exact.matrix("B", fractions=True)
    assert list(absorbed.columns) == [0, 4]
    assert absorbed.loc[2].tolist() == [F(4, 5), F(1, 5)]
    assert exact.chance_of_reaching(4, start=3, fractions=True) == F(7, 15)
    assert [exact.long_run[coins] for coins in range(5)] == approx([0.8, 0, 0, 0, 0.2])
    assert [exact.visits[coins] for coins in range(5)] == approx([0.8, 1.2, 1.8, 0.6, 0.2])
    assert exact.matrix("N", fractions=True).loc[2].sum() == exact.fractions[0]


def test_a_model_has_occupancy_and_a_chance_of_coming_back():
    exact = ruin()
    assert exact.occupancy(2)[2] == approx({0: 4 / 9, 1: 0, 2: 4 / 9, 3: 0, 4: 1 / 9})
    assert exact.chance_of_landing(2, fractions=True) == F(4, 9)
    lengths = ruin(cost=3).table("lengths", fractions=True).probability
    assert lengths[:13].tolist() == [0] * 6 + [F(5, 9)] + [0] * 5 + [F(20, 81)]


def test_a_token_is_not_home_until_its_winning_move_has_taken_all_its_turns():
    exact = ruin(cost=3)
    home = [turn[0] + turn[4] for turn in exact.occupancy(12)]
    assert home == approx(exact.pmf[:13].cumsum()) and home[5:7] == approx([0, 5 / 9])


def test_states_that_are_tuples_can_be_looked_up():
    exact = chain({(0, "a"): [(0, "a"), (1, "b"), (2, None)], (1, "b"): [(0, "a")]})
    assert exact.matrix("N", fractions=True).loc[(0, "a"), (1, "b")] == 1
    assert list(exact.matrix("B").columns) == [(2, None)]


def test_a_tiny_chance_in_b_keeps_its_digits():
    assert ruin(top=150).matrix("B").loc[1, 150] == approx(1 / (2**150 - 1), rel=1e-9, abs=0)


def test_a_trap_is_a_way_to_end():
    exact = analyse(TRAPPED)
    assert exact.matrix("B", fractions=True).loc[0].to_dict() == {3: F(1, 4), 4: 0, 9: F(3, 4)}
    shares = exact.table("long_run", fractions=True).share
    assert shares[[3, 4, 9]].tolist() == [F(1, 6), F(1, 12), F(3, 4)]
    row = exact.table("exact", fractions=True).iloc[0]
    assert (row.win_probability, row["mean"]) == (F(3, 4), np.inf)


def test_a_token_that_waits_or_is_held_has_a_state_of_its_own():
    exact = analyse(BUSY)
    matrix = exact.matrix("P", fractions=True)
    assert matrix.loc["5 (waits 2)", "5 (waits 1)"] == matrix.loc["5 (waits 1)", 5] == 1
    assert matrix.loc["7 (held)", "7 (held)"] > 0 and 11 not in matrix.index
    assert set(matrix.sum(axis=1)) == {1}
    assert exact.matrix("N", fractions=True).loc[0].sum() == exact.fractions[0]


@pytest.mark.parametrize(
    "game", [NORRIS, TRAPPED, BUSY, Board(3, {2: 0}, {"die": 1}), ruin(2).game]
)
def test_fractions_are_the_decimals_exactly(game):
    exact = analyse(game)
    own = ["squares", "jumps"] if isinstance(game, Board) else ["states"]
    for name in ["exact", "lengths", "occupancy", "transitions", "long_run", *own]:
        decimals, fractions = exact.table(name), exact.table(name, fractions=True)
        for column in set(decimals.select_dtypes(float)) - {"std", "tail"}:
            assert all(type(x) is F for x in fractions[column] if np.isfinite(float(x))), column
            expected = approx(decimals[column].tolist(), rel=1e-9, abs=1e-14, nan_ok=True)
            assert fractions[column].astype(float).tolist() == expected, (name, column)


@pytest.mark.parametrize(
    ("moves", "shares"),
    [
        ({"a": "b", "b": "c", "c": "a"}, {"a": F(1, 3), "b": F(1, 3), "c": F(1, 3)}),
        ({"a": "b", "b": "ac", "c": "b"}, {"a": F(1, 4), "b": F(1, 2), "c": F(1, 4)}),
        (
            {"s": "saaz", "a": "b", "b": "a"},
            {"s": 0, "a": F(1, 3), "b": F(1, 3), "z": F(1, 3)},
        ),
    ],
)
def test_the_long_run_of_periodic_and_reducible_chains(moves, shares):
    exact = chain(moves)
    assert exact.long_run == approx(shares)
    assert exact.table("long_run", fractions=True).share.tolist() == list(shares.values())


def test_the_long_run_counts_turns_and_not_rolls():
    moves = {"a": [(1, "b", 0)], "b": [(1, "c", 3)], "c": [(1, "a")]}
    exact = analyse(explore("a", moves.get, lambda state: False))
    assert exact.long_run == approx({"a": 1 / 4, "b": 0, "c": 3 / 4})


def test_the_long_run_of_a_walk_that_seldom_comes_back_to_its_start():
    def step(at):
        return [(0.9, min(at + 1, 7000)), (0.1, max(at - 1, 0))]

    assert analyse(explore(0, step, lambda at: False)).long_run[7000] == approx(8 / 9)


def test_landing_comes_before_the_jump_or_the_repeat():
    """With a coin, square n is landed on with chance (p(n - 1) + p(n - 2)) / 2."""
    for more in ({"jumps": {3: 9}}, {"special": {3: {"repeat_move": True}}}):
        exact = analyse(Board(10, rules={"die": 2, "finish": "overshoot"}, **more))
        assert exact.chance_of_landing(3, fractions=True) == F(5, 8)
        assert [exact.chance_of_landing(0), exact.chance_of_landing(10)] == approx([0, 1])
    assert analyse(Board(9, {1: 5}, {"die": 1})).chance_of_landing(5) == 0


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: ruin().matrix("QN"), "no matrix 'QN'; use P, Q, R, N or B"),
        (lambda: chain({"a": "a"}).matrix("N"), "no transient state"),
        (lambda: analyse(Board(400)).matrix(fractions=True), "401 states.*use decimals"),
        (lambda: ruin().chance_of_landing(7), "never reaches state 7"),
        (lambda: ruin().occupancy(-1), "use 0 or more"),
    ],
)
def test_what_cannot_be_asked_is_refused(ask, message):
    with pytest.raises(InputError, match=message):
        ask()


def test_a_model_on_a_grid_is_solved_by_iteration_within_its_error(monkeypatch):
    def counters(state):
        x, y = state
        steps = [(7, 1, 0), (3, -1, 0), (7, 0, 1), (3, 0, -1)]
        return [(F(n, 20), (np.clip(x + a, 0, 17), np.clip(y + b, 0, 17))) for n, a, b in steps]

    model = explore((0, 0), counters, lambda state: state == (17, 17))
    direct = analyse(model)
    visits, (mean, variance) = direct.visits, direct.fractions
    monkeypatch.setattr(linear, "MAX_BAND", 0)
    monkeypatch.setattr(linear, "_BLOCK", 100)
    exact = analyse(model)
    assert abs(F(exact.mean) - mean) <= exact.error < 1e-9
    assert (exact.variance, exact.visits) == (approx(variance, rel=1e-11), approx(visits))
    assert exact._chain.solver._solve.direct is None
    exact._chain.solver.steps[0] += 1e-3
    assert exact.error >= 1e-3


def test_monopolys_most_visited_squares():
    """Project Euler's problem 84 prints 6.24%, 3.18% and 3.09%, which are these cut short."""

    def likeliest(faces):
        shares = Counter()
        for (square, _), share in analyse(read_model("monopoly", faces=faces)).long_run.items():
            shares[square] += share
        return shares.most_common(3)

    cut = [(square, int(10_000 * share)) for square, share in likeliest(6)]
    assert cut == [("JAIL", 624), ("E3", 318), ("GO", 309)]
    assert [square for square, _ in likeliest(4)] == ["JAIL", "R2", "E3"]  # its answer, 101524


@pytest.mark.parametrize("state", [lambda n: (n, "a"), F])
def test_many_states_come_back_as_they_were(monkeypatch, state):
    monkeypatch.setattr(exploring, "_MANY_STATES", 2)
    states = [state(n) for n in range(6)]
    model = explore(states[0], lambda s: [(1, states[states.index(s) + 1])], states[5].__eq__)
    assert list(model.states) == states[:5] and analyse(model).turns_left[states[3]] == 2


def test_the_figures_show_each_chance():
    def words(figure):
        return sorted(text.get_text() for text in figure.axes[0].texts)

    assert words(plot.states(ruin())) == sorted([*"01234", *["1/3", "2/3"] * 3, "1", "1"])
    assert words(plot.matrix(NORRIS)) == ["0"] * 16 + ["1"] + ["1/2"] * 8
    assert words(plot.matrix(ruin(up=0.1234, top=3), name="R")) == ["0", "0", "0.123", "0.877"]
    assert "Too large" in words(plot.states(Board(100)))[0]


def test_show_prints_matrices(capsys):
    asked = ["show", "--model", "hi-ho-cherry-o", "--matrix", "R", "--fractions"]
    assert main([*asked, "--json"]) == 0
    leaving = json.loads(capsys.readouterr().out)["R"]
    assert leaving["columns"] == ["10", "11", "12", "13"] and leaving["data"][9] == ["1/7"] * 4
    assert main([*asked, "--latex"]) == 0
    assert r"6 & \frac{1}{7} & 0 & 0 & 0" in capsys.readouterr().out
    assert main(["show", "store", "--matrix", "X"]) == 1


def test_show_names_what_it_leaves_out_of_a_long_track(tmp_path, capsys):
    track = tmp_path / "track.yaml"
    track.write_text("{squares: 60000, jumps: {4100: 0, 51007: 0}, rules: {die: 2}}")
    assert main(["show", str(track)]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == len(set(lines)) and sum("mean" in line for line in lines) == 1
    assert [line.split()[0] for line in lines if "left out" in line] == ["mode", "median", "90%"]


@settings(max_examples=25, derandomize=True, deadline=None)
@given(special_boards() | card_boards())
def test_the_matrix_gives_the_plain_players_lengths(board):
    exact = analyse(board)
    assume(not has_endless_turn(exact._table, [exact._table.start]))
    matrix, start = exact.matrix("P", fractions=True), board.rules.start_of(0)
    where, over = matrix.loc[start], []
    for _ in range(4):
        over.append(float(where.get(board.winning_square, 0)))
        where = where @ matrix
    wins = follow_every_race(board, [start], 4)[0]
    assert over == approx(np.cumsum(wins)[-4:])
