"""The limits of a simulation, and the checks that hold arguments to them."""

from typing import Literal, cast, get_args

from ladderlab.base.errors import InputError
from ladderlab.base.fields import as_whole, shown

Method = Literal["rolls", "multinomial"]
LATEST_STREAM = DEFAULT_STREAM = 2
"""The version of the random stream. 1 and 2 play the same one-player games, and other races."""
SERIAL_STREAM = 1
"""It deals its rolls to one race after another, so the scalar kernel plays, and counts them."""

USUAL_TURNS = 10_000
"""A game or a race that outlasts so many turns or rounds is long, and its cost is looked into."""
MAX_TURN_CAP = 10**9
MAX_GAMES = 10**15
MAX_PLAYERS = 1000
MAX_SEED = 2**128 - 1
MAX_THREADS = 1024
MISSED = -1
"""The roll that a kept game shows for a missed turn."""
MAX_RECORDED_ROLLS = 20_000_000
PILOT_GAMES = 15
SPARE_ROLLS = 10_000
DEFAULT_EXACT_STATES = 2_000_000
"""A race with a larger joint chain is simulated. Three on the Goose fit, and four do not."""
MAX_EXACT_STATES = 10**12
RACE_ROLLS, ROLLS_A_RACE = 10**9, 1000


class TooLong(InputError):
    """With no turn cap, games are played to their end or not at all. The message says why not."""


def most_rolls_in_races(games: int) -> int:
    """The budget of some simulated races: a few seconds' worth, or more if very many are wanted."""
    return max(RACE_ROLLS, ROLLS_A_RACE * games)


def most_rolls_in_a_turn(squares: int) -> int:
    """Where a turn of endless extra rolls is cut off; a turn may always cross the whole board."""
    return squares + SPARE_ROLLS


def checked_method(method: object) -> Method:
    if not isinstance(method, str) or method not in get_args(Method):
        raise InputError(f"method is {shown(method)}; use 'rolls' or 'multinomial'", ("method",))
    return cast(Method, method)


def checked_cap(turn_cap: object) -> int | None:
    return None if turn_cap is None else checked("turn_cap", turn_cap, 1, MAX_TURN_CAP)


def checked_stream(stream: object) -> int:
    return checked("stream", stream, 1, LATEST_STREAM)


def checked(name: str, value: object, least: int, most: int) -> int:
    """An argument as an int, if it is a whole number (such as 1e6) within its limits."""
    number = as_whole(value)
    if number is None or not least <= number <= most:
        fix = f"use a whole number from {least} to {most:,}"
        raise InputError(f"{name} is {shown(value)}; {fix}", (name,))
    return number
