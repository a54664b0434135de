"""Best play with several tokens, against a plain solver and figures from other programs."""

import json

import numpy as np
import plain_tokens
import pytest
from scipy.sparse import csr_array

from ladderlab import Board, InputError, analyse, analyse_race, read_board, solve_choices
from ladderlab.boards.paths import solve_size
from ladderlab.cli.commands import main
from ladderlab.exact.choices import ranked, tokens
from ladderlab.formats.locations import find_file
from ladderlab.studies.claims.verdicts import reproduction_table
from ladderlab.workflow.claims import gather_claims
from ladderlab.workflow.games import SolvePlan
from ladderlab.workflow.layers import restore_layers, store_layer

UR, CAPTURE = read_board("ur"), {"tokens": 2, "meeting": "capture"}
LUDO_PATHS = [[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 13], [5, 6, 7, 8, 1, 2, 3, 4, 11, 12, 13]]
SMALL_LUDO = CAPTURE | {"enter_on": 6, "entry": "first_square", "extra_roll_on": 6}
STACKS = CAPTURE | {"die": 3, "stack": True, "extra_roll_on": ["capture"]}
SMALL = [
    (Board(12, {3: 8, 10: 2}, CAPTURE | {"die": 4}), 0.516384889526, 0.669290999616),
    (Board(13, rules=SMALL_LUDO, paths=LUDO_PATHS), 0.516152089859, 0.536895178967),
    (Board(10, rules=STACKS, special={5: {"safe": True}}), 0.504316124274, 0.748022934665),
]
"""The first seat's chance under best play, and when it replies to random play."""


@pytest.mark.parametrize(
    ("name", "count", "chance", "positions"),
    [
        ("ur", 1, 0.530049839525, 217),
        ("ur", 2, 0.518572907496, 12_869),
        ("ur", 3, 0.516201102238, 263_121),
        ("ur-blitz", 3, 0.504840844922, 512_349),
        ("ur-masters", 3, 0.507578176742, 512_349),
        ("aseb", 3, 0.509184392165, 512_349),
    ],
)
def test_the_shipped_boards_are_solved_as_elsewhere(name, count, chance, positions):
    board = read_board(name).with_rules(tokens=count)
    best = solve_choices(board, players=2)
    assert abs(best.seat_wins[0] - chance) <= best.error <= 1e-8
    assert best.positions == solve_size(board).total == positions


@pytest.mark.parametrize(
    ("name", "positions"), [("ur", 137_870_097), ("ur-blitz", 41_243_781), ("aseb", 41_243_781)]
)
def test_positions_are_counted_without_a_solve(name, positions):
    assert solve_size(read_board(name)).total == positions


@pytest.mark.parametrize("stack", [False, True])
def test_the_count_allows_for_tokens_sent_behind_the_start_or_onto_a_jump(stack):
    rules = {"tokens": 2, "start": 1, "die": 3, "stack": stack}
    board = Board(9, {6: 0, 2: 8}, rules, special={3: {"go_to": [2, 3]}})
    assert tokens.Layers(board).positions == solve_size(board).total


@pytest.mark.parametrize(("board", "best", "reply"), SMALL)
def test_small_boards_are_solved_as_elsewhere(board, best, reply):
    assert solve_choices(board).seat_wins[0] == pytest.approx(best, abs=1e-10)
    race = analyse_race(board, policies=["reply", "random"])
    assert (race.method, race.seat_wins[0]) == ("exact", pytest.approx(reply, abs=1e-8))


def plain_solve(board):
    """By position: the first seat's chance less the second's, from plain value iteration."""
    positions, entries, rolls = [plain_tokens.start(board, 2)], [], []
    numbers, options = {positions[0]: 0}, 0
    for number, now in enumerate(positions):
        if plain_tokens.winner(board, now) is not None:
            continue
        for chance, dice in plain_tokens.rolls(board, now):
            rolls.append((number, float(chance), options, 1 - 2 * now.seat))
            for ways in plain_tokens.options(board, now, dice).values():
                for share, after, _ in ways:
                    if numbers.setdefault(after, len(positions)) == len(positions):
                        positions.append(after)
                    entries.append((float(share) * (1 - 2 * now.seat), options, numbers[after]))
                options += 1
    shares, *places = zip(*entries, strict=True)
    moves = csr_array((shares, places), (options, len(positions)))
    owner, chance, first, sign = map(np.array, zip(*rolls, strict=True))
    ends = np.array(
        [{0: 1.0, 1: -1.0, None: 0.0}[plain_tokens.winner(board, p)] for p in positions]
    )
    values, before = ends, ends + 1
    while np.abs(values - before).max() > 1e-13:
        best = chance * sign * np.maximum.reduceat(moves @ values, first)
        before, values = values, ends + np.bincount(owner, best, len(ends))
    return dict(zip(positions, values, strict=True))


