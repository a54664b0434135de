"""Games written in Python: `Game`, `Deck`, and the files that hold them. Nothing here explores."""

import inspect
import re
import sys
import traceback
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from importlib import invalidate_caches
from numbers import Integral
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, NamedTuple

from ladderlab.base.errors import InputError
from ladderlab.base.fields import as_whole, shown, suggestion
from ladderlab.boards.model import Board
from ladderlab.formats.locations import find_file

MAX_STATES = 2_000_000
MAX_SEATS = 100
POLICIES = ("best", "reply", "greedy", "random")
_INDENTED_IMPORT = re.compile(rb"^[ \t]+(from|import) ", re.MULTILINE)


class ModelError(InputError):
    """A fault in a game's own functions. Its message is whole, so others pass it on as it is."""


class Draw(Enum):
    NOBODY = "nobody"


NOBODY = Draw.NOBODY
"""What `winner` gives for a game that is over with no winner."""


class BoardState(NamedTuple):
    """What a policy sees of a board."""

    tokens: tuple[tuple[int, ...], ...]
    """By seat: the squares of its tokens, from the lowest."""
    seat: int
    roll: int | None
    """None while a die is to be picked."""


class Game:
    """A game of chance and choice for one seat or several. Making it explores nothing.

    `moves(state)` lists outcomes, each `(chance, next state)` or `(chance, next state, turns it
    costs)`; where the mover chooses, it gives `{option: outcomes}`. `winner(state)` is None while
    the game goes on, and then a seat from 0 or `NOBODY`. `mover(state)` is the seat to move, and
    `progress(state)` has a number for each seat, of which the highest leads. A game with more than
    `max_states` states is played, and not solved.
    """

    board: Board | None = None
    """The one that it was made from, if any."""
    rounds = False
    """Whether the seats take turns in order, as on a board."""
    _list_states: Callable[[float], Any] | None = None
    """A quicker way than calling `moves` to explore up to so many states, if it has one."""

    def __init__(
        self,
        start: Hashable,
        moves: Callable[[Any], Any],
        winner: Callable[[Any], Any],
        *,
        seats: int = 1,
        mover: Callable[[Any], int] | None = None,
        progress: Callable[[Any], Any] | None = None,
        max_states: int | float = MAX_STATES,
    ) -> None:
        self.start, self.moves, self.winner = start, moves, winner
        self.mover, self.progress = mover, progress
        self.seats = _count("seats", seats, 1, MAX_SEATS)
        self.max_states = _count("max_states", max_states, 0, 2**31 - MAX_SEATS - 2)
        for name in ("moves", "winner", "mover", "progress"):
            given = getattr(self, name)
            if not (callable(given) or (given is None and name in ("mover", "progress"))):
                raise InputError(f"{name} is {shown(given)}; give a function of the state")
        if self.seats > 1 and mover is None:
            raise InputError(f"a game of {seats} seats has no mover; give the seat that is to move")
        self._kept: dict[str, Any] = {}
        """Its states and its best play, once they have been asked for."""

    def __repr__(self) -> str:
        return f"<Game of {self.seats} seat{'s' * (self.seats > 1)} from {shown(self.start)}>"

    # The user's functions, with their answers checked

    def _winner_of(self, state: Any) -> int | None:
        """As `winner`, with NOBODY as the number after the last seat."""
        winner = asked("winner", self.winner, state)
        return None if winner is None else self._as_winner(state, winner)

    def _as_winner(self, state: Any, winner: Any) -> int:
        if winner is NOBODY:
            return self.seats
        return self._seat("winner", state, winner, ", ladderlab.NOBODY, or None while it goes on")

    def _mover_of(self, state: Any) -> int:
        return self._seat("mover", state, asked("mover", self.mover, state)) if self.mover else 0

    def _seat(self, name: str, state: Any, seat: Any, others: str = "") -> int:
        if type(seat) is int and 0 <= seat < self.seats:
            return seat
        if (
            isinstance(seat, bool)
            or not isinstance(seat, Integral)
            or seat not in range(self.seats)
        ):
            seats = f"a seat from 0 to {self.seats - 1}" if self.seats > 1 else "the seat 0"
            raise ModelError(f"{name}({shown(state)}) is {shown(seat)}; give {seats}{others}")
        return int(seat)

    def _progress_of(self, state: Any) -> list[float]:
        assert self.progress
        given = asked("progress", self.progress, state)
        try:
            values = list(map(float, given)) if hasattr(given, "__iter__") else [float(given)]
        except (TypeError, ValueError):
            values = []
        if len(values) != self.seats or not abs(sum(values)) < float("inf"):
            fix = f"give a number for each of the {self.seats} seats"
            raise ModelError(f"progress({shown(state)}) is {shown(given)}; {fix}")
        return values

    # What a board's game does differently

    def seen(self, state: Any) -> Any:
        """The state as a policy's function sees it."""
        return state

    def is_roll(self, state: Any, after: Any) -> bool:
        """Whether a move takes the time of a roll."""
        return True

    def own_part(self, state: Any) -> Hashable:
        """The mover's part of a state, if its move neither reads nor changes the rest; or None."""
        return None

    def with_own_part(self, state: Any, after: Any) -> Any:
        """`state`, after the move that took another with the same `own_part` to `after`."""
        raise NotImplementedError


