"""Reading a maze: written out, generated from a recipe, or taken from a saved game."""

import ast
import warnings
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import model_validator

from ladderlab.base.errors import InputError, Key
from ladderlab.base.fields import Keyword, Schema, Text, Whole, word
from ladderlab.formats.documents import Document, read_document
from ladderlab.formats.text import read_text
from ladderlab.pyrat.maze import Maze, checked_size
from ladderlab.pyrat.maze_generator import Recipe, generate_maze
from ladderlab.pyrat.positions import MAX_TURNS, PLAYERS, STAY, Game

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


# A game that the engine saved is a Python script, which is parsed and never run.

MAX_SAVE_CHARACTERS = 4_000_000
_FIX = "use the file as the engine wrote it, with save_game=True"
_NAMES = ("game_config", "player_descriptions")


class _Player(Schema):
    name: Text
    skin: Annotated[str, Keyword] = ""
    team: Text
    location: Whole
    actions: tuple[Annotated[Literal["nothing", "north", "south", "east", "west"], Keyword], ...]


class _Setting(Schema):
    fixed_maze: dict[Whole, dict[Whole, Whole]]
    fixed_cheese: tuple[Whole, ...]


class _Save(Schema):
    game_config: _Setting
    player_descriptions: tuple[_Player, ...]


def is_saved_game(path: Path) -> bool:
    return path.suffix.lower() == ".py"


def read_saved_game(path: Path) -> Game:
    """Replay a saved game. The rat is the first player, unless their skins say otherwise."""
    document = _assignments(path)
    with document.blamed():
        save = _Save.parse(_without_display_settings(document.data))
        rat, python = _rat_and_python(save.player_descriptions)
    with document.blamed("game_config"):
        mazes = list(_possible_mazes(save.game_config, rat.location, python.location))
    for maze, *scripts in product(mazes, _possible_moves(rat), _possible_moves(python)):
        if game := _replay(replace(maze, title=f"{rat.name} against {python.name}"), *scripts):
            return game
    problem = f"the actions do not make one whole game of at most {MAX_TURNS:,} turns"
    raise InputError(f"{document.place(('player_descriptions',))}: {problem}; {_FIX}")


def _assignments(path: Path) -> Document:
    """The values that the script gives to the two names that hold the game."""
    values: dict[str, Any] = {}
    lines: dict[Key, int] = {}
    for node in ast.walk(_syntax_tree(path)):
        match node:
            case ast.Assign(targets=[ast.Name(id=name)]) if name in _NAMES:
                place = f"{path}, line {node.lineno}"
                if name in values:
                    raise InputError(f"{place}: {name} is set twice; keep one")
                try:
                    values[name] = ast.literal_eval(_NamesAsText().visit(node.value))
                except (ValueError, TypeError, RecursionError):
                    raise InputError(f"{place}: {name} is not plain data; {_FIX}") from None
                lines[name,] = node.lineno
    if missing := [name for name in _NAMES if name not in values]:
        raise InputError(f"{path}: not a saved game, as it does not set {missing[0]}; {_FIX}")
    return Document(str(path), values, lines)


def _syntax_tree(path: Path) -> ast.Module:
    if len(text := read_text(path)) > MAX_SAVE_CHARACTERS:
        raise InputError(f"{path}: over {MAX_SAVE_CHARACTERS:,} characters; save a shorter game")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}; {_FIX}") from None
    except (RecursionError, MemoryError, ValueError):
        raise InputError(f"{path}: nested too deeply to read; {_FIX}") from None


class _NamesAsText(ast.NodeTransformer):
    """Turns `Action.NORTH` into `"NORTH"`, so that the data can be read as a literal."""

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        return ast.Constant(node.attr) if isinstance(node.value, ast.Name) else node


def _without_display_settings(values: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(config := values["game_config"], dict):
        return values
    return values | {"game_config": {k: config[k] for k in _Setting.model_fields if k in config}}


def _rat_and_python(players: Sequence[_Player]) -> tuple[_Player, _Player]:
    if len(players) != 2 or players[0].team == players[1].team:
        fix = "save a game between two players with different team names"
        raise InputError(f"this is not one player against another; {fix}", ("player_descriptions",))
    first, second = players
    swapped = first.skin != "rat" and (first.skin == "python" or second.skin == "rat")
    return (second, first) if swapped and first.skin != second.skin else (first, second)


def _possible_mazes(setting: _Setting, rat: int, python: int) -> Iterator[Maze]:
    """A save has no width: it is the widest gap of a passage, unless the maze is a single row."""
    passages = setting.fixed_maze
    gap = max((abs(a - b) for a in passages for b in passages[a]), default=1) or 1
    cells = max(passages, default=0) + 1
    for width in [gap, cells] if gap == 1 else [gap]:
        yield Maze(width, -(-cells // width), passages, setting.fixed_cheese, rat, python)


def _possible_moves(player: _Player) -> list[list[str]]:
    """The engine records one idle action too many for a player that was late preparing."""
    moves = [STAY if action == "nothing" else action for action in player.actions]
    return [moves, moves[1:]] if moves[:1] == [STAY] else [moves]


def _replay(maze: Maze, *scripts: list[str]) -> Game | None:
    """The game, if the moves run out just as it ends. A turn in mud uses no move."""
    game, (rat, python) = Game(maze), map(deque, scripts)
    while not (now := game.positions[-1]).over and len(game.moves) < MAX_TURNS:
        try:
            rat_move = STAY if now.rat.wait else rat.popleft()
            python_move = STAY if now.python.wait else python.popleft()
        except IndexError:
            return None
        game.play(rat_move, python_move)
    return game if now.over and not rat and not python else None
