"""Dynamic bodies in scenes, and their outputs."""

import json

import numpy as np
import pytest
from body_runs import BASE, TETRAHEDRON, WEIGHTLESS, ball, named, simulate
from grain_runs import FLOOR, ONE_THREAD, G, Results, group, read_table, vectors
from runs import write_scene


def test_the_tower_stands_and_the_pendulum_keeps_time(tumble, shared, tmp_path, backend):
    tumble("run", shared("scenes/tower.yaml"), "--backend", backend, "--threads", "1")
    results = Results(tmp_path / "tower.out")
    top = group(results.snapshot(-1), "crate")[-1]
    assert abs(19.5 - top["z"]) < 0.001 * 20
    assert np.hypot(top["x"], top["y"]) < 0.01

    swing, pivot = results["track"], results["joints"]
    offset, times = swing["x"] - 5, swing["time"]
    before = np.flatnonzero((offset[:-1] > 0) & (offset[1:] <= 0))
    crossings = times[before] + offset[before] / (offset[before] - offset[before + 1]) / 120
    assert np.diff(crossings)[0] == pytest.approx(2.372573, rel=0.005)
    energy = 1.004 * pivot["speed"] ** 2 / 2 + 9.81 * (swing["z"] - 5)
    assert abs(energy[-1]) / 9.81 < 0.01 * 10 / 2.372573
    assert pivot["position"].max() == pytest.approx(np.pi, abs=0.02)


def test_masses_and_radii_follow_from_shapes(tumble, tmp_path):
    (tmp_path / "t.obj").write_text(TETRAHEDRON)
    pair = [{"box": [1, 1, 1]}, {"box": [1, 1, 2], "position": [3, 0, 0]}]
    bodies = [
        {"name": "pair", "shapes": pair, "position": [0, 9, 0]},
        {"name": "hull", "shape": {"convex": {"file": "t.obj", "scale": 2}}},
        ball(position=[9, 0, 0], centre_of_mass=[0, 0, 0.25], orientation=[0, 1, 0, 0]),
        {"name": "bare", "mass": 3, "inertia": [1, 1, 1]},
    ]
    rows = simulate(tumble, bodies=bodies).snapshot(0)
    assert rows["mass"] == pytest.approx([3000, 8000 / 6, 2, 3])
    assert 4 / 3 * np.pi * rows["radius"] ** 3 == pytest.approx([3, 8 / 6, np.pi / 6, 0])
    assert vectors(rows) == pytest.approx(np.array([[2, 9, 0], [0.5, 0.5, 0.5], [9, 0, -0.25], [0, 0, 0]]))


def test_forces_and_torques_act_until_an_event_changes_them(tumble):
    body = ball(force=[4, 0, 0], torque=[0, 0, 3], inertia=[1, 1, 1.5])
    events = [{"at": 0.5, "set": "bodies.ball.force", "to": [0, 0, 0], "over": 0.5}]
    results = simulate(tumble, end=1.5, gravity=WEIGHTLESS, bodies=[body], events=events)
    end = results["track"][-1]
    assert (end["vx"], end["wz"]) == pytest.approx((2 * 0.75, 2 * 1.5), rel=1e-4)
    log = results["log"][-1]
    assert (log["count"], log["kinetic"], log["rotational"]) == pytest.approx((1, 2.25, 6.75), rel=1e-3)


def test_events_steer_every_copy_from_the_motion_that_it_has(tumble):
    balls = ball(velocity=[1, 0, 0], spin=[0, 5, 0], repeat={"count": [1, 2, 1], "spacing": [0, 3, 0]})
    events = [{"at": 0.2, "set": "bodies.ball.velocity", "to": [3, 0, 0], "over": 0.4}]
    track = simulate(tumble, end=1, gravity=WEIGHTLESS, bodies=[balls], events=events)["track"]
    for rows in (named(track, "ball[0]"), named(track, "ball[1]")):
        assert rows["vx"] == pytest.approx(np.interp(rows["time"], [0.2, 0.6], [1, 3]), rel=1e-5)
        assert rows["wy"] == pytest.approx(5, rel=1e-4)


