"""A run of bodies, joints and robots resumes to the bytes of an unbroken one."""

import shutil

import pytest
from body_runs import BASE, LIMIT, TETRAHEDRON, ball, collision, inertial, joint, link, urdf
from runs import assert_same_files, contents, settings, write_scene

REPEAT = {"count": [3, 3, 2], "spacing": [0.5, 0.5, 0.5], "jitter": [0.02, 0.02, 0], "random_orientations": True}
MIX = [{"sphere": 0.2}, {"box": [0.3, 0.2, 0.2]}, {"convex": {"file": "t.obj", "scale": 0.2}}]
SECTIONS = {
    "time": {"step": 0.01, "steps": 90},
    "solver": {"substeps": 4, "sleep": True},
    "particles": [{"name": "dust", "list": [{"position": [0, 0, 9]}]}],
    "bodies": [
        {"name": "ground", "shape": {"heightfield": {"file": "h.csv", "size": [20, 20]}}},
        {"name": "mix", "mixed_shapes": MIX, "position": [0, 0, 0.3], "repeat": REPEAT},
        ball(position=[-3, 0, 2]),
    ],
    "robots": [{"name": "r", "file": "r.urdf", "position": [4, 0, 0.3], "controls": {"j": {"position": 0}}}],
    "joints": [
        {"name": "rod", "type": "hinge", "bodies": ["world", "ball"], "anchor": [-2, 0, 2], "axis": [0, 1, 0]}
        | {"motor": {"speed": 0, "max_effort": 9}}
    ],
    "events": [
        {"at": 0.2, "set": "robots.r.controls.j.position", "to": 0.8, "over": 0.5},
        {"at": 0.35, "set": "joints.rod.motor.speed", "to": 2},
        {"at": 0.3, "set": "bodies.mix.spin", "to": [0, 0, 1], "over": 0.1},
        {"at": 0.1, "set": "bodies.ball.force", "to": [5, 0, 0], "over": 0.6},
    ],
    "output": {
        "log": {"every": 4},
        "snapshots": {"every": 25},
        "contacts": {"every": 35},
        "track": {"every": 10, "names": ["ground", "mix[4]", "rod", "r", "r/tip"]},
    },
}


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    solid = inertial() + collision('<mesh filename="link.obj" scale="0.5 0.5 0.5"/>')
    robot = urdf(
        link("a", solid),
        link("b", solid),
        link("tip", ""),
        joint("j", "revolute", "a", "b", LIMIT + '<origin xyz="1 0 0"/>'),
        joint("k", "fixed", "b", "tip", '<origin xyz="0 1 0"/>'),
    )
    for name, text in {"t.obj": TETRAHEDRON, "link.obj": TETRAHEDRON, "h.csv": "0,0\n0,0.1\n", "r.urdf": robot}.items():
        (folder / name).write_text(text)
    write_scene(folder, BASE, **SECTIONS)
    return folder


def test_stopping_anywhere_changes_no_byte(tumble, tmp_path, project, backend):
    run = ("run", project / "s.yaml", "--backend", backend, "--threads", "1")
    tumble(*run, "--output", "whole")
    for steps in (0, 35, 53, 90):
        tumble(*run, "--output", "pieces", "--resume", *settings(f"time.steps={steps}"))
    assert_same_files(contents(tmp_path / "pieces"), contents(tmp_path / "whole"))
    assert {"joints.csv", "track.csv", "contacts/000000070.csv"} < set(contents(tmp_path / "whole"))


@pytest.mark.parametrize("name", ["r.urdf", "link.obj", "t.obj", "h.csv"])
def test_a_project_may_move_but_its_files_may_not_change(tumble, tmp_path, project, name):
    tumble("run", project / "s.yaml", "--backend", "cpu", *settings("time.steps=1"))
    moved = shutil.move(project, tmp_path / "moved")
    resume = ("run", moved / "s.yaml", "--backend", "cpu", "--resume", *settings("time.steps=2"))
    tumble(*resume)
    (moved / name).write_text((moved / name).read_text() + "\n")
    assert "does not hold what the run started from" in tumble(*resume, status=2).stderr


def test_a_scene_that_reads_no_file_resumes(tumble, tmp_path):
    write_scene(tmp_path, BASE, bodies=[ball()], output={"log": {"every": 1}})
    for output, steps in (("whole", 5), ("pieces", 2), ("pieces", 5)):
        tumble("run", "s.yaml", "--backend", "cpu", "--output", output, "--resume", *settings(f"time.steps={steps}"))
    assert_same_files(contents(tmp_path / "pieces"), contents(tmp_path / "whole"))
