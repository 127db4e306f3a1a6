# A four-bladed impeller stirs a bed in a bowl. Check with leaks.py internal_mixer FOLDER.
time: {step: 2.0e-4, end: 1.2}
gravity: {uniform: [0, 0, -9.81]}
materials:
  default: {density: 1000, young: 1.0e8, poisson: 0.3, restitution: 0.3, friction: 0.3}
grains:
  - name: bed
    radius: {min: 0.07, max: 0.09}
    fill: {shape: {cylinder: {radius: 1.7, length: 0.7}}, packing: dense}
    position: [0, 0, 0.05]
bodies:
  - {name: bowl, shape: {cylinder: {radius: 1.7, length: 3}, inside: true}, position: [0, 0, 1.2], motion: fixed}
  - name: impeller
    shape: {mesh: {file: ../../../shared/data/meshes/internal_mixer.obj}}
    motion: driven
events:
  - {at: 0, set: bodies.impeller.spin, to: [0, 0, 1.5], over: 0.1}
output:
  log: {interval: 0.01}
  snapshots: {interval: 0.15, format: csv}
  track: {interval: 0.15, names: [impeller]}
