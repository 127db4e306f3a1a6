"""Scenes of bodies among grains: fills, the rate, events, the wheel probe and resuming."""

import math
import re

import numpy as np
import pytest
from body_runs import collision, inertial, joint, link, named, urdf
from grain_runs import DOWN, DUMBBELL, FLOOR, ONE_THREAD, RUBBER, G, group, lasting, outputs, simulate, vectors
from runs import assert_same_files, contents, settings, write_scene

FAR_GRAIN = {"name": "far", "radius": 0.1, "list": [{"position": [-9, 0, 0.1]}]}
ABOUT_Y = [1, 1, 0, 0]
WHEEL = {"name": "wheel", "shape": {"cylinder": {"radius": 0.3, "length": 0.2}, "orientation": ABOUT_Y}, "mass": 20}
CART = urdf(
    link("base", inertial() + collision('<box size="0.3 0.2 0.1"/>')),
    link("roller", inertial() + collision('<sphere radius="0.12"/>')),
    joint("axle", "continuous", "base", "roller", '<origin xyz="0.3 0 0"/><axis xyz="0 1 0"/>'),
)


def bed(sides, height=0, **keys):
    fill = {"shape": {"box": sides}, "packing": "lattice"}
    return {"name": "bed", "radius": 0.025, "fill": fill, "position": [0, 0, height], **keys}


def left_out(result):
    return int(re.search(r"left out (\d+) of", result.notices)[1])


def test_a_fill_leaves_out_what_is_inside_bodies_and_links_and_their_images(tumble):
    (tumble.folder / "cart.urdf").write_text(CART)
    scene = {"grains": [bed([1, 0.5, 0.5])], "domain": {"min": [-0.5, -1, -1], "max": [0.5, 1, 1], "periodic": ["x"]}}
    whole = vectors(simulate(tumble, **scene).snapshot(0))
    ball = {"name": "ball", "shape": {"sphere": 0.1}, "position": [1.51, 0.15, 0.13]}
    result = simulate(tumble, **scene, bodies=[ball], robots=[{"name": "cart", "file": "cart.urdf"}])
    from_ball = whole - ball["position"]
    from_ball[:, 0] -= np.round(from_ball[:, 0])
    gaps = [
        np.linalg.norm(from_ball, axis=1) - 0.1,
        np.linalg.norm(whole - [0.3, 0, 0], axis=1) - 0.12,
        np.linalg.norm(np.maximum(abs(whole) - [0.15, 0.1, 0.05], 0), axis=1),
    ]
    gap = np.min(gaps, axis=0)
    assert (gap < 0.025 - 1e-9).sum() <= left_out(result) <= (gap < 0.025 + 1e-9).sum()
    assert len(group(result.snapshot(0), "bed")) == len(whole) - left_out(result)
    assert result["log"]["max_overlap"][0] < 1e-6


def test_clumps_are_left_out_by_their_own_spheres(tumble):
    (tumble.folder / "pair.csv").write_text(DUMBBELL)
    fill = {"shape": {"box": [0.5, 0.5, 0.5]}, "packing": "dense"}
    clumps = bed(None, clump="pair.csv", fill=fill)
    result = simulate(tumble, grains=[clumps], bodies=[{"name": "ball", "shape": {"sphere": 0.15}}])
    assert left_out(result) > 100
    assert result["log"]["max_overlap"][0] < 1e-6
    bound = 0.025 * 0.12 / (2 * 0.06**3) ** (1 / 3)
    assert np.linalg.norm(vectors(group(result.snapshot(0), "bed")), axis=1).min() < 0.15 + bound


def test_a_pour_keeps_clear_of_a_body_where_it_is(tumble):
    pour = {"shape": {"box": [0.5, 0.5, 0.5]}, "mass_rate": 200, "from": 0.02, "until": 0.04}
    ball = {"name": "ball", "shape": {"sphere": 0.15}, "position": [1, 0, 0], "prescribe": {"vx": -100}}
    result = simulate(
        tumble,
        time=lasting(0.04),
        grains=[{"name": "sand", "radius": 0.02, "pour": pour}],
        bodies=[ball],
        events=[{"at": 0.01, "set": "bodies.ball.prescribe.vx", "to": 0}],
    )
    assert vectors(group(result.snapshot(-1), "ball")) == pytest.approx(np.zeros((1, 3)), abs=1e-9)
    assert result["log"]["count"][-1] > 100
    assert result["log"]["max_overlap"].max() < 1e-6


def test_a_long_interval_is_reported_with_the_largest_safe_one(tumble):
    scene = {"grains": [bed([0.2, 0.2, 0.2])], "bodies": [{**WHEEL, "position": [0, 0, 1]}]}
    scene["time"] = {"step": 2e-5, "steps": 0}
    warning = simulate(tumble, **scene, solver={"every": 1000}).notices
    safe = int(re.search(r"line \d+: solver.every: 1000 is too long .* safe value is (\d+)", warning)[1])
    check = tumble("check", "s.yaml", *ONE_THREAD)
    assert f"solver.every   1000; up to {safe} is safe" in check.stdout
    assert f"safe value is {safe}." in check.stderr
    assert "too long" not in simulate(tumble, **scene, solver={"every": safe}).notices
    assert "too long" in simulate(tumble, **scene, solver={"every": safe + 1}).notices

    def printed(*changes):
        text = tumble("check", "s.yaml", *ONE_THREAD, *settings("solver=null", *changes)).stdout
        return [int(number) for number in re.search(r"solver.every +(\d+); up to (\d+)", text).groups()]

    assert 1 < printed()[0] <= safe / 2
    assert printed("bodies.wheel.mass=5")[1] == safe // 2
    assert printed("events=[{at: 1, set: materials.default.young, to: 1.2e8}]")[1] == safe // 2


