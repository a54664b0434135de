"""Races of several tokens under policies, against the plain player and figures from elsewhere."""

from itertools import pairwise
from random import Random

import numpy as np
import plain_tokens
import pytest
from project import Project

from ladderlab import (
    Board,
    InputError,
    analyse,
    analyse_excitement,
    analyse_race,
    analyse_skill,
    plot,
    read_board,
    simulate,
    sweep_jumps,
)
from ladderlab.exact.race_chain import NotSolved
from ladderlab.studies.campaigns.rows import board_rows
from ladderlab.studies.campaigns.spec import Campaign

LUDO = read_board("ludo")
SAFE = {5: {"safe": True}}
RANDOM_PLAY = [
    (read_board("ur").with_rules(tokens=2), 0.524256879924),
    (Board(12, {3: 8, 10: 2}, {"tokens": 2, "die": 4, "meeting": "capture"}), 0.513836707992),
    (
        Board(
            13,
            rules=LUDO.rules.changed(tokens=2, three_in_a_row="play"),
            paths=[[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 13], [5, 6, 7, 8, 1, 2, 3, 4, 11, 12, 13]],
        ),
        0.516094229655,
    ),
    (
        Board(10, special=SAFE).with_rules(
            tokens=2, die=3, meeting="capture", stack=True, extra_roll_on=["capture"]
        ),
        0.504406530671,
    ),
]
"""The first seat's chance, from an independent solver."""


def assert_near(estimate, value, error=0):
    assert abs(estimate.value - value) < 4.5 * np.hypot(estimate.standard_error, error)


@pytest.mark.parametrize(("board", "chance"), RANDOM_PLAY)
def test_random_play_wins_as_solved_elsewhere(board, chance):
    race = analyse_race(board, policies="random", exact_states=0, games=200_000)
    assert (race.method, race.policies) == ("simulated", ("random", "random"))
    assert_near(race.seat_estimates[0], chance)


def test_a_small_board_is_solved_and_its_excitement_agrees_with_play(monkeypatch):
    board, chance = RANDOM_PLAY[3]
    assert analyse_race(board, policies="random").seat_wins[0] == pytest.approx(chance, abs=1e-9)
    exact = analyse_excitement(board, policies=["greedy", "random"])
    monkeypatch.setattr("ladderlab.analysis.excitement.TwoSeatGame", refuse)
    played = analyse_excitement(board, policies=["greedy", "random"])
    assert (exact.method, played.method) == ("exact", "simulated")
    for name in ("mean_turns", "lead_changes", "comeback"):
        assert_near(played._estimates[name], getattr(exact, name))


def test_best_play_from_the_ranked_table_agrees_with_the_explored_game(monkeypatch):
    special = SAFE | {3: {"miss_turns": 1}, 6: {"go_to": [2, 7]}}
    rules = {"tokens": 2, "die": 3, "meeting": "capture", "extra_roll_on": [3, "capture"]}
    board = Board(8, {}, rules | {"three_in_a_row": "end_turn"}, special=special)
    exact = analyse_skill(board).row()
    monkeypatch.setattr("ladderlab.analysis.games.Pairing.exact", refuse)
    played = analyse_skill(board)
    assert played.method == "simulated" and played.estimates.keys() == exact.keys()
    for name, estimate in played.estimates.items():
        assert_near(estimate, exact[name])
    other = analyse_skill(board, seed=1).estimates
    assert all(other[name].value != played.estimates[name].value for name in exact)


def refuse(*_):
    raise NotSolved("it is to be played")


def lead_changes(history, players):
    rounds = (plain_tokens.progress(LUDO, at) for at in history[players - 1 : -1 : players])
    leaders = [steps.index(max(steps)) for steps in rounds if steps.count(max(steps)) == 1]
    return sum(a != b for a, b in pairwise([*leaders, plain_tokens.winner(LUDO, history[-1])]))


def test_ludo_for_four_plays_as_the_plain_player_does():
    policies, random = ["random", "greedy", "random", "greedy"], Random(1)
    games = [plain_tokens.play(LUDO, policies, random) for _ in range(40)]
    race = analyse_race(LUDO, 4, policies=policies, games=5000)
    felt = analyse_excitement(LUDO, 4, policies=policies, games=5000)
    assert felt.mean_turns == pytest.approx(race.mean_turns)  # they are the same races
    for estimate, values in (
        (race.estimates["mean_turns"], [len(history) for _, history in games]),
        (race.minutes_estimate(60), [rolls for rolls, _ in games]),
        (felt._estimates["lead_changes"], [lead_changes(history, 4) for _, history in games]),
    ):
        assert_near(estimate, np.mean(values), np.std(values) / len(values) ** 0.5)


