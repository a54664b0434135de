"""Every feature under every kind of rule, on seeded random boards of two sizes.

A cell is a gap: its time over the plain rule's, divided by its states over the plain rule's.
"""

import gc
import math
import signal
from collections.abc import Callable, Iterator
from dataclasses import replace
from io import BytesIO
from itertools import product
from random import Random
from resource import RUSAGE_SELF, getrusage
from typing import Any, NamedTuple

import ladderlab as lab
from ladderlab.analysis.races import usual_race
from ladderlab.analysis.sensitivity import load_die, move_ends
from ladderlab.benchmarks.measurement import Measurement
from ladderlab.boards.model import Board
from ladderlab.design.brief import Brief
from ladderlab.exact.tables import BOARD_TABLES
from ladderlab.game.board_games import is_game
from ladderlab.game.compiler import compile_each_die
from ladderlab.studies.campaigns.generator import Generator, random_board

SIZES, MOST_SECONDS = (100, 1000), 20.0
_THIRDS = "play", "end_turn", "cancel", "restart"
_DECK = [{"move": 4}, {"move": -3}, {"miss_turns": 1}, {"roll_again": True}, {}]
KINDS: dict[str, dict[str, Any]] = {
    "plain": {},
    "bounce": {"finish": "bounce"},
    "two dice": {"die": "2d6", "finish": "overshoot"},
    "chained jumps": {"chain_jumps": True},
    **{f"sixes, {third}": {"extra_roll_on": 6, "three_in_a_row": third} for third in _THIRDS},
    "ladder_chance": {"ladder_chance": 0.5},
    **{meeting: {"meeting": meeting} for meeting in ("capture", "swap", "block")},
    "missed turns": {"special": lambda _: {"miss_turns": 2}},
    "holds": {"special": lambda _: {"hold": 6}},
    "a well": {"special": lambda _: {"hold": "rescue"}, "how_many": 1},
    "go_to": {"special": lambda square: {"go_to": [square - 5, square + 1, square + 5]}},
    "cards": {"special": lambda _: {"draw": "deck"}, "cards": {"deck": _DECK}},
    "starts": {"starts": [0, 2, 4, 6]},
    "choice of dice": {"dice": [4, 6]},
    "optional ladders": {"optional_ladders": True},
    "two tokens": {"tokens": 2, "meeting": "capture"},
    "ribbon": {"track": "winding"},
}
"""Rules, and parts of a board. `special` gives the effects of a twentieth of the squares."""


def _design(board: Board) -> object:
    frame = {key: getattr(board, key) for key in ("squares", "rules", "special", "cards", "track")}
    search = {"jumps": len(board.jumps), "chains": 1, "iterations": 500, "keep": 1}
    goal = {"targets": {"mean": board.squares / 3}, "tolerances": {"mean": board.squares / 10}}
    return lab.design_board(Brief.parse(frame | search | goal))


