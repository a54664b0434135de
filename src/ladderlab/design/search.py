"""Design a board to a brief."""

import logging
from dataclasses import dataclass

from ladderlab.design.annealing import STAGES, TracePoint, run_chain
from ladderlab.design.brief import Brief
from ladderlab.design.contradictions import require_goals
from ladderlab.design.judging import Candidate, OwnLoss, on_offer
from ladderlab.errors import InputError
from ladderlab.progress import Progress
from ladderlab.reading.fields import shown, whole


@dataclass(frozen=True, repr=False)
class Design(Candidate):
    """The best board found, with the next best distinct ones and each chain's trace."""

    runners_up: tuple[Candidate, ...]
    traces: tuple[list[TracePoint], ...]


def design_board(brief: Brief, seed: int = 1, *, loss: OwnLoss | None = None) -> Design:
    """Search for the board that best meets a brief. A seed always gives the same board.

    `loss` takes a board's exact analysis and returns a number, which is added to the brief's own
    loss. Each goal that the best board misses is in its `misses`, and is logged as a warning.
    """
    if not isinstance(brief, Brief):
        raise InputError(f"{shown(brief)} is not a brief; get one from ladderlab.read_brief")
    if (seed := whole(seed)) < 0:
        raise InputError(f"the seed {seed} is negative; use 0 or more")
    if loss is None:
        require_goals(brief)
    title = brief.title or "Designing"
    with Progress(title, brief.chains * STAGES) as bar:
        chains = [run_chain(brief, seed, index, loss, bar.update) for index in range(brief.chains)]
    found = (candidate for chain in chains for candidate in chain.candidates)
    best, *others = on_offer(brief, found, seed, loss)
    for miss in best.misses:
        logging.getLogger(__name__).warning("%s: %s", best.board.title, miss)
    return Design(**vars(best), runners_up=tuple(others), traces=tuple(c.trace for c in chains))
