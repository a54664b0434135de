"""The kernel that follows a board's games round by round, chosen by what a brief asks.

The search calls it by its address. Called by name, every one of them would be compiled into the
search, which would take three times as long to compile for every brief.
"""

from typing import Any

from ladderlab.compiled import borrowing, by_address, kernel
from ladderlab.design.contest import Contest, follow_lead
from ladderlab.design.distribution import Distribution, play_out
from ladderlab.design.placement import Wholes
from ladderlab.design.swings import follow_chances


@borrowing
@kernel
def _follow_lengths(contest: Any, distribution: Any, leads_to: Any) -> None:
    play_out(distribution, leads_to)


@borrowing
@kernel
def _follow_lead(contest: Any, distribution: Any, leads_to: Any) -> None:
    follow_lead(contest, distribution, leads_to)


@borrowing
@kernel
def _follow_everything(contest: Any, distribution: Any, leads_to: Any) -> None:
    rounds, stays = follow_lead(contest, distribution, leads_to)
    follow_chances(contest, distribution.goal, rounds, stays)


def follower(measures: set[str], *arguments: Contest | Distribution | Wholes) -> Any:
    """The least kernel that gives these measures of excitement, for arguments like these."""
    chosen: Any = _follow_lengths
    if measures:
        chosen = _follow_lead if measures == {"lead_changes"} else _follow_everything
    return by_address(chosen, *arguments)
