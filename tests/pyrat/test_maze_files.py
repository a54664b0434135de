import json
import sys
from pathlib import Path

import pytest

from ladderlab import InputError, pyrat_bot, read_maze, solve_maze
from ladderlab.exact.arena import explore
from ladderlab.pyrat.maze import Maze
from ladderlab.pyrat.maze_files import read_saved_game
from ladderlab.pyrat.maze_generator import Recipe, generate_maze
from ladderlab.pyrat.maze_tables import game_table

SHIPPED = Path(__file__).parents[2] / "config" / "mazes"
ROW = {
    "width": 3,
    "height": 1,
    "adjacency": {0: {1: 1}, 1: {0: 1, 2: 3}, 2: {1: 3}},
    "cheese": [1],
    "rat": 0,
    "python": 2,
}


@pytest.fixture
def written(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def save(rat, python, skins=("RAT", "PYTHON"), teams="ab"):
    """A script like the engine's, for the maze `ROW`."""
    players = ", ".join(
        f"{{'name': 'p{cell}', 'skin': PlayerSkin.{skin}, 'team': '{team}', 'location': {cell}, "
        f"'actions': [{', '.join(f'Action.{action}' for action in actions.split())}]}}"
        for cell, actions, skin, team in zip((0, 2), (rat, python), skins, teams, strict=True)
    )
    config = f"'fixed_maze': {ROW['adjacency']}, 'fixed_cheese': [1]"
    return (
        f"game_config = {{'game_mode': GameMode.X, {config}}}\nplayer_descriptions = [{players}]\n"
    )


def test_json_and_yaml_give_the_same_maze(written):
    assert read_maze(written("a.json", json.dumps(ROW))) == Maze(**ROW)
    assert read_maze(written("a.yaml", "\n".join(f"{k}: {v}" for k, v in ROW.items()))) == Maze(
        **ROW
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"chese": [1]}, "did you mean 'cheese'"),
        ({"rat": None}, "'rat' is missing"),
        ({"rat": 1}, "a player starts on cell 1"),
        ({"python": 3}, "python: cell 3 is off the maze"),
        ({"width": 4, "cheese": [3]}, "cell 3 is a hole"),
        ({"cheese": []}, "no cheese"),
        ({"cheese": [1, 1]}, "listed twice"),
        ({"width": 10**6}, "2 to 10,000 cells"),
        ({"width": 2, "height": 2}, "1 -> 2 joins cells that do not touch"),
        ({"adjacency": {0: {1: 1}, 1: {}, 2: {}}}, "list 0: 1 under 1"),
        ({"adjacency": {0: {1: 0}, 1: {0: 0}, 2: {}}}, "takes 0 turns"),
        ({"adjacency": {0: [1]}}, "adjacency.0: .* not a mapping"),
        ({"generate": {"cheeses": 1}}, "both 'generate' and 'adjacency'"),
    ],
)
def test_a_bad_maze_is_refused_with_its_file_and_cause(written, change, message):
    with pytest.raises(InputError, match=f"bad.json.*{message}"):
        read_maze(written("bad.json", json.dumps(ROW | change)))


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ("{cheeses: 3, symmetric: true}", "needs a centre cell"),
        ("{cheeses: 11}", "use 10 or fewer"),
        ("{cheeses: 1, mud: 20}", "less than or equal to 1"),
    ],
)
def test_an_impossible_recipe_is_refused(written, recipe, message):
    with pytest.raises(InputError, match=f"line 3, generate.*{message}"):
        read_maze(written("bad.yaml", f"width: 4\nheight: 3\ngenerate: {recipe}"))


def test_a_generated_maze_follows_its_seed_and_can_have_other_starts(written):
    text = "width: 5\nheight: 3\npython: 10\ngenerate: {{cheeses: 3, seed: {}}}"
    first, again, other = (read_maze(written("a.yaml", text.format(seed))) for seed in (1, 1, 2))
    assert first == again != other
    assert first.rat == first.python == 10


