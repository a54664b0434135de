"""No simulated figure reaches an output unmarked.

The workflow is run with two seeds. Whatever number changes was simulated, whoever computed it.
"""

import html
import re
import shutil
import subprocess
from functools import cache

import pytest
from PIL import Image
from project import Project

from ladderlab.base.estimate import MARK
from ladderlab.plot.styling.saving import words_in_preview

pytestmark = pytest.mark.slow

CONFIG = """
boards: [{board: small, rule_sets: [capture]}, dice]
rule_sets: {capture: {capture: true}}
seed: 1111
games: 3000
races: 2000
exact_states: 0
max_players: 3
largest_spinner: 2
excitement_players: 3
excitement_races: 2000
campaigns: [few]
tournaments: [duel]
comparisons: [{name: house, boards: [small, {board: small, rule_sets: [capture]}]}]
figures: {formats: [pdf]}
"""
CAMPAIGN = """
boards: {file: small.yaml}
rules: {capture: true}
players: [1, 3]
excitement: true
games: 500
method: multinomial
exact_states: 0
seed: 1111
"""
TOURNAMENT = "{bots: [clusters, nearest], mazes: 50, maze: {width: 7, height: 5, cheeses: 7}}"
NUMBER = r"[+−-]?\d(?:[\d,]*\d)?(?:\.\d+)?%?"
MARKED = re.compile(rf"{MARK}\s*{NUMBER}\s*(?:±\s*{NUMBER}|\({NUMBER} to {NUMBER}\))")
OBSERVED = re.compile(
    r"(.*_)?(z|seed)|z_.*|p_value|chi_squared|degrees_of_freedom|standard_error|longest|games"
    r"|finished|total_uses|turns|length|error|exact_probability|wins|draws|losses"
)
"""Columns that follow the seed and estimate nothing: counts, tests, and which rows there are."""
REPLAYS = ("kept_games", "kept_race", "winning_chance", "matches")
"""Single games, move by move."""


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    first = Project(tmp_path_factory.mktemp("marks") / "first")
    first.write("config/config.yaml", CONFIG)
    first.write("config/boards/small.yaml", "squares: 20\njumps: {3: 12, 17: 5}")
    first.write("config/boards/dice.yaml", "squares: 6\nrules: {dice: [[0, 3], [1]]}")
    first.write("config/campaigns/few.yaml", CAMPAIGN)
    first.write("config/tournaments/duel.yaml", TOURNAMENT)
    first.ladderlab("run", "--cores", 1)
    second = first.copy_to(first.folder.with_name("second"))
    for name in ("config/config.yaml", "config/campaigns/few.yaml"):
        second.edit(name, "1111", "2222")
    second.ladderlab("run", "--cores", 1)
    return first, second


def changed(runs, pattern):
    """Each file whose bytes follow the seed, in both runs."""
    first, second = (run.folder / "results" for run in runs)
    pairs = [(path, second / path.relative_to(first)) for path in sorted(first.glob(pattern))]
    found = [(one, other) for one, other in pairs if one.read_bytes() != other.read_bytes()]
    assert found, pattern
    return found


@cache
def seeds_and_tests(runs):
    allowed = {"1111", "2222", "1,111", "2,222"}
    for table in (table for run in runs for table in run.tables().values()):
        for column in {"wins", "draws", "losses"}.intersection(table):
            allowed |= set(map(str, table[column]))
        for column in {"z", "p_value", "longest"}.intersection(table):
            for value in table[column].dropna():
                allowed |= {f"{abs(value):.2f}", f"{abs(value):.0f}" * (column == "longest")}
    return allowed


def unmarked(runs, one, other):
    """The numbers that only one of two texts has, but for marked ones, seeds and tests."""
    allowed = seeds_and_tests(runs)
    bare = (re.sub(f"at most ± {NUMBER}", "", MARKED.sub("", text)) for text in (one, other))
    first, second = (set(re.findall(NUMBER, text)) for text in bare)
    return {number for number in first ^ second if number.lstrip("+−-") not in allowed}


def from_latex(text):
    for command, sign in (r"{\approx}", MARK), (r"\pm", "±"), ("-", "−"):
        text = text.replace(rf"\ensuremath{{{command}}}", sign)
    return re.sub(r"p\{[\d.]+", "", text).replace(r"\%", "%").replace("\\\\", " ")


