# The scene as Tumble ran it, with defaults filled in.
time:
  step: 0.0001
  steps: 1003
seed: 0
precision: mixed
worlds: 2
gravity:
  uniform: [0, 0, -10]
  fields: []
contact:
  model: hertz
  allow_tension: false
materials:
  default:
    density: 1000
    young: 10000000
    poisson: 0.3
    restitution: 0.1
    friction: 0.5
    rolling_friction: 0.1
    twisting_friction: 0
grains:
- name: "balls"
  list:
  - {position: [-0.1, -0.1, 0.05]}
  - {position: [0.1, -0.1, 0.05]}
  - {position: [-0.1, 0.1, 0.05]}
  - {position: [0.1, 0.1, 0.05]}
  units:
    length: 1
    mass: 1
    velocity: 1
  orientation: [1, 0, 0, 0]
  position: [0, 0, 0]
  radius: 0.05
  fixed: false
  velocity: [0, 0, 0]
  spin: [0, 0, 0]
bodies:
- name: "floor"
  shape:
    plane: [0, 0, 1]
    inside: false
    position: [0, 0, 0]
    orientation: [1, 0, 0, 0]
  motion: fixed
  position: [0, 0, 0]
  orientation: [1, 0, 0, 0]
  surface_velocity: [0, 0, 0]
- name: "slab"
  shape:
    box: [0.4, 0.4, 0.02]
    inside: false
    position: [0, 0, 0]
    orientation: [1, 0, 0, 0]
  motion: dynamic
  position: [0, 0, 0.11]
  orientation: [1, 0, 0, 0]
  velocity: [0, 0, 0]
  spin: [0, 0, 0]
  surface_velocity: [0, 0, 0]
  force: [0, 0, 0]
  torque: [0, 0, 0]
- name: "wheel"
  shape:
    sphere: 0.05
    inside: false
    position: [0, 0, 0]
    orientation: [1, 0, 0, 0]
  motion: dynamic
  position: [1, 0, 1]
  orientation: [1, 0, 0, 0]
  velocity: [0, 0, 0]
  spin: [0, 2, 0]
  surface_velocity: [0, 0, 0]
  force: [0, 0, 0]
  torque: [0, 0, 0]
joints:
- name: "axle"
  type: hinge
  bodies: ["world", "wheel"]
  anchor: [1, 0, 1]
  axis: [0, 1, 0]
  motor:
    speed: 2
    max_effort: 10
  collide: false
solver:
  substeps: 8
  iterations: 1
  sleep: false
  every: 5
damping:
  linear: 0
  angular: 0
  internal: false
events: []
output:
  snapshots:
    every: 100000
    format: csv
    fields: []
  log:
    every: 1003
  track:
    every: 1003
    names: ["floor", "axle"]
  pictures:
    every: 2000
    size: [64, 48]
    colour: "velocity"
  checkpoint:
    minutes: 10
