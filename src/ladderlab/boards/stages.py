"""What each stage needs of a board, and the one way in which it says that it cannot take one."""

from collections.abc import Iterator
from typing import NamedTuple

from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.boards.paths import token_rule


class Stage(NamedTuple):
    name: str
    takes: tuple[str, ...] = ()
    """Of `dice`, `optional_ladders` and `tokens`, the kinds of choice that it can handle."""
    instead: str = ""
    """What takes the others."""


_RACES = "use analyse_race or solve_choices"
ONE_TOKEN = Stage("the analysis of one token alone", (), _RACES)
MOVE_TABLES = ONE_TOKEN._replace(takes=("dice", "optional_ladders"))
SWEEP = Stage("the sweep of jumps")
DESIGNER = Stage("the designer")
CAMPAIGN = Stage("a campaign", ("optional_ladders", "tokens"))
PAIRS = Stage("a campaign of pairs")
OF_A_RUN = (ONE_TOKEN, SWEEP)
"""Those that a run leaves out for a board that they cannot take."""


def _choices_on(board: Board) -> Iterator[tuple[str, str, str]]:
    """Each kind that it has, in words, and the way to be rid of it."""
    if board.rules.dice:
        yield "dice", "a choice of dice", "pick one 'die'"
    if board.rules.optional_ladders:
        yield "optional_ladders", "optional ladders", "set optional_ladders: false"
    if rule := token_rule(board):
        yield "tokens", rule, "leave that rule out"


def refusal(stage: Stage, board: Board) -> InputError | None:
    """Why a stage cannot take a board, and what to do; None if it can."""
    for kind, words, fix in _choices_on(board):
        if kind not in stage.takes:
            fixes = ", or ".join(filter(None, [stage.instead, fix]))
            cause = f"{stage.name} cannot take a board with {words}"
            return InputError(f"{cause}; {fixes}", ("rules", kind))
    return None


def require(stage: Stage, board: Board) -> None:
    if error := refusal(stage, board):
        raise error


def left_out(board: Board) -> str:
    """A sentence that names the stages which a run skips for a board; empty if there is none."""
    names = " and ".join(stage.name for stage in OF_A_RUN if refusal(stage, board))
    return next((f"As it has {has}, {names} are left out." for _, has, _ in _choices_on(board)), "")


# How large a board with a choice of dice may be

MAX_CHOICE_MOVES, MAX_RACE_MOVES = 1_000_000, 2_000_000


def check_choices_fit(board: Board) -> None:
    if (moves := board.squares * _faces(board)) > MAX_CHOICE_MOVES:
        size = f"squares times the faces of all the dice is {moves:,}"
        limit = f"over the limit of {MAX_CHOICE_MOVES:,}; use a smaller board or fewer dice"
        raise InputError(f"{size}, {limit}", ("rules", "dice"))


def most_race_squares(board: Board) -> int:
    """The largest board on which two players with these dice can be solved."""
    rolls = 1 if board.rules.extra_roll_on is None else 3
    return int((MAX_RACE_MOVES / _faces(board) / rolls) ** 0.5)


def _faces(board: Board) -> int:
    return sum(len(die.faces) for die in board.rules.dice_on_offer)
