"""The kernel for races of several tokens: roll by roll, until a side has all its tokens home.

It plays the moves of `game/tokens.py`, repacked so that a roll costs few instructions. A place is
a step of one seat's path, numbered by its first move, so one step is as many places as there are
columns. A pile is a side's tokens on one square, and so is one option. Each side has a slot for
as many piles as it has tokens; a slot with no pile holds the side's home, where nothing moves.

A side's progress is the sum of its tokens' steps, and its lead is that less the best other side's.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy import uintp

from ladderlab.base.compiled import borrowing, internal, kernel
from ladderlab.boards.die import Die
from ladderlab.boards.model import Board
from ladderlab.game.policies import EMPTY_DECISION
from ladderlab.game.ranks import ABSENT, IN_A_ROW, Ranks, leads_to
from ladderlab.game.single_rolls import columns_of, targets
from ladderlab.game.table import Flags, Integers
from ladderlab.game.tokens import NONE, SEAT_BITS, TokenRules, after_roll, compile_tokens, is_void
from ladderlab.simulation.dice import (
    Roller,
    Words,
    make_roller,
    roll_dice,
    roll_words,
    room_for_words,
)
from ladderlab.simulation.limits import most_rolls_in_a_turn
from ladderlab.simulation.race_kernel import (
    FIRST_ROLL,
    FIRST_ROUND,
    OUTCOME_COLUMNS,
    STOPPED,
    WINNER,
    Outcomes,
)

Index = Any
"""A whole number, kept unsigned where it can be, so that no look-up has to test its sign."""
RANDOM, GREEDY, BEST = range(3)
WATCHED_COLUMNS = OUTCOME_COLUMNS + 7
TURNS, WASTED, LEAD_CHANGES, COMEBACK, LEADER, DECISIONS, EMPTY = range(
    OUTCOME_COLUMNS, WATCHED_COLUMNS
)
"""Further columns that an outcome may have. A drawn race's turns end with its last move."""
_HOP = np.dtype(
    [
        ("barred_by", np.int64),
        ("takes", np.int64),
        ("left", np.uint32),  # the square
        ("square", np.uint32),  # a roll that cannot move the token leads to one that bars all
        ("place", np.uint32),
        ("is_plain", np.bool_),  # with no luck, extra roll or missed turn, and not home
        ("has_luck", np.bool_),
        ("overshoots", np.bool_),  # true at home too
    ],
    align=True,
)
_ROLLED_AT_ONCE = 1024
_IDLE_ROUNDS = 64
"""So often a race is checked for a draw."""
_WON = -2
_BARRED, _WHOLE, _PARTS = -(2**62), 2**38, 2**12
"""In a greedy rank: no option; a gain of one place; and the parts of that which are told apart."""


class Solved(NamedTuple):
    """The policy "best" for two seats: by position, the mover's chance less the other's."""

    ranks: Ranks
    values: Any


Seating = Sequence[str | Solved]
"""For each seat: "random", "greedy" or best play."""


class TokenRace(NamedTuple):
    """What the kernel needs to know of a board and its players, and its working space."""

    rules: TokenRules
    hops: Any
    """A `_HOP` for each of `rules.moves`."""
    policy: Integers
    start: Any
    home: Any
    """By seat: `RANDOM`, `GREEDY` or `BEST`, and the places where its tokens begin and end."""
    turn_cap: int
    most_rolls: int
    roller: Roller
    columns: Any
    words: Words
    """A random word for each roll: its high half picks, and its low half settles any luck."""
    piles: Any
    """The place in each slot."""
    progress: Any
    """By seat, in places."""
    occupants: Any
    misses: Integers
    trailers: Any
    """The seat that was alone in last place after each round."""
    solved: Solved | None
    ends_at_win: bool = True