FEATURES: dict[str, tuple[int, Callable[[Board], object]]] = {
    "tables": (1, lambda board: list(map(lab.analyse(board).table, BOARD_TABLES))),
    "matrices": (1, lambda board: list(map(lab.analyse(board).matrix, "PNB"))),
    "simulate": (1, lambda board: lab.simulate(board, 3e7 // board.squares)),
    "race of 2": (2, lambda board: usual_race(board, 2, games=2000)),
    "race of 4": (4, lambda board: usual_race(board, 4, games=2000)),
    "excitement": (2, lambda board: lab.analyse_excitement(board, games=2000)),
    "sweep": (1, lab.sweep_jumps),
    "sensitivity": (1, lambda board: (load_die(board, 0.1), move_ends(board))),
    "best play": (1, lambda board: lab.solve_choices(board, 1).mean),
    "skill": (2, lab.analyse_skill),
    "design": (1, _design),
    "draw": (0, lambda board: lab.plot.board(board).savefig(BytesIO(), format="svg")),
    "print": (1, lambda board: lab.plot.printout(board, "poster")),
}
"""Each with the seats whose positions are its states."""


class Cell(NamedTuple):
    seconds: float
    states: float
    outcome: str  # empty, "refused" or "stopped"

    def gap(self, plain: "Cell") -> float:
        return self.seconds / plain.seconds / max(self.states / plain.states, 1)


def board_with(kind: str, squares: int, seed: str) -> Board:
    """Every kind has the same jumps. Each feature has its own seed, so finds nothing cached."""
    rules, count = dict(KINDS[kind]), (squares // 12,) * 2
    parts = {key: rules.pop(key) for key in ("special", "cards", "track") if key in rules}
    how_many = rules.pop("how_many", squares // 20)
    sizes = Generator(count=1, squares=(squares,) * 2, ladders=count, snakes=count, length=(3, 30))
    board = random_board(sizes, 0, seed)
    if effects := parts.get("special"):
        free = sorted({*range(6, squares - 6)} - {*board.jumps, *board.jumps.values()})
        parts["special"] = {at: effects(at) for at in Random(seed).sample(free, how_many)}
    if rules.get("chain_jumps"):
        ends = {start: min(board.snakes) for start in board.ladders if start < min(board.snakes)}
        board = board.with_jumps(board.jumps | ends)
    return replace(board, rules=lab.Rules(**rules), **parts)


def _states(board: Board, seats: int) -> float:
    if board.several_tokens:
        return math.comb(board.squares + board.rules.tokens, board.rules.tokens) ** seats
    own = sum(table.states for table in compile_each_die(board))
    return own ** (seats if board.tokens_meet or is_game(board) else min(seats, 1))


def time_cell(feature: str, kind: str, squares: int, most: float = MOST_SECONDS) -> Cell:
    """Processor time. It is stopped as by Ctrl-C after `most` seconds, or never if that is 0."""
    (seats, work), board, outcome = FEATURES[feature], board_with(kind, squares, feature), ""
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    started = sum(getrusage(RUSAGE_SELF)[:2])  # under a timer, `process_time` moves in ticks
    try:
        signal.setitimer(signal.ITIMER_PROF, most)
        work(board)
    except lab.InputError:
        outcome = "refused"
    except KeyboardInterrupt:
        if not most or signal.getitimer(signal.ITIMER_PROF)[0]:
            raise
        outcome = "stopped"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return Cell(sum(getrusage(RUSAGE_SELF)[:2]) - started, _states(board, seats), outcome)


def _shown(cell: Cell | None, plain: Cell) -> str:
    if cell is None or cell.outcome:
        return cell.outcome if cell else "not run"
    return f"{1000 * cell.seconds:.0f} ms" if cell is plain else f"{cell.gap(plain):.1f}"


def table_of(cells: dict[tuple[str, str], Cell], squares: int) -> Iterator[str | Measurement]:
    """The gaps as Markdown, under the plain rule's times; and then the worst of them."""
    yield f"\n|{squares:,} squares|{'|'.join(FEATURES)}|\n|---|{'--:|' * len(FEATURES)}"
    for kind in KINDS:
        row = (_shown(cells.get((each, kind)), cells[each, "plain"]) for each in FEATURES)
        yield f"|{kind}|{'|'.join(row)}|"
    timed = {key: cell for key, cell in cells.items() if cell.outcome != "refused"}
    gaps = {key: cell.gap(cells[key[0], "plain"]) for key, cell in timed.items()}
    yield ""
    for key in sorted(gaps, key=gaps.__getitem__, reverse=True)[:5]:
        yield Measurement(", ".join(key), gaps[key], "or more" * bool(cells[key].outcome))


def measure() -> Iterator[str | Measurement]:
    for feature, kind in product(FEATURES, KINDS):  # to import and compile
        if kind == "plain" or feature not in ("draw", "print"):
            time_cell(feature, kind, 24, most=0)
    gc.freeze()  # or one cell would pay for a look at all that was imported
    for squares in SIZES:
        cells: dict[tuple[str, str], Cell] = {}
        for feature, kind in product(FEATURES, KINDS):
            if kind == "plain" or not cells[feature, "plain"].outcome:
                cells[feature, kind] = time_cell(feature, kind, squares)
        yield from table_of(cells, squares)
