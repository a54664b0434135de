"""Proving sure wins from single positions of one maze, and keeping what has been proved."""

from collections.abc import Iterable
from typing import NamedTuple

from ladderlab.base.errors import InputError
from ladderlab.pyrat.arena_size import MAX_CHEESES, ArenaSize
from ladderlab.pyrat.budget import Budget
from ladderlab.pyrat.maze import Maze
from ladderlab.pyrat.positions import PLAYERS, Player, Position, moves
from ladderlab.pyrat.proofs.bounds import ON_TOUR
from ladderlab.pyrat.proofs.facts import NO_FACT, no_facts, quickest_gain, unpack
from ladderlab.pyrat.proofs.graph import MazeGraph
from ladderlab.pyrat.proofs.search import NO_ROOM, OPEN, SUCCESS, Question, advance, blank_search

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
