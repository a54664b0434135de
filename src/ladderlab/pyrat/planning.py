"""The mazes and tournaments of a study, read and checked before the first job.

A tournament is split into shards that follow only what decides their matches.
"""

import math
import sys
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from typing import Any

from ladderlab.base.errors import InputError
from ladderlab.base.memory import total_memory
from ladderlab.formats.documents import Document
from ladderlab.formats.locations import PIPELINE
from ladderlab.pyrat.arena_size import ArenaSize, check_fits
from ladderlab.pyrat.maze_files import is_saved_game, read_maze, read_saved_game
from ladderlab.pyrat.tournaments.spec import MAX_BOT_MEGABYTES, Entrant, read_tournament
from ladderlab.simulation.limits import USUAL_TURNS
from ladderlab.workflow.digests import digest
from ladderlab.workflow.store import MAX_JOBS, STORE
from ladderlab.workflow.study import DOCUMENTS, Study


class Plan:
    """PyRat's part of a study."""

    def __init__(self, study: Study) -> None:
        mazes = study.files_under("mazes", (*DOCUMENTS, ".py"))
        self.mazes = {name: MazePlan(path) for name, path in mazes.items()}
        self.tournaments = {
            name: _plan_tournament(study, path)
            for name, path in study.files_under("tournaments").items()
        }

    @property
    def files_in_use(self) -> list[Path]:
        """In the store."""
        return [path for plan in self.tournaments.values() for path in plan.files_in_use]


def _plan_tournament(study: Study, path: Path) -> "TournamentPlan":
    def find_bot(name: str) -> Path:
        return study.find_and_note(name, "bots", (".py",), path.parent)

    return TournamentPlan(path, find_bot, study.config.seed, study.config.turn_cap or USUAL_TURNS)


class MazePlan:
    """A maze, and the moves that were played in it if it came from a saved game."""

    def __init__(self, path: Path) -> None:
        game = read_saved_game(path) if is_saved_game(path) else None
        self.path = path
        self.maze = game.maze if game else read_maze(path)
        self.moves = game.moves if game else None
        self.check_fits(math.inf)  # which machine solves it is not yet known

    def check_fits(self, memory: float) -> None:
        with Document(str(self.path), None).blamed():
            check_fits(self.maze, memory)

    def check_memory(self, is_local: bool, is_dry: bool) -> None:
        """Refuse a maze that this machine is to solve and cannot hold."""
        try:
            self.check_fits(total_memory() if is_local else math.inf)
        except InputError as error:
            if not is_dry:
                raise
            print(f"warning: on this machine, {error}", file=sys.stderr)  # the real run may not be

    @property
    def megabytes(self) -> int:
        """The memory that its arena takes."""
        return ArenaSize.of(self.maze).bytes // 10**6


def shipped_maze(name: str) -> dict[str, Any]:
    """One of ladderlab's own mazes as a setting, whatever the user's folder holds."""
    return read_maze(PIPELINE / "config" / "mazes" / f"{name}.yaml").as_dict()


def bots_megabytes(work: dict[str, Any]) -> int:
    """The memory that the students' bots of one job may take."""
    return MAX_BOT_MEGABYTES * sum(not bot["shipped"] for bot in work["pair"])


class TournamentPlan:
    def __init__(self, path: Path, find: Callable[[str], Path], seed: int, turn_cap: int) -> None:
        self.settings, entrants = read_tournament(path, find, seed, turn_cap)
        self.pairings: list[tuple[tuple[str, str], str]] = []
        """Two bots' names in the order of their seats, and the key of their matches."""
        self.work: dict[str, dict[str, Any]] = {}
        """By key, the two bots and their conditions. Names are left out, as they change nothing."""
        for names in combinations(sorted(entrants, key=entrants.__getitem__), 2):
            pair = [entrants[name] for name in names]
            bots = [{"shipped": bot.shipped, "source": bot.source} for bot in pair]
            work = {"pair": bots, "conditions": self.settings.conditions_for(*pair)}
            self.pairings.append((names, key := digest(work)))
            self.work[key] = work
        self.about = self.settings.model_dump(mode="json", exclude={"bots", "shard_mazes"})
        self.about["searching"] = Entrant("search") in entrants.values()
        if len(self.pairings) * len(self._firsts) > MAX_JOBS:
            raise InputError(f"{path}: this needs over {MAX_JOBS:,} jobs; raise 'shard_mazes'")

    @property
    def _firsts(self) -> range:
        return range(0, self.settings.mazes, self.settings.shard_mazes)

    @property
    def shards(self) -> list[tuple[tuple[str, str], str]]:
        """Each file of matches, after the names of its two bots."""
        mazes, size = self.settings.mazes, self.settings.shard_mazes
        return [
            (names, str(STORE / key / f"matches-{first}-{min(size, mazes - first)}.parquet"))
            for names, key in self.pairings
            for first in self._firsts
        ]

    @property
    def files_in_use(self) -> list[Path]:
        """Its pairs' other shards are in use too: fewer or more `mazes` may want them."""
        return [path for key in self.work for path in (STORE / key).glob("matches-*.parquet")]
