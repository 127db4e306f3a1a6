# Events and damping. A spinning cloud falls in while drag takes energy from its random motions and spares its rigid
# rotation, so it flattens and keeps its angular momentum. The drag then fades, and the energy holds from t = 5 on.
time: {step: 0.005, end: 7}
gravity:
  mutual: {G: 1, softening: 0.1}
damping: {linear: 1, internal: true}
particles:
  - name: cloud
    generate: {model: shell, count: 2000, mass: 1, scale_radius: 0.5, cutoff: 1}
    spin: [0, 0, 0.7]
events:
  - {at: 4, set: damping.linear, to: 0, over: 1}
output:
  log: {every: 100}
  snapshots: {every: 20, format: vtkhdf}
