"""The measures of excitement as they are defined, by the plain player and no move table."""

from collections import Counter, defaultdict
from functools import cache

import numpy as np
from reference_player import must_miss, names, results_of, set_up, throws, token_on


def overshoots(board, token, dice, others):
    rules, face = board.rules, sum(dice)
    doubles = rules.extra_roll_on == "doubles" and len(dice) > 1 and len(set(dice)) == 1
    extra = doubles or names(rules.extra_roll_on, face)
    excuses = (
        rules.finish == "overshoot",
        must_miss(token, others),
        token.hold not in (None, "rescue") and not names(token.hold, face),
        token.square == rules.start and rules.enter_on and not names(rules.enter_on, face),
        any(token.square == at and sorted(dice) == list(named) for at, named, _ in rules.throws),
        extra and token.in_a_row == 2 and rules.three_in_a_row != "play",
    )
    return token.square + face > board.squares and not any(excuses)


def turns_on(board):
    """A function from the tokens, mover first, to each (tokens after, wasted) with its chance."""

    @cache
    def turn(tokens):
        rolling, ended = {(tokens[0], tokens[1:], True): 1.0}, defaultdict(float)
        for _ in range(300):
            before, rolling = rolling, defaultdict(float)
            for (token, others, wasted), chance in before.items():
                for dice, share in throws(board.rules.die):
                    lost = wasted and overshoots(board, token, dice, others)
                    for part, after, rest, _, over in results_of(board, token, dice, others):
                        if over:
                            ended[(*rest, after), lost] += chance * share * part
                        else:
                            rolling[after, rest, lost] += chance * share * part
            if sum(rolling.values()) < 1e-15:
                return ended
        raise OverflowError("a turn that does not end")

    return turn


def sole(squares, pick):
    return squares.index(pick(squares)) if squares.count(pick(squares)) == 1 else None


def count_a_race(board, players, random, turn):
    """Play one race: its turns, those wasted, its lead changes, and whether it was a comeback."""
    tokens, counts = tuple(map(token_on, starts := set_up(board, players))), Counter()
    leader, lasts = sole(starts, max), [sole(starts, min)]
    while True:
        for seat in range(players):
            ways = turn(tokens)
            tokens, wasted = random.choices(list(ways), list(ways.values()))[0]
            counts.update(turns=1, wasted=int(wasted))
            if tokens[-1].square == board.winning_square:
                counts["lead_changes"] += leader not in (None, seat)
                counts["comeback"] = int(lasts[len(lasts) // 2] == seat)
                return counts
        squares = [token.square for token in tokens]
        if (ahead := sole(squares, max)) is not None:
            counts["lead_changes"] += leader not in (None, ahead)
            leader = ahead
        lasts.append(sole(squares, min))


def every_duel(board, most_positions=400):
    """All the figures of two players, from a matrix over (tokens, seat to move, leader)."""
    turn, starts = turns_on(board), set_up(board, 2)
    start = tuple(map(token_on, starts)), 0, sole(starts, max)
    positions, moves = {"first won": 0, "second won": 1, start: 2}, []
    waiting = [start]
    while waiting:
        tokens, seat, leader = position = waiting.pop()
        for (after, wasted), chance in turn(tokens).items():
            if after[-1].square == board.winning_square:
                target, ahead = list(positions)[seat], seat
            else:
                ahead = sole([token.square for token in after], max) if seat else None
                target = after, 1 - seat, leader if ahead is None else ahead
            if target not in positions:
                positions[target] = len(positions)
                waiting.append(target)
            change = None not in (leader, ahead) and leader != ahead
            moves.append((positions[position], positions[target], chance, wasted, change))
        if len(positions) > most_positions:
            raise OverflowError("too many positions")
    return _figures(list(positions), *map(np.array, zip(*moves, strict=True)))


def _figures(positions, source, target, chance, wasted, change):
    size = len(positions)
    matrix = np.zeros((size, size))
    np.add.at(matrix, (source, target), chance)
    hopeful = np.arange(size) < 2
    for _ in range(size):
        hopeful |= matrix @ hopeful > 0
    live = hopeful & (np.arange(size) >= 2)
    fundamental = np.linalg.inv(np.eye(size) - matrix * live[:, None])
    visits, odds = fundamental[2] * live, fundamental[:, :2]
    if visits.sum() > 200:
        raise OverflowError("too long a race")
    odds = np.column_stack([odds, 1 - odds.sum(axis=1)])
    favourite = (odds[:, :2] > 0.5 + 1e-12) @ [1, 2]
    flow, step = visits[source] * chance, np.linalg.norm(odds[target] - odds[source], axis=1)
    return {
        "mean_turns": visits.sum(),
        "lead_changes": flow @ (change & hopeful[target]),
        "favourite_changes": flow @ (favourite[source] != favourite[target]),
        "suspense": visits @ np.sqrt(np.bincount(source, chance * step**2, size)),
        "surprise": flow @ step,
        "comeback": _comeback(positions, matrix),
        "waiting_share": flow @ wasted / (visits.sum() or 1),
    }


def _comeback(positions, matrix):
    last = [sole([t.square for t in p[0]], min) if len(p) == 3 else None for p in positions]
    is_last = np.array([[seat == 0, seat == 1] for seat in last])
    a_round, total = matrix @ matrix, 0.0
    where, wins_in = [np.eye(len(matrix))[2]], [None, (matrix + a_round)[:, :2]]
    for rounds in range(1, 4000):
        where.append(where[-1] @ a_round)
        wins_in.append(a_round @ wins_in[-1])
        total += where[rounds // 2] @ (is_last * wins_in[rounds - rounds // 2]).sum(axis=1)
        if rounds > len(matrix) and where[-1] @ wins_in[1].sum(axis=1) < 1e-14:
            break
    return total
