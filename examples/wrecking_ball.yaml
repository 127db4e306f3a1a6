# A steel ball on a rope swings through a pyramid of 55 crates.
time: {step: 0.005, end: 6}
gravity: {uniform: [0, 0, -9.81]}
materials:
  default: {density: 300, friction: 0.6}
  steel: {density: 7800, friction: 0.3}
bodies:
  - {name: ground, shape: {plane: [0, 0, 1]}}
  - {name: layer1, shape: &crate {box: [1, 1, 1]}, position: [0, -2.1, 0.5], repeat: {count: [5, 5, 1], spacing: &gap [1.05, 1.05, 0]}}
  - {name: layer2, shape: *crate, position: [0.525, -1.575, 1.5], repeat: {count: [4, 4, 1], spacing: *gap}}
  - {name: layer3, shape: *crate, position: [1.05, -1.05, 2.5], repeat: {count: [3, 3, 1], spacing: *gap}}
  - {name: layer4, shape: *crate, position: [1.575, -0.525, 3.5], repeat: {count: [2, 2, 1], spacing: *gap}}
  - {name: top, shape: *crate, position: [2.1, 0, 4.5]}
  - {name: ball, shape: {sphere: 0.8}, material: steel, position: [-10, 0, 12]}
joints:
  # With limits from 0, a distance joint is a rope: it pulls and never pushes.
  - {name: rope, type: distance, bodies: [world, ball], anchor: [0, 0, 12], second_anchor: [-10, 0, 12], limits: [0, 10]}
output:
  snapshots: {interval: 0.05}
  track: {names: [ball, top, rope]}