@pytest.mark.parametrize(
    ("floor_keys", "ball_keys", "rests"),
    [
        ({"collision_group": 1}, {"collision_group": 2}, True),
        ({"collision_group": 2}, {"collision_group": 2}, False),
        ({"layers": [3, 31]}, {"meets": [31]}, True),
        ({"layers": [3]}, {"meets": [0, 31]}, False),
    ],
)
def test_groups_and_layers_choose_what_touches(tumble, floor_keys, ball_keys, rests):
    bodies = [{**FLOOR, **floor_keys}, ball(position=[0, 0, 0.5], **ball_keys)]
    height = simulate(tumble, end=0.5, bodies=bodies).snapshot(-1)["z"]
    assert height == pytest.approx(0.5 if rests else 0.5 - G / 8, abs=0.01)


def test_the_track_and_the_contacts_carry_a_stack_s_weight(tumble):
    stack = {"name": "=box", "shape": {"box": [1, 1, 1]}, "mass": 3, "position": [0, 0, 0.5]}
    stack["repeat"] = {"count": [1, 1, 2], "spacing": [0, 0, 1]}
    output = {"track": {"interval": 0.5}, "contacts": {"interval": 1}}
    results = simulate(tumble, end=1, bodies=[FLOOR, stack], output=output)
    assert results["track"]["fz"][-3:] == pytest.approx([-6 * G, 3 * G, 3 * G], rel=1e-3)
    contacts = results["contacts/000000200"]
    assert contacts[["first", "second", "first_body", "body"]].tolist() == [
        (0, 1, "floor", "'=box[0]"),
        (1, 2, "'=box[0]", "'=box[1]"),
    ]
    assert contacts["fz"] == pytest.approx([-6 * G, -3 * G], rel=1e-3)
    assert results["log"]["contacts"][-1] == 2
    assert not (results.folder / "joints.csv").exists()


@pytest.mark.parametrize("name", ["vtkhdf", "csv", "lammps", "gadget-hdf5", "gadget", "tipsy"])
def test_bodies_follow_particles_in_every_format(tumble, tmp_path, name):
    particles = [{"name": "dust", "list": [{"position": [7, 0, 0], "mass": 1}]}]
    bodies = [ball("a", [0, 0, 1], spin=[0, 0, 4]), FLOOR, ball("b", [0, 2, 1], orientation=[0, 0, 1, 0])]
    results = simulate(tumble, particles=particles, bodies=bodies, output={"snapshots": {"format": name}})
    tumble("convert", min((results.folder / "snapshots").iterdir()), "back.csv")
    rows = read_table(tmp_path / "back.csv")
    assert vectors(rows).tolist() == [[7, 0, 0], [0, 0, 1], [0, 2, 1]]
    assert rows["mass"].tolist() == [1, 2, 2]
    assert ("hold no radii, spins or orientations" in results.notices) == (name in ("gadget", "tipsy"))
    if name not in ("gadget", "tipsy"):
        assert rows[["radius", "wz", "qy"]].tolist() == [(0, 0, 0), *map(pytest.approx, [(0.5, 4, 0), (0.5, 0, 1)])]
    if name in ("vtkhdf", "csv"):
        assert rows[["id", "group"]].tolist() == [(0, "dust"), (1, "a"), (3, "b")]


