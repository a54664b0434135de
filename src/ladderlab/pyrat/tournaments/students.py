"""A student's bot, kept in a process of its own so that its faults end only its match."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from ladderlab.base.errors import InputError
from ladderlab.pyrat.positions import STAY, Game, Player, Position
from ladderlab.pyrat.tournaments.spec import MAX_BOT_MEGABYTES

_PROGRAM = Path(__file__).with_name("student_process.py")
_SECONDS_TO_START = 300  # before any of the student's code: a cluster's disk can be slow
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "OPENBLAS_NUM_THREADS": "1",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
}


class Fault(NamedTuple):
    ending: str
    """Either "crashed" or "hung"."""
    message: str


class Student:
    """Plays one `game` as `player`. After a `fault` it stays where it is. Close it afterwards."""

    def __init__(self, source: str, game: Game, player: Player, seed: int, hang_seconds: float):
        self.game, self.player, self.hang_seconds = game, player, hang_seconds
        self.fault: Fault | None = None
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(_PROGRAM)],
            cwd=self._folder.name,
            env=os.environ | _ENVIRONMENT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()
        match = {
            "source": source,
            "seed": seed,
            "maze": self._maze(),
            "megabytes": MAX_BOT_MEGABYTES,
        }
        self._ask(match, _SECONDS_TO_START)
        if self.fault:
            self.close()
            raise InputError(
                "the engine pyrat-game did not start; see the log, and install it again"
            )
        self._ask(["load", {}], hang_seconds)
        self._ask(["prepare", self._state(turn=0)], hang_seconds)

    def move(self, position: Position) -> str:
        action = self._ask(["move", self._state(len(self.game.positions))], self.hang_seconds)
        return STAY if action in (None, "nothing") else action

    def close(self) -> None:
        """End the bot, and any process that it has started."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()
        self._folder.cleanup()

    def _ask(self, question: Any, seconds: float) -> Any:
        if self.fault:
            return None
        assert self._process.stdin
        try:
            self._process.stdin.write(json.dumps(question).encode() + b"\n")
            self._process.stdin.flush()
            reply = json.loads(self._replies.get(timeout=seconds))
        except Empty:
            self.fault = Fault("hung", f"no answer in {seconds:g} s")
            return None
        except (OSError, ValueError):
            reply = {"error": "its process ended"}
        if "error" in reply:
            self.fault = Fault("crashed", reply["error"].encode(errors="replace").decode())
        return reply.get("answer")

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                self._replies.put(line)
        self._replies.put(b"")

    def _maze(self) -> dict[str, Any]:
        maze = self.game.maze
        passages = [
            [a, b, n] for a, near in maze.adjacency.items() for b, n in near.items() if a < b
        ]
        size = {"width": maze.width, "height": maze.height}
        return size | {"cells": list(maze.adjacency), "passages": passages}

    def _state(self, turn: int) -> dict[str, Any]:
        rival: Player = "python" if self.player == "rat" else "rat"
        players = [self._as_the_engine_tells(player) for player in (self.player, rival)]
        return {"turn": turn, "cheese": sorted(self.game.positions[-1].cheese), "players": players}

    def _as_the_engine_tells(self, player: Player) -> dict[str, Any]:
        """In mud, a player is said to be on the cell that it left."""
        history = (position.seen_by(player) for position in reversed(self.game.positions))
        now = self.game.positions[-1].seen_by(player)
        return {
            "cell": next(position.rat.cell for position in history if not position.rat.wait),
            "mud": {"target": now.rat.cell if now.rat.wait else None, "count": now.rat.wait},
            "score": now.rat_score,
        }
