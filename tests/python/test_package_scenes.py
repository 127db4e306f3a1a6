"""Worlds made from scenes: events, pours, results and notices."""

import json
import logging
import math

import numpy as np
import pytest
from conftest import Command
from runs import contents

tumble = pytest.importorskip("tumble", reason="`make test` installs the package")

# It coasts for a second, and then falls for one.
FALL = {
    "time": {"step": 0.01, "end": 2},
    "particles": [{"name": "dot", "list": [{"position": [0, 0, 0], "velocity": [1, 0, 0], "mass": 1}]}],
    "bodies": [{"name": "ball", "shape": {"sphere": 0.5}, "mass": 1, "position": [0, 5, 0]}],
    "gravity": {"uniform": [0, 0, 0]},
    "events": [{"at": 1, "set": "gravity.uniform", "to": [0, 0, -10]}],
    "output": {"snapshots": {"every": 50, "format": "csv"}},
}
FALLEN = np.array([[2, 0, -5], [0, 5, -5]])
SAND = {"materials": {"sand": {"density": 1000, "young": 1e5, "poisson": 0.3, "restitution": 0.5, "friction": 0.5}}}


def falling(**options):
    return tumble.World.from_dict(FALL, backend="cpu", **options)


def test_events_act_across_steps_and_saves(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    world = falling()
    world.step(70)
    world.save("world.h5")
    restored, plain = (tumble.World.load("world.h5", with_scene=flag, backend="cpu") for flag in (True, False))
    for each in (world, restored, plain):
        each.run(until=2 if each is plain else None)
    assert world.positions == pytest.approx(FALLEN, abs=0.01)
    assert np.array_equal(restored.positions, world.positions)
    assert plain.positions == pytest.approx(FALLEN * [1, 1, 0])
    assert [file.name for file in tmp_path.iterdir()] == ["world.h5"]


def test_a_pour_gives_its_mass_beside_added_grains():
    pour = {"shape": {"box": [1, 1, 0.2]}, "mass_rate": 10, "until": 0.2}
    sand = {"name": "sand", "material": "sand", "radius": 0.02, "pour": pour}
    scene = {"time": {"end": 0.3}, "gravity": {"uniform": [0, 0, -10]}, "grains": [sand], **SAND}
    world = tumble.World.from_dict(scene, backend="cpu")
    world.add_grains([[0, 0, 0]], 0.05, material="sand", fixed=True, group="stone")
    world.run()
    assert world.masses[world.groups == "sand"].sum() == pytest.approx(2, abs=4000 / 3 * math.pi * 0.02**3)


def test_results_are_the_commands_even_when_stopped_and_resumed(tmp_path):
    (tmp_path / "fall.json").write_text(json.dumps(FALL))
    Command(tmp_path)("run", "fall.json", "--backend", "cpu")

    def stop(done, total):
        if done >= 100:
            raise ZeroDivisionError

    world = tumble.World.from_file(tmp_path / "fall.json", backend="cpu")
    with pytest.raises(ZeroDivisionError):
        world.run(tmp_path / "own", progress=stop)
    assert world.steps_taken == tumble.World.load(tmp_path / "own/checkpoint.h5", backend="cpu").steps_taken == 100
    with pytest.raises(tumble.InputError, match="earlier results"):
        falling().run(tmp_path / "own")
    world = falling()
    world.run(tmp_path / "own", resume=True)
    assert contents(tmp_path / "own") == contents(tmp_path / "fall.out")
    end = tumble.read(tmp_path / "own/snapshots/000000200.csv")
    for name in ("ids", "groups", "positions", "velocities", "masses"):
        assert np.array_equal(getattr(end, name), getattr(world, name))


def test_results_start_from_the_state_that_was_set(tmp_path):
    falling().run(tmp_path)
    world = falling()
    world.velocities = [[0, 0, 0], [0, 0, 1]]
    world.run(tmp_path, overwrite=True)
    end = tumble.read(tmp_path / "snapshots/000000200.csv")
    assert end.positions == pytest.approx(np.array([[0, 0, -5], [0, 5, -3]]), abs=0.01)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda world: world.step(), "at step 1"),
        (lambda world: world.add_particles([[1, 1, 1]], group="own"), '"own" is not the scene'),
        (lambda world: world.body("ball").remove(), "bodies and joints"),
    ],
)
def test_results_are_refused_for_a_world_that_has_left_its_scene(change, message, tmp_path):
    world = falling()
    change(world)
    with pytest.raises(tumble.InputError, match=message):
        world.run(tmp_path / "out")
    assert not (tmp_path / "out").exists()
    world.run()
    assert world.time == 2


def test_a_dictionary_takes_numpy_paths_and_any_text(tmp_path):
    (tmp_path / "dots.csv").write_text("x,y,z\n1,2,3\n")
    name = 'ü😀: "a" #b'
    scene = {
        "time": {"step": np.float32(0.5), "steps": np.int64(1)},
        "gravity": {"uniform": np.array([0, 0, -1e-7])},
        "particles": ({"name": name, "file": tmp_path / "dots.csv"},),
        "bodies": [{"name": "gate", "shape": {"plane": (0, 0, 1)}, "material": "sand", "active": [1, math.inf]}],
        "grains": [{"name": "one", "material": "sand", "radius": 1e3, "list": [{"position": [0, 0, 1e4]}]}],
    }
    world = tumble.World.from_dict(scene | SAND, settings={"time.steps": 4}, precision="double", backend="cpu")
    world.run()
    assert (world.groups[0], world.time, world.precision) == (name, 2, "double")
    assert world.positions[0] == pytest.approx([1, 2, 3 - 2e-7], abs=1e-12)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"tiem": 1}, "tiem.*time"),
        ({"gravity": {"uniform": [0, math.nan, 0]}}, r"gravity\.uniform.*finite"),
        ({"seed": {1}}, r"scene\.seed is of the type set"),
    ],
)
def test_a_bad_dictionary_is_refused_by_key(change, message):
    with pytest.raises(tumble.InputError, match=message):
        tumble.World.from_dict(FALL | change, backend="cpu")


def test_notices_become_warnings_and_log_records(caplog):
    grains = [{"name": "sand", "material": "sand", "radius": 0.1, "list": [{"position": [x, 0, 0]} for x in (0, 5)]}]
    domain = {"min": [-1, -1, -1], "max": [1, 1, 1], "outside": "remove"}
    with caplog.at_level(logging.INFO, "tumble"), pytest.warns(tumble.SceneWarning, match="removed 1 grain") as caught:
        tumble.World.from_dict({"time": {"end": 1}, "grains": grains, "domain": domain, **SAND}, backend="cpu")
    assert caught[0].filename == __file__
    assert "chose a step" in caplog.text


def test_a_saved_world_opens_without_its_scenes_files(tmp_path):
    (tmp_path / "pair.csv").write_text("x,y,z,r\n0,0,0,1\n1,0,0,1\n")
    grains = [{"name": "sand", "material": "sand", "clump": "pair.csv", "list": [{"position": [1, 2, 3]}]}]
    world = tumble.World.from_dict({"time": {"end": 1}, "grains": grains, **SAND}, folder=tmp_path, backend="cpu")
    world.save(tmp_path / "world.h5")
    (tmp_path / "pair.csv").unlink()
    with pytest.raises(tumble.InputError, match="pair.csv.*with_scene=False"):
        tumble.World.load(tmp_path / "world.h5", backend="cpu")
    assert tumble.World.load(tmp_path / "world.h5", with_scene=False, backend="cpu").positions.tolist() == [[1, 2, 3]]
