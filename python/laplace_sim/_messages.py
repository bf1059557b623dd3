"""Where the library's warnings, notes and progress go."""

import inspect
import logging
import sys
import time
import warnings

from . import _core


class LaplaceWarning(UserWarning):
    """A reason not to trust a result, such as a step that is too long for an orbit."""


def warn(text: str) -> None:
    level, frame = 1, inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(text, LaplaceWarning, stacklevel=level)


def note(text: str) -> None:
    logging.getLogger(__package__).info("%s", text)


class ProgressLine:
    """Appears after two seconds. A terminal or a notebook rewrites it, and a log gets a few."""

    _FIRST_SECONDS = 2.0
    _BAR_WIDTH = 20

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._next = self._FIRST_SECONDS
        self._width = 0

    def update(self, share: float | None, unit: str, count: int, now: float) -> None:
        elapsed = time.monotonic() - self._start
        if elapsed < self._next or sys.stderr is None:
            return
        text = f"{unit} {count}" + (f", t = {now:.4g}" if now else "")
        if share:
            left = _core.format_duration(elapsed * (1 - share) / share)
            bar = "#" * int(share * self._BAR_WIDTH)
            text = f"[{bar:{self._BAR_WIDTH}}] {int(100 * share):3}%  {text}, {left} left"
        if sys.stderr.isatty() or "ipykernel" in sys.modules:
            self._width = max(self._width, len(text))
            print(f"\r{text:{self._width}}", end="", file=sys.stderr, flush=True)
            self._next = elapsed + 0.25
        else:
            print(text, file=sys.stderr, flush=True)
            self._next = elapsed + min(max(elapsed / 4, self._FIRST_SECONDS), 600)

    def close(self) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)
