"""The claims that a config lists, in the form that their job takes."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any

from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.formats.files import BOARD_SUFFIXES, read_board
from ladderlab.formats.locations import find_file
from ladderlab.studies.claims.spec import read_claims


def gather_claims(
    files: Iterable[Path], find: Callable[..., Path] = find_file
) -> list[dict[str, Any]]:
    """The claims of all these files, whose ids must differ. `find` finds the boards they name."""

    @cache
    def named_board(near: Path, name: str) -> Board:
        return read_board(find(name, "boards", BOARD_SUFFIXES, near))

    claims: dict[str, dict[str, Any]] = {}
    for path in files:
        for claim in read_claims(path, partial(named_board, path.parent)):
            if claims.setdefault(claim["id"], claim) is not claim:
                raise InputError(f"{path}: two claims have the id '{claim['id']}'; change one")
    return list(claims.values())
