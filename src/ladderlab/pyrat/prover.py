"""Proving sure wins from single positions of a maze that is too large to solve whole."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ladderlab.base.errors import InputError
from ladderlab.base.memory import free_memory
from ladderlab.pyrat.arena_size import MAX_CHEESES, ArenaSize
from ladderlab.pyrat.arrays import MOVES, Numbers, number_places
from ladderlab.pyrat.budget import Budget, checked_limit
from ladderlab.pyrat.maze import Maze, checked_maze
from ladderlab.pyrat.positions import (
    PLAYERS,
    Game,
    Place,
    Player,
    Position,
    Where,
    checked_position,
    moves,
    opening,
)
from ladderlab.pyrat.proof_search import (
    NO_FACT,
    NO_ROOM,
    ON_TOUR,
    OPEN,
    SUCCESS,
    Question,
    Tables,
    advance,
    blank_search,
    no_facts,
    quickest_gain,
    unpack,
)
from ladderlab.pyrat.routes import FAR, passage_matrix, ways_to

EVERY_CHEESE = -1


class MazeGraph:
    """A maze's distances, and which moves can be of any use, whichever cheeses are left.

    It never hurts to be somewhere sooner, since one can wait there. So no player needs mud that a
    way round is as quick as, or a part of the maze that holds no cheese and has one entrance.
    """

    def __init__(self, maze: Maze) -> None:
        self.maze, self.number = maze, number_places(maze)
        places = max(maze.cells, max(self.number.values()) + 1)
        self._cell, self._wait = np.arange(places), np.zeros(places, np.int32)
        self._following = np.repeat(np.arange(places)[:, None], MOVES, axis=1)
        for place, index in self.number.items():
            self._cell[index], self._wait[index] = place
            after = [self.number[after] for after in moves(maze, place).values()]
            self._following[index, : len(after)] = after
        passages = passage_matrix(maze)
        self._between_cells = ways_to(passages, range(maze.cells)).turns
        self._needed = self._without_slow_mud(passages)
        self._region = np.array([self._regions_around(gate) for gate in range(maze.cells)])

    def tables(self, cheese: Sequence[int]) -> Tables:
        here, there = np.broadcast_arrays(self._cell[:, None], self._cell[self._following])
        needed = self._needed[here.ravel(), there.ravel()].reshape(here.shape) > 0
        prospects = self._this_side(here, there, cheese) * needed
        prospects[self._wait > 0] = [EVERY_CHEESE, *[0] * (MOVES - 1)]
        eats = np.zeros(len(self._cell), np.int64)
        eats[list(cheese)] = 1 << np.arange(len(cheese))
        turns = np.ascontiguousarray(self._turns_to(cheese))
        pull = (1 / np.square(turns + 1.0) / (turns + 1.0)).astype(np.float32)
        return Tables(self._following, prospects, turns, pull, eats, np.array(cheese, np.int64))

    def no_worse_than(self, place: Place, cheese: Sequence[int]) -> tuple[Numbers, Numbers]:
        """Places that are as good as this one, each with the cheeses for which that holds.

        Whoever is first at a gate can wait there, and is as well placed for all that lies beyond.
        """
        gates = np.arange(self.maze.cells)
        this_side = self._this_side(gates, np.full_like(gates, place.cell), cheese)
        beyond = 2 ** len(cheese) - 1 - this_side
        turns = self._turns_to(gates[beyond > 0])
        places, gate = np.nonzero(turns <= turns[self.number[place]])
        return places.copy(), beyond[beyond > 0][gate]

    def _turns_to(self, cells: Sequence[int] | Numbers) -> NDArray[np.int32]:
        return np.minimum(self._between_cells[:, cells][self._cell] + self._wait[:, None], FAR)

    def _this_side(self, gates: Numbers, cells: Numbers, cheese: Sequence[int]) -> Numbers:
        """The cheeses that can be reached from each cell without setting foot on its gate."""
        together = self._region[:, list(cheese)][gates] == self._region[gates, cells][..., None]
        return together @ (1 << np.arange(len(cheese))) * (gates != cells)

    def _without_slow_mud(self, passages: csr_array) -> csr_array:
        needed = passages.copy()
        for cell, around in self.maze.adjacency.items():
            for other, turns in around.items():
                ways = (
                    n + self._between_cells[by, other] for by, n in around.items() if by != other
                )
                if min(ways, default=FAR) <= turns:
                    needed[cell, other] = 0
        return needed

    def _regions_around(self, gate: int) -> NDArray[np.int32]:
        """A label for each cell, which two share if one can be reached from the other."""
        shut = self._needed.copy()
        shut.data[shut.indices == gate] = 0
        shut.eliminate_zeros()
        return connected_components(shut, connection="strong")[1]


MAX_PLACES = 2000
UNKNOWN = "unknown"
USUAL_CAPACITY = 2**24  # facts, of eight bytes each
_SLICE = 2000  # nodes: about a millisecond


class Win(NamedTuple):
    """The rat's next move in a sure win, which ends within `turns`."""

    move: str
    turns: int
    tour: tuple[int, ...] = ()
    """Cheeses that it only has to visit in order, if it has come to that."""


