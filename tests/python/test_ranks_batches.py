"""A batch that is split by world gives what one device gives."""

import h5py
import numpy as np
import pytest
from runs import assert_same_files, contents, settings, write_scene
from test_ranks import FLOOR, GALAXY, ROVER, SLOPE, ranks

GATE = {"name": "gate", "type": "flow", "normal": [1, 0, 0], "position": [0, 0, 0], "every": 20}
MIDDLE = {"name": "middle", "type": "region", "shape": {"box": [0.2, 0.2, 0.2]}, "every": 40}
ROVERS = {
    **ROVER,
    "worlds": 5,
    "time": {"step": 1e-4, "steps": 80},
    "output": {**ROVER["output"], "contacts": {"every": 80}, "probes": [GATE, MIDDLE]},
}
STACKS = {
    "worlds": 7,
    "time": {"step": 0.01, "steps": 80},
    "gravity": {"uniform": [1, 0, -9.81]},
    "materials": {"default": {"friction": 0.5, "density": 1}},
    "bodies": [
        FLOOR,
        {
            "name": "box",
            "shape": {"box": [1, 1, 1]},
            "position": [0, 0, 0.5],
            "repeat": {"count": [1, 1, 3], "spacing": [0, 0, 1.01]},
        },
    ],
    "events": [{"at": 0.5, "set": "bodies.box.velocity", "to": [0, 2, 0]}],
    "output": {"track": {"every": 20}, "snapshots": {"every": 40}, "contacts": {"every": 80}},
}
STARS = {"name": "stars", "generate": {"model": "plummer", "count": 101}}
GALAXIES = {**GALAXY, "worlds": 3, "time": {"step": 0.01, "steps": 80}, "particles": [STARS]}


def assert_same_outputs(got, expected):
    """A checkpoint has the first energy, which is added up in another order."""
    files = [contents(folder) for folder in (got, expected)]
    for each in files:
        del each["checkpoint.h5"], each["report.html"]
    assert_same_files(*files)


@pytest.mark.parametrize("scene", [ROVERS, STACKS, GALAXIES], ids=["rovers", "stacks", "galaxies"])
def test_a_batch_keeps_every_bit_through_restarts_on_other_counts(tumble, tmp_path, scene, usable_backends):
    write_scene(tmp_path, scene)
    for backend in usable_backends - {"opencl"}:
        tumble("run", "s.yaml", *ranks(1, backend), "--output", f"{backend}_one")
        for count, steps, shards in ((3, 17, "always"), (1, 33, "auto"), (2, 62, "never"), (3, 80, "always")):
            options = "--resume", "--shards", shards, "--output", backend, *settings(f"time.steps={steps}")
            summary = tumble("run", "s.yaml", *ranks(count, backend), *options).stdout
        for shard in (tmp_path / backend).glob("*.shards/*"):
            shard.unlink()
        assert_same_outputs(tmp_path / backend, tmp_path / f"{backend}_one")
        assert "ranks    3" in summary


@pytest.mark.filterwarnings("ignore:.*overlap")
def test_worlds_that_differ_stay_apart(tumble, tmp_path):
    package = pytest.importorskip("tumble", reason="`make test` installs the package")
    write_scene(tmp_path, ROVERS, time={"step": 1e-4, "steps": 10})
    for name, counts in (("one", (1, 1)), ("split", (3, 2))):
        world = package.World.from_file(tmp_path / "s.yaml", backend="cpu", threads=1)
        for index in range(5):
            world.set_gravity([10 * index, 0, -50], world_index=index)
        world.run(tmp_path / name)
        for count, steps in zip(counts, (45, 80), strict=True):
            tumble("run", "s.yaml", *ranks(count), "--resume", "--output", name, *settings(f"time.steps={steps}"))
    assert_same_outputs(tmp_path / "split", tmp_path / "one")
    with h5py.File(tmp_path / "split/checkpoint.h5") as checkpoint:
        assert len({world.tobytes() for world in np.split(checkpoint["particles/position"][:], 5)}) == 5


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        ({**STACKS, "worlds": 2}, "2 worlds are too few for 3 ranks"),
        ({**SLOPE, "worlds": 3}, "a batch with a pour runs on one device only"),
        ({**STACKS, "output": {"pictures": {"every": 10, "world": 2}}}, "their `world` must be below 2"),
    ],
)
def test_what_cannot_be_split_is_refused_before_anything_is_written(tumble, tmp_path, scene, cause):
    write_scene(tmp_path, scene)
    assert cause in tumble("run", "s.yaml", *ranks(3), status=2).stderr and not (tmp_path / "s.out").exists()
