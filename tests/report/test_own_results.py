"""A user's own tables and figures, in the report and the paper."""

import zipfile

import pandas as pd
import pytest
from PIL import Image
from project import Project, rules_of

from ladderlab import InputError
from ladderlab.report.own_results import own_chapter
from ladderlab.report.report import page_table
from ladderlab.workflow.config import Config

CONFIG = r"""
boards: []
figures: {only: []}
publish:
  - {file: results/mine/counts.csv, title: "<b>50%</b> & {more}", caption: 'Of $x_1$ \input{a}.'}
  - {file: results/mine/plot.png, title: <i>Mine</i>, caption: "{{ 7 * 7 }} #1"}
"""
RULES = """
rule mine:
    input: "counts.csv", "plot.png"
    output: "results/mine/counts.csv", "results/mine/plot.png"
    shell: "cp {input} results/mine"
"""


def chapter_of(path):
    (item,) = Config.parse({"publish": {"file": str(path), "title": "Mine"}}).publish
    return own_chapter([item.as_setting()])


def test_what_a_users_rule_makes_is_published_as_text(tmp_path):
    project = Project(tmp_path)
    project.ladderlab("init")
    project.write("config/config.yaml", CONFIG)
    project.write("Snakefile", (tmp_path / "Snakefile").read_text() + RULES)
    project.write("counts.csv", "who,=n\n<script>,3\n")
    Image.new("RGB", (8, 6), "red").save(tmp_path / "plot.png")
    project.run()

    page = (tmp_path / "results/report.html").read_text("utf-8")
    assert "<h3>&lt;b&gt;50%&lt;/b&gt; &amp; {more}</h3>" in page and "&lt;script&gt;</th>" in page
    assert 'alt="&lt;i&gt;Mine&lt;/i&gt;" width="8" height="6" src="data:image/png' in page
    assert "<figcaption>{{ 7 * 7 }} #1</figcaption>" in page
    with zipfile.ZipFile(tmp_path / "results/paper.zip") as archive:
        paper = {name: archive.read(name) for name in archive.namelist()}
    assert paper["figures/own-plot.png"] == (tmp_path / "plot.png").read_bytes()
    assert paper["tables/own-counts.csv"].decode("utf-8-sig") == "who,'=n\n<script>,3\n"
    assert rb"Of \$x\_1\$ \textbackslash{}input\{a\}." in paper["tables/own-counts.tex"]
    assert rb"{\FigureOwnPlotFooter}{\{\{ 7 {*} 7 \}\} \#1}" in paper["numbers.tex"]
    for used in (rb"\input{tables/own-counts.tex}", rb"\caption{\FigureOwnPlotCaption}"):
        assert used in paper["example.tex"]

    project.write("counts.csv", "who,n\nsomeone,4\n")
    assert rules_of(project.run("--dry-run")) == {"mine", "publish"}
    project.edit("config/config.yaml", "plot.png", "polt.png")
    assert (
        "line 6, publish" in (said := project.fails()) and "no file results/mine/polt.png" in said
    )


def test_a_column_means_only_what_its_owner_means(tmp_path):
    (tmp_path / "t.tsv").write_text("id\trules\tp\tp_low\n007\tfinish=stay\t0.12345678\t\n")
    shown = page_table(chapter_of(tmp_path / "t.tsv").listings[0], {"p": "a p-value"})
    assert [cell.words for cell in shown.rows[0]] == ["007", "finish=stay", "0.123457", ""]
    assert not shown.key


def test_parquet_keeps_its_index_its_lists_and_its_gaps(tmp_path):
    frame = pd.DataFrame({"k": ["a", "b"], "n": [10**7, None], "l": [[1, 2], []], "b": True})
    frame.set_index("k").to_parquet(tmp_path / "t.parquet")
    cells = chapter_of(tmp_path / "t.parquet").listings[0].cells()
    assert cells == [["a", "10000000", "[1 2]", "True"], ["b", "", "[]", "True"]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "a,b\n1,2\n1,2,3\n", r"t\.csv, line 3: 3 cells under 2 headings; have its rule"),
        ("t.csv", "a\n" + "1\n" * 1001, "1,001 rows are too many"),
        ("t.parquet", "a,b", "not Parquet"),
        ("t.png", "a,b", "not a whole PNG"),
        ("t.pdf", "", "cannot publish .*t.pdf; give a .csv"),
        ("{board}.csv", "", "wildcard"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_published_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        chapter_of(tmp_path / name)


def test_two_results_cannot_share_a_name():
    with pytest.raises(InputError, match="two results are called 'a'"):
        Config.parse({"publish": [{"file": f, "title": "T"} for f in ("a.csv", "x/A.png")]})
