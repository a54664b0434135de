"""Finding every state of a model, by calling the user's functions."""

import math
from array import array
from collections.abc import Callable, Hashable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any, TypeVar

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, whole
from ladderlab.base.progress import Progress
from ladderlab.boards.special import MAX_MISSED_TURNS
from ladderlab.game.models import WON, Listing, Model, OptionRows
from ladderlab.game.table import Weights

MAX_STATES = 2_000_000
MAX_OUTCOMES = 100_000_000
"""The most options times the outcomes of each state's widest: what `solve_choices` holds."""
_CHANCE_SUM_TOLERANCE = 1e-9
"""How far from 1 the sum of some floats may be."""
_LEAST_CHANCE = 1e-300
"""Floats cannot hold much less, and would take a move that is possible for one that is not."""
_STATES_PER_REPORT = 4096
_FORM = "give (chance, next state) or (chance, next state, turns it costs)"

State = TypeVar("State", bound=Hashable)
Answer = TypeVar("Answer")
Outcomes = Iterable[tuple[Any, ...]]


def explore(
    start: State,
    moves: Callable[[State], Outcomes | Mapping[Any, Outcomes]],
    won: Callable[[State], object],
    *,
    max_states: int | float = MAX_STATES,
) -> Model:
    """Map out a game, for `analyse`, `simulate`, `analyse_race` and `solve_choices`.

    `moves(state)` lists `(chance, next state)` or `(chance, next state, turns it costs)`. Where the
    player chooses, it gives `{option: outcomes}`. `won(state)` says whether the game is over.
    """
    return explore_from([start], moves, won, whole(max_states))


def explore_from(
    starts: list[Any],
    moves: Callable[[Any], Any],
    won: Callable[[Any], Any],
    most: int = MAX_STATES,
) -> Model:
    """As `explore`. The game begins at the first of `starts`, and the others are mapped out too."""
    explorer = _Explorer(moves, won, most)
    first, *_ = map(explorer.number, starts)
    if first <= WON:
        raise InputError(f"the start {shown(starts[0])} is already won; start before the end")
    with Progress("Exploring", unit="states") as progress:
        for count, state in enumerate(explorer.states, 1):  # the list grows as it is read
            explorer.expand(state)
            if count % _STATES_PER_REPORT == 0:
                progress.update(_STATES_PER_REPORT)
    rows = OptionRows(explorer.listing, explorer.odds)
    table = rows.table(0) if rows.most_options == 1 else None
    return Model(
        explorer.states, explorer.won_states, explorer.numbers, explorer.options, rows, table
    )


