# Steady shear with no walls, by Lees-Edwards boundaries, at a solid fraction of 0.57. Units are the mean diameter, the
# density and the strain rate. In probes/cell.csv, sxy / -syy wanders about the bed's friction.
time: {end: 3}
domain: {min: [0, 0, 0], max: [10, 10, 10], periodic: [x, y, z], strain_rate: 1}
contact: {model: hooke, stiffness: 1.0e6}
materials:
  default: {density: 1, restitution: 0.7, friction: 0.5}
grains:
  - name: grains
    radius: {min: 0.4, max: 0.6}
    fill: {shape: {box: [10, 10, 10]}, packing: dense}
    position: [5, 5, 5]
output:
  snapshots: {interval: 0.05, format: lammps}
  probes: [{name: cell, type: region, interval: 0.02}]
