"""A tournament's tables. `docs/tournaments.md` describes the columns."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from ladderlab.base.estimate import Estimate
from ladderlab.pyrat.proofs.solver import LostWin


def tournament_tables(
    shards: Iterable[tuple[Sequence[str], pd.DataFrame]],
) -> dict[str, pd.DataFrame]:
    """From each shard of matches, with the names of the bots in its two seats."""
    played = pd.concat(_named(*shard) for shard in shards)
    played = played.sort_values(["bot", "rival", "maze"], ignore_index=True)
    matches = played.drop(columns="lost_wins").astype({"reviewed_from": "Int64"})
    pairings = [
        {"bot": bot, "rival": rival, **_record(rows)}
        for (bot, rival), rows in matches.groupby(["bot", "rival"])
    ]
    standings = pd.DataFrame({"bot": bot, **_record(rows)} for bot, rows in matches.groupby("bot"))
    return {
        "matches": matches,
        "pairings": pd.DataFrame(pairings),
        "standings": standings.sort_values("rate", ascending=False, kind="stable"),
        "lost_wins": _lost_wins(played),
    }


def _named(names: Sequence[str], shard: pd.DataFrame) -> pd.DataFrame:
    bots = {"bot": [names[s] for s in shard.seat], "rival": [names[1 - s] for s in shard.seat]}
    return pd.DataFrame(bots).join(shard.drop(columns="seat"))


def _record(matches: pd.DataFrame) -> dict[str, Any]:
    """Matches on one maze are not independent, so the interval counts mazes."""
    by_maze = matches.groupby("maze").points.mean()
    results = {"wins": 1, "draws": 0.5, "losses": 0}
    return {
        "mazes": len(by_maze),
        "matches": len(matches),
        **{name: (matches.points == points).sum() for name, points in results.items()},
        "faults": (matches.fault != "").sum(),
        "cut": (matches.ending == "turn_cap").sum(),
        **Estimate.of_share(by_maze.sum(), len(by_maze)).columns("rate"),
    }


def _lost_wins(played: pd.DataFrame) -> pd.DataFrame:
    rows = [
        {"bot": match.bot, "rival": match.rival, "maze": match.maze, **lost}
        for match in played.itertuples()
        for lost in match.lost_wins
    ]
    types = {"bot": str, "rival": str, "maze": int, **LostWin.__annotations__}
    return pd.DataFrame(rows, columns=list(types)).astype(types)
