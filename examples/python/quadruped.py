"""Trots a quadruped over flat ground or gravel. Each world gives it another load to carry, and another friction."""

import argparse
import math
from pathlib import Path

import gymnasium
import numpy as np
from numpy.typing import NDArray

import tumble
import tumble.gym

ROBOT = Path(__file__).with_name("quadruped.urdf")
GRAVITY, ACTION_TIME, STRIDE_TIME = 9.81, 0.02, 0.4
STANCE, STANDING_HEIGHT = np.tile([0, 0.9, -1.6], 4), 0.305  # each leg has a roll, a swing and a knee
BED = np.array([0.7, 0.45, 0.1])  # it repeats along x and y, so the robot never comes to its end
RAYS = np.array([[0, 0, -1], [1, 0, -1], [0, 1, -1], [0, -1, -1]])  # from the trunk: down, ahead and to each side
ROBOT_GROUP = 1

# The parts of an observation.
ANGLES, SPEEDS, FOOT_LOADS, RANGES, VELOCITY = slice(0, 12), slice(12, 24), slice(24, 28), slice(28, 32), slice(32, 35)

Floats = NDArray[np.float32]


def lay_gravel(world: tumble.World, radius: float) -> None:
    world.set_domain([0, 0, 0], [BED[0], BED[1], 1], periodic="xy")
    bed = tumble.Shape.box(BED).at(BED / 2)
    world.add_grains(*tumble.fill(bed, (0.8 * radius, 1.2 * radius), packing="dense"))


def add_quadruped(world: tumble.World, path: Path, height: float) -> None:
    names = list(tumble.World(backend="cpu").add_robot(path).joints)
    if len(names) != len(STANCE):
        raise SystemExit(f"{path} has {len(names)} joints that move, but the trot needs {len(STANCE)}")
    stance = dict(zip(names, STANCE, strict=True))
    robot = world.add_robot(path, position=[0, 0, height], start=stance, collision_group=ROBOT_GROUP)
    for name, angle in stance.items():
        robot.set_motor(name, tumble.Motor(position=angle, stiffness=80, damping=2))


class Quadruped(tumble.gym.VectorEnv):
    """Its actions are the angles that the joints should have, and its reward is the distance that it gains along x."""

    def __init__(self, worlds: int, grain_radius: float | None = None, robot: Path = ROBOT) -> None:
        world = tumble.World(time_step=0.002, gravity=[0, 0, -GRAVITY], worlds=worlds)
        world.set_material(density=2600, young=5e6, poisson=0.3, restitution=0.2, friction=1, rolling_friction=0.3)
        world.add_body(tumble.Shape.plane())
        self.depth = BED[2] if grain_radius else 0
        add_quadruped(world, robot, self.depth + STANDING_HEIGHT)
        if grain_radius:
            lay_gravel(world, grain_radius)
            world.time_step = ACTION_TIME / math.ceil(ACTION_TIME / world.suggest_time_step())
        world.copy_first_world()
        self.unladen_masses = world.get_array("body_masses")
        observations = gymnasium.spaces.Box(-np.inf, np.inf, (VELOCITY.stop,))
        actions = gymnasium.spaces.Box(-np.pi, np.pi, STANCE.shape)
        super().__init__(world, observations, actions, steps=round(ACTION_TIME / world.time_step))

    def randomise(self, mask: NDArray[np.bool_]) -> None:
        masses = self.unladen_masses.copy()
        masses[:, 0] += self.np_random.uniform(0, 4, self.num_envs)
        self.world.set_array("body_masses", masses, mask)
        frictions = self.np_random.uniform(0.5, 1, (self.num_envs, 1))
        self.world.set_array("friction_scales", np.repeat(frictions, 3, axis=1), mask)

    def observe(self) -> Floats:
        """Bodies' rows are the trunk, then each leg's hip, thigh and shin. Rays pass through grains to the floor."""
        ranges, _ = self.world.cast_ray_array(0 * RAYS, RAYS, body_row=0, ignored_group=ROBOT_GROUP, dtype=np.float32)
        joints = self.get("joint_positions"), self.get("joint_speeds")
        foot_loads = self.get("contact_forces")[:, 3::3, 2]
        return np.hstack([*joints, foot_loads, ranges.clip(max=2), self.get("body_velocities")[:, 0]])

    def judge(self, observations: Floats, actions: Floats) -> tuple[Floats, NDArray[np.bool_]]:
        clearances = observations[:, RANGES][:, 0] - self.depth
        has_fallen = abs(clearances - STANDING_HEIGHT) > STANDING_HEIGHT / 2
        return observations[:, VELOCITY][:, 0] * ACTION_TIME, has_fallen


def trot(time: float) -> NDArray[np.float64]:
    """Diagonal legs move together: each swings forward bent, and back straight."""
    phases = 2 * np.pi * time / STRIDE_TIME + np.pi * np.array([0, 1, 1, 0])
    lifts = np.maximum(np.sin(phases), 0)
    bends = np.column_stack([0 * lifts, 0.2 * np.cos(phases) + 0.35 * lifts, -0.7 * lifts])
    return np.asarray(STANCE + bends.ravel())


def walk(env: Quadruped, seconds: float) -> dict[str, NDArray[np.floating]]:
    """Gives each world's figures, by their headings."""
    env.reset(seed=0)
    steps = [env.step(trot(time)) for time in np.arange(0, seconds, ACTION_TIME)]
    observations, rewards, falls = (np.array([step[part] for step in steps]) for part in range(3))
    return {
        "friction": env.get("friction_scales")[:, 0],
        "weight/N": env.get("body_masses").sum(axis=1) * GRAVITY,
        "footfall/N": observations[..., FOOT_LOADS].max(axis=(0, 2)),
        "height/m": observations[..., RANGES][..., 0].mean(axis=0) - env.depth,
        "speed/m/s": rewards.mean(axis=0) / ACTION_TIME,
        "falls": falls.sum(axis=0),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=4, help="a GPU takes thousands")
    parser.add_argument("--seconds", type=float, default=2.4)
    parser.add_argument("--grains", type=float, nargs="?", const=0.015, metavar="RADIUS", help="walk on gravel")
    parser.add_argument("--robot", type=Path, default=ROBOT, help="a URDF of the same layout and size, as the A1's is")
    arguments = parser.parse_args()
    figures = walk(Quadruped(arguments.worlds, arguments.grains, arguments.robot), arguments.seconds)
    table = np.column_stack(list(figures.values()))
    print("world" + "".join(f"{heading:>12}" for heading in figures))
    for label, row in [*enumerate(table[:16]), ("mean", table.mean(axis=0))]:
        print(f"{label:>5}" + "".join(f"{figure:12.3g}" for figure in row))


if __name__ == "__main__":
    main()
