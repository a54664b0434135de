"""How boards and results show themselves in Jupyter."""

from importlib import import_module


class Drawn:
    """Jupyter asks for `_repr_png_`, and falls back on `repr` if it gives None."""

    def _repr_png_(self) -> bytes | None:
        # Looked up late, so that only a notebook pays for Matplotlib, and no layer depends on it.
        return import_module("ladderlab.plot.functions").picture_of(self)
