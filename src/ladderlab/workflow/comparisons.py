"""The plan of a comparison, checked before the first job."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.workflow.config import MAX_COMPARED


class ComparisonPlan(NamedTuple):
    boards: dict[str, dict[str, Any] | None]
    """By name, the baseline first. A designed board is not known yet."""
    race: dict[str, Any]

    @property
    def designed(self) -> list[str]:
        return [name for name, board in self.boards.items() if board is None]


def plan_comparison(
    boards: Sequence[tuple[str, Board | None]], race: Mapping[str, Any], players: int
) -> ComparisonPlan:
    if not 2 <= len(boards) <= MAX_COMPARED:
        raise InputError(
            f"it has {len(boards)} boards; list 2 to {MAX_COMPARED}, the baseline first"
        )
    described: dict[str, dict[str, Any] | None] = {}
    for name, board in boards:
        if name in described:
            raise InputError(f"two of its boards are called '{name}'; give one another 'name'")
        described[name] = replace(board, track="rows").as_dict() if board else None
    return ComparisonPlan(described, {**race, "players": players})
