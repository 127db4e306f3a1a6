"""Adding and finding a world's bodies, joints and robots."""

import ctypes
import itertools
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tumble import c
from tumble._arguments import PathLike, array, blank, choice, define, file_name, number, optional, text, texts, whole
from tumble._bodies import Body, prescribed_motion
from tumble._errors import InputError
from tumble._handle import Handle
from tumble._joints import Coordinate, Joint, define_coordinate
from tumble._names import BODIES, JOINTS, Directory, require_one, which_world
from tumble._native import Owned, decode, dtype_of
from tumble._robots import Robot
from tumble._scene import pass_on
from tumble._shapes import Shape, shape_array, shape_list

Part = TypeVar("Part", Body, Joint)
Layers = Sequence[int] | None


def layer_mask(name: str, layers: Layers) -> int | None:
    if layers is None:
        return None
    return sum({1 << whole(name, layer, 0, 31) for layer in array(name, layers, (None,), np.int64).tolist()})


def _inertia(inertia: ArrayLike | None) -> ArrayLike | None:
    moments = optional("inertia", inertia, (None,))
    return moments if moments is None or len(moments) != 3 else np.append(moments, [0, 0, 0])


class Mechanisms(Handle):
    def __init__(self) -> None:
        super().__init__()
        # Not Robots, which would keep the world alive in a cycle.
        self._robots: list[tuple[str, c.tumble_placed_robot, object]] = []
        self._body_names, self._joint_names = Directory(BODIES), Directory(JOINTS)

    def add_body(
        self,
        shape: Shape | Sequence[Shape],
        *,
        name: str = "body",
        material: str | None = None,
        motion: str = "auto",
        position: ArrayLike | None = None,
        orientation: ArrayLike | None = None,
        velocity: ArrayLike | None = None,
        spin: ArrayLike | None = None,
        mass: float | None = None,
        centre_of_mass: ArrayLike | None = None,
        inertia: ArrayLike | None = None,
        force: ArrayLike | None = None,
        torque: ArrayLike | None = None,
        prescribe: Mapping[str, float] | None = None,
        surface_velocity: ArrayLike | None = None,
        active: ArrayLike | None = None,
        path: ArrayLike | None = None,
        attracts: bool = False,
        layers: Layers = None,
        meets: Layers = None,
        collision_group: int | None = None,
        world_index: int = 0,
    ) -> Body:
        """Adds a rigid body of one shape or a list of them. The arguments mean what a body's keys do in a scene.

        `motion` is "dynamic", "fixed" or "driven"; "auto" fixes planes and height fields, and leaves the rest dynamic.
        `path` has rows of time, x, y, z, qw, qx, qy, qz, for a driven body.
        """
        shapes, rows = shape_list(shape), optional("path", path, (None, 8))
        definition = define(
            c.tumble_default_body(),
            name=name,
            shapes=shape_array("shape", shapes),
            shape_count=len(shapes),
            material=material,
            motion=choice("motion", motion, c.tumble_motion),
            position=position,
            orientation=orientation,
            velocity=velocity,
            spin=spin,
            mass=mass,
            centre_of_mass=centre_of_mass,
            inertia=_inertia(inertia),
            force=force,
            torque=torque,
            surface_velocity=surface_velocity,
            active=active,
            path=rows,
            path_rows=None if rows is None else len(rows),
            attracts=attracts,
            layers=layer_mask("layers", layers),
            meets=layer_mask("meets", meets),
            collision_group=collision_group,
            world_index=world_index,
        )
        definition.prescribed = prescribed_motion(prescribe or {})
        added = ctypes.c_uint64()
        with self.handle() as world:
            c.tumble_add_body(world, definition, added)
        return Body(self, added.value, name)

    def _own_id(self, name: str, part: Any, kind: type[Part], absent: int) -> int:
        if part is None:
            return absent
        if not isinstance(part, kind) or part._world is not self:
            raise InputError(f"{name} must be None or a {kind.__name__} of this world, not {part!r}")
        return part.id

    def add_joint(
        self,
        type: str,
        first: Body | None,
        second: Body | None,
        *,
        name: str = "joint",
        anchor: ArrayLike | None = None,
        axis: ArrayLike | None = None,
        coordinate: Coordinate | None = None,
        second_anchor: ArrayLike | None = None,
        second_axis: ArrayLike | None = None,
        second_coordinate: Coordinate | None = None,
        mimics: Joint | None = None,
        multiplier: float | None = None,
        offset: float | None = None,
        collide: bool = False,
    ) -> Joint:
        """Joins two bodies, either of which may be None for the ground.

        `type` is "ball", "hinge", "slider", "fixed", "universal", "wheel" or "distance". Anchors and axes are in the
        world, as the bodies stand now, and default to the origin and z. A wheel's second coordinate is its suspension.
        A joint that `mimics` another keeps to `multiplier` x that one's position + `offset`.
        """
        ends = (
            self._own_id("first", first, Body, c.TUMBLE_GROUND),
            self._own_id("second", second, Body, c.TUMBLE_GROUND),
        )
        definition = define(
            c.tumble_default_joint(choice("type", type, c.tumble_joint_type)),
            name=name,
            bodies=ends,
            anchor=anchor,
            axis=axis,
            second_anchor=second_anchor,
            second_axis=second_axis,
            mimics=self._own_id("mimics", mimics, Joint, c.TUMBLE_NO_JOINT),
            multiplier=multiplier,
            offset=offset,
            lets_bodies_touch=bool(collide),
        )
        define_coordinate("coordinate", definition.coordinates[0], coordinate)
        define_coordinate("second_coordinate", definition.coordinates[1], second_coordinate)
        added = ctypes.c_uint64()
        with self.handle() as world:
            c.tumble_add_joint(world, definition, added)
        return Joint(self, added.value, name)

    def add_robot(
        self,
        path: PathLike,
        *,
        name: str | None = None,
        packages: Sequence[PathLike] = (),
        material: str | None = None,
        base: str = "auto",
        position: ArrayLike | None = None,
        orientation: ArrayLike | None = None,
        velocity: ArrayLike | None = None,
        spin: ArrayLike | None = None,
        start: Mapping[str, float] | None = None,
        self_collision: bool = False,
        layers: Layers = None,
        meets: Layers = None,
        collision_group: int | None = None,
        world_index: int = 0,
    ) -> Robot:
        """Adds the robot of a URDF file. The arguments mean what a robot's keys do in a scene."""
        if not isinstance(start, Mapping | None):
            raise InputError(f"start must be a mapping of joints' names to positions, not {start!r}")
        model, info = Owned(c.tumble_robot, c.tumble_robot_destroy), blank(c.tumble_robot_info)
        c.tumble_robot_read(file_name("path", path), texts("packages", packages, file_name), model.place)
        c.tumble_robot_get_info(model, info)
        for warning in itertools.takewhile(bool, (c.tumble_robot_warning(model, i) for i in itertools.count())):
            pass_on(c.TUMBLE_WARNING, warning)
        starts = [(text("start", joint), number(f"start[{joint!r}]", at)) for joint, at in (start or {}).items()]
        definition = define(
            c.tumble_default_robot(model),
            name=name,
            material=material,
            base=choice("base", base, c.tumble_robot_base),
            position=position,
            orientation=orientation,
            velocity=velocity,
            spin=spin,
            starts=(c.tumble_joint_start * len(starts))(*(c.tumble_joint_start(*each) for each in starts)),
            start_count=len(starts),
            self_collision=self_collision,
            layers=layer_mask("layers", layers),
            meets=layer_mask("meets", meets),
            collision_group=collision_group,
            world_index=world_index,
        )
        placed = c.tumble_placed_robot()
        with self.handle() as world:
            c.tumble_add_robot(world, definition, placed)
            self._robots.append((decode(info.name) if name is None else name, placed, model))
            return Robot(self, *self._robots[-1])

    @property
    def bodies(self) -> list[Body]:
        """In order of id, walls included."""
        with self.handle() as world:
            return [Body(self, body, decode(c.tumble_body_name(world, body))) for body in BODIES.ids(world).tolist()]

    @property
    def joints(self) -> list[Joint]:
        """In order of id."""
        with self.handle() as world:
            return [
                Joint(self, joint, decode(c.tumble_joint_name(world, joint))) for joint in JOINTS.ids(world).tolist()
            ]

    @property
    def robots(self) -> list[Robot]:
        """Those of its scene, then those added since it was made or loaded. Copies are found by `robot`."""
        with self.handle():
            return [Robot(self, *robot) for robot in self._robots]

    def body(self, name: str, *, world_index: int | None = None) -> Body:
        """The one body of that name, in one world of a batch or else in all. A robot's are called ROBOT/LINK."""
        with self.handle() as world:
            return Body(self, self._body_names.find(world, name, world_index), name)

    def joint(self, name: str, *, world_index: int | None = None) -> Joint:
        """Likewise the one joint. A robot's are called ROBOT/JOINT."""
        with self.handle() as world:
            return Joint(self, self._joint_names.find(world, name, world_index), name)

    def robot(self, name: str, *, world_index: int | None = None) -> Robot:
        """Likewise the one robot."""
        with self.handle() as world:
            index = which_world(world, world_index)
            found = [robot for robot in self.robots if robot.name == name]
            if index is not None:
                homes = [BODIES.world_of(world, robot._placed.first_body) for robot in found]
                home = index if index in homes else 0
                found = [robot for robot, own in zip(found, homes, strict=True) if own == home]
            require_one(len(found), "robot", name, world, index)
            return found[0] if c.tumble_world_count(world) == 1 else self._copy_of(found[0], world, index)

    def _copy_of(self, robot: Robot, world: Any, index: int | None) -> Robot:
        """Its copies' parts have the names of its own, and follow one another as those do."""
        placed, joint = robot._placed, next(iter(robot.joints.values()), None)
        first_body = self._body_names.find(world, decode(c.tumble_body_name(world, placed.first_body)), index)
        shift = self._joint_names.find(world, joint.name, index) - joint.id if joint else 0
        copy = c.tumble_placed_robot(placed.robot, first_body, placed.first_joint + shift)
        return Robot(self, robot.name, copy, robot._owner)

    def set_solver(
        self, *, substeps: int = 8, iterations: int = 1, sleep: bool = False, every: int | None = None
    ) -> None:
        """How bodies are solved, as a scene's `solver` says."""
        settings = define(c.tumble_default_solver(), substeps=substeps, iterations=iterations, sleep=sleep, every=every)
        with self.handle() as world:
            c.tumble_set_solver(world, settings)

    def cast_rays(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        range: float | None = None,
        meets: Layers = None,
        ignored_group: int | None = None,
        world_indices: ArrayLike | None = None,
    ) -> NDArray[np.void]:
        """The nearest hit on a body, for origins (n, 3) and a direction for each or for all.

        Each is a record of `body`, `distance` and `normal`. A miss has an infinite distance.
        """
        starts = array("origins", origins, (None, 3))
        rays = define(
            c.tumble_default_rays(),
            count=len(starts),
            origins=starts,
            directions=array("directions", directions, (len(starts), 3), spread=True),
            world_indices=optional("world_indices", world_indices, (len(starts),), np.int32, spread=True),
            range=range,
            meets=layer_mask("meets", meets),
            ignored_group=ignored_group,
        )
        hits = np.empty(len(starts), dtype_of(c.tumble_ray_hit))
        with self.handle() as world:
            c.tumble_cast_rays(world, rays, hits)
        return hits
