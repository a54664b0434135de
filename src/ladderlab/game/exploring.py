"""Finding every state of a game, by calling the user's functions, and checking what they give."""

import math
from array import array
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import chain, islice
from numbers import Rational, Real
from pickle import PicklingError
from typing import Any, TypeVar

import numpy as np

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown
from ladderlab.base.progress import Progress
from ladderlab.boards.special import MAX_MISSED_TURNS
from ladderlab.game.games import MAX_STATES, Game, ModelError, asked, failure
from ladderlab.game.graph import reached_from
from ladderlab.game.models import Model
from ladderlab.game.options import WON, Explored, Graph, packed
from ladderlab.game.rows import Rows
from ladderlab.game.table import Weights

MAX_OUTCOMES = 100_000_000
"""Of all states and options together."""
MAX_WIDTH = 1_000_000
"""The most outcomes that are read from a generator, which might never stop."""
CHANCE_SUM_TOLERANCE = 1e-9
"""How far from 1 the sum of some floats may be."""
_LEAST_CHANCE = 1e-300
"""Floats cannot hold much less, and would take a move that is possible for one that is not."""
_BETWEEN_CHECKS = 2048
"""States that are found between two looks at the memory."""
_MANY_STATES = 250_000
_BYTES_AN_OUTCOME = 40
"""What the graph and its solver need, once all is found."""
_COST = slice(2, None)
_FORM = "give (chance, next state) or (chance, next state, turns it costs)"

State = TypeVar("State", bound=Hashable)
Outcomes = Iterable[tuple[Any, ...]]


class TooLarge(InputError):
    """A game has too many states to be solved, but can be played."""

    def __init__(self, why: str) -> None:
        play = "analyse_race(game, games=10_000), which takes a ladderlab.Game"
        super().__init__(
            f"{why}; keep less in a state, raise max_states, or simulate it with {play}"
        )
        self.why = why


def explore(
    start: State,
    moves: Callable[[State], Outcomes | Mapping[Any, Outcomes]],
    won: Callable[[State], object],
    *,
    max_states: int | float = MAX_STATES,
) -> Model:
    """Map out one token's game, for `analyse`, `simulate`, `analyse_race` and `solve_choices`.

    `moves(state)` lists `(chance, next state)` or `(chance, next state, turns it costs)`. Where the
    player chooses, it gives `{option: outcomes}`. `won(state)` says whether the game is over.
    """

    def winner(state: State) -> int | None:
        return asked("won", lambda state: 0 if won(state) else None, state)

    game = Game(start, moves, winner, max_states=max_states)
    game._kept["states"] = found = explore_from(game, [start])
    return Model(found)


def model_of(game: Any) -> Any:
    """A `Game` of one seat as a model. Anything else is left as it is."""
    if not isinstance(game, Game):
        return game
    if game.seats > 1:
        raise InputError(f"this game has {game.seats} seats, and not one; use analyse_race")
    return Model(explored(game))


def explored(game: Game, most: float = math.inf) -> Explored:
    """The game's states, which are looked for only once. It raises `TooLarge` past `most`."""
    kept, most = game._kept, min(most, game.max_states)
    tried, why = kept.get("too large", (0, "its states are too many to list"))
    if "states" not in kept and most > tried:
        try:
            found = (game._list_states or partial(explore_from, game, [game.start]))(most)
            kept["states"] = found if game.rounds else _with_turns_that_end(found)
        except TooLarge as refusal:  # which is not kept, since its traceback holds every state
            kept["too large"] = most, (why := refusal.why)
    if "states" not in kept:
        raise TooLarge(why)
    if (count := len(kept["states"].states)) > most:
        raise TooLarge(f"it has {count:,} states, and the limit is {most:,}")
    return kept["states"]


