"""A robot in a world."""

import ctypes
from types import SimpleNamespace

from tumble import c
from tumble._arguments import blank, text
from tumble._bodies import Body, describe_body
from tumble._handle import Handle
from tumble._joints import Joint, Motor, motor_def
from tumble._native import decode


class Robot:
    """A robot, as `World.add_robot` and `World.robot` give it. Its links and joints go by their names in its file."""

    def __init__(self, world: Handle, name: str, placed: c.tumble_placed_robot, owner: object) -> None:
        self.name = name
        self._world, self._placed = world, placed
        self._owner = owner  # of what `placed` points to

    def __repr__(self) -> str:
        return f"Robot(name={self.name!r})"

    @property
    def joints(self) -> dict[str, Joint]:
        """Those that move, in the file's order."""
        robot, info, joint = self._placed.robot, blank(c.tumble_robot_info), blank(c.tumble_robot_joint_info)
        c.tumble_robot_get_info(robot, info)
        joints, number = {}, ctypes.c_uint64()
        for index in range(info.joint_count):
            c.tumble_robot_get_joint(robot, index, joint)
            if joint.has_position:
                c.tumble_find_joint(self._placed, joint.name, number)
                joints[decode(joint.name)] = Joint(self._world, number.value, f"{self.name}/{decode(joint.name)}")
        return joints

    def body(self, link: str) -> Body:
        """The body that a link is part of. Links that fixed joints hold together share one."""
        number = ctypes.c_uint64()
        c.tumble_find_link(self._placed, text("link", link), number, None, None)
        with self._world.handle() as world:
            return Body(self._world, number.value, decode(c.tumble_body_name(world, number.value)))

    def link_state(self, link: str) -> SimpleNamespace:
        """As `Body.state`, but with the link's own pose and the velocity of its origin."""
        state = blank(c.tumble_body_state)
        with self._world.handle() as world:
            c.tumble_get_link(world, self._placed, text("link", link), state)
        return describe_body(state)

    def set_motor(self, joint: str, motor: Motor | None) -> None:
        """As `Joint.set_motor`, but held within the effort and the velocity that the file gives the joint."""
        with self._world.handle() as world:
            c.tumble_set_robot_motor(world, self._placed, text("joint", joint), motor_def(motor))
