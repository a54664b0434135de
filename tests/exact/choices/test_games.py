"""Games with opponents: best play within its error, policies, and what bad models are told."""

import math
import random
from fractions import Fraction

import numpy as np
import plain_games as plain
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx
from strategies import card_boards

from ladderlab import (
    NOBODY,
    Board,
    Deck,
    Game,
    InputError,
    analyse,
    analyse_excitement,
    analyse_race,
    analyse_skill,
    read_board,
    read_model,
    simulate,
    solve_choices,
)
from ladderlab.analysis.games import Pairing, quick_policy
from ladderlab.base import memory
from ladderlab.cli.commands import main
from ladderlab.exact import layers, sparse_layers
from ladderlab.game.board_games import BoardGame
from ladderlab.game.exploring import explore_from, explored
from ladderlab.game.games import ModelFile, find_model

HALF = Fraction(1, 2)
hold_at_20 = ModelFile(find_model("pig")).policy("hold_at_20")


def too_large(game):
    how = {"seats": game.seats, "mover": game.mover, "progress": game.progress}
    return Game(game.start, game.moves, game.winner, **how, max_states=0)


# Best play


@pytest.mark.parametrize(
    ("seeds", "rare", "outcomes_a_layer"),
    [
        (range(100), None, 2**15),
        (range(100, 130), None, 1),
        (range(200, 260), Fraction(1, 10**9), 9),
    ],
)
def test_the_truth_lies_within_the_error(seeds, rare, outcomes_a_layer, monkeypatch):
    monkeypatch.setattr(sparse_layers, "_OUTCOMES_A_LAYER", outcomes_a_layer)
    monkeypatch.setattr(layers, "FEWEST_SWEEPS", 500)
    monkeypatch.setattr(layers, "MAX_WORK", 0)
    stalled = 0
    for seed in seeds:
        table = plain.random_table(random.Random(seed), rare=rare)
        best, truth = solve_choices(plain.as_game(table)), plain.values(table)
        picks = [best.policy.get(state, "a") for state in range(len(table))]
        first, second, drawn = (plain.chances(table, picks, end) for end in "01x")
        assert best.error <= 1e-8, seed
        assert abs(Fraction(best.seat_wins[0]) - first[0]) <= best.error, seed
        assert abs(Fraction(best.seat_wins[1]) - second[0]) <= best.error, seed
        for seat in (0, 1):  # no reply takes anything from either policy
            own = [pick if table[s][0] == seat else None for s, pick in enumerate(picks)]
            secured = plain.secured(table, own, seat)
            assert all(abs(secured[s] - truth[s]) <= best.error for s in best.policy), seed
        stalled += first[0] + second[0] + drawn[0] < 1
    assert stalled >= len(seeds) / 10


def test_one_seat_has_the_likeliest_win_and_then_the_fewest_turns():
    for seed in range(80):
        table = plain.random_table(random.Random(seed), seats=1)
        best, found = solve_choices(plain.as_game(table, seats=1)), []
        for picks in plain.every_policy(table, 0):
            wins, lost = (plain.chances(table, picks, end)[0] for end in "0x")
            turns = plain.total(table, picks, lambda _, cost: cost)[0]
            found.append((-wins, turns if wins + lost == 1 else math.inf))
        assert abs(Fraction(best.seat_wins[0]) + min(found)[0]) <= best.error <= 1e-8, seed
        assert best.mean == approx(min(found)[1]), seed


def test_a_gamble_at_the_last_moment_is_not_taken_for_a_gain():
    """Any limit on the turns would let seat 0 pass until a loss no longer had time to come."""
    gamble = [(Fraction(2, 5), "0"), (Fraction(3, 5), 2)]
    table = [(0, {"gamble": gamble, "pass": [(1, 1)]}), (1, [(1, 0)]), (1, [(1, "1")])]
    best = solve_choices(game := plain.as_game(table))
    assert (best.policy[0], best.nobody_wins) == ("pass", approx(1))
    assert best.options(0) == approx({"gamble": 0.4, "pass": 0})
    assert (analyse_race(game).nobody_wins, analyse_race(game).mean_turns) == (1, math.inf)


