"""Reading a maze: written out, generated from a recipe, or taken from a saved game."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import model_validator

from ladderlab.base.errors import InputError
from ladderlab.base.fields import Schema, Text, Whole, word
from ladderlab.formats.documents import read_document
from ladderlab.pyrat.games import is_saved_game, read_saved_game
from ladderlab.pyrat.maze import Maze, checked_size
from ladderlab.pyrat.maze_generator import Recipe, generate_maze
from ladderlab.pyrat.positions import PLAYERS

# Remarks and recorded answers may travel with a maze. They are not read, so none can sway a result.
_REMARKS = {
    "counts",
    "engine_arguments",
    "neither_pairs_where_rat_cannot_ensure_no_loss",
    "note",
    "rat_can_ensure_no_loss_at_start",
    "symmetric_start",
    "table",
    "turns_table",
    "turns_to_win",
    "verdict",
    "vertices_reachable_from_start",
}
_WRITTEN_OUT = ("adjacency", "cheese", "rat", "python")


class _MazeFile(Schema):
    title: Text = ""
    name: Text = ""
    source: Text = ""
    width: Whole
    height: Whole
    adjacency: Any = None
    cheese: tuple[Whole, ...] | None = None
    rat: Whole | None = None
    python: Whole | None = None
    generate: Recipe | None = None

    @model_validator(mode="after")
    def _written_out_or_generated(self) -> "_MazeFile":
        checked_size(self.width, self.height)
        for key in _WRITTEN_OUT:
            if self.generate and getattr(self, key) is not None and key not in PLAYERS:
                raise InputError(f"both 'generate' and '{key}' are given; keep one", (key,))
            if not self.generate and getattr(self, key) is None:
                raise InputError(f"'{key}' is missing; add it, or use 'generate'", (key,))
        return self


def read_maze(path: str | PathLike[str]) -> Maze:
    """Read a YAML or JSON maze file, or the maze of a game that the PyRat engine saved."""
    if is_saved_game(path := Path(path)):
        return read_saved_game(path).maze
    document = read_document(path)
    with document.blamed():
        file = _MazeFile.parse(_without_remarks(document.data))
    values: dict[str, Any] = {}
    if file.generate:
        with document.blamed("generate"):
            values = generate_maze(file.width, file.height, file.generate).as_dict()
    values |= {key: v for key, v in file if v is not None and key not in ("generate", "name")}
    values["title"] = file.title or file.name or path.stem
    with document.blamed():
        return Maze(**values)


def _without_remarks(data: Any) -> Any:
    if not isinstance(data, Mapping):
        return data
    return {key: value for key, value in data.items() if word(key) not in _REMARKS}
