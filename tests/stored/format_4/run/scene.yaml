# The scene as Tumble ran it, with defaults filled in.
time:
  step: 0.0001
  steps: 2000
seed: 0
precision: mixed
worlds: 1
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
grains:
- name: "balls"
  list:
  - {position: [0.2, 0.2, 0.05]}
  - {position: [0.5, 0.2, 0.05]}
  - {position: [0.2, 0.5, 0.05]}
  units:
    length: 1
    mass: 1
    velocity: 1
  orientation: [1, 0, 0, 0]
  position: [0, 0, 0]
  radius: 0.05
  fixed: false
  velocity: [0, 0, 0.1]
  spin: [0, 0, 0]
bodies:
- name: "lift"
  shape:
    box: [2, 2, 1]
    inside: false
    position: [0, 0, 0]
    orientation: [1, 0, 0, 0]
  motion: driven
  position: [0, 0, -0.5]
  orientation: [1, 0, 0, 0]
  velocity: [0, 0, 0.1]
  spin: [0, 0, 0]
  surface_velocity: [0, 0, 0]
damping:
  linear: 0
  angular: 0
  internal: false
events: []
output:
  snapshots:
    every: 2000
    format: csv
    fields: []
  log:
    every: 1000
  track:
    every: 1000
    names: ["lift"]
  checkpoint:
    minutes: 10
