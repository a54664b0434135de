"""Telling from its text whether a file is a document of keys and values, and in what syntax.

TOML, XML and lines of `KEY=value` are read here too. Those lines may repeat a key, as in
`SNAKE=35,8`, and keep their numbers; `configparser` allows neither.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.parsers import expat

from ladderlab.base.errors import InputError, Key
from ladderlab.base.fields import word
from ladderlab.formats.documents import (
    MAX_NESTING,
    TOO_DEEP,
    Document,
    parse_document,
    scalar,
    without_comments,
)
from ladderlab.formats.python_values import DECLARATION, parse_python

_ASSIGNED_BRACKET = re.compile(rf"(?:{DECLARATION})?[^\W\d][\w.]*(?::[^=]*)?\s*=\s*\w*[\[{{(]")
_YAML_LINE = re.compile(r"""-(\s|--)|["']?\w[\w -]{0,80}["']?:(\s|$)""")
_ROW_OF_NUMBERS = re.compile(r"""(?:[^\W\d]+[,;|\s]+)?["']?\d[\d.]*["']?[,;|\s]+["']?\d[^\]})]*""")
_FLAT_LIST = re.compile(r"\[[^\[\]]*\],?")
_SECTION = re.compile(r"\[\s*([^\W\d][\w .-]{0,80})\]")
_SETTING = re.compile(r"(?:export )?(\w[\w .-]{0,80})(?:=(?!>)|:(?=.))\s*+([^\[{(].*|)")
_COMMENT = re.compile(r"^[#;!].*|(?:^|\s)(?:#\s|//).*")


def document_in(text: str, path: Path) -> Document | None:
    """The YAML, JSON, TOML, XML, Python or `KEY=value` in a text; None if it is rows of cells."""
    source, suffix = str(path), path.suffix.lower()
    if suffix in (".yaml", ".yml", ".json"):
        return parse_document(text, source)
    if suffix == ".toml":
        return _parse_toml(text, source)
    if suffix == ".xml" or (text.lstrip().startswith("<") and text.rstrip().endswith(">")):
        return _parse_xml(text, source)
    if suffix in (".py", ".js", ".ts"):
        return parse_python(text, source)
    lines = [line for _, line in meaningful_lines(without_comments(text))]
    if not lines or _ROW_OF_NUMBERS.fullmatch(lines[-1]):
        return None
    if _is_keyword_lines(text):
        return _parse_keyword_lines(text, source)
    if any(map(_ASSIGNED_BRACKET.match, lines)) and re.match(
        r"[^,;\t]*=|import |from \S+ import ", lines[0]
    ):
        return parse_python(text, source)
    if _is_one_bracket(lines):
        with suppress(InputError):  # YAML would take the tuple (4, 17) for two words
            return parse_python(text, source)
        return parse_document(without_comments(text), source)
    if all(map(_YAML_LINE.match, lines)) and not re.search(r"(?m)^\d", text):
        return parse_document(text, source)
    return None


def _is_one_bracket(lines: list[str]) -> bool:
    is_list_a_line = len(lines) > 1 and _FLAT_LIST.fullmatch(lines[0])
    return lines[0][0] in "[{" and lines[-1][-1] in "]};" and not is_list_a_line


def _parse_toml(text: str, source: str) -> Document:
    try:
        return Document(source, tomllib.loads(text))
    except RecursionError:
        raise InputError(f"{source}: {TOO_DEEP}") from None
    except ValueError as error:
        raise InputError(f"{source}: {error}; check the brackets and quotes") from None


def meaningful_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line that is neither empty nor a comment, trimmed, with its number."""
    for number, line in enumerate(text.split("\n"), 1):
        if line := _COMMENT.sub("", line.strip()).strip():
            yield number, line


def _is_keyword_lines(text: str) -> bool:
    lines = (line for _, line in meaningful_lines(text))
    first = next(lines, "0")
    return not first[0].isdigit() and _is_keyword_line(first) and all(map(_is_keyword_line, lines))


def _is_keyword_line(line: str) -> bool:
    return bool(_SECTION.fullmatch(line) or _SETTING.fullmatch(line))


def _parse_keyword_lines(text: str, source: str) -> Document:
    """A section becomes a mapping, and a repeated key a list."""
    sections: dict[Key, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    section: Key = ()
    lines: dict[Key, int] = {}
    for number, line in meaningful_lines(text):
        if heading := _SECTION.fullmatch(line):
            section = (word(heading[1]),)
        elif setting := _SETTING.fullmatch(line):
            name = word(setting[1])
            values = sections[section][name]
            lines.setdefault((*section, name), number)
            lines[*section, name, len(values)] = number
            values.append(scalar(setting[2].strip("\"'; ")))
    data: dict[Any, Any] = {}
    for section, settings in sections.items():
        plain = {name: given if given[1:] else given[0] for name, given in settings.items()}
        data |= (
            {f"[{section[0]}]" if section[0] in data else section[0]: plain} if section else plain
        )
    return Document(source, data, lines)


# XML. No entity is ever expanded, and no other file is opened.


@dataclass
class _Element:
    """An attribute counts as a child that holds only text."""

    line: int
    text: list[str] = field(default_factory=list)
    children: dict[str, list["_Element"]] = field(default_factory=lambda: defaultdict(list))


def _parse_xml(text: str, source: str) -> Document:
    """Attributes and children become keys, and a repeated child becomes a list."""
    parser = expat.ParserCreate()
    open_elements = [_Element(1)]

    def refusal(problem: str) -> InputError:
        return InputError(f"{source}, line {parser.CurrentLineNumber}: {problem}")

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(open_elements) > MAX_NESTING:
            raise refusal(TOO_DEEP)
        element = _Element(parser.CurrentLineNumber)
        for name, value in attributes.items():
            if not name.startswith(("xmlns", "xsi:", "xml:")):
                element.children[name].append(_Element(element.line, [value]))
        open_elements[-1].children[tag.rpartition(":")[2]].append(element)
        open_elements.append(element)

    def doctype(_name: str, system: str | None, _public: str | None, has_subset: bool) -> None:
        if system or has_subset:
            raise refusal("a DOCTYPE may define entities, which are never expanded; remove it")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _tag: open_elements.pop()
    parser.CharacterDataHandler = lambda data: open_elements[-1].text.append(data)
    parser.StartDoctypeDeclHandler = doctype
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        raise refusal(f"{expat.ErrorString(error.code)}; check the tags and quotes") from None
    lines: dict[Key, int] = {}
    return Document(source, _value(open_elements, (), lines), lines)


def _value(alike: list[_Element], key: Key, lines: dict[Key, int]) -> Any:
    element = alike[0]
    lines[key] = element.line
    if len(alike) > 1:
        return [_value([each], (*key, index), lines) for index, each in enumerate(alike)]
    text = "".join(element.text).strip()
    if not element.children:
        return text or None
    children = element.children.items()
    values = {tag: _value(named, (*key, word(tag)), lines) for tag, named in children}
    return values | {"#text": text} if text else values
