time: {step: 1.0e-4, steps: 10}
gravity:
  uniform: [0, 0, -10]
  mutual: {G: 1.0e-4, softening: 0.1, every: 2, method: fmm, tolerance: 0.01}
domain: {min: [-9, -9, -9], max: [9, 9, 9], outside: remove}
solver: {every: 2}
materials:
  default: &rock {density: 1000, young: 1.0e7, poisson: 0.3, restitution: 0.2, friction: 0.5, rolling_friction: 0.1}
  damp: {<<: *rock, cohesion: {model: jkr, surface_energy: 0.1}}
pairs:
  - {materials: [default, damp], friction: 0.2}
grains:
  - {name: balls, material: damp, radius: 0.1, list: [{position: [0, 0, 0.099]}, {position: [0.199, 0, 0.099]}]}
  - {name: clumps, clump: clump.csv, radius: 0.2, list: [{position: [1, 0, 0.14]}, {position: [2.2, 2.2, 0.6]}]}
  - {name: read, file: atoms.data, types: [1], radius: 0.1}
  - name: rain
    radius: {sieve: [[0.2, 0], [0.3, 1]]}
    pour: {shape: {box: [2, 2, 1]}, mass_rate: 5, from: 0, until: 1, every: 2}
    position: [-3, 0, 2]
bodies:
  - {name: floor, shape: {plane: [0, 0, 1]}, surface_velocity: [0.1, 0, 0]}
  - {name: slab, shape: {box: [0.5, 0.5, 0.1]}, position: [0.1, 0, 0.247]}
  - {name: spike, shape: {mesh: {file: pyramid.obj, scale: 1}}, motion: fixed, position: [2, 2, 0], active: [0, .inf]}
  - {name: rake, shape: {cone: {radius: 0.2, length: 0.4}}, path: path.csv}
output:
  contacts: {every: 5}
  probes:
    - {name: gate, type: flow, position: [0, 0, 1], normal: [0, 0, -1]}
    - {name: bed, type: region, shape: {sphere: 1}}
