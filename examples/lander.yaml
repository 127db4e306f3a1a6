# A lander on four sprung legs falls onto a rubble pile 18 m across, while its mother ship orbits. Gravity, grains and
# jointed bodies act together. It touches down at about 3 mm/s, and ends with its springs bearing its weight of 2 mN.
# For 100,000 grains, on a GPU: --set 'grains.rubble.radius={min: 0.12, max: 0.2}' --set gravity.mutual.every=400
time: {end: 3000}
gravity:
  mutual: {every: 100}
materials:
  default: {density: 3200, friction: 0.8, rolling_friction: 0.3, restitution: 0.4, young: 1000, poisson: 0.25}
particles:
  - {name: orbiter, list: [{position: [20, 0, 0], velocity: [0, 0.0045, 0], mass: 2000}]}
grains:
  - name: rubble
    radius: {min: 0.5, max: 0.8}
    fill: {shape: {sphere: 9}, packing: dense, settle: true}
bodies:
  - {name: hull, shape: {box: [2, 2, 1]}, mass: 600, position: [0, 0, 13]}
  - name: foot
    shape: {box: [1.2, 1.2, 0.3]}
    mass: 40
    position: [-1.5, -1.5, 11]
    repeat: {count: [2, 2, 1], spacing: [3, 3, 0]}
joints:
  - name: leg
    type: slider
    bodies: [hull, foot]
    axis: [0, 0, 1]
    limits: [-0.2, 1.3]
    spring: {stiffness: 0.01, damping: 2}
    repeat: {count: 4, spacing: [0, 0, 0]}
output:
  snapshots: {interval: 50}
  track: {names: [hull, leg]}
  probes:
    - {name: pile, type: clusters}
