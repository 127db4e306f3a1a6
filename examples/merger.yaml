# Two disc galaxies in live halos pass each other, throw out tidal tails, fall back and merge into an elliptical.
# With a scale radius of 3 kpc and discs of 5e10 solar masses, a unit of time is 11 million years.
# On a GPU, raise each group's count a hundredfold with --set particles.disc_a.generate.count=150000 and the like.
time: {step: 0.08, end: 80}
gravity:
  mutual: {G: 1, softening: 0.15}
particles:
  - name: disc_a # it turns with the orbit, in its plane
    generate: {model: disc, count: 1500, mass: 1, scale_radius: 1, scale_height: 0.2, cutoff: 5, equilibrium_with: [halo_a]}
    position: [-12, -4, 0]
    velocity: [0.4, 0, 0]
  - name: halo_a
    generate: {model: hernquist, count: 2500, mass: 5, scale_radius: 4, cutoff: 12, equilibrium_with: [disc_a]}
    position: [-12, -4, 0]
    velocity: [0.4, 0, 0]
  - name: disc_b
    generate: {model: disc, count: 1500, mass: 1, scale_radius: 1, scale_height: 0.2, cutoff: 5, equilibrium_with: [halo_b]}
    orientation: [0.866, 0.5, 0, 0] # tilted by 60 degrees
    position: [12, 4, 0]
    velocity: [-0.4, 0, 0]
  - name: halo_b
    generate: {model: hernquist, count: 2500, mass: 5, scale_radius: 4, cutoff: 12, equilibrium_with: [disc_b]}
    position: [12, 4, 0]
    velocity: [-0.4, 0, 0]
output:
  log: {every: 25}
  snapshots: {every: 15, format: vtkhdf}
