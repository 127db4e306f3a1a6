"""Robots in scenes."""

import numpy as np
import pytest
from body_runs import LIMIT, TETRAHEDRON, WEIGHTLESS, ball, collision, inertial, joint, link, named, simulate, urdf
from grain_runs import FLOOR, G, vectors

SPHERE = collision('<sphere radius="0.5"/>')


def run_robot(tumble, elements, names=("r",), keys=None, **sections):
    (tumble.folder / "r.urdf").write_text(urdf(*elements))
    output = {"snapshots": {"every": 1000000, "format": "csv"}, "track": {"names": names}}
    return simulate(tumble, robots=[{"name": "r", "file": "r.urdf", **(keys or {})}], output=output, **sections)


def turn(axis, angle):
    across = np.cross(np.eye(3), axis / np.linalg.norm(axis))
    return np.eye(3) + np.sin(angle) * across + (1 - np.cos(angle)) * across @ across


def words(vector):
    return " ".join(map(str, vector))


@pytest.mark.parametrize("seed", range(3))
def test_a_random_tree_starts_where_its_matrices_say(tumble, seed):
    """Its links' poses and velocities, and its mass, energy and angular momentum about the origin."""
    random = np.random.default_rng(seed)
    spin, base = np.array([0.3, -0.5, 0.7]), np.array([1.0, 2, 3])
    poses, elements, start = [(turn(np.array([0, 0, 1]), np.pi / 2), base)], [link(0, inertial(1))], {}
    mass, momentum = 1, 0.1 * spin
    for child in range(1, 12):
        parent, kind = random.integers(child), random.choice(["fixed", "revolute", "prismatic"])
        (xyz, rpy, axis, centre, tilt), position = random.uniform(-1, 1, (5, 3)), random.uniform(-1, 1)
        roll, pitch, yaw = (turn(*pair) for pair in zip(np.eye(3), rpy, strict=True))
        rotation, origin = poses[parent][0] @ yaw @ pitch @ roll, poses[parent][1] + poses[parent][0] @ xyz
        if kind != "fixed":
            start[f"j{child}"] = position
        origin += rotation @ axis / np.linalg.norm(axis) * position * (kind == "prismatic")
        rotation = rotation @ turn(axis, position * (kind == "revolute"))
        poses.append((rotation, origin))
        inside = f'<origin xyz="{words(xyz)}" rpy="{words(rpy)}"/><axis xyz="{words(axis)}"/>{LIMIT}'
        frame = f'<origin xyz="{words(centre)}" rpy="{tilt[0]} 0 0"/>'
        own = inertial(child, (2, 3, 4), frame).replace('ixz="0"', 'ixz="0.3"')
        elements += [joint(f"j{child}", kind, parent, child, inside), link(child, own)]
        axes, place = rotation @ turn(np.eye(3)[0], tilt[0]), origin + rotation @ centre
        tensor = axes @ np.array([[2, 0, 0.3], [0, 3, 0], [0.3, 0, 4]]) @ axes.T
        mass, momentum = mass + child, momentum + tensor @ spin + child * np.cross(place, np.cross(spin, place - base))
    keys = {"start": start, "position": base.tolist(), "orientation": [1, 0, 0, 1], "spin": spin.tolist()}
    names = [f"r/{i}" for i in range(12)] + [f"r/{name}" for name in start]
    results = run_robot(tumble, random.permutation(elements), names, keys)
    track, origins = results["track"], np.array([origin for _, origin in poses])
    assert vectors(track) == pytest.approx(origins, abs=1e-6)
    assert vectors(track, "v") == pytest.approx(np.cross(spin, origins - base), abs=1e-5)
    for row, (rotation, _) in zip(track, poses, strict=True):
        axis = vectors(row, "q")
        assert turn(axis, 2 * np.arctan2(np.linalg.norm(axis), row["qw"])) == pytest.approx(rotation, abs=1e-6)
    assert results["joints"]["position"] == pytest.approx(list(start.values()), abs=1e-6)
    assert results.snapshot(0)["mass"].sum() == pytest.approx(mass)
    assert vectors(results["log"], "l")[0] == pytest.approx(momentum, rel=1e-5)


def test_controls_keep_within_the_file_s_effort_and_velocity(tumble):
    elements = [link("world", ""), link("a"), joint("j", "prismatic", "world", "a", LIMIT.replace('"1"', '"9"'))]
    events = [{"at": 1, "set": "robots.r.controls.j.speed", "to": -50}]
    keys = {"controls": {"j": {"speed": 50, "max_effort": 100}}}
    rows = run_robot(tumble, elements, keys=keys, end=3, events=events)["joints"]
    assert rows["speed"] == pytest.approx(np.interp(rows["time"], [0, 0.8, 1, 2.6], [0, 2, 2, -2]), abs=2e-3)


