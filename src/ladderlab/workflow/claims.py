"""The claims that a config lists, in the form that their job takes."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any

from ladderlab.base.errors import InputError
from ladderlab.base.sources import source_name
from ladderlab.boards.model import Board
from ladderlab.formats.files import BOARD_SUFFIXES, read_board
from ladderlab.formats.locations import find_file
from ladderlab.studies.claims.spec import Named, read_claims
from ladderlab.workflow.games import check_model


def gather_claims(
    files: Iterable[Path], find: Callable[..., Path] = find_file
) -> list[dict[str, Any]]:
    """The claims of all these files, whose ids must differ. `find` finds the games they name."""

    @cache
    def named_board(near: Path, name: str) -> Board:
        return read_board(find(name, "boards", BOARD_SUFFIXES, near))

    def named_model(near: Path, name: str, parameters: dict[str, Any]) -> dict[str, Any]:
        path = find(name, "models", (".py",), near)
        check_model(path, parameters, "model", parameters)
        return {"name": path.stem, "file": source_name(path), "parameters": parameters}

    claims: dict[str, dict[str, Any]] = {}
    for path in files:
        named = Named(partial(named_board, path.parent), partial(named_model, path.parent))
        for claim in read_claims(path, named):
            if claims.setdefault(claim["id"], claim) is not claim:
                raise InputError(f"{path}: two claims have the id '{claim['id']}'; change one")
    return list(claims.values())


def models_in(claims: Iterable[dict[str, Any]]) -> list[str]:
    """The source names of the models that they are about."""
    asked = (each for claim in claims for each in (claim, *claim["explanations"]))
    return sorted({each["model"]["file"] for each in asked if "model" in each})
