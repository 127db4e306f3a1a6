"""A world's state as arrays, with a row for each particle, grain and dynamic body, as a snapshot has."""

import ctypes
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tumble import c
from tumble._arguments import Floats, array, blank, copy_of, fields_of, frozen, whole
from tumble._errors import InputError
from tumble._handle import Handle
from tumble._native import decode, dtype_of

Getter = Callable[[Any, c.tumble_selection, Any], None]


def world_number(world_index: int | None) -> int:
    return c.TUMBLE_ALL_WORLDS if world_index is None else whole("world_index", world_index, most=2**31 - 1)


class Rows:
    """The library keeps particles and grains, or *points*, apart from bodies. This merges the two by id."""

    def __init__(self, world: Any) -> None:
        self.world = world
        self.ids = np.empty(c.tumble_dynamic_body_count(world), np.uint64)
        if len(self.ids):
            c.tumble_get_dynamic_body_ids(world, self.ids)
        self.points = c.tumble_all(world)
        self.count = self.points.count + len(self.ids)
        # How many points come before each body.
        self.places = np.searchsorted(self.of_points(c.tumble_get_ids, np.uint64), self.ids) if len(self.ids) else None

    def states(self) -> NDArray[np.void]:
        """Of the bodies."""
        states = np.empty(len(self.ids), dtype_of(c.tumble_body_state))
        if len(states):
            states["size"] = states.itemsize
            c.tumble_get_bodies(self.world, self.ids, len(states), states)
        return states

    def of_points(self, get: Getter, dtype: Any = np.float64, *width: int) -> NDArray[Any]:
        values = np.empty((self.points.count, *width), dtype)
        if len(values):
            get(self.world, self.points, values)
        return values

    def merge(self, of_points: NDArray[Any], of_bodies: Any) -> NDArray[Any]:
        return frozen(of_points if self.places is None else np.insert(of_points, self.places, of_bodies, axis=0))

    def split(self, name: str, vectors: ArrayLike) -> tuple[Floats, Floats]:
        """The points' rows, and the bodies'."""
        values = array(name, vectors, (self.count, 3))
        if self.places is None:
            return values, values[:0]
        rows = self.places + np.arange(len(self.places))
        return np.delete(values, rows, axis=0), values[rows]

    def body_gravity(self) -> tuple[Floats, Floats]:
        accelerations, potentials = np.empty((len(self.ids), 3)), np.empty(len(self.ids))
        if len(self.ids):
            c.tumble_get_body_gravity(self.world, self.ids, len(self.ids), accelerations, None, potentials)
        return accelerations, potentials


def changed(before: Floats, after: Floats) -> NDArray[np.intp]:
    """The rows of the bodies to set. Setting the others would wake them, and round their positions."""
    return np.flatnonzero((before != after).any(axis=1))


