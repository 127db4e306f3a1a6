"""Runs examples/saturn_rings.yaml, and REBOUND's hard spheres from the same start, and compares their steady states."""

import argparse
import math
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import rebound
from numpy.typing import NDArray

SCENE = Path(__file__).resolve().parents[1] / "examples/saturn_rings.yaml"
ORBIT, WIDTH = 1.3143527e-4, 150.0  # as in the scene
PERIOD = 2 * math.pi / ORBIT
LOOKS_AN_ORBIT, SETTLING_ORBITS = 10, 2
MEASURES = ["radial dispersion, mm/s", "azimuthal", "vertical", "rms height, m", "wake pitch, degrees", "wake strength"]

Array = NDArray[np.float64]


def wakes(now: float, positions: Array, masses: Array) -> tuple[float, float]:
    """Gives the pitch of the axis that pairs 10 to 50 m apart line up along, and their mean cos(2 angle) from it."""
    x, y = (positions[:, None, axis] - positions[:, axis] for axis in range(2))
    images = np.rint(x / WIDTH)
    y += images * 1.5 * ORBIT * WIDTH * now
    offsets = y - WIDTH * np.rint(y / WIDTH) - 1j * (x - WIDTH * images)
    near = (abs(offsets) > 10) & (abs(offsets) < 50)
    mean = np.average((offsets[near] / abs(offsets[near])) ** 2, weights=np.outer(masses, masses)[near])
    return math.degrees(np.angle(mean) / 2), float(abs(mean))


def measure(now: float, grains: Array) -> list[float]:
    """Takes rows of position, velocity and mass. Spreads are weighted by mass."""
    positions, masses = grains[:, :3], grains[:, 6]
    values = np.column_stack([1e3 * (grains[:, 3:6] + np.outer(positions[:, 0], [0, 1.5 * ORBIT, 0])), positions[:, 2]])
    spreads = np.sqrt(np.cov(values.T, aweights=masses, ddof=0).diagonal())
    return [*spreads, *wakes(now, positions, masses)]


def run_tumble(command: str, orbits: int, seed: int) -> list[Array]:
    """Gives each look's rows of position, velocity, mass and radius."""
    every = 6400
    settings = [
        f"seed={seed}",
        f"time={{step: {PERIOD / LOOKS_AN_ORBIT / every!r}, steps: {orbits * LOOKS_AN_ORBIT * every}}}",
        f"output.snapshots={{every: {every}, format: csv}}",
    ]
    with tempfile.TemporaryDirectory() as folder:
        options = [word for setting in settings for word in ("--set", setting)]
        subprocess.run([command, "run", SCENE, "--quiet", "--output", f"{folder}/run", *options], check=True)
        snapshots = sorted(Path(folder).glob("run/snapshots/*.csv"))
        return [np.loadtxt(path, delimiter=",", skiprows=1, usecols=range(2, 10)) for path in snapshots]


def run_rebound(start: Array, orbits: int, steps_a_look: int) -> Iterator[Array]:
    simulation = rebound.Simulation()
    simulation.G, simulation.OMEGA, simulation.softening = 6.6743e-11, ORBIT, 0.1
    simulation.root_size, simulation.N_ghost_x, simulation.N_ghost_y = WIDTH, 1, 1
    simulation.integrator, simulation.dt = "sei", PERIOD / LOOKS_AN_ORBIT / steps_a_look
    simulation.boundary, simulation.gravity, simulation.opening_angle2 = "shear", "tree", 0.25
    simulation.collision, simulation.collision_resolve = "tree", "hardsphere"
    simulation.coefficient_of_restitution = lambda _, speed: min(0.32 * max(100 * abs(speed), 1e-9) ** -0.234, 1)
    simulation.minimum_collision_velocity = 1e-3 * ORBIT
    for row in start:
        simulation.add(**dict(zip(["x", "y", "z", "vx", "vy", "vz", "m", "r"], row, strict=True)))
    yield start
    for _ in range(orbits * LOOKS_AN_ORBIT):
        simulation.steps(steps_a_look)
        yield np.array([(*grain.xyz, *grain.vxyz, grain.m) for grain in simulation.particles])


def report(name: str, looks: list[Array], seconds: float) -> None:
    """Prints means after the settling orbits, with the standard errors of each orbit's mean."""
    rows = np.array([measure(i * PERIOD / LOOKS_AN_ORBIT, grains) for i, grains in enumerate(looks)])
    by_orbit = rows[1:].reshape(-1, LOOKS_AN_ORBIT, len(MEASURES)).mean(axis=1)[SETTLING_ORBITS:]
    print(f"{name}: {len(looks[-1])} grains, {seconds:.0f} s")
    for label, means in zip(MEASURES, by_orbit.T, strict=True):
        print(f"  {label}: {means.mean():.3f} ± {means.std(ddof=1) / math.sqrt(len(means)):.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", default="build/bin/tumble")
    parser.add_argument("--orbits", type=int, default=6, choices=range(SETTLING_ORBITS + 2, 101), metavar="4..100")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rebound-steps", type=int, default=100, help="in a tenth of an orbit")
    arguments = parser.parse_args()
    began = time.perf_counter()
    looks = run_tumble(arguments.command, arguments.orbits, arguments.seed)
    report("Tumble", looks, time.perf_counter() - began)
    began = time.perf_counter()
    looks = list(run_rebound(looks[0], arguments.orbits, arguments.rebound_steps))
    report(f"REBOUND {rebound.__version__}", looks, time.perf_counter() - began)


if __name__ == "__main__":
    main()
