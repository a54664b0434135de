"""A plain player that follows the rules as written, and knows nothing of the move table."""

from collections import Counter, defaultdict
from dataclasses import dataclass


@dataclass(frozen=True)
class Token:
    square: int
    turn_began_on: int
    extra_rolls: int = 0


def token_on(square):
    return Token(square, square)


def move(board, square, face):
    """Where one roll takes a token, and the starts of the jumps it uses on the way."""
    rules, last = board.rules, board.squares
    if face == 0 or (square == rules.start and rules.enter_on not in (None, face)):
        return square, []
    target = square + face
    if target > last:
        if rules.finish == "stay":
            return square, []
        if rules.finish == "overshoot":
            return last, []
        target = max(last - (target - last), min(rules.start, 1))
    used = []
    while target in board.jumps:
        used.append(target)
        target = board.jumps[target]
        if target == last or not rules.chain_jumps:
            break
    return target, used


def roll(board, token, face):
    """The token after a roll, the jumps used, and whether the turn is over."""
    rules = board.rules
    again = face == rules.extra_roll_on
    if again and token.extra_rolls == 2 and rules.three_in_a_row != "play":
        restart = rules.start if rules.restart_square is None else rules.restart_square
        sent = {"end_turn": token.square, "cancel": token.turn_began_on, "restart": restart}
        return token_on(sent[rules.three_in_a_row]), [], True
    square, used = move(board, token.square, face)
    if again and square != board.squares:
        return Token(square, token.turn_began_on, min(token.extra_rolls + 1, 2)), used, False
    return token_on(square), used, True


def play_race(board, players, random, turn_cap=100_000):
    """Play until someone wins: the winner's seat (or None), the turns in all, and jump uses."""
    die, start = board.rules.die, board.rules.start
    squares, uses = [start] * players, Counter()
    for turn in range(turn_cap):
        seat = turn % players
        token, over = token_on(squares[seat]), False
        while not over:
            token, used, over = roll(board, token, random.choices(die.faces, die.weights)[0])
            uses.update(used)
            if board.rules.capture:
                squares = [start if square == token.square else square for square in squares]
            squares[seat] = token.square
        if token.square == board.squares:
            return seat, turn + 1, uses
    return None, turn_cap, uses


def follow_every_game(board, turns):
    """Follow all roll sequences at once: the chance of each length, jump uses and rolls."""
    die = board.rules.die
    pmf, uses, rolls = [0.0], Counter(), 0.0
    waiting = {token_on(board.rules.start): 1.0}
    for _ in range(turns):
        rolling, waiting = waiting, defaultdict(float)
        for _ in range(400):
            rolling, before = defaultdict(float), rolling
            for token, chance in before.items():
                rolls += chance
                for face, share in zip(die.faces, die.chances, strict=True):
                    after, used, over = roll(board, token, face)
                    for start in used:
                        uses[start] += chance * share
                    (waiting if over else rolling)[after] += chance * share
            if sum(rolling.values()) < 1e-17:
                break
        pmf.append(waiting.pop(token_on(board.squares), 0.0))
    return pmf, uses, rolls
