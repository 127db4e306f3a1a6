# The scene of NVIDIA's particles sample, with its constants and a quarter of its 16,384 balls: a block of them, of unit
# mass, drops into a corner of a box and spreads like a liquid. The model is soft by design, so the run warns of overlaps.
# The sample adds its forces straight to velocities, so at its step of 0.5 each contact constant here is twice its own.
# That step draws a warning too, being a little above the limit for a close-packed crystal. The sample reflects balls off
# the box; here the faces are springs too.
time: {step: 0.5, steps: 2000}
gravity: {uniform: [0, -0.0003, 0]}
contact: {model: spring, stiffness: 1, damping: 0.04, shear: 0.2, attraction: 0}
materials:
  default: {density: 62582.27} # a mass of 1 for each ball
grains:
  - name: balls
    radius: 0.015625
    fill: {shape: {box: [0.51, 0.51, 0.51]}, packing: lattice, count: 4096, velocity_dispersion: 0.0001}
    position: [-0.74, -0.74, -0.74]
bodies:
  - {name: box, shape: {box: [2, 2, 2], inside: true}, motion: fixed}
output:
  snapshots: {every: 20}
