# Dynamical friction: a heavy body on a circular orbit raises a wake in a galaxy, is dragged by it, and sinks.
# The satellite has its own, larger softening, and the galaxy starts in equilibrium with its central black hole.
time: {step: 0.04, end: 70}
gravity:
  mutual: {G: 1, softening: 0.05}
particles:
  - name: satellite
    list: [{mass: 0.05, position: [3, 0, 0], velocity: [0, 0.48, 0]}]
    softening: 0.2
  - name: black_hole
    list: [{mass: 0.01, position: [0, 0, 0]}]
  - name: galaxy
    generate: {model: hernquist, count: 3000, mass: 1, scale_radius: 1, cutoff: 10, equilibrium_with: [black_hole]}
output:
  log: {every: 50}
  snapshots: {every: 25, format: vtkhdf, fields: [potential]}
