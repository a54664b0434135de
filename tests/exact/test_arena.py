import math
import random

import pytest
from plain_arenas import maximin, turn_based

from ladderlab.exact.arena import attractor, explore, safe_region
from ladderlab.pyrat.course_claims import COURSE_TREE, alpha_beta


def tree_maximin(tree):
    """The general solver on a tree, whose vertices are paths from the root."""

    def at(path):
        return at(path[:-1])[path[-1]] if path else tree

    def moves(path):
        return {move: (*path, move) for move in at(path)} if isinstance(at(path), dict) else {}

    arena = turn_based([()], moves, lambda path: len(path) % 2 == 0)
    return maximin(arena, {path: at(path) for path in arena if not arena[path]})


def random_tree(rng, depth):
    if depth == 0 or (depth < 4 and rng.random() < 0.2):
        return rng.randrange(10)
    return {move: random_tree(rng, depth - 1) for move in range(rng.randint(1, 4))}


def test_the_course_tree_is_worth_five_although_it_holds_a_twelve():
    solved = tree_maximin(COURSE_TREE)
    assert [solved.value[move,] for move in ("B1", "B2", "B3")] == [3, 5, 2]
    assert solved.value["B3", "C9"] == 12
    assert (solved.value[()], solved.strategy[()]) == (5, "B2")
    assert alpha_beta(COURSE_TREE) == (5, "B2", 8)  # the 12 is never even looked at


@pytest.mark.parametrize("seed", range(40))
def test_pruning_changes_no_value(seed):
    tree = random_tree(random.Random(seed), 4)
    solved, pruned = tree_maximin(tree), alpha_beta(tree)
    assert pruned.value == solved.value[()] == solved.value[pruned.move,]


def test_taking_one_to_three_matches_is_lost_from_multiples_of_four():
    def moves(vertex):
        pile, mine = vertex
        return {take: (pile - take, not mine) for take in (1, 2, 3) if take <= pile}

    arena = turn_based([(pile, True) for pile in range(30)], moves, lambda vertex: vertex[1])
    region = attractor(arena, [(0, False)])
    for pile in range(30):
        assert region.strategy.get((pile, True)) == (pile % 4 or None)
        assert region.turns.get((pile, True)) == (pile // 4 * 2 + 1 if pile % 4 else None)


def test_in_matching_pennies_neither_wins_and_neither_is_safe():
    arena = explore(
        ["toss"],
        lambda v: {"heads": ["won", "lost"], "tails": ["lost", "won"]} if v == "toss" else {},
    )
    assert attractor(arena, ["won"]).turns == {"won": 0}
    assert safe_region(arena, ["lost"]) == {"won": []}


@pytest.mark.parametrize(
    ("endless", "value", "move"), [(-math.inf, -1, "leave"), (0, 0, "wait"), (9, 9, "wait")]
)
def test_endless_play_is_chosen_only_when_it_pays(endless, value, move):
    arena = {"here": {"wait": ["here"], "leave": ["poor", "rich"]}, "poor": {}, "rich": {}}
    solved = maximin(arena, {"poor": -1, "rich": 5}, endless)
    assert (solved.value["here"], solved.strategy["here"]) == (value, move)
