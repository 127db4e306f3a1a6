# A closed loop: a motor turns a crank of 0.1, whose coupler of 0.5 rocks a bar of 0.4. The fixed pivots are 0.4 apart.
# joints.csv has the bars' angles from +x towards +z, and the torque that the motor needs.
time: {step: 0.002, end: 4}
gravity: {uniform: [0, 0, -9.81]}
materials:
  default: {density: 2700}
bodies:
  - {name: crank, shape: {capsule: {radius: 0.01, length: 0.1}}, position: [0, 0, 0.05], collision_group: 1}
  - name: coupler
    shape: {capsule: {radius: 0.01, length: 0.5}}
    position: [0.2, 0, 0.25]
    orientation: [2, 0, 1, 0]
    collision_group: 1
  - {name: rocker, shape: {capsule: {radius: 0.01, length: 0.4}}, position: [0.4, 0, 0.2], collision_group: 1}
joints:
  - name: drive
    type: hinge
    bodies: [world, crank]
    anchor: [0, 0, 0]
    axis: [0, -1, 0]
    start: 1.5707963267948966
    motor: {speed: 3.141592653589793, max_effort: 20}
  - {name: crank_pin, type: hinge, bodies: [crank, coupler], anchor: [0, 0, 0.1], axis: [0, -1, 0]}
  - {name: rocker_pin, type: hinge, bodies: [coupler, rocker], anchor: [0.4, 0, 0.4], axis: [0, -1, 0]}
  - {name: output, type: hinge, bodies: [world, rocker], anchor: [0.4, 0, 0], axis: [0, -1, 0], start: 1.5707963267948966}
output:
  snapshots: {interval: 0.04}
  track: {every: 10, names: [drive, output]}