def test_scattered_copies_are_even_and_follow_the_seed(tumble):
    repeat = {"count": [40, 50, 1], "spacing": [3, 3, 0], "jitter": [0.5, 0, 0.2], "random_orientations": True}
    bodies = [{"name": "mix", "mixed_shapes": [{"box": [1, 1, 1]}, {"box": [1, 1, 0.5]}], "repeat": repeat}]
    rows, again, other = (simulate(tumble, bodies=bodies, seed=seed).snapshot(0) for seed in (1, 1, 2))
    assert rows["mass"].tolist() == [1000, 500] * 1000
    offsets = vectors(rows) - 3 * np.stack([rows["id"] % 40, rows["id"] // 40, 0 * rows["id"]], axis=1)
    assert abs(offsets).max(axis=0) == pytest.approx([0.5, 0, 0.2], rel=0.01)
    assert offsets.std(axis=0) == pytest.approx(np.array([0.5, 0, 0.2]) / np.sqrt(3), rel=0.04)
    assert [(rows["q" + part] ** 4).mean() for part in "wxyz"] == pytest.approx([1 / 8] * 4, rel=0.12)
    assert (rows == again).all()
    assert (rows["x"] != other["x"]).all()


def test_a_long_list_shares_its_meshes_and_takes_events(tumble, tmp_path):
    (tmp_path / "t.obj").write_text(TETRAHEDRON)
    shapes = [{"convex": {"file": "t.obj", "scale": scale}} for scale in (1, 0.5)]
    bodies = [{"name": f"b{i}", "shape": shapes[i % 2], "position": [2 * i, 0, 0]} for i in range(1200)]
    events = [{"at": 0, "set": "bodies.b1198.force", "to": [0, 1000, 0]}]
    output = {"snapshots": {"format": "csv"}}
    rows = simulate(tumble, end=0.005, bodies=bodies, events=events, output=output).snapshot(-1)
    assert rows["mass"] == pytest.approx([1000 / 6, 1000 / 48] * 600)
    assert rows["vy"] == pytest.approx(0.03 * (rows["group"] == "b1198"))
    tumble("run", "s.yaml", *ONE_THREAD, "--resume", "--set", "time.steps=2")
    swapped = f"bodies.b2.shape={json.dumps(shapes[1])}"
    assert "bodies.b2.shape" in tumble("run", "s.yaml", "--resume", "--set", swapped, status=2).stderr


@pytest.mark.parametrize(
    "text",
    [
        "0,0.5,1.25\n2,2.5,3.25",
        "\ufeffSurvey 2024;;\r\n\r\n0;0,5;1,25\r\n2;2,5;3,25\r\n;;\r\n",
        "# metres\n  0  0.5 1.25\n\n  2  2.5 3.25\n",
        "a\tb\tc\n0\t0.5\t1.25\n2\t2.5\t3.25\n",
    ],
    ids=["plain", "spreadsheet", "numpy", "header"],
)
def test_a_height_field_has_x_along_its_rows(tumble, tmp_path, text):
    (tmp_path / "h.csv").write_text(text, newline="")
    ground = {"name": "ground", "shape": {"heightfield": {"file": "h.csv", "size": [200, 100, 2]}}}
    height = 2 * (0.5 + 0.75 * 0.5 + 2 * 0.7)
    box = {"name": "box", "shape": {"box": [0.2, 0.2, 0.2]}, "position": [50, 20, height + 0.15]}
    assert simulate(tumble, end=0.5, bodies=[ground, box]).snapshot(-1)["z"] == pytest.approx(height + 0.1, abs=0.003)


def test_check_counts_them(tumble, tmp_path):
    balls = ball(position=[0, 0, 1], repeat={"count": [3, 1, 1], "spacing": [2, 0, 0]})
    welds = {"name": "weld", "type": "fixed", "bodies": ["ball[0]", "ball[1]"]}
    write_scene(tmp_path, BASE, bodies=[FLOOR, balls], joints=[{**welds, "repeat": {"count": 2, "spacing": [2, 0, 0]}}])
    assert tumble("check", "s.yaml", *ONE_THREAD).stdout.split()[:6] == ["bodies", "3", "joints", "2", "walls", "1"]


def test_bodies_that_cannot_fit_are_refused_at_once(tumble, tmp_path):
    repeat = {"count": [1000, 1000, 10], "spacing": [1, 1, 1]}
    write_scene(tmp_path, BASE, bodies=[{"name": "many", "shapes": [{"sphere": 1}] * 100, "repeat": repeat}])
    assert "bodies: a world holds at most" in tumble("check", "s.yaml", *ONE_THREAD, status=2).stderr