def test_one_token_on_a_path_waits_as_on_a_plain_board():
    plain = Board(30, {4: 14, 27: 9}, {"meeting": "capture", "extra_roll_on": 6})
    on_paths = Board(30, plain.jumps, plain.rules, paths=[list(range(1, 31))] * 3)
    played, usual = (analyse_excitement(board, 3, games=20_000) for board in (on_paths, plain))
    for name, estimate in usual._estimates.items():
        assert_near(played._estimates[name], estimate.value, estimate.standard_error)


def test_a_function_picks_among_the_squares_that_a_token_can_leave():
    def foremost(state, options):
        assert set(options) <= set(state.tokens[state.seat]) and 1 <= state.roll <= 6
        return options[0]

    race = analyse_race(LUDO, 4, policies=[foremost, "random"], games=3)
    assert race.policies == ("foremost", *["random"] * 3) and race.seat_wins.sum() == 1


def test_tokens_that_cannot_move_draw_and_those_that_never_get_home_are_refused():
    stuck = Board(41, rules={"tokens": 3, "die": [2, 4]})
    race = analyse_race(stuck, 3, policies="greedy", games=50)
    assert (race.nobody_wins, race.capped) == (1, 0)
    with pytest.raises(InputError, match="too long to play to the end"):
        analyse_race(stuck.with_rules(finish="bounce"), 3, policies="greedy", games=50)


def test_greedy_sides_bring_their_tokens_home():
    """If they moved their hindmost at each tie, a game of Ur would take 6,000 turns."""
    greedy, random = (
        analyse_race(read_board("ur"), policies=name, games=200) for name in ("greedy", "random")
    )
    assert greedy.mean_turns < 1.5 * random.mean_turns


def test_refusals_name_what_to_do():
    with pytest.raises(InputError, match=r"no policy 'best'.*'greedy', 'random'"):
        analyse_race(LUDO, 4)
    with pytest.raises(InputError, match="has paths for 4"):
        analyse_race(LUDO, 5, policies="greedy")


@pytest.mark.parametrize(
    ("call", "stage"),
    [
        (analyse, "the analysis of one token alone"),
        (lambda board: simulate(board, 1), "the analysis of one token alone"),
        (plot.pair_wins, "the analysis of one token alone"),
        (sweep_jumps, "the sweep of jumps"),
        (plot.removals, "the sweep of jumps"),
    ],
)
def test_a_stage_that_follows_one_token_says_so(call, stage):
    with pytest.raises(InputError, match=f"{stage} cannot take a board with 'tokens: 4'"):
        call(LUDO)


def test_a_campaign_varies_the_tokens():
    grid = {"tokens": [1, 2, 3], "stack": True, "entry": "moved"}
    asked = {"boards": {"file": "any"}, "rules": grid, "players": [2, 3], "games": 2000}
    work = Campaign.parse(asked | {"exact_states": 10**4}).work()
    board, _ = RANDOM_PLAY[3]
    rows = {(row["tokens"], row["players"]): row for row in board_rows("", board, work)}
    assert "policies" not in work.as_dict() and {row["status"] for row in rows.values()} == {"ok"}
    assert rows[2, 2]["first_seat_wins"] == pytest.approx(0.504316124274)  # solved elsewhere
    assert [rows[2, 2][name] for name in ("method", "policies")] == ["exact", "best, best"]
    large = rows[3, 2]
    assert (large["method"], large["policies"], large["games"]) == (
        "simulated",
        "greedy, greedy",
        2000,
    )
    assert large["mean_rounds_low"] < large["mean_rounds"] < large["mean_rounds_high"]


@pytest.mark.slow
def test_ludo_goes_through_the_pipeline(tmp_path):
    project = Project(tmp_path)
    config = "boards: [{board: ludo, policies: [greedy]}]\nraces: 300\nexcitement_races: 300\n"
    project.write("config/config.yaml", config + "figures: {formats: [png], only: [rounds]}")
    assert "the sweep of jumps are left out" in project.ladderlab("run", "--cores", 2)
    players, played = project.table("boards/ludo/players"), project.table("boards/ludo/excitement")
    race = analyse_race(LUDO, 4, policies="greedy", games=300, seed=1)
    assert list(players.players) == [1, 2, 3, 4]
    assert players.minutes.iloc[-1] == pytest.approx(race.minutes())
    assert played.mean_turns.iloc[-1] == pytest.approx(race.mean_turns)
    assert "Everyone plays greedy" in (tmp_path / "results/report.html").read_text("utf-8")
