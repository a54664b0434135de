"""The shard store: where a board's games and races are kept, and which files hold them.

A folder is named by its key: a digest of the game, and of the settings that decide its rolls. Each
is spelt out here, whether or not it is at its default, so that a new default moves no stored game.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.boards.paths import LayerName
from ladderlab.simulation.limits import MAX_GAMES, Method
from ladderlab.workflow.digests import digest
from ladderlab.workflow.receipts import STORE as STORE

RACES = STORE / "races"
LAYERS = STORE / "layers"
KEY_DIGITS = 20
MAX_JOBS = 20_000
MAX_SHARDS = 10**7
_USUAL_SHARD_RACES = {1: 10**9, 2: 50_000}
"""By stream. In stream 1 all of a board's races are one shard."""
_USUAL_JOBS = 16
_GAMES_WORTH_A_JOB = 5 * 10**8
"""A second or two of the vector kernel."""
_MAX_GAMES_A_JOB = 10**11
"""A few minutes of the vector kernel."""


@dataclass(frozen=True)
class ShardFile:
    """`games` games, from consecutive shards that begin with number `first`."""

    first: int
    games: int

    @property
    def name(self) -> str:
        return f"{self.first:06d}-{self.games}.parquet"

    def shards(self, size: int) -> dict[int, int]:
        """The games in each of its shards, by the shard's number."""
        starts = enumerate(range(0, self.games, size), self.first)
        return {index: min(size, self.games - played) for index, played in starts}

    @classmethod
    def named(cls, name: str) -> "ShardFile | None":
        match = re.fullmatch(r"([0-9]+)-([1-9][0-9]*)\.parquet", name)
        file = cls(int(match[1]), int(match[2])) if match else None
        return file if file and file.name == name else None


def shard_settings(
    seed: int, turn_cap: int | None, method: Method, shard_games: int
) -> dict[str, Any]:
    """All but the board that decides a shard's games. Both streams play the same ones."""
    settings = {"seed": seed, "shard_games": shard_games, "turn_cap": turn_cap}
    if method == "multinomial":
        return settings | {"method": "multinomial", "shard_games": MAX_GAMES}  # one shard
    return settings


def race_settings(
    seed: int, turn_cap: int | None, stream: int, max_players: int, shard_races: int | None
) -> dict[str, Any]:
    """All but the board that decides a shard's races."""
    return {
        "seed": seed,
        "turn_cap": turn_cap,
        "stream": stream,
        "max_players": max_players,
        "shard_races": shard_races or _USUAL_SHARD_RACES[stream],
    }


def store_key(board: Board, settings: Mapping[str, Any]) -> str:
    """The folder of a board's games. It follows all that decides them, and nothing else."""
    return digest([board.game(), {**settings, **draws_of(settings)}], KEY_DIGITS)


def layer_file(board: Board, name: LayerName) -> Path:
    return LAYERS / store_key(board, {"error": 1e-8}) / f"{name[0]}-{name[1]}.parquet"


def layer_named(path: Path) -> LayerName:
    most, least = map(int, path.stem.split("-"))
    return most, least


def draws_of(settings: Mapping[str, Any]) -> dict[str, int]:
    """The version of the multinomial draws. The first was NumPy's, and followed its release."""
    return {"draws": 2} if settings.get("method") == "multinomial" else {}


def label(path: Path) -> str:
    """What a file in the store records as its own name, so that a copy can be told."""
    return f"{path.parent.name}/{path.name}"


def check_label(path: Path, facts: Mapping[str, Any]) -> None:
    """Refuse a file that was stored under another name. The first matches recorded none."""
    if (own := facts.get("file", label(path))) != label(path):
        raise InputError(f"{path}: this is a copy of {own}; delete it and run again")


def shard_files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.parquet") if ShardFile.named(path.name))


def usual_shards_per_job(games: int, shard_games: int) -> int:
    """Two jobs or so for a small run; for a large one, jobs that dwarf their start-up."""
    fewest = min(games // 2, _GAMES_WORTH_A_JOB)
    return max(1, min(max(games // _USUAL_JOBS, fewest), _MAX_GAMES_A_JOB) // shard_games)


def plan_files(
    folder: Path, played: Iterable[Path], games: int, shard_games: int, shards_per_job: int
) -> list[Path]:
    """The files that hold each of the first `games` games once: `played` ones, or new in `folder`.

    Shards are seeded by number, so how they are split among files changes no result.
    """
    reusable = _longest_reusable(played, games, shard_games)
    reusable_firsts = sorted(reusable)
    paths, first = [], 0
    while (left := games - first * shard_games) > 0:
        if first in reusable:
            file, path = reusable[first]
        else:
            next_reusable = reusable_firsts[bisect_right(reusable_firsts, first) :][:1]
            stop = min([first + shards_per_job, *next_reusable])
            file = ShardFile(first, min(left, (stop - first) * shard_games))
            path = folder / file.name
        paths.append(path)
        first += -(-file.games // shard_games)
    return paths


def _longest_reusable(
    played: Iterable[Path], games: int, shard_games: int
) -> dict[int, tuple[ShardFile, Path]]:
    """By first shard, the largest file that ends with a whole shard or with the last game."""
    longest: dict[int, tuple[ShardFile, Path]] = {}
    for path in played:
        if file := ShardFile.named(path.name):
            left = games - file.first * shard_games
            fits = file.games == left or (file.games < left and file.games % shard_games == 0)
            if fits and (file.first not in longest or file.games > longest[file.first][0].games):
                longest[file.first] = file, path
    return longest
