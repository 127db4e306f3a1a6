"""Outputs and checkpoints that several ranks make, in one file or in shards, hold what one device's do."""

import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import h5py
import numpy as np
import pytest
from conftest import COMMAND, Command
from PIL import Image
from runs import CPU, assert_same_files, contents, settings, write_scene
from test_ranks import PAIR, ROVER, RUBBLE, SLOPE, finish, last_snapshot, mpirun, ranks  # noqa: F401
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOHDF import vtkHDFReader

Launcher = Callable[..., subprocess.Popen[str]]

SHARDS = ("--shards", "always")
FIELDS = ["acceleration", "potential", "coordination", "stress"]

# Ids have gaps, as grains have left, and the bodies' rows follow the last rank's.
SPILL = {
    **SLOPE,
    "domain": {**SLOPE["domain"], "periodic": ["y"]},
    "bodies": [*SLOPE["bodies"], {"name": "ball", "shape": {"sphere": 0.03}, "position": [0, 0, 0.1]}],
    "output": {**SLOPE["output"], "snapshots": {"every": 150, "fields": FIELDS}},
}


def datasets(path: Path) -> dict[str, np.ndarray]:
    """But for the run's state, which has the length of the log."""
    found = {}
    with h5py.File(path) as file:
        file.visititems(lambda name, item: found.update({name: item[()]}) if isinstance(item, h5py.Dataset) else None)
    return {name: values for name, values in found.items() if not name.startswith("attachments")}


def assert_same_datasets(got: Path, expected: Path) -> None:
    np.testing.assert_equal(datasets(got), datasets(expected))


def shards_of(path: Path) -> list[Path]:
    return sorted(path.with_name(f"{path.name}.shards").glob("*"))


def text_results(folder: Path) -> dict[str, bytes]:
    return {name: text for name, text in contents(folder).items() if name.endswith(".csv") and name != "log.csv"}


