"""PyRat's chapter of the report and the paper."""

from collections.abc import Sequence
from pathlib import Path

from ladderlab.plot.styling.wording import share, whole
from ladderlab.report.findings import Finding, Row
from ladderlab.report.listing import Column, Listing
from ladderlab.report.results import Chapter, Results

_TEMPLATES = Path(__file__).with_name("report_templates")


def chapter(results: Results) -> Chapter:
    mazes, tournaments = _mazes(results), results.names("tournaments", "standings")
    parts = {"sections": _TEMPLATES / "tournaments.html"}
    if mazes.rows:
        parts |= {"positions": _TEMPLATES / "mazes.html", "claim": _TEMPLATES / "vertex.html"}
    return Chapter(
        listings=[mazes, *(_standings(results, name) for name in tournaments)],
        findings=[_largest(mazes.rows)] if mazes.rows else [],
        claims=[{"game": "PyRat"} | row for row in results.rows("mazes/claims")],
        parts=parts,
        in_paper=["mazes"],
    )


def _mazes(results: Results) -> Listing:
    columns = [
        Column("maze", "Maze"),
        Column("cheeses", "Cheeses", whole),
        Column("vertices", "Positions", whole),
        Column("winner", "Sure winner"),
        Column("turns", "Turns", whole),
        Column("rat_starts", "Rat", whole),
        Column("python_starts", "Python", whole),
        Column("neither_starts", "Neither", whole),
    ]
    names = results.names("mazes", "summary")
    rows = [results.row(f"mazes/{name}/summary") | {"maze": name} for name in names]
    about = (
        "PyRat mazes: who is sure to win from the maze's own start and in how many turns, then "
        "the pairs of starting cells from which each is sure to win."
    )
    return Listing("mazes", about, columns, rows, "maze")


def _largest(mazes: Sequence[Row]) -> Finding:
    largest = max(mazes, key=lambda maze: maze["vertices"])
    size, winner = whole(largest["vertices"]), largest["winner"]
    who = "neither player" if winner == "neither" else f"the {winner}"
    sentence = f"In PyRat, a race for cheese, the maze {largest['maze']} has {size} positions"
    return Finding(
        f"{size} positions", f"{sentence}. From its start, {who} is sure to win.", "positions"
    )


def _standings(results: Results, name: str) -> Listing:
    columns = [
        Column("bot", "Bot"),
        Column("rate", "Win rate", share),
        *map(Column, ("mazes", "matches")),
        Column("wins", "Won", whole),
        Column("draws", "Drawn", whole),
        Column("losses", "Lost", whole),
        Column("faults", "Faults", whole),
        Column("cut", "Cut", whole),
    ]
    rows = results.rows(f"tournaments/{name}/standings")
    about = (
        f"Tournament {name}: each bot against all the others, a draw counting half. A fault is "
        "a loss by a crash or a hang. A match that is cut at the turn cap is scored as it stands. "
        "The matches are simulated."
    )
    return Listing(f"tournaments/{name}", about, columns, rows)
