"""Users' text and awkward numbers in LaTeX and in spreadsheets."""

import csv
import math
import re

import pytest

from ladderlab.plot.styling.wording import number
from ladderlab.report import latex
from ladderlab.report.board_listings import _notes
from ladderlab.report.listing import Column, Listing, about_endless

COLUMNS = [Column("board"), Column("title", "Board"), Column("mean", "Mean", number)]


def listing(*rows):
    named = [dict(zip(("board", "title", "mean"), row, strict=True)) for row in rows]
    return Listing("boards", "A caption", COLUMNS, named, "board")


@pytest.mark.parametrize("title", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", " \r\n=1"])
def test_a_formula_stays_text_and_a_number_stays_a_number(title):
    _, row = csv.reader(listing(("a", title, -2.123456789012)).as_csv().splitlines())
    assert row == ["a", f"'{title.strip()}", "-2.123456789012"]


@pytest.mark.parametrize(
    ("words", "escaped"),
    [
        ("50% & $x_1$ #{é}", r"50\% \& \$x\_1\$ \#\{é\}"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("a--b\n\nc\x00", "a-{}-b c"),
        ("[1]", "{[}1{]}"),
    ],
)
def test_latex_prints_what_was_typed(words, escaped):
    assert latex.escape(words) == escaped


def test_every_board_gets_macros_of_its_own_in_letters_alone():
    names = ["milton-47", "a-b", "a_b", "蛇", "梯", "café"]
    macros = latex.Macros([listing(*((name, "", mean) for mean, name in enumerate(names)))])
    means = dict(re.findall(r"\\newcommand\{\\([A-Za-z]+)Mean\}\{(\d)", macros.definitions()))
    assert list(means) == ["MiltonFourSeven", "AB", "ABTwo", "Board", "BoardTwo", "Cafe"]
    assert list(means.values()) == list("012345")


@pytest.mark.parametrize(("rows", "kind"), [(3, "tabular"), (60, "longtable")])
def test_a_table_that_may_outgrow_a_page_can_break(rows, kind):
    table = latex.table(listing(*[("a", "A & B", 1)] * rows))
    assert rf"\begin{{{kind}}}" in table and table.count(r"A \& B & 1.00 \\") == rows


def test_notes_on_races_that_differ_only_in_their_figures_are_given_once():
    notes = ["", "It has 4,879 states.", "It has over 10^15 states.", "It cannot end."]
    assert list(_notes([{"players": n, "note": note} for n, note in enumerate(notes, 1)])) == [
        "With 2 to 3 playing: It has 4,879 states.",
        "With 4 playing: It cannot end.",
    ]


def test_an_infinite_mean_beside_a_simulated_one_is_explained():
    ends = {"title": "Store", "exact_mean": 43.8, "simulated_mean": 43.9, "mean_if_finished": 43.8}
    never = ends | {"exact_mean": math.inf, "simulated_mean": math.nan}
    goose = ends | {"title": "Goose", "exact_mean": math.inf, "mean_if_finished": 15.25}
    assert about_endless([ends, never]) == ""
    assert about_endless([ends, never, goose]).endswith(
        "of the games that end. On Goose, their exact mean is 15.2500."
    )
