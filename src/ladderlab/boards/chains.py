"""Under `chain_jumps` one effect sets off the next. These checks see that every chain ends."""

from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING

from ladderlab.base.errors import InputError

if TYPE_CHECKING:
    from ladderlab.boards.model import Board


def check_chains(board: "Board") -> None:
    """Refuse effects that can go round for ever, and chains that a player could break off."""
    if not (board.special or board.rules.optional_ladders):
        return
    links = dict.fromkeys(board.special, tuple[int, ...]())
    for square, effects in board.possible_effects():
        links[square] += effects.destinations(square)
    links |= {start: (end,) for start, end in board.jumps.items() if start != board.winning_square}
    _check_no_loop(links, "")
    repeating = [square for square, effects in board.possible_effects() if effects.repeat_move]
    faces = {face for die in board.rules.dice_on_offer for face in die.faces if face and repeating}
    bottom = min(board.rules.start, 1)
    # A repeated move takes a snake on the goal, though a jump that ends there does not.
    off_goal = {start: end for start, end in board.jumps.items() if start == board.winning_square}
    for face in sorted(faces):
        # A move turns round at most once, so a loop lies wholly in one direction.
        for steps in (face, -face) if board.rules.finish == "bounce" else (face,):
            ends = {square: max(square + steps, bottom) for square in repeating}
            repeats = {
                at: (*links[at], off_goal.get(end, end)) for at, end in ends.items() if end != at
            }
            _check_no_loop(links | repeats, f" after a roll of {face}")
    if board.rules.optional_ladders:
        _check_ladders_stand_alone(board, links)


def _check_no_loop(links: dict[int, tuple[int, ...]], when: str) -> None:
    try:
        TopologicalSorter(links).prepare()
    except CycleError as error:
        loop = error.args[1][::-1]
        squares = " -> ".join(map(str, loop[-13:]))
        fix = "change one, or set chain_jumps: false"
        raise InputError(f"squares {squares} chain in a cycle{when}; {fix}", ("special",)) from None


def _check_ladders_stand_alone(board: "Board", links: dict[int, tuple[int, ...]]) -> None:
    ends = {end for ends in links.values() for end in ends}
    for start, end in board.ladders.items():
        if start in ends or end in links:
            cause = f"the ladder {start} -> {end} is both optional and a link in a chain"
            raise InputError(f"{cause}; move it, or set chain_jumps: false", ("jumps", start))
