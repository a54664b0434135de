"""The tournaments of a study, split into shards that follow only what decides their matches."""

from collections.abc import Callable
from dataclasses import asdict
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from ladderlab.errors import InputError
from ladderlab.pyrat.tournaments.spec import MAX_BOT_MEGABYTES, Entrant, read_tournament
from ladderlab.workflow.digests import digest
from ladderlab.workflow.store import MAX_JOBS, STORE


def bots_megabytes(work: dict[str, Any]) -> int:
    """The memory that the students' bots of one job may take."""
    return MAX_BOT_MEGABYTES * sum(not bot["shipped"] for bot in work["pair"])


class Pairing(NamedTuple):
    """Two bots' names in the order of their seats, and the key of their matches."""

    names: tuple[str, str]
    key: str


class TournamentPlan:
    def __init__(self, path: Path, find: Callable[[str], Path], seed: int, turn_cap: int) -> None:
        tournament = read_tournament(path, find, seed, turn_cap)
        self.settings, entrants = tournament.settings, tournament.entrants
        self.pairings: list[Pairing] = []
        self.work: dict[str, dict[str, Any]] = {}
        """By key, the two bots and their conditions. Names are left out, as they change nothing."""
        for names in combinations(sorted(entrants, key=entrants.__getitem__), 2):
            pair = [entrants[name] for name in names]
            work = {"pair": list(map(asdict, pair)), "conditions": tournament.conditions_for(*pair)}
            self.pairings.append(Pairing(names, key := digest(work)))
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