def check_provable(maze: Maze, cheeses: int) -> None:
    if cheeses > MAX_CHEESES:
        fix = "give a position with fewer left"
        raise InputError(f"{cheeses} cheeses are over the limit of {MAX_CHEESES}; {fix}")
    if (places := ArenaSize.of(maze).places) > MAX_PLACES:
        problem = f"{places:,} cells and stages of mud are over the limit of {MAX_PLACES:,}"
        raise InputError(f"{problem}; use a smaller maze, or less mud")


class Prover:
    """Answers for any position in which only some of `cheese` is left."""

    def __init__(self, graph: MazeGraph, cheese: Iterable[int], capacity: int = USUAL_CAPACITY):
        self.graph, self.cheese, self.capacity = graph, sorted(cheese), capacity
        self.nodes = 0
        """How many have been searched so far."""
        self._tables = graph.tables(self.cheese)
        self._searches = {player: blank_search(len(self._tables.eats)) for player in PLAYERS}
        self.forget()

    def forget(self) -> None:
        """Drop every fact, to make room."""
        self._facts, self.is_full = no_facts(len(self._tables.eats), self.capacity), False
        for search in self._searches.values():
            search.nodes[1]["need"] = 0  # no question is like that, so none is taken up again

    def wins(self, player: Player, position: Position, budget: Budget) -> bool | None:
        """Whether the player has a sure win, or None if the budget or the memory ran out."""
        for nodes in budget.slices(_SLICE):
            answer = self._search(player, position, budget, nodes)
            if answer is not None or self.is_full:
                return answer
        return None

    def winner(self, position: Position, budget: Budget) -> str | None:
        """Who has a sure win: a player, None for neither, or UNKNOWN."""
        hopeful = list(PLAYERS)
        for nodes in budget.slices(_SLICE):
            player = hopeful.pop(0)  # in turn, since a win for one settles both
            answer = self._search(player, position, budget, nodes)
            if answer:
                return player
            hopeful += [player] * (answer is None)
            if not hopeful or self.is_full:
                break
        return UNKNOWN if hopeful else None

    def proved_win(self, position: Position, tour: tuple[int, ...] = ()) -> Win | None:
        """The rat's win, if one has been proved from here or from any position before this.

        It costs no search, so long as the rat has made each move given, and passes each `tour` on.
        """
        if win := self._on_tour(position, tour):
            return win
        rat, _, left, need = self._question(position)
        # The search skips the python's useless moves, so a fact may be filed under a better place.
        pythons, cheeses = self.graph.no_worse_than(position.python, self.cheese)
        fact = quickest_gain(self._facts, rat, pythons, cheeses & left, need)
        if fact == NO_FACT:
            return None
        support, move, turns = unpack(fact)
        if move == ON_TOUR:
            return self._on_tour(position, self._nearest_first(rat, support))
        return Win(list(moves(self.graph.maze, position.rat))[move], turns)

    def _search(self, player: Player, position: Position, budget: Budget, most: int) -> bool | None:
        question = self._question(position.seen_by(player))
        status, nodes = advance(self._tables, self._facts, self._searches[player], question, most)
        budget.pay(nodes)
        self.nodes += nodes
        self.is_full |= status == NO_ROOM
        return None if status in (OPEN, NO_ROOM) else status == SUCCESS

    def _question(self, position: Position) -> Question:
        left = sum(1 << bit for bit, cell in enumerate(self.cheese) if cell in position.cheese)
        need = len(position.cheese) + round(position.python_score - position.rat_score) + 1
        return self.graph.number[position.rat], self.graph.number[position.python], left, need

    def _nearest_first(self, place: int, support: int) -> tuple[int, ...]:
        waiting, tour = [bit for bit in range(len(self.cheese)) if support >> bit & 1], []
        while waiting:
            tour.append(min(waiting, key=self._tables.turns[place].__getitem__))
            waiting.remove(tour[-1])
            place = self.cheese[tour[-1]]
        return tuple(tour)

    def _on_tour(self, position: Position, tour: tuple[int, ...]) -> Win | None:
        """The win, if these cheeses give one however the python tries to get to them first."""
        rat, python, left, need = self._question(position)
        turns, place, now = self._tables.turns, rat, 0
        tour = tuple(cheese for cheese in tour if left >> cheese & 1)
        for cheese in tour:
            place, now = self.cheese[cheese], now + int(turns[place, cheese])
            need -= int(now <= turns[python, cheese]) + int(now < turns[python, cheese])
            if need <= 0:
                options = moves(self.graph.maze, position.rat)
                closer = turns[rat, tour[0]] - 1
                number = self.graph.number
                move = next(m for m, to in options.items() if turns[number[to], tour[0]] == closer)
                return Win(move, now, tour)
        return None


