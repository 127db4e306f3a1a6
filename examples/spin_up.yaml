# A rubble pile 1.2 km across settles under its own gravity, and is then spun faster and faster. At a period of 2.7
# hours it flattens, and then it sheds. With cohesion it holds until 1.85 hours, just after this run ends:
#   --set materials.rock.cohesion.strength=800 --set time.end=70000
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
  - {at: 7200, set: grains.rubble.spin, to: [0, 0, 1.2e-3], over: 79200}
output:
  snapshots: {interval: 900}
  probes:
    - {name: pile, type: clusters, interval: 300}
