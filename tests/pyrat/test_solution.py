import json
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from plain_arenas import maximin
from small_mazes import corridor, random_maze

from ladderlab import InputError, read_maze, solve_maze
from ladderlab.exact.arena import attractor, safe_region
from ladderlab.pyrat.arena_size import ArenaSize
from ladderlab.pyrat.arrays import lay_out
from ladderlab.pyrat.course_claims import count_reachable
from ladderlab.pyrat.layers import solve_layers
from ladderlab.pyrat.maze_generator import Recipe, generate_maze
from ladderlab.pyrat.maze_tables import forced_win, start_table
from ladderlab.pyrat.positions import every_opening, opening, rat_arena

DATA = Path(__file__).parent / "data"
CASES = sorted(DATA.glob("*.json"))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_every_recorded_table(path):
    case, maze = json.loads(path.read_text()), read_maze(path)
    solution = solve_maze(maze)
    assert (solution.verdict().winner or "neither") == case["verdict"]
    assert solution.verdict().turns == case["turns_to_win"]

    table = start_table(solution)
    letters = np.full((maze.cells, maze.cells), "-")
    letters[table.rat, table.python] = table.winner.map({"rat": "R", "python": "P", "neither": "."})
    assert ["".join(row) for row in letters] == case["table"]
    assert Counter(table.winner) == +Counter(case["counts"])
    if "turns_table" not in case:
        return

    turns = np.full(letters.shape, "-", object)
    for row in table.itertuples():
        winner, within = solution.verdict(rat=row.rat, python=row.python)
        assert (winner or "neither", within or pd.NA) == (row.winner, row.turns)
        turns[row.rat, row.python] = str(within or ".")
    assert [" ".join(row) for row in turns] == case["turns_table"]
    unsafe = table[(table.winner == "neither") & ~table.rat_avoids_loss]
    assert len(unsafe) == case["neither_pairs_where_rat_cannot_ensure_no_loss"]
    assert solution.advice("rat").avoids_loss == case["rat_can_ensure_no_loss_at_start"]


def test_all_seven_tables_are_there():
    assert len(CASES) == 7


@pytest.mark.parametrize("seed", ["4x3-3-cheeses", *range(20)])
def test_the_fast_solver_equals_the_plain_one_at_every_vertex(seed):
    maze = random_maze(seed) if isinstance(seed, int) else read_maze(DATA / f"{seed}.json")
    arena, solution = rat_arena(maze, every_opening(maze)), solve_maze(maze)
    wins = attractor(arena, [v for v in arena if v.winner == "rat"])
    safe = safe_region(arena, [v for v in arena if v.winner == "python"])
    scores = maximin(arena, {v: v.rat_score for v in arena})

    advice = {vertex: solution.advice_at(vertex) for vertex in arena}
    for vertex, (move, guaranteed, _, avoids_loss) in advice.items():
        verdict, theirs = solution.verdict_at(vertex), wins.turns.get(vertex.seen_by("python"))
        if vertex in wins.turns:
            assert verdict == ("rat", wins.turns[vertex])
        else:
            assert verdict == (None if theirs is None else "python", theirs)
        assert (guaranteed, avoids_loss) == (scores.value[vertex], vertex in safe)
        if wins.turns.get(vertex):
            assert max(wins.turns[after] for after in arena[vertex][move]) == verdict.turns - 1
        elif avoids_loss and not vertex.over:
            assert move in safe[vertex]

    # Held to its scoring moves, the rat must still collect every guarantee, and not just keep it.
    held = {v: {m: to for m, to in arena[v].items() if m == advice[v].scoring_move} for v in arena}
    assert maximin(held, {v: v.rat_score for v in arena}).value == scores.value


def test_the_rat_cannot_always_stay_out_of_the_pythons_region():
    solution = solve_maze(read_maze(DATA / "4x3-3-cheeses.json"))
    position = {"rat": 3, "python": 5, "cheese": [2, 7], "score": (0, 1)}
    assert solution.verdict(**position) == (None, None)
    assert not solution.advice("rat", **position).avoids_loss


def test_a_shared_cheese_is_half_each():
    solution = solve_maze(corridor([1, 1], [1], rat=0, python=2))
    assert solution.advice("rat") == ("east", 0.5, "east", True)
    assert solution.advice("python") == ("west", 0.5, "west", True)


def test_a_lost_player_still_goes_for_the_cheese():
    solution = solve_maze(corridor([1, 1, 1], [1], rat=0, python=3))
    assert solution.advice("python") == ("west", 0, "west", False)


def test_a_player_in_mud_is_given_as_its_destination_and_wait():
    solution = solve_maze(corridor([5, 1, 1, 1], [1], rat=0, python=4))
    assert solution.verdict() == ("python", 3)
    assert solution.verdict(rat=(1, 3)) == (None, None)
    assert solution.verdict(rat=(1, 2)) == ("rat", 2)


def test_turn_counts_above_255():
    assert solve_maze(corridor([1] * 601, [300], rat=0, python=601)).verdict() == ("rat", 300)
    maze = corridor([100, 90, 80, 300], [1, 2, 3], rat=0, python=4)
    assert solve_maze(maze).verdict() == ("rat", 190)
    maze = corridor([150, 140, 1, 300], [1, 2, 3], rat=0, python=4)
    solution = solve_maze(maze)
    assert solution.verdict() == ("rat", 290)
    assert len(forced_win(solution, opening(maze)).moves) == 290


def test_a_count_that_would_overflow_is_refused():
    maze = corridor([1] * 21, [10], rat=0, python=21)
    payoff = solve_maze(maze)._aims["win"].payoff
    with pytest.raises(InputError, match="a win here takes over"):
        solve_layers(lay_out(maze), payoff.clip(0, 8), decay=1)


def test_an_arena_too_large_is_refused_with_what_would_fit():
    recipe = {"seed": 1, "mud": 0.2}
    with pytest.raises(
        InputError, match=r"needs [\d,.]+ GB.* with 12 of .*, or 14 without its mud"
    ):
        solve_maze(generate_maze(15, 11, Recipe(cheeses=21, **recipe)), memory=3e9)
    sizes = [ArenaSize.of(generate_maze(15, 11, Recipe(cheeses=n, **recipe))) for n in (12, 13)]
    assert sizes[0].bytes < 3e9 < sizes[1].bytes
    with pytest.raises(InputError, match="over the limit of 30"):
        solve_maze(generate_maze(15, 11, Recipe(cheeses=150)))
    with pytest.raises(InputError, match=r"a maze of about \d+ cells would fit"):
        solve_maze(generate_maze(15, 11, Recipe(cheeses=1)), memory=1e5)


@pytest.mark.parametrize("seed", range(10))
def test_the_census_counts_what_the_plain_arena_holds(seed):
    maze = random_maze(seed, mud=False)
    assert sum(count_reachable(maze).values()) == len(rat_arena(maze, [opening(maze)]))


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"rat": 2}, "has eaten its cheese"),
        ({"python": 12}, "off the maze"),
        ({"rat": "left"}, "not a whole number"),
        ({"rat": (0, 2)}, "no mud ends on cell 0"),
        ({"cheese": [3]}, "never had a cheese"),
        ({"cheese": [2, 7]}, "add up to 1"),
        ({"cheese": [2, 7], "score": (0.25, 0.75)}, "in halves"),
    ],
)
def test_impossible_positions_are_refused(position, message):
    with pytest.raises(InputError, match=message):
        solve_maze(read_maze(DATA / "4x3-3-cheeses.json")).verdict(**position)
