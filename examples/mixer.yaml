# A pitched blade spins up to 115 rpm under two layers of pellets, and starts to mix them. Colour by group.
time: {step: 2.0e-5, end: 1.5}
gravity: {uniform: [0, 0, -9.81]}
materials:
  pellet: {density: 1200, young: 2.0e7, poisson: 0.3, restitution: 0.5, friction: 0.4}
  steel: {young: 2.0e11, poisson: 0.3, restitution: 0.5, friction: 0.3}
grains:
  - name: lower
    material: pellet
    radius: {min: 0.0045, max: 0.0055}
    fill: {shape: {cylinder: {radius: 0.08, length: 0.03}}, packing: dense}
    position: [0, 0, 0.015]
  - name: upper
    material: pellet
    radius: {min: 0.0045, max: 0.0055}
    fill: {shape: {cylinder: {radius: 0.08, length: 0.03}}, packing: dense}
    position: [0, 0, 0.045]
bodies:
  - name: bowl
    material: steel
    shape: {cylinder: {radius: 0.08, length: 0.2}, inside: true}
    motion: fixed
    position: [0, 0, 0.1]
  - name: blade
    material: steel
    shapes:
      - {cylinder: {radius: 0.008, length: 0.2}, position: [0, 0, 0.1]}
      - {box: [0.078, 0.04, 0.002], position: [0.04, 0, 0.013], orientation: [0.940, -0.342, 0, 0]}
      - {box: [0.078, 0.04, 0.002], position: [-0.04, 0, 0.013], orientation: [0.940, 0.342, 0, 0]}
    motion: driven
events:
  - {at: 0.1, set: bodies.blade.spin, to: [0, 0, 12], over: 0.1}
output:
  snapshots: {interval: 0.015}
  track: {interval: 0.1}
