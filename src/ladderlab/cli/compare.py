"""`ladderlab compare`."""

import math
import textwrap
from argparse import Namespace
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ladderlab.analysis.races import MAX_PLAYERS
from ladderlab.analysis.side_by_side import RaceSettings, facts_about, side_by_side
from ladderlab.base.atomic import write_text
from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.cli.boards import named_board, rules_from
from ladderlab.formats.locations import slug
from ladderlab.report import latex
from ladderlab.report.listing import Listing
from ladderlab.report.study_listings import comparison_listings
from ladderlab.simulation.limits import DEFAULT_EXACT_STATES
from ladderlab.workflow.config import MAX_COMPARED
from ladderlab.workflow.edited_files import filling
from ladderlab.workflow.tables import write_tables

_RACES, _SEED = 200_000, 1


def compare(asked: Namespace) -> None:
    """Print the comparison, after writing its tables, figure and macros to any output folder."""
    players, seconds = asked.players, asked.seconds_per_turn
    if not 0 < seconds < math.inf:
        raise InputError(f"--seconds-per-turn: {seconds} is not a time; give more than 0")
    if not 1 <= players <= MAX_PLAYERS:
        raise InputError(f"--players: cannot race {players} players; use 1 to {MAX_PLAYERS}")
    boards = _boards(asked)
    race = RaceSettings(players, seconds, DEFAULT_EXACT_STATES, _RACES, _SEED)
    tables = side_by_side(boards, race)
    listings = comparison_listings("", tables["differences"], seconds)
    if asked.output:
        with filling(asked.output) as folder:
            paths = [folder / f"{name}.parquet" for name in tables]
            write_tables(paths, tables, **facts_about(boards, race))
            _write_for_a_paper(folder, tables, listings)
    if asked.json:
        print(tables["differences"].to_json(orient="records", double_precision=15, indent=1))
    else:
        print("\n\n".join("\n".join(_lines(listing)) for listing in listings))


def _boards(asked: Namespace) -> dict[str, Board]:
    """Each board as it is, and then under each set of rules."""
    count = len(asked.files) * (1 + len(asked.rule_sets))
    if count < 2:
        raise InputError("nothing to compare; name another board, or add --with finish=bounce")
    if count > MAX_COMPARED:
        raise InputError(f"{count} boards are over the limit of {MAX_COMPARED}; compare fewer")
    for rule_set in asked.rule_sets:
        rules_from(rule_set, "--with")  # so that a mistake is blamed on the right flag
    boards: dict[str, Board] = {}
    for file in asked.files:
        for changes in [(), *asked.rule_sets]:
            board = named_board(asked, file, changes=changes)
            name = " ".join([slug(Path(file).stem), *changes])
            boards[f"{name} ({len(boards) + 1})" if name in boards else name] = board
    return boards


def _write_for_a_paper(folder: Path, tables: Mapping[str, Any], listings: list[Listing]) -> None:
    from ladderlab.plot.canvas import house_style
    from ladderlab.plot.figures.comparison import overlaid  # Matplotlib is slow to import
    from ladderlab.plot.styling.saving import save

    with house_style():
        save(overlaid(tables), [folder / "overlaid.pdf", folder / "overlaid.png"])
    write_text(folder / "numbers.tex", latex.Macros(listings).definitions())
    for listing in listings:
        name = listing.name.rpartition("/")[2]
        write_text(folder / f"{name}.tex", latex.table(listing))
        write_text(folder / f"{name}.csv", listing.as_csv())


def _lines(listing: Listing) -> Iterator[str]:
    rows = [[column.heading for column in listing.shown_columns], *listing.cells()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    aligned = [str.ljust if column.is_text else str.rjust for column in listing.shown_columns]
    for row in rows:
        cells = (
            align(cell, width) for align, cell, width in zip(aligned, row, widths, strict=True)
        )
        yield "  ".join(cells).rstrip()
    yield from textwrap.wrap(listing.full_caption, 99)
