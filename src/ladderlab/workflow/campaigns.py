"""Planning a campaign: every board is checked once, and the plan kept until a source changes."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ladderlab.base.atomic import write_text
from ladderlab.base.errors import InputError
from ladderlab.base.sources import text_digest
from ladderlab.boards.model import Board
from ladderlab.boards.stages import CAMPAIGN, PAIRS, require
from ladderlab.formats.documents import Document
from ladderlab.formats.files import BOARD_SUFFIXES, read_board, read_boards
from ladderlab.formats.locations import find_file
from ladderlab.studies.campaigns.generator import MAX_BOARDS, random_board
from ladderlab.studies.campaigns.spec import BoardSource, Campaign, Pairs, read_campaign
from ladderlab.studies.campaigns.work import Work
from ladderlab.workflow.batches import (
    PLANNED,
    Batches,
    Listed,
    planned_file,
    stored_batches,
)
from ladderlab.workflow.digests import digest, file_digest
from ladderlab.workflow.old_results import FIRST_STREAM, OLD_WORK

MAX_PAIRED_SQUARES = 400
_USUAL_JOBS = 16
_JOB_SECONDS = (4, 180)
_MAX_ROWS_A_JOB = 20_000


class PairPlan:
    """A campaign over every pair of changes to one board."""

    def __init__(self, campaign: Campaign, pairs: Pairs, document: Document) -> None:
        self.title, self.keep = campaign.title, pairs.keep
        with document.blamed("pairs", "board"):
            path = find_file(pairs.board, "boards", BOARD_SUFFIXES, Path(document.source).parent)
        self.files = [path]
        self.board = replace(read_board(path, rules=campaign.rule_grid()[0]), track="rows")
        with document.blamed("pairs", "board"):
            require(PAIRS, self.board)
            if self.board.squares > MAX_PAIRED_SQUARES:
                raise InputError(f"pairs are limited to {MAX_PAIRED_SQUARES} squares; use fewer")
        self.parts = math.ceil((self.board.squares / 120) ** 3)

    def __str__(self) -> str:
        return f"1 board, every pair of changes, 0 games, {self.parts + 1} jobs"


class BoardPlan:
    """A campaign over many boards: its settings, its batches and the files that they fill."""

    def __init__(
        self, name: str, campaign: Campaign, source: BoardSource, document: Document
    ) -> None:
        self.title = campaign.title or name
        self._campaign, self._source, self._document = campaign, source, document
        # As a job gets it, so that a mapping's keys are text wherever they are hashed.
        self.work: dict[str, Any] = json.loads(json.dumps(campaign.work().as_dict()))
        self.response, self._cells = campaign.response, source.cells()

        record = PLANNED / f"{self._sources_digest()}.json"
        plan = _read_plan(record) or self._plan(name, record)
        self.boards: int = plan["boards"]
        self.results: list[str] = plan["results"]
        """The files in the store that hold its rows, or are to."""
        self._of_first_stream: list[str] = plan["of_first_stream"]
        self.index = planned_file(plan["index"])

    def __str__(self) -> str:
        rows = self.boards * self._rows_a_board
        games = rows * self._campaign.games
        jobs = len(self.results) + 1
        cells = f" in {len(self._cells):,} cells" if self._source.vary else ""
        return f"{self.boards:,} boards{cells}, {rows:,} rows, {games:,} games, {jobs:,} jobs"

    @property
    def levels(self) -> dict[str, list[str]]:
        """Each factor's level in each cell. It is empty unless the generator is varied."""
        factors = self._source.vary.levels if self._source.vary else {}
        return {factor: [cell.levels[factor] for cell in self._cells] for factor in factors}

    @property
    def level_columns(self) -> dict[str, list[str]]:
        """Those of `levels` that the dataset needs a column for, by the column's name."""
        columns = self._source.vary.columns if self._source.vary else {}
        return {column: self.levels[factor] for factor, column in columns.items()}

    @property
    def files_in_use(self) -> list[Path]:
        batches = list(map(Path, dict.fromkeys([*self.results, *self._of_first_stream])))
        return [*batches, *filter(Path.exists, {path.with_name(OLD_WORK) for path in batches})]

    def _sources_digest(self) -> str:
        """Changes whenever the boards may have, or the way that they are read."""
        contents = [(file.name, file_digest(file)) for file in self.files]
        asked = self.work, self._source.model_dump(), self._campaign.batch_boards
        return digest([asked, self._names_stream, contents, text_digest(Path(__file__))])

    def _plan(self, name: str, record: Path) -> dict[str, Any]:
        store = stored_batches()
        batches = Batches(Work(**self.work), name, store)
        index = batches.place(self._checked_boards(), self._batch_size())
        plan = {
            "boards": batches.boards,
            "results": batches.results,
            "of_first_stream": self._races_of_first_stream(name, store),
            "index": index,
            "store": _listing(store),
        }
        write_text(record, json.dumps(plan))
        return plan

    @property
    def _names_stream(self) -> bool:
        return "stream" in self._campaign.model_fields_set

    def _races_of_first_stream(self, name: str, store: list[Path]) -> list[str]:
        """The batches that adding `stream: 1` may take up again, so that pruning leaves them."""
        racing = [players for players in self._campaign.players if players > 1]
        if self._names_stream or not racing or not self._campaign.games:
            return []
        work = replace(Work(**self.work), players=racing, stream=FIRST_STREAM)
        return Batches(work, name, store).matching

    @property
    def _rows_a_board(self) -> int:
        return len(self.work["grid"]) * len(self._campaign.players) * self._copies

    @property
    def _copies(self) -> int:
        return max(len(self._campaign.game_seeds), 1)

    @property
    def _with_excitement(self) -> list[int]:
        asked = self._campaign.excitement
        return [n for n in self._campaign.players if (n == 2 if asked is None else asked and n > 1)]

    def _batch_size(self) -> int:
        """Boards for a job of seconds in a small campaign, and of minutes in a large one."""
        campaign, generator = self._campaign, self._source.generate
        alone = campaign.games * 1e-8 if campaign.method == "rolls" else 0.1 * bool(campaign.games)
        costs = (alone if n == 1 else campaign.games * 2e-7 * n for n in campaign.players)
        exciting = (0.012 if n == 2 else campaign.games * 3e-6 * n for n in self._with_excitement)
        played = (sum(costs) + sum(exciting)) * self._copies
        seconds = len(self.work["grid"]) * (0.002 + 0.01 * campaign.sweep + played)  # rough costs
        count = generator.count * len(self._cells) if generator else 0
        count += sum(file.stat().st_size for file in self.files) // 150
        job_seconds = min(max(count * seconds / _USUAL_JOBS, _JOB_SECONDS[0]), _JOB_SECONDS[1])
        size = min(job_seconds / seconds, _MAX_ROWS_A_JOB / self._rows_a_board)
        return campaign.batch_boards or math.ceil(size)

    @cached_property
    def files(self) -> list[Path]:
        """The files that the boards come from."""
        source, near = self._source, Path(self._document.source).parent
        if source.generate:
            return []
        if source.file:
            with self._document.blamed("boards", "file"):
                return [find_file(source.file, "boards", BOARD_SUFFIXES, near)]
        homes = [home / Path(source.folder).expanduser() for home in (Path(), near)]
        folder = next(filter(Path.is_dir, homes), homes[0])
        # A name that begins with . or ~ is a system's or an editor's, not a board.
        files = [f for f in folder.glob("[!.~]*") if f.suffix.lower() in BOARD_SUFFIXES]
        if not files:
            with self._document.blamed("boards", "folder"):
                raise InputError(f"found no board files in '{source.folder}'; check the path")
        return sorted(files, key=lambda file: file.name)

    def _checked_boards(self) -> Iterator[Listed]:
        boards = self._generated_boards() if self._cells else self._filed_boards()
        for count, listed in enumerate(boards, 1):
            name, board, remarks = listed.name, listed.board, dict[str, None]()
            with self._document.blamed("rules"):
                try:
                    for changes in self.work["grid"]:
                        played = board.with_rules(**changes) if changes else board
                        require(CAMPAIGN, played)
                        remarks |= dict.fromkeys(played.assumed)
                except InputError as error:
                    raise InputError(f"on board {name}, {error}") from None
            if count > MAX_BOARDS:
                raise InputError(f"{self._document.source}: over {MAX_BOARDS:,} boards; split it")
            yield listed._replace(assumed="; ".join(remarks))

    def _generated_boards(self) -> Iterator[Listed]:
        own_seeds = self.work["game_seeds"]
        for index, cell in enumerate(self._cells):
            with self._document.blamed("boards", "vary" if cell.levels else "generate"):
                for number in range(1, cell.generator.count + 1):
                    place = cell.place(number) if cell.levels else number
                    board = random_board(cell.generator, self._campaign.seed, place)
                    # Two boards may come out alike, and their rows must still differ in seed.
                    key = digest([board.game(), place] if own_seeds else board.game())
                    yield Listed(f"random:{number} {cell}".strip(), board, key, index)

    def _filed_boards(self) -> Iterator[Listed]:
        seen: Counter[str] = Counter()
        for name, board in self._boards_in_files():
            key = digest(board.game())
            if self.work["game_seeds"]:
                seen[key] += 1
            yield Listed(name, board, digest([key, seen[key]]) if seen[key] > 1 else key)

    def _boards_in_files(self) -> Iterator[tuple[str, Board]]:
        source = self._source
        for file in self.files:
            try:
                boards = read_boards(
                    file, squares=source.squares, repair=source.repair, shape=source.shape
                )
                yield from ((f"{file.name}:{n}", board) for n, board in enumerate(boards, 1))
            except InputError as error:
                mendable = "off the board" in str(error) or "two jumps" in str(error)
                hint = ", or set 'repair: true' under the campaign's 'boards'" if mendable else ""
                raise InputError(f"{error}{hint}") from None


def _read_plan(record: Path) -> dict[str, Any] | None:
    """An earlier plan, if all its rows are stored or the store is as it was."""
    try:
        plan = json.loads(record.read_bytes())
    except (OSError, ValueError):
        return None
    missing = [path for path in map(Path, plan["results"]) if not path.exists()]
    needed = [plan["index"], *(path.stem.removeprefix("batch-") for path in missing)]
    whole = all(planned_file(name).exists() for name in needed)
    return plan if whole and (not missing or plan["store"] == _listing(stored_batches())) else None


def _listing(paths: list[Path]) -> str:
    return digest(list(map(str, paths)))


def plan_campaigns(
    files: dict[str, Path],
) -> tuple[dict[str, BoardPlan], dict[str, PairPlan]]:
    """The plans of each kind, by name."""
    over_boards, over_pairs = {}, {}
    for name, path in files.items():
        campaign, document = read_campaign(path)
        if campaign.boards:
            over_boards[name] = BoardPlan(name, campaign, campaign.boards, document)
        elif campaign.pairs:
            over_pairs[name] = PairPlan(campaign, campaign.pairs, document)
    return over_boards, over_pairs