class _Explorer:
    def __init__(self, moves: Callable[[Any], Any], won: Callable[[Any], Any], most: int) -> None:
        self._moves, self._won, self._most_states = moves, won, most
        self.states: list[Any] = []
        self.numbers: dict[Any, int] = {}
        self.won_states: dict[Any, int] = {}
        self.options: list[tuple[Hashable, ...]] = []
        self.odds: list[Weights] = []
        self.listing = Listing(*(array("i") for _ in Listing._fields))
        self._odds_numbers: dict[tuple[Any, ...], int] = {}
        self._most_options, self._widest_outcomes = 1, 0

    def number(self, state: Any) -> int:
        """The state's number, which is new if the state is. Won states count down from WON."""
        try:
            if (number := self.numbers.get(state)) is not None:
                return number
        except Exception as error:  # a state's own `__hash__` may raise anything
            fix = "use tuples, frozensets or frozen dataclasses"
            raise InputError(f"state {shown(state)} cannot be hashed; {fix}") from error
        if state in self.won_states or _ask("won", lambda: bool(self._won(state)), state):
            return WON - self.won_states.setdefault(state, len(self.won_states))
        if len(self.states) >= self._most_states:
            cause = f"state {shown(state)} is past the limit of {self._most_states:,} states"
            raise InputError(f"{cause}; keep less in a state, or raise max_states")
        self.numbers[state] = len(self.states)
        self.states.append(state)
        return len(self.states) - 1

    def expand(self, state: Any) -> None:
        """List the state's options and their outcomes."""
        names, options = _ask("moves", lambda: _listed(self._moves(state)), state)
        if not options:
            raise InputError(f"state {shown(state)} has no options; give one, or make it won")
        self.options.append(names)
        self.listing.options.append(len(options))
        for index, outcomes in enumerate(options):
            try:
                self._add(outcomes)
            except InputError as error:
                option = f", option {shown(names[index])}" if names else ""
                message = f"from state {shown(state)}{option}: {error}"
                raise InputError(message) from error.__cause__
        self._most_options = max(self._most_options, len(options))
        self._widest_outcomes += max(self.listing.outcomes[-len(options) :])
        if self._most_options * self._widest_outcomes > MAX_OUTCOMES:
            size = f"states times options times outcomes passes the limit of {MAX_OUTCOMES:,}"
            raise InputError(f"at state {shown(state)}, {size}; merge outcomes or states")

    def _add(self, outcomes: list[Any]) -> None:
        chances, listing = [], self.listing
        for outcome in outcomes:
            if not isinstance(outcome, tuple | list) or not 2 <= len(outcome) <= 3:
                raise InputError(f"{shown(outcome)} is not an outcome; {_FORM}")
            chance = outcome[0]
            if type(chance) not in (Fraction, float):
                chance = _plain_number(chance)
            if chance:
                chances.append(chance)
                listing.targets.append(self.number(outcome[1]))
                listing.costs.append(1 if len(outcome) == 2 else _cost(outcome[2]))
        listing.outcomes.append(len(chances))
        listing.odds.append(self._odds_number(chances))

    def _odds_number(self, chances: list[Any]) -> int:
        # A Fraction is slow to hash, and its two parts are not.
        key = tuple(c if type(c) is float else (c.numerator, c.denominator) for c in chances)
        if (number := self._odds_numbers.get(key)) is None:
            _check_chances(chances)
            number = self._odds_numbers[key] = len(self.odds)
            self.odds.append(tuple(chances))
        return number


def _ask(name: str, call: Callable[[], Answer], state: Any) -> Answer:
    try:
        return call()
    except Exception as error:
        cause = f"{name}({shown(state)}) raised {type(error).__name__}: {error}"
        raise InputError(f"{cause}; make it work for that state") from error


def _listed(given: Any) -> tuple[tuple[Hashable, ...], list[list[Any]]]:
    """The names of the options, if they have any, and the outcomes of each."""
    if isinstance(given, Mapping):
        return tuple(given), [_outcomes(outcomes) for outcomes in given.values()]
    return (), [_outcomes(given)]


def _outcomes(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) else [given]


def _plain_number(chance: Any) -> Fraction | float:
    if isinstance(chance, Rational):
        return Fraction(int(chance.numerator), int(chance.denominator))
    if isinstance(chance, Real | Decimal):
        return float(chance)
    raise InputError(f"{shown(chance)} is not a chance; {_FORM}")


def _cost(turns: Any) -> int:
    if hasattr(turns, "__len__") or turns not in range(MAX_MISSED_TURNS + 1):
        raise InputError(f"a move costs {shown(turns)}; use 0 to {MAX_MISSED_TURNS} whole turns")
    return int(turns)


def _check_chances(chances: list[Any]) -> None:
    for chance in chances:
        if not chance > 0:
            raise InputError(f"an outcome has the chance {chance}; use numbers from 0 to 1")
        if chance < _LEAST_CHANCE:
            raise InputError(f"an outcome's chance is below {_LEAST_CHANCE}; leave it out")
    total = sum(chances)
    is_close = isinstance(total, float) and math.isclose(total, 1, rel_tol=_CHANCE_SUM_TOLERANCE)
    if not (is_close or total == 1):
        raise InputError(f"the chances sum to {total}; make them sum to 1")
