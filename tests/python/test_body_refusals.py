"""Bad bodies, joints and robots in a scene are refused by file, line and cause, and leave nothing behind."""

import pytest
from body_runs import LIMIT, joint, link, urdf
from grain_runs import assert_refused

SCENE = """time: {step: 0.01, steps: 1}
materials: {default: {density: 1000}}
bodies:
  - {name: a, shape: {sphere: 0.1}}
"""
HINGE = SCENE + "joints:\n  - {name: j, type: hinge, bodies: [world, a], anchor: [0, 0, 0], axis: [0, 0, 1]}\n"
ROBOT = SCENE + "robots:\n  - {name: r, file: r.urdf}\n"
REPEAT = "repeat: {count: [2, 1, 1], spacing: [1, 0, 0]}"
FILES = {
    "flat.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
    "ragged.csv": "0,0,0\n0,0\n",
    "typo.csv": "0,o,0\n0,0,0\n0,0,0\n",
    "labelled.csv": ",0,1\n0,5,5\n1,5,5\n",
    "thousands.csv": "1,234;2,345\n1,234;2,345\n",
    "line.csv": "0,0,0\n",
    "r.urdf": urdf(*map(link, "abc"), joint("elbow", "revolute", "a", "b", LIMIT), joint("weld", "fixed", "b", "c")),
    "bad.urdf": urdf(link("a"), joint("j", "fixed", "a", "b")),
}


def body_with(keys, scene=SCENE):
    return scene.replace("name: a,", f"name: a, {keys},")


def joint_with(keys):
    return HINGE.replace("name: j,", f"name: j, {keys},")


def robot_with(keys):
    return ROBOT.replace("name: r,", f"name: r, {keys},")


def ground(file):
    return SCENE + f"  - {{name: g, shape: {{heightfield: {{file: {file}, size: [1, 1]}}}}}}\n"


CASES = [
    (body_with("mass: 0"), 4, "bodies.a.mass: must be positive"),
    (body_with("inertia: [1, 1, 3]"), 4, "inertia"),
    (body_with("inertia: [0, 0, 0]"), 4, "inertia"),
    (body_with("inertia: 1"), 4, "expected three moments"),
    (SCENE.replace("density: 1000", ""), 4, "needs a `mass`, or a `material` with a `density`"),
    (SCENE.replace("sphere: 0.1", "convex: {file: flat.obj}"), 4, "flat"),
    (body_with("motion: dynamic").replace("sphere: 0.1", "plane: [0, 0, 1]"), 4, "it has no mass"),
    (body_with("active: [0, 1]"), 4, "active: does not apply to a dynamic body"),
    (body_with("motion: fixed"), 3, "no effect without grains or a dynamic body"),
    (body_with("layers: [32]"), 4, "from 0 to 31"),
    (body_with(REPEAT.replace("2, 1, 1", "1000, 1000, 1000")), 4, "more than the limit of 10000000"),
    (body_with("orientation: [1, 0, 0, 0], " + REPEAT.replace("}", ", random_orientations: true}")), 4, "no effect"),
    (SCENE.replace("shape: {sphere: 0.1}", "mixed_shapes: [{sphere: 1}]"), 4, "needs `repeat`"),
    (SCENE + "  - {name: a, shape: {sphere: 1}}", 5, "'a' is used twice"),
    (SCENE.replace("step: 0.01, ", ""), 1, "'step' is missing"),
    (ground("ragged.csv"), 5, "ragged.csv: line 2: it has 2 heights, but line 1 has 3"),
    (ground("typo.csv"), 5, "typo.csv: line 1: the height in column 2, 'o', is not"),
    (ground("labelled.csv"), 5, "labelled.csv: line 1: the height in column 1"),
    (ground("thousands.csv"), 5, "could mark decimals or thousands"),
    (ground("line.csv"), 5, "needs two rows"),
    (HINGE.replace("world, a", "world, b"), 6, "no body is named 'b'"),
    (HINGE.replace("world, a", "a, a"), 6, "joints.j: "),
    (HINGE.replace("[0, 0, 1]", "[0, 0, 0]"), 6, "axis: a zero axis"),
    (body_with(REPEAT, HINGE), 6, "'a' has 2 copies"),
    (body_with(REPEAT, HINGE).replace("world, a", "world, 'a[2]'"), 6, "no body is named 'a[2]'"),
    (body_with(REPEAT, joint_with("repeat: {count: 3, spacing: [1, 0, 0]}")), 6, "run past the last copy"),
    (joint_with("limits: [1, -1]"), 6, "[LOWER, UPPER]"),
    (joint_with("second_anchor: [1, 0, 0]"), 6, "does not apply to a hinge joint"),
    (joint_with("motor: {speed: 1, position: 1}"), 6, "exactly one of speed, position and effort"),
    (joint_with("motor: {speed: 1, stiffness: 1}"), 6, "stiffness: does not apply to this motor"),
    (joint_with("motor: {speed: 1}").replace("hinge", "ball"), 6, "motor: does not apply to a ball joint"),
    (joint_with("mimic: {joint: j}"), 6, "does not name one earlier joint"),
    (joint_with("second_axis: [0, 0, 2]").replace("hinge", "universal"), 6, "joints.j: "),
    (HINGE + "events: [{at: 0, set: joints.j.motor.speed, to: 1}]", 7, "joints.j has no 'motor'"),
    (ROBOT.replace("r.urdf", "bad.urdf"), 6, "bad.urdf: line 3: joint 'j': <child>: no link is named 'b'"),
    (robot_with("controls: {knee: {speed: 1}}"), 6, "no joint named 'knee'"),
    (robot_with("controls: {weld: {speed: 1}}"), 6, "'weld' is fixed"),
    (robot_with("start: {elbow: 2}"), 6, "its limits are -1 and 1"),
    (robot_with("base: fixed, spin: [0, 0, 1]"), 6, "its base is fixed"),
    (ROBOT.replace("name: r", "name: r/2"), 6, "cannot hold a slash"),
    (ROBOT + "output: {track: {names: [r/d]}}", 7, "no body is named 'r/d'"),
    (SCENE + "damping: {linear: 1, internal: true}", 5, "acts on groups alone"),
    (SCENE + "solver: {substeps: 0}", 5, "from 1 to 1024"),
    (SCENE + "solver: {every: 25}", 5, "has no effect without grains"),
    (body_with("prescribe: {vw: 1}"), 4, "unknown key"),
    (body_with("prescribe: {vx: 1}, velocity: [2, 0, 0]"), 4, "the body's velocity gives it 2"),
    (body_with("prescribe: {vx: 1}, motion: driven"), 4, "does not apply to a driven body"),
    (SCENE + "gravity: {mutual: {}}\nsolver: {sleep: true}", 6, "do not sleep under mutual gravity"),
]


@pytest.mark.parametrize(("text", "line", "words"), CASES, ids=[case[2] for case in CASES])
def test_refusal(tumble, text, line, words):
    assert_refused(tumble, {**FILES, "s.yaml": text}, line, words)