def test_among_equals_the_first_that_ends_the_game_is_picked():
    toss = [(HALF, "0"), (HALF, "1")]
    best = solve_choices(
        plain.as_game([(0, {"pass": [(1, 1)], "toss": toss, "too": toss}), (1, [(1, 0)])])
    )
    assert (best.policy[0], *best.seat_wins) == ("toss", approx(0.5), approx(0.5))


def test_a_long_random_walk_is_solved_as_closely_as_a_short_one():
    def moves(at):
        return {"wait": [(1, at)], "bet": [(HALF, at - 1), (HALF, at + 1)]}

    best = solve_choices(Game(750, moves, {0: 1, 1000: 0}.get, seats=2, mover=lambda at: 0))
    assert best.error < 1e-8 and best.policy[1] == "wait" and best.policy[2] == "bet"
    assert best.seat_wins == approx([749 / 999, 0], abs=best.error)


# The shipped models. Figures to twelve places are from an independent program.


@pytest.mark.parametrize(
    ("name", "parameters", "first_seat_wins"),
    [
        ("pig", {"goal": 10}, 0.709424322598),
        ("pig", {"goal": 20}, 0.615558549805),
        ("piglet", {}, 4 / 7),
        ("first-orchard", {}, 0.768496932619),
        pytest.param("pig", {"goal": 50}, 0.546150844167, marks=pytest.mark.slow),
    ],
)
def test_best_play_in_the_shipped_models(name, parameters, first_seat_wins):
    best = solve_choices(game := read_model(name, **parameters))
    assert abs(best.seat_wins[0] - first_seat_wins) <= best.error + 1e-12 < 1e-8
    assert analyse_race(game).seat_wins[0] == approx(first_seat_wins, abs=1e-10)


def test_pig_under_other_policies():
    pig = read_model("pig", goal=20)
    for policies, chance in [
        (["reply", "random"], 0.845132957286),
        (["random", "reply"], 0.248987750011),
        (["random"], 0.574778204657),
        ([lambda state, options: dict.fromkeys(options, HALF)], 0.574778204657),
    ]:
        assert analyse_race(pig, policies=policies).seat_wins[0] == approx(chance, abs=1e-11)
    assert solve_choices(read_model("pig", players=1)).mean == approx(12.545232351955, abs=1e-11)


def test_hog_with_one_die_and_a_goal_of_two():
    """Each turn wins with chance 5/6, so the first seat wins 6 games in 7."""
    assert solve_choices(read_model("hog", goal=2)).seat_wins[0] == approx(6 / 7)
    chances = ModelFile(find_model("hog")).module.gains(2, 11)
    assert [36 * chances[gain] for gain in (0, 4, 8, 11)] == approx([11, 1, 5, 3])


def test_a_cooperative_game_ends_in_a_loss_too():
    orchard = read_model("first-orchard")
    race, skill, best = analyse_race(orchard), analyse_skill(orchard), solve_choices(orchard)
    assert skill.alone == approx({"best": 0.768496932619, "random": 0.738221815429}, abs=1e-11)
    assert (race.nobody_wins, race.mean_turns) == approx((1 - skill.alone["best"], best.mean))
    assert analyse(best.game).win_probability == approx(skill.alone["best"])


