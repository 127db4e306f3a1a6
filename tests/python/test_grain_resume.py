"""Resuming a run with pours, removal, moving walls, probes and a track leaves the bytes of an unbroken one."""

import shutil

import pytest
from grain_runs import BASE, DOWN, DUMBBELL, ONE_THREAD, read_table
from runs import assert_same_files, contents, log_rows_written, settings, wait_for, write_scene

REGION = {"box": [0.5, 0.5, 0.3]}
BUSY = {
    **BASE,
    "time": {"step": 2e-4, "steps": 1500},
    "gravity": DOWN,
    "domain": {"min": [-0.4, -0.3, -0.15], "max": [0.4, 0.3, 2], "periodic": ["y"], "outside": "remove"},
    "grains": [
        {
            "name": "stream",
            "radius": {"min": 0.04, "max": 0.05},
            "pour": {"shape": REGION, "mass_rate": 100, "from": 0.01, "every": 70, "velocity_dispersion": 0.3},
            "position": [0, 0, 0.4],
            "velocity": [0, 0, -2],
        },
        {"name": "clumps", "clump": "clump.csv", "fill": {"shape": REGION, "count": 6}, "position": [0, 0, 0.15]},
    ],
    "bodies": [
        {"name": "sheet", "shape": {"mesh": {"file": "sheet.obj"}}, "motion": "driven", "active": [0, 0.12]},
        {"name": "ram", "shape": {"sphere": 0.1}, "path": "path.csv"},
    ],
    "damping": {"linear": 0.5, "groups": ["stream"]},
    "events": [
        {"at": 0.05, "set": "bodies.sheet.spin", "to": [0, 0, 3], "over": 0.01},
        {"at": 0.1, "set": "materials.default.friction", "to": 0.1},
    ],
    "output": {
        "log": {"every": 50},
        "snapshots": {"every": 300, "fields": ["stress"]},
        "contacts": {"every": 400},
        "track": {"every": 110},
        "probes": [
            {"name": "down", "type": "flow", "normal": [0, 0, -1], "every": 130},
            {"name": "all", "type": "region", "every": 170},
        ],
    },
}


@pytest.fixture(autouse=True)
def project(tmp_path):
    write_scene(tmp_path, BUSY)
    (tmp_path / "clump.csv").write_text(DUMBBELL)
    (tmp_path / "sheet.obj").write_text("v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n")
    (tmp_path / "path.csv").write_text("time,x,y,z\n0,-0.5,0,0.1\n1,1,0,0.1\n")


def test_extending_equals_a_longer_run(tumble, tmp_path, backend):
    run = ("run", "s.yaml", "--backend", backend, "--threads", "1")
    for steps in (0, 317, 800, 1100, 1500):
        tumble(*run, "--resume", "--set", f"time.steps={steps}")
    tumble(*run, "--output", "whole")
    assert_same_files(contents(tmp_path / "s.out"), contents(tmp_path / "whole"))
    tumble("convert", "whole/snapshots/000001500.vtkhdf", "last.csv")
    ids = read_table(tmp_path / "last.csv")["id"]
    assert 10 < len(ids) < ids.max() - 1, "grains should have been poured and removed"


def test_a_chosen_step_is_chosen_again(tumble):
    for steps in (5, 9):
        summary = tumble("run", "s.yaml", *ONE_THREAD, "--resume", "--set", f"time={{steps: {steps}}}").stdout
    assert "resuming at step 5" in summary


def test_kill_at_any_moment(tumble, tmp_path):
    run = ("run", "s.yaml", *ONE_THREAD, "--resume", *settings("output.checkpoint.minutes=0.0002"))
    tumble(*run, "--output", "whole")
    for row in (1, 7, 13, 22):
        process = tumble.start(*run)
        wait_for(lambda row=row: log_rows_written(tmp_path / "s.out") >= row, process)
        process.kill()
        process.communicate()
    tumble(*run)
    assert_same_files(contents(tmp_path / "s.out"), contents(tmp_path / "whole"))


def test_outputs_change_no_bit_of_the_motion(tumble, tmp_path):
    tumble("run", "s.yaml", *ONE_THREAD)
    bare = settings("output={snapshots: {every: 9999, fields: [stress]}, log: {every: 9999}}")
    tumble("run", "s.out/scene.yaml", *ONE_THREAD, "--output", "bare", *bare)
    last = "snapshots/000001500.vtkhdf"
    assert contents(tmp_path / "bare")[last] == contents(tmp_path / "s.out")[last]


def test_a_project_may_move_but_its_files_may_not_change(tumble, tmp_path):
    tumble("run", "s.yaml", *ONE_THREAD, "--set", "time.steps=5")
    (tmp_path / "moved").mkdir()
    for name in ("s.yaml", "clump.csv", "sheet.obj", "path.csv"):
        shutil.move(tmp_path / name, tmp_path / "moved")
    resume = ("run", "moved/s.yaml", *ONE_THREAD, "--resume", "--set", "time.steps=9")
    assert "resuming at step 5" in tumble(*resume).stdout
    (tmp_path / "moved/path.csv").write_text("time,x,y,z\n0,0,0,9\n")
    assert "bodies.ram.path" in tumble(*resume, status=2).stderr


def test_overwriting_deletes_only_results(tumble, tmp_path):
    tumble("run", "s.yaml", *ONE_THREAD, "--set", "time.steps=0")
    (tmp_path / "s.out/probes/mine.csv").write_text("notes")
    tumble("run", "s.yaml", *ONE_THREAD, "--overwrite", *settings("time.steps=0", "output={}"))
    left = ["checkpoint.h5", "log.csv", "probes/mine.csv", "report.html", "scene.yaml"]
    assert list(contents(tmp_path / "s.out")) == left
