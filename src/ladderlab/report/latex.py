"""Text, numbers and tables as LaTeX that any engine can set."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from ladderlab.base.estimate import MARK
from ladderlab.formats.latex import escape
from ladderlab.report.listing import Column, Listing

_DIGITS = ("Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")
_MAX_ROWS_IN_A_FLOAT, _LONGEST_UNWRAPPED, _LETTERS_IN_A_LINE = 32, 20, 100
_BREAKS = re.compile(r" (?=±|\([^c]|to )")


def camel(name: str) -> str:
    """A name in the letters that a macro may have: `milton-47` is `MiltonFourSeven`."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    parts = re.findall(r"[A-Za-z]+|\d", plain)
    return "".join(_DIGITS[int(p)] if p.isdigit() else p[0].upper() + p[1:] for p in parts)


class Macros:
    """A macro for each value of each listing that has a key: the row's name, then the column's."""

    def __init__(
        self,
        listings: Iterable[Listing],
        others: Mapping[tuple[str, str], Mapping[str, str]] | None = None,
    ) -> None:
        """`others` are further texts, by the kind and name of their owner and then their own."""
        self.values: dict[tuple[str, str], dict[str, str]] = {}
        for listing in filter(lambda listing: listing.key, listings):
            for row in listing.rows:
                values = self.values.setdefault((listing.key, row[listing.key]), {})
                values |= {camel(name): escape(v) for name, v in listing.macros(row).items()}
        for owner, texts in (others or {}).items():
            self.values[owner] = {name: escape(words) for name, words in texts.items()}
        self.prefixes: dict[tuple[str, str], str] = {}
        taken: set[str] = set()
        for owner, values in self.values.items():
            base = camel(" ".join(owner).removeprefix("board ")) or "Board"
            choices = itertools.chain([base], (camel(f"{base} {n}") for n in itertools.count(2)))
            prefix = next(p for p in choices if taken.isdisjoint(p + name for name in values))
            taken |= {prefix + name for name in values}
            self.prefixes[owner] = prefix

    def prefixes_of(self, kind: str) -> dict[str, str]:
        return {name: prefix for (of, name), prefix in self.prefixes.items() if of == kind}

    def definitions(self) -> str:
        groups = (
            "".join(
                rf"\newcommand{{\{self.prefixes[owner]}{k}}}{{{v}}}" "\n" for k, v in values.items()
            )
            for owner, values in self.values.items()
        )
        return "\n".join(["% Written by ladderlab. Lengths are in turns.\n", *groups])


def table(listing: Listing) -> str:
    """A booktabs table with its caption: a float, or a longtable if it may outgrow a page."""
    columns, cells = listing.shown_columns, _stacked(listing)
    head = ["\\toprule", _row(column.heading for column in columns), "\\midrule"]
    body = [*_body(listing, cells), "\\bottomrule"]
    layout, lines = _layout(columns, cells)
    label = listing.name.encode("punycode").decode().removesuffix("-")  # in ASCII, if it was not
    about = rf"\caption{{{escape(listing.full_caption)}}}\label{{tab:{label}}}"
    look = r"\footnotesize\setlength{\tabcolsep}{3pt}\setlength{\belowcaptionskip}{5pt}"
    if lines > _MAX_ROWS_IN_A_FLOAT:
        start = [rf"\begingroup{look}", rf"\begin{{longtable}}{{{layout}}}", rf"{about}\\"]
        parts = [*start, *head, r"\endfirsthead", *head, r"\endhead", *body]
        return "\n".join([*parts, r"\end{longtable}", r"\endgroup", ""])
    start = [r"\begin{table}[htbp]", rf"\centering{look}", about, rf"\begin{{tabular}}{{{layout}}}"]
    return "\n".join([*start, *head, *body, r"\end{tabular}", r"\end{table}", ""])


def _stacked(listing: Listing) -> list[list[str]]:
    """The cells, with each interval on a line under its number if the table would be too wide."""
    cells = listing.cells()
    widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    if sum(min(width, _LONGEST_UNWRAPPED) + 3 for width in widths) <= _LETTERS_IN_A_LINE:
        return cells
    return [[_BREAKS.sub("\n", c) if c.startswith(MARK) else c for c in row] for row in cells]


def _body(listing: Listing, rows: list[list[str]]) -> Iterator[str]:
    group = None
    for row, cells in zip(listing.rows, rows, strict=True):
        if row.get(listing.group) != group:
            group = row[listing.group]
            span = rf"\multicolumn{{{len(cells)}}}{{@{{}}p{{0.9\linewidth}}@{{}}}}"
            yield rf"\addlinespace {span}{{\itshape {escape(group)}}} \\*"
        yield _row(cells)


def _row(cells: Iterable[str]) -> str:
    return " & ".join(map(_cell, cells)) + r" \\"


def _cell(words: str) -> str:
    if "\n" in words:
        lines = r"\\".join(map(escape, words.splitlines()))
        return rf"\begin{{tabular}}[t]{{@{{}}r@{{}}}}{lines}\end{{tabular}}"
    # A number of sixty digits has to break somewhere.
    return r"\allowbreak{}".join(map(escape, re.split(r"(?<=\d{6})(?=\d{3})", words)))


def _layout(columns: list[Column], cells: list[list[str]]) -> tuple[str, float]:
    """The columns' types, and about how many lines the rows take. Long text gets what is left."""
    lengths = np.array([[max(map(len, cell.split("\n"))) for cell in row] for row in cells])
    widths = np.maximum(lengths.max(axis=0), [len(column.heading) for column in columns])
    wraps = (widths > _LONGEST_UNWRAPPED) & [column.is_text for column in columns]
    spare = max(_LETTERS_IN_A_LINE - widths[~wraps].sum() - 1.5 * len(columns), 15)
    if widths[wraps].sum() > spare:
        needs = np.maximum(np.percentile(lengths, 90, axis=0), 12) ** 0.6 * wraps
        widths = np.where(wraps, spare * needs / needs.sum(), widths)
    ragged = r">{\raggedright\arraybackslash}"
    types = [
        rf"{ragged}p{{{share:.3f}\linewidth}}" if wrapped else "l" if column.is_text else "r"
        for column, wrapped, share in zip(columns, wraps, widths / _LETTERS_IN_A_LINE, strict=True)
    ]
    lines = np.ceil(lengths / widths).max(axis=1)
    stacked = [1 + any("\n" in cell for cell in row) for row in cells]
    return "@{}" + "".join(types) + "@{}", np.maximum(lines, stacked).sum()
