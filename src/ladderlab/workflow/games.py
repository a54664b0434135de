"""The games of a study that are played under policies: models, and boards with choices.

A model's file is only parsed here. It first runs in its own job.
"""

import ast
import itertools
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, suggestion
from ladderlab.base.sources import source_name, syntax_of
from ladderlab.boards.model import Board
from ladderlab.formats.locations import slug
from ladderlab.workflow.config import POLICIES, Config, ModelEntry

MAX_VARIANTS = 10_000
BYTES_A_STATE = 1000  # about what Pig takes, with its states as Python's tuples


class GamePlan(NamedTuple):
    """All that decides one game's tables."""

    given: dict[str, Any]
    """A `board`; or the source name of a `model`, and its `parameters`."""
    policies: tuple[str, ...]
    exact_states: int
    races: int
    is_drawn: bool = False
    """Whether it is a model that gives `coordinates` to draw its policy by."""

    @property
    def sources(self) -> list[str]:
        return [self.given["model"]] if "model" in self.given else []

    @property
    def megabytes(self) -> int:
        """The memory of the largest solve that it may need."""
        return BYTES_A_STATE * self.exact_states // 10**6


def plan_board(board: Board, policies: tuple[str, ...], config: Config) -> GamePlan:
    if policies == ("reply",) or policies.count("reply") > 1:
        fix = "name the other seat's too, as in [reply, random]"
        raise InputError(f"'reply' needs a fixed policy to reply to; {fix}", ("policies",))
    return GamePlan({"board": board.as_dict()}, policies, config.exact_states, config.races)


def plan_models(entry: ModelEntry, path: Path, config: Config) -> Iterator[tuple[str, GamePlan]]:
    """The models that an entry stands for, with their names."""
    if path.suffix != ".py":
        raise InputError(f"{path} is no Python file; name a .py, or list a board under 'boards'")
    defined = _definitions(path)
    _check_names(entry, path, defined)
    if isinstance(game := defined.get("game"), ast.FunctionDef) and not game.decorator_list:
        _check_parameters(entry, path, game.args)
    exact_states = config.exact_states if entry.exact_states is None else entry.exact_states
    how = entry.policies, exact_states, entry.races or config.races, "coordinates" in defined
    for varied in _variants(entry):
        parameters = dict(sorted((entry.parameters | varied).items()))
        given = {"model": source_name(path), "parameters": parameters}
        words = [entry.name or path.stem, *(_in_a_name(pair) for pair in varied.items())]
        yield slug("-".join(words)), GamePlan(given, *how)


def _definitions(path: Path) -> dict[str, ast.AST]:
    """Each name that a module may bind, with the last node that does. `*` stands for any."""
    found: dict[str, ast.AST] = {}
    waiting: list[ast.AST] = [syntax_of(path)]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            found.setdefault(node.name, node)
            continue
        if isinstance(node, ast.alias):
            found.setdefault(node.asname or node.name, node)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            found.setdefault(node.id, node)
        waiting += ast.iter_child_nodes(node)
    return found


def _check_names(entry: ModelEntry, path: Path, defined: dict[str, ast.AST]) -> None:
    if "*" in defined:
        return
    if "game" not in defined:
        fix = "add `def game():`, which returns a ladderlab.Game"
        raise InputError(f"{path} defines no 'game'; {fix}")
    own = [name for name, node in defined.items() if isinstance(node, ast.FunctionDef)]
    for index, policy in enumerate(entry.policies):
        if policy not in (*POLICIES, *defined):
            fix = suggestion(policy, [*POLICIES, *sorted(set(own) - {"game", "coordinates"})])
            raise InputError(f"no policy {shown(policy)} in {path}; {fix}", ("policies", index))


def _check_parameters(entry: ModelEntry, path: Path, takes: ast.arguments) -> None:
    names = [argument.arg for argument in (*takes.args, *takes.kwonlyargs)]
    for key in ("parameters", "vary") if not takes.kwarg else ():
        for name in getattr(entry, key):
            if name not in names:
                fix = suggestion(name, names) if names else "it takes none"
                raise InputError(f"game() in {path} has no parameter '{name}'; {fix}", (key, name))
    defaults = [*[None] * (len(takes.args) - len(takes.defaults)), *takes.defaults]
    for name, default in zip(names, [*defaults, *takes.kw_defaults], strict=False):
        if default is None and name not in entry.parameters | entry.vary:
            raise InputError(f"game() in {path} needs '{name}'; give it under 'parameters'")


def _variants(entry: ModelEntry) -> Iterator[dict[str, Any]]:
    for name, values in entry.vary.items():
        if name in entry.parameters:
            raise InputError(f"'{name}' is under 'parameters' too; keep one", ("vary", name))
        if not values:
            raise InputError(f"'{name}' has no values; list some, as in [20, 50]", ("vary", name))
    if (count := math.prod(map(len, entry.vary.values()))) > MAX_VARIANTS:
        raise InputError(f"this makes {count:,} models; keep to {MAX_VARIANTS:,}", ("vary",))
    for values in itertools.product(*entry.vary.values()):
        yield dict(zip(entry.vary, values, strict=True))


def _in_a_name(value: Any) -> str:
    if isinstance(value, list | tuple | dict):
        return "-".join(map(_in_a_name, value.items() if isinstance(value, dict) else value))
    return str(value).lower() if isinstance(value, bool) else str(value)