def test_a_loss_ends_a_game_for_its_variance_as_for_its_mean():
    """Slow play is lost at once or else takes a second turn, so its length is 1 or 2."""
    bold, slow = [(HALF / 3, "won"), (1 - HALF / 3, "lost")], [(HALF, "near"), (HALF, "lost")]
    moves = {"start": {"bold": bold, "slow": slow}, "near": [(1, "won")]}
    best = solve_choices(Game("start", moves.get, {"won": 0, "lost": NOBODY}.get))
    assert (best.mean, best.variance, best.std) == approx((1.5, 0.25, 0.5))
    assert best.fractions == (Fraction(3, 2), Fraction(1, 4))
    assert analyse(best.game).fractions == (2, 0)  # of the games that are won
    fixed = analyse_skill(best.game)
    assert (fixed.decisions, fixed.alone) == (0, approx({"best": 0.5, "random": 0.5}))


def test_a_deck_is_shuffled_again_when_it_is_empty():
    deck = Deck({"red": 2, "blue": 1, "green": 0})
    (_, _, without_red), (third, card, rest) = deck.draws()
    assert (third, card, rest.cards) == (Fraction(1, 3), "blue", {"red": 2})
    assert rest.draws()[0][2] == without_red.draws()[1][2]
    assert {rest.draws()[0][2].draws()[0][2]} == {deck} == {Deck({"blue": 1, "red": 2})}
    game = Game(
        deck, lambda d: [(p, "won" if c == "blue" else r) for p, c, r in d.draws()], {"won": 0}.get
    )
    assert analyse(game).fractions[0] == 2 and max(simulate(game, 100).counts.nonzero()[0]) == 3


def test_candy_land_is_played_with_its_real_deck_and_solved_with_cards_put_back():
    assert analyse(read_model("candy-land", put_back=True)).mean == approx(39.161086954)
    race = analyse_race(read_model("candy-land"), games=300)
    turns = race.estimates["mean_turns"]
    assert race.method == "simulated" and abs(turns.value - 37.203) < 4 * turns.standard_error


# Races, excitement and skill


@pytest.mark.parametrize("policies", [["greedy", "random"], [hold_at_20, "random"]])
def test_games_that_are_played_agree_with_the_chain(policies):
    pig = read_model("pig", goal=25)
    race, played = (analyse_race(g, policies=policies, games=1500) for g in (pig, too_large(pig)))
    felt, seen = (
        analyse_excitement(g, policies=policies, games=1500) for g in (pig, too_large(pig))
    )
    assert (race.method, played.method, seen.method) == ("exact", "simulated", "simulated")
    pairs = [
        (race.seat_wins[0], played.seat_estimates[0]),
        (race.minutes(), played.minutes_estimate()),
    ]
    pairs += [(getattr(felt, name), estimate) for name, estimate in seen._estimates.items()]
    assert len(pairs) == 5 and all(abs(x - e.value) < 4 * e.standard_error for x, e in pairs)


def test_lengths_and_seats_are_those_of_the_plain_solver():
    for seed in range(40):
        table = plain.random_table(random.Random(seed))
        race = analyse_race(plain.as_game(table), policies=lambda state, options: options[-1])
        picks = [list(options)[-1] for _, options in table]
        ends = [plain.chances(table, picks, end)[0] for end in "01x"]
        turns = plain.total(table, picks, lambda _, cost: cost)[0] if sum(ends) == 1 else math.inf
        assert (*race.seat_wins, race.nobody_wins) == approx((*ends[:2], 1 - sum(ends[:2]))), seed
        assert race.mean_turns == approx(turns), seed


def test_skill_by_hand():
    """Seat 0 picks a good coin or a bad one, after which seat 1 has a choice of no weight."""
    coins = {"bad": [(0.2, "0"), (0.8, 1)], "good": [(0.6, "0"), (0.4, 1)]}
    skill = analyse_skill(plain.as_game([(0, coins), (1, dict.fromkeys("ab", ((1, "1"),)))]))
    assert skill.best_against == approx({"random": (0.6 + 0.6) / 2})
    assert (skill.decisions, skill.empty_share) == approx((1.4, 0.4 / 1.4))
    assert analyse_skill(Board(9)).best_against == approx({"random": 0.5, "greedy": 0.5})


