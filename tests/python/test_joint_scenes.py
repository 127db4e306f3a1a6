"""Each key of a scene's joints reaches the solver. Balls have a mass of 2 and an inertia of 0.2."""

import numpy as np
import pytest
from body_runs import WEIGHTLESS, ball, named, simulate
from grain_runs import G, vectors

X, Y, Z = [1, 0, 0], [0, 1, 0], [0, 0, 1]
ORIGIN = [0, 0, 0]


def to_ground(kind, **keys):
    return {"name": "j", "type": kind, "bodies": ["world", "ball"], **keys}


def test_a_motor_at_its_effort_limit_and_events_on_it(tumble):
    hinge = to_ground("hinge", anchor=ORIGIN, axis=Z, start=1, motor={"speed": 100, "max_effort": 0.4})
    events = [
        {"at": 0.5, "set": "joints.j.motor.max_effort", "to": 100},
        {"at": 0.5, "set": "joints.j.motor.speed", "to": -3},
    ]
    rows = simulate(tumble, end=1, bodies=[ball()], joints=[hinge], events=events)["joints"]
    assert rows.dtype.names == ("step", "time", "name", "position", "speed", "effort")
    assert rows[["position", "speed", "effort"]][100].tolist() == pytest.approx((1.25, 1, 0.4), rel=2e-3)
    assert rows["speed"][-1] == pytest.approx(-3, rel=1e-4)


@pytest.mark.parametrize(
    ("keys", "position"),
    [
        ({"limits": [-0.3, ".inf"]}, -0.3),
        ({"spring": {"stiffness": 200, "damping": 40, "rest": 0.5}}, 0.5 - 2 * G / 200),
        ({"motor": {"position": 0.5, "stiffness": 200, "damping": 40}}, 0.5 - 2 * G / 200),
        ({"motor": {"position": 9, "max_speed": 0.25}}, 0.5),
        ({"motor": {"effort": 2 * G + 1}}, 1),
        ({"friction": 2 * G - 1}, -1),
    ],
    ids=str,
)
def test_a_slider_under_gravity(tumble, keys, position):
    rows = simulate(tumble, end=2, bodies=[ball()], joints=[to_ground("slider", axis=Z, **keys)])["joints"]
    assert rows["position"][-1] == pytest.approx(position, abs=2e-3)


def test_a_wheel_s_spring_is_its_suspension_s_and_its_motor_its_axle_s(tumble):
    spring = {"stiffness": 200, "damping": 40}
    wheel = to_ground("wheel", anchor=ORIGIN, axis=Y, second_axis=Z, spring=spring, limits=[-1, 1], motor={"speed": 3})
    rows = simulate(tumble, end=2, bodies=[ball()], joints=[wheel])["joints"]
    assert named(rows, "j")["position"][-1] == pytest.approx(6, rel=0.01)
    assert named(rows, "j.second")[["position", "effort"]][-1].tolist() == pytest.approx((-0.1, 2 * G), rel=0.01)


def test_a_universal_joint_has_a_motor_on_each_axis(tumble):
    keys = {"motor": {"position": 0.3}, "second": {"motor": {"position": 0}}}
    events = [{"at": 0, "set": "joints.j.second.motor.position", "to": -0.4, "over": 0.2}]
    joints = [to_ground("universal", anchor=ORIGIN, axis=X, second_axis=Y, **keys)]
    results = simulate(tumble, end=1, gravity=WEIGHTLESS, bodies=[ball(position=Z)], joints=joints, events=events)
    expected = [np.sin(-0.4), -np.sin(0.3) * np.cos(0.4), np.cos(0.3) * np.cos(0.4)]
    assert vectors(results["track"])[-1] == pytest.approx(expected, abs=2e-3)


def test_a_ball_joint_s_limit_is_a_cone(tumble):
    joints = [to_ground("ball", anchor=ORIGIN, axis=Z, limits=[0, 0.5])]
    track = simulate(tumble, end=2, bodies=[ball(position=Z, velocity=[0.3, 0.4, 0])], joints=joints)["track"]
    assert track["z"][-1] == pytest.approx(np.cos(0.5), abs=5e-3)


def test_a_rope_goes_taut_and_a_weld_carries_its_load(tumble):
    bodies = [ball(position=[0, 0, -1]), ball("load", [0, 0, -3])]
    rope = to_ground("distance", anchor=ORIGIN, second_anchor=[0, 0, -1], limits=[0, 1.5])
    joints = [rope, {"name": "weld", "type": "fixed", "bodies": ["ball", "load"]}]
    results = simulate(tumble, end=1, bodies=bodies, joints=joints)
    assert named(results["joints"], "j")[["position", "effort"]][-1].tolist() == pytest.approx((1.5, -4 * G), rel=0.01)
    assert named(results["track"], "load")["z"][-1] == pytest.approx(-3.5, abs=5e-3)


def test_repeated_joints_mimic_another(tumble):
    bodies = [ball(), ball("gear", [2, 0, 0], repeat={"count": [2, 1, 1], "spacing": [2, 0, 0]})]
    lead = to_ground("hinge", anchor=ORIGIN, axis=Z, motor={"speed": 1})
    gears = {"name": "g", "type": "hinge", "bodies": ["world", "gear"], "anchor": [2, 0, 0], "axis": Z}
    gears |= {"mimic": {"joint": "j", "multiplier": -2}, "repeat": {"count": 2, "spacing": [2, 0, 0]}}
    output = {"track": {"names": ["j", "g"]}}
    results = simulate(tumble, end=1, bodies=bodies, joints=[lead, gears], output=output)
    assert results["joints"]["name"][-3:].tolist() == ["j", "g[0]", "g[1]"]
    assert results["joints"]["position"][-3:] == pytest.approx([1, -2, -2], rel=0.01)
    assert not (results.folder / "track.csv").exists()


@pytest.mark.parametrize("collide", [False, True])
def test_jointed_bodies_touch_only_if_asked(tumble, collide):
    bodies = [{"name": "base", "shape": {"sphere": 0.5}, "motion": "fixed"}, ball(position=Z)]
    joints = [{"name": "j", "type": "slider", "bodies": ["base", "ball"], "axis": Z, "collide": collide}]
    travel = simulate(tumble, end=0.3, bodies=bodies, joints=joints)["joints"]["position"][-1]
    assert travel == pytest.approx(0 if collide else -G * 0.3**2 / 2, abs=5e-3)
