# For kill_runs.py and soak.py: a small scene that uses every solver and output, and that a motor keeps from resting.
time: {step: 5e-4, steps: 1000}
gravity:
  mutual: {G: 1e-3, softening: 0.02, every: 20}
materials:
  default: {density: 1000, young: 5e6, poisson: 0.3, restitution: 0.5, friction: 0.5, rolling_friction: 0.1}
particles:
  - {name: moon, list: [{position: [2, 0, 0], velocity: [0, 0.2, 0], mass: 1}]}
grains:
  - name: rubble
    radius: {min: 0.05, max: 0.07}
    fill: {shape: {sphere: 0.35}, packing: random, count: 24, velocity_dispersion: 0.3}
bodies:
  - {name: shell, shape: {sphere: 0.4, inside: true}, motion: fixed}
  - {name: hub, shape: {box: [0.3, 0.1, 0.1]}}
  - {name: blade, shape: {box: [0.1, 0.3, 0.1]}, position: [0, 0, 0.1]}
joints:
  - {name: axle, type: hinge, bodies: [hub, blade], anchor: [0, 0, 0.05], axis: [0, 0, 1], motor: {speed: 4, max_effort: 5}}
solver: {every: 10, substeps: 2}
output:
  log: {every: 50}
  snapshots: {every: 250}
  contacts: {}
  track: {}
  pictures: {size: [64, 48], samples: 1}
  probes: [{name: pile, type: clusters}]
