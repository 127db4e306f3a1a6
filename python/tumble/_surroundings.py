"""What acts on everything in a world: gravity, damping and the domain. All of it may change between steps."""

import ctypes
from collections.abc import Sequence

from numpy.typing import ArrayLike

from tumble import c
from tumble._arguments import array, choice, define, number, texts
from tumble._errors import InputError
from tumble._handle import Handle
from tumble._state import world_number


class Surroundings(Handle):
    def set_gravity(self, gravity: ArrayLike, *, world_index: int | None = None) -> None:
        """The uniform acceleration. Here and below, `world_index` picks one world of a batch, and None is all."""
        with self.handle() as world:
            c.tumble_set_uniform_gravity(world, world_number(world_index), array("gravity", gravity, (3,)))

    def set_gravitational_constant(self, G: float, *, world_index: int | None = None) -> None:
        """For a world that was made with mutual gravity."""
        with self.handle() as world:
            c.tumble_set_gravitational_constant(world, world_number(world_index), number("G", G))

    def set_softening(self, softening: float, *, world_index: int | None = None) -> None:
        """For particles and grains that have none of their own."""
        with self.handle() as world:
            c.tumble_set_softening(world, world_number(world_index), number("softening", softening))

    def add_field(
        self,
        model: str,
        *,
        G: float,
        mass: float,
        scale_radius: float = 0,
        scale_height: float = 0,
        position: ArrayLike = (0, 0, 0),
        world_index: int | None = None,
    ) -> int:
        """Adds a fixed potential, and gives its number.

        `model` is "point_mass", "plummer", "hernquist", "nfw" or "miyamoto_nagai".
        """
        field = define(
            c.tumble_default_field(),
            model=choice("model", model, c.tumble_field_model),
            G=G,
            mass=mass,
            scale_radius=scale_radius,
            scale_height=scale_height,
            position=position,
            world_index=world_number(world_index),
        )
        added = ctypes.c_uint32()
        with self.handle() as world:
            c.tumble_add_field(world, field, added)
        return added.value

    def set_damping(
        self,
        linear: float = 0,
        angular: float = 0,
        *,
        groups: Sequence[str] | None = None,
        internal: bool = False,
        world_index: int | None = None,
    ) -> None:
        """Velocities and spins shrink by exp(-rate x step) each step. `internal` spares each group's rigid motion."""
        damping = define(c.tumble_default_damping(), linear=linear, angular=angular, internal=internal)
        if groups is not None:
            if not len(groups):
                raise InputError("groups is empty; None stands for all")
            define(damping, groups=texts("groups", groups), group_count=len(groups))
        with self.handle() as world:
            c.tumble_set_damping(world, world_number(world_index), damping)

    def set_domain(
        self,
        min: ArrayLike | None = None,
        max: ArrayLike | None = None,
        *,
        periodic: Sequence[str] = "",
        remove_outside: bool = False,
        strain_rate: float = 0,
        orbit: float = 0,
        ghosts: int = 0,
    ) -> None:
        """The space that particles and grains move in. `periodic` names axes, as in "xy". See `c.tumble_domain_def`."""
        if not isinstance(periodic, Sequence) or any(axis not in ("x", "y", "z") for axis in periodic):
            raise InputError(f"periodic must name axes, as in 'xy', not {periodic!r}")
        domain = define(
            c.tumble_default_domain(),
            min=min,
            max=max,
            periodic=tuple(axis in periodic for axis in "xyz"),
            remove_outside=remove_outside,
            strain_rate=strain_rate,
            orbit=orbit,
            ghosts=ghosts,
        )
        with self.handle() as world:
            c.tumble_set_domain(world, domain)

    def set_blocks(self, levels: int, accuracy: float | None = None) -> None:
        """Block time steps: each particle takes the world's step over 2^k, for the k below `levels` that it needs."""
        with self.handle() as world:
            c.tumble_set_blocks(world, define(c.tumble_default_blocks(), levels=levels, accuracy=accuracy))
