"""XML as plain values. No entity is ever expanded, and no other file is opened."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any
from xml.parsers import expat

from ladderlab.base.errors import InputError, Key
from ladderlab.base.fields import word
from ladderlab.formats.documents import MAX_NESTING, TOO_DEEP, Document


@dataclass
class _Element:
    """An attribute counts as a child that holds only text."""

    line: int
    text: list[str] = field(default_factory=list)
    children: dict[str, list["_Element"]] = field(default_factory=lambda: defaultdict(list))


def parse_xml(text: str, source: str) -> Document:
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
