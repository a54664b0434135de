"""Games in the official engine, which needs Python 3.12 or 3.13 and the `pyrat` extra."""

import pickle
import random
from dataclasses import replace

import pytest
from small_mazes import play_match

from ladderlab import pyrat_bot, solve_maze
from ladderlab.exact.arena import attractor
from ladderlab.pyrat.bots import Clusters, Nearest, Strategist
from ladderlab.pyrat.budget import Pace
from ladderlab.pyrat.maze_files import read_saved_game
from ladderlab.pyrat.maze_generator import Recipe, generate_maze
from ladderlab.pyrat.maze_tables import slowest_turn
from ladderlab.pyrat.positions import Place, moves

pytestmark = pytest.mark.system
pyrat = pytest.importorskip("pyrat")

from ladderlab.pyrat.engine_player import (  # noqa: E402
    PlainPlayer,
    engine_action,
    engine_position,
)


class Opponent(pyrat.Player):
    """Plays `choose(position)`, in which it is the python."""

    def __init__(self, choose, last_turn=10_000):
        super().__init__("opponent")
        self.choose, self.last_turn, self.seen = choose, last_turn, {}

    def turn(self, maze, state):
        assert state.turn <= self.last_turn, "the game should be over by now"
        self.seen[state.turn] = position = engine_position(state, "opponent").seen_by("python")
        return engine_action(self.choose(position))


def at_random(solution, rng):
    return lambda position: rng.choice(["stay", "north", "south", "east", "west"])


def greedily(solution, rng):
    maze = solution.maze
    places = [Place(c, wait) for c in maze.adjacency for wait in range(maze.longest_wait(c) + 1)]
    walks = {place: {move: [to] for move, to in moves(maze, place).items()} for place in places}
    return lambda now: attractor(walks, map(Place, now.cheese)).strategy[now.python]


def slowly(solution, rng):
    return lambda position: slowest_turn(solution, position)[1]


def play(maze, rat, python, rat_first=True, **options):
    game = pyrat.Game(
        fixed_maze=maze.adjacency,
        fixed_cheese=list(maze.cheese),
        game_mode=pyrat.GameMode.SIMULATION,
        **options,
    )
    seats = [(rat, "rats", maze.rat), (python, "pythons", maze.python)]
    for seat in seats if rat_first else reversed(seats):
        game.add_player(*seat)
    stats = game.start()
    return *(stats["players"][p.get_name()]["score"] for p in (rat, python)), stats["turns"]


RECIPES = [
    (5, 5, {"cheeses": 3}),
    (7, 5, {"cheeses": 5, "mud": 0.2, "mud_turns": (2, 4)}),
    (6, 4, {"cheeses": 4, "holes": 0.2, "mud": 0.3, "mud_turns": (2, 3)}),
    (15, 11, {"cheeses": 7, "symmetric": True}),
    (15, 11, {"cheeses": 5, "holes": 0.2, "mud": 0.2}),
]


@pytest.mark.parametrize("style", [at_random, greedily, slowly])
@pytest.mark.parametrize(("width", "height", "recipe"), RECIPES)
def test_the_bot_wins_from_winning_starts_and_on_time(width, height, recipe, style):
    rng, maze = random.Random(1), generate_maze(width, height, Recipe(seed=1, **recipe))
    solution = solve_maze(maze)
    pairs = [(rat, python) for rat in maze.starts for python in maze.starts]
    winning = [pair for pair in pairs if solution.verdict(*pair).winner == "rat"]
    for game, (rat, python) in enumerate(rng.sample(winning, 20)):
        promised = solution.verdict(rat, python).turns
        opponent = Opponent(style(solution, rng), last_turn=promised)
        start = replace(maze, rat=rat, python=python)
        ours, theirs, turns = play(start, pyrat_bot(), opponent, rat_first=game % 2 == 0)
        assert ours > theirs
        assert turns == promised if style is slowly else turns <= promised


@pytest.mark.parametrize("seed", range(20))
def test_a_saved_game_replays_as_the_engine_played_it(seed, tmp_path):
    recipe = Recipe(seed=seed, cheeses=4, holes=0.2, mud=0.3, mud_turns=(2, 4))
    rng, maze = random.Random(seed), generate_maze(4, 3, recipe)
    maze = replace(maze, python=maze.rat) if seed % 2 else maze

    class Wanderer(pyrat.Player):
        def turn(self, maze, state):
            return rng.choice(list(pyrat.Action))

    watcher = Opponent(at_random(None, rng))
    result = play(maze, Wanderer("wanderer"), watcher, save_game=True, save_path=str(tmp_path))
    game = read_saved_game(next(tmp_path.glob("*.py")))
    assert game.maze == maze
    assert (*game.positions[-1][3:], len(game.moves)) == result
    assert all(game.positions[turn - 1] == seen for turn, seen in watcher.seen.items())


BOTS = {
    "search": lambda maze: Strategist(maze, Pace(nodes=200)),
    "clusters": Clusters,
    "nearest": Nearest,
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("rat", "python"), [("search", "clusters"), ("nearest", "search"), ("clusters", "nearest")]
)
def test_a_match_plays_out_without_the_engine_as_it_does_in_it(rat, python, seed, tmp_path):
    players = [
        pyrat_bot(nodes=200) if b == "search" else PlainPlayer(b, BOTS[b]) for b in (rat, python)
    ]
    game = pyrat.Game(
        random_seed=seed,
        game_mode=pyrat.GameMode.SIMULATION,
        save_game=True,
        save_path=str(tmp_path),
    )
    for player in players:
        game.add_player(player, player.get_name())
    stats = game.start()
    theirs = read_saved_game(next(tmp_path.glob("*.py")))
    ours = play_match(theirs.maze, BOTS[rat](theirs.maze), BOTS[python](theirs.maze), 2000)
    assert (ours.moves, ours.positions) == (theirs.moves, theirs.positions)
    assert [stats["players"][p.get_name()]["score"] for p in players] == [*ours.positions[-1][3:]]
    assert stats["turns"] == len(ours.moves)


@pytest.mark.parametrize("teams", ["a", "aa", "abc", "abab"])
def test_the_bot_plays_alone_with_allies_and_against_several(teams, capsys):
    game = pyrat.Game(random_seed=1, game_mode=pyrat.GameMode.SIMULATION)
    for seat, team in enumerate(teams):
        game.add_player(pyrat_bot(f"bot {seat}", nodes=50, seed=seat), team)
    assert sum(player["score"] for player in game.start()["players"].values()) > 10.5
    assert not capsys.readouterr().err


def test_a_maze_past_every_limit_is_still_played(capsys):
    maze = {0: {1: 1}, 1: {0: 1, 2: 1}, 2: {1: 1, 3: 20_000}, 3: {2: 20_000}}
    game = pyrat.Game(fixed_maze=maze, fixed_cheese=[0], game_mode=pyrat.GameMode.SIMULATION)
    game.add_player(pyrat_bot(), "rats", 2)
    game.add_player(Opponent(lambda position: "stay"), "pythons", 3)
    assert game.start()["players"]["ladderlab"]["score"] == 1
    assert "goes on to the nearest cheese" in capsys.readouterr().err


def test_a_bot_that_has_played_can_be_sent_to_another_process():
    maze, bot = generate_maze(5, 5, Recipe(cheeses=3)), pyrat_bot()
    first = play(maze, bot, PlainPlayer("nearest", Nearest))
    assert play(maze, pickle.loads(pickle.dumps(bot)), PlainPlayer("nearest", Nearest)) == first
