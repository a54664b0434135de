"""`ladderlab verify`."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from posixpath import dirname

from ladderlab.base.errors import InputError
from ladderlab.workflow.verifying import verify

_MAX_TOLD_A_TABLE = 3


def verify_results(other: Path, results: Path, tolerance: float) -> tuple[str, bool]:
    """The text to print, and whether the runs agree."""
    if not 0 <= tolerance < 1:
        raise InputError(f"--tolerance: {tolerance} is not a share; give 0 or more, below 1")
    found = verify(results, other, tolerance)
    lines = [f"Other packages: {', '.join(found.other_versions)}."] * bool(found.other_versions)
    lines += _missing(found.only_there)
    for table, differences in found.differences.items():
        told, more = differences[:_MAX_TOLD_A_TABLE], len(differences[_MAX_TOLD_A_TABLE:])
        lines.append(f"{table}: {'; '.join(told)}" + f"; and {more} more" * bool(more))
    if found.only_here:
        lines.append(
            f"{len(found.only_here):,} tables are only here, such as {found.only_here[0]}."
        )
    differ = len(found.differences) + len(found.only_there)
    verdict = (
        f"{differ:,} of its tables are not reproduced"
        if differ
        else "All its tables are reproduced"
    )
    lines.append(
        f"{other}: {verdict}. {found.compared:,} were compared: counts and text exactly, and other "
        f"figures to {tolerance:g} of their size, or of 1 if that is larger."
    )
    return "\n".join(lines), not differ


def _missing(tables: list[str]) -> Iterator[str]:
    """A line for each folder, so that a board which was not run does not hide what differs."""
    for _, group in groupby(tables, dirname):
        first, *others = group
        yield f"{first}{f' and {len(others)} more beside it' * bool(others)}: not made here"
