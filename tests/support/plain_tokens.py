"""A plain player for several tokens: it follows the written rules, and reads no compiled array."""

from collections import defaultdict
from functools import cache
from random import Random
from typing import NamedTuple

from reference_player import names, throws

from ladderlab import Board, InputError
from ladderlab.game.tokens import compile_tokens


class Position(NamedTuple):
    tokens: tuple
    """For each seat, the squares of its tokens, sorted."""
    seat: int
    misses: tuple
    """For each seat, the turns that it has yet to miss."""
    in_a_row: int = 0


@cache
def route(board, seat):
    """Every square of a seat's way, from off the board to home."""
    return [0, *(board.paths[seat] if board.paths else range(1, board.squares + 1))]


def start(board, players):
    return Position(((board.rules.start,) * board.rules.tokens,) * players, 0, (0,) * players)


def winner(board, position):
    homes = [set(tokens) == {board.squares} for tokens in position.tokens]
    return homes.index(True) if any(homes) else None


def progress(board, position):
    """The steps that each side's tokens have made."""
    return [sum(map(route(board, seat).index, own)) for seat, own in enumerate(position.tokens)]


def rolls(board, position):
    """Each throw's chance and dice. A turn that is missed has no dice."""
    if position.misses[position.seat]:
        return [(1, None)]
    return [(chance, dice) for dice, chance in throws(board.rules.die)]


def walk(board, way, square, steps, direction=1):
    """One step at a time: the square and direction at the end, or None if the move is lost."""
    place = way.index(square)
    for _ in range(steps):
        if way[place] == board.squares and direction > 0:
            if board.rules.finish != "bounce":
                return (board.squares, 1) if board.rules.finish == "overshoot" else None
            direction = -1
        if direction > 0 or place > min(board.rules.start, 1):
            place += direction
    return way[place], direction


def effects_on(board, square):
    """Each chance, with the effects that then fire: the square's, and those of a card."""
    if square not in board.special:
        return [(1, [])]
    effects = board.special[square]
    deck = board.cards[effects.draw] if effects.draw else ()
    total = sum(card.count for card in deck)
    return [(card.count / total, [effects, card]) for card in deck] or [(1, [effects])]


def land(board, way, square, steps, direction):
    """Every way that a move which ends here can turn out: its chance, square and effects."""
    for drawn, fired in effects_on(board, square):
        ends, goes_on, heading = [(1, None)], board.rules.chain_jumps, direction
        if square in board.jumps:
            climbs = way.index(board.jumps[square]) > way.index(square)
            taken = float(board.rules.ladder_chance) if climbs else 1
            ends = [(taken, board.jumps[square]), (1 - taken, None)]
        for effects in fired:
            if effects.move:
                ends = [(1, way[way.index(square) + effects.move])]
            if effects.go_to:
                ends = [(1 / len(effects.go_to), end) for end in effects.go_to]
            ended = effects.repeat_move and walk(board, way, square, steps, direction)
            if ended and (ended[0] != square or direction > 0):
                ends, heading, goes_on = [(1, ended[0])], ended[1], True
        for share, end in ends:
            onward = [(1, square if end is None else end, [])]
            if goes_on and end not in (None, board.squares):
                onward = land(board, way, end, steps, heading)
            yield from ((drawn * share * p, rest, fired + more) for p, rest, more in onward)


def landings(board, seat, square, face):
    """Every way that a roll can move the token on this square, on an empty board."""
    rules, way = board.rules, route(board, seat)
    entering, hold = square == rules.start, square in board.special and board.special[square].hold
    if square == board.squares or not face or (hold and not names(hold, face)):
        return []
    if entering and rules.enter_on is not None and not names(rules.enter_on, face):
        return []
    ended = walk(board, way, square, 1 if entering and rules.entry == "first_square" else face)
    return [each for each in land(board, way, ended[0], face, ended[1]) if each[0]] if ended else []


def meet(board, position, left, rest):
    """All the tokens once one has come to rest, and if it took any; None if it may not."""
    rules, seat = board.rules, position.seat
    sides = [list(own) for own in position.tokens]
    sides[seat].remove(left)
    met = [own for other, own in enumerate(sides) if other != seat and rest in own]
    safe, takes = rest in board.special and board.special[rest].safe, False
    if rest not in (0, rules.start, board.squares):
        if not rules.stack and (rest in sides[seat] or (met and rules.capture and safe)):
            return None
        if met and rules.meeting == "block":
            return None
        takes = bool(met) and rules.capture and not safe
    for own in met if takes else ():
        own[:] = [rules.start if token == rest else token for token in own]
    sides[seat].append(rest)
    return tuple(tuple(sorted(own)) for own in sides), takes


