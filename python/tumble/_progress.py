"""Telling how far a run has got."""

import contextlib
import datetime
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from typing import TypeAlias

from tumble._errors import InputError

Report: TypeAlias = Callable[[int, int], object]
Progress: TypeAlias = bool | Report | None

QUIET_SECONDS = 1.0  # before a bar that was not asked for
REDRAW_SECONDS = 0.2
BAR_WIDTH = 20


class Bar:
    """One line on standard error. It is redrawn after a carriage return, which notebooks honour too."""

    def __init__(self, is_asked_for: bool) -> None:
        self.is_asked_for = is_asked_for
        self.started = time.monotonic()
        self.due = self.started + (0 if is_asked_for else QUIET_SECONDS)
        self.first: int | None = None
        self.width = 0

    def __call__(self, done: int, total: int) -> None:
        now = time.monotonic()
        if self.first is None:
            self.first, self.started = done, now
        if now < self.due and not (done == total and self.width):
            return
        self.due = now + REDRAW_SECONDS
        if not (self.is_asked_for or is_watched()):
            return
        part = done / total if total else 1
        line = f"[{'#' * int(part * BAR_WIDTH):-<{BAR_WIDTH}}] {int(100 * part):3}%  step {done}"
        if done > self.first and now > self.started:
            rate = (done - self.first) / (now - self.started)
            left = datetime.timedelta(seconds=round(min((total - done) / rate, 1e10)))
            line += f"  {rate:.{2 if rate < 100 else 0}f} steps/s  {left} left"
        # A line that wrapped could not be drawn over.
        line = line.ljust(self.width)[: shutil.get_terminal_size().columns - 1]
        self.width = len(line)
        print("\r" + line, end="", file=sys.stderr, flush=True)

    def finish(self) -> None:
        if self.width:
            print(file=sys.stderr, flush=True)


def is_watched() -> bool:
    return sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)


@contextlib.contextmanager
def reporting(progress: Progress) -> Iterator[Report]:
    if callable(progress):
        yield progress
    elif progress is False:
        yield lambda done, total: None
    elif progress is True or progress is None:
        bar = Bar(is_asked_for=bool(progress))
        try:
            yield bar
        finally:
            bar.finish()
    else:
        raise InputError(f"progress must be True, False, None or a function, not {progress!r}")
