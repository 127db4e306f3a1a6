"""Finds the friction that gives grains a wanted angle of repose. Each world tries another.

A bank of grains that is too steep stands on a rough ledge, against a wall. It slides until its slope can hold.
"""

import argparse

import numpy as np
from numpy.typing import NDArray

import tumble

DIAMETER = 0.01
WIDTH = 5 * DIAMETER  # the bank repeats along y, so no side walls prop it up
SECONDS_A_METRE = 12  # of ledge, for the sliding to end

Floats = NDArray[np.float64]


def build_banks(frictions: Floats, rolling_friction: float, length: float) -> tumble.World:
    world = tumble.World(gravity=[0, 0, -9.81], worlds=len(frictions))
    world.set_material(density=2500, young=1e6, poisson=0.3, restitution=0.3, friction=1, rolling_friction=1)
    world.set_domain([-DIAMETER, 0, -3 * DIAMETER], [2 * length, WIDTH, 2 * length], periodic="y", remove_outside=True)
    world.add_body(tumble.Shape.plane([1, 0, 0]))

    ledge = np.mgrid[DIAMETER / 2 : length : DIAMETER, DIAMETER / 2 : WIDTH : DIAMETER, 0:1].reshape(3, -1).T
    ledge[:, 2] = -DIAMETER * np.random.default_rng(0).uniform(0.5, 1, len(ledge))
    world.add_grains(ledge, DIAMETER / 2, fixed=True, group="ledge")

    sides = np.array([length, WIDTH, length])
    block = tumble.fill(tumble.Shape.box(sides).at(sides / 2), (0.4 * DIAMETER, 0.6 * DIAMETER), packing="dense")
    in_bank = block.positions[:, 0] + block.positions[:, 2] < length  # a slope of 45 degrees
    world.add_grains(block.positions[in_bank], block.radii[in_bank], group="bank")

    world.time_step = world.suggest_time_step()
    world.copy_first_world()
    world.set_array("friction_scales", [[friction, rolling_friction, 0] for friction in frictions])
    return world


def slope_of(positions: Floats, length: float) -> float:
    """In degrees, away from the wall and the brink. The surface is twice as high as the mean of the grains under it."""
    x, _, z = positions[(positions[:, 0] > DIAMETER) & (positions[:, 0] < length - DIAMETER)].T
    return float(np.degrees(np.arctan(-2 * np.polyfit(x, z, 1)[0])))


def angles_of_repose(frictions: Floats, rolling_friction: float, length: float) -> Floats:
    with build_banks(frictions, rolling_friction, length) as world:
        world.run(until=SECONDS_A_METRE * length)
        # The worlds have lost different numbers of grains, so their rows are picked out by index.
        in_bank = world.groups == "bank"
        positions, indices = world.positions[in_bank], world.world_indices[in_bank]
    return np.array([slope_of(positions[indices == index], length) for index in range(len(frictions))])


def friction_for(angle: float, frictions: Floats, angles: Floats) -> float | None:
    """Interpolates where the sweep first rises through the angle, if it does."""
    for i in range(len(angles) - 1):
        if angles[i] <= angle <= angles[i + 1]:
            return float(np.interp(angle, angles[i : i + 2], frictions[i : i + 2]))
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--angle", type=float, default=25, help="the one wanted, in degrees")
    parser.add_argument("--rolling-friction", type=float, default=0.2, help="stands in for the grains' corners")
    parser.add_argument("--worlds", type=int, default=6, help="how many frictions to try")
    parser.add_argument("--length", type=int, default=20, help="of the ledge, in diameters; a GPU takes hundreds")
    arguments = parser.parse_args()
    frictions = np.geomspace(0.05, 0.8, arguments.worlds)
    angles = angles_of_repose(frictions, arguments.rolling_friction, arguments.length * DIAMETER)
    print("friction  angle")
    for friction, angle in zip(frictions, angles, strict=True):
        print(f"{friction:8.3f}  {angle:5.1f}")
    found = friction_for(arguments.angle, frictions, angles)
    if found is None:
        raise SystemExit(f"no friction gave {arguments.angle:g} degrees: try another --rolling-friction")
    print(f"{arguments.angle:g} degrees takes a friction of {found:.2f}")


if __name__ == "__main__":
    main()
