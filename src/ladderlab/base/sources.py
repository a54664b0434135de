"""Which source files a module, a script or a user's model depends on, and digests of them."""

import ast
import hashlib
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from ladderlab.base.environment import scratch_folder
from ladderlab.base.errors import InputError

PACKAGE = Path(__file__).parents[1]
PIPELINE = PACKAGE / "pipeline" if (PACKAGE / "pipeline").is_dir() else PACKAGE.parents[1]
"""The folder with the Snakefile: inside the package once installed, or else the checkout."""
_SOURCE_KINDS = {".py", ".smk", ".html", ".css", ".js", ".tex", ".yaml"}
# Ten times quicker than parsing, and a false match only adds a file.
_IMPORT = re.compile(r"\n *(?:from|import) (ladderlab[\w.]*)(?: import (\([^)]*\)|.*))?")
_LAYOUT_FIELDS = ("kind", "type_comment")


@cache
def text_digest(module: Path) -> str:
    """Changes with any byte of the module, of what it imports, or of their data files."""
    return _combined(hashlib.sha256(_content(path)).hexdigest() for path in _needed_by(module))


@cache
def meaning_digest(module: Path) -> str:
    """As `text_digest`, but slower, and blind to comments, docstrings and layout."""
    return _combined(map(_meaning, _needed_by(module)))


def copy_digest(pipeline: Path = PIPELINE) -> str:
    """Equal for two copies of ladderlab, a clone and an install say, only if they are alike."""
    package = pipeline / "src/ladderlab" if (pipeline / "src").is_dir() else pipeline.parent
    files = [pipeline / "Snakefile", *pipeline.glob("rules/*.smk"), *pipeline.glob("scripts/*.py")]
    files += [
        file
        for file in package.rglob("[!.]*")
        if file.suffix in _SOURCE_KINDS and not file.is_relative_to(package / "pipeline")
    ]
    return _combined(hashlib.sha256(file.read_bytes()).hexdigest() for file in files)


def source_name(model: Path) -> str:
    """A model's file as a setting, which stays the same if ladderlab or the project is moved."""
    if model.is_relative_to(PIPELINE / "config"):
        return model.relative_to(PIPELINE).as_posix()
    return str(model) if model.is_absolute() else f"./{model}"


def is_model(name: str) -> bool:
    """Whether it is a `source_name`, and not a path under the package."""
    return name.startswith(("./", "/", "config/"))


def source_file(name: str) -> Path:
    """The file behind a `source_name`, or behind a path under the package."""
    return {".": Path(), "config": PIPELINE}.get(name.partition("/")[0], PACKAGE) / name


def _combined(digests: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(sorted(digests)).encode()).hexdigest()[:16]


@cache
def _content(path: Path) -> bytes:
    """Read once, since a process also imports a module once."""
    return path.read_bytes()


def _needed_by(module: Path) -> set[Path]:
    is_ours = module.is_relative_to(PACKAGE) or module.is_relative_to(PIPELINE / "scripts")
    if is_ours and not module.is_relative_to(PIPELINE / "config"):
        return _followed(module, _named_in)
    return local_files(module)


def local_files(model: Path) -> set[Path]:
    """A model's file, the modules that it imports from its folder, and the files that they name."""
    return _followed(model, partial(_named_locally, model.resolve().parent))


def _followed(module: Path, named_in: Callable[[Path], Iterable[Path]]) -> set[Path]:
    found, waiting = set(), [module]
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            waiting += named_in(path) if path.suffix == ".py" else []
    return found


@cache
def syntax_of(module: Path) -> ast.Module:
    """A user's code, parsed and not run."""
    try:
        return ast.parse(_content(module), module)
    except (SyntaxError, ValueError) as error:
        line, cause = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        raise InputError(f"{module}, line {line}: {cause}; make it valid Python") from None


def _named_locally(home: Path, module: Path) -> Iterator[Path]:
    """`home` is where its imports start from. Data may lie beside it, or in the working folder."""
    for node in ast.walk(syntax_of(module)):
        named = []
        if isinstance(node, ast.Import):
            named = [file for alias in node.names for file in _files_of(home, alias.name)]
        elif isinstance(node, ast.ImportFrom):
            start = module.resolve().parents[node.level - 1] if node.level else home
            dotted = (f"{node.module or ''}.{alias.name}" for alias in node.names)
            named = [file for name in dotted for file in _files_of(start, name)]
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            named = [module.parent / node.value, Path(node.value)]
        # Unlike Path's, this takes text of any length.
        yield from (Path(os.path.relpath(file)) for file in named if os.path.isfile(file))  # noqa: PTH113


def _files_of(folder: Path, dotted: str) -> Iterator[Path]:
    """Every file that importing this name could run."""
    for part in filter(None, dotted.split(".")):
        folder /= part
        yield from (folder.with_name(f"{part}.py"), folder / "__init__.py")


@cache
def _named_in(module: Path) -> list[Path]:
    """The modules that it imports, and the data beside it that it names, such as templates."""
    source = _content(module).decode()
    files: list[Path] = []
    for package, names in _IMPORT.findall(f"\n{source}"):
        is_module = _module_file(package)
        inside = () if is_module else (f"{package}.{name}" for name in re.findall(r"\w+", names))
        files += filter(None, map(_module_file, [package, *inside]))
    for data in _data_in(module.parent):
        if re.search(f"""["']{re.escape(data.name)}["'/]""", source):
            files += filter(Path.is_file, [data, *data.rglob("*")])
    return files


@cache
def _module_file(name: str) -> Path | None:
    file = PACKAGE.parent / f"{name.replace('.', '/')}.py"
    return file if file.is_file() else None


@cache
def _data_in(folder: Path) -> list[Path]:
    return [
        path
        for path in folder.iterdir()
        if path.suffix != ".py"
        and path.name not in ("__pycache__", "pipeline")
        and not (path / "__init__.py").exists()
    ]


@cache
def _meaning(path: Path) -> str:
    """Parsing all that a job imports would outlast most jobs, so each answer is kept on disk."""
    content = _content(path)
    if path.suffix != ".py":
        return hashlib.sha256(content).hexdigest()
    name = hashlib.sha256(content + _content(Path(__file__))).hexdigest()
    kept = scratch_folder() / "meanings" / name
    with suppress(OSError, ValueError):
        if len(meaning := kept.read_text()) == len(name):  # or else it is half written
            return meaning
    meaning = hashlib.sha256(" ".join(_words(ast.parse(content, path))).encode()).hexdigest()
    with suppress(OSError):
        kept.parent.mkdir(exist_ok=True)
        kept.write_text(meaning)
    return meaning


def _words(node: object) -> Iterator[str]:
    """A syntax tree as words, which unlike `ast.dump` are the same in each version of Python."""
    if isinstance(node, list):
        for item in node:
            is_docstring = isinstance(item, ast.Expr) and isinstance(item.value, ast.Constant)
            yield from () if is_docstring else _words(item)
    elif isinstance(node, ast.AST):
        yield f"{type(node).__name__}("
        for field, value in ast.iter_fields(node):
            if value is not None and value != [] and field not in _LAYOUT_FIELDS:
                yield f"{field}="
                yield from _words(value)
        yield ")"
    else:
        yield ascii(node)