@pytest.mark.parametrize("meeting", ["share", "capture", "swap", "block"])
@pytest.mark.parametrize("players", [2, 3])
def test_ladders_that_are_always_climbed_give_the_plain_race(meeting, players):
    rules = {"meeting": meeting, "extra_roll_on": 3, "die": 3, "starts": [0, 1]}
    board = Board(8, {2: 5, 7: 3}, rules, special={4: {"miss_turns": 1}})
    choosing, how = board.with_rules(optional_ladders=True), {"policies": lambda *_: "climb"}
    race, expected = analyse_race(choosing, players, **how), analyse_race(board, players)
    assert race.seat_wins == approx(expected.seat_wins)
    assert (race.mean_rounds, race.minutes()) == approx((expected.mean_rounds, expected.minutes()))
    if players == 2:
        felt, plainly = analyse_excitement(choosing, **how), analyse_excitement(board)
        for name in ("lead_changes", "comeback", "favourite_changes", "suspense", "surprise"):
            assert getattr(felt, name) == approx(getattr(plainly, name))


@pytest.mark.parametrize("policy", ["greedy", "random"])
def test_seats_that_heed_nobody_race_as_their_joint_chain_says(monkeypatch, policy):
    rules = {"dice": [2, [1, 3]], "optional_ladders": True, "extra_roll_on": 3}
    special = {4: {"miss_turns": 1}, 6: {"go_to": [1, 10]}}
    board = Board(11, {2: 8, 9: 3}, rules, special=special)

    def figures():
        race = analyse_race(board, 3, policies=policy)
        felt = analyse_excitement(board, policies=policy)
        timed = race.mean_turns, race.mean_rounds, race.minutes(), race.nobody_wins
        watched = felt.lead_changes, felt.comeback, felt.suspense, felt.surprise
        return race.storage, race.policies, [*race.seat_wins, *timed, *watched]

    apart = figures()
    monkeypatch.setattr(Pairing, "apart", None)
    assert apart[0] == "product" and ("sparse", apart[1], approx(apart[2])) == figures()


@pytest.mark.parametrize("meeting", ["share", "capture", "swap", "block"])
def test_moves_that_are_kept_play_the_same_games(monkeypatch, meeting):
    rules = {"dice": [2, 4], "optional_ladders": True, "extra_roll_on": 4, "meeting": meeting}
    special = {5: {"hold": "rescue"}, 11: {"miss_turns": 1}, 13: {"go_to": [12, 15]}}
    board = Board(20, {3: 9, 17: 6, 8: 14}, rules | {"finish": "overshoot"}, special=special)

    def played():
        race = analyse_race(board, 3, policies=["random", "greedy"], exact_states=0, games=60)
        return race.method, race.seat_wins.tolist(), race.turns.pmf.tolist()

    kept = played()
    monkeypatch.setattr(BoardGame, "own_part", lambda self, state: None)
    assert kept == played() and kept[0] == "simulated"


@given(
    card_boards(), st.sampled_from([{}, {"dice": [2, [1, 3, 3]]}]), st.booleans(), st.integers(1, 3)
)
@settings(max_examples=40)
def test_a_board_is_explored_as_its_moves_would_be(board, dice, optional, players):
    try:
        game = BoardGame(board.with_rules(**dice, optional_ladders=optional), players)
        quick = explored(game, 3000)
    except InputError:  # the rules do not go together, or the states are too many
        assume(False)
    plainly = explore_from(game, [game.start])
    for name in ("states", "names", "ended", "winners", "reached"):
        assert list(getattr(quick, name)) == list(getattr(plainly, name))
    for name in ("mover", "target", "cost"):
        assert np.array_equal(getattr(quick.graph, name), getattr(plainly.graph, name))
    assert quick.graph.chance == approx(plainly.graph.chance)
    assert np.array_equal(quick.graph.outcomes.first, plainly.graph.outcomes.first)
    assert np.array_equal(quick.progress, plainly.progress)
    assert np.array_equal(quick.rolls(), plainly.rolls())


