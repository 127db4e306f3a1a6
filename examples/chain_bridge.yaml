# Sixteen planks are hinged between two posts, one of which is wound in to give them slack. A crate then drops on them.
time: {step: 0.005, end: 10}
gravity: {uniform: [0, 0, -9.81]}
solver: {substeps: 16}
damping: {linear: 0.8, angular: 0.8}
materials:
  default: {density: 500, friction: 0.8}
bodies:
  - {name: near_post, shape: &post {box: [0.4, 1.4, 3], position: [0, 0, -1.4]}, motion: fixed, position: [-0.2, 0, 0]}
  - {name: far_post, shape: *post, motion: driven, position: [8.2, 0, 0], velocity: [-0.3, 0, 0]}
  - {name: plank, shape: {box: [0.46, 1.2, 0.06]}, position: [0.25, 0, 0], repeat: {count: [16, 1, 1], spacing: [0.5, 0, 0]}}
  - {name: shelf, shape: {box: [1, 1, 0.1]}, motion: fixed, position: [3.85, 0, 0.3], active: [0, 3]}
  - {name: crate, shape: {box: [0.6, 0.6, 0.4]}, position: [3.85, 0, 0.55]}
joints:
  - {name: near_end, type: hinge, bodies: [near_post, "plank[0]"], anchor: [0, 0, 0], axis: [0, 1, 0]}
  - name: link
    type: hinge
    bodies: ["plank[0]", "plank[1]"]
    anchor: [0.5, 0, 0]
    axis: [0, 1, 0]
    repeat: {count: 15, spacing: [0.5, 0, 0]}
  - {name: far_end, type: hinge, bodies: ["plank[15]", far_post], anchor: [8, 0, 0], axis: [0, 1, 0]}
events:
  - {at: 1, set: bodies.far_post.velocity, to: [0, 0, 0]}
output:
  snapshots: {interval: 0.05}
  track: {names: [crate, "plank[7]", link]}
