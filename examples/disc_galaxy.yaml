# A disc galaxy in a live dark halo, for one rotation. The disc stays thin, and grows faint spiral arms.
# With a scale radius of 3 kpc and a disc of 5e10 solar masses, a unit of time is 11 million years.
# On a GPU, try --set particles.disc.generate.count=100000 --set particles.halo.generate.count=400000.
time: {step: 0.05, end: 10}
gravity:
  mutual: {G: 1, softening: 0.1}
particles:
  - name: disc
    generate:
      model: disc
      count: 4000
      mass: 1
      scale_radius: 1
      scale_height: 0.2
      cutoff: 6
      toomre_q: 1.5
      equilibrium_with: [halo]
  - name: halo
    generate: {model: hernquist, count: 8000, mass: 8, scale_radius: 5, cutoff: 15, equilibrium_with: [disc]}
output:
  log: {every: 20}
  snapshots: {every: 5, format: vtkhdf}
