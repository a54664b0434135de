"""The shard store: where a board's games and races are kept, and which files hold them."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ladderlab.board.model import Board
from ladderlab.errors import InputError
from ladderlab.workflow.digests import digest
from ladderlab.workflow.receipts import STORE

if TYPE_CHECKING:
    import pyarrow as pa

RACES = STORE / "races"
KEY_DIGITS = 20
_SETTINGS = ("seed", "shard_games", "turn_cap", "method", "max_players", "stream", "shard_races")
"""All that a key of games or of races may follow, besides the board."""
MAX_JOBS = 20_000
MAX_SHARDS = 10**7
USUAL_SHARD_RACES = {1: 10**9, 2: 50_000}
"""By stream. ladderlab 0.1 played all of a board's races from one sequence, so as one shard."""
_USUAL_JOBS = 16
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


def store_key(board: Board, settings: Mapping[str, Any]) -> str:
    """The folder of a board's games. It follows all that decides them, and nothing else."""
    return digest([board.game(), {**settings, **draws_of(settings)}], KEY_DIGITS)


def draws_of(settings: Mapping[str, Any]) -> dict[str, int]:
    """The version of the multinomial draws. The first was NumPy's, and followed its release."""
    return {"draws": 2} if settings.get("method") == "multinomial" else {}


def label(path: Path) -> str:
    """What a file in the store records as its own name, so that a copy can be told."""
    return f"{path.parent.name}/{path.name}"


def shard_files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.parquet") if ShardFile.named(path.name))


def folders_by_key(own_keys: Collection[str]) -> dict[str, list[Path]]:
    """The folders that are not named by one of these keys, by the keys whose games they may hold.

    The keys of ladderlab 0.1 followed the code. And games that were played under a turn cap are
    those of the key with no cap, in each file that `is_uncut`.
    """
    found = defaultdict(list)
    for folder in sorted([*STORE.glob("*"), *RACES.glob("*")]):
        if re.fullmatch("[0-9a-f]+", folder.name) and folder.name not in own_keys:
            keys = next(filter(None, map(_keys_of_content, shard_files_in(folder))), ())
            for key in keys:
                found[key].append(folder)
    return dict(found)


def _keys_of_content(path: Path) -> set[str]:
    from ladderlab.workflow.tables import read_facts  # most stores need no Arrow to be planned

    try:
        facts = read_facts(path)
        board = Board.from_dict(facts["board"])
    except (InputError, KeyError):
        return set()
    settings = {name: facts[name] for name in _SETTINGS if name in facts}
    return {store_key(board, settings), store_key(board, settings | {"turn_cap": None})}


def is_uncut(path: Path) -> bool:
    """Whether a file holds just the games or races that would have been played with no cap."""
    from ladderlab.workflow.tables import facts_of, read_arrow

    try:
        facts = facts_of(table := read_arrow(path))
    except InputError:
        return False
    if any("turn_cap" in note for note in [facts["note"], *facts.get("notes", ())]):
        return False  # trial games outlasted it, so none were played
    if "max_players" in facts:
        return not any(unfollowed_races(table, facts["turn_cap"]).values())
    totals = {row["quantity"]: row["count"] for row in table.to_pylist()}
    return totals["capped"] == totals["trapped"]


def unfollowed_races(table: "pa.Table", turn_cap: int | None) -> Counter[int]:
    """By the number of players, the races in a file that were stopped, or may have been.

    Earlier files count only those stopped before a win. In them, a player who did not finish is
    put down to a trap only if the board has traps and no race at all came near the cap.
    """
    totals: dict[str, Counter[int]] = defaultdict(Counter)
    longest = 0
    for players, quantity, value, count in zip(*table.to_pydict().values(), strict=True):
        totals[quantity][players] += count
        longest = max(longest, value if quantity.endswith("_rounds") else 0)
    if "unfollowed" in totals:
        return totals["unfollowed"]
    unfinished = totals["games"] - totals["last_rounds"]
    far_off = not totals["capped"].total() and 4 * longest < (turn_cap or 0)
    return Counter() if unfinished[1] and far_off else unfinished


def usual_shards_per_job(games: int, shard_games: int) -> int:
    """A shard a job for a small run; for a large one, jobs that dwarf their start-up."""
    return max(1, min(games // _USUAL_JOBS, _MAX_GAMES_A_JOB) // shard_games)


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
