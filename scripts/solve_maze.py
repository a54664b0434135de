"""Solve one maze, play out a sure win, and review the game if the maze came from one."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.pyrat import solution
from ladderlab.pyrat.maze import Maze
from ladderlab.pyrat.maze_tables import maze_tables
from ladderlab.workflow.tables import write_tables


def solve_maze(layout: dict[str, Any], moves: list[list[str]] | None, tables: list[Path]) -> None:
    maze = Maze(**layout)
    made = maze_tables(solution.solve_maze(maze), moves or [])
    write_tables(tables, made, maze=maze.as_dict())


if __name__ == "__main__":
    run_script(solve_maze, globals()["snakemake"])
