# A galaxy's cusp about a black hole, in block steps. The innermost stars need steps a thousand times shorter than the
# outermost, and only they take them: the log's last columns count the stars on each level.
time: {step: 0.5, end: 10, blocks: 14}
gravity:
  mutual: {G: 1, softening: 0.005}
particles:
  - name: black_hole
    list: [{mass: 0.01, position: [0, 0, 0]}]
  - name: galaxy
    generate: {model: hernquist, count: 4000, mass: 1, scale_radius: 1, cutoff: 100, equilibrium_with: [black_hole]}
output:
  log: {every: 1}
  snapshots: {every: 1, format: vtkhdf}
