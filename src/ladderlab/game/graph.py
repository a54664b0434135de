"""What can happen on a board, decided from its moves alone and never from a rounded number."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components, dijkstra

from ladderlab.game.table import Flags, Integers, MoveTable

Ending = Literal["always", "sometimes", "never"]


@dataclass(frozen=True, eq=False)
class Reach:
    """For each state: whether a game can get there, and whether it can then still be won."""

    reachable: Flags
    can_finish: Flags

    @property
    def traps(self) -> Flags:
        return self.reachable & ~self.can_finish

    @property
    def ending(self) -> Ending:
        if not self.traps.any():
            return "always"
        return "sometimes" if (self.reachable & self.can_finish).any() else "never"


def find_reach(table: MoveTable) -> Reach:
    """Search forwards from the start, and backwards from the goal."""
    graph = graph_of(table)
    return Reach(reached_from(graph, table.start), reached_from(graph.T.tocsr(), table.goal))


def graph_of(table: MoveTable, *ends: Integers) -> csr_array:
    """The graph with an edge for each move: to its next state, or else to each of these ends."""
    ends = ends or (table.moves.next,)
    heads = np.column_stack(ends).astype(np.int32, copy=False).ravel()
    edges = np.ones(len(heads)), heads, table.rows.first * len(ends)
    return csr_array(edges, shape=(table.states, table.states))


def reached_from(graph: csr_array, source: int | Sequence[int] | NDArray[np.integer]) -> Flags:
    """Which vertices some path from `source` visits, or from any of several."""
    if not isinstance(source, int):
        if not len(source):
            return np.zeros(graph.shape[0], bool)
        return np.isfinite(dijkstra(graph, indices=source, min_only=True, unweighted=True))
    reached = np.zeros(graph.shape[0], bool)
    reached[breadth_first_order(graph, source, return_predecessors=False)] = True
    return reached


def turn_can_end(table: MoveTable) -> Flags:
    """The states from which some rolls lead to the end of the turn."""
    if table.starts_turn.all():
        return table.starts_turn
    return reached_from(graph_of(table).T.tocsr(), np.flatnonzero(table.starts_turn))


def sure_to_finish(table: MoveTable) -> Flags:
    """The states, reachable or not, from which no roll ever leads into a trap."""
    backwards = graph_of(table).T.tocsr()
    return ~reached_from(backwards, np.flatnonzero(~reached_from(backwards, table.goal)))


def closed_classes(graph: csr_array) -> Integers:
    """By vertex: the label of its strong component if no edge leaves that, and otherwise -1."""
    graph = graph.copy()
    graph.sum_duplicates()  # SciPy's search for strong components can hang on a repeated edge
    component = connected_components(graph, connection="strong")[1]
    source, target = (component[vertices] for vertices in graph.nonzero())
    return np.where(np.isin(component, source[source != target]), -1, component)
