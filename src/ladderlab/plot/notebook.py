"""The picture that a notebook shows for a board or a result."""

from matplotlib.figure import Figure

from ladderlab import plot
from ladderlab.boards.model import Board
from ladderlab.design.judging import Candidate
from ladderlab.exact.analysis import Analysis
from ladderlab.exact.choices.solution import Choices
from ladderlab.exact.durations import Race
from ladderlab.game.models import Model
from ladderlab.plot.artwork.board import can_draw
from ladderlab.plot.styling.saving import Picture
from ladderlab.simulation.tally import Run

MAX_DRAWN_STATES = 10_000


def picture_of(shown: object) -> bytes | None:
    """A PNG; None where there is nothing to draw, or where asking would start a long solve."""
    figure = _figure_of(shown)
    return figure._repr_png_() if isinstance(figure, Picture) else None


def _figure_of(shown: object) -> Figure | None:
    match shown:
        case Board() if can_draw(shown):
            return plot.board(shown)
        case Candidate():
            return _figure_of(shown.board)
        case Analysis(game=Board() as board) if can_draw(board) and shown.ending != "never":
            return plot.lengths(shown)
        case Analysis(game=Model() as model) if len(model.states) <= MAX_DRAWN_STATES:
            return plot.lengths(shown)
        case Run() if shown.counts.any():
            return plot.games(shown)
        case Race():
            return plot.race(shown)
        case Choices() if can_draw(shown.board):
            return plot.policy(shown) if shown.board.rules.dice else plot.board(shown.board)
    return None
