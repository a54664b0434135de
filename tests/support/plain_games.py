"""Small games as tables, and a plain solver for them in exact fractions.

A table has a (mover, {option: [(chance, next, cost)]}) for each state. An end is "0", "1" or "x".
"""

from fractions import Fraction
from itertools import product

from ladderlab import NOBODY, Game

ENDS = {"0": 0, "1": 1, "x": NOBODY}


def as_game(table, seats=2, **more):
    return Game(
        0, lambda s: table[s][1], ENDS.get, seats=seats, mover=lambda s: table[s][0], **more
    )


def random_table(random, seats=2, rare=None):
    """Cycles, draws and passes are common. With `rare`, some outcomes are that unlikely."""
    size, ends = random.randint(2, 5), [*"01"[:seats], *"x" * random.randint(0, 1)]

    def outcomes():
        after = [*range(size)] * random.choice([1, 1, 9]) + ends
        weights = [random.choice([1, 2, 3, rare or 1]) for _ in range(random.choice([1, 1, 2, 3]))]
        total = sum(weights)
        return [
            (Fraction(w) / total, random.choice(after), random.choice([1, 1, 2])) for w in weights
        ]

    return [
        (random.randrange(seats), {name: outcomes() for name in "abc"[: random.randint(1, 3)]})
        for _ in range(size)
    ]


def total(table, picks, reward):
    """By state: the mean sum of `reward(next, cost)` until an end, or until none can be reached."""
    rows = [options[pick] for (_, options), pick in zip(table, picks, strict=True)]
    live, size = set(ENDS), len(table)
    for _ in rows:
        live |= {s for s, row in enumerate(rows) if any(after in live for _, after, _ in row)}
    matrix = [[Fraction(s == t) for t in range(size + 1)] for s in range(size)]
    for state in live - set(ENDS):
        for chance, after, cost in rows[state]:
            matrix[state][size] += chance * reward(after, cost)
            if after not in ENDS:
                matrix[state][after] -= chance
    for s in range(size):
        pivot = matrix[s] = [entry / matrix[s][s] for entry in matrix[s]]
        for t in range(size):
            if t != s and (factor := matrix[t][s]):
                matrix[t] = [a - factor * b for a, b in zip(matrix[t], pivot, strict=True)]
    return [row[size] for row in matrix]


def chances(table, picks, end):
    return total(table, picks, lambda after, _: after == end)


def margin(table, picks):
    return total(table, picks, lambda after, _: (after == "0") - (after == "1"))


def every_policy(table, seat):
    """Lists with a pick for each of this seat's states, and None for the others."""
    return list(product(*(options if mover == seat else [None] for mover, options in table)))


def joined(first, second):
    return [a or b for a, b in zip(first, second, strict=True)]


def secured(table, policy, seat):
    """By state: the margin for seat 0 when the other seat replies to this policy at its best."""
    margins = [margin(table, joined(policy, reply)) for reply in every_policy(table, 1 - seat)]
    return list(map(max if seat else min, zip(*margins, strict=True)))


def values(table):
    """The best that seat 0 can secure, by trying every pair of policies."""
    found = [secured(table, policy, 0) for policy in every_policy(table, 0)]
    return list(map(max, zip(*found, strict=True)))
