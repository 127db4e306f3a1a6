# A slice of a long drum, a third full, turning at 29 rpm. The bed rides up the wall until its surface flows. The torque
# in track.csv is then the bed's weight times the sideways offset of its centre of mass.
time: {step: 4.0e-5, end: 1.5}
domain: {min: [-0.2, -0.025, -0.2], max: [0.2, 0.025, 0.2], periodic: [y]}
gravity: {uniform: [0, 0, -9.81]}
materials:
  glass: {density: 2500, young: 2.0e7, poisson: 0.25, restitution: 0.6, friction: 0.5, rolling_friction: 0.05}
  lining: {young: 2.0e7, poisson: 0.4, restitution: 0.4, friction: 1, rolling_friction: 0.2}
grains:
  - name: beads
    material: glass
    radius: {min: 0.004, max: 0.005}
    fill: {shape: {box: [0.24, 0.05, 0.24]}, packing: dense, mass: 1.1}
bodies:
  - name: drum
    material: lining
    shape: {cylinder: {radius: 0.12, length: 0.2}, inside: true, orientation: [1, 1, 0, 0]}
    motion: driven
    spin: [0, 3, 0]
output:
  snapshots: {interval: 0.02}
  track: {interval: 0.25}
