"""Runs in which a rank has nothing, or ranks differ in what they have to save."""

import pytest
from runs import column, settings, write_scene
from test_ranks import FLOOR, GALAXY, STUFF, ranks, table
from test_ranks_batches import GALAXIES, STACKS, assert_same_outputs

OUTPUT = {"log": {"every": 4}, "snapshots": {"every": 4, "format": "csv"}}
CELL = {"min": [-1, -1, -1], "max": [1, 1, 1], "outside": "remove"}


def run_in_legs(tumble, name, *legs):
    for count, steps in legs:
        tumble("run", "s.yaml", *ranks(count), "--resume", "--output", name, *settings(f"time.steps={steps}"))


def leaving_at(steps):
    return [{"position": [0.5, 0.1 * step, 0], "velocity": [0.5 / (step - 0.5) / 1e-4, 0, 0]} for step in steps]


@pytest.mark.parametrize("count", [1, 3])
def test_particles_leave_where_no_grain_is_left(tumble, tmp_path, count):
    outside = {"position": [2, 0, 0]}
    scene = {
        "time": {"step": 1e-4, "steps": 12},
        "domain": CELL,
        "materials": {"default": STUFF},
        "particles": [{"name": "dust", "list": [outside, *leaving_at([7, 9])]}],
        "grains": [{"name": "last", "radius": 0.01, "list": leaving_at([2])}],
        "output": OUTPUT,
    }
    write_scene(tmp_path, scene)
    run_in_legs(tumble, "one", (1, 12))
    run_in_legs(tumble, "legs", (count, 4), (count, 12))
    assert list(column(tmp_path / "legs/log.csv", "count")) == [3, 2, 1, 0]
    assert (tmp_path / "legs/snapshots/000000008.csv").read_text() == (
        tmp_path / "one/snapshots/000000008.csv"
    ).read_text()


def test_a_probe_of_particles_keeps_its_rows_through_a_restart(tumble, tmp_path):
    probe = {"name": "crowd", "type": "clusters", "gap": 0.1, "every": 2}
    write_scene(tmp_path, GALAXY, output={**OUTPUT, "probes": [probe]})
    run_in_legs(tumble, "legs", (2, 3), (1, 6))
    assert list(column(tmp_path / "legs/probes/crowd.csv", "step")) == [0, 2, 4, 6]


def test_a_batch_that_resumes_in_slices_still_survives_blow_ups(tumble, tmp_path):
    jolts = [{"at": at, "set": "gravity.uniform", "to": [0, 0, z]} for at, z in ((0.04, 1e308), (0.06, -9.81))]
    write_scene(tmp_path, STACKS, events=jolts, output=OUTPUT)
    run_in_legs(tumble, "one", (1, 8))
    run_in_legs(tumble, "legs", (2, 2), (3, 8))
    assert_same_outputs(tmp_path / "legs", tmp_path / "one")
    assert column(tmp_path / "legs/log.csv", "blow_ups")[-1] > 0


def test_a_slice_draws_its_particles_as_brightly_as_one_device(tumble, tmp_path):
    write_scene(tmp_path, GALAXIES, output={"pictures": {"every": 1, "size": [48, 48], "samples": 1}})
    run_in_legs(tumble, "one", (1, 0))
    run_in_legs(tumble, "split", (3, 0))
    assert_same_outputs(tmp_path / "split", tmp_path / "one")


def test_slices_save_held_pulls_when_only_one_has_just_lost_a_particle(tumble, tmp_path):
    package = pytest.importorskip("tumble", reason="`make test` installs the package")
    stars = [{"position": [x, 0, 0], "mass": 1} for x in (-0.5, 0, 0.5)]
    scene = {
        "worlds": 2,
        "time": {"step": 0.1, "steps": 0},
        "domain": CELL,
        "gravity": {"mutual": {"G": 0.01, "every": 4}},
        "particles": [{"name": "stars", "list": stars}],
        "output": {**OUTPUT, "log": {"every": 1}},
    }
    write_scene(tmp_path, scene)
    for name, legs in (("unbroken", [(2, 8)]), ("legs", [(2, 5), (2, 8)])):
        world = package.World.from_file(tmp_path / "s.yaml", backend="cpu", threads=1)
        world.set_gravity([5, 0, 0], world_index=1)
        world.run(tmp_path / name)
        run_in_legs(tumble, name, *legs)
    assert list(column(tmp_path / "legs/log.csv", "count"))[8:12] == [3, 3, 3, 2]
    assert_same_outputs(tmp_path / "legs", tmp_path / "unbroken")


def test_a_body_that_is_flung_away_hides_no_floor_from_the_others(tumble, tmp_path):
    ball = {"shape": {"sphere": 0.5}, "position": [0, 0, 1], "velocity": [0, 0, -10]}
    scene = {
        "time": {"step": 0.01, "steps": 12},
        "materials": {"default": {"density": 1}},
        "bodies": [FLOOR, {**ball, "name": "flung", "position": [0, 0, 1e40]}, {**ball, "name": "ball"}],
        "output": OUTPUT,
    }
    write_scene(tmp_path, scene)
    run_in_legs(tumble, "one", (1, 12))
    assert table(tmp_path / "one/snapshots/000000012.csv")[-1, 2] == pytest.approx(0.5, abs=0.02)
