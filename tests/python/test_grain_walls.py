"""Walls, events, and the outputs that only grains have."""

import math

import numpy as np
import pytest
from grain_runs import BALL, BALL_MASS, DOWN, FLOOR, RUBBER, G, lasting, outputs, simulate, vectors
from runs import rows

HOOKE = {"materials": {"default": {"density": 1000}}, "contact": {"model": "hooke", "stiffness": 1e4, "damping": 0}}


def test_a_gate_carries_the_weight_until_it_vanishes(tumble):
    gate = {**FLOOR, "name": "=gate", "position": [-2, 0, 0], "active": [0, 0.2]}
    run = simulate(tumble, time=lasting(0.3), gravity=DOWN, bodies=[gate], output=outputs(track={"interval": 0.1}))
    track, weight = run["track"], G * BALL_MASS
    assert track["name"].tolist() == ["'=gate"] * 4
    assert track["fz"] == pytest.approx([0, -weight, -weight, 0], abs=0.005 * weight)
    assert track["ty"][2] == pytest.approx(2 * weight, rel=0.005)
    assert run.snapshot(-1)["vz"] == pytest.approx(-G * 0.1, rel=0.005)


def test_the_mean_force_covers_an_impact_between_rows(tumble):
    run = simulate(
        tumble,
        time=lasting(0.1),
        grains=[{**BALL, "position": [0, 0, 0.05], "velocity": [0, 0, -1]}],
        bodies=[FLOOR],
        output=outputs(track={"interval": 0.1}),
    )
    assert run["track"]["fz"][1] * 0.1 == pytest.approx(-BALL_MASS * (1 + run.snapshot(-1)["vz"][0]), rel=1e-4)


def test_copies_follow_a_path(tumble, tmp_path):
    (tmp_path / "path.csv").write_text("Time (s);x;y;z;qw;qx;qy;qz\n0;0;0;5;1;0;0;0\n0,02;2;0;5;0,5;0;0;0,5\n")
    paddle = {"name": "paddle", "shape": {"box": [1, 1, 1]}, "path": "path.csv"}
    paddle["repeat"] = {"count": [1, 2, 1], "spacing": [0, 3, 0]}
    track = simulate(tumble, time=lasting(0.01), bodies=[FLOOR, paddle], output={"track": {"names": ["paddle"]}})
    last = track["track"][-2:]
    assert last["name"].tolist() == ["paddle[0]", "paddle[1]"]
    assert vectors(last) == pytest.approx(np.array([[1, 0, 5], [1, 3, 5]]))
    assert last["qz"] == pytest.approx(math.sin(math.pi / 8))


def test_a_body_ramps_up_to_speed(tumble):
    ram = {"name": "ram", "shape": {"sphere": 1}, "motion": "driven", "position": [5, 0, 0]}
    events = [
        {"at": 0.01, "set": "bodies.ram.velocity", "to": [10, 0, 0], "over": 0.02},
        {"at": 0.02, "set": "bodies.ram.spin", "to": [0, 0, 50]},
    ]
    last = simulate(tumble, time=lasting(0.04), bodies=[ram], events=events, output={"track": {}})["track"][-1]
    assert (last["x"], last["vx"], last["qz"]) == pytest.approx((5.2, 10, math.sin(0.5)))


def test_a_belt_grips_once_its_pair_gains_friction(tumble):
    run = simulate(
        tumble,
        time=lasting(0.4),
        gravity=DOWN,
        materials={"default": RUBBER, "belt": RUBBER},
        pairs=[{"materials": ["belt", "default"], "friction": 0}],
        bodies=[{**FLOOR, "material": "belt"}],
        events=[
            {"at": 0.1, "set": "bodies.floor.surface_velocity", "to": [10, 0, 0]},
            {"at": 0.2, "set": "pairs.0.friction", "to": 0.3},
        ],
    )
    assert run.snapshot(-1)["vx"] == pytest.approx(0.3 * G * 0.2, rel=0.01)


def test_friction_ramps_with_its_material(tumble):
    events = [{"at": 0.1, "set": "materials.default.friction", "to": 0.1, "over": 0.1}]
    sliding = [{**BALL, "velocity": [10, 0, 0]}]
    run = simulate(tumble, time=lasting(0.3), gravity=DOWN, grains=sliding, bodies=[FLOOR], events=events)
    assert 10 - run.snapshot(-1)["vx"] == pytest.approx(G * 0.1 * (0.5 + 0.3 + 0.1), rel=0.01)


