"""Ctrl-C while the library may call back into Python, where ctypes would swallow the KeyboardInterrupt."""

import contextlib
import signal
import threading
from collections.abc import Iterator


@contextlib.contextmanager
def holding_interrupts(held: list[int]) -> Iterator[None]:
    """Notes a Ctrl-C in `held`, and passes it on when the block ends."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    signal.signal(signal.SIGINT, lambda number, _: held.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if held:
            held.clear()
            handler(signal.SIGINT, None)
