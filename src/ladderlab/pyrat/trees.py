"""Maximin on a game tree, with alpha-beta pruning."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

Tree: TypeAlias = "float | Mapping[Any, Tree]"
"""A payoff, or the subtree after each move. The players alternate, and the root is ours."""


class Choice(NamedTuple):
    """What the mover can guarantee, by which move, and how many leaves had to be looked at."""

    value: float
    move: Any
    leaves: int


def alpha_beta(
    tree: Tree, ours: bool = True, alpha: float = -math.inf, beta: float = math.inf
) -> Choice:
    """The maximin of a tree. We already have `alpha` elsewhere, and the opponent has `beta`."""
    if not isinstance(tree, Mapping):
        return Choice(tree, None, 1)
    best, leaves = Choice(-math.inf if ours else math.inf, next(iter(tree), None), 0), 0
    for move, subtree in tree.items():
        reply = alpha_beta(subtree, not ours, alpha, beta)
        leaves += reply.leaves
        if reply.value > best.value if ours else reply.value < best.value:
            best = reply._replace(move=move)
        alpha, beta = (max(alpha, best.value), beta) if ours else (alpha, min(beta, best.value))
        if alpha >= beta:
            break
    return best._replace(leaves=leaves)
