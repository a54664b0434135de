import json

import pytest
from project import Project
from published import CONFIG, FORMULA, SALE, TITLE


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("published") / "my paper")
    stuck = dict.fromkeys(range(3, 9), 1)
    project.write("config/config.yaml", CONFIG)
    for name, title, jumps in (("sale", TITLE, SALE.jumps), ("stuck", FORMULA, stuck)):
        board = {"title": title, "squares": 12, "jumps": jumps}
        project.write(f"config/boards/{name}.json", json.dumps(board))
    project.write("results/figures/earlier/board.pdf", "left by another config")
    project.printed = project.ladderlab("run", "--cores", 2)
    return project


@pytest.fixture(scope="session")
def results(project):
    return project.folder / "results"
