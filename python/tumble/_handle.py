"""The life of a world, and the one door to it."""

import contextlib
import threading
from collections.abc import Iterator
from typing import Any, NoReturn

from tumble import c
from tumble._errors import StateError
from tumble._native import Owned


class Handle:
    """Owns the library's world."""

    def __init__(self) -> None:
        self._world: Owned | None = Owned(c.tumble_world, c.tumble_world_destroy)
        self._lock = threading.RLock()
        self._is_lent = False

    @contextlib.contextmanager
    def _exclusive(self) -> Iterator[None]:
        if not self._lock.acquire(blocking=False):
            raise StateError("another thread is using the world")
        try:
            if self._is_lent:
                raise StateError("the world is in the middle of a run that writes results")
            yield
        finally:
            self._lock.release()

    @contextlib.contextmanager
    def handle(self) -> Iterator[Any]:
        """Gives the `tumble_world *` for calls to `tumble.c`. Until the block ends it is alive, and this thread's."""
        with self._exclusive():
            world = self._world
            if world is None:
                raise StateError("the world is closed")
            yield world

    def close(self) -> None:
        """Frees the world's memory, as dropping the last reference to it does. Any later use raises StateError."""
        with self._exclusive():
            self._world = None

    def __reduce__(self) -> NoReturn:
        raise TypeError("a world cannot be copied or pickled; use save() and World.load()")
