"""Mutual gravity on its own."""

from numpy.typing import ArrayLike

from tumble import c
from tumble._arguments import Floats, array
from tumble._world import World


def accelerations(
    positions: ArrayLike,
    masses: ArrayLike,
    *,
    G: float = c.TUMBLE_G_SI,
    softening: ArrayLike = 0,
    method: str = "auto",
    tolerance: float | None = None,
    kernel: str = "plummer",
    precision: str = "mixed",
    backend: str = "auto",
    device: int | None = None,
    threads: int | None = None,
) -> Floats:
    """The acceleration (n, 3) of each of some point masses, from the pull of the others.

    `masses` and `softening` have a value for each or one for all; a pair uses the larger of its two softenings.
    `method` is "direct", "fmm" or "auto". For "fmm", `tolerance` is the 90th percentile of the relative errors, 1e-3 by
    default. The rest are as for `World`.
    """
    places = array("positions", positions, (None, 3))
    weights = array("masses", masses, (len(places),), spread=True)
    lengths = array("softening", softening, (len(places),), spread=True)
    is_shared = bool((lengths == lengths[:1]).all())
    with World(
        G=G,
        softening=lengths.min() if len(places) else 0,
        method=method,
        tolerance=tolerance,
        kernel=kernel,
        precision=precision,
        backend=backend,
        device=device,
        threads=threads,
    ) as world:
        world.add_particles(places, masses=weights, softenings=None if is_shared else lengths)
        pulls = world.accelerations
    pulls.flags.writeable = True
    return pulls
