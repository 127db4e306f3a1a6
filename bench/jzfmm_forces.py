"""Times jz-fmm's forces, tree included, on the Plummer sphere of `tumble bench multipole-N`."""

import argparse
import statistics
import time
from dataclasses import replace
from importlib.metadata import version

import jax
import jzfmm
import numpy as np
from jztree.data import PosMass
from numpy.typing import NDArray

RUNS, EVALUATIONS_A_RUN = 5, 4
SAMPLE = 2000
SOFTENING = 1e-4
MOST_LIST_ROOM = 256

Array = NDArray[np.floating]


def plummer_sphere(count: int) -> tuple[Array, Array]:
    """Gives positions and unequal masses, in float."""
    stream = np.random.default_rng(1)
    radii = 3 * np.pi / 16 / np.sqrt(stream.uniform(1e-12, 0.999, (count, 1)) ** (-2 / 3) - 1)
    directions = stream.standard_normal((count, 3))
    positions = radii * directions / np.linalg.norm(directions, axis=1, keepdims=True)
    return positions.astype(np.float32), (stream.uniform(0.5, 1.5, count) / count).astype(np.float32)


def direct_sums(positions: Array, masses: Array) -> Array:
    """For the first bodies, in double."""

    def pull(sources: jax.Array, weights: jax.Array, target: jax.Array) -> jax.Array:
        offsets = sources - target[:, None]
        return (weights * ((offsets**2).sum(axis=0) + SOFTENING**2) ** -1.5 * offsets).sum(axis=1)

    with jax.enable_x64(True):
        sources, weights = (jax.numpy.asarray(each, dtype=np.float64) for each in (positions.T, masses))
        compiled = jax.jit(pull)
        return np.array([compiled(sources, weights, target) for target in positions[:SAMPLE]])


def evaluate(bodies: PosMass, settings: jzfmm.FMMConfig) -> jzfmm.data.LocalExpansion:
    return jzfmm.fmm.fast_multipole_method.jit(bodies, cfg_fmm=settings)


def with_room(bodies: PosMass, settings: jzfmm.FMMConfig) -> jzfmm.FMMConfig:
    """Its lists have a fixed size, which narrow angles can outgrow."""
    while True:
        try:
            jax.block_until_ready(evaluate(bodies, settings))
            return settings
        except RuntimeError as failure:
            if "alloc_fac_ilist" not in str(failure) or settings.alloc_fac_ilist >= MOST_LIST_ROOM:
                raise
            settings = replace(settings, alloc_fac_ilist=2 * settings.alloc_fac_ilist)


def seconds_for_forces(bodies: PosMass, settings: jzfmm.FMMConfig) -> float:
    start = time.perf_counter()
    jax.block_until_ready([evaluate(bodies, settings) for _ in range(EVALUATIONS_A_RUN)])
    return (time.perf_counter() - start) / EVALUATIONS_A_RUN


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("count", type=int, nargs="?", default=8388608, help="of bodies")
    parser.add_argument("--order", type=int, default=5, help="of the expansions")
    parser.add_argument("--angle", type=float, default=0.75, help="the opening angle")
    parser.add_argument("--wait", action="store_true", help="once compiled, print `ready` and wait for a line")
    arguments = parser.parse_args()
    positions, masses = plummer_sphere(arguments.count)
    bodies = PosMass(pos=jax.numpy.asarray(positions), mass=jax.numpy.asarray(masses))
    kernel, opening = jzfmm.PlummerKernel(SOFTENING), jzfmm.OpeningByAngle(arguments.angle)
    settings = with_room(bodies, jzfmm.FMMConfig(kernel=kernel, p=arguments.order, opening=opening))
    found, exact = np.asarray(evaluate(bodies, settings).force()[:SAMPLE]), direct_sums(positions, masses)
    errors = np.linalg.norm(found - exact, axis=1) / np.linalg.norm(exact, axis=1)
    if arguments.wait:
        print("ready", flush=True)
        input()
    seconds_for_forces(bodies, settings)
    seconds = statistics.median(seconds_for_forces(bodies, settings) for _ in range(RUNS))
    print(
        f"jz-fmm {version('jzfmm')}: angle {arguments.angle:.2f}, median error {np.median(errors):.2e}, "
        f"90th percentile {np.percentile(errors, 90):.2e}, {seconds:.4f} s, {arguments.count / seconds:.0f} bodies/s"
    )


if __name__ == "__main__":
    main()
