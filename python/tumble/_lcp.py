"""The constraint solver on its own."""

import dataclasses
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tumble import c
from tumble._arguments import array, choice, define, optional
from tumble._devices import device_def
from tumble._native import Owned


@dataclasses.dataclass(frozen=True, eq=False)
class LcpSolution:
    """What `solve_lcp` finds."""

    multipliers: NDArray[np.floating[Any]]  # (rows,)
    contact_multipliers: NDArray[np.floating[Any]]  # (contacts, 3)
    forces: NDArray[np.floating[Any]]  # (bodies, 6): J^T multipliers
    velocities: NDArray[np.floating[Any]]  # (bodies, 6): M^-1 J^T multipliers
    residual: float
    iterations: int


def solve_lcp(
    inverse_mass: ArrayLike,
    inverse_inertia: ArrayLike,
    bodies: ArrayLike = (),
    jacobian: ArrayLike = (),
    rhs: ArrayLike = (),
    *,
    cfm: ArrayLike | None = None,
    lo: ArrayLike | None = None,
    hi: ArrayLike | None = None,
    friction_index: ArrayLike | None = None,
    multipliers: ArrayLike | None = None,
    contact_bodies: ArrayLike = (),
    contact_normal: ArrayLike = (),
    contact_arms: ArrayLike = (),
    contact_rhs: ArrayLike = (),
    contact_tangent: ArrayLike | None = None,
    contact_cfm: ArrayLike | None = None,
    contact_friction: ArrayLike | None = None,
    contact_grip: ArrayLike | None = None,
    contact_multipliers: ArrayLike | None = None,
    iterations: int = 20,
    tolerance: float = 0,
    relaxation: float = 1,
    schedule: str = "coloured",
    reals: str = "double",
    backend: str = "auto",
    device: int | None = None,
    threads: int | None = None,
) -> LcpSolution:
    """Seeks multipliers from `lo` to `hi` whose slack, (J M^-1 J^T + cfm) multipliers - rhs, is zero between those.

    A body has an inverse mass and an inverse inertia (3, 3). A row has two `bodies`, of which -1 is the ground, and 12
    values of `jacobian`: linear then angular for each. A contact is three rows in a shorter form.
    `c.tumble_lcp_problem` describes every array. `inverse_mass`, `bodies` and `contact_bodies` give the counts, and in
    the others one entry may stand for all. Any multipliers that are given are a warm start.

    It takes up to `iterations` sweeps, and stops early at a residual of `tolerance`. `schedule` is "coloured",
    "batched", "atomic" or "serial", and `reals` is "double" or "float".
    """
    solver_def = define(
        c.tumble_default_lcp(),
        device=device_def(backend, device, threads),
        reals=choice("reals", reals, c.tumble_lcp_reals),
    )
    real = np.float64 if reals == "double" else np.float32
    masses = array("inverse_mass", inverse_mass, (None,), real)
    pairs = array("bodies", bodies, (None, 2), np.int32)
    touching = array("contact_bodies", contact_bodies, (None, 2), np.int32)
    count, rows, contacts = len(masses), len(pairs), len(touching)
    problem = define(
        c.tumble_default_lcp_problem(),
        body_count=count,
        inverse_mass=masses,
        row_count=rows,
        bodies=pairs,
        friction_index=optional("friction_index", friction_index, (rows,), np.int32, spread=True),
        contact_count=contacts,
        contact_bodies=touching,
    )
    columns: dict[str, tuple[ArrayLike | None, tuple[int, ...]]] = {
        "inverse_inertia": (inverse_inertia, (count, 3, 3)),
        "jacobian": (jacobian, (rows, 12)),
        "rhs": (rhs, (rows,)),
        "cfm": (cfm, (rows,)),
        "lo": (lo, (rows,)),
        "hi": (hi, (rows,)),
        "contact_normal": (contact_normal, (contacts, 3)),
        "contact_tangent": (contact_tangent, (contacts, 3)),
        "contact_arms": (contact_arms, (contacts, 6)),
        "contact_rhs": (contact_rhs, (contacts, 3)),
        "contact_cfm": (contact_cfm, (contacts, 3)),
        "contact_friction": (contact_friction, (contacts, 2)),
        "contact_grip": (contact_grip, (contacts, 2)),
    }
    for name, (value, shape) in columns.items():
        may_be_infinite = name in ("lo", "hi", "contact_grip")
        setattr(problem, name, optional(name, value, shape, real, infinite=may_be_infinite, spread=True))

    def start_from(name: str, given: ArrayLike | None, *shape: int) -> NDArray[Any]:
        return np.zeros(shape, real) if given is None else array(name, given, shape, real, spread=True).copy()

    answers = {
        "multipliers": start_from("multipliers", multipliers, rows),
        "contact_multipliers": start_from("contact_multipliers", contact_multipliers, contacts, 3),
        "forces": np.zeros((count, 6), real),
        "velocities": np.zeros((count, 6), real),
    }
    options = define(
        c.tumble_default_lcp_options(),
        iterations=iterations,
        tolerance=tolerance,
        relaxation=relaxation,
        schedule=choice("schedule", schedule, c.tumble_lcp_schedule),
        start=None if multipliers is None and contact_multipliers is None else c.TUMBLE_LCP_WARM,
    )
    solution = define(c.tumble_default_lcp_solution(), **answers)
    solver = Owned(c.tumble_lcp, c.tumble_lcp_destroy)
    c.tumble_lcp_create(solver_def, solver.place)
    c.tumble_lcp_set_problem(solver, problem)
    c.tumble_lcp_solve(solver, options, solution)
    return LcpSolution(**answers, residual=solution.residual, iterations=solution.iterations)
