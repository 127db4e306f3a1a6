# 100,000 balls, boxes, capsules, cylinders, cones and rocks fall into a bin. It suits a GPU. For a few seconds on a CPU:
#   tumble run examples/bin.yaml --set 'bodies.load.repeat.count=[8, 8, 8]'
time: {step: 0.008333333333333333, end: 5}
gravity: {uniform: [0, 0, -9.81]}
materials:
  default: {density: 1000, friction: 0.5, rolling_friction: 0.02}
bodies:
  - name: bin
    shapes:
      - {plane: [0, 0, 1]}
      - {plane: [1, 0, 0]}
      - {plane: [0, 1, 0]}
      - {plane: [-1, 0, 0], position: [12.25, 0, 0]}
      - {plane: [0, -1, 0], position: [0, 12.25, 0]}
  - name: load
    mixed_shapes:
      - {sphere: 0.08}
      - {box: [0.14, 0.11, 0.09]}
      - {capsule: {radius: 0.05, length: 0.1}}
      - {cylinder: {radius: 0.07, length: 0.12}}
      - {cone: {radius: 0.08, length: 0.12, top_radius: 0.03}}
      - {convex: {file: rock.obj}}
    position: [0.15, 0.15, 0.3]
    repeat: {count: [50, 50, 40], spacing: [0.244, 0.244, 0.244], jitter: [0.02, 0.02, 0.02], random_orientations: true}
output:
  snapshots: {interval: 0.1}
  track: {names: [bin]}
