"""Themes: the colours, font and pictures of a printed board, as a small data file."""

import base64
import io
import os
import unicodedata
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from PIL import Image, ImageColor
from pydantic import BeforeValidator, Field

from ladderlab.base.errors import InputError, Key
from ladderlab.base.fields import Keyword, Listed, Schema, Text, as_whole, shown, suggestion, word
from ladderlab.boards.special import Effects
from ladderlab.formats.documents import read_document
from ladderlab.formats.locations import find_file

THEME_SUFFIXES = (".yaml", ".yml", ".json")
MAX_PICTURE_BYTES = 16 * 2**20
MAX_PICTURE_PIXELS = 40_000_000
_PLACES = ("goal", *Effects.model_fields)


def _colour(value: Any) -> str:
    if value is None:
        raise InputError("the colour is empty; put it in quotes, since # begins a comment")
    try:
        channels = ImageColor.getrgb(unicodedata.normalize("NFKC", value).strip())
    except (ValueError, TypeError):
        channels = (-1, -1, -1)
    if not all(0 <= channel <= 255 for channel in channels):
        raise InputError(f'{shown(value)} is not a colour; write "#2a7f62", or a name such as teal')
    return "#" + bytes(channels).hex()


def _place(value: Any) -> str:
    """A square's number, `goal`, or the name of an effect."""
    if (square := as_whole(value)) is not None and square > 0:
        return str(square)
    if word(value) not in _PLACES:
        fix = f"give its number, or {suggestion(word(value), _PLACES)}"
        raise InputError(f"{shown(value)} names no square; {fix}")
    return word(value)


Colour = Annotated[str, BeforeValidator(_colour)]
Colours = Annotated[tuple[Colour, ...], Listed, Field(min_length=1, max_length=32)]
JumpName = Annotated[Text, Field(max_length=40)]


class SnakeLook(Schema):
    look: Annotated[Literal["banded", "spotted", "plain", "arrow"], Keyword] = "banded"
    name: JumpName = ""
    colours: Colours = ("#d55e00", "#b8430e", "#e07b12")
    markings: Colour = "#fbe3a6"
    outline: Colour = "#4d1c00"
    tongue: Colour = "#a3001b"


class LadderLook(Schema):
    look: Annotated[Literal["rails", "rope", "arrow"], Keyword] = "rails"
    name: JumpName = ""
    colours: Colours = ("#7fc0ea",)
    rungs: Colour = "#cfe8f8"
    outline: Colour = "#0b4770"


class Theme(Schema):
    """`docs/printing.md` says what each key is for. The defaults are the theme `classic`.

    A file names its pictures. Once read, a theme holds them, in Base64, and so stands alone.
    """

    font: Text = ""
    paper: Colour = "#ffffff"
    ink: Colour = "#1f2328"
    lines: Colour = "#b9b4a6"
    squares: Colours = ("#f3ead3", "#fffdf6")
    goal: Colour = "#f8dc7c"
    special: Colour = "#cfe9dc"
    card: Colour = "#fffdf6"
    counters: Colours = (
        *("#0072b2", "#d55e00", "#009e73", "#f0e442"),
        *("#cc79a7", "#56b4e9", "#e69f00", "#5b2a86"),
    )
    corners: Annotated[Literal["square", "round"], Keyword] = "square"
    labels: Annotated[Literal["squares", "key"], Keyword] = "squares"
    snakes: SnakeLook = Field(default_factory=SnakeLook)
    ladders: LadderLook = Field(default_factory=LadderLook)
    background: Text = ""
    pictures: Annotated[
        dict[Annotated[str, BeforeValidator(_place)], Annotated[Text, Field(min_length=1)]],
        BeforeValidator(lambda value: {} if value is None else value),
    ] = Field(default_factory=dict)

    @property
    def is_uncoloured(self) -> bool:
        """Whether special squares are left white, and so the decks and the seats' squares too."""
        return self.special == "#ffffff"

    def counter(self, seat: int) -> str:
        """A seat's colour. The decks take theirs from the far end, as seats -1, -2 and on."""
        if seat < 0 and self.is_uncoloured:
            return self.special
        return self.counters[seat % len(self.counters)]

    @property
    def jump_names(self) -> tuple[str, str]:
        """What the rules call a ladder and a snake."""
        ladder = "forward arrow" if self.ladders.look == "arrow" else "ladder"
        snake = "backward arrow" if self.snakes.look == "arrow" else "snake"
        return self.ladders.name or ladder, self.snakes.name or snake


CLASSIC = Theme()


def read_theme(
    name: str | os.PathLike[str], on_read: Callable[[Path], object] = lambda path: None
) -> Theme:
    """A shipped name or a path. `on_read` is told of each picture, which lies beside the file."""
    path = find_file(os.fspath(name), "themes", THEME_SUFFIXES)

    def held(picture: str, *key: str) -> str:
        on_read(file := path.parent / Path(picture).expanduser())
        return base64.b64encode(_picture_bytes(file, key)).decode()

    document = read_document(path)
    with document.blamed():
        if not isinstance(document.data, Mapping):
            raise InputError("a theme is keys and values; begin with one such as 'paper: ivory'")
        theme = Theme.parse(document.data)
        pictures = {place: held(file, "pictures", place) for place, file in theme.pictures.items()}
        background = theme.background and held(theme.background, "background")
    return theme.model_copy(update={"background": background, "pictures": pictures})


def _picture_bytes(file: Path, key: Key) -> bytes:
    if not file.is_file():
        raise InputError(f"no picture '{file}'; give its path from the theme's folder", key)
    too_large = f"over {MAX_PICTURE_BYTES >> 20} MB or {MAX_PICTURE_PIXELS:,} pixels"
    try:
        if file.stat().st_size > MAX_PICTURE_BYTES:
            raise Image.DecompressionBombError
        content = file.read_bytes()
        with Image.open(io.BytesIO(content), formats=("png", "jpeg", "webp")) as picture:
            if picture.width * picture.height > MAX_PICTURE_PIXELS:
                raise Image.DecompressionBombError
            picture.load()
    except Image.DecompressionBombError:
        raise InputError(f"the picture '{file}' is {too_large}; shrink it", key) from None
    except (OSError, SyntaxError):
        cause = f"'{file}' cannot be read as a picture"
        raise InputError(f"{cause}; save it as PNG, JPEG or WebP", key) from None
    return content
