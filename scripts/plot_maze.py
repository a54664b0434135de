"""Draw a maze, its winning regions, its odds and a sure win."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.figures.maze_odds import odds_figure
from ladderlab.figures.mazes import forced_win_figure, maze_figure, regions_figure
from ladderlab.figures.style import named, save, use_style
from ladderlab.pyrat.maze import Maze
from ladderlab.workflow.tables import read_table


def plot_maze(style: dict[str, Any], tables: list[Path], figures: list[Path]) -> None:
    use_style(**style)
    summary, starts, odds, forced_win = map(read_table, tables)
    maze = Maze(**summary.attrs["maze"])
    save(maze_figure(maze, summary), named(figures, "maze"))
    save(regions_figure(maze, starts), named(figures, "regions"))
    save(odds_figure(maze, odds), named(figures, "odds"))
    save(forced_win_figure(maze, forced_win), named(figures, "forced_win"))


if __name__ == "__main__":
    run_script(plot_maze, globals()["snakemake"])
