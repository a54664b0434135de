"""Pasted Python, and JavaScript that looks like it, as plain values. It is parsed and never run."""

import ast
import re
import textwrap
import warnings
from typing import Any

from ladderlab.base.errors import InputError, Key
from ladderlab.base.fields import shown, word
from ladderlab.formats.documents import MAX_NESTING, TOO_DEEP, Document, without_comments

MAX_PYTHON_CHARACTERS = 1_000_000  # a syntax tree takes about 500 times the memory of its text
DECLARATION = r"(?:(?:export|default|const|let|var) +)+"
_FUNCTION = re.compile(
    r"(?m)^(?:(?:async )?(?:def|function)\b|\w++ *= *(?:async )?(?:function\b|[^=\n{\[]*+=>))"
    r".*(?:\n(?:[ \t})].*)?$)*"
)
_CONSTANTS = {"true": True, "false": False, "null": None}


def parse_python(text: str, source: str) -> Document:
    """Assignments as a mapping from name to value, or else one bare value."""
    statements = [node for node in _parse(text, source).body if not _is_inert(node)]
    builder = _Builder(source)
    if len(statements) == 1 and isinstance(statements[0], ast.Expr):
        return Document(source, builder.value(statements[0].value, ()), builder.lines)
    return Document(
        source, builder.mapping(list(map(builder.assigned, statements)), ()), builder.lines
    )


def _parse(text: str, source: str) -> ast.Module:
    if len(text) > MAX_PYTHON_CHARACTERS:
        limit = f"over the limit of {MAX_PYTHON_CHARACTERS:,} characters of Python"
        raise InputError(f"{source}: {limit}; save it as JSON")
    text = textwrap.dedent(without_comments(text.replace("\xa0", " ")))
    text = re.sub(rf"(?m)^([ \t]*){DECLARATION}", r"\1", text)
    text = re.sub(r"(?m)^(\w++): *+[\w<>\[\]{}:;|, ]++=(?!>)", r"\1 =", text)  # TypeScript's types
    text = re.sub(r"(?<=[]}]) as const\b", "", text)
    text = _FUNCTION.sub(lambda function: _blanked(function, source), text)
    text = re.sub(r"(?<=[{,\s])from(?=:)", '"from"', text)  # a key in JavaScript
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        fix = "check the brackets and commas, and keep only lines such as snakes = {16: 6}"
        raise InputError(f"{source}, line {error.lineno or 1}: {error.msg}; {fix}") from None
    except (RecursionError, MemoryError, ValueError):
        raise InputError(f"{source}: {TOO_DEEP}") from None


def _blanked(function: re.Match[str], source: str) -> str:
    """A function with no number in it can add no jump or rule of its own."""
    if digit := re.search(r"\b\d", function[0]):
        line = function.string.count("\n", 0, function.start() + digit.start()) + 1
        cause = "this number is in a function, which may change play and is never run"
        raise InputError(f"{source}, line {line}: {cause}; remove the function")
    return "\n" * function[0].count("\n")


def _is_inert(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Constant(str())) | ast.Import() | ast.ImportFrom():
            return True
    return False


class _Builder:
    """Unlike `ast.literal_eval`, this remembers lines and refuses a repeated key."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.lines: dict[Key, int] = {}

    def assigned(self, node: ast.stmt) -> tuple[Any, ast.expr]:
        match node:
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                match target:
                    case ast.Name(name) | ast.Attribute(_, name):
                        return name, value
        raise self._code(node)

    def value(self, node: ast.expr, key: Key) -> Any:
        if len(key) > MAX_NESTING:
            raise InputError(f"{self.source}, line {node.lineno}: {TOO_DEEP}")
        self.lines[key] = node.lineno
        match node:
            case ast.Constant(int() as number) if number.bit_length() > 100:
                raise InputError(f"{self.source}, line {node.lineno}: a huge number; correct it")
            case ast.Constant(int() | float() | str() | None as constant):
                return constant
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float()) as number):
                return -self.value(number, key)
            case ast.UnaryOp(ast.UAdd(), ast.Constant(int()) as number):
                return f"+{self.value(number, key)}"
            case ast.Name(name) if name in _CONSTANTS:
                return _CONSTANTS[name]
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return [self.value(item, (*key, index)) for index, item in enumerate(items)]
            case ast.Dict(names, values):
                return self.mapping(
                    [(self._name(n or node), v) for n, v in zip(names, values, strict=True)], key
                )
        raise self._code(node)

    def mapping(self, items: list[tuple[Any, ast.expr]], key: Key) -> dict[Any, Any]:
        values = {}
        for name, node in items:
            if name in values:
                twice = f"{shown(name)} is given twice; keep one"
                raise InputError(f"{self.source}, line {node.lineno}: {twice}")
            values[name] = self.value(node, (*key, word(name)))
        return values

    def _name(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Name):  # JavaScript leaves its keys unquoted
            return node.id
        if isinstance(node, ast.Constant | ast.UnaryOp):
            return self.value(node, ())
        raise self._code(node)

    def _code(self, node: ast.expr | ast.stmt) -> InputError:
        fix = "keep only plain values, such as snakes = {16: 6}"
        return InputError(
            f"{self.source}, line {node.lineno}: this is code, which is never run; {fix}"
        )
