"""Scenes in which gravity is held for several steps, bodies attract, clusters are counted and spins are ramped."""

import math
import re

import numpy as np
import pytest
from grain_runs import BASE, DENSITY, ONE_THREAD, assert_refused, group, outputs, simulate, vectors
from runs import assert_same_files, contents, write_scene

PAIR = {"name": "pair", "radius": 0.1, "list": [{"position": [-1, 0, 0]}, {"position": [1, 0, 0]}]}
PLANET = {"name": "planet", "shape": {"sphere": 0.5}, "motion": "fixed"}
MOON = {"name": "moon", "list": [{"position": [1, 0, 0], "velocity": [0, 1, 0]}]}
NO_GRAINS = ("--set", "grains=null")


def test_too_long_an_interval_is_reported_with_the_largest_safe_one(tumble):
    safe = int(0.2 / math.sqrt(4 / 3 * math.pi * DENSITY * 4e-3) / BASE["time"]["step"])
    events = [{"at": 1, "set": "gravity.mutual.G", "to": 4e-3}]
    write_scene(tumble.folder, BASE, gravity={"mutual": {"G": 1e-3, "every": safe}}, events=events)
    checked = tumble("check", "s.yaml", *ONE_THREAD)
    assert f"gravity.every  up to {safe} is safe" in checked.stdout
    assert "too long" not in checked.stderr
    for command in ("check", "run"):
        notices = tumble(command, "s.yaml", *ONE_THREAD, "--set", f"gravity.mutual.every={safe + 1}").stderr
        assert re.search(f"gravity.mutual.every: {safe + 1} steps is too long.* safe value is {safe}\n", notices)


@pytest.mark.parametrize(
    ("keys", "mass"), [({"mass": 2}, 2), ({"attracts": True}, DENSITY * math.pi / 6)], ids=["mass", "density"]
)
def test_a_particle_orbits_a_wall_that_attracts(tumble, keys, mass):
    time, gravity = {"step": math.pi / 500, "steps": 500}, {"mutual": {"G": 1 / mass, "every": 2}}
    run = simulate(tumble, *NO_GRAINS, time=time, gravity=gravity, particles=[MOON], bodies=[{**PLANET, **keys}])
    assert vectors(run.snapshot(-1))[0] == pytest.approx([-1, 0, 0], abs=5e-4)


def test_a_wall_with_only_a_density_does_not_attract(tumble):
    run = simulate(tumble, time={"step": 1e-3, "steps": 5}, gravity={"mutual": {"G": 1}}, grains=[PAIR])
    alone = contents(run.folder / "snapshots")
    run = simulate(
        tumble, time={"step": 1e-3, "steps": 5}, gravity={"mutual": {"G": 1}}, grains=[PAIR], bodies=[PLANET]
    )
    assert_same_files(contents(run.folder / "snapshots"), alone)


def test_the_log_and_the_snapshots_count_the_gravity_of_bodies(tumble):
    ball = {"name": "ball", "shape": {"sphere": 0.5}, "mass": 3, "position": [0, 0, 2]}
    star = {"name": "star", "list": [{"position": [0, 0, 0], "mass": 5}]}
    snapshots = {"format": "csv", "fields": ["acceleration", "potential"]}
    gravity = {"mutual": {"G": 2}, "uniform": [1, 0, -1]}
    run = simulate(
        tumble, *NO_GRAINS, gravity=gravity, particles=[star], bodies=[ball], output={"snapshots": snapshots}
    )
    start = run.snapshot(0)
    assert vectors(start, "a") == pytest.approx(np.array([[1, 0, 2 * 3 / 4 - 1], [1, 0, -2 * 5 / 4 - 1]]))
    assert group(start, "ball")["potential"] == pytest.approx([-2 * 5 / 2 + 2])
    assert group(start, "star")["potential"] == pytest.approx([-2 * 3 / 2])
    assert run["log"]["potential"] == pytest.approx([-2 * 3 * 5 / 2 + 3 * 2])


RAMP = {"at": 0.003, "set": "grains.pair.spin", "to": [0, 0, 0.02], "over": 0.02}
PROBE = {"name": "parts", "type": "clusters", "gap": 2, "every": 1}


@pytest.mark.parametrize(("keys", "every"), [({}, 4), ({"every": 5}, 5)])
def test_a_ramp_of_spin_acts_at_multiples_of_its_interval(tumble, keys, every):
    time, gravity, events = {"step": 1e-3, "steps": 25}, {"mutual": {"every": 4}}, [{**RAMP, **keys}]
    run = simulate(tumble, time=time, gravity=gravity, grains=[PAIR], events=events, output=outputs(probes=[PROBE]))
    steps = np.arange(26)
    acted = np.where(steps >= 23, 23, steps - steps % every)
    assert run["probes/parts"]["wz"] == pytest.approx(np.maximum(acted - 3, 0) * 1e-3, abs=1e-7)


def test_a_run_resumes_within_an_interval_and_a_ramp(tumble):
    gravity, bodies = {"mutual": {"G": 1, "every": 4}}, [{**PLANET, "attracts": True}]
    output = outputs(log={"every": 3}, probes=[{**PROBE, "gap": 0, "largest": 2, "every": 5}])
    scene = {"gravity": gravity, "grains": [PAIR], "bodies": bodies, "events": [RAMP], "output": output}
    whole = contents(simulate(tumble, time={"step": 1e-3, "steps": 30}, **scene).folder)
    simulate(tumble, time={"step": 1e-3, "steps": 10}, **scene)
    tumble("run", "s.yaml", *ONE_THREAD, "--resume", "--set", "time.steps=30")
    assert_same_files(contents(tumble.folder / "s.out"), whole)


SCENE = """time: {step: 0.01, steps: 1}
particles: [{name: a, list: [{position: [3, 0, 0], mass: 1}]}]
gravity: {mutual: {G: 1}}
"""
WALL = "bodies: [{name: b, shape: {sphere: 1}, motion: fixed, mass: 1}]\n"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (SCENE.replace("G: 1", "every: 0"), 3, "gravity.mutual.every"),
        (SCENE.replace("mutual: {G: 1}", "") + WALL, 4, "no effect on a wall without gravity.mutual"),
        (SCENE + WALL.replace("mass: 1", "attracts: true"), 4, "needs a `mass`, or a `material` with a `density`"),
        (SCENE + WALL.replace("sphere: 1", "plane: [0, 0, 1]"), 4, "it cannot attract: a plane has no end"),
        (SCENE + WALL.replace("mass: 1", "mass: 1, repeat: {count: [99, 99, 9], spacing: [2, 2, 2]}"), 4, "limit of"),
        (SCENE.replace("G: 1", "every: 2").replace("steps: 1", "steps: 1, blocks: 2"), 1, "every must be 1"),
        (SCENE.replace("steps: 1", "steps: 1, blocks: 2") + WALL, 1, "this scene has a wall that attracts"),
        (SCENE + "output: {probes: [{name: c, type: clusters}]}", 4, "needs a `gap`"),
        (SCENE + "events: [{at: 0, set: gravity.mutual.G, to: 2, over: 1, every: 2}]", 4, "does not ramp a group's"),
    ],
)
def test_refusals(tumble, text, line, words):
    assert_refused(tumble, {"s.yaml": text}, line, words)
