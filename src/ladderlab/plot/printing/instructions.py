"""The rules of a board in a player's words, for its card, the report and the editor."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby

import numpy as np

from ladderlab.boards.die import Die
from ladderlab.boards.model import Board
from ladderlab.boards.rolls import Throw, either, named_rolls
from ladderlab.boards.rules import Rules
from ladderlab.game.compiler import compile_each_die
from ladderlab.plot.artwork.special_squares import explained
from ladderlab.plot.artwork.themes import CLASSIC, Theme

INDENT = "\t"
"""Begins an instruction that belongs under the one before."""


def instructions(board: Board, theme: Theme = CLASSIC) -> list[str]:
    """How to play, a sentence or two for each rule that is in force, in the theme's words."""
    return [
        *_moving_rules(board),
        *_jump_rules(board, theme),
        *_special_rules(board, theme),
        *_roll_rules(board),
        *(_token_meetings(board) if board.several_tokens else _meeting_rules(board)),
        _finish_rule(board, theme),
    ]


def _moving_rules(board: Board) -> Iterator[str]:
    rules = board.rules
    if rules.tokens > 1:
        yield (
            f"Each player has {rules.tokens} counters. {_setting_up(board)} Take turns to "
            f"{_rolling(rules)} and move one counter that many squares. You must move if you can."
        )
    else:
        yield f"{_setting_up(board)} Take turns to {_rolling(rules)} and move that many squares."
    if board.paths:
        shared = " Where there is none, follow the black one." * (len(board.paths) > 2)
        yield f"Enter on your player's square, and follow the line of your colour home.{shared}"


def _setting_up(board: Board) -> str:
    rules = board.rules

    def where(square: int) -> str:
        off = "on Start" if board.track != "rows" or rules.starts else "off the board"
        return f"on square {square}" if square else "off the board" if board.paths else off

    if len(starts := rules.starts) < 2:
        return f"Start {where(rules.start_of(0))}.".replace("Start on Start", "Begin on Start")
    first, *others, last = map(where, starts)
    seats = "".join(f", player {seat} {place}" for seat, place in enumerate(others, 2))
    is_named = rules.capture or rules.enter_on is not None or rules.three_in_a_row == "restart"
    common = f" For all players, “the start” is {where(rules.start)}." * is_named
    return f"Player 1 starts {first}{seats}, and everyone after {last}.{common}"


def _rolling(rules: Rules) -> str:
    if not rules.dice and (coins := _coins_in(rules.die)):
        return f"toss {coins} coins, count the heads,"
    if not rules.dice:
        return f"roll {_die(rules.die)}"
    return f"pick a die ({'; '.join(map(str, rules.dice))}), roll it,"


def _coins_in(die: Die) -> int:
    """How many coins have heads that fall as this die does; 0 if no handful has."""
    coins = len(die.faces) - 1
    if not (2 <= coins <= 8 and tuple(die.faces) == tuple(range(coins + 1))):
        return 0
    return coins * all(die.weights[n] == die.weights[0] * math.comb(coins, n) for n in die.faces)


def _die(die: Die) -> str:
    written = die.as_written()
    if isinstance(written, int):
        return "a die" if written == 6 else f"a die or spinner of 1 to {written}"
    if isinstance(written, str):
        return "{} dice of {} sides, add them,".format(*written.split("d"))
    if isinstance(written, list):
        return f"a {die}"
    chances = zip(die.faces, die.chances, strict=True)
    listed = ", ".join(f"{face}: {100 * chance:.3g}%" for face, chance in chances)
    return f"a weighted die ({listed})" if len(written) <= 24 else f"a {die}"