def explore_from(game: Game, starts: Sequence[Any], most: float = math.inf) -> Explored:
    """The game begins at the first of `starts`, and the others are mapped out too."""
    check_start(game, starts[0])
    with Progress("Exploring", unit="states") as progress:
        explorer = _Explorer(game, min(most, game.max_states), progress)
        try:
            for start in starts:
                explorer.number(start)
            explorer.expand_all()
            return explorer.result()
        except MemoryError:
            count, explorer.states, explorer.numbers = len(explorer.states), [], {}
            raise TooLarge(f"memory ran out after {count:,} states") from None


def check_start(game: Game, start: Any) -> None:
    if game._winner_of(start) is not None:
        raise InputError(f"the start {shown(start)} is already won; start before the end")


class Room:
    """The memory that a search may take, with the graph and the solver that follow it."""

    _most_bytes = 0

    def check(self, states: int, outcomes: int) -> None:
        from ladderlab.base.memory import free_memory, used_memory  # small games do without

        if outcomes > MAX_OUTCOMES:
            raise TooLarge(f"after {states:,} states, outcomes pass the limit of {MAX_OUTCOMES:,}")
        self._most_bytes = self._most_bytes or int(0.7 * free_memory()) + used_memory()
        if used_memory() + _BYTES_AN_OUTCOME * outcomes > self._most_bytes:
            raise TooLarge(f"its first {states:,} states nearly fill the memory")


