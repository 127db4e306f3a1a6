"""Bad grain scenes are refused by file, line and cause, and leave nothing behind."""

import pytest
from grain_runs import assert_refused

SCENE = """time: {step: 1.0e-4, steps: 1}
gravity: {uniform: [0, 0, -10]}
materials:
  sand: {density: 1000, young: 1.0e+8, poisson: 0.3, restitution: 0.3}
grains:
  - {name: a, material: sand, radius: 0.1, list: [{position: [0, 0, 1]}]}
"""
FILL = "  - {name: b, material: sand, radius: 0.1, fill: {shape: {box: [1, 1, 1]}}}\n"
POUR = FILL.replace("fill: {", "pour: {mass_rate: 1, from: 5, ")
WALL = "bodies:\n  - {name: w, material: sand, shape: {sphere: 0.1}, motion: fixed}\n"
NARROW = "domain: {min: [0, 0, 0], max: [0.39, 5, 5], periodic: [x]}\n"
FILES = {
    "open.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
    "zero.csv": "x,y,z,r\n0,0,0,1\n5,0,0,0\n",
    "twins.csv": "x,y,z,r\n9,0,0,1\n5,0,0,1\n5,0,0,1\n",
    "back.csv": "time,x,y,z\n1,0,0,0\n0,1,0,0\n",
}


def from_file(name):
    return f"{SCENE}  - {{name: b, material: sand, file: {name}}}\n"


CASES = [
    (SCENE.replace("radius: 0.1", "radius: 0"), 6, "grains.a.radius: must be positive"),
    (SCENE.replace("radius: 0.1, ", ""), 6, "'radius' is missing"),
    (from_file("zero.csv"), 7, "zero.csv: grain 1 (counting from 0) has a radius of zero"),
    (SCENE.replace("1]}]", "1]},\n     {position: [0, 0, 1]}]"), 7, "at the same point"),
    (from_file("twins.csv"), 7, "at the same point"),
    (from_file("zero.csv, groups: [b]"), 7, "has no group named 'b'"),
    (SCENE + FILL.replace("]}}", "]}, count: 500}"), 7, "the fill cannot fit"),
    (SCENE + FILL.replace("box: [1, 1, 1]", "mesh: {file: open.obj}"), 7, "open.obj is open"),
    (SCENE + FILL.replace("]}}", "], inside: true}}"), 7, "inside: does not apply"),
    (SCENE + FILL.replace("]}}", "]}, settle: true}"), 7, "fall for ever"),
    (SCENE.replace("-10", "0") + FILL.replace("]}}", "]}, settle: true}"), 7, "no gravity"),
    (SCENE + FILL.replace("0.1", "{sieve: [[0.1, 5], [0.2, 100]]}"), 7, "must run from 0"),
    (SCENE + NARROW, 7, "diameters"),
    (SCENE.replace("0.1", "0.01") + POUR + NARROW, 7, "diameters"),
    (SCENE + NARROW.replace("[x]", "[y], strain_rate: 1"), 7, "periodic in x and y"),
    (SCENE.replace("young: 1.0e+8, ", ""), 4, "materials.sand: the key 'young' is missing"),
    (SCENE.replace(", restitution: 0.3", ""), 4, "materials.sand: the key 'restitution' is missing"),
    (SCENE.replace("density: 1000, ", ""), 6, "'density' is missing from materials.sand"),
    (SCENE.replace("restitution: 0.3", "restitution: 1.3"), 4, "from 0 to 1"),
    (SCENE.replace("material: sand", "material: snad"), 6, "the nearest that it has is 'sand'"),
    (SCENE.replace("name: a", "name: a, fixed: true, spin: [0, 0, 1]"), 6, "does not apply to fixed grains"),
    (SCENE + "contact: {stiffness: 1}", 7, "stiffness: does not apply to this model"),
    (SCENE + "contact: {model: hooke}", 7, "'stiffness' is missing"),
    (SCENE + WALL.replace("material: sand, ", ""), 8, "'material' is missing"),
    (SCENE + WALL.replace("fixed", "fixed, velocity: [1, 0, 0]"), 8, "does not apply to a fixed body"),
    (SCENE + WALL.replace("0.1", "0.1, open: true"), 8, "cannot be `open`"),
    (SCENE + WALL.replace("motion: fixed", "path: back.csv"), 8, "back.csv: row 2 below the header: the time"),
    (SCENE + WALL + "output: {track: {names: [x]}}", 9, "no body is named 'x'"),
    (SCENE + "output: {probes: [{name: ../a, type: flow, normal: [0, 0, 1]}]}", 7, "cannot hold a slash"),
    (SCENE + "output: {snapshots: {format: tipsy, fields: [stress]}}", 7, "cannot hold the field 'stress'"),
    (SCENE + "events: [{at: 0, set: materials.sand.density, to: 1}]", 7, "cannot set materials.sand.density"),
    (SCENE.replace("grains:", "particles:").replace("radius: 0.1, ", ""), 3, "no effect without grains"),
    (SCENE.replace("step: 1.0e-4, ", "").replace("name: a", "name: a, fixed: true"), 1, "'step' is missing"),
    (SCENE + WALL.replace("fixed", "dynamic") + "solver: {every: 0}", 9, "from 1 to 1000000"),
    (SCENE + "output: {pictures: {every: 0}}", 7, "from 1 to"),
    (SCENE + WALL.replace("fixed", "fixed, mass: 1"), 8, "mass: has no effect on a wall without gravity.mutual"),
    (SCENE + WALL.replace("fixed", "fixed, layers: [1]"), 8, "has no effect on grains"),
    (SCENE + WALL.replace("sphere: 0.1", "convex: {file: open.obj}"), 8, "flat"),
    (SCENE + FILL.replace("box: [1, 1, 1]", "heightfield: {}"), 7, "a height field encloses nothing"),
    (SCENE + NARROW.replace("[x]", "[x], orbit: 1"), 7, "y must be periodic too"),
    (SCENE.replace("restitution: 0.3", "restitution: {coefficient: 0.3}"), 4, "'reference_speed' is missing"),
    (SCENE + "output: {probes: [{name: a, type: wheel, body: b}]}", 7, "no body or link is named 'b'"),
]


@pytest.mark.parametrize(("text", "line", "words"), CASES, ids=[case[2] for case in CASES])
def test_refusal(tumble, text, line, words):
    assert_refused(tumble, {**FILES, "s.yaml": text}, line, words)
