# Three grains rest on a rising slab, while a particle falls. `run` holds its first 2,000 steps, in shards from two ranks.
time: {step: 1.0e-4, steps: 2000}
gravity: {uniform: [0, 0, -10]}
materials:
  default: {density: 1000, young: 1.0e7, poisson: 0.3, restitution: 0.1, friction: 0.5}
particles:
  - {name: dust, list: [{position: [9, 0, 0], mass: 1}]}
grains:
  - name: balls
    radius: 0.05
    velocity: [0, 0, 0.1]
    list: [{position: [0.2, 0.2, 0.05]}, {position: [0.5, 0.2, 0.05]}, {position: [0.2, 0.5, 0.05]}]
bodies:
  - {name: lift, shape: {box: [2, 2, 1]}, position: [0, 0, -0.5], motion: driven, velocity: [0, 0, 0.1]}
output:
  log: {every: 1000}
  track: {every: 1000, names: [lift]}
  snapshots: {every: 2000, format: csv}
