"""A solved maze as tables. `docs/pyrat.md` describes the columns."""

import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice, pairwise

import numpy as np
import pandas as pd

from ladderlab.base.errors import InputError
from ladderlab.pyrat.arena_size import open_scores
from ladderlab.pyrat.arrays import Numbers
from ladderlab.pyrat.maze import Maze
from ladderlab.pyrat.maze_generator import Recipe, generate_maze
from ladderlab.pyrat.odds import Gambles, check_odds_fit
from ladderlab.pyrat.positions import (
    PLAYERS,
    STAY,
    Game,
    Place,
    Position,
    moves,
    opening,
    play_turn,
)
from ladderlab.pyrat.solution import Solution, Verdict, solve_maze

MAX_PAIRED_CELLS = 1000
NEITHER = "neither"


def maze_tables(solution: Solution, moves: Iterable[Sequence[str]]) -> dict[str, pd.DataFrame]:
    """A maze's tables by name. `moves` are those of a saved game, if there is one to review."""
    maze, starts = solution.maze, start_table(solution)
    saved = Game(maze)
    for both in moves:
        saved.play(*both)
    start = starts[(starts.rat == maze.rat) & (starts.python == maze.python)]
    counts = {f"{who}_starts": (starts.winner == who).sum() for who in (*PLAYERS, NEITHER)}
    size = {"vertices": solution.size.vertices, "bytes": solution.size.bytes}
    return {
        "summary": start.assign(cheeses=len(maze.cheese), **size, **counts),
        "starts": starts,
        "odds": odds_table(solution),
        "forced_win": game_table(solution, forced_win(solution, _a_winning_start(maze, starts))),
        "review": game_table(solution, saved),
    }


def start_table(solution: Solution) -> pd.DataFrame:
    """Each pair of starting cells, with all the cheese present."""
    layer, (rats, pythons) = solution.first_layer, _pairs(solution.maze)
    views = {"rat": (rats, pythons), "python": (pythons, rats)}
    rat_turns, python_turns = (solution.turns_to_win(layer, *view) for view in views.values())
    table = pd.DataFrame({"rat": rats, "python": pythons})
    table["winner"] = np.select([rat_turns > 0, python_turns > 0], PLAYERS, NEITHER)
    table["turns"] = pd.Series(rat_turns + python_turns, dtype="Int64").replace(0, pd.NA)
    for player, view in views.items():
        for name, column in solution.advise(layer, *view).items():
            table[f"{player}_{name}"] = column
    return table


def _pairs(maze: Maze) -> tuple[Numbers, Numbers]:
    """Every pair; or, in a large maze, those in which one player is on its own start."""
    cells = np.array(maze.starts)
    wanted = (cells == maze.rat)[:, None] | (cells == maze.python)
    rats, pythons = np.nonzero(wanted | (len(cells) <= MAX_PAIRED_CELLS))
    return cells[rats], cells[pythons]


def _a_winning_start(maze: Maze, starts: pd.DataFrame) -> Position:
    """The maze's own start if it has a winner; else the longest win that moves fewest players."""
    won = starts[starts.winner != NEITHER]
    if won.empty:
        return opening(maze)
    in_place = 2 * (won.python == maze.python) + (won.rat == maze.rat)
    chosen = won.loc[won.turns[in_place == in_place.max()].idxmax()]
    return opening(maze)._replace(rat=Place(int(chosen.rat)), python=Place(int(chosen.python)))


def game_table(solution: Solution, game: Game) -> pd.DataFrame:
    """A row for the start and for each turn: the moves made, and the position that they led to."""
    verdicts = [solution.verdict_at(position) for position in game.positions]
    table = pd.DataFrame({"turn": range(len(game.positions))})
    for seat, player in enumerate(PLAYERS):
        seen = [position.seen_by(player) for position in game.positions]
        advised = {position: solution.advice_at(position).move for position in set(seen)}
        table[f"{player}_move"] = ["", *(moves[seat] for moves in game.moves)]
        table[f"{player}_advised"] = ["", *(advised[position] for position in seen[:-1])]
        table[player] = [position.rat.cell for position in seen]
        table[f"{player}_wait"] = [position.rat.wait for position in seen]
        table[f"{player}_score"] = [position.rat_score for position in seen]
    table["cheese"] = [np.array(sorted(position.cheese), int) for position in game.positions]
    table["winner"] = [verdict.winner or NEITHER for verdict in verdicts]
    table["turns"] = pd.array([verdict.turns for verdict in verdicts], dtype="Int64")
    table["event"] = ["", *(turning_point(*pair) for pair in pairwise(verdicts))]
    return table


