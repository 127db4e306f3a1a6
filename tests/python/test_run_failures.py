"""Refused scenes, earlier results, and runs that fail part way."""

import resource

import pytest
from runs import CLUSTER, CPU, KEPLER, assert_same_files, column, contents, settings, write_scene

TWO_AT_ONE_POINT = "particles.planet.list=[{position: [1, 1, 1], mass: 1}, {position: [1, 1, 1], mass: 1}]"


@pytest.mark.parametrize("command", ["run", "check"])
@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (["gravity.unifrom=[0,0,1]"], "nearest known one is 'uniform'"),
        (["particles=[{name: a, file: absent.csv}]"], "absent.csv"),
        (["particles=[{name: a, file: nan.csv}]"], "nan.csv: line 3"),
        (["particles=[{name: a, file: good.csv, types: [4]}]"], "no particles of those types"),
        (["particles=[{name: a, file: good.csv, tile: [2, 1, 1]}]"], "no box size"),
        (["particles=[{name: a, file: good.csv}]", "gravity.mutual.softening=file"], "holds no softenings"),
        (["particles.planet.units.length=1e308", "particles.planet.position=[1.7e308, 0, 0]"], "particles.planet"),
        ([TWO_AT_ONE_POINT, "gravity.mutual.G=1"], "softening"),
    ],
)
def test_a_refused_scene_leaves_no_folder(tumble, tmp_path, command, changes, words):
    write_scene(tmp_path, KEPLER)
    (tmp_path / "good.csv").write_text("x,y,z\n1,2,3\n")
    (tmp_path / "nan.csv").write_text("x,y,z\n1,2,3\n1,nan,3\n")
    assert words in tumble(command, "s.yaml", *CPU, *settings(*changes), status=2).stderr
    assert not (tmp_path / "s.out").exists()


@pytest.mark.parametrize("command", ["run", "check"])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            """gravity: {mutual: {G: 1}}
particles:
  - {name: cloud, generate: {model: plummer, count: 37}}
  - name: pair
    list:
      - {position: [9, 0, 0], mass: 1}
      - {position: [1, 1, 1], mass: 1}
      - {position: [1, 1, 1], mass: 1}""",
            "s.yaml: line 8: particles.pair.list.1: particle 38 ",
        ),
        (
            """gravity: {fields: [{model: point_mass, mass: 1, position: [1, 2, 3]}]}
particles:
  - {name: far, list: [{position: [9, 0, 0]}]}
  - {name: read, file: misspelt.csv}""",
            "s.yaml: line 5: particles.read: the acceleration of particle 2 ",
        ),
        (
            """particles: [{name: read, file: misspelt.csv}]
gravity: {mutual: {G: 1}}""",
            "s.yaml: line 3: gravity.mutual: has no effect, since nothing has mass",
        ),
    ],
)
def test_a_start_that_cannot_be_simulated_names_its_line(tumble, tmp_path, command, text, words):
    (tmp_path / "s.yaml").write_text("time: {step: 1, steps: 1}\n" + text)
    (tmp_path / "misspelt.csv").write_text("x,y,z,mas\n4,5,6,1\n1,2,3,1\n")
    assert words in tumble(command, "s.yaml", *CPU, status=2).stderr


def test_a_start_that_the_format_cannot_hold_leaves_no_folder(tumble, tmp_path):
    write_scene(tmp_path, KEPLER)
    changes = settings("particles.planet.units.mass=1e50", "output.snapshots.format=tipsy")
    assert "000000000.tipsy" in tumble("run", "s.yaml", *CPU, *changes, status=2).stderr
    assert not (tmp_path / "s.out").exists()