def asked(name: str, function: Callable[..., Any], state: Any, *more: Any) -> Any:
    """A user's function's answer for a state."""
    try:
        return function(state, *more)
    except (ModelError, MemoryError):
        raise
    except Exception as error:
        raise failure(name, state, error) from error


def failure(name: str, state: Any, error: Exception) -> InputError:
    cause = f"{name}({shown(state)}) raised {type(error).__name__}: {error}"
    return ModelError(f"{cause}; make it work for that state")


def _count(name: str, given: Any, least: int, most: int) -> int:
    if (count := as_whole(given)) is None or not least <= count <= most:
        raise InputError(f"{name} is {shown(given)}; use a whole number from {least} to {most:,}")
    return count


_share = lru_cache(4096)(Fraction)


class Deck:
    """Cards that are not put back, as `{card: count}`. It is hashable, so a state can hold it."""

    __slots__ = ("_full", "_left")

    def __init__(self, cards: Mapping[Any, int]) -> None:
        if not isinstance(cards, Mapping):
            raise InputError(f"a deck is {shown(cards)}; give {{card: count}}")
        counts = {
            card: _count(f"the count of {shown(card)}", count, 0, 10**9)
            for card, count in cards.items()
        }
        self._full = {card: count for card, count in counts.items() if count}
        self._left = tuple(self._full.values())
        if not self._left:
            raise InputError("a deck has no cards; give {card: count}")

    def draws(self) -> list[tuple[Fraction, Any, "Deck"]]:
        """Each `(chance, card, rest)`. After the last card, the rest is the full deck again."""
        draws, left, size = [], list(self._left), len(self)
        for place, (card, count) in enumerate(zip(self._full, self._left, strict=True)):
            if count:
                rest, left[place] = object.__new__(Deck), count - 1
                rest._full = self._full
                rest._left = tuple(left if size > 1 else self._full.values())
                draws.append((_share(count, size), card, rest))
                left[place] = count
        return draws

    @property
    def cards(self) -> dict[Any, int]:
        """The cards that are left."""
        return {card: count for card, count in zip(self._full, self._left, strict=True) if count}

    def __len__(self) -> int:
        return sum(self._left)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Deck):
            return NotImplemented
        if self._full is other._full:
            return self._left == other._left
        return self._full == other._full and self.cards == other.cards

    def __hash__(self) -> int:
        return hash(frozenset(zip(self._full, self._left, strict=True)))  # in any order of cards

    def __repr__(self) -> str:
        return f"Deck({self.cards})"


# Model files


def find_model(name: str | Path, near: Path = Path()) -> Path:
    """A path, or a name in `config/models`, the user's or the shipped one."""
    return find_file(str(name), "models", (".py",), near)


def read_model(name: str | Path, /, **parameters: Any) -> Game:
    """Run a Python file, by its path or a shipped name, and give its `game(**parameters)`."""
    return ModelFile(find_model(name)).game(**parameters)


