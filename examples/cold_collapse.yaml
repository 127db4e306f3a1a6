# A uniform sphere falls in from rest. Its radius halves at t = 0.909 and is least at 1.111; then it throws off part of
# its mass, and the rest settles into something like an elliptical galaxy.
time: {step: 0.002, end: 3}
gravity:
  mutual: {G: 1, softening: 0.02}
particles:
  - name: cloud
    generate: {model: cold_sphere, count: 3000, mass: 1, scale_radius: 1}
output:
  log: {every: 25}
  snapshots: {every: 25, format: vtkhdf}
