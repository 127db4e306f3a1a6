# A star cluster in equilibrium, in N-body units: the kinetic energy stays near 1/4 and the potential near -1/2.
time: {step: 0.01, end: 10}
gravity:
  mutual: {G: 1, softening: 0.02, kernel: spline}
particles:
  - name: stars
    generate: {model: plummer, count: 3000, mass: 1, scale_radius: 0.589048623} # 3 pi / 16
output:
  log: {every: 50}
  snapshots: {every: 100, format: tipsy}
