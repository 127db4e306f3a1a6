"""A joint in a world, and what drives it."""

import dataclasses
from types import SimpleNamespace

from numpy.typing import ArrayLike

from tumble import c
from tumble._arguments import blank, define, fields_of, number, whole
from tumble._errors import InputError
from tumble._handle import Handle


@dataclasses.dataclass(frozen=True, kw_only=True)
class Motor:
    """Holds one of a `speed`, a `position` or an `effort`, which is a torque on an angle and a force on a travel.

    With a `stiffness`, a position motor pushes with stiffness x the error - damping x the speed. With none it holds as
    stiffly as the solver can, and moves no faster than `max_speed`.
    """

    speed: float | None = None
    position: float | None = None
    effort: float | None = None
    max_effort: float | None = None
    max_speed: float | None = None
    stiffness: float | None = None
    damping: float | None = None


def motor_def(motor: Motor | None) -> c.tumble_motor:
    if motor is None:
        return c.tumble_default_motor(c.TUMBLE_MOTOR_OFF, 0)
    if not isinstance(motor, Motor):
        raise InputError(f"motor must be a tumble.Motor or None, not {motor!r}")
    modes = {"speed": c.TUMBLE_MOTOR_SPEED, "position": c.TUMBLE_MOTOR_POSITION, "effort": c.TUMBLE_MOTOR_EFFORT}
    given = {name: value for name, value in vars(motor).items() if value is not None}
    targets = [name for name in modes if name in given]
    if len(targets) != 1:
        raise InputError("a motor takes one of speed, position and effort")
    [target] = targets
    definition = c.tumble_default_motor(modes[target], number(target, given.pop(target)))
    if target != "position" and given.keys() - {"max_effort"}:
        raise InputError("max_speed, stiffness and damping are for a motor with a position")
    return define(definition, **given)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Coordinate:
    """What acts on an angle or a travel that a joint leaves free.

    `start` is its value as the bodies stand, and `limits` are the lower and the upper. `stiffness`, `damping` and
    `rest` make a spring. `friction` is the most effort that it resists motion with.
    """

    start: float | None = None
    limits: ArrayLike | None = None
    stiffness: float | None = None
    damping: float | None = None
    rest: float | None = None
    friction: float | None = None
    motor: Motor | None = None


def define_coordinate(name: str, definition: c.tumble_coordinate_def, coordinate: Coordinate | None) -> None:
    if coordinate is None:
        return
    if not isinstance(coordinate, Coordinate):
        raise InputError(f"{name} must be a tumble.Coordinate, not {coordinate!r}")
    define(definition, **vars(coordinate) | {"motor": motor_def(coordinate.motor)})


@dataclasses.dataclass(frozen=True)
class Joint:
    """A joint, as `World.add_joint` and `World.joint` give it. It measures its second body relative to its first."""

    _world: Handle = dataclasses.field(repr=False)
    id: int
    name: str

    def _read(self) -> c.tumble_joint_state:
        state = blank(c.tumble_joint_state)
        with self._world.handle() as world:
            c.tumble_get_joint(world, self.id, state)
        return state

    def state(self) -> SimpleNamespace:
        """The fields of `c.tumble_joint_state`: both coordinates, and the force and torque that it bears."""
        return fields_of(self._read())

    @property
    def position(self) -> float:
        """Its first coordinate. An angle counts whole turns."""
        return float(self._read().position[0])

    @property
    def speed(self) -> float:
        """Of its first coordinate."""
        return float(self._read().speed[0])

    @property
    def effort(self) -> float:
        """Of the motor, spring, friction and limits on its first coordinate, as a mean over the last step."""
        return float(self._read().effort[0])

    def set_motor(self, motor: Motor | None, coordinate: int = 0) -> None:
        """None turns it off. `coordinate` 1 is the second of a universal joint or a wheel."""
        with self._world.handle() as world:
            c.tumble_set_motor(world, self.id, whole("coordinate", coordinate, 0, 1), motor_def(motor))

    def remove(self) -> None:
        """Takes it out of the world."""
        with self._world.handle() as world:
            c.tumble_remove_joint(world, self.id)