def test_a_policy_sees_the_board_and_best_play_beats_it():
    board, seen = Board(10, {2: 4, 3: 9}, {"die": 2, "meeting": "capture"}), set()

    def decline_the_short_one(state, options):
        seen.add((state.tokens[state.seat], state.roll, options))
        return "decline" if state.tokens[state.seat] == (2,) else "climb"

    choosing = board.with_rules(optional_ladders=True)
    race = analyse_race(choosing, policies=decline_the_short_one)
    assert ((2,), 2, ("climb", "decline")) in seen and race.policies == (
        "decline_the_short_one",
    ) * 2
    assert race.seat_wins == approx(analyse_race(board.with_jumps({3: 9})).seat_wins)
    best = solve_choices(choosing, players=2)
    assert analyse_race(choosing, policies=["best", "random"]).seat_wins[0] > best.seat_wins[0]
    assert solve_choices(choosing).race.win_probability == approx(best.seat_wins[0])
    options = best.options(tokens=[[3], [2]], seat=0, roll=2)
    assert options["climb"] > options["decline"]


# Bad models


def coin(state):
    return {"toss": [(HALF, state + 1), (HALF, 0)], "step": [(1, state + 1, 2)]}


def changed(**parts):
    usual = {"moves": coin, "winner": {5: 0}.get, "seats": 2, "mover": lambda state: state % 2}
    return Game(0, **usual | parts)


@pytest.mark.parametrize("max_states", [0, 100], ids=["played", "explored"])
@pytest.mark.parametrize(
    ("parts", "policy", "message"),
    [
        ({"moves": lambda s: [(0.5, 1), (0.4, 5)]}, "random", "state 0: the chances sum to 0.9"),
        ({"moves": lambda s: [("1", 5)]}, "random", "state 0: '1' is not a chance"),
        ({"moves": lambda s: [(math.nan, 5)]}, "random", "state 0: an outcome has the chance nan"),
        ({"moves": lambda s: [(1, 5, -1)]}, "random", "state 0: a move costs -1"),
        ({"moves": lambda s: [(1, 1 - s, 0)]}, "random", "from state ., free moves go on for ever"),
        ({"mover": lambda s: s}, "random", r"mover\(2\) is 2; give a seat from 0 to 1"),
        ({"winner": lambda s: s == 5}, "random", r"winner\(0\) is False; give a seat"),
        ({"progress": lambda s: s}, "greedy", r"progress\(.\) is .; give a number for each"),
        ({}, "greedy", "'greedy' needs a game with `progress`"),
        ({}, "bets", "no policy is called 'bets'; did you mean 'best'"),
        ({}, "reply", "only one seat can have 'reply'"),
        (
            {},
            lambda s, o: "jump",
            r"in state 0, the policy <lambda> picks 'jump', which is no option",
        ),
        ({}, lambda s, o: {"toss": 0.3}, "in state 0, the policy <lambda> gives .* sum to 1"),
        ({}, lambda s, o: o[2], r"<lambda>\(0\) raised IndexError"),
        ({"seats": 3}, "best", "no policy 'best', as .*'greedy', 'random' or a function"),
    ],
)
def test_a_bad_model_is_told_its_fault(parts, policy, message, max_states):
    with pytest.raises(InputError, match=message):
        analyse_race(changed(**parts, max_states=max_states), policies=policy, games=50)


