# A crate rests on a floor, a motor turns a wheel and a particle falls. `run` holds the first 40 steps, as format 2 stored them.
time: {step: 0.005, steps: 40}
gravity: {uniform: [0, 0, -10]}
materials:
  default: {density: 500, friction: 0.6}
particles:
  - {name: dust, list: [{position: [9, 0, 0], mass: 1}]}
bodies:
  - {name: floor, shape: {plane: [0, 0, 1]}}
  - {name: crate, shape: {box: [1, 1, 1]}, position: [0, 0, 0.5]}
  - {name: wheel, shape: {sphere: 0.5}, position: [3, 0, 2], spin: [0, 2, 0]}
joints:
  - {name: axle, type: hinge, bodies: [world, wheel], anchor: [3, 0, 2], axis: [0, 1, 0], motor: {speed: 2, max_effort: 1000}}
output:
  log: {every: 20}
  track: {every: 20, names: [crate, axle]}
  snapshots: {every: 40, format: csv}
