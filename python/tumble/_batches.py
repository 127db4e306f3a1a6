"""Many worlds at once: copying them, resetting them, and their state as arrays with a leading axis of worlds."""

import ctypes
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from tumble import c
from tumble._arguments import choice, define, positive, whole
from tumble._dlpack import DeviceArray
from tumble._errors import InputError
from tumble._handle import Handle
from tumble._mechanisms import Layers, layer_mask
from tumble._native import decode
from tumble._transfers import destination, result, shape_of, source

Reals = NDArray[np.floating[Any]]


def _find(world: Any, quantity: str) -> tuple[int, tuple[int, ...]]:
    """Its number, and its shape without the axes that never have more than one entry."""
    number, lengths = choice("quantity", quantity, c.tumble_quantity), (ctypes.c_uint64 * 3)()
    c.tumble_get_array_shape(world, number, lengths)
    worlds, rows, width = lengths
    return number, (worlds, *([rows] if number < c.TUMBLE_UNIFORM_GRAVITY else []), *([width] if width > 1 else []))


def _mask(world: Any, mask: Any) -> c.tumble_array | None:
    return None if mask is None else source("mask", mask, (c.tumble_world_count(world),), world, is_mask=True)


class Batches(Handle):
    @property
    def worlds(self) -> int:
        """How many independent worlds it holds."""
        with self.handle() as world:
            return c.tumble_world_count(world)

    def copy_first_world(self) -> None:
        """Before the first step, gives every other world a copy of all that has been added to world 0."""
        with self.handle() as world:
            c.tumble_copy_first_world(world)

    def mark_start(self) -> None:
        """Keeps every world's positions and motions, for `reset_worlds`.

        From then on, a world that stops being finite is put back to its start and counted in the array "blow_ups".
        """
        with self.handle() as world:
            c.tumble_mark_start(world)

    def reset_worlds(self, mask: Any = None) -> None:
        """Puts the worlds that are true in `mask`, or else all, back to their start. Their parameters stay."""
        with self.handle() as world:
            c.tumble_reset_worlds(world, _mask(world, mask))

    def restart_fast_worlds(self, max_speed: float) -> None:
        """Treats as blown up the worlds in which anything is now faster than this: they go back to their start."""
        with self.handle() as world:
            c.tumble_restart_fast_worlds(world, positive("max_speed", max_speed))

    @overload
    def get_array(self, quantity: str, *, dtype: DTypeLike = ..., on_device: Literal[False] = ...) -> Reals: ...
    @overload
    def get_array(self, quantity: str, *, dtype: DTypeLike = ..., on_device: Literal[True]) -> DeviceArray: ...

    def get_array(self, quantity: str, *, dtype: DTypeLike = np.float64, on_device: bool = False) -> Any:
        """A quantity of every world, as (worlds, rows, components): a NumPy array, or one to take through DLPack.

        Quantities are those of `c.tumble_quantity`, as in "joint_positions". One with a single component has no last
        axis, and one with a single row for each world has no axis of rows.
        """
        with self.handle() as world:
            number, shape = _find(world, quantity)
            values, described = result(shape, dtype, on_device, world)
            c.tumble_get_array(world, number, described)
        return values

    def get_array_into(self, quantity: str, out: Any) -> None:
        """As `get_array`, into a contiguous array of NumPy, PyTorch or CuPy, which saves making one."""
        with self.handle() as world:
            number, shape = _find(world, quantity)
            c.tumble_get_array(world, number, destination("out", out, shape, world))

    def set_array(self, quantity: str, values: Any, mask: Any = None) -> None:
        """Sets a quantity in the worlds that are true in `mask`, or else all. Either may be on the world's device.

        `values` has the shape that `get_array` gives. On the host, one world's values may stand for all.
        """
        with self.handle() as world:
            number, shape = _find(world, quantity)
            c.tumble_set_array(world, number, source(f"values of {quantity}", values, shape, world), _mask(world, mask))

    def array_ids(self, quantity: str, world_index: int = 0) -> NDArray[np.uint64]:
        """The particle, grain, body or joint of each of a quantity's rows in one world."""
        with self.handle() as world:
            number, shape = _find(world, quantity)
            ids = np.empty(shape[1:2], np.uint64)
            c.tumble_get_array_ids(world, number, whole("world_index", world_index, most=2**31 - 1), ids)
        return ids

    def array_names(self, quantity: str, world_index: int = 0) -> list[str]:
        """Likewise their names, for a quantity of bodies or joints."""
        with self.handle() as world:
            number = choice("quantity", quantity, c.tumble_quantity)
            if number < c.TUMBLE_BODY_POSITIONS:
                raise InputError(f"quantity is {quantity!r}, whose rows have no names")
            name_of = c.tumble_body_name if number < c.TUMBLE_JOINT_POSITIONS else c.tumble_joint_name
            return [decode(name_of(world, part)) for part in self.array_ids(quantity, world_index).tolist()]

    def cast_ray_array(
        self,
        origins: Any,
        directions: Any,
        *,
        body_row: int | None = None,
        range: float | None = None,
        meets: Layers = None,
        ignored_group: int | None = None,
        dtype: DTypeLike = np.float64,
        on_device: bool = False,
    ) -> tuple[Any, Any]:
        """The distances (worlds, n) and normals (worlds, n, 3) at which rays meet bodies, as `get_array` gives arrays.

        `origins` and `directions` are each (worlds, n, 3), or (n, 3) for all worlds. With a `body_row` they are in the
        own axes of that row's body. A miss has an infinite distance.
        """
        with self.handle() as world:
            worlds, given = c.tumble_world_count(world), shape_of("origins", origins, world)
            if given[-1:] != (3,) or len(given) < 2 or given[:-2] not in ((), (worlds,)):
                raise InputError(f"origins must have the shape ({worlds}, n, 3) or (n, 3), but its shape is {given}")
            differ = len(shape_of("directions", directions, world)) == 3
            starts = source("origins", origins, given, world)
            ways = source("directions", directions, (worlds, *given[-2:]) if differ else given[-2:], world)
            rays = define(
                c.tumble_default_ray_array(),
                count=given[-2],
                origins=ctypes.pointer(starts),
                directions=ctypes.pointer(ways),
                body_row=None if body_row is None else whole("body_row", body_row),
                range=range,
                meets=layer_mask("meets", meets),
                ignored_group=ignored_group,
            )
            distances, for_distances = result((worlds, given[-2]), dtype, on_device, world)
            normals, for_normals = result((worlds, given[-2], 3), dtype, on_device, world)
            c.tumble_cast_ray_array(world, rays, for_distances, for_normals)
        return distances, normals
