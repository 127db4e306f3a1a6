# A conical hopper. The fill settles on a gate, which vanishes at t = 0.1. The grains then leave at a steady rate,
# whatever the height above the outlet. The cone makes it higher than Beverloo's rate for a flat bottom,
# 0.58 rho sqrt(g) (D - 1.5 d)^2.5, which is 1.1 kg/s here.
time: {step: 4.0e-5, end: 0.8}
domain: {min: [-0.2, -0.2, -0.03], max: [0.2, 0.2, 0.5], outside: remove}
gravity: {uniform: [0, 0, -9.81]}
materials:
  grain: {density: 1500, young: 1.5e7, poisson: 0.3, restitution: 0.5, friction: 0.4}
grains:
  - name: load
    material: grain
    radius: {min: 0.0045, max: 0.0055}
    fill: {shape: {cylinder: {radius: 0.06, length: 0.18}}, packing: dense, settle: true}
    position: [0, 0, 0.13]
bodies:
  - name: hopper
    material: grain
    motion: fixed
    shapes:
      - {cone: {radius: 0.035, top_radius: 0.06, length: 0.04}, open: true, position: [0, 0, 0.02]}
      - {cylinder: {radius: 0.06, length: 0.3}, open: true, position: [0, 0, 0.19]}
  - {name: gate, material: grain, shape: {plane: [0, 0, 1]}, active: [0, 0.1]}
output:
  snapshots: {interval: 0.02}
  log: {interval: 0.05}
  track: {}
  probes: [{name: outlet, type: flow, normal: [0, 0, -1], position: [0, 0, -0.005]}]
