# Grains between a ribbed floor and a ribbed lid, with no gravity. The lid is pressed down at 2 kPa and, once they have
# settled, dragged along x. In track.csv, -fx / fz is then the tangent of their bulk friction angle.
time: {end: 4}
domain: {min: [-0.03, -0.02, 0], max: [0.03, 0.02, 1], periodic: [x, y]}
materials:
  default: {density: 2500, young: 2.0e7, poisson: 0.3, restitution: 0.5, friction: 0.5}
grains:
  - name: sand
    radius: {min: 0.002, max: 0.003}
    fill: {shape: {box: [0.06, 0.04, 0.06]}, packing: dense}
    position: [0, 0, 0.03]
bodies:
  - {name: floor, shape: {plane: [0, 0, 1]}}
  - name: ribs
    shape: {box: [0.002, 0.2, 0.008]}
    motion: fixed
    position: [-0.02, 0, 0.004]
    repeat: {count: [3, 1, 1], spacing: [0.02, 0, 0]}
  - name: lid # a shape meets the nearest image of each grain, so the lid covers the cell wherever it has slid to
    shapes:
      - {box: [0.2, 0.2, 0.01], position: [0, 0, 0.005]}
      - {box: [0.002, 0.2, 0.008], position: [-0.02, 0, -0.004]}
      - {box: [0.002, 0.2, 0.008], position: [0, 0, -0.004]}
      - {box: [0.002, 0.2, 0.008], position: [0.02, 0, -0.004]}
    position: [0, 0, 0.06]
    mass: 1
    force: [0, 0, -4.8]
    prescribe: {vx: 0, vy: 0, wx: 0, wy: 0, wz: 0}
events:
  - {at: 0.2, over: 0.02, set: bodies.lid.prescribe.vx, to: 0.04}
output:
  snapshots: {interval: 0.1}
  track: {interval: 0.05, names: [lid]}
