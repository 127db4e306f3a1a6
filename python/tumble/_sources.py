"""Arrays to build a world from: models of clusters and galaxies, and packings of grains."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tumble import c
from tumble._arguments import Floats, array, choice, copy_of, define, optional, whole
from tumble._errors import InputError
from tumble._native import Owned
from tumble._shapes import Shape, shape_array, shape_list


class Sample(NamedTuple):
    """In the order that `World.add_particles` takes them."""

    positions: Floats
    velocities: Floats
    masses: Floats


class Filling(NamedTuple):
    """In the order that `World.add_grains` takes them. Only clumps have orientations."""

    positions: Floats
    radii: Floats
    orientations: Floats | None


def generate(
    model: str,
    count: int,
    *,
    G: float,
    mass: float = 1,
    scale_radius: float = 1,
    cutoff: float | None = None,
    scale_height: float | None = None,
    toomre_q: float | None = None,
    softening: float = 0,
    kernel: str = "plummer",
    seed: int = 0,
) -> Sample:
    """Particles of equal mass, centred on the origin: "plummer", "hernquist", "disc", "cold_sphere" or "shell".

    `G`, `softening` and `kernel` are the law of gravity under which the first three are in equilibrium.
    """
    definition = define(
        c.tumble_default_generator(choice("model", model, c.tumble_model)),
        count=count,
        G=G,
        mass=mass,
        scale_radius=scale_radius,
        cutoff=cutoff,
        scale_height=scale_height,
        toomre_q=toomre_q,
        softening=softening,
        kernel=choice("kernel", kernel, c.tumble_softening_kernel),
        seed=seed,
    )
    generator, count = Owned(c.tumble_generator, c.tumble_generator_destroy), definition.count
    c.tumble_generator_create(definition, generator.place)
    sample = Sample(np.empty((count, 3)), np.empty((count, 3)), np.empty(count))
    c.tumble_generate(generator, 0, count, *sample)
    return sample


def fill(
    shape: Shape,
    radius: float | tuple[float, float] | None = None,
    *,
    slope: float | None = None,
    sieve: ArrayLike | None = None,
    clump: ArrayLike | None = None,
    packing: str = "random",
    count: int | None = None,
    volume: float | None = None,
    down: ArrayLike | None = None,
    walls: Shape | Sequence[Shape] = (),
    seed: int = 0,
) -> Filling:
    """Places grains in a shape, clear of each other and of `walls`. `packing` is "lattice", "random" or "dense".

    `radius` is one size, or the least and the most with dN/dr proportional to r^slope. In its place a `sieve` has rows
    of a diameter and the mass that passes it. `clump` is as for `World.add_grains`. With neither a `count` nor a total
    `volume` the shape is filled; otherwise lattice and dense packings take the part that is farthest `down`.
    """
    if count is not None and not whole("count", count) or volume == 0:
        raise InputError("count and volume must be above 0; None fills the shape")
    least, most = (0, 0) if radius is None else array("radius", radius, (2,), spread=True)
    sizes, spheres = optional("sieve", sieve, (None, 2)), optional("clump", clump, (None, 4))
    obstacles = shape_list(walls)
    definition = define(
        c.tumble_default_fill(choice("packing", packing, c.tumble_packing)),
        shape=shape_array("shape", [shape]),
        min_radius=least,
        max_radius=most,
        slope=slope,
        sieve=sizes,
        sieve_count=None if sizes is None else len(sizes),
        clump_spheres=spheres,
        clump_sphere_count=None if spheres is None else len(spheres),
        count=count,
        volume=volume,
        down=down,
        walls=shape_array("walls", obstacles),
        wall_count=len(obstacles),
        seed=seed,
    )
    made = c.tumble_default_filling()
    try:
        c.tumble_fill(definition, made)
        orientations = copy_of(made.orientations, made.count, 4) if made.orientations else None
        return Filling(copy_of(made.positions, made.count, 3), copy_of(made.radii, made.count), orientations)
    finally:
        c.tumble_filling_free(made)
