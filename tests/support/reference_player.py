"""A plain player that follows the rules as written, and knows nothing of the move table."""

from collections import Counter, defaultdict
from functools import cache
from itertools import product
from typing import NamedTuple


class Token(NamedTuple):
    square: int
    misses: int = 0
    hold: object = None
    began: object = None
    """The token as its turn began, if it is in the middle of one."""
    in_a_row: int = 0


class Move(NamedTuple):
    chance: float
    token: Token
    used: tuple = ()
    again: bool = False


def token_on(square):
    return Token(square)


def names(rule, face):
    return face in rule if isinstance(rule, tuple) else face == rule


@cache
def throws(die):
    """Each throw as what the dice show, with its chance."""
    written = die.as_written()
    if not isinstance(written, str):
        return [((face,), chance) for face, chance in zip(die.faces, die.chances, strict=True)]
    count, sides = map(int, written.split("d"))
    return [(dice, sides**-count) for dice in product(range(1, sides + 1), repeat=count)]


def walk(board, square, steps, direction):
    """One step at a time: the square and direction at the end, "home", or None if it is lost."""
    for _ in range(steps):
        if square == board.squares and direction > 0:
            if board.rules.finish != "bounce":
                return "home" if board.rules.finish == "overshoot" else None
            direction = -1
        if direction > 0 or square > min(board.rules.start, 1):
            square += direction
    return square, direction


def set_up(board, players):
    starts = list(board.rules.starts) or [board.rules.start]
    return (starts + starts[-1:] * players)[:players]


def land(board, move, steps, direction, climbs, card=None):
    """Every way that the square on which a move has ended can act, or a card drawn there."""
    token, rules, goal = move.token, board.rules, board.goal or board.squares
    here, effects = token.square, card or board.special.get(token.square)

    def sent(end, share, used=()):
        moved = Move(move.chance * share, token._replace(square=end), move.used + used, move.again)
        goes_on = rules.chain_jumps and end != goal
        return land(board, moved, steps, direction, climbs) if goes_on else [moved]

    if effects:
        token = token._replace(misses=token.misses + effects.miss_turns)
        token = token if effects.hold is None else token._replace(hold=effects.hold)
        move = move._replace(token=token, again=move.again or effects.roll_again)
        if effects.draw:
            deck = [card for card in board.cards[effects.draw] for _ in range(card.count)]
            drawn = move._replace(chance=move.chance / len(deck))
            return [way for c in deck for way in land(board, drawn, steps, direction, climbs, c)]
        if effects.move:
            return sent(here + effects.move, 1)
        if effects.go_to:
            return [way for end in effects.go_to for way in sent(end, 1 / len(effects.go_to))]
        if effects.repeat_move and (ended := walk(board, here, steps, direction)):
            if ended == "home":
                return [move._replace(token=token_on(goal))]
            if ended[0] != here or direction > 0:
                onward = move._replace(token=token._replace(square=ended[0]))
                return land(board, onward, steps, ended[1], climbs)
    if here not in board.jumps:
        return [move]
    taken = float(rules.ladder_chance) * climbs(here) if board.jumps[here] > here else 1
    left = move._replace(chance=move.chance * (1 - taken))
    return [*sent(board.jumps[here], taken, (here,)), left]


def moves(board, token, dice, climbs):
    """Every way that one throw can move a token which is free to throw."""
    rules, face, stays = board.rules, sum(dice), [Move(1, token)]
    if token.hold not in (None, "rescue") and not names(token.hold, face):
        return stays
    if token.square == rules.start and not (rules.enter_on is None or names(rules.enter_on, face)):
        return stays
    ended = walk(board, token.square, face, 1) if face else None
    for start, named, end in rules.throws:
        if start == token.square and sorted(dice) == list(named):
            ended = end, 1
    if ended is None:
        return stays
    if ended == "home":
        return [Move(1, token_on(board.goal or board.squares))]
    return land(board, Move(1, token_on(ended[0])), face, ended[1], climbs)


@cache
def shelters(board):
    """The squares on which a token can be left waiting for rescue."""
    squares = range(board.squares + 1)
    ways = product(squares, throws(board.rules.die))
    ends = (
        m.token
        for s, (dice, _) in ways
        for m in moves(board, token_on(s), dice, lambda _: 1)
        if m.chance and s != (board.goal or board.squares)
    )
    return {token.square for token in ends if token.hold == "rescue"}


