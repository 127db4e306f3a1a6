"""Finding bodies and joints by name, and in a batch by world."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tumble import c
from tumble._arguments import blank, whole
from tumble._errors import InputError
from tumble._native import decode


class Kind(NamedTuple):
    """The library's calls for bodies, or for joints."""

    noun: str
    count: Callable[..., int]
    get_ids: Callable[..., None]
    name: Callable[..., bytes | None]
    get_state: Callable[..., None]
    state: type[c.tumble_body_state | c.tumble_joint_state]

    def ids(self, world: Any) -> NDArray[np.uint64]:
        ids = np.empty(self.count(world), np.uint64)
        self.get_ids(world, ids)
        return ids

    def world_of(self, world: Any, part: int) -> int:
        if c.tumble_world_count(world) == 1:
            return 0
        state = blank(self.state)
        self.get_state(world, part, state)
        return state.world_index


BODIES = Kind(
    "body", c.tumble_body_count, c.tumble_get_body_ids, c.tumble_body_name, c.tumble_get_body, c.tumble_body_state
)
JOINTS = Kind(
    "joint", c.tumble_joint_count, c.tumble_get_joint_ids, c.tumble_joint_name, c.tumble_get_joint, c.tumble_joint_state
)


def which_world(world: Any, world_index: int | None) -> int | None:
    return None if world_index is None else whole("world_index", world_index, most=c.tumble_world_count(world) - 1)


def require_one(count: int, noun: str, name: str, world: Any, world_index: int | None) -> None:
    if count == 1:
        return
    place = "" if world_index is None else f" in world {world_index}"
    hint = "; give a world_index" if count and world_index is None and c.tumble_world_count(world) > 1 else ""
    raise InputError(f"name must be that of one {noun}, but {count or 'none'} are called {name!r}{place}{hint}")


class Directory:
    """It keeps what it learns until parts come or go, so that asking of every world lists them only once."""

    def __init__(self, kind: Kind) -> None:
        self._kind = kind
        self._ids = np.empty(0, np.uint64)
        self._by_name: dict[str, list[int]] = {}
        self._by_world: dict[str, dict[int, list[int]]] = {}

    def _named(self, world: Any, name: str) -> list[int]:
        ids = self._kind.ids(world)
        if not np.array_equal(ids, self._ids):
            by_name = defaultdict(list)
            for part in ids.tolist():
                by_name[decode(self._kind.name(world, part))].append(part)
            self._ids, self._by_name, self._by_world = ids, by_name, {}
        return self._by_name.get(name, [])

    def find(self, world: Any, name: str, world_index: int | None) -> int:
        if not isinstance(name, str):
            raise InputError(f"name must be text, not {name!r}")
        found, index = self._named(world, name), which_world(world, world_index)
        if index is not None:
            if name not in self._by_world:
                by_world = defaultdict(list)
                for part in found:
                    by_world[self._kind.world_of(world, part)].append(part)
                self._by_world[name] = by_world
            found = self._by_world[name].get(index, [])
        require_one(len(found), self._kind.noun, name, world, index)
        return found[0]
