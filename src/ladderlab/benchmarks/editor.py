"""How long the editor's page waits for its figures after an edit, over HTTP from a real server."""

import http.client
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import Any
from urllib.parse import SplitResult, urlsplit

import numpy as np
import psutil

from ladderlab.base.errors import CheckFailed
from ladderlab.benchmarks.measurement import Measurement
from ladderlab.exact.analysis import analyse
from ladderlab.formats.files import read_board

BOARD, LADDER = "milton-bradley", 28
ALLOWED_MILLISECONDS = 50
_WARM_UP = 5


def measure() -> list[Measurement]:
    """Time on the clock, since the wait is spread over processes. Run it on an idle machine."""
    board, waits = read_board(BOARD), defaultdict(list)
    with _server() as (address, process), ThreadPoolExecutor() as threads:
        revision = _ask(address, "view")["view"]["revision"]
        for end in range(LADDER + 1, board.squares + 1):
            started = time.perf_counter()
            _ask(address, "shading", fixed=LADDER, moving="end", replacing=LADDER)
            waits["shading"].append(time.perf_counter() - started)

            edit = {"kind": "jump", "start": LADDER, "end": end, "replacing": LADDER}
            worked, started = _processor_seconds(process), time.perf_counter()
            revision = _ask(address, "edit", revision=revision, **edit)["view"]["revision"]
            racing = threads.submit(_figures, address, "race")  # in the order that the page asks
            length, excitement = _figures(address, "length"), _figures(address, "excitement")
            race = racing.result()
            waits["figures"].append(max(length[0], race[0]) - started)
            waits["excitement"].append(excitement[0] - started)
            waits["work"].append(_processor_seconds(process) - worked)
            mean = analyse(board.with_jumps(board.jumps | {LADDER: end})).mean
            if length[1]["mean"] != f"{mean:.2f}":
                raise CheckFailed(f"the editor gave {length[1]['mean']} for a mean of {mean}")
    work = 1000 * float(np.mean(waits["work"][_WARM_UP:]))
    return [
        _against_the_limit(
            "an edit to its length, minutes and seats, median", waits["figures"], 50
        ),
        _against_the_limit("the same, 95th percentile", waits["figures"], 95),
        Measurement("an edit to its excitement, median", _ms(waits["excitement"], 50), "ms"),
        Measurement("picking up an end to its shading, median", _ms(waits["shading"], 50), "ms"),
        Measurement("processor time for an edit and all its figures, mean", work, "ms"),
    ]


def _processor_seconds(server: psutil.Process) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in (server, *server.children(recursive=True)))


def _ms(waits: list[float], percentile: int) -> float:
    return 1000 * float(np.percentile(waits[_WARM_UP:], percentile))


def _against_the_limit(name: str, waits: list[float], percentile: int) -> Measurement:
    wait, limit = _ms(waits, percentile), ALLOWED_MILLISECONDS
    return Measurement(name, wait, "ms", limit / wait, f"as quick as {limit} ms", 1)


@contextmanager
def _server() -> Iterator[tuple[SplitResult, psutil.Process]]:
    command = [sys.executable, "-m", "ladderlab", "edit", BOARD, "--port", "0", "--no-browser"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | {"XDG_STATE_HOME": folder},
            stdout=subprocess.PIPE,
            text=True,
        ) as server,
    ):
        try:
            assert server.stdout
            if not (address := re.search(r"http\S+", server.stdout.readline())):
                raise CheckFailed("the editor did not start")
            yield urlsplit(address[0]), psutil.Process(server.pid)
        finally:
            server.terminate()


def _figures(address: SplitResult, kind: str) -> tuple[float, dict[str, Any]]:
    """When they came, and the figures."""
    figures = _ask(address, "figures", kind=kind)["figures"]
    return time.perf_counter(), figures


def _ask(address: SplitResult, route: str, **body: Any) -> dict[str, Any]:
    secret = address.fragment.removeprefix("token=")
    headers = {"X-Ladderlab": secret, "Content-Type": "application/json"}
    with closing(http.client.HTTPConnection(address.netloc)) as connection:
        connection.request("POST", f"/api/{route}", json.dumps(body).encode(), headers)
        reply = json.load(connection.getresponse())
    if "refused" in reply:
        raise CheckFailed(f"the editor refused: {reply['refused']}")
    return reply
