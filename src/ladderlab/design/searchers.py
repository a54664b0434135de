"""Which way of taking a search's steps suits a brief."""

from typing import NamedTuple

import numpy as np

from ladderlab.design.brief import Brief
from ladderlab.design.compiled_searcher import CompiledSearcher, can_be_compiled
from ladderlab.design.judging import OwnLoss
from ladderlab.design.placing_searcher import PlacingSearcher
from ladderlab.design.plain_searcher import PlainSearcher
from ladderlab.design.special_squares import random_frame
from ladderlab.design.steered_searcher import SteeredSearcher
from ladderlab.design.stretches import Searcher, Stream


class Searchers(NamedTuple):
    annealer: Searcher
    polisher: Searcher


def choose_searchers(brief: Brief, stream: Stream, own: OwnLoss | None) -> Searchers:
    """The quickest searchers that suit a brief."""
    annealer, polisher = _for_jumps(brief, stream, own)
    if not brief.to_place:
        return Searchers(annealer, polisher)
    placer = PlacingSearcher(brief, stream, annealer)
    alike = polisher is annealer
    return Searchers(placer, placer if alike else PlacingSearcher(brief, stream, polisher))


def _for_jumps(brief: Brief, stream: Stream, own: OwnLoss | None) -> Searchers:
    frame = random_frame(brief, np.random.default_rng(0))
    races = any(goal.quantity.of_a_race for goal in brief.goals)
    cancels = brief.rules.three_in_a_row == "cancel" and brief.rules.extra_roll_on is not None
    if own or not can_be_compiled(frame):
        plain = PlainSearcher(brief, stream, own)
        return Searchers(plain, plain)
    compiled = CompiledSearcher(brief, stream, frame)
    timed = any(goal.quantity.in_minutes for goal in brief.goals)
    uneven = timed and not brief.turns_are_rolls  # the kernels count turns, and minutes are rolls
    if (races and frame.tokens_meet) or (cancels and brief.excitement) or uneven:
        steered = SteeredSearcher(brief, compiled)
        return Searchers(steered, steered)
    return Searchers(compiled, PlainSearcher(brief, stream, None) if cancels else compiled)