def meet(board, before, move, others):
    """The move, which may have become void, and the others once it has been made."""
    rules, square = board.rules, move.token.square
    there = [other.square == square for other in others]
    arrives = square != before.square or rules.capture
    if not (any(there) and arrives) or square == (board.goal or board.squares):
        return move, others
    if rules.meeting == "share" or square in shelters(board):
        return move, others
    if rules.meeting == "block":
        return Move(move.chance, before), others
    if square == rules.start:
        return move, others
    sent = token_on(rules.start if rules.meeting == "capture" else before.square)
    return move, tuple(sent if hit else other for other, hit in zip(others, there, strict=True))


def must_miss(token, others):
    alone = all(other.square != token.square for other in others)
    return token.misses > 0 or (token.hold == "rescue" and alone)


def results_of(board, token, dice, others=(), climbs=lambda foot: True):
    """Each result of a throw: its chance, the token, the others, the jumps, and if it is over."""
    rules, goal = board.rules, board.goal or board.squares
    now = Token(token.square, token.misses, token.hold)
    if must_miss(token, others):
        return [(1, now._replace(misses=max(now.misses - 1, 0)), others, (), True)]
    doubles = rules.extra_roll_on == "doubles" and len(dice) > 1 and len(set(dice)) == 1
    extra, began = doubles or names(rules.extra_roll_on, sum(dice)), token.began or now
    if extra and token.in_a_row == 2 and rules.three_in_a_row != "play":
        restart = rules.start if rules.restart_square is None else rules.restart_square
        sent = {"end_turn": now, "cancel": began, "restart": token_on(restart)}
        move, rest = meet(board, now, Move(1, sent[rules.three_in_a_row]), others)
        return [(1, move.token, rest, (), True)]
    results = []
    for way in moves(board, now, dice, climbs):
        move, rest = meet(board, now, way, others)
        after = token_on(goal) if move.token.square == goal else move.token
        stopped = after.misses or (after.hold == "rescue" and move.token is not now)
        over = bool(after.square == goal or stopped or not (extra or move.again))
        if not over:
            in_a_row = min(token.in_a_row + 1, 2) if extra else 0
            after = after._replace(began=began, in_a_row=in_a_row)
        results.append((move.chance, after, rest, move.used, over))
    return [result for result in results if result[0]]


def roll(board, token, face):
    """On a board without luck, for one token: the token after, the jumps, and if the turn ends."""
    ((_, after, _, used, over),) = results_of(board, token, (face,))
    return after, used, over


def count_rolls(board, players, random):
    """Play until someone wins, as someone must: all players' rolls."""
    dice, chances = zip(*throws(board.rules.die), strict=True)
    tokens = tuple(map(token_on, set_up(board, players)))
    token, others, rolls = tokens[0], tokens[1:], 0
    while True:
        rolls += not must_miss(token, others)
        results = results_of(board, token, random.choices(dice, chances)[0], others)
        _, token, others, _, over = random.choices(results, [r[0] for r in results])[0]
        if token.square == (board.goal or board.squares):
            return rolls
        if over:
            token, *rest = (*others, token)
            others = tuple(rest)


def follow_every_race(board, starts, turns, climbs=lambda foot: True):
    """Follow all throws at once: the chance of a win on each turn, jump uses and rolls."""

    @cache
    def results(token, others):
        ways = [
            (p, results_of(board, token, dice, others, climbs))
            for dice, p in throws(board.rules.die)
        ]
        return [(share * chance, *rest) for share, way in ways for chance, *rest in way]

    pmf, uses, rolls = [0.0], Counter(), 0.0
    waiting = {tuple(map(token_on, starts)): 1.0}
    for _ in range(turns):
        rolling, waiting, won = waiting, defaultdict(float), 0.0
        for _ in range(400):
            rolling, before = defaultdict(float), rolling
            for (token, *others), chance in before.items():
                rolls += chance * (not must_miss(token, others))
                for share, after, rest, used, over in results(token, tuple(others)):
                    for start in used:
                        uses[start] += chance * share
                    if after.square == (board.goal or board.squares):
                        won += chance * share
                    elif over:
                        waiting[*rest, after] += chance * share
                    else:
                        rolling[after, *rest] += chance * share
            if sum(rolling.values()) < 1e-17:
                break
        pmf.append(won)
    return pmf, uses, rolls


def follow_every_game(board, turns):
    return follow_every_race(board, set_up(board, 1), turns)
