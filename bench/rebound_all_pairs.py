"""Times REBOUND's direct sum on one core, by the method of `tumble bench all-pairs-N`."""

import argparse
import math
import random
import statistics
import time

import rebound

RUNS = 5


def plummer_sphere(count: int) -> rebound.Simulation:
    """Gives a sphere at rest, with unequal masses: the cost of a step does not depend on velocities."""
    simulation = rebound.Simulation()
    simulation.integrator = "leapfrog"
    simulation.gravity = "basic"
    simulation.softening = 0.01
    simulation.dt = 1e-3
    stream = random.Random(1)
    for _ in range(count):
        radius = 3 * math.pi / 16 / math.sqrt(stream.uniform(1e-6, 0.999) ** (-2 / 3) - 1)
        direction = [stream.gauss(0, 1) for _ in range(3)]
        x, y, z = (radius * part / math.hypot(*direction) for part in direction)
        simulation.add(m=stream.uniform(0.5, 1.5) / count, x=x, y=y, z=z)
    return simulation


def seconds_for_a_step(simulation: rebound.Simulation) -> float:
    start = time.perf_counter()
    simulation.steps(1)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, nargs="?", default=20000)
    count = parser.parse_args().count
    simulation = plummer_sphere(count)
    seconds_for_a_step(simulation)
    seconds = statistics.median(seconds_for_a_step(simulation) for _ in range(RUNS))
    print(f"REBOUND {rebound.__version__}: {1e3 * seconds:.1f} ms a step, {1e-9 * count**2 / seconds:.3f} G/s")


if __name__ == "__main__":
    main()
