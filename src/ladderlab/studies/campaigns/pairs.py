"""Every pair of changes to one board, and what each pair does beyond its two parts."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from ladderlab.analysis.ranking import RANKED_DECIMALS
from ladderlab.analysis.sweep import changed_board, changed_moments, sweep_jumps
from ladderlab.boards.model import Board

_CHANGE = ["change", "start", "end", "delta_mean"]
_BUFFERED_PAIRS = 500_000


def single_changes(board: Board) -> pd.DataFrame:
    """The changes that can be paired: those with a finite effect of their own."""
    sweep = sweep_jumps(board)
    return sweep[np.isfinite(sweep.delta_mean)].reset_index(drop=True)


def sweep_pairs(
    board: Board, singles: pd.DataFrame, part: int = 0, parts: int = 1
) -> Iterator[pd.DataFrame]:
    """One part of the legal pairs, in blocks: `first`, `second` (rows of `singles`), and effects.

    Each first change is made and the new board swept, so a pair is as exact as a single change.
    """
    start, end, alone = (singles[name].to_numpy() for name in ("start", "end", "delta_mean"))
    adds = (singles.change == "add").to_numpy()
    found: list[np.ndarray] = []
    for first in range(part, len(singles), parts):
        clash = (start == start[first]) | (start == end[first]) | (end == start[first])
        second = np.flatnonzero(~(clash & adds & adds[first]) & (np.arange(len(start)) > first))
        changed = changed_board(board, int(start[first]), int(end[first]))
        with_first, with_both, _ = changed_moments(changed, start[second], end[second])
        delta = with_both - with_first + alone[first]
        interaction = delta - alone[first] - alone[second]
        found.append(np.stack([np.full(len(second), first), second, with_both, delta, interaction]))
        if sum(block.shape[1] for block in found) > _BUFFERED_PAIRS:
            yield _block(found)
            found = []
    yield _block(found)


def _block(found: list[np.ndarray]) -> pd.DataFrame:
    columns = ["first", "second", "mean", "delta_mean", "interaction"]
    block = pd.DataFrame(np.hstack([np.zeros((5, 0)), *found]).T, columns=columns)
    return block.astype({"first": int, "second": int})


def strongest(blocks: Iterable[pd.DataFrame], keep: int) -> pd.DataFrame:
    """The `keep` finishable pairs with the largest interaction each way, strongest first."""
    best = _block([])
    for block in blocks:
        both = pd.concat([best, block[np.isfinite(block["mean"])]], ignore_index=True)
        ranks = _ranks(both)
        ends = ranks.nlargest(keep, list(ranks)), ranks.nsmallest(keep, list(ranks))
        best = both.loc[ends[0].index.union(ends[1].index)]
    ranks = _ranks(best).abs()
    return best.loc[ranks.sort_values(list(ranks), ascending=[False, True, True]).index]


def _ranks(pairs: pd.DataFrame) -> pd.DataFrame:
    return pairs[["interaction", "first", "second"]].round(RANKED_DECIMALS)


def described(pairs: pd.DataFrame, singles: pd.DataFrame) -> pd.DataFrame:
    """The pairs with each of their changes spelt out."""
    sides = [
        singles.loc[pairs[side], _CHANGE].add_prefix(f"{side}_").reset_index(drop=True)
        for side in ("first", "second")
    ]
    return pd.concat([*sides, pairs.iloc[:, 2:].reset_index(drop=True)], axis=1)


def crowding(board: Board) -> pd.DataFrame:
    """The effect of two short added jumps, by how many start in the longest ladder's run-up.

    A short jump spans at most one roll, and the run-up is the squares within one roll of the
    ladder. Only short jumps are used, so that the groups differ in place and not in length.
    """
    reach = board.rules.die.faces[-1]
    foot = max(board.ladders, key=lambda start: board.jumps[start] - start, default=0)
    singles = single_changes(board)
    short = (singles.change == "add") & ((singles.end - singles.start).abs() <= reach) & (foot > 0)
    singles = singles[short].reset_index(drop=True)
    in_run_up = singles.start.between(foot - reach, foot - 1).to_numpy(int)
    pairs = pd.concat(sweep_pairs(board, singles))
    pairs = pairs[np.isfinite(pairs["mean"])]
    sizes = pd.DataFrame(
        {
            "in_run_up": in_run_up[pairs["first"]] + in_run_up[pairs["second"]],
            "effect": pairs.delta_mean.abs().to_numpy(),
            "interaction": pairs.interaction.abs().to_numpy(),
        }
    )
    return (
        sizes.groupby("in_run_up", as_index=False)
        .agg(
            pairs=("effect", "size"),
            mean_effect=("effect", "mean"),
            largest_effect=("effect", "max"),
            mean_interaction=("interaction", "mean"),
        )
        .assign(ladder=foot)
    )
