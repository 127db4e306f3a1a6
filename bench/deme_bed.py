"""Times DEM-Engine on the settled Hertz-Mindlin bed of `tumble bench bed-N`."""

import argparse
import math
import statistics
import time

import deme
import numpy as np

RADIUS, DENSITY, MILLION_WIDTH, STEP = 0.005, 2600, 1.66, 2e-5
MASS = DENSITY * 4 / 3 * math.pi * RADIUS**3
SETTLING_STEP, SETTLING_SECONDS = 4e-5, 0.5
RUNS, STEPS_A_RUN, WARM_RUNS = 5, 250, 4


def loose_bed(count: int) -> deme.DEMSolver:
    """Gives a lattice in a bin, with random speeds that break it up as it falls."""
    width = MILLION_WIDTH * math.sqrt(1e-6 * count)
    across = int(width / (2.2 * RADIUS))
    cells = np.column_stack(np.unravel_index(np.arange(count), (count, across, across))[::-1])
    solver = deme.DEMSolver(1)
    solver.SetVerbosity("ERROR")
    sand = solver.LoadMaterial({"E": 1e8, "nu": 0.3, "CoR": 0.3, "mu": 0.5, "Crr": 0})
    solver.InstructBoxDomainDimension((0, width), (0, width), (0, 1))
    solver.InstructBoxDomainBoundingBC("top_open", sand)
    grains = solver.AddClumps(solver.LoadSphereType(MASS, RADIUS, sand), ((cells + 0.5) * width / across).tolist())
    grains.SetVel((np.random.default_rng(1).uniform(-0.5, 0.5, (count, 3)) * [1, 1, 0]).tolist())
    solver.SetGravitationalAcceleration([0, 0, -9.81])
    solver.SetTimeStepSize(SETTLING_STEP)
    # Its own advice for speed with plain spheres.
    solver.SetCollectAccRightAfterForceCalc(True)
    solver.SetNoForceRecord(True)
    return solver


def seconds_for_a_run(solver: deme.DEMSolver) -> float:
    start = time.perf_counter()
    solver.DoDynamicsThenSync(STEPS_A_RUN * STEP)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, nargs="?", default=1000000)
    parser.add_argument("--wait", action="store_true", help="once compiled, print `ready` and wait for a line")
    arguments = parser.parse_args()
    solver = loose_bed(arguments.count)
    energy = solver.CreateInspector("clump_kinetic_energy")
    solver.Initialize()
    solver.DoDynamicsThenSync(20 * SETTLING_STEP)  # Kernels are compiled when first used.
    energy.GetValue()
    if arguments.wait:
        print("ready", flush=True)
        input()
    solver.DoDynamicsThenSync(SETTLING_SECONDS)
    solver.SetTimeStepSize(STEP)
    seconds = statistics.median([seconds_for_a_run(solver) for _ in range(WARM_RUNS + RUNS)][WARM_RUNS:])
    speed = math.sqrt(2 * energy.GetValue() / (arguments.count * MASS))
    print(
        f"DEM-Engine {deme.__version__}: {arguments.count * STEPS_A_RUN / seconds:.0f} grain-steps/s, "
        f"rms speed {speed:.2e} m/s, {solver.GetNumContacts() / arguments.count:.2f} listed pairs a grain"
    )


if __name__ == "__main__":
    main()
