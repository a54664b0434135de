"""Progress bars that appear only if the work turns out to be long."""

import sys
from threading import Event, Lock, Thread
from typing import Self

_BAR = "{desc}: {percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"
_COUNT = "{desc}: {n:,} {unit}, {elapsed}"
_CLOCK = "{desc}: {elapsed}"


class Progress:
    """Counts work towards `total`, or else in `unit`s, or else only shows the time that passes.

    Any thread may report. One of its own draws the bar, so a single long step shows it too.
    """

    def __init__(self, title: str, total: float | None = None, unit: str = "") -> None:
        watched = sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        self._delay = 2.0 if watched else 20.0  # seconds; a log wants few lines
        self._interval = 0.2 if watched else 20.0
        layout = _BAR if total else _COUNT if unit else _CLOCK
        self._look = {"desc": title, "total": total, "unit": unit, "bar_format": layout}
        self._lock, self._closed = Lock(), Event()
        self._drawer = Thread(target=self._draw, daemon=True)
        self.done: float = 0

    def update(self, amount: float = 1) -> None:
        """Report some more work. After Ctrl-C this also stops the threads that are still at it."""
        if self._closed.is_set():
            raise KeyboardInterrupt
        with self._lock:
            self.done += amount

    def _draw(self) -> None:
        if self._closed.wait(self._delay) or sys.stderr is None:
            return
        from tqdm import tqdm  # most calls end too soon to need it

        with tqdm(initial=self.done, leave=False, smoothing=0, **self._look) as bar:
            while not self._closed.wait(self._interval):
                bar.n = self.done
                bar.refresh()

    def __enter__(self) -> Self:
        self._drawer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._drawer.join()