def growth_table(
    width: int, height: int, most_cheeses: dict[float, int], seed: int
) -> pd.DataFrame:
    """The size of the arena and the time to solve it, up to a number of cheeses for each mud."""
    solve_maze(generate_maze(3, 3, Recipe(cheeses=1)))  # so that compiling is not timed
    rows = []
    for mud, most in most_cheeses.items():
        for cheeses in range(1, most + 1):
            maze = generate_maze(width, height, Recipe(seed=seed, cheeses=cheeses, mud=mud))
            started = time.process_time()
            size = solve_maze(maze).size
            seconds = time.process_time() - started
            rows.append((mud, cheeses, size.places, size.vertices, size.bytes, seconds))
    return pd.DataFrame(rows, columns=["mud", "cheeses", "places", "vertices", "bytes", "seconds"])


def forced_win(solution: Solution, start: Position) -> Game:
    """Play out a sure win, against a loser who sees each move coming and holds out longest."""
    game = Game(solution.maze, start)
    while solution.verdict_at(now := game.positions[-1]).turns:
        game.play(*slowest_turn(solution, now))
    return game


def slowest_turn(solution: Solution, position: Position) -> tuple[str, str]:
    """The rat's and the python's move: the sure winner's best, and the reply that delays most."""
    maze, winner = solution.maze, solution.verdict_at(position).winner
    seen = position.seen_by(winner or "rat")
    move = solution.advice_at(seen).move
    after = {reply: play_turn(maze, seen, move, reply) for reply in moves(maze, seen.python)}
    reply = max(
        after, key=lambda r: (solution.verdict_at(after[r]).turns or 0, after[r].python_score)
    )
    return (reply, move) if winner == "python" else (move, reply)


def turning_point(before: Verdict, after: Verdict) -> str:
    """What one turn did to the sure win, or nothing if it left it where it was."""
    if before.winner == after.winner:
        return ""
    events = [f"{who} throws away a sure win" for who in PLAYERS if who == before.winner]
    events += [f"{who} gains a sure win" for who in PLAYERS if who == after.winner]
    return "; ".join(events)


MAX_LAYERS_TRIED = 200
_MOVES = ("north", "south", "east", "west", STAY)


def odds_table(solution: Solution) -> pd.DataFrame:
    """A row for each of the rat's cells. If the maze is too large, the odds are null."""
    maze, note = solution.maze, ""
    try:
        positions = _with_the_rat_anywhere(maze, _telling_scene(solution))
        gambles = Gambles(solution, positions)
    except InputError as error:
        positions, note = _with_the_rat_anywhere(maze, opening(maze)), str(error)
    rows = []
    for position in positions:
        verdict = solution.verdict_at(position)
        row = {
            "rat": position.rat.cell,
            "python": position.python.cell,
            "cheese": sorted(position.cheese),
            "rat_score": position.rat_score,
            "python_score": position.python_score,
            "winner": verdict.winner or "neither",
            "turns": verdict.turns,
            "note": note,
        }
        if not note:
            odds = gambles.odds(position)
            row |= {"value": odds.value, "error": odds.error}
            row |= {f"{p}_{m}": getattr(odds, p).get(m, 0.0) for p in PLAYERS for m in _MOVES}
        rows.append(row)
    numbers = ["value", "error", *(f"{player}_{move}" for player in PLAYERS for move in _MOVES)]
    table = pd.DataFrame(rows, columns=list(dict.fromkeys([*rows[0], *numbers])))
    return table.astype({"turns": "Int64"} | dict.fromkeys(numbers, float))


def _with_the_rat_anywhere(maze: Maze, scene: Position) -> list[Position]:
    return [scene._replace(rat=Place(cell)) for cell in maze.adjacency if cell not in scene.cheese]


def _telling_scene(solution: Solution) -> Position:
    """The earliest cheese and score at which chance matters, and the python's cell for that.

    That is its own start if that will do, and otherwise the one with the most gambles.
    """
    check_odds_fit(solution)
    maze = solution.maze
    for scene in islice(_scenes(maze), MAX_LAYERS_TRIED):
        cells = [cell for cell in maze.adjacency if cell not in scene.cheese]
        values = solution.plain_values(solution.layer_of(scene))[np.ix_(cells, cells)]
        gambles = dict(zip(cells, np.isnan(values).sum(axis=0).tolist(), strict=True))
        if any(gambles.values()):
            python = maze.python if gambles[maze.python] else max(cells, key=gambles.__getitem__)
            return scene._replace(python=Place(python))
    return opening(maze)


def _scenes(maze: Maze) -> Iterator[Position]:
    """Each set of cheeses and score with which a game is still open, from the most cheese down."""
    for eaten in range(len(maze.cheese)):
        for cheese in combinations(maze.cheese, len(maze.cheese) - eaten):
            for halves in open_scores(len(maze.cheese), eaten):
                scores = {"rat_score": halves / 2, "python_score": eaten - halves / 2}
                yield Position(Place(maze.rat), Place(maze.python), frozenset(cheese), **scores)