def options(board, position, dice):
    """`{square left: [(chance, position after, if the turn is over)]}`; None if nothing moves."""
    rules, seat, on = board.rules, position.seat, board.rules.extra_roll_on
    doubles = dice and names(on, "doubles") and len(dice) > 1 and len(set(dice)) == 1
    extra = dice and (doubles or names(on, sum(dice)))

    def outcome(chance, tokens, missed=0, again=False):
        misses = tuple(n + missed * (each == seat) for each, n in enumerate(position.misses))
        counted = extra and rules.three_in_a_row == "end_turn"
        after = Position(tokens, seat, misses, position.in_a_row + 1 if counted else 0)
        if (again or extra) and not missed and after.in_a_row < 3 and winner(board, after) is None:
            return chance, after, False
        return chance, Position(tokens, (seat + 1) % len(tokens), misses), True

    def moved(chance, fired, tokens, takes):
        again = any(each.roll_again for each in fired) or (takes and names(on, "capture"))
        return outcome(chance, tokens, sum(each.miss_turns for each in fired), again)

    if dice is None or (extra and position.in_a_row == 2):
        return {None: [outcome(1, position.tokens, -(dice is None))]}
    found = {}
    for square in sorted(set(position.tokens[seat]), key=route(board, seat).index):
        ways = landings(board, seat, square, sum(dice))
        ways = [(p, fired, meet(board, position, square, rest)) for p, rest, fired in ways]
        if any(met for _, _, met in ways):
            found[square] = [
                moved(p, fired, *met) if met else outcome(p, position.tokens)
                for p, fired, met in ways
            ]
    return found or {None: [outcome(1, position.tokens)]}


def lead(board, position, seat):
    """A side's progress, less that of the best of the others."""
    steps = progress(board, position)
    return steps.pop(seat) - max(steps, default=0)


def picks(board, position, offered, policy):
    """The options among which "random" or "greedy" picks. Of equals, greedy takes the foremost."""

    def mean_lead(option):
        ways = offered[option]
        return round(sum(p * lead(board, after, position.seat) for p, after, _ in ways), 9)

    return list(offered) if policy == "random" else [max(reversed(offered), key=mean_lead)]


def results(board, position, policies):
    """Every result of one roll, with a policy for each seat."""
    for chance, dice in rolls(board, position):
        offered = options(board, position, dice)
        picked = picks(board, position, offered, policies[position.seat])
        for option in picked:
            yield from ((chance * p / len(picked), *rest) for p, *rest in offered[option])


def follow_every_race(board, policies, turns):
    """Follow all throws at once: the chance of a win on each turn."""
    results_of = cache(lambda position: list(results(board, position, policies)))
    pmf, waiting = [0.0], {start(board, len(policies)): 1.0}
    for _ in range(turns):
        rolling, waiting, won = waiting, defaultdict(float), 0.0
        while sum(rolling.values()) > 1e-9:
            rolling, before = defaultdict(float), rolling
            for position, chance in before.items():
                for share, after, over in results_of(position):
                    if over and winner(board, after) is not None:
                        won += chance * share
                    else:
                        (waiting if over else rolling)[after] += chance * share
        pmf.append(won)
    return pmf


def play(board, policies, random):
    """One race: its rolls, and the position after each turn."""
    position, rolled, history = start(board, len(policies)), 0, []
    while winner(board, position) is None:
        chances, thrown = zip(*rolls(board, position), strict=True)
        (dice,) = random.choices(thrown, chances)
        offered = options(board, position, dice)
        ways = offered[random.choice(picks(board, position, offered, policies[position.seat]))]
        ((_, position, over),) = random.choices(ways, [way[0] for way in ways])
        rolled += dice is not None
        history += [position] * over
    return rolled, history


def random_boards(seed, count, players=2, most_squares=9):
    """Small boards of several tokens, with paths, jumps, special squares, stacks and safety."""
    chance, boards = Random(seed), []
    while len(boards) < count:
        try:
            boards.append(_random_board(chance, players, chance.randint(6, most_squares)))
        except InputError:  # such as a jump that leaves a path
            continue
    return boards


def _random_board(chance, players, squares):
    inner, pick = range(1, squares), chance.choice
    paths = [[*chance.sample(inner, squares - pick([2, 3])), squares] for _ in range(players)]
    effects = [{"roll_again": True}, {"safe": True}, {"safe": True, "roll_again": True}]
    effects += [{"miss_turns": 1}, {"move": -1}, {"move": 2}, {"repeat_move": True}]
    effects += [{"go_to": chance.sample(inner, 2)}, {"hold": [1, 2]}, {"draw": "luck"}]
    rules = {
        "tokens": pick([2, 2, 3]) if players == 2 else 2,
        "die": pick([2, 3, 3, "2d2", [1, 2, 2, 3], {0: 1, 1: 2, 2: 1}]),
        "finish": pick(["stay", "stay", "overshoot", "bounce"]),
        "meeting": pick(["capture", "capture", "capture", "share", "block"]),
        "stack": pick([False, True]),
        "entry": pick(["moved", "moved", "first_square"]),
        "enter_on": pick([None, None, 2]),
        "extra_roll_on": pick([None, None, 2, ["capture"], [2, "capture"]]),
        "three_in_a_row": pick(["play", "play", "end_turn"]),
        "chain_jumps": pick([False, True]),
        "ladder_chance": pick([1, 1, "1/3"]),
    }
    board = Board(
        squares,
        dict(chance.sample(inner, 2) for _ in range(pick([0, 1, 2]))),
        rules,
        special={square: pick(effects) for square in chance.sample(inner, pick([0, 1, 2, 3]))},
        paths=pick([(), paths]),
        cards={"luck": [{"count": 2, "move": -1}, {"miss_turns": 1}, {"roll_again": True}]},
    )
    compile_tokens(board, players)  # only for its refusal of a hold on a jump's end
    return board