def test_events_steer_a_group_and_damping_slows_its_spin(tumble):
    pair = {**BALL, "list": [{"position": [-1, 0, 0]}, {"position": [1, 0, 0]}]}
    events = [
        {"at": 0, "set": "grains.ball.spin", "to": [5, 0, 0]},
        {"at": 0.01, "set": "grains.ball.velocity", "to": [0, 2, 0]},
    ]
    end = simulate(tumble, time=lasting(0.1), grains=[pair], events=events, damping={"angular": 10}).snapshot(-1)
    assert (end["wx"], end["y"]) == (pytest.approx(5 / math.e, rel=1e-4), pytest.approx(0.18))


def test_grains_feel_mutual_gravity_and_fields(tumble):
    gravity = {"mutual": {"G": 1}, "fields": [{"model": "point_mass", "mass": 8, "position": [0, 2, 0.1]}]}
    star = {"name": "star", "list": [{"position": [2, 0, 0.1], "mass": 4}]}
    output = {"snapshots": {"format": "csv", "fields": ["acceleration"]}}
    start = simulate(tumble, gravity=gravity, particles=[star], output=output).snapshot(0)
    assert vectors(start, "a")[1] == pytest.approx([1, 2, 0], abs=1e-5)


def test_contacts_stress_and_a_region(tumble):
    # The lower grain overlaps the floor and the upper one by 0.001, for a force of 10 each.
    entries = [{"position": [0, 0, 0.099]}, {"position": [0, 0, 0.298]}, {"position": [9, 0, 1], "velocity": [2, 0, 0]}]
    probes = [
        {"name": "lower", "type": "region", "shape": {"box": [1, 1, 0.4]}},
        {"name": "two", "type": "region", "shape": {"box": [20, 1, 2]}, "position": [0, 0, 1.2]},
    ]
    snapshots = {"format": "csv", "fields": ["coordination", "stress"]}
    output = {"snapshots": snapshots, "contacts": {}, "probes": probes, "track": {}}
    run = simulate(tumble, **HOOKE, grains=[{**BALL, "list": entries}], bodies=[FLOOR], output=output)

    contacts = rows(run.folder / "contacts/000000000.csv")
    assert [(row["first"], row["second"], row["body"]) for row in contacts] == [("0", "1", ""), ("0", "3", "floor")]
    assert [float(row["fz"]) for row in contacts] == pytest.approx([-10, 10], rel=1e-3)
    assert run["track"]["fz"] == pytest.approx(-10, rel=1e-3)
    assert (run["log"]["contacts"], run["log"]["max_overlap"]) == (2, pytest.approx(0.001, rel=1e-3))

    volume = BALL_MASS / 1000
    assert run.snapshot(0)["coordination"].tolist() == [2, 1, 0]
    assert run.snapshot(0)["szz"] == pytest.approx(np.array([-2, -1, 0]) / volume, rel=0.015)
    lower, two = run["probes/lower"][0], run["probes/two"][0]
    assert (lower["count"], lower["coordination"]) == (1, 2)
    assert (lower["solid_fraction"], lower["szz"]) == pytest.approx((volume / 0.4, -2 / 0.4), rel=0.015)
    assert (two["count"], two["vx"], two["sxx"]) == pytest.approx((2, 1, -2 * BALL_MASS / 40))


def test_a_flow_probe_counts_grains_that_are_then_removed(tumble):
    queue = {**BALL, "list": [{"position": [0, 0, z]} for z in (1, 2, 3, 9)], "velocity": [0, 0, -50]}
    run = simulate(
        tumble,
        time=lasting(0.1),
        grains=[queue],
        domain={"min": [-1, -1, 0], "max": [1, 1, 10], "outside": "remove"},
        output=outputs(
            probes=[{"name": "a", "type": "flow", "normal": [0, 0, -1], "position": [0, 0, 0.2], "every": 250}]
        ),
    )
    assert run["probes/a"]["count"].tolist() == [0, 2, 3]
    assert run["probes/a"]["mass_rate"] == pytest.approx(np.array([0, 2, 1]) * BALL_MASS / 0.05, rel=1e-5)
    assert run.snapshot(-1)["id"].tolist() == [3]


def test_warnings(tumble, tmp_path):
    (tmp_path / "flat.obj").write_text("v -1 -1 0\nv 1 -1 0\nv 0 1 0\nv 0 -1 0\nf 1 2 3\nf 1 2 4\n")
    sheet = {"name": "sheet", "shape": {"mesh": {"file": "flat.obj"}}, "motion": "fixed", "position": [0, 0, 0.01]}
    notices = simulate(tumble, "--quiet", time=lasting(0.001), bodies=[sheet]).notices
    assert notices.count("skipped 1 degenerate triangle") == 1
    assert notices.count("an overlap is 10.0% of a radius") == 1
    assert "above the grains' stable limit" in simulate(tumble, time={"step": 0.01, "steps": 1}).notices
    assert "young: has no effect under the hooke" in simulate(tumble, contact=HOOKE["contact"]).notices
    assert simulate(tumble, "--quiet", time={"steps": 1}).notices == ""
