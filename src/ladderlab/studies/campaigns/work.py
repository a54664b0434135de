"""What a campaign asks of each board, and what makes two rows the same row.

A row is one board in one case: a rule set, a number of players and a game seed. Stored rows are
found by these and by the settings that bear on them, whichever campaign asked for them.
"""

import hashlib
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import product
from typing import Any, NamedTuple

from ladderlab.boards.rules import Rules
from ladderlab.simulation.limits import DEFAULT_STREAM, Method

ROW_VERSION = 2
"""Raise it when rows change, and say in `old_results.still_right` which did not."""
_SEED_BITS = 53
"""As many as a float holds, so that a seed survives R, JSON and a row of a DataFrame."""

Row = dict[str, Any]


class Case(NamedTuple):
    changes: Mapping[str, Any]
    players: int
    game_seed: int | None


@dataclass(frozen=True)
class Work:
    """What a campaign asks of every board."""

    grid: Sequence[Mapping[str, Any]]
    players: Sequence[int]
    games: int
    sweep: bool
    seed: int
    turn_cap: int | None
    exact_states: int | None = None
    method: Method = "rolls"
    stream: int = DEFAULT_STREAM
    excitement: bool | None = None
    game_seeds: Sequence[int] = ()
    """With any, there is a row for each, and every row has a seed of its own."""
    policies: Sequence[str] = ()

    def as_dict(self) -> dict[str, Any]:
        """Batches are named by this, so it has `policies` only if they are given."""
        return {key: value for key, value in asdict(self).items() if value or key != "policies"}

    @property
    def cases(self) -> list[Case]:
        """In the order of a board's rows."""
        seeds: Sequence[int | None] = self.game_seeds or (None,)
        return [Case(*case) for case in product(self.grid, self.players, seeds)]

    def seed_of(self, key: str, case: Case) -> int:
        """The seed of one row's games."""
        if case.game_seed is None:
            return self.seed
        identity = json.dumps([case.game_seed, key, case.changes, case.players], sort_keys=True)
        return int.from_bytes(hashlib.sha256(identity.encode()).digest()) % 2**_SEED_BITS

    def settings(self, players: int) -> dict[str, Any]:
        """Those that bear on a row of so many players. For the cap, see `holds_under`."""
        found: dict[str, Any] = {"players": players, "games": self.games, "sweep": self.sweep}
        if players > 1:
            found |= {"exact_states": self.exact_states, "excitement": self.excitement}
        if self.games:
            found |= {"stream": self.stream} if players > 1 else {"method": self.method}
        return found | ({"policies": list(self.policies)} if self.policies else {})

    def identities(self, own: Rules) -> list[str]:
        """What tells each case from any other work's, on a board that has these rules itself."""

        def identity(changes: Mapping[str, Any], players: int, game_seed: int | None) -> Any:
            if game_seed is None:
                return self.settings(players), own.changed(**changes).as_dict(), self.seed
            return self.settings(players), changes, {"game_seed": game_seed}  # as `seed_of` has it

        return [json.dumps(identity(*case), sort_keys=True) for case in self.cases]

    def holds_under(self, row: Row, turn_cap: int | None) -> bool:
        """Whether a row of this work is also right under another cap: one that cuts no more."""
        if turn_cap == self.turn_cap or not self.games:
            return True
        unmeasured = self.excitement and row["players"] > 1 and row["lead_changes"] is None
        touched = row["capped"] or row["status"] == "not simulated" or unmeasured
        return not touched and (turn_cap or math.inf) > (self.turn_cap or math.inf)


def lacks_its_race(row: Row) -> bool:
    """Whether the race was neither solved nor played, and the status does not say so."""
    return bool(row["method"] == "none" and row["status"] == "ok")
