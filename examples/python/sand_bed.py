"""Drops beads into a box, and weighs them by the force on it."""

import numpy as np

import tumble

world = tumble.World(gravity=[0, 0, -9.81])
world.set_material(density=2500, young=1e6, poisson=0.25, restitution=0.3, friction=0.5, rolling_friction=0.1)
box = world.add_body(tumble.Shape.box([0.06, 0.06, 0.1], inside=True), motion="fixed")
world.add_grains(*tumble.fill(tumble.Shape.box([0.06, 0.06, 0.1]), radius=(0.004, 0.005), count=150), group="beads")
world.time_step = world.suggest_time_step()

world.run(until=0.6)

print(f"weight {9.81 * world.masses.sum():.4f} N, force on the box {-box.state().force[2]:.4f} N")
print(
    f"depth {np.max(world.positions[:, 2] + world.radii) + 0.05:.3f} m, {world.coordination.mean():.1f} contacts a bead"
)
