"""Splitting a campaign's boards into batches that stay put as boards come and go.

A batch is a file of boards, named by its content. Boards that are already in a batch stay there,
and only new boards form new batches, so no finished work is done again.
"""

import json
from collections.abc import Iterable
from pathlib import Path

from ladderlab.atomic import write_text
from ladderlab.board.model import Board
from ladderlab.workflow.digests import digest


class Batches:
    """The batches in one folder. Each line of one is a board's key and its game."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._batch_of: dict[str, str] = {}
        for path in sorted(folder.glob("*.jsonl")):
            with path.open(encoding="utf-8") as lines:
                self._batch_of.update((line.split('"', 2)[1], path.stem) for line in lines)

    def place(self, named: Iterable[tuple[str, Board]], size: int) -> list[list[str]]:
        """The index of a campaign: for each board its name, key, assumptions and batch."""
        index: list[list[str]] = []
        waiting: dict[str, str] = {}
        for name, board in named:
            key = digest(game := board.game())
            index.append([name, key, "; ".join(board.assumed)])
            if key not in self._batch_of:
                waiting[key] = json.dumps([key, game], separators=(",", ":")) + "\n"
            if len(waiting) == size:
                self._add(waiting)
                waiting = {}
        if waiting:
            self._add(waiting)
        return [[*entry, self._batch_of[entry[1]]] for entry in index]

    def _add(self, lines: dict[str, str]) -> None:
        batch = digest(list(lines))
        write_text(self.folder / f"{batch}.jsonl", "".join(lines.values()))
        self._batch_of.update(dict.fromkeys(lines, batch))