class _Explorer:
    def __init__(self, game: Game, most: float, progress: Progress) -> None:
        self._game, self._most, self._progress = game, most, progress
        self.states: list[Any] = []
        self.numbers: dict[Any, int] = {}
        self._ended: dict[Any, int] = {}
        self._names: list[tuple[Hashable, ...]] = []
        self._winners, self._odds_of, self._reached = array("i"), array("i"), array("i")
        self._odds: list[Weights] = []
        self._odds_numbers: dict[tuple[Any, ...], int] = {}
        """By each outcome's chance and any cost. A Fraction is slow to hash, so is in two parts."""
        self._room = Room()

    def number(self, state: Any) -> int:
        """The state's number, which is new if the state is. Ended ones count down from WON."""
        try:
            if (number := self.numbers.get(state)) is not None:
                return number
        except Exception as error:  # a state's own `__hash__` may raise anything
            fix = "use tuples, frozensets or frozen dataclasses"
            raise InputError(f"state {shown(state)} cannot be hashed; {fix}") from error
        if (winner := asked("winner", self._game.winner, state)) is not None:
            return self._end(state, winner)
        self.numbers[state] = len(self.states)
        self.states.append(state)
        return len(self.states) - 1

    def _end(self, state: Any, winner: Any) -> int:
        if (number := self._ended.setdefault(state, len(self._ended))) == len(self._winners):
            self._winners.append(self._game._as_winner(state, winner))
        return WON - number

    def expand_all(self) -> None:
        """This loop is all that exploring costs, so it calls nothing of ours for a usual option.

        Anything else, such as new chances or a fault, raises here and is done again with checks.
        """
        game, states, numbers, known = self._game, self.states, self.numbers, self._odds_numbers
        winner_of, shared, reached = game.winner, dict[Any, Any](), list[int]()
        last: Any = None
        parts: tuple[float, int] = (0, 1)
        next_check = min(self._most, _BETWEEN_CHECKS)
        for state in states:  # the list grows as it is read
            names, options = options_in(game, state)
            self._names.append(shared.setdefault(names, names))
            for outcomes in options:
                before, key = len(reached), []
                try:
                    for outcome in outcomes:
                        if outcome[0] is not last:
                            last = outcome[0]
                            parts = (last, 1) if type(last) is float else last.as_integer_ratio()
                        key.append(parts + outcome[_COST])
                    odds = known[tuple(key)]
                    for outcome in outcomes:
                        if (number := numbers.get(after := outcome[1])) is None:
                            if (winner := winner_of(after)) is None:
                                number = numbers[after] = len(states)
                                states.append(after)
                            else:
                                number = self._end(after, winner)
                        reached.append(number)
                except MemoryError:
                    raise
                except Exception:
                    last, parts = None, (0, 1)
                    with blamed_on(state, names, list(map(id, options)).index(id(outcomes))):
                        odds, reached[before:] = self._with_checks(outcomes)
                self._odds_of.append(odds)
            if len(states) > next_check or before > 100 * _BETWEEN_CHECKS:
                self._reached.fromlist(reached)
                reached.clear()
                next_check = self._check_size()
        self._reached.fromlist(reached)

    def _with_checks(self, outcomes: Sequence[Any]) -> tuple[int, list[int]]:
        kept = possible_outcomes(outcomes)
        chances = tuple(outcome[0] for outcome in kept)
        parts = ((each, 1) if type(each) is float else each.as_integer_ratio() for each in chances)
        key = tuple(two + outcome[_COST] for two, outcome in zip(parts, kept, strict=True))
        if key not in self._odds_numbers:
            check_chances(chances)
            self._odds_numbers[key] = len(self._odds)
            self._odds.append(chances)
        return self._odds_numbers[key], [self.number(outcome[1]) for outcome in kept]

    def _check_size(self) -> float:
        """Gives the number of states at which to look again."""
        if (count := len(self.states)) > self._most:
            past = shown(self.states[int(self._most)])
            raise TooLarge(f"state {past} is past the limit of {self._most:,} states")
        self._room.check(count, len(self._reached))
        self._progress.update(count - self._progress.done)
        return min(self._most, count + _BETWEEN_CHECKS)

    def result(self) -> Explored:
        game, size = self._game, len(self.states)
        self.numbers.clear()
        mover = np.array(_movers(game, self.states), np.int8)
        options = Rows.of_lengths(np.fromiter(map(len, self._names), np.int32, size).clip(1))
        if size > _MANY_STATES and game.seats == 1 and not any(self._names):
            self._names = np.broadcast_to(np.fromiter([()], object), size)  # type: ignore[assignment]
            with suppress(PicklingError):
                self.states = packed(self.states)  # type: ignore[assignment]
        odds_of, target, winners = (
            np.asarray(each, np.int32) for each in (self._odds_of, self._reached, self._winners)
        )
        odds = Rows.of_lengths(np.array([len(chances) for chances in self._odds]))
        chances = np.fromiter(chain.from_iterable(self._odds), float)
        chances /= odds.each(odds.sums(chances))
        costs = ((*each, 1)[2] for key in self._odds_numbers for each in key)
        cost = odds.take(odds_of, np.fromiter(costs, np.uint8))
        endings = WON - target[ends := np.flatnonzero(target <= WON)]
        target[ends], cost[ends] = (
            size + winners[endings],
            cost[ends].clip(1),
        )  # the last turn counts
        graph = Graph(
            seats=game.seats,
            mover=mover,
            options=options,
            outcomes=odds.subset(odds_of),
            target=target,
            chance=odds.take(odds_of, chances),
            cost=cost,
        )
        found = self.states, self._names, self._ended, winners, endings
        return Explored(game, graph, *found, self._odds, odds_of)


def _movers(game: Game, states: list[Any]) -> list[int]:
    with suppress(Exception):  # they are asked again, with checks
        movers = list(map(game.mover, states)) if game.mover else [0] * len(states)
        if set(map(type, movers)) == {int} and set(movers) <= set(range(game.seats)):
            return movers
    return list(map(game._mover_of, states))


def _with_turns_that_end(found: Explored) -> Explored:
    graph = found.graph
    pays = graph.options.any(graph.outcomes.any(graph.cost > 0))
    if not pays.all():
        moves = graph.under(np.ones(graph.options.size)).matrix[:, : graph.size]
        if not (can_pay := reached_from(moves.T.tocsr(), np.flatnonzero(pays))).all():
            raise endless_turn(found.states[int(can_pay.argmin())])
    return found


# What `moves` gives


def endless_turn(state: Any) -> InputError:
    cause = f"from state {shown(state)}, free moves go on for ever"
    return InputError(f"{cause}; let one of them cost a turn, or end the game")