@pytest.fixture(scope="module")
def spill(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A folder with the scene, its run on one device, and most of it in three shards."""
    folder = tmp_path_factory.mktemp("spill")
    write_scene(folder, SPILL)
    Command(folder)("run", "s.yaml", *ranks(1), "--output", "one")
    Command(folder)("run", "s.yaml", *ranks(3), *SHARDS, *settings("time.steps=290"))
    return folder


@pytest.fixture
def stopped(spill: Path, tmp_path: Path) -> Path:
    shutil.copy(spill / "s.yaml", tmp_path)
    return Path(shutil.copytree(spill / "s.out", tmp_path / "s.out"))


@pytest.mark.parametrize(("count", "shards"), [(1, 0), (4, 4)])
def test_shards_resume_on_any_count_and_the_old_ones_go(
    tumble: Command, spill: Path, stopped: Path, count: int, shards: int
) -> None:
    tumble("run", "s.yaml", *ranks(count), *SHARDS, "--resume")
    one, last = spill / "one", "snapshots/000000300.vtkhdf"
    ids = datasets(one / "checkpoint.h5")["particles/id"]
    assert ids[-1] > len(ids) + 10
    assert_same_files(text_results(stopped), text_results(one))
    for name in ("checkpoint.h5", last):
        assert_same_datasets(stopped / name, one / name)
        assert len(shards_of(stopped / name)) == shards
    assert shards or (stopped / last).read_bytes() == (one / last).read_bytes()
    assert not list(stopped.glob("snapshots/000000290*"))
    assert (stopped / "snapshots.vtkhdf.series").read_bytes() == (one / "snapshots.vtkhdf.series").read_bytes()


def test_vtk_and_tumble_read_a_snapshot_in_shards(tumble: Command, tmp_path: Path, spill: Path) -> None:
    read = []
    for run in ("one", "s.out"):
        path = spill / run / "snapshots/000000150.vtkhdf"
        reader = vtkHDFReader()
        reader.SetFileName(str(path))
        reader.Update()
        grid = reader.GetOutput()
        arrays = [grid.GetPoints().GetData(), grid.GetCells().GetOffsetsArray(), grid.GetPointData().GetArray("sxx")]
        tumble("convert", path, f"{run}.csv")
        read.append([*map(vtk_to_numpy, arrays), (tmp_path / f"{run}.csv").read_bytes()])
    assert len(shards_of(path)) == 3 and read[0][2].any()
    np.testing.assert_equal(*read)


def zero_the_masses(shard: Path) -> None:
    with h5py.File(shard, "r+") as file:
        file["particles/mass"][:] = 0


def flip_a_position(shard: Path) -> None:
    with h5py.File(shard) as file:
        (name,) = (name for name in ("particles/position", "VTKHDF/Points") if name in file)
        place = file[name].id.get_chunk_info(0).byte_offset
    content = bytearray(shard.read_bytes())
    content[place] ^= 1
    shard.write_bytes(content)


HARMS = {
    "No such file": Path.unlink,
    "is not the shard": lambda shard: shutil.copy(min(shard.parent.iterdir()), shard),
    "cut short": lambda shard: shard.write_bytes(shard.read_bytes()[:-100]),
    "damaged": flip_a_position,
}


@pytest.mark.parametrize("cause", HARMS)
def test_a_harmed_shard_is_named_and_nothing_is_lost(tumble: Command, stopped: Path, cause: str) -> None:
    snapshot = stopped / "snapshots/000000150.vtkhdf"
    resumes = [("run", "s.yaml", *ranks(count), "--resume") for count in (1, 2)]
    for index, commands in ((snapshot, [("info", snapshot)]), (stopped / "checkpoint.h5", resumes)):
        shard = shards_of(index)[2]
        HARMS[cause](shard)
        before = contents(stopped)
        for command in commands:
            (line,) = tumble(*command, status=2).stderr.splitlines()
            assert shard.name in line and cause in line
        assert_same_files(contents(stopped), before)


def test_other_programs_read_a_missing_shard_as_nan(stopped: Path) -> None:
    shards_of(stopped / "checkpoint.h5")[0].unlink()
    assert np.isnan(datasets(stopped / "checkpoint.h5")["particles/mass"][[0, -1]]).tolist() == [True, False]


def test_an_edited_shard_fails_the_digest(tumble: Command, stopped: Path) -> None:
    zero_the_masses(shards_of(stopped / "checkpoint.h5")[1])
    assert "do not match their digest" in tumble("run", "s.yaml", *ranks(2), "--resume", status=2).stderr


def test_an_index_has_a_version_that_earlier_readers_refuse(spill: Path) -> None:
    with h5py.File(spill / "s.out/checkpoint.h5") as index, h5py.File(spill / "one/checkpoint.h5") as whole:
        assert (index.attrs["version"], whole.attrs["version"]) == (4, 3)


def test_a_checkpoint_that_is_not_finished_leaves_the_last_one_whole(
    tumble: Command, spill: Path, stopped: Path
) -> None:
    """The index is as it would be had the run been killed just before replacing it."""
    shutil.copytree(stopped, stopped.with_name("later"))
    tumble("run", "s.yaml", *ranks(3), *SHARDS, "--resume", "--output", "later", *settings("time.steps=291"))
    old, new = shards_of(stopped / "checkpoint.h5"), shards_of(stopped.with_name("later") / "checkpoint.h5")
    assert not {shard.name for shard in old} & {shard.name for shard in new}
    for shard in new:
        shutil.copy(shard, old[0].parent)
    old[0].with_name(f".001-{0:016}.h5.partial").touch()
    tumble("run", "s.yaml", *ranks(2), "--resume")
    assert_same_datasets(stopped / "checkpoint.h5", spill / "one/checkpoint.h5")
    assert not old[0].parent.exists()


def test_overwriting_deletes_shards_and_nothing_else(tumble: Command, stopped: Path) -> None:
    (stopped / "checkpoint.h5.shards/notes.txt").touch()
    tumble("run", "s.yaml", *CPU, "--overwrite", *settings("time.steps=0"))
    assert [path.name for path in stopped.rglob("*.shards/*")] == ["notes.txt"]
    assert not list(stopped.glob("snapshots/*.shards"))


def test_a_word_that_is_no_choice_of_shards_is_refused(tumble: Command) -> None:
    assert "auto, always or never, not 'yes'" in tumble("run", "s.yaml", "--shards", "yes", status=2).stderr


def test_many_windows_of_rows_make_the_same_file(tumble: Command, tmp_path: Path) -> None:
    stars = [{"name": "stars", "generate": {"model": "cold_sphere", "count": 35001}}]
    output = {"snapshots": {"every": 1}}
    write_scene(tmp_path, {"time": {"step": 1, "steps": 1}, "particles": stars, "output": output})
    for count in (1, 3):
        tumble("run", "s.yaml", *ranks(count), "--output", count)
    assert_same_files(contents(tmp_path / "3/snapshots"), contents(tmp_path / "1/snapshots"))
    assert_same_datasets(tmp_path / "3/checkpoint.h5", tmp_path / "1/checkpoint.h5")


def test_empty_ranks_write_empty_shards(tumble: Command, tmp_path: Path) -> None:
    write_scene(tmp_path, PAIR, output={"snapshots": {"every": 200, "fields": FIELDS}})
    tumble("run", "s.yaml", *ranks(1), "--output", "one")
    for count, steps in ((4, 95), (3, 200)):
        tumble("run", "s.yaml", *ranks(count), *SHARDS, "--resume", *settings(f"time.steps={steps}"))
    for name in ("checkpoint.h5", "snapshots/000000200.vtkhdf"):
        assert_same_datasets(tmp_path / "s.out" / name, tmp_path / "one" / name)


def test_held_pulls_and_clusters_come_from_the_parts(tumble: Command, tmp_path: Path) -> None:
    probes = [{"name": "piles", "type": "clusters", "every": 50}]
    write_scene(tmp_path, RUBBLE, output={**RUBBLE["output"], "probes": probes})
    tumble("run", "s.yaml", *ranks(1), "--output", "one")
    for count, steps in ((1, 20), (3, 63), (2, 100)):
        tumble("run", "s.yaml", *ranks(count), *SHARDS, "--resume", *settings(f"time.steps={steps}"))
    assert last_snapshot(tmp_path / "s.out") == pytest.approx(last_snapshot(tmp_path / "one"), rel=1e-9, abs=1e-9)
    got, expected = (
        np.loadtxt(tmp_path / run / "probes/piles.csv", delimiter=",", skiprows=1) for run in ("s.out", "one")
    )
    assert got == pytest.approx(expected, rel=1e-8, abs=1e-8)


@pytest.mark.parametrize("colour", ["speed", "stress"])
def test_pictures_and_a_wheels_probe_come_from_the_parts(tumble: Command, tmp_path: Path, colour: str) -> None:
    probes = [{"name": "back", "type": "wheel", "body": "back", "every": 5}]
    pictures = {"every": 10, "size": [48, 32], "colour": colour}
    write_scene(tmp_path, ROVER, time={"step": 1e-4, "steps": 10}, output={"probes": probes, "pictures": pictures})
    for count in (1, 3):
        tumble("run", "s.yaml", *ranks(count), "--output", count)
    assert_same_files(text_results(tmp_path / "3"), text_results(tmp_path / "1"))
    assert b"nan" not in text_results(tmp_path / "1")["probes/back.csv"]
    got, expected = (np.asarray(Image.open(tmp_path / run / "pictures/000000010.png"), int) for run in "31")
    assert np.abs(got - expected).max() <= (colour == "stress")  # whose sums round otherwise


def test_processes_resume_and_write_shards(spill: Path, stopped: Path, mpirun: Launcher) -> None:  # noqa: F811
    finish(mpirun("-n", 2, COMMAND, "run", "s.yaml", *CPU, *SHARDS, "--resume"))
    assert len(shards_of(stopped / "checkpoint.h5")) == 2
    assert_same_datasets(stopped / "checkpoint.h5", spill / "one/checkpoint.h5")


def test_processes_with_no_common_folder_leave_it_to_one(spill: Path, stopped: Path, mpirun: Launcher) -> None:  # noqa: F811
    """Through a descriptor, one path leads each process to another place."""
    script = '[ "$OMPI_COMM_WORLD_RANK" = 0 ] && exec 9<. || exec 9<s.out/probes; exec "$@"'
    words = (
        "-n",
        2,
        "sh",
        "-c",
        script,
        "sh",
        COMMAND,
        "run",
        "s.yaml",
        *CPU,
        "--output",
        "/dev/fd/9/s.out",
        "--resume",
    )
    assert "rank 1: cannot write /dev/fd/9/s.out/snapshots/" in finish(mpirun(*words, *SHARDS), 1)
    finish(mpirun(*words))
    assert_same_datasets(stopped / "checkpoint.h5", spill / "one/checkpoint.h5")
