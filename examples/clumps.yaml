# Two columns collapse side by side. The clumps of four spheres lock together and keep a mound, while balls of the same
# size and material roll away.
time: {end: 0.7}
gravity: {uniform: [0, 0, -9.81]}
materials:
  rock: {density: 2600, young: 5.0e7, poisson: 0.25, restitution: 0.3, friction: 0.6}
grains:
  - name: clumps
    material: rock
    clump: tetrapod.csv
    radius: 0.01
    fill: &column {shape: {cylinder: {radius: 0.075, length: 0.15}}, packing: dense}
    position: [0, 0, 0.075]
  - name: balls
    material: rock
    radius: 0.01
    fill: *column
    position: [1, 0, 0.075]
bodies:
  - {name: floor, material: rock, shape: {plane: [0, 0, 1]}}
output:
  snapshots: {interval: 0.01}