@pytest.mark.parametrize("symmetric", [False, True])
@pytest.mark.parametrize(("width", "height"), [(7, 5), (6, 4), (5, 4), (1, 7), (8, 1), (2, 2)])
@pytest.mark.parametrize("seed", range(3))
def test_generated_mazes_are_connected_and_symmetric_if_asked(seed, width, height, symmetric):
    recipe = Recipe(seed=seed, cheeses=2, symmetric=symmetric, holes=0.2 * (width > 2), mud=0.2)
    maze, last = generate_maze(width, height, recipe), width * height - 1
    assert (
        explore([maze.rat], lambda cell: {0: maze.adjacency[cell]}).keys() == maze.adjacency.keys()
    )
    if symmetric:
        turned = {
            last - a: {last - b: n for b, n in to.items()} for a, to in maze.adjacency.items()
        }
        cheese = [last - cell for cell in maze.cheese]
        assert Maze(width, height, turned, cheese, last - maze.python, last - maze.rat) == maze
        assert solve_maze(maze).verdict().winner is None


def test_a_recipe_gets_its_shares_of_holes_and_mud():
    maze = generate_maze(20, 20, Recipe(cheeses=1, holes=0.25, mud=0.5, mud_turns=(2, 3)))
    turns = [n for passages in maze.adjacency.values() for n in passages.values()]
    assert (len(maze.adjacency), set(turns)) == (300, {1, 2, 3})
    assert turns.count(1) / len(turns) == pytest.approx(0.5, abs=0.01)


def test_the_engines_own_save_ends_as_the_engine_reported():
    game = read_saved_game(SHIPPED / "saved-game.py")
    assert (*game.positions[-1][3:], len(game.moves)) == (2, 3, 19)
    assert read_maze(SHIPPED / "saved-game.py") == game.maze


def test_a_review_finds_the_moves_that_lose_and_gain_a_win(written):
    game = read_saved_game(written("game.py", save("NOTHING NORTH WEST", "WEST")))
    review = game_table(solve_maze(game.maze), game)
    assert list(review.winner) == ["rat", "rat", "neither", "python"]
    assert list(review.event[1:]) == ["", "rat throws away a sure win", "python gains a sure win"]
    assert (review.rat_move[2], review.rat_advised[2]) == ("north", "east")


def test_skins_decide_who_is_the_rat(written):
    assert read_maze(written("game.py", save("EAST", "WEST", skins=("PYTHON", "RAT")))).rat == 2


def test_the_idle_action_of_a_player_that_prepared_too_slowly_is_dropped(written):
    assert read_saved_game(written("g.py", save("NOTHING EAST", "EAST"))).moves == [
        ("east", "east")
    ]


def test_a_save_is_never_run(written, tmp_path):
    mark = f"open({str(tmp_path / 'ran')!r}, 'w')"
    read_maze(written("game.py", f"{mark}\n{save('EAST', 'WEST')}"))
    with pytest.raises(InputError, match="line 1: game_config is not plain data"):
        read_maze(written("game.py", save("EAST", "WEST").replace("[1]", mark)))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("print('hello')", "not a saved game"),
        (save("EAST", "WEST")[:-20], "line 2"),
        ("game_config = " + "-" * 100_000 + "1", "nested too deeply"),
        (save("WEST", "EAST"), "do not make one whole game"),
        (save("EAST EAST EAST", "WEST"), "do not make one whole game"),
        (save("UP", "WEST"), "'up' is not allowed"),
        (save("EAST", "WEST", teams="aa"), "not one player against another"),
    ],
    ids=range(7),
)
def test_a_bad_save_is_refused(written, text, message):
    with pytest.raises(InputError, match=message):
        read_maze(written("game.py", text))


def test_the_bot_says_how_to_get_the_engine(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyrat", None)
    monkeypatch.delitem(sys.modules, "ladderlab.pyrat.engine_player", raising=False)
    with pytest.raises(InputError, match="install ladderlab's 'pyrat' extra"):
        pyrat_bot()
