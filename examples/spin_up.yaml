# A rubble pile 1.2 km across settles under its own gravity, and is then spun up towards a period of 2.2 hours.
# It flattens from 2.7 hours, and then sheds. With cohesion it holds:
#   --set materials.rock.cohesion.strength=800
# For 100,000 grains, on a GPU: --set 'grains.rubble.radius={min: 8, max: 13}' --set gravity.mutual.every=100
time: {end: 57600}
gravity:
  mutual: {every: 40}
materials:
  rock:
    density: 3200
    friction: 0.8
    rolling_friction: 0.3
    restitution: 0.5
    young: 2e6
    poisson: 0.25
    cohesion: {model: constant, strength: 0}
grains:
  - name: rubble
    material: rock
    radius: {min: 40, max: 60}
    fill: {shape: {sphere: 620}, packing: dense, settle: true}
events:
  - {at: 0, set: grains.rubble.spin, to: [0, 0, 4e-4], over: 7200}
  - {at: 7200, set: grains.rubble.spin, to: [0, 0, 8e-4], over: 39600}
output:
  snapshots: {interval: 900}
  probes:
    - {name: pile, type: clusters, interval: 300}
