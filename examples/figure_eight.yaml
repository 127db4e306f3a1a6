# Three equal masses chase each other round a figure of eight, and are back where they began after 6.32591398.
precision: double
time: {step: 0.000632591398, steps: 10000}
gravity:
  mutual: {G: 1}
particles:
  - name: stars
    list:
      - {mass: 1, position: [0.97000436, -0.24308753, 0], velocity: [0.466203685, 0.43236573, 0]}
      - {mass: 1, position: [-0.97000436, 0.24308753, 0], velocity: [0.466203685, 0.43236573, 0]}
      - {mass: 1, position: [0, 0, 0], velocity: [-0.93240737, -0.86473146, 0]}
output:
  log: {every: 500}
  snapshots: {every: 100, format: csv}
