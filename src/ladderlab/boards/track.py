"""A board's `track`, as people type it. `layout.py` places the squares, and needs NumPy."""

import math
from functools import lru_cache
from itertools import combinations
from typing import Any, Literal, cast, get_args

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, suggestion, word

Place = tuple[float, float]
NamedTrack = Literal["rows", "spiral", "ring", "winding"]
Track = NamedTrack | tuple[Place, ...]

MAX_RING, MAX_LISTED = 160, 900
MAX_SPREAD = 60
"""In squares. On a wider board, no number could be read."""


def checked_track(value: Any, squares: int) -> Track:
    """A track's name, or a place for each square from 1."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return _checked_places(value, squares)
    name = "rows" if value is None else word(value)
    if name not in (names := get_args(NamedTrack)):
        fix = suggestion(name, [*names, "a list of [x, y]"])
        raise InputError(f"there is no track {shown(value)}; {fix}", ("track",))
    if name == "ring" and squares > MAX_RING:
        cause = f"a ring of {squares:,} squares is too fine to read"
        raise InputError(f"{cause}; use at most {MAX_RING}, or a spiral", ("track",))
    return cast(NamedTrack, name)


def _checked_places(values: list[Any] | tuple[Any, ...], squares: int) -> tuple[Place, ...]:
    if len(values) != squares:
        cause = f"the track has {len(values):,} places for {squares:,} squares"
        raise InputError(f"{cause}; give one [x, y] for each square from 1", ("track",))
    if squares > MAX_LISTED:
        raise InputError(f"a track lists at most {MAX_LISTED} places; name one", ("track",))
    places = tuple(_checked_place(value, index) for index, value in enumerate(values))
    gap, first, second = closest_two(places)
    spread = max(max(axis) - min(axis) for axis in zip(*places, strict=True))
    if not gap or spread > MAX_SPREAD * gap:
        how = f"under 1/{MAX_SPREAD} of the track's width apart" if gap else "in the same place"
        cause = f"squares {first + 1} and {second + 1} are {how}"
        raise InputError(f"{cause}; move one", ("track", second))
    return places


def _checked_place(value: Any, index: int) -> Place:
    try:
        x, y = map(float, value if isinstance(value, list | tuple) else ())
    except (TypeError, ValueError, OverflowError):
        x = y = math.nan
    if not abs(x) + abs(y) < 1e12 or any(isinstance(part, bool) for part in value):
        cause = f"the place of square {index + 1} is {shown(value)}"
        raise InputError(f"{cause}; give two numbers, as in [3, 0.5]", ("track", index))
    return int(x) if x.is_integer() else x, int(y) if y.is_integer() else y


@lru_cache(8)
def closest_two(places: tuple[Place, ...]) -> tuple[float, int, int]:
    """The side of the largest upright tiles that do not overlap, and the two that then touch."""
    pairs = combinations(enumerate(places), 2)
    gaps = ((max(abs(x - u), abs(y - v)), i, j) for (i, (x, y)), (j, (u, v)) in pairs)
    return min(gaps, default=(1, 0, 0))


def as_written(track: Track) -> str | list[list[float]] | None:
    """As plain values; None for rows, which files and digests leave out."""
    if isinstance(track, tuple):
        return [list(place) for place in track]
    return None if track == "rows" else track
