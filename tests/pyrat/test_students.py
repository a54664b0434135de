"""Students' bots in a tournament. They need the engine, and so Python 3.12 or 3.13."""

import json
import textwrap

import psutil
import pytest
from project import Project

from ladderlab.pyrat.bots import Clusters
from ladderlab.pyrat.tournaments.play import play_pair
from ladderlab.pyrat.tournaments.spec import Conditions, Entrant

pytestmark = pytest.mark.system
pyrat = pytest.importorskip("pyrat")

from ladderlab.pyrat.engine_player import PlainPlayer  # noqa: E402

GREEDY = """\
import heapq, os, random, subprocess, sys
from pyrat import Action, Player

class Greedy(Player):
    def turn(self, maze, state):
{first}
        here = state.player_locations[self.get_name()]
        waiting, seen = [(0, here, here)], set()
        while True:
            turns, cell, first = heapq.heappop(waiting)
            if cell in state.cheese:
                return maze.locations_to_action(here, first)
            if cell not in seen:
                seen.add(cell)
                for to in maze.get_neighbors(cell):
                    step = to if cell == here else first
                    heapq.heappush(waiting, (turns + maze.get_weight(cell, to), to, step))

if __name__ == "__main__":
    sys.exit("this part is for running the file by hand")
"""


def student(first="pass"):
    return GREEDY.format(first=textwrap.indent(first, " " * 8))


def match(source, rival=None, **conditions):
    pair = Entrant(source=source), rival or Entrant("clusters")
    return play_pair(pair, Conditions(**{"review_nodes": 0} | conditions), [0]).to_pylist()


def test_a_student_sees_what_the_engine_would_show(tmp_path):
    log = tmp_path / "seen.jsonl"
    source = student(f"""\
import json
both = [list(d.values()) for d in (state.player_locations, state.score_per_player, state.muds)]
with open({str(log)!r}, "a") as file:
    print(json.dumps([state.turn, sorted(state.cheese), both]), file=file)""")
    muddy = {"mud": 0.6}
    row, _ = match(source, maze=muddy)
    ours = [*map(json.loads, log.read_text().splitlines())]
    log.unlink()

    maze, names = Conditions(maze=muddy).maze.maze(row["maze_seed"]), {"__name__": "bot"}
    exec(source, names)
    mode = pyrat.GameMode.SIMULATION
    game = pyrat.Game(fixed_maze=maze.adjacency, fixed_cheese=list(maze.cheese), game_mode=mode)
    game.add_player(names["Greedy"](), "a", row["start"])
    game.add_player(PlainPlayer("clusters", Clusters), "b", row["start"])
    assert game.start()["players"]["Greedy"]["score"] == row["score"]
    assert [*map(json.loads, log.read_text().splitlines())] == ours
    assert any(muds[1]["count"] for _, _, (_, _, muds) in ours)


@pytest.mark.parametrize(
    ("source", "ending", "fault"),
    [
        (student("1 / (state.turn < 5)"), "crashed", "line 6: ZeroDivisionError"),
        (student("return 'north'"), "crashed", "not a pyrat.Action"),
        (student("sys.exit(3)"), "crashed", "SystemExit"),
        (student("os._exit(0)"), "crashed", "its process ended"),
        (student("input()"), "crashed", "EOFError"),
        (student("bytearray(3 * 10**9)"), "crashed", "MemoryError"),
        (student("while True: print('thinking')"), "hung", "no answer in 2 s"),
        ("def turn(:", "crashed", "SyntaxError"),
        ("from pyrat import Player", "crashed", "defines no subclass"),
    ],
    ids=range(9),
)
def test_a_bot_that_fails_loses(source, ending, fault):
    own, rival = match(source, hang_seconds=2)
    assert (own["points"], own["ending"]) == (0, ending)
    assert fault in own["fault"]
    assert (rival["points"], rival["ending"], rival["fault"]) == (1, "rival failed", "")


def test_two_bots_that_fail_together_both_lose():
    assert [row["points"] for row in match("1 / 0", Entrant(source="2 / 0"))] == [0, 0]


def test_what_a_bot_has_started_ends_with_it(tmp_path):
    source = student(f"""\
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
open({str(tmp_path / "pid")!r}, "w").write(str(child.pid))""")
    match(source, turn_cap=1)
    pid = int((tmp_path / "pid").read_text())
    children = [process for process in psutil.process_iter() if process.pid == pid]
    running = psutil.wait_procs(children, timeout=2)[1]
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in running)


def test_a_random_bot_replays():
    source = student("print('noise')\nreturn random.choice(list(Action))")
    first, again = (match(source, turn_cap=30)[0]["moves"] for _ in range(2))
    assert first == again and len(set(first)) > 2


def test_a_tournament_with_a_bot_that_crashes_on_some_mazes(tmp_path):
    project = Project(tmp_path)
    project.write("own.yaml", "boards: []\ntournaments: [cup.yaml]\nfigures: {formats: [png]}")
    project.write("cup.yaml", "bots: [clusters, alice.py]\nmazes: 8\nmaze: {cheeses: 9}")
    project.write("alice.py", student("assert state.turn > 1 or min(state.cheese) % 3, 'oops'"))
    output = project.ladderlab("run", "tournaments", "--configfile", "own.yaml", "--cores", 1)
    assert "alice failed in" in output

    matches = project.table("tournaments/cup/matches").query("bot == 'alice'")
    mazes = map(Conditions(maze={"cheeses": 9}).maze.maze, matches.maze_seed)
    crashes = [min(maze.cheese) % 3 == 0 for maze in mazes]
    assert 0 < sum(crashes) < 8
    assert list(matches.ending == "crashed") == crashes
    assert set(matches[crashes].points) == {0}
    standings = project.table("tournaments/cup/standings").set_index("bot")
    assert dict(standings.faults) == {"alice": sum(crashes), "clusters": 0}
    assert set(project.table("tournaments/cup/lost_wins").bot) == {"alice"}
