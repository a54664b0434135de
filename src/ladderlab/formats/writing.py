"""A board as a clean file that reads back whole."""

import json
import os
import re
from pathlib import Path
from typing import Any

import yaml

from ladderlab.base.atomic import write_text
from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown
from ladderlab.boards.model import Board
from ladderlab.boards.track import as_written
from ladderlab.formats.documents import scalar


def write_board(board: Board, path: str | os.PathLike[str]) -> None:
    """Write a board as YAML, or as JSON if the name ends so. `read_board` gives it back whole."""
    if not isinstance(board, Board):
        raise InputError(f"{shown(board)} is not a Board; give the board first, then the path")
    suffix = Path(path).suffix.lower()
    if suffix not in (".yaml", ".yml", ".json"):
        raise InputError(f"{path}: only YAML and JSON hold a whole board; end it in .yaml or .json")
    as_json = json.dumps(_values(board), ensure_ascii=False, indent=1) + "\n"
    write_text(Path(path), as_json if suffix == ".json" else as_yaml(board))


def as_yaml(board: Board) -> str:
    """What was assumed in reading the board is kept in comments."""
    notes = ("".join(filter(str.isprintable, note)) for note in board.assumed)
    dumped = yaml.dump(
        _values(board), Dumper=_Dumper, allow_unicode=True, sort_keys=False, default_flow_style=None
    )
    # The reader takes a bare no-break space for a word processor's slip.
    return "".join(f"# Assumed: {note}\n" for note in notes) + dumped.replace("\xa0", r"\_")


def _values(board: Board) -> dict[str, Any]:
    """Both lists of jumps are always there, so that an empty one is not taken for a lost half."""
    changed = board.rules.model_dump(exclude_defaults=True, mode="json")
    values = {
        "title": board.title,
        "source": board.source,
        "squares": board.squares,
        "goal": board.goal,
        "columns": board.columns,
        "track": as_written(board.track),
        "paths": [list(path) for path in board.paths],
        "ladders": board.ladders,
        "snakes": board.snakes,
        "special": {square: effects.as_dict() for square, effects in board.special.items()},
        "cards": board.as_dict().get("cards"),
        "labels": dict(board.labels),
        "rules": {"finish": board.rules.finish} | changed,
    }
    return {key: value for key, value in values.items() if value or key in ("ladders", "snakes")}


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        """Quote all but plain words: PyYAML leaves `1e3` bare, which YAML 1.2 reads as a number."""
        is_plain = re.fullmatch(r"[\w .,'()-]+", text) and scalar(text) == text
        return self.represent_scalar("tag:yaml.org,2002:str", text, None if is_plain else '"')


_Dumper.add_representer(str, _Dumper.represent_text)
