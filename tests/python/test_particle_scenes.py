"""Domains, block steps and restitution by speed, as scenes state them."""

import numpy as np
import pytest
from grain_runs import BALL, FLOOR, RUBBER, Results, assert_refused, simulate, vectors
from runs import CLUSTER, CPU, KEPLER, assert_same_files, contents, write_scene

PATCH = {"min": [-2, -2, -2], "max": [2, 2, 2], "periodic": ["x", "y"], "orbit": 0.5}
CSV = {"snapshots": {"every": 1000, "format": "csv", "fields": ["acceleration"]}}


def run(tumble, scene, **sections):
    write_scene(tumble.folder, scene, **sections)
    return Results(tumble.folder / "s.out", tumble("run", "s.yaml", *CPU, "--overwrite").stderr)


def test_a_fill_gets_the_orbits_shear(tumble):
    fill = {"name": "ice", "radius": 0.2, "fill": {"shape": {"box": [4, 4, 1]}}}
    grains = simulate(tumble, grains=[fill], domain=PATCH).snapshot(0)
    assert vectors(grains, "v") == pytest.approx(np.outer(grains["x"], [0, -0.75, 0]))


@pytest.mark.parametrize(("stated", "images"), [({}, [-1, 0, 1]), ({"ghosts": 0}, [0])])
def test_particles_feel_one_ring_of_images_unless_told_otherwise(tumble, stated, images):
    pair = [{"name": "pair", "list": [{"position": [4, 0, 0]}, {"position": [1, 0, 0], "mass": 1}]}]
    domain = {"min": [-2, -2, -2], "max": [2, 2, 2], "periodic": ["x"], **stated}
    result = run(
        tumble,
        KEPLER,
        time={"step": 1, "steps": 0},
        gravity={"mutual": {"G": 1}},
        particles=pair,
        domain=domain,
        output=CSV,
    )
    offsets = 1 + 4 * np.array(images)
    assert result.snapshot(0)["ax"][0] == pytest.approx((offsets / abs(offsets) ** 3).sum(), rel=1e-5)


def test_a_group_may_leave_before_its_event(tumble):
    dust = [{"name": "dust", "list": [{"position": [x, 0, 0], "velocity": [1, 0, 0]} for x in (0.45, 5, 0.75)]}]
    domain = {"min": [-1, -1, -1], "max": [1, 1, 1], "outside": "remove"}
    events = [{"at": 0.9, "set": "particles.dust.velocity", "to": [0, 0, 0]}]
    result = run(tumble, KEPLER, gravity={}, particles=dust, domain=domain, events=events)
    assert "removed 1 particle that starts outside it" in result.notices
    assert list(result["log"]["count"]) == [2, 1, 0, 0, 0]


def test_the_log_counts_levels(tumble):
    """The planet's pull turns at 1 radian a unit of time, so it steps by 0.5 / 8 within 0.1."""
    planet = [{"name": "planet", "list": [{"position": [1, 0, 0], "velocity": [0, 1, 0]}]}]
    log = run(tumble, KEPLER, time={"step": 0.5, "steps": 2, "blocks": 6, "accuracy": 0.1}, particles=planet)["log"]
    assert [[row[f"level_{level}"] for level in range(6)] for row in log] == [[0, 0, 0, 0, 0, 1], [0, 0, 0, 1, 0, 0]]


def test_a_patch_in_block_steps_resumes_exactly(tumble, tmp_path):
    stars = [{"name": "stars", "generate": {"model": "plummer", "count": 40}}]
    write_scene(
        tmp_path,
        CLUSTER,
        time={"step": 0.1, "steps": 6, "blocks": 6},
        particles=stars,
        domain={**PATCH, "outside": "remove"},
        output={"log": {"every": 1}, "snapshots": {"every": 3}},
    )
    tumble("run", "s.yaml", *CPU, "--output", "whole")
    tumble("run", "s.yaml", *CPU, "--set", "time.steps=3")
    tumble("run", "s.yaml", *CPU, "--resume")
    assert_same_files(contents(tmp_path / "s.out"), contents(tmp_path / "whole"))


def test_a_ball_rebounds_by_its_speed(tumble):
    law = {"coefficient": 0.8, "reference_speed": 0.25, "exponent": -0.5}
    result = simulate(
        tumble,
        time={"step": 2e-5, "steps": 600},
        materials={"default": {**RUBBER, "restitution": law}},
        grains=[{**BALL, "velocity": [0, 0, -1]}],
        bodies=[FLOOR],
    )
    assert result.snapshot(-1)["vz"] == pytest.approx(0.4, rel=0.01)


DUST = "particles: [{name: a, list: [{position: [0, 0, 0]}]}]\n"
TIME = "time: {step: 1, steps: 1}\n"
BOX = "domain: {min: [0, 0, 0], max: [1, 1, 1], "
CRATE = "bodies: [{name: b, mass: 1, shape: {sphere: 1}}]\n"
LAW = "materials: {a: {restitution: {coefficient: 1, reference_speed: 1, exponent: 0.2}}}\n"


@pytest.mark.parametrize(
    ("scene", "line", "words"),
    [
        (TIME + DUST + BOX + "periodic: [x, y], strain_rate: 1, orbit: 1}", 3, "takes no strain_rate"),
        (TIME + DUST + BOX + "periodic: [x], ghosts: 1}", 3, "no effect without mutual gravity"),
        (TIME + DUST + BOX + "periodic: [x], ghosts: 9}", 3, "8"),
        (TIME + DUST + "domain: {orbit: 1}\n" + CRATE, 3, "dynamic bodies cannot be in an orbiting domain"),
        (TIME.replace("}", ", accuracy: 0.1}") + DUST, 1, "no effect without time.blocks"),
        (TIME.replace("}", ", blocks: 31}") + DUST, 1, "30"),
        (TIME.replace("}", ", blocks: 2}") + DUST + CRATE, 1, "particles alone, and this scene has dynamic bodies"),
        (TIME + CRATE + LAW, 3, "must be 0 or below"),
    ],
)
def test_refusals(tumble, scene, line, words):
    assert_refused(tumble, {"s.yaml": scene}, line, words)
