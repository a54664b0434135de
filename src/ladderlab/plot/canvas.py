"""Where a figure is drawn: on a caller's axes in their style, or else on its own in ours."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, TypeVar

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ladderlab.base.errors import InputError
from ladderlab.base.fields import shown
from ladderlab.plot.figures.registry import entry_at
from ladderlab.plot.styling import style
from ladderlab.plot.styling.fonts import families_for
from ladderlab.plot.styling.saving import label_logarithms_plainly, render
from ladderlab.plot.styling.tables import Tables, draw

if TYPE_CHECKING:
    import typing_extensions

    Canvas = typing_extensions.TypeVar("Canvas", bound=Axes | Figure, default=Figure)
    """The type of the `ax` that was given, or Figure if none was."""
else:
    Canvas = TypeVar("Canvas")

_GAP = 4  # points


@contextmanager
def house_style() -> Iterator[None]:
    with mpl.rc_context():
        style.use_style()
        yield


def drawn(ax: Any, drawing: Callable[..., Figure], *subject: Any) -> Any:
    """Draw one of the pipeline's figures, and give the axes or the new figure."""
    if ax is None:
        with house_style():
            figure = drawing(*subject)
            _settle(figure)
        return figure
    host, others = style.Host(_checked(ax)), set(ax.figure.axes) - {ax}
    token = style.HOST.set(host)
    try:
        with mpl.rc_context({"text.parse_math": False}):
            drawing(*subject)
            ax.set_axisbelow(True)
            for axes in set(ax.figure.axes) - others:
                label_logarithms_plainly(axes)
            _write_words(host)
    finally:
        style.HOST.reset(token)
    return ax


def registered(ax: Any, name: str, board: Any, tables: Tables, folder: str = "board") -> Any:
    """As `drawn`, for the figure that the registry has under this name in a board's folder."""
    drawing = entry_at(PurePath(folder, name)).drawing
    return drawn(ax, lambda: draw(drawing, tables, board=board))


def page_on(ax: Any, drawing: Callable[[], Figure]) -> Any:
    """As `drawn`, for a page. Its lettering is of fixed size, so axes get an image of it."""
    if ax is None:
        return drawn(None, drawing)
    _checked(ax).set_axis_off()
    with house_style():
        pixels = render(drawing())
    ax.imshow(pixels, origin="upper", aspect="equal", interpolation="antialiased")
    return ax


def _checked(ax: object) -> Axes:
    if not isinstance(ax, Axes):
        raise InputError(f"ax is {shown(ax)}; give one Axes, such as from plt.subplots()")
    return ax


def _settle(figure: Figure) -> None:
    """Fix the ticks and the layout while the style holds, as the figure is saved after it ends."""
    FigureCanvasAgg(figure)  # a page has no canvas yet
    for axes in figure.axes:
        axes.tick_params(labelsize=mpl.rcParams["xtick.labelsize"])
        label_logarithms_plainly(axes)
    figure.draw_without_rendering()  # the layout moves the ticks, so once is not enough
    render(figure)


def _write_words(host: style.Host) -> None:
    """The title goes above any legend, and the caption below any label."""
    axes, legend = host.axes, host.axes.get_legend()
    inches = style.size_in_points(axes)[0] / 72
    above = legend.get_window_extent().height * 72 / axes.figure.dpi if legend else 0
    title = style.wrap(host.title, 1.2 * mpl.rcParams["font.size"], inches)
    axes.set_title("\n".join(title), pad=above + _GAP, family=families_for(host.title))
    size = 0.7 * mpl.rcParams["font.size"]
    axes.annotate(
        "\n".join(style.wrap(host.footer, size, inches)),
        (0, 0),
        (0, -_GAP),
        xycoords=("axes fraction", axes.xaxis.label) if axes.axison else "axes fraction",
        textcoords="offset points",
        va="top",
        size=size,
        color=style.GREY,
        family=families_for(host.footer),
        gid="caption",
    )
