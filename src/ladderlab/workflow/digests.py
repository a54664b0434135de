"""Digests of the code that a job runs, blind to comments, docstrings and layout."""

import ast
import hashlib
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from ladderlab.atomic import write_text

_SOURCES = Path(__file__).parents[2]


def digest(value: Any) -> str:
    """A short, stable name for any JSON value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


class CodeDigests:
    """Follows imports through the package. Parsing is slow, so it is remembered in `memo`."""

    def __init__(self, memo: Path) -> None:
        self._memo = memo
        self.of = cache(self._of)
        self._summary = cache(self._summarise)

    def _of(self, script: Path) -> str:
        """The digest of a script, the modules it imports however deep, and their data files."""
        digests, waiting = {}, [script]
        while waiting:
            if (path := waiting.pop()) in digests:
                continue
            if path.suffix != ".py":
                digests[path] = hashlib.sha256(path.read_bytes()).hexdigest()
                continue
            digests[path], modules, words = self._summary(path)
            waiting += [file for module in modules for file in _module_files(module)]
            waiting += _data_files(path.parent, set(words))
        return digest(sorted(digests.values()))

    def _summarise(self, path: Path) -> tuple[str, list[str], list[str]]:
        source = path.read_bytes()
        note = self._memo / hashlib.sha256(source).hexdigest()
        try:
            code, modules, words = json.loads(note.read_text("utf-8"))
        except (OSError, ValueError):
            code, modules, words = _parse(source, path)
            write_text(note, json.dumps([code, modules, words]))
        return code, modules, words


def _parse(source: bytes, path: Path) -> tuple[str, list[str], list[str]]:
    """A module's digest, the names it imports, and its short strings, which may name files."""
    tree, modules, words = ast.parse(source, path), set[str](), set[str]()
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [statement for statement in body if not _is_docstring(statement)]
        if isinstance(node, ast.Import):
            modules.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules.update([node.module], (f"{node.module}.{alias.name}" for alias in node.names))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            words.add(node.value[:80].split("/")[0])
    ours = sorted(module for module in modules if module.startswith("ladderlab."))
    return digest(ast.unparse(tree)), ours, sorted(words)


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


@cache
def _module_files(module: str) -> list[Path]:
    path = _SOURCES.joinpath(*module.split(".")).with_suffix(".py")
    return [path] if path.is_file() else []


def _data_files(folder: Path, words: set[str]) -> Iterator[Path]:
    """The files and folders beside a module that it names, such as a style or templates."""
    for name in words & _data_names(folder):
        path = folder / name
        yield from filter(Path.is_file, [path, *path.rglob("*")] if path.is_dir() else [path])


@cache
def _data_names(folder: Path) -> set[str]:
    code = ("__pycache__", "pipeline")
    return {
        path.name
        for path in folder.iterdir()
        if path.suffix != ".py" and path.name not in code and not (path / "__init__.py").exists()
    }
