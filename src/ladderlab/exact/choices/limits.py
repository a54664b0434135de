"""How large a board with a choice of dice may be."""

from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board

MAX_MOVES = 1_000_000
MAX_RACE_MOVES = 2_000_000


def check_choices_fit(board: Board) -> None:
    if (moves := board.squares * _faces(board)) > MAX_MOVES:
        size = f"squares times the faces of all the dice is {moves:,}"
        fix = "use a smaller board or fewer dice"
        raise InputError(f"{size}, over the limit of {MAX_MOVES:,}; {fix}", ("rules", "dice"))


def most_race_squares(board: Board) -> int:
    """The largest board on which two players with these dice can be solved."""
    rolls = 1 if board.rules.extra_roll_on is None else 3
    return int((MAX_RACE_MOVES / _faces(board) / rolls) ** 0.5)


def _faces(board: Board) -> int:
    return sum(len(die.faces) for die in board.rules.dice_on_offer)
