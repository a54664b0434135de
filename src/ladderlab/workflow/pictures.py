"""The figures and printouts that a config asks for, with their style and theme files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ladderlab.base.errors import InputError
from ladderlab.base.fields import suggestion
from ladderlab.formats.documents import Document
from ladderlab.formats.locations import slug
from ladderlab.plot.artwork.themes import THEME_SUFFIXES, read_theme
from ladderlab.plot.figures.registry import Entry, Group, entries
from ladderlab.plot.printing.forms import MEASURES_OF
from ladderlab.workflow.config import FigureSettings, Printouts

Find = Callable[[str, str, Sequence[str], Path], Path]
"""From a name, the folder of its kind, its suffixes and the config's folder, to a file."""


class FigurePlan:
    """Which figures are made, and in what style."""

    def __init__(
        self, settings: FigureSettings, source: Document, boards: Sequence[str], find: Find
    ) -> None:
        self._only, offered = settings.only, sorted({entry.chosen_as for entry in entries()})
        with source.blamed("figures", "only"):
            for name in self._only or ():
                if name not in offered:
                    raise InputError(f"no figure '{name}'; {suggestion(name, offered)}")
        with source.blamed("figures", "boards"):
            self.boards = (
                list(boards) if settings.boards is None else _known(settings.boards, boards)
            )
        self.style = settings.model_dump(exclude={"only", "boards", "style"})
        """The arguments of `use_style`."""
        if settings.style:
            self.style["style"] = _read_style(settings.style, source, find)

    def chosen(self, group: Group) -> list[Entry]:
        """Those of a rule's figures that are to be made."""
        listed = group.figures.values()
        if self._only is None:
            return [entry for entry in listed if not entry.on_request]
        return [entry for entry in listed if entry.chosen_as in self._only]


def _read_style(name: str, source: Document, find: Find) -> dict[str, str]:
    from ladderlab.plot.styling.style_files import (  # slow to import
        MATPLOTLIB_STYLES,
        read_style,
    )

    with source.blamed("figures", "style"):
        try:
            path = find(name, "styles", (".mplstyle",), Path(source.source).parent)
        except InputError:
            if not (path := MATPLOTLIB_STYLES / f"{name}.mplstyle").is_file():
                raise
    return read_style(path)


class Printout(NamedTuple):
    board: str
    theme: str
    form: str


class PrintPlan:
    """The theme of every board's usual printouts, and each further printout with its measures."""

    def __init__(
        self, theme: str, source: Document, find: Find, note: Callable[[Path], None]
    ) -> None:
        self._find, self._note, self._paths = find, note, dict[str, Path]()
        self.themes: dict[str, dict[str, Any]] = {}
        self.measures: dict[Printout, dict[str, Any]] = {}
        self.usual_theme = self._add_theme(theme, source, ("theme",))

    def add(
        self, asked: Iterable[Printouts], boards: Sequence[str], source: Document, *key: str | int
    ) -> None:
        """Plan the items under a key of the config, each for some of `boards`."""
        for index, item in enumerate(asked):
            place = (*key, index)
            themes = [self._add_theme(name, source, (*place, "themes")) for name in item.themes]
            with source.blamed(*place):
                for printout, measures in _each(item, boards, themes or [self.usual_theme]):
                    if self.measures.setdefault(printout, measures) != measures:
                        twice = f"{'/'.join(printout)}.pdf is asked for with two sets of measures"
                        raise InputError(f"{twice}; keep one")

    def _add_theme(self, name: str, source: Document, key: Sequence[str | int]) -> str:
        with source.blamed(*key):
            path = self._find(name, "themes", THEME_SUFFIXES, Path(source.source).parent)
            if not self._paths.setdefault(short := slug(path.stem), path).samefile(path):
                raise InputError(f"two themes are called '{short}'; rename one")
        if short not in self.themes:
            self.themes[short] = read_theme(path, self._note).model_dump(mode="json")
        return short


def _each(
    item: Printouts, boards: Sequence[str], themes: Sequence[str]
) -> Iterator[tuple[Printout, dict[str, Any]]]:
    for board in _known(item.boards, boards) or boards:
        for theme in themes:
            for form in item.forms:
                used = set(MEASURES_OF.get(form, ()))
                yield Printout(board, theme, form), item.model_dump(include=used)


def _known(names: Iterable[str], boards: Sequence[str]) -> list[str]:
    for name in names:
        if slug(name) not in boards:
            fix = suggestion(name, boards) if boards else "add it to 'boards'"
            raise InputError(f"this run analyses no board '{name}'; {fix}")
    return list(dict.fromkeys(map(slug, names)))
