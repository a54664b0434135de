"""The mean and variance as exact fractions."""

import pickle
import subprocess
import sys
from fractions import Fraction

from ladderlab.base.errors import InputError
from ladderlab.exact import whole_moments
from ladderlab.exact.chain import Chain

MAX_STATES = 1500
MAX_QUICK_STATES = 400
"""Up to here a solve is over before Ctrl-C would be missed."""


def exact_moments(chain: Chain) -> tuple[Fraction, Fraction]:
    """The mean and variance of the length of a won game, in rational arithmetic."""
    table, size = chain.table, len(chain.states)
    if size > MAX_STATES:
        limit = f"this game has {size:,} states, over the limit of {MAX_STATES:,} for fractions"
        raise InputError(f"{limit}; ask for decimals instead")
    moves, wins_next, costs = [], [0] * size, []
    for row, state in enumerate(chain.states):
        weights = table.whole_weights(state)
        moves.append((row, row, sum(weights)))
        costs.append(sum(weights) * int(table.starts_turn[state]))
        for weight, target in zip(weights, table.moves.next[table.rows.of(state)], strict=True):
            if target == table.goal:
                wins_next[row] += weight
            elif (column := int(chain.index[target])) < size:
                moves.append((row, column, -weight))
    solve = whole_moments.solve if size <= MAX_QUICK_STATES else _solve_in_a_process
    mean, variance = solve(moves, wins_next, costs, int(chain.index[table.start]))
    return mean, variance


def _solve_in_a_process(*arguments: object) -> list[Fraction]:
    program = [sys.executable, "-P", whole_moments.__file__]
    done = subprocess.run(program, input=pickle.dumps(arguments), capture_output=True, check=False)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "it was killed"
        raise InputError(f"the solver for fractions failed ({cause}); ask for decimals instead")
    return pickle.loads(done.stdout)