def _jump_rules(board: Board, theme: Theme) -> Iterator[str]:
    rules, (ladder, snake) = board.rules, theme.jump_names
    if board.ladders:
        land, climb = "at the foot of a ladder", "climb to its top"
        if ladder != "ladder":
            land, climb = f"where any {ladder} starts", "follow it on to its end"
        climb = f"you may {climb}, or stay" if rules.optional_ladders else climb
        yield f"Land {land}, and {climb}.{_ladder_luck(rules.ladder_chance, ladder)}"
    if board.snakes:
        land, slide = "on the head of a snake", "slide to its tail"
        if snake != "snake" or theme.snakes.look == "arrow":
            land, slide = f"where any {snake} starts", "follow it back to its end"
        off = " One that ends on Start takes you off the board." * (0 in board.snakes.values())
        yield f"Land {land}, and {slide}.{off}"
    if board.jumps.keys() & board.jumps.values():
        then = "take that one too" if rules.chain_jumps else "stay there"
        yield f"If one of them brings you to the start of another, {then}."


def _ladder_luck(chance: Fraction, ladder: str) -> str:
    if chance in (0, 1):
        return "" if chance else f" In this game, though, no {ladder} can be taken."
    if chance == Fraction(1, 2):
        return " But toss a coin first: on tails, you stay where you landed."
    if (6 * chance).denominator == 1:
        return f" But roll an ordinary die first: above {6 * chance}, you stay where you landed."
    odds = f"{chance.numerator} in {chance.denominator}"
    return f" But draw lots first: the chance of taking it is {odds}, and otherwise you stay."


def _special_rules(board: Board, theme: Theme) -> Iterator[str]:
    if not board.special:
        return
    yield "When a roll ends on a sign, do as it says:"
    yield from (f"{INDENT}{sentence}" for sentence in explained(board))
    possible = list(board.possible_effects())
    anything = "sign, {1} or {0}".format(*theme.jump_names)
    sent_to = {end for at, effects in possible for end in effects.destinations(at)}
    eventful = board.special.keys() | board.jumps.keys()
    if sent_to & eventful or board.special.keys() & board.jumps.values() or _moves_on_paths(board):
        then = "obey that too" if board.rules.chain_jumps else "ignore it"
        senders = "a jump, a card or a sign" if board.cards else "a jump or a sign"
        yield f"If {senders} sends you to a {anything}, {then}."
    if any(effects.repeat_move for _, effects in possible):
        too_far = " If it would pass the end, stay on the sign." * (board.rules.finish == "stay")
        yield f"Where a repeated move ends, obey any {anything}.{too_far}"
    if any(
        (effects.miss_turns or effects.hold is not None)
        and (effects.moves_token or at in board.jumps)
        for at, effects in possible
    ):
        yield "If a square both moves you and makes you wait, move first, and wait where you end."


def _moves_on_paths(board: Board) -> bool:
    """Whether a sign moves a token by steps, which along a path may lead anywhere."""
    return bool(board.paths) and any(effects.move for _, effects in board.possible_effects())


def _roll_rules(board: Board) -> Iterator[str]:
    rules = board.rules
    played = (throw for throw in rules.throws if _is_played(rules, throw))
    for start, throws in groupby(played, lambda throw: throw.start):
        ways = [
            f"{' and '.join(map(str, dice))} to go straight to {end}" for _, dice, end in throws
        ]
        yield f"From {_square(rules, start)}, roll {', or '.join(ways)}."
    entered = "put the counter on its first square" if rules.entry == "first_square" else ""
    if rules.enter_on is not None:
        rolls = either(rules.enter_on)
        then = entered or "move that many"
        yield f"You must roll {rolls} to leave the start, and then you {then}."
    elif entered:
        yield f"To leave the start, {entered}, however far your roll would take it."
    if extra := "doubles" if rules.doubles_roll_again else named_rolls(rules.extra_roll_on):
        back = _square(rules, rules.restart_on)
        third = {
            "play": "",
            "end_turn": " A third in a row is not moved, and ends your turn.",
            "cancel": " A third in a row sends you back to where your turn began, and ends it.",
            "restart": f" A third in a row sends you to {back}, and ends your turn.",
        }[rules.three_in_a_row]
        if rules.three_in_a_row == "restart" and rules.restart_on in {*board.jumps, *board.special}:
            third += " Ignore what is on that square."
        again = "and you roll again, even if you could not move"
        yield f"Roll {either(extra)}, {again}.{third}"
    if rules.capture_rolls_again:
        yield "Capture a counter, and you roll again."
    possible = [effects for _, effects in board.possible_effects()]
    signs = any(effects.roll_again and not effects.ends_turn for effects in possible)
    if signs and extra:
        yield "If the roll and a sign both let you roll again, you roll only once more."
    elif rules.capture_rolls_again and (signs or extra):
        yield "One move never earns more than one roll again."
    combine = rules.chain_jumps or any(each.repeat_move for each in possible)
    earns = (signs and combine) or any(on.draw and on.roll_again for on in board.special.values())
    if any(each.ends_turn for each in possible) and (earns or rules.extra_roll_on is not None):
        yield "A sign that makes you miss a turn ends your turn at once, with no roll again."


