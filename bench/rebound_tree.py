"""Times REBOUND's tree forces on one core, at the widest opening angle that keeps the median error within 1e-3."""

import argparse
import ctypes
import statistics
import time

import numpy as np
import rebound
from numpy.typing import NDArray

RUNS = 5
SAMPLE = 1000
MEDIAN_ERROR = 1e-3
SOFTENING = 1e-4

Array = NDArray[np.float64]


def plummer_positions(count: int) -> Array:
    stream = np.random.default_rng(1)
    radii = 3 * np.pi / 16 / np.sqrt(stream.uniform(1e-12, 0.999, (count, 1)) ** (-2 / 3) - 1)
    directions = stream.standard_normal((count, 3))
    return np.asarray(radii * directions / np.linalg.norm(directions, axis=1, keepdims=True))


def tree_of(positions: Array) -> rebound.Simulation:
    simulation = rebound.Simulation()
    simulation.root_size = 2.01 * abs(positions).max()
    simulation.gravity = "tree"
    simulation.softening = SOFTENING
    for x, y, z in positions:
        simulation.add(m=1 / len(positions), x=x, y=y, z=z)
    return simulation


def direct_sum(positions: Array, target: Array) -> Array:
    offsets = positions - target
    return np.asarray(((offsets**2).sum(axis=1) + SOFTENING**2) ** -1.5 @ offsets / len(positions))


def seconds_for_forces(simulation: rebound.Simulation, angle: float) -> float:
    """Gives the CPU time to build the tree and walk it."""
    simulation.opening_angle2 = angle**2
    start = time.process_time()
    rebound.clibrebound.reb_simulation_update_acceleration(ctypes.byref(simulation))
    return time.process_time() - start


def errors_at(simulation: rebound.Simulation, angle: float, exact: Array) -> Array:
    seconds_for_forces(simulation, angle)
    found = np.array([(body.ax, body.ay, body.az) for body in simulation.particles[: len(exact)]])
    return np.asarray(np.linalg.norm(found - exact, axis=1) / np.linalg.norm(exact, axis=1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, nargs="?", default=100000)
    parser.add_argument("--angle", type=float, default=0.56, help="the widest to try; each next is 0.02 less")
    arguments = parser.parse_args()
    positions, angle = plummer_positions(arguments.count), arguments.angle
    simulation = tree_of(positions)
    exact = np.array([direct_sum(positions, target) for target in positions[:SAMPLE]])
    while np.median(errors := errors_at(simulation, angle, exact)) > MEDIAN_ERROR:
        angle -= 0.02
    seconds = statistics.median(seconds_for_forces(simulation, angle) for _ in range(RUNS))
    print(
        f"REBOUND {rebound.__version__}: angle {angle:.2f}, median error {np.median(errors):.2e}, 90th percentile "
        f"{np.percentile(errors, 90):.2e}, {seconds:.2f} s, {arguments.count / seconds:.0f} bodies/s"
    )


if __name__ == "__main__":
    main()
