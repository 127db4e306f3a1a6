"""Adding particles and grains, and saying what things are made of."""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tumble import c
from tumble._arguments import array, choice, define, optional, text
from tumble._errors import InputError
from tumble._handle import Handle


class Matter(Handle):
    def __init__(self) -> None:
        super().__init__()
        self._clumps: dict[bytes, int] = {}

    def _add(
        self,
        add: Callable[[Any, Any, Any], None],
        definition: c.tumble_particles_def | c.tumble_grains_def,
        positions: ArrayLike,
        **columns: tuple[ArrayLike | None, tuple[int, ...], Any],
    ) -> range:
        """Each column is a value, the shape of a row, and a type."""
        places = array("positions", positions, (None, 3))
        define(definition, count=len(places), positions=places)
        for name, (value, row, dtype) in columns.items():
            setattr(definition, name, optional(name, value, (len(places), *row), dtype, spread=True))
        first = ctypes.c_uint64()
        with self.handle() as world:
            add(world, definition, first)
        return range(first.value, first.value + len(places))

    def add_particles(
        self,
        positions: ArrayLike,
        velocities: ArrayLike | None = None,
        masses: ArrayLike | None = None,
        *,
        softenings: ArrayLike | None = None,
        types: ArrayLike | None = None,
        source_ids: ArrayLike | None = None,
        group: str = "particles",
        world_index: int = 0,
    ) -> range:
        """Adds point masses at positions (n, 3), and gives their ids. Other arrays have a row each, or one for all.

        With no mass, a particle feels gravity and exerts none.
        """
        return self._add(
            c.tumble_add_particles,
            define(c.tumble_default_particles(), group=group, world_index=world_index),
            positions,
            velocities=(velocities, (3,), np.float64),
            masses=(masses, (), np.float64),
            softenings=(softenings, (), np.float64),
            types=(types, (), np.uint32),
            source_ids=(source_ids, (), np.uint64),
        )

    def add_grains(
        self,
        positions: ArrayLike,
        radii: ArrayLike | None = None,
        orientations: ArrayLike | None = None,
        *,
        velocities: ArrayLike | None = None,
        spins: ArrayLike | None = None,
        masses: ArrayLike | None = None,
        types: ArrayLike | None = None,
        source_ids: ArrayLike | None = None,
        material: str | None = None,
        clump: ArrayLike | None = None,
        fixed: bool = False,
        group: str = "grains",
        world_index: int = 0,
    ) -> range:
        """Adds soft spheres at positions (n, 3), and gives their ids. Other arrays have a row each, or one for all.

        Masses follow from the material's density unless they are given. A `clump` has rows of x, y, z and radius: each
        grain is then a rigid copy of those spheres, turned by its orientation, and scaled to the volume of a sphere of
        its radius if it has one.
        """
        spheres = optional("clump", clump, (None, 4))

        def add(world: Any, definition: c.tumble_grains_def, first: Any) -> None:
            if spheres is not None:
                definition.clump = self._template(world, spheres)
            c.tumble_add_grains(world, definition, first)

        return self._add(
            add,
            define(c.tumble_default_grains(), material=material, fixed=fixed, group=group, world_index=world_index),
            positions,
            radii=(radii, (), np.float64),
            orientations=(orientations, (4,), np.float64),
            velocities=(velocities, (3,), np.float64),
            spins=(spins, (3,), np.float64),
            masses=(masses, (), np.float64),
            types=(types, (), np.uint32),
            source_ids=(source_ids, (), np.uint64),
        )

    def _template(self, world: Any, spheres: Any) -> int:
        key = spheres.tobytes()
        if key not in self._clumps:
            number = ctypes.c_int32()
            c.tumble_add_clump(world, spheres, len(spheres), number)
            self._clumps[key] = number.value
        return self._clumps[key]

    def remove_grains(self, ids: ArrayLike) -> None:
        """Their ids are never used again."""
        chosen = array("ids", ids, (None,), np.uint64)
        with self.handle() as world:
            c.tumble_remove_grains(world, c.tumble_list(chosen, len(chosen)))

    def suggest_time_step(self) -> float:
        """A good step for the grains added so far: within half of their stable limit and a twentieth of a collision."""
        step = ctypes.c_double()
        with self.handle() as world:
            c.tumble_suggest_time_step(world, step)
        return step.value

    def set_material(
        self,
        name: str = "default",
        *,
        density: float | None = None,
        young: float | None = None,
        poisson: float | None = None,
        restitution: float | None = None,
        friction: float = 0,
        rolling_friction: float = 0,
        twisting_friction: float = 0,
        surface_energy: float = 0,
        cohesion_strength: float = 0,
        restitution_speed: float = 0,
        restitution_exponent: float = 0,
    ) -> None:
        """Adds a material, or replaces the whole of the one of that name. See `c.tumble_material_def`."""
        material = define(
            c.tumble_default_material(),
            name=name,
            density=density,
            young=young,
            poisson=poisson,
            restitution=restitution,
            friction=friction,
            rolling_friction=rolling_friction,
            twisting_friction=twisting_friction,
            surface_energy=surface_energy,
            cohesion_strength=cohesion_strength,
            restitution_speed=restitution_speed,
            restitution_exponent=restitution_exponent,
        )
        with self.handle() as world:
            c.tumble_set_material(world, material)

    def set_pair(self, first: str, second: str, **constants: float) -> None:
        """What two materials use in place of their geometric mean: `set_material`'s constants from `restitution` on."""
        pair = c.tumble_default_pair()
        for name in constants:
            if pair.field_types().get(name) is not ctypes.c_double:
                raise InputError(f"{name} is not a constant of a pair")
        define(pair, materials=(text("first", first), text("second", second)), **constants)
        with self.handle() as world:
            c.tumble_set_pair(world, pair)

    def set_contact(
        self,
        model: str,
        *,
        stiffness: float | None = None,
        tangential_stiffness: float | None = None,
        damping: float | None = None,
        tangential_damping: float | None = None,
        shear: float | None = None,
        attraction: float | None = None,
        allow_tension: bool = False,
    ) -> None:
        """The grains' contact model: "hertz", which is the default, "hooke" or "spring". See `c.tumble_contact_def`."""
        contact = define(
            c.tumble_default_contact(),
            model=choice("model", model, c.tumble_contact_model),
            stiffness=stiffness,
            tangential_stiffness=tangential_stiffness,
            damping=damping,
            tangential_damping=tangential_damping,
            shear=shear,
            attraction=attraction,
            allow_tension=allow_tension,
        )
        with self.handle() as world:
            c.tumble_set_contact(world, contact)
