"""The shipped models, which a claim may name for a board. `docs/models.md` has their rules."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Annotated, Any

from pydantic import Field

from ladderlab.base.errors import InputError
from ladderlab.base.fields import Schema, Whole, shown, suggestion

Outcomes = list[tuple[Any, ...]]
Arguments = tuple[int, Callable[[int], Any], Callable[[int], bool]]


class ShippedModel(Schema):
    """A game's settings, and the three arguments of `explore`."""

    name: str

    @property
    @abstractmethod
    def arguments(self) -> Arguments: ...

    def describe(self) -> str:
        return f"model {self.name}"


class CherryO(ShippedModel):
    @property
    def arguments(self) -> Arguments:
        return 0, self._spin, lambda cherries: cherries >= 10

    def _spin(self, cherries: int) -> Outcomes:
        after = [*(cherries + picked for picked in (1, 2, 3, 4)), *[max(cherries - 2, 0)] * 2, 0]
        return [(Fraction(1, 7), state) for state in after]


_CASTLE, _COLOURS = 134, 6
_PICTURES, _BRIDGES, _STICKY = (9, 18, 43, 75, 96, 104), {5: 59, 34: 47}, (48, 86, 121)
_COLOURED = [square for square in range(1, _CASTLE + 1) if square not in _PICTURES]
_CARDS_OF_A_COLOUR = {1: 8, 2: 2}
"""Singles and doubles."""
_DECK = _COLOURS * sum(_CARDS_OF_A_COLOUR.values()) + len(_PICTURES)


class CandyLand(ShippedModel):
    @property
    def arguments(self) -> Arguments:
        return 0, self._draw, lambda square: square == _CASTLE

    def _draw(self, square: int) -> Outcomes:
        stuck = square in _STICKY
        outcomes = [(Fraction(1, _DECK), square if stuck else picture) for picture in _PICTURES]
        for colour in range(_COLOURS):
            track = _COLOURED[colour::_COLOURS]
            ahead = [*(later for later in track if later > square), _CASTLE, _CASTLE]
            for steps, cards in _CARDS_OF_A_COLOUR.items():
                end = _BRIDGES.get(ahead[steps - 1], ahead[steps - 1])
                moves = square in track or not stuck
                outcomes.append((Fraction(cards, _DECK), end if moves else square))
        return outcomes


_FORK, _FAST_LANE, _SLOW_LANE_END, _FINISH = 3, 11, 10, 15
_RESTART, _PENALTY, _PRISON, _GAMBLE = 1, 2, 3, 4
_TRAP_CHANCE_BY_DIE = {1: Fraction(0), 2: Fraction(1, 2), 3: Fraction(1)}
"""Die n has the faces 0 to n."""
_Trap = Annotated[Whole, Field(ge=0, le=_GAMBLE)]
_Layout = Annotated[tuple[_Trap, ...], Field(min_length=_FINISH, max_length=_FINISH)]


class ForkedBoard(ShippedModel):
    layout: _Layout = (0,) * _FINISH
    """The trap on each square from 1."""
    circle: bool = False
    """Whether a move must end on the finish, and otherwise goes round to square 1."""

    @property
    def arguments(self) -> Arguments:
        def moves(square: int) -> dict[int, Outcomes]:
            return {die: self._roll(square, die) for die in _TRAP_CHANCE_BY_DIE}

        return 1, moves, lambda square: square == _FINISH

    def describe(self) -> str:
        finish = "exact finish" if self.circle else "overshoot"
        return f"{super().describe()}, traps {''.join(map(str, self.layout))}, {finish}"

    def _roll(self, square: int, die: int) -> Outcomes:
        outcomes, springs = list[tuple[Any, ...]](), _TRAP_CHANCE_BY_DIE[die]
        for roll in range(die + 1):
            for fast in (False, True):
                end, chance = self._walk(square, roll, fast), Fraction(1, 2 * (die + 1))
                outcomes.append((chance * (1 - springs), end))
                outcomes += [(chance * springs * share, *rest) for share, *rest in self._trap(end)]
        return outcomes

    def _walk(self, square: int, roll: int, fast: bool) -> int:
        for step in range(roll):
            if square == _FINISH:
                square = 1 if self.circle else _FINISH
            elif square == _FORK and fast and step == 0:
                square = _FAST_LANE
            else:
                square = _FINISH if square == _SLOW_LANE_END else square + 1
        return square

    def _trap(self, square: int) -> Outcomes:
        trap = self.layout[square - 1] if square != _FINISH else 0
        if trap == _GAMBLE:
            return [(Fraction(1, _FINISH), anywhere) for anywhere in range(1, _FINISH + 1)]
        if trap == _PENALTY:
            for _ in range(3):
                square = _FORK if square == _FAST_LANE else max(square - 1, 1)
        return [(1, 1 if trap == _RESTART else square, 2 if trap == _PRISON else 1)]


MODELS: dict[str, type[ShippedModel]] = {
    "candy-land": CandyLand,
    "hi-ho-cherry-o": CherryO,
    "forked-board": ForkedBoard,
}


def shipped_model(given: Any) -> ShippedModel:
    """A model by its name, or by a mapping with its `name` and settings."""
    settings = given if isinstance(given, Mapping) else {"name": given}
    if not isinstance(name := settings.get("name"), str) or name not in MODELS:
        raise InputError(
            f"no model is called {shown(name)}; {suggestion(name, MODELS)}", ("model",)
        )
    try:
        return MODELS[name].parse(settings)
    except InputError as error:
        raise InputError(str(error), ("model", *error.key)) from None
