# A patch of Saturn's A ring, 130,000 km from the planet, for four orbits. Gravity gathers the ice into wakes that the
# shear tilts and tears apart. x points away from Saturn and y along the orbit; units are SI.
# The grains are far softer than ice, which allows a long step: a collision still takes about a thousandth of an orbit.
time: {step: 0.75, end: 191232}
domain: {min: [-75, -75, -75], max: [75, 75, 75], periodic: [x, y], orbit: 1.3143527e-4, ghosts: 1}
gravity:
  mutual: {softening: 0.1, every: 64}
contact: {model: hooke, stiffness: 22}
materials:
  default:
    density: 400
    restitution: {coefficient: 0.32, reference_speed: 0.01, exponent: -0.234}
grains:
  - name: ice
    radius: {min: 1, max: 4, slope: -3}
    fill: {shape: {box: [150, 150, 12]}, mass: 9.0e+6} # 400 kg a square metre
output:
  log: {every: 3200}
  snapshots: {every: 3200, format: vtkhdf}
