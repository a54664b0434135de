"""YAML and JSON as plain values that remember their lines.

Values are built from the parser's events, so nothing in a file is ever run, a repeated key is an
error rather than a lost snake, and scalars follow YAML 1.2 (`010` is ten, `no` is a word).
Where YAML would quietly cut what was typed, at the comma of `{4: Won 1,000}` or the `#` of
`title: Board #2`, it is kept whole.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from ladderlab.base.errors import InputError, Key
from ladderlab.base.fields import ONE_OR_A_THOUSAND, shown, word
from ladderlab.formats.text import read_text

MAX_NESTING = 20
MAX_VALUES = 3_000_000
_CONSTANTS = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER = re.compile(r"[+-]?[0-9]{1,30}")
_DECIMAL = re.compile(r"[+-]?([0-9]++\.?[0-9]*+|\.[0-9]+)([eE][+-]?[0-9]+)?")
_COMMA_NUMBER = re.compile(r"\b(?:[1-9]\d{0,2}(?:,\d{3})+|0,\d+)\b")
_HASH_NUMBER = re.compile(r" #\d(?:(?! +#)[^\n])*")
_VERBATIM_KEYS = ("title", "source", "name", "published")
TOO_DEEP = f"nested over the limit of {MAX_NESTING} levels; flatten it"
_STRING_OR_COMMENT = re.compile(
    r"""("(?:\\.|[^"\\\n])*+"?)|(?<![:\w/])(?://[^\n]*|/\*.*?\*/|/\*.*)""", re.DOTALL
)


