# A kilogram of coarse sand is poured on a floor. Rolling friction stands in for the grains' corners, and holds the heap.
time: {step: 2.0e-5, end: 2.5}
gravity: {uniform: [0, 0, -9.81]}
materials:
  sand: {density: 2600, young: 3.0e7, poisson: 0.3, restitution: 0.3, friction: 0.7, rolling_friction: 0.4}
grains:
  - name: sand
    material: sand
    radius: {sieve: [[0.008, 0], [0.01, 40], [0.012, 100]]}
    pour: {shape: {cylinder: {radius: 0.025, length: 0.03}}, mass_rate: 0.5, until: 2}
    position: [0, 0, 0.08]
    velocity: [0, 0, -0.4]
bodies:
  - {name: floor, material: sand, shape: {plane: [0, 0, 1]}}
output:
  snapshots: {interval: 0.025, fields: [coordination, stress]}
  track: {interval: 0.25}
