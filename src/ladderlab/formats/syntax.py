"""Telling from its text whether a file is a document of keys and values, and in what syntax.

TOML and lines of `KEY=value` are read here too. Those lines may repeat a key, as in `SNAKE=35,8`,
and keep their numbers; `configparser` allows neither.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ladderlab.base.errors import InputError, Key
from ladderlab.base.fields import word
from ladderlab.formats.documents import TOO_DEEP, Document, parse_document, scalar, without_comments
from ladderlab.formats.python_values import DECLARATION, parse_python
from ladderlab.formats.xml_elements import parse_xml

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
        return parse_xml(text, source)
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