def _is_played(rules: Rules, throw: Throw) -> bool:
    """A throw from the start is lost unless it is also a roll that may leave the start."""
    barred = throw.start == rules.start and rules.enter_on is not None
    return not barred or sum(throw.dice) in named_rolls(rules.enter_on)


def _square(rules: Rules, square: int) -> str:
    return f"square {square}" if square or rules.start else "the start"


def _meeting_rules(board: Board) -> Iterator[str]:
    rule, rescues = board.rules.meeting, _rescue_squares(board)
    meeting = {
        "share": "",
        "capture": "End a move on another player, and they go back to the start.",
        "swap": "End a move on another player, and they go to where you came from.",
        "block": "If your move would end on another player, even at the start, stay where you are.",
    }[rule]
    if rule in ("capture", "swap") and board.special:
        meeting += " They obey no sign there, and any wait is over."
    safe = [*["the start"] * (rule == "swap"), *map(str, rescues)]
    if meeting:
        yield meeting + (f" This does not hold on {' or '.join(safe)}." if safe else "")
    if rescues:
        yield "If every player is waiting alone for rescue, nobody wins."


def _token_meetings(board: Board) -> Iterator[str]:
    rules = board.rules
    if rules.tokens > 1:
        may = "may" if rules.stack else "may not"
        yield f"You {may} end a move on a counter of your own."
    if rules.meeting == "block":
        yield "You may not end a move on another player's counter."
    if rules.capture:
        caught = "all their counters there go" if rules.stack else "their counter goes"
        safe = "you share the square" if rules.stack else "you may not end a move on them"
        has_safe = any(effects.safe for effects in board.special.values())
        on_safe = f" On a safe square, {safe} instead." * has_safe
        yield f"End a move on another player, and {caught} back to the start.{on_safe}"


def _rescue_squares(board: Board) -> list[int]:
    """Where a token can wait for rescue, which is not on the sign if that also moves it."""
    if not board.has_rescue:
        return []
    table = compile_each_die(board)[0]
    return np.unique(table.square[table.variants["rescued"] != np.arange(table.states)]).tolist()


def _finish_rule(board: Board, theme: Theme) -> str:
    finish, last = board.rules.finish, f"{board.squares:,}"
    if board.rules.tokens > 1:
        aim = f"The first with every counter home, on {board.winning_square:,}, wins."
        beyond = {
            "stay": f"A counter may not make a move that would take it past {last}.",
            "overshoot": f"A counter that passes {last} is home too.",
            "bounce": f"A counter that would pass {last} counts back with what is left.",
        }
    elif board.goal is not None:
        aim = f"The first to land on {board.goal:,} (★) wins; if you pass it, play on."
        beyond = {
            "stay": f"If a roll would take you past {last}, stay where you are.",
            "overshoot": f"A roll that takes you past {last} wins too.",
            "bounce": f"If a roll would take you past {last}, count back with what is left.",
        }
    elif board.squares in board.jumps and finish == "overshoot":
        _, snake = theme.jump_names
        return f"The first to pass {last} wins. Land exactly on it, and you take its {snake}."
    else:
        aim = f"The first to reach {last} wins."
        beyond = {
            "stay": "You need the exact number: if you roll too high, stay where you are.",
            "overshoot": "You need not roll the exact number.",
            "bounce": "If you roll too high, count back from the end with what is left.",
        }
    return f"{aim} {beyond[finish]}"
