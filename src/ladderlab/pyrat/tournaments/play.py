"""Playing one pair of bots over some mazes. A match gives a row for each of the two."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from functools import cache
from typing import Any

import pyarrow as pa

from ladderlab.pyrat.bots.simple import Clusters, Nearest
from ladderlab.pyrat.bots.strategist import Strategist
from ladderlab.pyrat.budget import Pace
from ladderlab.pyrat.games import Bot, Game, next_moves
from ladderlab.pyrat.maze import STAY, Maze
from ladderlab.pyrat.positions import PLAYERS, opening
from ladderlab.pyrat.proofs.solver import Review, review_game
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
    game = Game(maze, [opening(maze)], [])
    faults = _play_out(game, pair, conditions, seed)
    rows = []
    for seat, (player, entrant) in enumerate(zip(PLAYERS, pair, strict=True)):
        review = review_game(game, player, 0 if entrant.shipped else conditions.review_nodes)
        about = {"seat": seat, "maze": number, "maze_seed": seed, "start": maze.rat}
        rows.append(about | _result(game, seat, faults) | _reviewed(review))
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
            both = next_moves(game, *bots)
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


def _reviewed(review: Review) -> dict[str, Any]:
    lost_wins = [lost._asdict() for lost in review.lost_wins]
    return {"reviewed_from": review.first_turn, "lost_wins": lost_wins}
