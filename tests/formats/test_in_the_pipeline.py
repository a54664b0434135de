import pytest
from project import Project

CONFIG = """
boards:
  - {board: [up.txt, down.txt], name: साँप}
  - {board: counted.dat, shape: pairs, name: सीप}
games: 0
"""


@pytest.mark.slow
def test_the_config_joins_files_forces_shapes_and_keeps_marks_in_names(tmp_path):
    project = Project(tmp_path)
    project.write("up.txt", "2\n4 17\n13 26")
    project.write("down.txt", "21 7")
    project.write("counted.dat", "1 2\n4 17\n21 7\n33 15")
    project.write("config/config.yaml", CONFIG)
    project.run("results/summary.parquet")
    summary = project.table("summary").set_index("board")
    assert "in up.txt, each lone number counts" in summary.assumed["साँप"]
    assert list(project.table("boards/साँप/jumps").start) == [4, 13, 21]
    assert list(project.table("boards/सीप/jumps").start) == [1, 4, 21, 33]
