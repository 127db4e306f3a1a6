# Grains are poured on the side of a funnel and leave by its hole, down a pipe. Check with leaks.py hourglass FOLDER.
time: {step: 2.5e-4, end: 6}
domain: {min: [-25, -25, -4], max: [25, 25, 25], outside: remove}
gravity: {uniform: [0, 0, -9.81]}
materials:
  default: {density: 1000, young: 4.0e8, poisson: 0.3, restitution: 0.3, friction: 0.1}
grains:
  - name: sand
    radius: {min: 0.2, max: 0.3}
    pour: {shape: {box: [8, 8, 1.5]}, mass_rate: 25000, until: 2}
    position: [4, 0, 4.5]
    velocity: [0, 0, -2]
bodies:
  - {name: funnel, shape: {mesh: {file: ../../../shared/data/meshes/hourglass.obj}}, motion: fixed}
  - {name: pipe, shape: {cylinder: {radius: 2.1, length: 5}, open: true}, position: [0, 0, -2.4], motion: fixed}
output:
  snapshots: {interval: 0.2, format: csv}
  probes: [{name: hole, type: flow, normal: [0, 0, -1]}]
