"""Opening what was stored under other keys or in earlier formats.

Games and races are found by what their files say of themselves, and campaigns' rows by proving a
guess against the digest that names their folder.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ladderlab.base.errors import InputError
from ladderlab.boards.model import Board
from ladderlab.studies.campaigns.work import ROW_VERSION, Row, Work, lacks_its_race
from ladderlab.workflow.digests import digest
from ladderlab.workflow.receipts import RESULTS, STORE
from ladderlab.workflow.store import KEY_DIGITS, RACES, draws_of, shard_files_in, store_key

if TYPE_CHECKING:
    import pyarrow as pa

FIRST_STREAM = 1
"""A config or a campaign that names no stream may have races of this one in the store."""
ONCE_UNSTATED = {"simulation_method": "rolls"}
"""Columns that a summary of format version 1 lacks."""
OLD_DRAWS = "These stored games are from NumPy's draws, so their seed now gives others."
OLD_WORK = "work.json"
"""Beside batches of row version 1, which do not say what work they are of."""
_SETTINGS = "seed shard_games turn_cap method max_players stream shard_races policies"
"""All that a key of games or of races may follow, besides the board."""
_LEFT_OUT_OF_OLD_KEYS: dict[str, Any] = {
    "exact_states": None,
    "method": "rolls",
    "stream": 1,
    "excitement": None,
    "game_seeds": [],
}
_OLD_USUAL_CAP = 10_000


def old_tickets() -> Iterator[Path]:
    """The records that format version 1 kept in place of receipts."""
    return RESULTS.glob("tickets/*/*.json")


# Games and races


def folders_by_key(own_keys: Collection[str]) -> dict[str, list[Path]]:
    """The folders that are not named by one of these keys, by the keys whose games they may hold.

    The keys of format version 1 followed the code. And games that were played under a turn cap
    are those of the key with no cap, in each file that `is_uncut`.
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
    settings = {name: facts[name] for name in _SETTINGS.split() if name in facts}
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


def has_old_draws(facts: Mapping[str, Any]) -> bool:
    return not draws_of(facts).items() <= facts.items()


# Campaigns' rows

ADDED = {"tokens": 1, "stack": False, "entry": "moved", "policies": None}
"""The columns that earlier batches lack, with their value in all of those rows."""
JUDGED_BY = ("players", "capped", "status", "ending", "method", "lead_changes")
"""The columns that `Work.holds_under` and `still_right` read."""


def still_right(row: Row, version: int) -> bool:
    """Whether a row of this version is as right as one that today's code would give."""
    if version != 1:
        return version == ROW_VERSION
    emptied = row["ending"] is None  # by an error, perhaps with another number of players
    named_as_cut = row["status"] == "capped" and row["method"] != "simulated"
    may_hide_cut_games = row["capped"] and not named_as_cut  # as trapped ones, or as draws
    return not (emptied or may_hide_cut_games or lacks_its_race(row))


def work_of_old_batch(path: Path, facts: dict[str, Any], like: Work, name: str) -> Work | None:
    """The work behind a batch of row version 1, if it is `like` this but for its cases and cap.

    Its folder is a digest of the campaign's name and work, so a guess can be proved right.
    """
    from ladderlab.workflow.tables import read_arrow

    if (known := path.with_name(OLD_WORK)).exists():
        return Work(**json.loads(known.read_bytes()))
    if len(path.parent.name) != KEY_DIGITS:
        return None  # its rows lack the spread of their games, and so can have no intervals
    table = read_arrow(path)
    rows = table.slice(0, len(table) // len(table["key"].unique()) // len(facts["rules"]))
    seeds = rows["game_seed"].drop_null().unique().to_pylist()
    players = rows["players"].to_pylist()[:: len(seeds) or 1]
    shown = {"grid": facts["rules"], "players": players, "game_seeds": seeds, "seed": facts["seed"]}
    usual = _LEFT_OUT_OF_OLD_KEYS | {"turn_cap": _OLD_USUAL_CAP}
    guesses = {key: [value, usual.get(key, value)] for key, value in like.as_dict().items()}
    guesses |= {key: [value] for key, value in shown.items()}
    names = {name, *(folder.name for folder in Path("results/campaigns").glob("*"))}
    grid = json.loads(json.dumps(facts["rules"]), object_hook=_with_whole_keys)
    for values in product(*guesses.values()):
        work = dict(zip(guesses, values, strict=True))
        keyed = {k: v for k, v in work.items() if (k, v) not in _LEFT_OUT_OF_OLD_KEYS.items()}
        if path.parent.name in (digest([n, keyed | {"grid": grid}], KEY_DIGITS) for n in names):
            return Work(**work)
    return None


def _with_whole_keys(mapping: dict[str, Any]) -> dict[Any, Any]:
    """Faces and squares were numbers when old keys were made, and sorted as numbers."""
    return {int(key) if key.lstrip("-").isdigit() else key: value for key, value in mapping.items()}
