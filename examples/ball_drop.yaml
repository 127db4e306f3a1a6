# A ball strikes loose beads at the speed of a fall from 0.05 m. With H its whole fall and mu their bulk friction of
# 0.35, the law of impact craters stops it at a depth of
# 0.14 / mu x sqrt(its density / the bed's) x D^(2/3) x H^(1/3), which is 17 mm here.
time: {step: 8.0e-6, end: 0.12}
domain: {min: [-0.04, -0.04, 0], max: [0.04, 0.04, 1], periodic: [x, y]}
gravity: {uniform: [0, 0, -9.81]}
materials:
  default: {density: 2500, young: 7.0e7, poisson: 0.24, restitution: 0.9, friction: 0.3}
  ball: {density: 2200, young: 7.0e7, poisson: 0.24, restitution: 0.9, friction: 0.3}
grains:
  - name: beads
    radius: {min: 0.00125, max: 0.00175}
    fill: {shape: {box: [0.08, 0.08, 0.045]}, packing: dense, settle: true}
    position: [0, 0, 0.0225]
bodies:
  - {name: floor, shape: {plane: [0, 0, 1]}}
  - {name: ball, material: ball, shape: {sphere: 0.0127}, position: [0, 0, 0.058], velocity: [0, 0, -0.99]}
output:
  snapshots: {interval: 0.01}
  track: {interval: 0.002, names: [ball]}