def options_in(game: Game, state: Any) -> tuple[tuple[Hashable, ...], list[Sequence[Any]]]:
    """The names of a state's options, if they have any, and the outcomes of each, unchecked."""
    try:
        given = game.moves(state)
        if type(given) is list:
            return (), [given]
        if type(given) is not dict and not isinstance(given, Mapping):
            return (), [_listed(given)]
        options = [*given.values()]
        for outcomes in options:
            if type(outcomes) is not list:
                options = list(map(_listed, options))
                break
    except (ModelError, MemoryError):
        raise
    except Exception as error:
        raise failure("moves", state, error) from error
    if not options:
        raise ModelError(f"state {shown(state)} has no options; give one, or make it won")
    return tuple(given), options


def _listed(given: Any) -> list[Any]:
    return list(islice(given, MAX_WIDTH)) if isinstance(given, Iterable) else [given]


@contextmanager
def blamed_on(state: Any, names: Sequence[Hashable], index: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        option = f", option {shown(names[index])}" if names else ""
        raise ModelError(f"from state {shown(state)}{option}: {error}") from error.__cause__


def checked_outcomes(
    state: Any, names: Sequence[Hashable], index: int, outcomes: Sequence[Any]
) -> tuple[list[float], Sequence[Any]]:
    """For a game that is played: an option's possible outcomes, after their chances as floats."""
    try:
        chances = [math.ldexp(o[0], 0) if 2 <= len(o) <= 3 else 0 for o in outcomes]
        if min(chances) > 0 and abs(sum(chances) - 1) <= CHANCE_SUM_TOLERANCE:
            return chances, outcomes
    except (TypeError, ValueError, LookupError):
        pass
    with blamed_on(state, names, index):
        kept = possible_outcomes(outcomes)
        check_chances([outcome[0] for outcome in kept])
    return [float(outcome[0]) for outcome in kept], kept


def possible_outcomes(outcomes: Sequence[Any]) -> list[tuple[Any, ...]]:
    """Those with a chance, as tuples of plain numbers."""
    kept = []
    for outcome in outcomes:
        if not isinstance(outcome, tuple | list) or not 2 <= len(outcome) <= 3:
            raise InputError(f"{shown(outcome)} is not an outcome; {_FORM}")
        chance, after, *cost = outcome
        if type(chance) not in (Fraction, float):
            chance = _plain_number(chance)
        if type(chance) is float and not math.isfinite(chance):
            raise InputError(f"an outcome has the chance {chance}; use numbers from 0 to 1")
        if chance:
            kept.append((chance, after, cost_of(outcome)) if cost else (chance, after))
    return kept


def _plain_number(chance: Any) -> Fraction | float:
    if isinstance(chance, Rational):
        return Fraction(int(chance.numerator), int(chance.denominator))
    if isinstance(chance, Real | Decimal):
        return float(chance)
    raise InputError(f"{shown(chance)} is not a chance; {_FORM}")


def cost_of(outcome: Sequence[Any]) -> int:
    turns = outcome[2] if len(outcome) > 2 else 1
    if hasattr(turns, "__len__") or turns not in range(MAX_MISSED_TURNS + 1):
        raise InputError(f"a move costs {shown(turns)}; use 0 to {MAX_MISSED_TURNS} whole turns")
    return int(turns)


def check_chances(chances: Sequence[Any]) -> None:
    for chance in chances:
        if not chance > 0:
            raise InputError(f"an outcome has the chance {chance}; use numbers from 0 to 1")
        if chance < _LEAST_CHANCE:
            raise InputError(f"an outcome's chance is below {_LEAST_CHANCE}; leave it out")
    total = sum(chances)
    is_close = isinstance(total, float) and math.isclose(total, 1, rel_tol=CHANCE_SUM_TOLERANCE)
    if not (is_close or total == 1):
        raise InputError(f"the chances sum to {total}; make them sum to 1")
