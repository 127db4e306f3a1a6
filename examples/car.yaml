# A car on sprung wheels speeds up to 5 m/s, and drives over the hills of a height field.
time: {step: 0.005, end: 10}
gravity: {uniform: [0, 0, -9.81]}
materials:
  default: {friction: 1}
bodies:
  - {name: hills, shape: {heightfield: {file: hills.csv, size: [60, 16]}}}
  - {name: chassis, shape: {box: [3.2, 1.3, 0.4]}, mass: 800, position: [-26, 0, 0.75]}
  - name: front
    shape: &tyre {cylinder: {radius: 0.4, length: 0.25}, orientation: [1, 1, 0, 0]}
    mass: 30
    position: [-24.8, -0.85, 0.4]
    repeat: &pair {count: [1, 2, 1], spacing: [0, 1.7, 0]}
  - {name: rear, shape: *tyre, mass: 30, position: [-27.2, -0.85, 0.4], repeat: *pair}
joints:
  - &axle
    name: front_axle
    type: wheel
    bodies: [chassis, front]
    anchor: [-24.8, -0.85, 0.4]
    axis: [0, 1, 0]
    second_axis: [0, 0, 1]
    limits: [-0.1, 0.25]
    spring: {stiffness: 20000, damping: 1500}
    motor: {speed: 0, max_effort: 500}
    repeat: {count: 2, spacing: [0, 1.7, 0]}
  - {<<: *axle, name: rear_axle, bodies: [chassis, rear], anchor: [-27.2, -0.85, 0.4]}
events:
  - {at: 1, set: joints.front_axle.motor.speed, to: 12.5, over: 2}
  - {at: 1, set: joints.rear_axle.motor.speed, to: 12.5, over: 2}
output:
  snapshots: {interval: 0.05}
  track: {names: [chassis, front_axle, rear_axle]}