def test_earlier_results_need_overwrite_which_spares_other_files(tumble, tmp_path):
    write_scene(tmp_path, CLUSTER)
    write_scene(tmp_path, KEPLER, "kepler.yaml")
    tumble("run", "s.yaml", *CPU)
    mine = dict.fromkeys(("notes.txt", "snapshots/000000007.png", "snapshots/best.vtkhdf"), b"mine")
    for name, text in mine.items():
        (tmp_path / "s.out" / name).write_bytes(text)
    before = contents(tmp_path / "s.out")

    assert "--overwrite" in tumble("run", "s.yaml", *CPU, status=2).stderr
    tumble("run", "s.yaml", *CPU, "--overwrite", "--set", "particles=[{name: a, file: absent.csv}]", status=2)
    assert_same_files(contents(tmp_path / "s.out"), before)

    tumble("run", "kepler.yaml", *CPU, "--output", "s.out", "--overwrite")
    tumble("run", "kepler.yaml", *CPU)
    assert contents(tmp_path / "s.out") == {**contents(tmp_path / "kepler.out"), **mine}


def test_overwrite_never_deletes_the_run_s_own_inputs(tumble, tmp_path):
    write_scene(tmp_path, KEPLER, "scene.yaml")
    tumble("run", "scene.yaml", *CPU)
    before = contents(tmp_path)
    assert "not written by a run" in tumble("run", "scene.yaml", *CPU, "--output", ".", "--overwrite", status=2).stderr
    from_last = "particles=[{name: a, file: scene.out/snapshots/000001000.csv}]"
    assert "would replace" in tumble("run", "scene.yaml", *CPU, "--set", from_last, "--overwrite", status=2).stderr
    assert_same_files(contents(tmp_path), before)


def test_going_non_finite_keeps_outputs_and_checkpoint(tumble, tmp_path, backend):
    scene = {
        "precision": "double",
        "time": {"step": 4, "steps": 20},
        "particles": KEPLER["particles"],
        "events": [{"at": 40, "set": "gravity.uniform", "to": [1e308, 0, 0]}],
        "output": {"log": {"every": 5}, "snapshots": {"every": 5, "format": "csv"}, "checkpoint": {"minutes": 0}},
    }
    write_scene(tmp_path, scene)
    message = tumble("run", "s.yaml", "--backend", backend, status=1).stderr
    assert "step 11" in message and " 0 " in message
    assert column(tmp_path / "s.out/log.csv", "step") == [0, 5, 10]
    assert column(tmp_path / "s.out/snapshots/000000010.csv", "y") == [80]
    summary = tumble("run", "s.yaml", "--backend", backend, "--resume", "--set", "time.steps=10").stdout
    assert "resuming at step 10" in summary


@pytest.mark.parametrize(
    ("limit", "output", "name"),
    [
        (100, "{}", "scene.yaml"),
        (2000, "{log: {every: 1}}", "log.csv"),
        (2000, "{snapshots: {format: csv}}", "000000000.csv"),
        (4000, "{snapshots: {}}", "000000000.vtkhdf"),
        (4000, "{log: {every: 20}}", "checkpoint.h5"),
    ],
)
def test_a_full_disk_names_the_file_and_can_be_resumed(tumble, tmp_path, limit, output, name):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    write_scene(tmp_path, CLUSTER)
    run = ("run", "s.yaml", *CPU, "--set", f"output={output}")
    message = tumble(*run, status=1, preexec_fn=limit_files).stderr
    assert f"{name}: File too large" in message
    left = contents(tmp_path / "s.out")
    assert set(left) <= {"scene.yaml", "log.csv"} and all(text.endswith(b"\n") for text in left.values())
    tumble(*run, "--resume")
    tumble(*run, "--output", "whole")
    assert_same_files(contents(tmp_path / "s.out"), contents(tmp_path / "whole"))


def test_too_little_memory_is_refused_at_once(tumble, tmp_path):
    (cpu,) = (device for device in tumble.json("devices") if device["backend"] == "cpu")
    if cpu["memory_bytes"] > 56e9:
        pytest.skip("a billion positions, velocities and masses might fit")
    write_scene(tmp_path, CLUSTER)
    message = tumble("run", "s.yaml", *CPU, "--set", "particles.stars.generate.count=1e9", status=1).stderr
    assert "too little memory" in message
    assert not (tmp_path / "s.out").exists()


def test_an_end_within_half_a_step_is_warned_of(tumble, tmp_path):
    write_scene(tmp_path, KEPLER)
    assert "no step will be taken" in tumble("run", "s.yaml", *CPU, "--set", "time.end=4e-4").stderr