class ModelFile:
    """A Python file that defines `game(**parameters)`, and any policies. Making this runs it."""

    _current: ClassVar["ModelFile | None"] = None
    """The one whose folder ends `sys.path`, for imports inside functions."""

    def __init__(self, path: Path) -> None:
        self.path, self._folder = path, path.resolve().parent
        self._known, self._neighbours = set[str](), dict[str, ModuleType]()
        self._may_import, self._policies = False, dict[int, Any]()
        self.module = module = ModuleType(f"ladderlab_model_{path.stem}")
        module.__file__, sys.modules[module.__name__] = str(path), module  # dataclasses look there
        with self._running():
            self._may_import = bool(_INDENTED_IMPORT.search(source := path.read_bytes()))
            exec(compile(source, str(path), "exec"), vars(module))
        if not callable(getattr(module, "game", None)):
            raise InputError(f"{path}: no function 'game'; define one that gives a ladderlab.Game")

    def game(self, /, **parameters: Any) -> Game:
        known = inspect.signature(self.module.game).parameters
        if not any(each.kind is each.VAR_KEYWORD for each in known.values()):
            for name in parameters.keys() - known.keys():
                fix = suggestion(name, known) if known else "it takes none"
                raise InputError(f"{self.path}: game has no parameter {shown(name)}; {fix}")
        with self._running():
            game = self.module.game(**parameters)
        game = getattr(game, "_game", game)  # that of a model from `explore`
        if not isinstance(game, Game):
            raise InputError(f"{self.path}: game gave {shown(game)}; return a ladderlab.Game")
        for name in ("moves", "winner", "mover", "progress"):
            setattr(game, name, self._own(getattr(game, name)))
        return game

    def policy(self, name: str) -> str | Callable[[Any, Any], Any]:
        """A built-in policy's name as it is, or else the file's function."""
        if name in POLICIES:
            return name
        if name == "game" or not callable(found := getattr(self.module, name, None)):
            own = [key for key, value in vars(self.module).items() if inspect.isfunction(value)]
            fix = suggestion(name, [*POLICIES, *(key for key in own if key != "game")])
            raise InputError(f"{self.path}: no policy is called {shown(name)}; {fix}")
        return self._policies.setdefault(id(found), self._own(found))

    def _own(self, function: Any) -> Any:
        """The function, with this file's neighbours for its imports and not another file's."""

        def with_own_neighbours(*arguments: Any) -> Any:
            if ModelFile._current is not self:
                self._make_current()
            return function(*arguments)

        with_own_neighbours.__name__ = getattr(function, "__name__", type(function).__name__)
        return with_own_neighbours if function and self._may_import else function

    def _make_current(self) -> None:
        if (last := ModelFile._current) and last._known and str(last._folder) in sys.path:
            sys.path.remove(str(last._folder))
            last._neighbours = last._forgotten(last._known)
        ModelFile._current, self._known = self, set()
        if self._folder not in (
            Path(entry).resolve() for entry in sys.path
        ):  # else it is the user's
            self._known = set(sys.modules)
            sys.modules.update(self._neighbours | sys.modules)
            sys.path.append(str(self._folder))

    def _forgotten(self, known: set[str]) -> dict[str, ModuleType]:
        """Those of its neighbours that are not `known`, taken out of `sys.modules`."""

        def is_neighbour(name: str) -> bool:
            own = getattr(sys.modules[name], "__dict__", {})  # asking a lazy module would load it
            place, file = str(self._folder.joinpath(*name.split("."))), own.get("__file__") or ""
            return file.startswith(f"{place}.") or place in (own.get("__path__") or ())

        names = list(filter(is_neighbour, set(sys.modules) - known))
        return {name: sys.modules.pop(name) for name in names}

    @contextmanager
    def _running(self) -> Iterator[None]:
        """Run the file's code as Python runs a script, and blame any error on its line.

        Its neighbours are forgotten afterwards and leave no bytecode, so an edit is never missed.
        """
        self._make_current()
        folder, known = str(self._folder), set(sys.modules)
        sys.path.insert(0, folder)
        wrote_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        invalidate_caches()
        try:
            yield
        except (Exception, SystemExit) as error:
            raise self._blamed(error) from error
        finally:
            sys.dont_write_bytecode = wrote_none
            sys.path.remove(folder)
            self._may_import |= bool(self._forgotten(known))

    def _blamed(self, error: BaseException) -> InputError:
        if isinstance(error, SyntaxError):
            place = f"{error.filename or self.path}:{error.lineno or 1}"
            return InputError(f"{place}: {error.msg}; write it as Python")
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f":{frame.lineno}" for frame in frames if frame.filename == str(self.path)]
        cause = f"{type(error).__name__}: {error}; mend the model, or its parameters"
        place = f"{self.path}{''.join(lines[-1:])}"
        return InputError(f"{place}: {error if isinstance(error, InputError) else cause}")
