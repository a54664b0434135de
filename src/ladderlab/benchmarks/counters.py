"""A model of a million states, beside the model checker Storm if `stormpy` is installed.

Each is timed from the start of a process of its own, so this module imports little.
"""

import math
import time
from importlib.util import find_spec
from tempfile import NamedTemporaryFile

import ladderlab
from ladderlab.base.errors import CheckFailed
from ladderlab.benchmarks.measurement import Measurement, apart, peak_megabytes

TOP = 999
IN_PRISM = f"""dtmc
module counters
  x: [0..{TOP}]; y: [0..{TOP}];
  [] x + y < 2 * {TOP} -> 0.35: (x'=min(x + 1, {TOP})) + 0.15: (x'=max(x - 1, 0))
    + 0.35: (y'=min(y + 1, {TOP})) + 0.15: (y'=max(y - 1, 0));
endmodule
rewards true: 1; endrewards
"""


def measure() -> list[Measurement]:
    name, (seconds, megabytes, mean, error) = "A model of two counters", apart(_our_counters)
    quicker = smaller = None
    if find_spec("stormpy"):
        its_seconds, its_megabytes, its_mean = apart(_storms_counters)
        if not math.isclose(mean, its_mean, rel_tol=1e-5):
            raise CheckFailed(f"the counters take {mean} turns, but by Storm {its_mean}")
        quicker, smaller = its_seconds / seconds, its_megabytes / megabytes
    return [
        Measurement(f"{name}: exploring and solving", seconds, "s", quicker, "Storm", 1),
        Measurement(f"{name}: peak memory", megabytes, "MB", smaller, "Storm", 1),
        Measurement(f"{name}: proved error of the mean", error, "turns"),
    ]


def _our_counters() -> tuple[float, float, float, float]:
    def moves(state: tuple[int, int]) -> list[tuple[float, tuple[int, int]]]:
        x, y = state
        onward = [(0.35, (min(x + 1, TOP), y)), (0.35, (x, min(y + 1, TOP)))]
        return [*onward, (0.15, (max(x - 1, 0), y)), (0.15, (x, max(y - 1, 0)))]

    exact = ladderlab.analyse(ladderlab.explore((0, 0), moves, lambda state: state == (TOP, TOP)))
    mean, error = exact.mean, exact.error
    return time.process_time(), peak_megabytes(), mean, error


def _storms_counters() -> tuple[float, float, float]:
    import stormpy

    with NamedTemporaryFile("w", suffix=".prism", buffering=1) as file:
        file.write(IN_PRISM)
        program = stormpy.parse_prism_program(file.name)
    asked = stormpy.parse_properties(f"R=? [F x + y = 2 * {TOP}]", program)
    model = stormpy.build_model(program, asked)
    mean = stormpy.model_checking(model, asked[0]).get_value(model.initial_states[0])
    return time.process_time(), peak_megabytes(), float(mean)