@pytest.mark.parametrize("board", plain_tokens.random_boards(24, 16, most_squares=7))
def test_every_option_is_worth_what_the_plain_solver_finds(board):
    best, plain = solve_choices(board), plain_solve(board)
    margin = best.seat_wins[0] - best.seat_wins[1]
    assert abs(margin - plain[plain_tokens.start(board, 2)]) <= 2 * best.error + 1e-10
    if not best._layers:
        return  # some games may be drawn, so a margin does not give a chance
    free = [now for now in plain if not (any(now.misses) or now.in_a_row)]
    free = [now for now in free if plain_tokens.winner(board, now) is None]
    for now in free[:: len(free) // 20 + 1]:
        for _, dice in plain_tokens.rolls(board, now):
            wanted = {
                square: sum(p * (1 + plain[to] * (1 - 2 * now.seat)) / 2 for p, to, _ in ways)
                for square, ways in plain_tokens.options(board, now, dice).items()
                if square is not None
            }
            found = best.options(now.tokens, now.seat, roll=sum(dice))
            assert found == pytest.approx(wanted, abs=best.error + 1e-10)


def test_a_loose_error_is_still_a_bound_in_threads(monkeypatch):
    monkeypatch.setattr(ranked, "_FEWEST_FOR_THREADS", 0)
    tokens.latest.clear()
    best = solve_choices(UR.with_rules(tokens=2), error=0.1, threads=3)
    assert 1e-9 < abs(best.seat_wins[0] - 0.518572907496) <= best.error <= 0.1


def test_a_board_on_which_both_can_be_stuck_has_its_draws():
    best = solve_choices(Board(3, rules={"tokens": 2, "die": [2, 3], "stack": True}))
    # A side is home in two rolls if both are 3s, and is otherwise stuck on 2.
    assert [*best.seat_wins, best.nobody_wins] == pytest.approx([1 / 4, 3 / 16, 9 / 16])
    assert best.options([[0, 3], [0, 3]], roll=2) == {0: pytest.approx(0)}


def test_what_cannot_fit_is_refused_before_any_work(monkeypatch):
    with pytest.raises(InputError, match=r"positions, and the limit is .*'greedy', 'random'"):
        solve_choices(read_board("ludo"))
    monkeypatch.setattr(tokens, "free_memory", lambda: 10**9)
    with pytest.raises(
        InputError, match=r"137,870,097 positions need 2\.\d GB .* 1\.0 GB are free"
    ):
        solve_choices(UR)


@pytest.mark.parametrize(
    ("placed", "roll", "message"),
    [
        ([[0, 3], [0]], 1, "give 2 squares for each of two seats"),
        ([[0, 5], [0, 0]], 1, "square 5 is not on the path of seat 0"),
        ([[0, 9], [0, 9]], 1, "no game comes to"),
        ([[9, 9], [0, 0]], 1, "no game comes to"),
        ([[0, 0], [21, 21]], 1, "seat 1 has already won"),
        ([[0, 0], [0, 0]], 5, "the die cannot roll 5"),
    ],
)
def test_a_position_that_cannot_be_is_refused(placed, roll, message):
    with pytest.raises(InputError, match=message):
        solve_choices(UR.with_rules(tokens=2)).options(placed, roll=roll)


def test_show_gives_the_options_of_a_position(capsys):
    asked = ["show", "ur", "--rule", "tokens=2", "--position", "3,10 / 0,11", "--seat", "0"]
    wanted = solve_choices(UR.with_rules(tokens=2)).options([[3, 10], [0, 11]], roll=1)
    main([*asked, "--roll", "1", "--json"])
    shown = json.loads(capsys.readouterr().out)["position"]["options"]
    assert shown == {"1": {"3": wanted[3], "10": wanted[10]}}
    main(asked)
    text = capsys.readouterr().out
    assert f"from 10: {wanted[10]:.6%}" in text and "no token can move" in text


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"rules": {"tokens": 2, "meeting": "swap"}}, "'meeting: swap' has no plain meaning"),
        ({"rules": {"tokens": 2, "dice": [2, 3]}}, "choice of 'dice' has no plain meaning"),
        ({"rules": {"tokens": 2}, "special": {2: {"hold": "rescue"}}}, "'hold: rescue' has no"),
        ({"paths": [[1, 2]]}, "path 1 does not lead home"),
        ({"paths": [[1, 9], [2, 2, 9]]}, "path 2 passes square 2 twice"),
        ({"paths": [[1, 2, 9], [1, 3, 9]], "jumps": {1: 2}}, "1 -> 2 leaves path 2"),
        ({"paths": [[5, 2, 9]], "special": {5: {"move": -2}}}, "sends a token off path 1"),
    ],
)
def test_rules_without_a_meaning_are_refused_by_name(more, message):
    with pytest.raises(InputError, match=message):
        Board(9, **more)


def test_published_positions_are_counted_and_a_chance_is_proved():
    counts = [
        c for c in gather_claims([find_file("ur", "claims", [".yaml"])]) if "blitz" in c["id"]
    ]
    counts[0] |= {"board": UR.with_rules(tokens=2).as_dict(), "published": "0.518572907496"}
    assert list(reproduction_table(counts).verdict) == ["confirmed"] * 2


def test_stored_layers_give_the_same_solve_and_a_misplaced_one_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("ladderlab.workflow.games.POSITIONS_WORTH_A_JOB", 10_000)
    board = UR.with_rules(tokens=3)
    plan, whole = SolvePlan(board), solve_choices(board)
    assert list(plan.files) == [(2, 0), (1, 0), (0, 0)]
    for name, path in plan.files.items():
        store_layer(path, board, plan.needs(name), threads=1)
    tokens.latest.clear()
    restore_layers(board, list(plan.files.values()), "")
    monkeypatch.setattr(tokens, "RankedLayer", None)  # so nothing can be solved again
    stored = solve_choices(board)
    assert np.array_equal(stored._layers.values, whole._layers.values)
    assert (stored.seat_wins[0], stored.error) == (whole.seat_wins[0], whole.error)
    plan.files[1, 0].replace(plan.files[0, 0])
    with pytest.raises(InputError, match="holds another layer"):
        restore_layers(board, [plan.files[0, 0]], "")


def test_one_tokens_analysis_refuses_by_name():
    with pytest.raises(InputError, match="'tokens: 7'"):
        analyse(UR)