def test_a_bare_number_would_be_seen(runs):
    found = unmarked(runs, "≈25.4% ± 0.4% and 25.41% of 4", "≈25.6% ± 0.3% and 25.62% of 4")
    assert found == {"25.41%", "25.62%"}


def test_each_column_has_its_interval_and_its_games(runs):
    first, second = (run.tables() for run in runs)
    seen = set()
    for name, table in first.items():
        if name.removesuffix(".parquet").endswith(REPLAYS):
            continue
        rows = min(len(table), len(second[name]))
        for column in table.select_dtypes("number"):
            one, other = (each[column].head(rows) for each in (table, second[name]))
            moved = (one != other) & one.notna()
            if not moved.any() or OBSERVED.fullmatch(column) or column.endswith(("_low", "_high")):
                continue
            if name.endswith("race_lengths.parquet"):  # its rows shift with the seed
                moved &= (table.method == "simulated") & ("share" in column or "prob" in column)
            if moved.any():
                low, high = (table[f"{column}_{end}"].head(rows)[moved] for end in ("low", "high"))
                assert (low <= one[moved]).all() and (one[moved] <= high).all(), (name, column)
                assert {"games", "races", "mazes"}.intersection(table), name
                seen.add(column)
    assert {"simulated_mean", "minutes", "win_probability", "delta_minutes", "lead_changes"} <= seen
    assert "rate" in seen


def test_the_terminal_the_report_and_the_papers_tables(runs):
    def visible(path):
        text = path.read_text("utf-8")
        if path.suffix == ".html":
            return html.unescape(re.sub(r"(?s)<(script|style).*?</\1>|<[^>]*>", " ", text))
        return from_latex(text) if path.suffix == ".tex" else text

    for pattern in ("headlines.txt", "report.html", "paper/tables/**/*.tex"):
        for one, other in changed(runs, pattern):
            text = " ".join(visible(one).split())
            assert not unmarked(runs, visible(one), visible(other)), one
            assert "95% interval" in text and re.search(
                r"\d (simulated|games|races|random)", text
            ), one


def test_each_macro_stays_plain_and_has_a_marked_one_beside_it(runs):
    ((one, other),) = changed(runs, "paper/numbers.tex")
    first, second = (
        dict(re.findall(r"\\newcommand\{\\(\w+)\}\{(.*)\}", from_latex(path.read_text("utf-8"))))
        for path in (one, other)
    )
    moved = [name for name in first if unmarked(runs, first[name], second[name])]
    plain = [name for name in moved if not name.endswith(("Low", "High"))]
    assert "SmallCaptureTwoPlayerMinutes" in plain
    for name in plain:
        assert re.fullmatch(NUMBER, first[name]), name
        assert first[f"{name}Marked"].startswith(MARK + first[name]), name
        assert first[f"{name}Games"] in ("2,000", "3,000"), name


def test_each_figure_says_so(runs):
    for pair in changed(runs, "previews/**/*.webp"):
        if pair[0].stem in REPLAYS:
            continue
        one, other = (words_in_preview(Image.open(path)) for path in pair)
        assert "95% interval" in one and re.search(r"\d (simulated )?(games|races|mazes)", one), one
        assert not unmarked(runs, one, other), pair[0]


@pytest.mark.system
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
def test_the_rules_card(runs):
    for pair in changed(runs, "print/*/rules_card.pdf"):
        one, other = (subprocess.check_output(["pdftotext", path, "-"], text=True) for path in pair)
        assert MARKED.search(one) and "2,000 simulated races" in " ".join(one.split())
        assert not unmarked(runs, one, other)


def test_the_commands(runs):
    race = "small", "--rule", "capture=true", "--players", 9
    for command in ("show", *race), ("compare", *race, "--with", "finish=bounce"):
        printed = runs[0].ladderlab(*command)
        about_races = re.split(r"9 players|(?=Board +Minutes)", printed, maxsplit=1)[1]
        assert "200,000" in about_races and "95% interval" in " ".join(about_races.split())
        assert set(re.findall(r"\d+\.\d+", MARKED.sub("", about_races))) <= {"0.00"}