def test_a_game_with_too_many_states_is_refused_and_can_be_played(monkeypatch):
    def endless(**limit):
        return Game(0, lambda n: [(0.9, n + 1), (0.1, -1)], {-1: NOBODY}.get, **limit)

    with pytest.raises(
        InputError, match=r"state 50 is past the limit.*simulate it with analyse_race"
    ):
        analyse(endless(max_states=50))
    with pytest.raises(InputError, match=r"too large to solve.*'random'"):
        solve_choices(endless(max_states=50))
    monkeypatch.setattr(memory, "free_memory", lambda: 100_000)
    race = analyse_race(endless(), games=500)
    assert "nearly fill the memory" in race.note and race.nobody_wins == 1
    assert race.mean_turns == approx(10, abs=4 * race.estimates["mean_turns"].standard_error)
    with pytest.raises(InputError, match="nearly fill the memory"):
        solve_choices(Board(99, rules={"dice": [4, 6]}), 2)


def test_a_model_file_follows_its_neighbours_and_is_blamed_by_line(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import ladderlab\nfrom my_rules import GOAL\n\ndef game(step=1):\n"
        "    size = 1 // step\n"
        "    return ladderlab.explore(0, lambda n: [(1, n + size)], GOAL.__le__)\n"
    )
    for goal in (3, 4):
        (tmp_path / "my_rules.py").write_text(f"GOAL = {goal}")
        assert analyse(read_model(tmp_path / "mine.py")).mean == goal
    with pytest.raises(InputError, match=r"mine\.py:5: ZeroDivisionError"):
        read_model(tmp_path / "mine.py", step=0)
    with pytest.raises(InputError, match="no parameter 'stpe'; did you mean 'step'"):
        read_model(tmp_path / "mine.py", stpe=2)


def test_imports_inside_functions_find_each_models_own_neighbours(tmp_path):
    source = (
        "import ladderlab\n\ndef moves(n):\n    from my_steps import STEP\n"
        "    return [(1, n + STEP)]\n\n"
        "def game():\n    return ladderlab.Game(0, moves, lambda n: 0 if n >= 6 else None)\n"
    )
    games = []
    for step in (1, 2, 3):
        (folder := tmp_path / str(step)).mkdir()
        (folder / "mine.py").write_text(source)
        (folder / "my_steps.py").write_text(f"STEP = {step}")
        games.append(read_model(folder / "mine.py"))
    assert [analyse(game).mean for game in games] == [6, 3, 2]
    assert [game.moves(0) for game in games] == [[(1, 1)], [(1, 2)], [(1, 3)]]
    file = ModelFile(folder / "mine.py")
    assert file.policy("moves") is file.policy("moves") and file.policy("moves").__name__ == "moves"


def test_a_package_installed_from_a_folder_beside_a_model_is_no_neighbour(tmp_path, monkeypatch):
    """As when ladderlab itself is installed from a clone there."""
    (home := tmp_path / "my_package/src").mkdir(parents=True)
    (home / "my_package.py").write_text("class Thing: pass")
    (tmp_path / "mine.py").write_text("from my_package import Thing\ndef game(): pass")
    monkeypatch.syspath_prepend(home)
    assert ModelFile(tmp_path / "mine.py").module.Thing is __import__("my_package").Thing


def test_show_and_compare_say_which_policy_they_assume(tmp_path, capsys):
    def printed(command):
        assert main(command.split()) == 0
        return " ".join(capsys.readouterr().out.split())

    pig = printed("show --model pig --set goal=10 --policy best --policy hold_at_20")
    assert "policies best, hold_at_20" in pig and "wins by seat 70.94%" in pig
    (board := tmp_path / "small.yaml").write_text("squares: 8\nrules: {dice: [2, 3]}\n")
    assert "policies best, best 2 players" in printed(f"show {board} --players 2")
    compared = printed(f"compare {board} --with meeting=capture --players 3")
    assert "best play alone, and greedy play in the race" in compared


def test_best_play_on_a_long_path_is_not_solved_unasked():
    assert quick_policy(read_board("ur").with_rules(tokens=5), 2) is None
    assert quick_policy(Board(80, rules={"tokens": 2, "meeting": "capture"}), 2) == "greedy"