def test_damping_friction_and_mimics_listed_before_their_leaders(tumble):
    down = '<axis xyz="0 0 -1"/><limit lower="-9" upper="9"/>'
    elements = [
        joint("third", "continuous", "world", "c", '<mimic joint="second" multiplier="2"/>'),
        joint("second", "continuous", "world", "b", '<mimic joint="first" multiplier="-1" offset="0.5"/>'),
        joint("first", "prismatic", "world", "a", down + '<dynamics damping="40" friction="4"/>'),
        link("world", ""),
        *map(link, "abc"),
    ]
    rows = run_robot(tumble, elements, end=1)["joints"]
    first, third = named(rows, "r/first"), named(rows, "r/third")
    assert first["speed"][-1] == pytest.approx((2 * G - 4) / 40, rel=0.01)
    assert third["position"] == pytest.approx(1 - 2 * first["position"], abs=2e-3)


@pytest.mark.parametrize(("base", "falls"), [("auto", True), ("fixed", False)])
def test_a_base_and_a_floating_link(tumble, base, falls):
    elements = [link("a"), link("b"), joint("j", "floating", "a", "b", '<origin xyz="0 0 3"/>')]
    track = run_robot(tumble, elements, keys={"base": base}, end=0.2)["track"]
    assert track["z"][-2:] == pytest.approx([-0.2 * falls, 2.8], abs=2e-3)


@pytest.mark.parametrize("self_collision", [False, True])
def test_links_touch_each_other_only_if_asked(tumble, self_collision):
    elements = [link("world", SPHERE), link("b", inertial() + SPHERE)]
    elements.append(joint("j", "floating", "world", "b", '<origin xyz="0 0 1"/>'))
    track = run_robot(tumble, elements, keys={"self_collision": self_collision}, end=0.2)["track"]
    assert track["z"][-1] == pytest.approx(1 if self_collision else 0.8, abs=3e-3)


def test_two_robots_touch_and_a_scene_s_joint_holds_a_link(tumble, tmp_path):
    (tmp_path / "r.urdf").write_text(urdf(link("a", inertial() + SPHERE), link("b", ""), joint("j", "fixed", "a", "b")))
    robots = [{"name": name, "file": "r.urdf", "position": [0, 0, z]} for name, z in (("low", 0), ("high", 1))]
    joints = [{"name": "hook", "type": "fixed", "bodies": ["world", "low/b"]}]
    rows = simulate(tumble, end=0.3, robots=robots, joints=joints, bodies=[ball(position=[5, 0, 0])]).snapshot(-1)
    assert rows["group"].tolist() == ["ball", "low/a", "high/a"]
    assert rows["z"][1:] == pytest.approx([0, 1], abs=3e-3)


def test_moving_links_with_no_mass_are_given_one_with_a_warning(tumble, tmp_path):
    (tmp_path / "t.obj").write_text(TETRAHEDRON)
    mesh = collision('<mesh filename="t.obj" scale="1 -2 3"/>')
    elements = [link("a"), link("b", ""), link("c", mesh), joint("j", "continuous", "a", "b")]
    results = run_robot(tumble, [*elements, joint("k", "continuous", "b", "c")], gravity=WEIGHTLESS)
    assert results.snapshot(0)["mass"] == pytest.approx([2, 50, 1000])
    assert vectors(results.snapshot(0))[2] == pytest.approx([0.25, -0.5, 0.75])
    assert "line 3: link 'b' moves but has no mass" in results.notices
    assert "line 4: link 'c' moves but has no mass" in results.notices


def test_a_merged_link_s_shapes_keep_their_places(tumble):
    foot = collision('<cylinder radius="0.2" length="1"/>', '<origin xyz="0 0.3 0" rpy="0 1.5707963268 0"/>')
    ankle = joint("j", "fixed", "a", "b", '<origin xyz="0 0 -0.5" rpy="-1.5707963268 0 0"/>')
    elements = [link("a", inertial(origin='<origin xyz="0 0 -0.9"/>')), link("b", foot), ankle]
    track = run_robot(tumble, elements, keys={"position": [0, 0, 1.05]}, bodies=[FLOOR], end=0.5)["track"]
    assert (track["z"][-1], track["fz"][-1]) == pytest.approx((1, 2 * G), rel=5e-3)
