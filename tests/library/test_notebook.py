"""The example notebooks, in a real kernel."""

import re
import subprocess
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from pypdf import PdfReader

from ladderlab import analyse, explore

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(name, folder, monkeypatch):
    """The notebook's cells of code, with their outputs."""
    monkeypatch.setenv("IPYTHONDIR", str(folder))
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(folder))  # or a user's own kernel would be found
    notebook = nbformat.read(EXAMPLES / f"{name}.ipynb", as_version=4)
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": folder}}).execute()
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_the_tour_runs_and_its_objects_draw_themselves(tmp_path, monkeypatch):
    cells = run("tour", tmp_path, monkeypatch)
    shown = [cell.outputs[-1]["data"] for cell in cells]
    assert ["image/png" in data for data in shown] == [1, 0, 0, 0, 1, 1, 1, 0]
    assert shown[0]["text/plain"].startswith("<Board ")
    assert float(shown[-1]["text/plain"]) == pytest.approx(2 / 7)


@pytest.mark.system
def test_the_course_has_the_answers_worked_by_hand_and_its_latex_compiles(tmp_path, monkeypatch):
    """From 2, the next turn is on 2 or 3; from 3, on 2 or won. So m2 = 2 + m3 = 3 + m2 / 2."""
    cells = run("markov-chains", tmp_path, monkeypatch)
    printed = ["".join(out.get("text", "") for out in cell.outputs).split() for cell in cells]
    assert printed[3] == ["mean", "turns:", "6"]
    assert printed[4] == ["5/8", "1/4"]  # the snake is missed from 3 with 1/2, from 2 with 1/4
    assert printed[8] == ["JAIL", "6.242%,", "E3", "3.184%,", "GO", "3.095%"]
    assert ["image/png" in cells[n].outputs[-1]["data"] for n in (0, 1, 5, 6)] == [True] * 4
    answers = re.sub(r"\\frac{(\d+)}{(\d+)}", r"\1/\2", (tmp_path / "answers.tex").read_text())
    arrays = re.findall(r"(?s)\\hline\S*(.*?)\\end", answers)
    rows = [[" ".join(row.split(" & ")).strip() for row in a.split(r"\\[3pt]")] for a in arrays]
    assert rows[0] == ["0 0 1/2 1/2 0", "2 0 1/2 1/2 0", "3 0 1/2 0 1/2", "5 0 0 0 1"]
    assert rows[3] == ["0 1 3 2", "2 0 4 2", "3 0 2 2"]
    assert rows[7] == ["1 2/3 0", "2 0 0", "3 0 1/3"]
    assert rows[8] == ["1 7/5 3/5 1/5", "2 6/5 9/5 3/5", "3 4/5 6/5 7/5"]
    assert rows[9] == ["1 14/15 1/15", "2 4/5 1/5", "3 8/15 7/15"]

    states = ["$a_1$ & 50%", ("x", '"«'), None, "\\input{x}\n雨", "[1]", -3]
    odd = analyse(explore(states[0], lambda _: [(1 / 6, to) for to in states], lambda s: s == -3))
    source = (tmp_path / "answers.tex").read_text()
    more = source.replace(r"\end{document}", rf"\[ {odd.latex('N')} \] \end{{document}}")
    (tmp_path / "answers.tex").write_text(more, encoding="utf-8")
    subprocess.run(["pdflatex", "-halt-on-error", "answers"], cwd=tmp_path, check=True, input=b"")
    words = "".join(page.extract_text() for page in PdfReader(tmp_path / "answers.pdf").pages)
    assert "& 50%" in words and "input" in words
