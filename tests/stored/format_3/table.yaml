# In each of two worlds a slab rests on four balls, and a motor turns a wheel. `run` holds the first 1,003 steps, which
# end within an interval of the bodies, as format 3 stored them.
time: {step: 1.0e-4, steps: 1003}
worlds: 2
gravity: {uniform: [0, 0, -10]}
solver: {every: 5}
materials:
  default: {density: 1000, young: 1.0e7, poisson: 0.3, restitution: 0.1, friction: 0.5, rolling_friction: 0.1}
grains:
  - name: balls
    radius: 0.05
    list: [{position: [-0.1, -0.1, 0.05]}, {position: [0.1, -0.1, 0.05]}, {position: [-0.1, 0.1, 0.05]}, {position: [0.1, 0.1, 0.05]}]
bodies:
  - {name: floor, shape: {plane: [0, 0, 1]}}
  - {name: slab, shape: {box: [0.4, 0.4, 0.02]}, position: [0, 0, 0.11]}
  - {name: wheel, shape: {sphere: 0.05}, position: [1, 0, 1], spin: [0, 2, 0]}
joints:
  - {name: axle, type: hinge, bodies: [world, wheel], anchor: [1, 0, 1], axis: [0, 1, 0], motor: {speed: 2, max_effort: 10}}
output:
  log: {every: 1003}
  track: {every: 1003, names: [floor, axle]}
  snapshots: {every: 100000, format: csv}
  pictures: {every: 2000, size: [64, 48], colour: velocity}