def make_token_race(
    board: Board, policies: Seating, turn_cap: int, seeds: np.random.SeedSequence
) -> TokenRace:
    players, columns = len(policies), columns_of(board.rules, board.rules.die)
    rules = compile_tokens(board, players)
    places = np.arange(rules.square.size, dtype=np.uint32).reshape(players, -1) * len(columns)
    overshoots = np.ones((*places.shape, len(columns)), bool)
    for seat, by_step in enumerate(overshoots):
        too_high = targets(board.along_path(seat), columns)[2]
        by_step[: len(too_high)], by_step[rules.home[seat]] = too_high, True
    roller = make_roller(Die(tuple(range(len(columns))), tuple(c.weight for c in columns)), seeds)
    return TokenRace(
        rules=rules,
        hops=_hops(rules, places, overshoots, board.squares + 1),
        policy=np.array(
            [
                {"random": RANDOM, "greedy": GREEDY}[each] if isinstance(each, str) else BEST
                for each in policies
            ]
        ),
        start=places[range(players), rules.start],
        home=places[range(players), rules.home],
        turn_cap=turn_cap,
        most_rolls=most_rolls_in_a_turn(board.squares * rules.tokens),
        roller=roller,
        columns=roller.new_rolls(_ROLLED_AT_ONCE),
        words=room_for_words(_ROLLED_AT_ONCE),
        piles=np.zeros(players * rules.tokens, np.uint32),
        progress=np.zeros(players, np.int64),
        occupants=np.ones(board.squares + 2, np.int64),
        misses=np.zeros(players, np.int32),
        trailers=np.zeros(turn_cap // 2 + 2, np.int8),
        solved=next((each for each in policies if isinstance(each, Solved)), None),
    )


def _hops(rules: TokenRules, places: Any, overshoots: Flags, nowhere: int) -> Any:
    moves, hops = rules.moves, np.zeros(len(rules.moves), _HOP)
    seat, ways = np.zeros(len(moves), int), np.arange(overshoots.size)
    seat[ways], hops["overshoots"][ways] = ways // overshoots[0].size, overshoots.ravel()
    hops["left"][ways] = np.repeat(rules.square, len(rules.chance))
    while len(ways := ways[moves["following"][ways] != NONE]):
        earlier, ways = ways, moves["following"][ways]
        seat[ways], hops["left"][ways] = seat[earlier], hops["left"][earlier]
    is_move = moves["step"] != NONE
    hops["barred_by"], hops["takes"] = np.where(is_move, moves["barred_by"], 1), moves["takes"]
    hops["square"] = np.where(is_move, moves["square"], nowhere)
    hops["place"], hops["has_luck"] = places[seat, moves["step"]], moves["following"] != NONE
    hops["is_plain"] = (moves["chance"] == 1) & ~moves["roll_again"] & (moves["miss_turns"] == 0)
    hops["is_plain"] &= moves["step"] != rules.home[seat]
    return hops


@borrowing
@kernel
def play_token_races(
    race: TokenRace, outcomes: Outcomes, rolled: int, pause_at: int
) -> tuple[int, int]:
    """As `play_races`. If `outcomes` has `WATCHED_COLUMNS`, excitement is counted too."""
    tokens = race.rules.tokens
    for game in range(len(outcomes)):
        if rolled >= pause_at:
            return game, rolled
        for square in range(len(race.occupants) - 1):
            race.occupants[square] = 0
        for seat, start in enumerate(race.start):
            race.misses[seat] = race.progress[seat] = 0
            race.occupants[race.hops[start].left] += tokens << SEAT_BITS * seat
            for pile in range(tokens):
                race.piles[seat * tokens + pile] = race.home[seat] if pile else start
        rolled = _play_race(race, outcomes[game], rolled)
    return len(outcomes), rolled


@borrowing
@internal
def _play_race(race: TokenRace, outcome: Outcomes, rolled: int) -> int:
    players, began, is_watched = len(race.policy), rolled, len(outcome) > OUTCOME_COLUMNS
    for round_number in range(1, race.turn_cap + 1):
        for seat in range(uintp(players)):
            turn, in_a_row, waits = (round_number - 1) * players + np.int64(seat) + 1, 0, True
            if race.misses[seat]:
                race.misses[seat], in_a_row, waits = race.misses[seat] - 1, NONE, False
            cut_off = rolled + race.most_rolls
            while in_a_row >= 0 and rolled < cut_off:
                column, word = _next_roll(race, rolled)
                if is_watched:
                    waits = waits and _all_overshoot(race, seat, column)
                in_a_row, moved = _take_roll(
                    race, race.solved, outcome, seat, column, word, in_a_row
                )
                rolled += 1
                if is_watched and moved:
                    outcome[TURNS] = turn
            if is_watched:
                waits = waits and (outcome[TURNS] == turn or not _is_drawn(race))
                _watch(race, outcome, turn - 1, waits, in_a_row == _WON)
            if in_a_row != NONE:  # a turn with no end, or a win, which the others do not play past
                outcome[STOPPED] = 1
                if in_a_row == _WON:
                    outcome[WINNER], outcome[FIRST_ROUND] = seat, round_number
                    outcome[FIRST_ROLL] = rolled - began
                return rolled
        if round_number % _IDLE_ROUNDS == 0 and _is_drawn(race):
            return rolled
    outcome[STOPPED] = not _is_drawn(race)
    return rolled


@borrowing
@internal
def _next_roll(race: TokenRace, rolled: int) -> tuple[Index, np.uint64]:
    index = uintp(rolled) % uintp(_ROLLED_AT_ONCE)
    if not index:
        roll_dice(race.roller, race.columns, _ROLLED_AT_ONCE)
        roll_words(race.roller, race.words, _ROLLED_AT_ONCE)
    return uintp(race.columns[index]), race.words[index]


@borrowing
@internal
def _take_roll(
    race: TokenRace,
    solved: Solved | None,
    outcome: Outcomes,
    seat: Index,
    column: Index,
    word: np.uint64,
    in_a_row: int,
) -> tuple[int, bool]:
    """What `after_roll` gives, or `_WON`; and whether a token moved. None compiles no best play."""
    rules = race.rules
    if is_void(rules, column, in_a_row):
        return NONE, False
    if race.policy[seat] == GREEDY:
        pile, choices = _greedily(race, seat, column)
    else:
        pile, choices = _at_random(race, seat, column, word)
    if solved is not None and race.policy[seat] == BEST and choices > 1:
        pile = _at_best(race, solved, outcome, np.int64(seat), np.int64(column), in_a_row)
    index = _by_luck(race, race.piles[pile] + column, word) if choices else uintp(0)
    hop, move = race.hops[index], rules.moves[index]
    if not choices or not (hop.is_plain or _can_rest(race, hop)):
        return after_roll(rules, column, in_a_row, move, False, False), False
    captured = race.occupants[hop.square] & hop.takes != 0
    if captured:
        _capture(race, seat, hop.square)
    _put(race, seat, pile, 1, hop.left, hop.square, hop.place)
    if not hop.is_plain:
        race.misses[seat] = move.miss_turns
        if hop.place == race.home[seat] and _count(race, seat, hop.square) == rules.tokens:
            return _WON, True
    return after_roll(rules, column, in_a_row, move, not hop.is_plain, captured), True


@borrowing
@internal
def _by_luck(race: TokenRace, index: Index, word: np.uint64) -> Index:
    luck, moves = np.uint32(word) / 2**32, race.rules.moves
    while race.hops[index].has_luck and luck >= moves[index].chance:
        luck, index = luck - moves[index].chance, uintp(moves[index].following)
    return index


@borrowing
@internal
def _slots(race: TokenRace, seat: Index) -> tuple[Index, Index]:
    """A side's first, and the next side's."""
    first = uintp(seat) * uintp(race.rules.tokens)
    return first, first + uintp(race.rules.tokens)


@borrowing
@internal
def _count(race: TokenRace, seat: Index, square: int) -> int:
    return race.occupants[square] >> SEAT_BITS * np.int64(seat) & 2**SEAT_BITS - 1


@borrowing
@internal
def _can_rest(race: TokenRace, hop: Any) -> bool:
    return race.occupants[hop.square] & hop.barred_by == 0


@borrowing
@internal
def _is_option(race: TokenRace, index: Index) -> bool:
    while race.hops[index].has_luck and not _can_rest(race, race.hops[index]):
        index = uintp(race.rules.moves[index].following)
    return _can_rest(race, race.hops[index])


@borrowing
@internal
def _at_random(race: TokenRace, seat: Index, column: Index, word: np.uint64) -> tuple[Index, int]:
    """A pile, and how many can move."""
    (first, end), found, count = _slots(race, seat), 0, 0
    for pile in range(first, end):  # `found` lists slots, four bits each, and stays in a register
        is_option = _is_option(race, race.piles[pile] + column)
        found += int(np.int64(pile - first)) * is_option << 4 * count
        count += is_option
    picked = np.int64(word >> uintp(32)) * count >> 32
    return first + uintp(found >> 4 * picked & 15), count


@borrowing
@internal
def _greedily(race: TokenRace, seat: Index, column: Index) -> tuple[Index, int]:
    """The foremost pile of those that add most to the lead. A rank is (gain, place, slot)."""
    (first, end), best = _slots(race, seat), _BARRED
    for pile in range(first, end):
        place = np.int64(race.piles[pile])
        hop = race.hops[uintp(place) + column]
        gain = (hop.place - place) * _WHOLE + _BARRED * (not _can_rest(race, hop))
        if hop.has_luck or race.occupants[hop.square] & hop.takes:
            gain = _mean_gain(race, seat, place, uintp(place) + column)
        best = max(best, gain + (place << SEAT_BITS) + np.int64(pile - first))
    return first + uintp(best & 2**SEAT_BITS - 1), int(best > _BARRED // 2)


@borrowing
@internal
def _mean_gain(race: TokenRace, seat: Index, place: Index, index: Index) -> int:
    if not _is_option(race, index):
        return _BARRED
    gain = 0.0
    while True:
        hop, move = race.hops[index], race.rules.moves[index]
        before = after = 0
        for other, made in enumerate(race.progress):
            if uintp(other) != seat:
                before, lost = max(before, made), 0
                if hop.takes and _count(race, other, hop.square):
                    theirs = race.piles[_pile_on(race, other, hop.square)]
                    lost = _count(race, other, hop.square) * (np.int64(theirs) - race.start[other])
                after = max(after, made - lost)
        gain += move.chance * _can_rest(race, hop) * (hop.place - place + before - after)
        if not hop.has_luck:
            return round(gain * _PARTS) * (_WHOLE // _PARTS)
        index = uintp(move.following)


@borrowing
@internal
def _at_best(
    race: TokenRace, solved: Solved, outcome: Outcomes, seat: Index, column: Index, in_a_row: int
) -> Index:
    """The foremost pile of those with the greatest mean value."""
    ranks, missed = solved.ranks, race.misses[1 - seat]
    cell = _side(race, ranks, seat, in_a_row) * len(ranks.chance) + column
    other = _side(race, ranks, 1 - seat, missed + IN_A_ROW * (missed > 0))
    stays, left, most, least, mean, is_allowed = ranks.first_way[cell], 0, -2.0, 2.0, 0.0, False
    for index in range(stays + 1, ranks.first_way[cell + 1]):
        way = ranks.ways[index]
        is_barred = leads_to(ranks, way, other) == ABSENT
        note = np.int64(leads_to(ranks, ranks.ways[stays] if is_barred else way, other))
        mean += way.chance * solved.values[note >> 1] * (1 - 2 * (note & 1))
        is_allowed |= not is_barred
        if way.ends_option:
            if is_allowed:
                left, most, least = (
                    way.left if mean >= most else left,
                    max(most, mean),
                    min(least, mean),
                )
            mean, is_allowed = 0.0, False
    if len(outcome) > OUTCOME_COLUMNS:
        outcome[DECISIONS] += 1
        outcome[EMPTY] += (most - least) / 2 <= EMPTY_DECISION
    return _pile_on(race, uintp(seat), race.rules.square[seat, left])


@borrowing
@internal
def _side(race: TokenRace, ranks: Ranks, seat: int, phase: int) -> int:
    """As `side_of`."""
    key, token, step = 2 * phase + min(seat, ranks.seat[-1]), 0, 0
    while token < race.rules.tokens:
        for _ in range(_count(race, seat, race.rules.square[seat, step])):
            key, token = key + ranks.terms[token, step], token + 1
        step += 1
    low, size = 0, len(ranks.keys)
    while size > 1:
        low, size = low + size // 2 * (ranks.keys[low + size // 2] <= key), size - size // 2
    return ranks.side_of_key[low]


@borrowing
@internal
def _pile_on(race: TokenRace, seat: Index, square: int) -> Index:
    pile, _ = _slots(race, seat)
    while race.hops[race.piles[pile]].left != square:
        pile += uintp(1)
    return pile


@borrowing
@internal
def _put(
    race: TokenRace, seat: Index, pile: Index, count: int, left: int, square: int, place: int
) -> None:
    """Move so many tokens of a pile."""
    race.progress[seat] += count * (np.int64(place) - np.int64(race.piles[pile]))
    race.occupants[left] -= count << SEAT_BITS * np.int64(seat)
    splits, joins = _count(race, seat, left), _count(race, seat, square)
    race.occupants[square] += count << SEAT_BITS * np.int64(seat)
    if not splits:
        race.piles[pile] = race.home[seat] if joins else place
    elif not joins:
        race.piles[_pile_on(race, seat, race.hops[race.home[seat]].left)] = place


@borrowing
@internal
def _capture(race: TokenRace, seat: Index, square: int) -> None:
    for other, start in enumerate(race.start):
        if uintp(other) != seat and _count(race, other, square):
            pile, count = _pile_on(race, other, square), _count(race, other, square)
            _put(race, uintp(other), pile, count, square, race.hops[start].left, start)


@borrowing
@internal
def _is_drawn(race: TokenRace) -> bool:
    """Whether no roll can move any token."""
    for place in race.piles:
        for column in range(len(race.rules.chance)):
            if _is_option(race, place + uintp(column)):
                return False
    return True


@borrowing
@internal
def _all_overshoot(race: TokenRace, seat: Index, column: Index) -> bool:
    pile, end = _slots(race, seat)
    while pile < end and race.hops[race.piles[pile] + column].overshoots:
        pile += uintp(1)
    return pile == end


@borrowing
@internal
def _watch(race: TokenRace, seen: Outcomes, turns: Index, is_wasted: bool, won: bool) -> None:
    """Count the turn that follows so many. `LEADER` counts seats from 1."""
    players = len(race.policy)
    round_number, seat = turns // players + 1, turns % players
    seen[WASTED] += is_wasted
    if won or seat == players - 1:
        ahead, behind, most, least = 0, NONE, -(2**62), 2**62
        for side, made in enumerate(race.progress):
            ahead = side + 1 if made > most else ahead * (made < most)
            behind = side if made < least else behind if made > least else NONE
            most, least = max(most, made), min(least, made)
        ahead = seat + 1 if won else ahead or seen[LEADER]
        seen[LEAD_CHANGES] += 0 < seen[LEADER] != ahead
        seen[LEADER] = ahead
        seen[COMEBACK] = won and round_number > 1 and race.trailers[round_number // 2] == seat
        race.trailers[min(round_number, len(race.trailers) - 1)] = behind