@dataclass(frozen=True)
class Document:
    """What a file holds, and the line of each key where that is known."""

    source: str
    data: Any
    lines: dict[Key, int] = field(default_factory=dict)

    def place(self, key: Key) -> str:
        """The file, line and key, to open a message."""
        tidy = tuple(map(word, key))
        prefixes = (tidy[:length] for length in range(len(tidy), 0, -1))
        line = next((self.lines[prefix] for prefix in prefixes if prefix in self.lines), None)
        parts = [self.source, line and f"line {line}", ".".join(map(str, key))[:100]]
        return ", ".join(part for part in parts if part)

    @contextmanager
    def blamed(self, *under: str | int) -> Iterator[None]:
        """Put the place in this document in front of any `InputError` from the block."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.place(under + error.key)}: {error}") from None


def read_document(path: Path) -> Document:
    """Read a YAML or JSON file."""
    return parse_document(read_text(path), str(path))


def parse_document(text: str, source: str) -> Document:
    """Parse YAML or JSON; `source` names it in messages."""
    if text.lstrip().startswith("```"):
        raise InputError(f"{source}, line 1: this is in a Markdown fence; delete the ``` lines")
    bare = without_comments(text)
    if bare.lstrip().startswith(("{", "[")):
        try:
            return _parse_json(bare, source)
        except (ValueError, RecursionError):
            # It may be YAML's flow style; if it is wrong, that parser knows the line.
            text = bare if source.lower().endswith(".json") else text
    return _YamlBuilder(text, source).document()


def without_comments(text: str) -> str:
    """The text without `//` and `/* */` comments, each line keeping its number."""
    if "//" not in text and "/*" not in text:
        return text
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)


def _parse_json(text: str, source: str) -> Document:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(mapping := dict(pairs)) < len(pairs):
            raise ValueError("a repeated key")
        return mapping

    level = [data := json.loads(text, object_pairs_hook=unique)]
    for _ in range(MAX_NESTING + 1):
        nests = (x.values() if isinstance(x, dict) else x for x in level)
        level = [x for nest in nests for x in nest if isinstance(x, dict | list)]
    if level:
        raise ValueError(TOO_DEEP)
    return Document(source, data)


class _YamlBuilder:
    def __init__(self, text: str, source: str) -> None:
        # Word processors and editors put in spaces that YAML does not accept.
        text = re.sub(r"(?m)^[ \t]+", lambda indent: indent[0].expandtabs(4), text)
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        self.text = text.replace("\xa0", " ").lstrip("\ufeff")
        self.events: Iterator[Any] = yaml.parse(self.text, Loader=loader)
        self.source = source
        self.lines: dict[Key, int] = {}
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.values = 0

    def document(self) -> Document:
        try:
            found = [
                self._value(next(self.events), ())
                for event in self.events
                if isinstance(event, yaml.DocumentStartEvent)
            ]
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark or error.context_mark
            fix = "check the indents, brackets and commas, and quote any text that has a colon"
            problem = TOO_DEEP if "nesting" in str(error.problem) else f"{error.problem}; {fix}"
            line = mark.line + 1 if mark else 1
            raise InputError(f"{self.source}, line {line}: {problem}") from None
        except yaml.YAMLError:
            raise InputError(f"{self.source}: holds a control character; remove it") from None
        found = [data for data in found if data is not None]
        if len(found) > 1:
            raise InputError(f"{self.source}: holds several documents (---); keep one a file")
        return Document(self.source, found[0] if found else None, self.lines)

    def _error(self, event: Any, message: str) -> InputError:
        return InputError(f"{self.source}, line {event.start_mark.line + 1}: {message}")

    def _value(self, event: Any, key: Key) -> Any:
        before = self.values
        self.values += 1
        if len(key) > MAX_NESTING:
            raise self._error(event, TOO_DEEP)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        if event.tag:
            raise self._error(event, f"tags such as {shown(event.tag)} are not read; remove it")
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event, event, key)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._sequence(event, key)
        else:
            value = self._mapping(event, key)
        if event.anchor:
            self.anchors[event.anchor] = value, self.values - before
        return value

    def _between(self, start: Any, end: Any) -> str:
        return self.text[start.index : end.index]

    def _scalar(self, first: Any, last: Any, key: Key) -> Any:
        """The value that runs from one event to another, over any commas between them."""
        typed = first.value + self._between(first.end_mark, last.end_mark)
        if first.style:
            return typed
        if typed and key and (key[-1] in _VERBATIM_KEYS or key[-2:-1] == ("labels",)):
            rest = _HASH_NUMBER.match(self.text, last.end_mark.index)
            return typed + rest[0].rstrip() if rest else typed
        return scalar(typed)

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self.anchors:
            raise self._error(event, f"*{event.anchor} refers to nothing; put it in quotes")
        value, size = self.anchors[event.anchor]
        self.values += size
        if self.values > MAX_VALUES:
            raise self._error(event, f"expands past {MAX_VALUES:,} values; use fewer aliases")
        return value

    def _sequence(self, start: Any, key: Key) -> list[Any]:
        items: list[Any] = []
        is_flat = start.flow_style
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            is_flat = is_flat and _is_plain(event)
            self.lines[*key, len(items)] = event.start_mark.line + 1
            items.append(self._value(event, (*key, len(items))))
        if is_flat and (cut := _number_cut(self._between(start.start_mark, event.start_mark))):
            fix = "put a space after a comma that parts items, and none inside a number"
            raise self._error(start, f"{cut} could be one number or two items; {fix}")
        return items

    def _mapping(self, start: Any, key: Key) -> dict[Any, Any]:
        items: dict[Any, Any] = {}
        name = last = None
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            if not hasattr(event, "value"):
                raise self._error(event, "a key must be a word or a number; write `key: value`")
            value = next(self.events)
            # YAML takes what follows a comma for a key, even with no colon. {16:6} has its colon.
            if start.flow_style and ":" not in self._between(event.start_mark, value.start_mark):
                if not (_is_plain(last) and _is_plain(event)):
                    fix = "write `key: value`, and numbers without commas"
                    raise self._error(event, f"{shown(event.value)} has no value; {fix}")
                items[name] = self._scalar(last, event, (*key, word(name)))
                continue
            name = event.value if event.style else scalar(event.value)
            inner = (*key, word(name))
            if name in items:
                where = f" in {key[-1]}" if key else ""
                twice = f"{shown(name)} is given twice{where} (first on line {self.lines[inner]})"
                raise self._error(event, f"{twice}; keep one")
            self.lines[inner] = event.start_mark.line + 1
            items[name], last = self._value(value, inner), value
        return items


def _is_plain(event: Any) -> bool:
    return isinstance(event, yaml.ScalarEvent) and bool(event.value) and not event.style


def _number_cut(typed: str) -> str | None:
    """What looks like one number in `[1,000]` or `[1,500, 2,500]`, unlike in `[80,100]`."""
    numbers: list[str] = _COMMA_NUMBER.findall(typed)
    rest = _COMMA_NUMBER.sub("", typed)
    if numbers and ", " in rest and not re.search(r",\S", rest):
        return numbers[0]
    return next((number for number in numbers if re.search(r",0\d\d", number)), None)


def scalar(text: str) -> Any:
    """The number, truth value or word that unquoted text stands for.

    `+13` and `1.000` stay as typed: what they mean depends on what is wanted.
    """
    if text.startswith("+") or ONE_OR_A_THOUSAND.fullmatch(text):
        return text
    if _INTEGER.fullmatch(text):
        return int(text)
    if _DECIMAL.fullmatch(text):
        return float(text)
    return _CONSTANTS.get(text.lower(), text)