MAX_FACTS = 2**30
_FACT_BYTES = 8
_USUAL_SECONDS = 3.0  # the engine's time to prepare
SMALLEST_MAZE = Maze(2, 1, {0: {1: 1}, 1: {0: 1}}, cheese=(1,), rat=0, python=0)


class Proof(NamedTuple):
    """What the search of one position came to."""

    winner: str | None
    """Who surely wins: "rat", "python", `None` for neither, or "unknown" if the budget ended."""
    turns: int | None
    """The win takes at most this many, though there may be a quicker one."""
    move: str | None
    """The winner's first move."""
    nodes: int
    """The positions searched."""


def solve_position(
    maze: Maze,
    rat: Where = None,
    python: Where = None,
    *,
    cheese: Iterable[int] | None = None,
    score: Sequence[float] = (0, 0),
    seconds: float | None = None,
    nodes: float | None = None,
) -> Proof:
    """Who surely wins from a position, given as for `Solution.verdict`.

    The search ends after `seconds` or `nodes`, which are 3 s if neither is given, or when it has
    taken half of the free memory. Compiling is not counted.
    """
    position = checked_position(checked_maze(maze), rat, python, cheese, score)
    seconds = _USUAL_SECONDS if seconds is None and nodes is None else seconds
    limits = {
        name: checked_limit(name, value)
        for name, value in {"nodes": nodes, "seconds": seconds}.items()
        if value is not None
    }
    if position.over:
        return Proof(position.winner, 0 if position.winner else None, None, 0)
    check_provable(maze, len(position.cheese))
    compile_prover()
    budget = Budget(**limits)
    capacity = min(free_memory() // 2 // _FACT_BYTES, MAX_FACTS)
    prover = Prover(MazeGraph(maze), position.cheese, capacity)
    winner = prover.winner(position, budget)
    for player in PLAYERS:
        if player == winner and (win := prover.proved_win(position.seen_by(player))):
            return Proof(winner, win.turns, win.move, prover.nodes)
    return Proof(winner, None, None, prover.nodes)


@cache
def compile_prover() -> None:
    prover = Prover(MazeGraph(SMALLEST_MAZE), SMALLEST_MAZE.cheese, capacity=64)
    prover.winner(opening(SMALLEST_MAZE), Budget())
    prover.proved_win(opening(SMALLEST_MAZE))


class LostWin(NamedTuple):
    """On `turn`, from `cell` and with so many `cheeses` left, `winning` would have kept the win."""

    turn: int
    cell: int
    cheeses: int
    played: str
    winning: str


class Review(NamedTuple):
    lost_wins: list[LostWin]
    first_turn: int | None
    """Every turn from this one on has been checked, and none before it."""


def review_game(game: Game, player: Player, nodes: int) -> Review:
    """Work back from the end, until a position takes over `nodes` to settle."""
    positions = [position.seen_by(player) for position in game.positions]
    in_reach = [position for position in positions if len(position.cheese) <= MAX_CHEESES]
    if not (nodes and in_reach) or ArenaSize.of(game.maze).places > MAX_PLACES:
        return Review([], None)
    prover, lost_wins, first_turn = Prover(MazeGraph(game.maze), in_reach[0].cheese), [], None
    wins_after = prover.wins("rat", positions[-1], Budget(nodes))
    for turn in range(len(game.moves), len(positions) - len(in_reach), -1):
        before = positions[turn - 1]
        if wins_after is None or (wins := prover.wins("rat", before, Budget(nodes))) is None:
            break
        if wins and not wins_after and (win := prover.proved_win(before)):
            played = game.moves[turn - 1][PLAYERS.index(player)]
            lost_wins.append(LostWin(turn, before.rat.cell, len(before.cheese), played, win.move))
        wins_after, first_turn = wins, turn
    return Review(lost_wins[::-1], first_turn)
