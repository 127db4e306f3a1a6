# A wheel with grousers on a test rig, under a load of 480 N. It sinks in, is spun up to pi/12 rad/s, and is then carried
# along ever more slowly, for 2 s at each slip. probes/wheel.csv gives its pull against its slip.
time: {step: 4.5e-5, end: 10.5}
domain: {min: [-0.3, -0.2, 0], max: [0.6, 0.2, 1], periodic: [x, y]}
gravity: {uniform: [0, 0, -9.81]}
materials:
  default: {density: 2600, young: 6.0e7, poisson: 0.3, restitution: 0.3, friction: 0.5, rolling_friction: 0.3}
grains:
  - name: soil
    radius: {min: 0.012, max: 0.018}
    fill: {shape: {box: [0.9, 0.4, 0.12]}, packing: dense, settle: true}
    position: [0.15, 0, 0.06]
bodies:
  - {name: floor, shape: {plane: [0, 0, 1]}}
  - name: wheel
    shape: {mesh: {file: grousers.obj}}
    position: [0, 0, 0.368]
    mass: 48.93
    prescribe: {vx: 0, vy: 0, wx: 0, wy: 0, wz: 0}
events:
  - {at: 0.4, over: 0.1, set: bodies.wheel.prescribe.wy, to: 0.2617994}
  - {at: 0.4, over: 0.1, set: bodies.wheel.prescribe.vx, to: 0.0621774} # a slip of 0.05
  - {at: 2.5, set: bodies.wheel.prescribe.vx, to: 0.0523599} # 0.2
  - {at: 4.5, set: bodies.wheel.prescribe.vx, to: 0.0392699} # 0.4
  - {at: 6.5, set: bodies.wheel.prescribe.vx, to: 0.0261799} # 0.6
  - {at: 8.5, set: bodies.wheel.prescribe.vx, to: 0.0130900} # 0.8
output:
  snapshots: {interval: 0.5}
  probes: [{name: wheel, type: wheel, body: wheel, radius: 0.25, axis: [0, 1, 0], interval: 0.1}]
