"""The files that one run asked for. Whatever earlier configs left beside them is not seen."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ladderlab.boards.model import Board
from ladderlab.plot.figures.registry import LEAVES, Entry, entries_in, entry_at
from ladderlab.plot.styling.tables import only_row
from ladderlab.report.findings import Finding
from ladderlab.report.listing import Listing
from ladderlab.workflow.old_results import ONCE_UNSTATED
from ladderlab.workflow.tables import read_table


class Exhibit(NamedTuple):
    """A figure, or the table among the listings that has its name, under a heading of its own."""

    name: str
    title: str
    caption: str
    image: Path | None = None
    """A PNG or a JPEG."""
    pdf: Path | None = None
    """The same figure, for the paper."""


@dataclass(frozen=True)
class Chapter:
    """What a leaf or a user's config adds to the report and the paper."""

    listings: Sequence[Listing] = ()
    exhibits: Sequence[Exhibit] = ()
    findings: Sequence[Finding] = ()
    claims: Sequence[dict[str, Any]] = ()
    parts: Mapping[str, Path] = field(default_factory=dict)
    """Templates, by where the report includes them: "sections", "positions" or "claim"."""
    in_paper: Sequence[str] = ()
    """Listings that the example paper sets beside the designs."""


class Results:
    """Files are named by their path under `root`, such as `boards/store/exact`."""

    def __init__(self, root: Path, files: Iterable[Path], own: Chapter | None = None) -> None:
        self.root = root
        self.tracks: Mapping[str, Any] = {}
        """By board. No table holds them but a designed board's."""
        self.files = list(dict.fromkeys(path.relative_to(root) for path in files))
        self._folders_with: dict[tuple[str, str], list[str]] = defaultdict(list)
        for path in self.files:
            if len(path.parts) == 3 and path.suffix == ".parquet":
                self._folders_with[path.parts[0], path.stem].append(path.parent.name)
        self.table = cache(self._read)
        self._summary = {row["board"]: ONCE_UNSTATED | row for row in self.rows("summary")}
        self.token_boards = [n for n in self.names("boards", "players") if n not in self._summary]
        for name, board in ((name, self.board(name)) for name in self.token_boards):
            rules = board.rules.describe()
            self._summary[name] = {"board": name, "title": board.title, "rules": rules}
        leaves = (import_module(f"ladderlab.{leaf}.report").chapter(self) for leaf in LEAVES)
        self.chapters: list[Chapter] = [*leaves, own or Chapter()]
        self.findings = [finding for chapter in self.chapters for finding in chapter.findings]
        self.exhibits = [exhibit for chapter in self.chapters for exhibit in chapter.exhibits]

    def _read(self, name: str) -> pd.DataFrame:
        return read_table(self.root / f"{name}.parquet")

    def has(self, name: str) -> bool:
        return Path(f"{name}.parquet") in self.files

    def row(self, name: str) -> dict[str, Any]:
        """The values of a table that has one row."""
        return only_row(self.table(name))

    def rows(self, name: str) -> list[dict[str, Any]]:
        """A table's rows, or none if this run did not ask for it."""
        return self.table(name).to_dict("records") if self.has(name) else []

    def names(self, stage: str, table: str) -> list[str]:
        """The folders of a stage that have this table, in the config's order."""
        return list(self._folders_with[stage, table])

    def previews(self, folder: str, place: str = "") -> list[tuple[Entry, Path]]:
        """The figures that lie directly in a folder, or those of them that belong in one place."""
        home = Path("previews", folder)
        found = {
            path.stem: (entry_at(Path(folder, path.stem)), self.root / path)
            for path in self.files
            if path.parent == home
        }
        names = [entry.name for entry in entries_in(place)] if place else list(found)
        return [found[name] for name in names if name in found]

    @property
    def boards(self) -> list[str]:
        """Those that got the whole analysis."""
        return self.names("boards", "exact")

    def board(self, name: str) -> Board:
        described = self.table("summary").attrs["board"].get(name)
        board = Board.from_dict(described) if described else self.board_of(f"boards/{name}/players")
        return replace(board, track=self.tracks.get(name) or board.track)

    def board_of(self, table: str) -> Board:
        return Board.from_dict(self.table(table).attrs["board"])

    def summary(self, name: str) -> dict[str, Any]:
        """A board's row of the summary. A board with no title goes by its name."""
        return self._summary[name] | {"title": self._summary[name]["title"] or name}
