time: {step: 0.01, end: 0.1, blocks: 3, accuracy: 0.05}
seed: 3
gravity:
  mutual: {G: 1, softening: 0.1, kernel: spline, method: direct}
  fields:
    - {name: hole, model: plummer, G: 1, mass: 2, scale_radius: 0.5, position: [1, 0, 0]}
particles:
  - {name: ball, generate: {model: cold_sphere, count: 8, mass: 1, scale_radius: 1}}
  - {name: shell, generate: {model: shell, count: 8, cutoff: 2}, velocity: [0, 1, 0], spin: [0, 0, 1]}
  - {name: read, file: table.csv, groups: [sand], position: [5, 0, 0]}
  - {name: one, list: [{position: [9, 0, 0], velocity: [0, 0.5, 0], mass: 1}]}
events:
  - {at: 0, set: gravity.fields.hole.mass, to: 0, over: 0.05}
  - {at: 0.02, set: particles.shell.spin, to: [0, 0, 0.1]}
output:
  log: {every: 2}
  snapshots: {interval: 0.05, format: csv}
