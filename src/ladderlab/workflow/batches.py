"""Finding a campaign's rows in the store, and putting those that it lacks into batches.

A batch is planned as a file of boards, each with the cases to work out, and is stored under that
file's digest. A stored batch says what work it is of, so any campaign can take rows from it.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from ladderlab.base.atomic import write_text
from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.boards.rules import Rules
from ladderlab.studies.campaigns.work import ROW_VERSION, Work
from ladderlab.workflow.digests import digest
from ladderlab.workflow.old_results import JUDGED_BY, still_right, work_of_old_batch
from ladderlab.workflow.receipts import WORKING
from ladderlab.workflow.store import KEY_DIGITS, STORE, label

PLANNED = WORKING / "campaigns"
"""What planning works out. Each file is named by its content, so none ever changes."""
_FOLDER_SETTINGS = "games sweep seed turn_cap exact_states method stream excitement"


class Listed(NamedTuple):
    """A board as a campaign lists it."""

    name: str
    board: Board
    key: str
    """Boards with one key are analysed once."""
    cell: int = 0
    assumed: str = ""
    """The remarks on it, under any of the campaign's rule sets."""


class _Run(NamedTuple):
    """The rows of one board in one batch, from row `first`."""

    batch: int
    first: int
    work: int
    cases: tuple[int | None, ...]
    """Each row's number among the cases of that work; None if the row cannot be used."""


def planned_file(name: str) -> Path:
    return PLANNED / f"{name}.jsonl"


def _keep_planned(header: dict[str, Any], lines: Iterable[str]) -> str:
    """Keep some lines, and give the name by which `planned_file` finds them."""
    text = "".join([_line(header), *lines])
    if not (path := planned_file(digest(text, KEY_DIGITS))).exists():
        write_text(path, text)
    return path.stem


def _line(value: Any) -> str:
    return json.dumps(value, separators=(",", ":")) + "\n"


def read_planned(path: Path) -> Iterator[Any]:
    """The header of a planned batch or of an index, and then each board's line."""
    with path.open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def stored_batches() -> list[Path]:
    return sorted(STORE.glob("*/batch-*.parquet"))


class Batches:
    """The batches that hold a campaign's rows: `stored` ones, and new ones for the rest."""

    def __init__(self, work: Work, name: str, stored: Iterable[Path]) -> None:
        self._work, self._name = work, name
        self._works = [work]
        self._paths: list[str] = []
        self._runs: dict[str, list[_Run]] = defaultdict(list)
        self._old_works: dict[Path, Work | None] = {}
        self._matches: dict[tuple[int, Rules], dict[int | None, list[int]]] = {}
        self._used: dict[int, int] = {}
        self.boards = 0
        for path in stored:
            try:
                self._note_rows_of(path)
            except InputError:  # it is damaged, which the merge says if the file is needed
                continue

    @property
    def matching(self) -> list[str]:
        """The batches that have rows with this work's settings, of whichever boards."""
        return list(self._paths)

    @property
    def results(self) -> list[str]:
        return [self._paths[batch] for batch in self._used]

    def place(self, listed: Iterable[Listed], size: int) -> str:
        """Plan batches of `size` boards, and name the index.

        That gives the place of each row of each board: a file's number in `results`, and a row.
        """
        index: list[str] = []
        waiting: list[str] = []
        count, rows = len(self._work.cases), 0
        for name, board, key, cell, assumed in listed:
            places = self._places(key, board.rules)
            if missing := tuple(case for case in range(count) if case not in places):
                if not waiting:
                    self._paths.append("")
                batch = len(self._paths) - 1
                self._runs[key].append(_Run(batch, rows, 0, missing))
                places |= {case: (batch, row) for row, case in enumerate(missing, rows)}
                waiting.append(_line([key, board.game(), missing]))
                rows += len(missing)
            if len(waiting) == size:
                self._close_batch(waiting)
                waiting, rows = [], 0
            in_order = (places[case] for case in range(count))
            found = [(self._used.setdefault(b, len(self._used)), row) for b, row in in_order]
            index.append(_line([name, assumed, cell, found]))
        if waiting:
            self._close_batch(waiting)
        self.boards, folders = len(index), {Path(path).parent for path in self.results}
        old = {str(f): w.as_dict() for f, w in self._old_works.items() if w and f in folders}
        return _keep_planned({"old_works": old}, index)

    def _close_batch(self, lines: list[str]) -> None:
        work = self._work.as_dict()
        settings = {name: work[name] for name in _FOLDER_SETTINGS.split()}
        batch = _keep_planned({"row_version": ROW_VERSION, "work": work}, lines)
        folder = STORE / digest(["rows", ROW_VERSION, settings], KEY_DIGITS)
        self._paths[-1] = str(folder / f"batch-{batch}.parquet")

    def _places(self, key: str, own: Rules) -> dict[int, tuple[int, int]]:
        """By case, the batch and the row of those that this board has so far."""
        places: dict[int, tuple[int, int]] = {}
        for batch, first, work, cases in self._runs.get(key, ()):
            ours = self._matching(work, own)
            for row, theirs in enumerate(cases, first):
                for case in ours.get(theirs, ()):
                    places.setdefault(case, (batch, row))
        return places

    def _matching(self, work: int, own: Rules) -> dict[int | None, list[int]]:
        """For each case of another work, those of this one that are the same."""
        if (found := self._matches.get((work, own))) is None:
            ours = defaultdict(list)
            for case, identity in enumerate(self._work.identities(own)):
                ours[identity].append(case)
            theirs = enumerate(self._works[work].identities(own))
            found = self._matches[work, own] = {case: ours[identity] for case, identity in theirs}
        return found

    def _note_rows_of(self, path: Path) -> None:
        # A store with no batches needs no Arrow to be planned.
        from ladderlab.workflow.tables import read_arrow, read_facts

        facts = read_facts(path)
        version = facts.get("row_version", 1)
        if facts.get("file") != label(path) or version > ROW_VERSION:
            return
        work = Work(**facts["work"]) if version > 1 else self._old_work(path, facts)
        wanted = [self._work.settings(players) for players in self._work.players]
        if not work or not any(work.settings(players) in wanted for players in work.players):
            return
        if work not in self._works:
            self._works.append(work)
        table, number, count = read_arrow(path), self._works.index(work), len(work.cases)
        cases = table["case"].to_pylist() if version > 1 else [n % count for n in range(len(table))]
        if version != ROW_VERSION or work.turn_cap != self._work.turn_cap:
            for place, row in enumerate(table.select(JUDGED_BY).to_pylist()):
                if not (still_right(row, version) and work.holds_under(row, self._work.turn_cap)):
                    cases[place] = None
        first = 0
        for key, rows in groupby(zip(table["key"].to_pylist(), cases, strict=True), itemgetter(0)):
            run = _Run(len(self._paths), first, number, tuple(case for _, case in rows))
            self._runs[key].append(run)
            first += len(run.cases)
        self._paths.append(str(path))

    def _old_work(self, path: Path, facts: dict[str, Any]) -> Work | None:
        if path.parent not in self._old_works:
            self._old_works[path.parent] = work_of_old_batch(path, facts, self._work, self._name)
        return self._old_works[path.parent]