def test_a_chosen_step_allows_for_a_light_body(tumble):
    def chosen(mass):
        scene = {"grains": [bed([0.2, 0.2, 0.2])], "bodies": [{**WHEEL, "position": [0, 0, 1], "mass": mass}]}
        return float(re.search(r"chose a step of (\S+),", simulate(tumble, **scene, time={"steps": 0}).notices)[1])

    assert chosen(1000) == chosen(2000) > 5 * chosen(0.1)


@pytest.mark.parametrize("way", [1, -1])
def test_the_wheel_probe_on_a_hard_floor_with_a_bed_ahead(tumble, way):
    wheel = {**WHEEL, "position": [0, 0, 0.3], "prescribe": {"vx": 0, "wy": 0}}
    layer = bed([0.3, 0.3, 0.05], fixed=True, position=[0.5 * way, 0, 0.025])
    probe = {"name": "rig", "type": "wheel", "body": "wheel", "interval": 0.05}
    result = simulate(
        tumble,
        time=lasting(0.15),
        gravity=DOWN,
        materials={"default": {**RUBBER, "restitution": 0}},
        grains=[layer],
        bodies=[FLOOR, wheel],
        events=[
            {"at": 0.02, "over": 0.02, "set": f"bodies.wheel.prescribe.{key}", "to": value * way}
            for key, value in (("vx", 0.3), ("wy", 10))
        ],
        output=outputs(probes=[probe, {**probe, "name": "stated", "surface": 0.2, "radius": 0.1}]),
    )
    last = result["probes/rig"][-1]
    assert [last[key] for key in ("speed", "rim_speed", "slip", "sinkage")] == pytest.approx([0.3, 3, 0.9, 0.05], 1e-3)
    assert [last[key] for key in ("load", "pull", "torque")] == pytest.approx([20 * G, 10 * G, 3 * G], rel=0.02)
    assert result["probes/stated"][-1]["sinkage"] == pytest.approx(0, abs=1e-4)


def test_an_event_ramps_a_motor_between_body_steps(tumble):
    hinge = {"name": "axle", "type": "hinge", "bodies": ["world", "wheel"], "anchor": [0, 0, 0], "axis": [0, 1, 0]}
    result = simulate(
        tumble,
        time=lasting(0.1),
        grains=[FAR_GRAIN],
        bodies=[WHEEL],
        joints=[{**hinge, "motor": {"speed": 0}}],
        solver={"every": 10},
        events=[{"at": 0.02, "over": 0.05, "set": "joints.axle.motor.speed", "to": 5}],
        output=outputs(track={"every": 50}),
    )
    rows = result["joints"]
    assert rows["speed"] == pytest.approx(np.clip(100 * (rows["time"] - 0.02), 0, 5), abs=0.02)
    assert rows["effort"][5] == pytest.approx(100 * 20 * 0.3**2 / 2, rel=1e-3)


def test_the_track_has_the_grains_force_with_the_bodies(tumble):
    slab = {"name": "slab", "shape": {"box": [1, 1, 0.2]}, "mass": 3, "position": [0, 0, 0.1]}
    grain = {**FAR_GRAIN, "list": [{"position": [0, 0, 0.3]}]}
    result = simulate(
        tumble,
        time={"step": 2e-5, "end": 0.1},
        gravity=DOWN,
        grains=[grain],
        bodies=[FLOOR, slab],
        solver={"every": 7},
        output=outputs(track={"every": 250}),
    )
    last = result["track"][-2:]
    assert named(last, "slab")["fz"] == pytest.approx(3 * G, rel=0.005)
    assert named(last, "floor")["fz"] == pytest.approx(-G * (3 + 4 / 3 * math.pi), rel=0.005)


def test_a_run_resumes_within_an_interval_with_its_pictures(tumble):
    (tumble.folder / "cart.urdf").write_text(CART)
    write_scene(
        tumble.folder,
        {"time": {"step": 1e-4, "steps": 400}, "gravity": DOWN, "materials": {"default": RUBBER}},
        grains=[bed([1, 0.3, 0.1], 0.05)],
        bodies=[FLOOR],
        robots=[{"name": "cart", "file": "cart.urdf", "position": [0, 0, 0.215], "controls": {"axle": {"speed": 0}}}],
        solver={"every": 6},
        events=[{"at": 0.01, "over": 0.02, "set": "robots.cart.controls.axle.speed", "to": 3}],
        output={
            "log": {"every": 25},
            "track": {},
            "probes": [{"name": "roller", "type": "wheel", "body": "cart/roller", "axis": [0, 1, 0]}],
            "pictures": {"every": 100, "colour": "force", "size": [96, 64], "camera": {"follow": "cart/roller"}},
        },
    )
    tumble("run", "s.yaml", *ONE_THREAD, "--output", "whole")
    assert len(list((tumble.folder / "whole/pictures").iterdir())) == 5
    for steps in (133, 251, 400):
        tumble("run", "s.yaml", *ONE_THREAD, "--output", "parts", "--resume", *settings(f"time.steps={steps}"))
    assert_same_files(contents(tumble.folder / "parts"), contents(tumble.folder / "whole"))


def test_bodies_are_refused_among_sheared_grains(tumble):
    domain = {"min": [-10] * 3, "max": [10] * 3, "periodic": ["x", "y"], "strain_rate": 1}
    scene = {"time": lasting(0), "materials": {"default": RUBBER}, "grains": [FAR_GRAIN]}
    write_scene(tumble.folder, scene, bodies=[WHEEL], domain=domain)
    assert "domain: dynamic bodies cannot be" in tumble("check", "s.yaml", *ONE_THREAD, status=2).stderr
