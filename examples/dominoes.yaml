# Forty dominoes stand in a row. After a moment the first is flicked, and a wave runs down them.
time: {step: 0.001, end: 2}
gravity: {uniform: [0, 0, -9.81]}
materials:
  default: {density: 1200, friction: 0.3}
bodies:
  - {name: table, shape: {plane: [0, 0, 1]}}
  - {name: first, shape: &domino {box: [0.008, 0.024, 0.048]}, position: [0, 0, 0.024]}
  - {name: row, shape: *domino, position: [0.03, 0, 0.024], repeat: {count: [39, 1, 1], spacing: [0.03, 0, 0]}}
events:
  - {at: 0.1, set: bodies.first.spin, to: [0, 10, 0]}
  - {at: 0.1, set: bodies.first.velocity, to: [0.24, 0, 0.04]}
output:
  snapshots: {interval: 0.02}
  track: {names: [first, "row[19]", "row[38]"]}
