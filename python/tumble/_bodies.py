"""A rigid body in a world."""

import dataclasses
import math
from collections.abc import Mapping
from types import SimpleNamespace

import numpy as np
from numpy.typing import ArrayLike

from tumble import c
from tumble._arguments import Floats, array, blank, fields_of, frozen, number, optional, word_for
from tumble._errors import InputError
from tumble._handle import Handle

COMPONENTS = ("vx", "vy", "vz", "wx", "wy", "wz")


def prescribed_motion(components: Mapping[str, float]) -> Floats:
    for name in components:
        if name not in COMPONENTS:
            raise InputError(f"prescribe takes {', '.join(COMPONENTS)}, not {name!r}")
    return np.array([number(name, components[name]) if name in components else math.nan for name in COMPONENTS])


def describe_body(state: c.tumble_body_state) -> SimpleNamespace:
    described = fields_of(state)
    described.motion, described.is_asleep = word_for(state.motion, c.tumble_motion), bool(state.is_asleep)
    return described


@dataclasses.dataclass(unsafe_hash=True, slots=True)
class Body:
    """A dynamic body or a wall, as `World.add_body` and `World.body` give it. Vectors are in the world's axes."""

    _world: Handle = dataclasses.field(repr=False)
    id: int
    name: str

    def _read(self) -> c.tumble_body_state:
        state = blank(c.tumble_body_state)
        with self._world.handle() as world:
            c.tumble_get_body(world, self.id, state)
        return state

    def state(self) -> SimpleNamespace:
        """The fields of `c.tumble_body_state`: pose, motion, the force and torque of contacts, mass and so on."""
        return describe_body(self._read())

    @property
    def position(self) -> Floats:
        """Of its own axes, in which its shapes are placed. It may be assigned to, as may the next three."""
        return frozen(np.array(self._read().position))

    @position.setter
    def position(self, position: ArrayLike) -> None:
        with self._world.handle() as world:
            c.tumble_set_body_pose(world, self.id, array("position", position, (3,)), None)

    @property
    def orientation(self) -> Floats:
        """A quaternion [w, x, y, z]."""
        return frozen(np.array(self._read().orientation))

    @orientation.setter
    def orientation(self, orientation: ArrayLike) -> None:
        with self._world.handle() as world:
            c.tumble_set_body_pose(world, self.id, None, array("orientation", orientation, (4,)))

    @property
    def velocity(self) -> Floats:
        """Of its centre of mass."""
        return frozen(np.array(self._read().velocity))

    @velocity.setter
    def velocity(self, velocity: ArrayLike) -> None:
        with self._world.handle() as world:
            c.tumble_set_body_velocity(world, self.id, array("velocity", velocity, (3,)), None)

    @property
    def spin(self) -> Floats:
        """In radians per unit time."""
        return frozen(np.array(self._read().spin))

    @spin.setter
    def spin(self, spin: ArrayLike) -> None:
        with self._world.handle() as world:
            c.tumble_set_body_velocity(world, self.id, None, array("spin", spin, (3,)))

    def set_force(self, force: ArrayLike = (0, 0, 0), torque: ArrayLike = (0, 0, 0)) -> None:
        """These act on its centre of mass until they are set again."""
        with self._world.handle() as world:
            c.tumble_set_body_force(world, self.id, array("force", force, (3,)), array("torque", torque, (3,)))

    def apply_impulse(self, impulse: ArrayLike, point: ArrayLike | None = None) -> None:
        """At once, at a point in the world, or else at its centre of mass."""
        with self._world.handle() as world:
            c.tumble_apply_impulse(world, self.id, array("impulse", impulse, (3,)), optional("point", point, (3,)))

    def prescribe(self, **components: float) -> None:
        """Imposes any of vx, vy, vz, wx, wy and wz, whatever pushes on it, and frees the rest."""
        with self._world.handle() as world:
            c.tumble_set_prescribed(world, self.id, prescribed_motion(components))

    def set_surface_velocity(self, velocity: ArrayLike) -> None:
        """Makes it a belt."""
        with self._world.handle() as world:
            c.tumble_set_surface_velocity(world, self.id, array("velocity", velocity, (3,)))

    def remove(self) -> None:
        """Takes it out of the world, with its joints."""
        with self._world.handle() as world:
            c.tumble_remove_body(world, self.id)
