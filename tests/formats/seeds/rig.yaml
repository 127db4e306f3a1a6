time: {step: 0.002, steps: 10}
worlds: 2
gravity: {uniform: [0, 0, -10]}
solver: {substeps: 2, iterations: 2, sleep: true}
materials:
  default: {density: 500, friction: 0.6}
bodies:
  - {name: hills, shape: {heightfield: {file: heights.csv, size: [9, 9, 0.01]}}}
  - {name: crate, shape: {box: [1, 1, 1]}, position: [2, 0, 0.5], repeat: {count: [1, 1, 2], spacing: [0, 0, 1]}}
  - {name: rock, shape: {convex: {file: pyramid.obj}}, mass: 3, position: [-2, 0, 0]}
  - name: wheel
    shapes: [{cylinder: {radius: 0.3, length: 0.1}}, {capsule: {radius: 0.1, length: 0.5}, orientation: [1, 1, 0, 0]}]
    position: [0, 2, 0.3]
    spin: [0, 2, 0]
joints:
  - {name: axle, type: hinge, bodies: [world, wheel], anchor: [0, 2, 0.3], axis: [0, 1, 0], motor: {speed: 2, max_effort: 10}}
  - {name: rail, type: slider, bodies: [world, rock], axis: [0, 0, 1], limits: [-0.2, 1], spring: {stiffness: 1, damping: 2}}
robots:
  - {name: arm, file: arm.urdf, position: [0, -2, 1], start: {grip: 0.01}, controls: {turn: {position: 0.5}}}
events:
  - {at: 0, set: joints.axle.motor.speed, to: 5, over: 0.01}
  - {at: 0.004, set: robots.arm.controls.turn.position, to: 0}
output:
  track: {every: 2, names: [crate, axle, arm/turn]}
  pictures: {every: 5, size: [64, 48], colour: velocity, camera: {azimuth: 30, zoom: 2}}
