# The scene as Tumble ran it, with defaults filled in.
time:
  step: 0.005
  steps: 40
seed: 0
precision: mixed
worlds: 1
gravity:
  uniform: [0, 0, -10]
  fields: []
materials:
  default:
    density: 500
    friction: 0.6
    rolling_friction: 0
    twisting_friction: 0
particles:
- name: "dust"
  list:
  - {position: [9, 0, 0], mass: 1}
  units:
    length: 1
    mass: 1
    velocity: 1
  orientation: [1, 0, 0, 0]
  position: [0, 0, 0]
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
- name: "crate"
  shape:
    box: [1, 1, 1]
    inside: false
    position: [0, 0, 0]
    orientation: [1, 0, 0, 0]
  motion: dynamic
  position: [0, 0, 0.5]
  orientation: [1, 0, 0, 0]
  velocity: [0, 0, 0]
  spin: [0, 0, 0]
  surface_velocity: [0, 0, 0]
  force: [0, 0, 0]
  torque: [0, 0, 0]
- name: "wheel"
  shape:
    sphere: 0.5
    inside: false
    position: [0, 0, 0]
    orientation: [1, 0, 0, 0]
  motion: dynamic
  position: [3, 0, 2]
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
  anchor: [3, 0, 2]
  axis: [0, 1, 0]
  motor:
    speed: 2
    max_effort: 1000
  collide: false
solver:
  substeps: 8
  iterations: 1
  sleep: false
damping:
  linear: 0
  angular: 0
  internal: false
events: []
output:
  snapshots:
    every: 40
    format: csv
    fields: []
  log:
    every: 20
  track:
    every: 20
    names: ["crate", "axle"]
  checkpoint:
    minutes: 10
