# A robot from a URDF file grips a block, lifts it, turns a quarter of the way round and sets it down.
time: {step: 0.002, end: 5.5}
gravity: {uniform: [0, 0, -9.81]}
materials:
  default: {density: 1000, friction: 0.8}
bodies:
  - {name: table, shape: {plane: [0, 0, 1]}}
  - {name: block, shape: {box: [0.05, 0.05, 0.05]}, position: [0.4, 0, 0.025]}
robots:
  - name: picker
    file: picker.urdf
    start: {lift: 0.15, grip: 0.05}
    controls:
      turn: {position: 0}
      lift: {position: 0, max_speed: 0.25}
      grip: {position: 0.05, max_effort: 10}
events:
  - {at: 0.8, set: robots.picker.controls.grip.position, to: 0}
  - {at: 1.4, set: robots.picker.controls.lift.position, to: 0.15}
  - {at: 2.1, set: robots.picker.controls.turn.position, to: 1.5707963267948966, over: 1.3}
  - {at: 3.5, set: robots.picker.controls.lift.position, to: 0}
  - {at: 4.3, set: robots.picker.controls.grip.position, to: 0.05}
  - {at: 4.7, set: robots.picker.controls.lift.position, to: 0.15}
output:
  snapshots: {interval: 0.05}
  track: {names: [block, picker/grasp, picker/turn, picker/lift, picker/grip, picker/grip_mirror]}
