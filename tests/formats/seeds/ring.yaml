time: {step: 0.001, steps: 10}
precision: double
domain: {min: [-2, -2, -2], max: [2, 2, 2], periodic: [x, y], orbit: 0.5}
contact: {model: hooke, stiffness: 1000}
materials:
  default: {density: 4, friction: 0.3, restitution: {coefficient: 0.3, reference_speed: 0.01, exponent: -0.2}}
grains:
  - name: ice
    radius: {min: 0.2, max: 0.3, slope: -3}
    fill: {shape: {box: [4, 4, 1]}, count: 6, velocity_dispersion: 0.1}
  - {name: pair, radius: 0.25, list: [{position: [0, 0, 1.2]}, {position: [0.49, 0, 1.2], spin: [0, 1, 0]}]}
damping: {linear: 0.1, angular: 0.1, groups: [ice]}
