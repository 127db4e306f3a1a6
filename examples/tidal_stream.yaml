# A light globular cluster, held by its own gravity, in a fixed model of the Milky Way. The tide strips its stars into two
# thin tails: those that leave inward run ahead, and those that leave outward fall behind.
# Units: kpc, km/s and solar masses; time is in 0.978 Gyr.
time: {step: 0.0005, end: 2}
gravity:
  mutual: {G: 4.30091e-6, softening: 0.003}
  fields:
    - {model: hernquist, mass: 5.0e+9, scale_radius: 0.5}
    - {model: miyamoto_nagai, mass: 6.8e+10, scale_radius: 3, scale_height: 0.28}
    - {model: nfw, mass: 5.4e+11, scale_radius: 16}
particles:
  - name: cluster
    generate: {model: plummer, count: 4000, mass: 2.0e+4, scale_radius: 0.015, cutoff: 0.1}
    position: [12, 0, 10]
    velocity: [0, 140, 0]
output:
  log: {every: 100}
  snapshots: {every: 50, format: vtkhdf}