class State(Handle):
    def _column(self, get: Getter, of_bodies: str | int, dtype: Any = np.float64, *width: int) -> NDArray[Any]:
        """`of_bodies` is a field of their states, or a value for them all."""
        with self.handle() as world:
            rows = Rows(world)
            theirs = rows.states()[of_bodies] if isinstance(of_bodies, str) else np.array(of_bodies, dtype)
            return rows.merge(rows.of_points(get, dtype, *width), theirs)

    @property
    def count(self) -> int:
        """Of particles, grains and dynamic bodies: the length of `positions` and its like."""
        with self.handle() as world:
            return c.tumble_count(world) + c.tumble_dynamic_body_count(world)

    @property
    def ids(self) -> NDArray[np.uint64]:
        """The id of each row, rising. Walls have ids but no rows."""
        with self.handle() as world:
            rows = Rows(world)
            return rows.merge(rows.of_points(c.tumble_get_ids, np.uint64), rows.ids)

    @property
    def groups(self) -> NDArray[np.object_]:
        """The name of each row's group, or of its body. `world.groups == "sand"` is a mask."""
        with self.handle() as world:
            rows = Rows(world)
            names = np.array(
                [decode(c.tumble_group_name(world, i)) for i in range(c.tumble_group_count(world))], object
            )
            theirs = [decode(c.tumble_body_name(world, body)) for body in rows.ids.tolist()]
            return rows.merge(names[rows.of_points(c.tumble_get_groups, np.uint32)], theirs)

    @property
    def positions(self) -> Floats:
        """Of centres of mass, (count, 3). Like the other arrays it is a read-only copy; assign to it as a whole."""
        return self._column(c.tumble_get_positions, "centre_of_mass", np.float64, 3)

    @positions.setter
    def positions(self, positions: ArrayLike) -> None:
        with self.handle() as world:
            rows = Rows(world)
            of_points, centres = rows.split("positions", positions)
            states = rows.states()
            origins = centres + (states["position"] - states["centre_of_mass"])
            c.tumble_set_positions(world, rows.points, of_points)
            for row in changed(states["centre_of_mass"], centres):
                c.tumble_set_body_pose(world, int(rows.ids[row]), origins[row], None)

    @property
    def velocities(self) -> Floats:
        """(count, 3). It may be assigned to."""
        return self._column(c.tumble_get_velocities, "velocity", np.float64, 3)

    @velocities.setter
    def velocities(self, velocities: ArrayLike) -> None:
        with self.handle() as world:
            rows = Rows(world)
            of_points, of_bodies = rows.split("velocities", velocities)
            before = rows.states()["velocity"]
            c.tumble_set_velocities(world, rows.points, of_points)
            for row in changed(before, of_bodies):
                c.tumble_set_body_velocity(world, int(rows.ids[row]), of_bodies[row], None)

    @property
    def spins(self) -> Floats:
        """In radians per unit time and the world's axes, (count, 3). It may be assigned to; a particle's stays 0."""
        return self._column(c.tumble_get_spins, "spin", np.float64, 3)

    @spins.setter
    def spins(self, spins: ArrayLike) -> None:
        with self.handle() as world:
            rows = Rows(world)
            of_points, of_bodies = rows.split("spins", spins)
            is_grain = rows.of_points(c.tumble_get_radii) > 0
            if of_points[~is_grain].any():
                raise InputError("spins must be 0 for particles, which have none")
            grains = rows.of_points(c.tumble_get_ids, np.uint64)[is_grain]
            before = rows.states()["spin"]
            c.tumble_set_spins(world, c.tumble_list(grains, len(grains)), of_points[is_grain])
            for row in changed(before, of_bodies):
                c.tumble_set_body_velocity(world, int(rows.ids[row]), None, of_bodies[row])

    @property
    def orientations(self) -> Floats:
        """Quaternions [w, x, y, z], (count, 4). Only clumps and bodies turn."""
        return self._column(c.tumble_get_orientations, "orientation", np.float64, 4)

    @property
    def masses(self) -> Floats:
        """(count,)."""
        return self._column(c.tumble_get_masses, "mass")

    @property
    def radii(self) -> Floats:
        """Of grains, and 0 for the rest. A clump's is that of a sphere of its volume."""
        return self._column(c.tumble_get_radii, 0)

    @property
    def softenings(self) -> Floats:
        """As in force, and 0 for bodies."""
        return self._column(c.tumble_get_softenings, 0)

    @property
    def types(self) -> NDArray[np.uint32]:
        """The labels that snapshot files carry, numbered as in Gadget."""
        return self._column(c.tumble_get_types, c.TUMBLE_TYPE_DARK, np.uint32)

    @property
    def source_ids(self) -> NDArray[np.uint64]:
        """The ids that a file gave, or `c.TUMBLE_NO_SOURCE_ID`."""
        return self._column(c.tumble_get_source_ids, c.TUMBLE_NO_SOURCE_ID, np.uint64)

    @property
    def world_indices(self) -> NDArray[np.int32]:
        """Which world of a batch each row is in."""
        return self._column(c.tumble_get_world_indices, "world_index", np.int32)

    @property
    def accelerations(self) -> Floats:
        """From all gravity, and for a grain from its contacts too, (count, 3)."""
        with self.handle() as world:
            rows = Rows(world)
            return rows.merge(rows.of_points(c.tumble_get_accelerations, np.float64, 3), rows.body_gravity()[0])

    @property
    def potentials(self) -> Floats:
        """Of all gravity, per unit mass."""
        with self.handle() as world:
            rows = Rows(world)
            return rows.merge(rows.of_points(c.tumble_get_potentials), rows.body_gravity()[1])

    @property
    def coordination(self) -> NDArray[np.uint32]:
        """How many contacts each grain has, and 0 for the rest."""
        return self._column(c.tumble_get_coordination, 0, np.uint32)

    @property
    def stresses(self) -> Floats:
        """The mean within each grain as xx, yy, zz, yz, zx, xy, and 0 for the rest. Tension is positive."""
        return self._column(c.tumble_get_stresses, 0, np.float64, 6)

    def _records(self, get: Callable[[Any, Any, Any], None], kind: Any) -> NDArray[np.void]:
        with self.handle() as world:
            first, count = ctypes.POINTER(kind)(), ctypes.c_size_t()
            get(world, first, count)
            return copy_of(first, count.value)

    def grain_contacts(self) -> NDArray[np.void]:
        """What grains touch: records with the fields of `c.tumble_contact`, such as first, second, point and force."""
        return self._records(c.tumble_get_contacts, c.tumble_contact)

    def body_contacts(self) -> NDArray[np.void]:
        """Where bodies touched in the last step: records with the fields of `c.tumble_body_contact`."""
        return self._records(c.tumble_get_body_contacts, c.tumble_body_contact)

    def diagnostics(self, world_index: int | None = None) -> SimpleNamespace:
        """Totals, with the fields of `c.tumble_diagnostics`: kinetic, rotational, potential, momentum and so on."""
        totals = blank(c.tumble_diagnostics)
        with self.handle() as world:
            c.tumble_get_diagnostics(world, world_number(world_index), totals)
        return fields_of(totals)
