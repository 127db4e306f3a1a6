# A dissolved star cluster, as test particles in a fixed model of the Milky Way. Stars with more energy lag behind, so in
# a billion years the cluster is drawn out into a stream. Units: kpc, km/s and solar masses; time is in 0.978 Gyr.
time: {step: 0.0005, end: 1}
gravity:
  fields:
    - {model: hernquist, G: 4.30091e-6, mass: 5.0e+9, scale_radius: 0.5}
    - {model: miyamoto_nagai, G: 4.30091e-6, mass: 6.8e+10, scale_radius: 3, scale_height: 0.28}
    - {model: nfw, G: 4.30091e-6, mass: 5.4e+11, scale_radius: 16}
particles:
  - name: stream
    generate: {model: cold_sphere, count: 20000, mass: 0, scale_radius: 0.3}
    position: [15, 0, 0]
    velocity: [0, 150, 100]
output:
  log: {every: 200}
  snapshots: {every: 100, format: vtkhdf}
