"""Draw the chosen figures of one group of the registry."""

from ladderlab.workflow.script import run_script

from pathlib import Path
from typing import Any

from ladderlab.plot.styling.saving import save
from ladderlab.plot.styling.style import use_style
from ladderlab.plot.styling.tables import draw
from ladderlab.workflow.tables import read_table, read_tables


def draw_figures(
    entries: list[dict[str, Any]],
    tables: list[Path],
    of_every_board: list[Path],
    track: Any,
    title: str | None,
    style: dict[str, Any],
    figures: list[Path],
) -> None:
    loaded = read_tables(tables, track)
    for entry in entries:
        own = {name: loaded[name] for name in entry["tables"]}
        by_board = {
            name: {
                path.parent.name: read_table(path) for path in of_every_board if path.stem == name
            }
            for name in entry["of_every_board"]
        }
        paths = [path for path in figures if path.stem == entry["name"]]
        if entry["animated"]:
            use_style(font=style["font"])  # it is for screens, whatever a journal asks
            draw(entry["drawing"], own).save(*paths)
        else:
            use_style(**style)
            save(draw(entry["drawing"], own, title=title, **by_board), paths)


if __name__ == "__main__":
    run_script(draw_figures, globals()["snakemake"])
