"""Playing pairs of bots over mazes, and the tables of `docs/tournaments.md`.

A match gives a row for each of its two bots.
"""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from functools import cache
from typing import Any

import pandas as pd
import pyarrow as pa

from ladderlab.base.estimate import Estimate
from ladderlab.pyrat.bots import Clusters, Nearest, Strategist
from ladderlab.pyrat.budget import Pace
from ladderlab.pyrat.maze import STAY, Maze
from ladderlab.pyrat.positions import PLAYERS, Bot, Game
from ladderlab.pyrat.prover import LostWin, review_game
from ladderlab.pyrat.tournaments.spec import Conditions, Entrant
from ladderlab.pyrat.tournaments.students import Fault, Student

_WHOLE, _NUMBER, _TEXT = pa.int64(), pa.float64(), pa.string()
_LOST_WIN = {"turn": _WHOLE, "cell": _WHOLE, "cheeses": _WHOLE, "played": _TEXT, "winning": _TEXT}
_SCHEMA = pa.schema(
    {
        **dict.fromkeys(["seat", "maze", "maze_seed", "start"], _WHOLE),
        **dict.fromkeys(["points", "score", "rival_score"], _NUMBER),
        "turns": _WHOLE,
        **dict.fromkeys(["ending", "fault", "moves"], _TEXT),
        "reviewed_from": _WHOLE,
        "lost_wins": pa.list_(pa.struct(_LOST_WIN)),
    }
)


def play_pair(pair: Sequence[Entrant], conditions: Conditions, mazes: Iterable[int]) -> pa.Table:
    rows = [row for number in mazes for row in _play(pair, conditions, number)]
    return pa.Table.from_pylist(rows, _SCHEMA)


@cache
def probe(bot: str) -> str:
    """A shipped bot's moves in one short match. Keys ignore the code, so these tell of a change."""
    pair, conditions = [Entrant(bot), Entrant("nearest")], Conditions(nodes=100, turn_cap=60)
    return str(_play(pair, conditions, 0)[0]["moves"])


def shipped_bot(name: str, maze: Maze, nodes: int, seed: int) -> Bot:
    if name == "search":
        return Strategist(maze, Pace(nodes=nodes), seed)
    return Clusters(maze) if name == "clusters" else Nearest(maze)


def maze_seed(seed: int, number: int) -> int:
    """Short enough to survive a spreadsheet, which keeps 15 digits."""
    return int(hashlib.sha256(f"{seed} {number}".encode()).hexdigest()[:12], 16)


def _play(pair: Sequence[Entrant], conditions: Conditions, number: int) -> list[dict[str, Any]]:
    seed = maze_seed(conditions.seed, number)
    maze = conditions.maze.maze(seed)
    game = Game(maze)
    faults = _play_out(game, pair, conditions, seed)
    rows = []
    for seat, (player, entrant) in enumerate(zip(PLAYERS, pair, strict=True)):
        nodes = 0 if entrant.shipped else conditions.review_nodes
        lost_wins, first_turn = review_game(game, player, nodes)
        about: dict[str, Any] = {"seat": seat, "maze": number, "maze_seed": seed, "start": maze.rat}
        about |= {"reviewed_from": first_turn, "lost_wins": [lost._asdict() for lost in lost_wins]}
        rows.append(about | _result(game, seat, faults))
    return rows


def _play_out(
    game: Game, pair: Sequence[Entrant], conditions: Conditions, seed: int
) -> list[Fault | None]:
    """Play until the game ends, reaches the cap, or a bot fails. Gives each bot's fault."""
    with ExitStack() as running:
        bots: list[Bot] = []
        for seat, (player, entrant) in enumerate(zip(PLAYERS, pair, strict=True)):
            if entrant.shipped:
                bots.append(shipped_bot(entrant.shipped, game.maze, conditions.nodes, seed))
            else:
                student = Student(
                    entrant.source, game, player, seed + seat, conditions.hang_seconds
                )
                bots.append(running.enter_context(closing(student)))
        while not any(_faults(bots)) and not game.over and len(game.moves) < conditions.turn_cap:
            both = game.next_moves(*bots)
            if not any(_faults(bots)):
                game.play(*both)
        return _faults(bots)


def _faults(bots: Iterable[Bot]) -> list[Fault | None]:
    return [bot.fault if isinstance(bot, Student) else None for bot in bots]


def _result(game: Game, seat: int, faults: Sequence[Fault | None]) -> dict[str, Any]:
    end, fault = game.positions[-1].seen_by(PLAYERS[seat]), faults[seat]
    if fault:
        points, ending = 0.0, fault.ending
    elif any(faults):
        points, ending = 1.0, "rival failed"
    else:
        points = (
            0.5 if end.rat_score == end.python_score else float(end.rat_score > end.python_score)
        )
        ending = "finished" if end.over else "turn_cap"
    return {
        "points": points,
        "score": end.rat_score,
        "rival_score": end.python_score,
        "turns": len(game.moves),
        "ending": ending,
        "fault": fault.message if fault else "",
        "moves": "".join(
            "." if both[seat] == STAY else both[seat][0].upper() for both in game.moves
        ),
    }


# Tables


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
