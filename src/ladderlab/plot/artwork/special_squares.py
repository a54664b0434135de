"""How each effect of a special square is shown. A new effect needs one entry in `_SHOWN`."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ladderlab.boards.model import Board
from ladderlab.boards.rolls import either
from ladderlab.boards.special import Effects

MAX_NAMED_SQUARES = 16


class Sign(NamedTuple):
    """What stands on the square, and what the rules card says that it means."""

    symbol: str
    meaning: str


def _missed(turns: int) -> Sign:
    if turns == 1:
        return Sign("⊘", "miss your next turn")
    return Sign(f"⊘{turns}", f"miss your next {turns} turns")


def _moved(steps: int) -> Sign:
    way = "forward" if steps > 0 else "back"
    return Sign(
        f"{steps:+}".replace("-", "−"), f"go {way} {abs(steps)} square{'s' * (steps**2 > 1)}"
    )


def _held(until: Any) -> Sign:
    if until == "rescue":
        return Sign("⚓", "miss every turn that begins with nobody else on your square")
    return Sign(
        f"⚓{either(until)}".replace(" or", ","),
        f"stay until you roll {either(until)}, and move that many",
    )


def _sent(ends: tuple[int, ...]) -> Sign:
    if len(ends) == 1:
        return Sign(
            f"→{ends[0]}", f"go to square {ends[0]}" if ends[0] else "go back off the board"
        )
    return Sign("→?", f"go to square {either(ends)}, drawn by lot")


_SHOWN: dict[str, Callable[[Any], Sign]] = {
    "draw": lambda deck: Sign("?", f"draw a card from {deck}, obey it, and shuffle it back"),
    "move": _moved,
    "repeat_move": lambda _: Sign("×2", "move as far again, the way that you were going"),
    "go_to": _sent,
    "miss_turns": _missed,
    "hold": _held,
    "roll_again": lambda _: Sign("⚄", "roll again"),
    "safe": lambda _: Sign("⌂", "nobody can be captured here"),
}


def signs_of(effects: Effects) -> list[Sign]:
    given = effects.as_dict().keys() - ({"roll_again"} if effects.ends_turn else set())
    return [sign(getattr(effects, name)) for name, sign in _SHOWN.items() if name in given]


def signs_on(board: Board, square: int) -> list[Sign]:
    """As `signs_of`, and among several decks each has its number."""
    signs = signs_of(effects := board.special[square])
    if effects.draw:
        signs[0] = signs[0]._replace(symbol=deck_sign(board, effects.draw))
    return signs


def has_rosette(board: Board, square: int) -> bool:
    """Games of several tokens have always put a flower where a player rolls again."""
    return board.several_tokens and board.special[square].roll_again


def deck_sign(board: Board, deck: str) -> str:
    return f"?{list(board.cards).index(deck) + 1}" if len(board.cards) > 1 else "?"


def explained(board: Board) -> list[str]:
    """A sentence for each sign on the board, with the squares that bear it."""
    squares: dict[Sign, list[int]] = {}
    for square in board.special:
        for sign in signs_on(board, square):
            squares.setdefault(sign, []).append(square)
    return [f"{sign.symbol} {_on(some)}: {sign.meaning}." for sign, some in squares.items()]


def _on(squares: list[int]) -> str:
    if len(squares) > MAX_NAMED_SQUARES:
        return f"on {len(squares)} squares"
    return f"on {either(tuple(squares))}"
