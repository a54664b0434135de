"""The games of a study that are played under policies: models, and boards with choices.

A model's file is only parsed here. It first runs in its own job.
"""

import ast
import itertools
import math
from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown, suggestion
from ladderlab.base.sources import source_name, syntax_of
from ladderlab.boards.model import Board
from ladderlab.boards.paths import LayerName, layers_after, solve_size
from ladderlab.formats.locations import slug
from ladderlab.game.games import POLICIES
from ladderlab.workflow.config import Config, ModelEntry
from ladderlab.workflow.store import layer_file

MAX_VARIANTS = 10_000
POSITIONS_WORTH_A_JOB = 1_000_000
"""A second or two. Each job that needs a smaller layer solves it, and gets the same digits."""
BYTES_A_STATE = 1000  # about what Pig takes, with its states as Python's tuples


class GamePlan(NamedTuple):
    """All that decides one game's tables."""

    given: dict[str, Any]
    """A `board`; or the source name of a `model`, and its `parameters`."""
    policies: tuple[str, ...]
    exact_states: int
    races: int | None
    """None for as many as the library plays by default."""
    is_drawn: bool = False
    """Whether it is a model that gives `coordinates` to draw its policy by."""
    solve: "SolvePlan | None" = None
    refusal: str = ""
    """For several tokens: a solve that is large enough to be stored, or why there is none."""

    @property
    def layers(self) -> list[Path]:
        return list(self.solve.files.values()) if self.solve else []

    @property
    def sources(self) -> list[str]:
        return [self.given["model"]] if "model" in self.given else []

    @property
    def megabytes(self) -> int:
        """The memory of the largest solve that it may need."""
        stored = 12 * self.solve.size.total if self.solve else 0
        return (BYTES_A_STATE * self.exact_states + stored) // 10**6


class SolvePlan:
    """Best play with several tokens. A layer is a file and a job if it is large, or needs one."""

    def __init__(self, board: Board) -> None:
        self.board, self.size, self.files = board, solve_size(board), dict[LayerName, Path]()
        for name, positions in self.size.positions.items():
            if positions >= POSITIONS_WORTH_A_JOB or self.needs(name):
                self.files[name] = layer_file(board, name)

    def needs(self, name: LayerName) -> list[Path]:
        after = layers_after(name, self.board.rules.tokens)
        return [self.files[later] for later in after if later in self.files]


def plan_board(board: Board, policies: tuple[str, ...], config: Config) -> GamePlan:
    if policies == ("reply",) or policies.count("reply") > 1:
        fix = "name the other seat's too, as in [reply, random]"
        raise InputError(f"'reply' needs a fixed policy to reply to; {fix}", ("policies",))
    plan = GamePlan({"board": board.as_dict()}, policies, config.exact_states, config.races)
    if not board.several_tokens or len(board.paths) == 1:
        return plan
    solve = SolvePlan(board)
    if (total := solve.size.total) > config.solve_positions:
        limit = f"solve_positions is {config.solve_positions:.2g}"
        return plan._replace(refusal=f"it has {total:.2g} positions, and {limit}")
    if solve.files and policies and "best" not in policies:
        return plan._replace(refusal=f"it has {total:.2g} positions, and no seat's policy is best")
    return plan._replace(solve=solve) if solve.files else plan


def plan_models(entry: ModelEntry, path: Path, config: Config) -> Iterator[tuple[str, GamePlan]]:
    """The models that an entry stands for, with their names."""
    defined = _definitions(path)
    _check_policies(entry.policies, path, defined)
    for key in ("parameters", "vary"):
        check_model(path, getattr(entry, key), key, entry.parameters | entry.vary)
    exact_states = config.exact_states if entry.exact_states is None else entry.exact_states
    races = entry.races or (config.races if "races" in config.model_fields_set else None)
    how = entry.policies, exact_states, races, "coordinates" in defined
    for varied in _variants(entry):
        parameters = dict(sorted((entry.parameters | varied).items()))
        given = {"model": source_name(path), "parameters": parameters}
        words = [entry.name or path.stem, *(_in_a_name(pair) for pair in varied.items())]
        yield slug("-".join(words)), GamePlan(given, *how)


def _definitions(path: Path) -> dict[str, ast.AST]:
    """Each name that a module may bind, with the last node that does. `*` stands for any."""
    if path.suffix != ".py":
        raise InputError(f"{path} is no Python file; name a .py, or list a board under 'boards'")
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


def _check_policies(policies: Sequence[str], path: Path, defined: dict[str, ast.AST]) -> None:
    functions = {name for name, node in defined.items() if isinstance(node, ast.FunctionDef)}
    for index, policy in enumerate(policies):
        if policy not in (*POLICIES, *defined) and "*" not in defined:
            fix = suggestion(policy, [*POLICIES, *sorted(functions - {"game", "coordinates"})])
            raise InputError(f"no policy {shown(policy)} in {path}; {fix}", ("policies", index))


def check_model(path: Path, names: Iterable[str], key: str, given: Container[str]) -> None:
    """Its `game` must take the `names` under this key, and need none but those that are `given`."""
    defined = _definitions(path)
    if not defined.keys() & {"game", "*"}:
        fix = "add `def game():`, which returns a ladderlab.Game"
        raise InputError(f"{path} defines no 'game'; {fix}")
    if not isinstance(game := defined.get("game"), ast.FunctionDef) or game.decorator_list:
        return  # only running it would tell
    takes = game.args
    defaults = [None] * (len(takes.args) - len(takes.defaults)) + takes.defaults + takes.kw_defaults
    known = {a.arg: d for a, d in zip(takes.args + takes.kwonlyargs, defaults, strict=False)}
    for name in () if takes.kwarg else names:
        if name not in known:
            fix = suggestion(name, known) if known else "it takes none"
            raise InputError(f"game() in {path} has no parameter '{name}'; {fix}", (key, name))
    for name in (name for name, default in known.items() if not default and name not in given):
        raise InputError(f"game() in {path} needs '{name}'; give it a value")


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
