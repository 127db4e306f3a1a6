"""A run that is split among devices or processes gives what one device gives."""

import math
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import COMMAND, ROOT
from runs import CPU, assert_same_files, column, contents, log_rows_written, settings, wait_for, write_scene

STUFF = {"density": 2500, "young": 1e6, "poisson": 0.3, "restitution": 0.5, "friction": 0.5, "rolling_friction": 0.1}
FLOOR = {"name": "floor", "shape": {"plane": [0, 0, 1]}}
OUTPUT = {"log": {"every": 50}, "snapshots": {"every": 100, "format": "csv"}}


def sand(box, height, least, largest, **more):
    fill = {"shape": {"box": box}, "packing": "dense", "velocity_dispersion": 0.5}
    return {"name": "sand", "radius": {"min": least, "max": largest}, "fill": fill, "position": [0, 0, height], **more}


# Grains of two levels slide through many cells and round the period, while more are poured and some fly out.
SLOPE = {
    "time": {"step": 1e-4, "steps": 300},
    "domain": {"min": [-0.5, -0.1, -1], "max": [0.5, 0.1, 0.3], "periodic": ["x", "y"], "outside": "remove"},
    "gravity": {"uniform": [20, 0, -50]},
    "materials": {"default": STUFF},
    "grains": [
        sand([1, 0.2, 0.08], 0.04, 0.008, 0.02, velocity=[6, 0, 0]),
        {
            "name": "spray",
            "radius": 0.01,
            "pour": {"shape": {"box": [0.8, 0.2, 0.05]}, "mass_rate": 30},
            "position": [0, 0, 0.25],
            "velocity": [0, 0, 5],
        },
    ],
    "bodies": [FLOOR],
    "events": [{"at": 0.01, "set": "materials.default.friction", "to": 0.2}],
    "output": {
        **OUTPUT,
        "track": {"every": 30},
        "contacts": {"every": 150},
        "probes": [
            {"name": "gate", "type": "flow", "normal": [1, 0, 0], "position": [0, 0, 0], "every": 40},
            {"name": "middle", "type": "region", "shape": {"box": [0.4, 0.2, 0.2]}, "every": 150},
        ],
    },
}

WHEEL = {"cylinder": {"radius": 0.06, "length": 0.06}, "orientation": [1, 1, 0, 0]}
ROVER = {
    "time": {"step": 1e-4, "steps": 200},
    "domain": {"min": [-0.3, -0.1, 0], "max": [0.3, 0.1, 1], "periodic": ["x", "y"]},
    "gravity": {"uniform": [0, 0, -50]},
    "solver": {"every": 7},
    "materials": {"default": STUFF},
    "grains": [sand([0.6, 0.2, 0.06], 0.03, 0.008, 0.012)],
    "bodies": [
        FLOOR,
        {"name": "frame", "shape": {"box": [0.3, 0.04, 0.02]}, "position": [0, 0, 0.11]},
        {"name": "front", "shape": WHEEL, "position": [0.15, 0, 0.11]},
        {"name": "back", "shape": WHEEL, "position": [-0.15, 0, 0.11]},
    ],
    "joints": [
        {
            "name": f"{name}_axle",
            "type": "hinge",
            "bodies": ["frame", name],
            "anchor": [x, 0, 0.11],
            "axis": [0, 1, 0],
            "motor": {"speed": 20, "max_effort": 5},
        }
        for name, x in (("front", 0.15), ("back", -0.15))
    ],
    "events": [{"at": 0.005, "set": "joints.front_axle.motor.speed", "to": 40, "over": 0.01}],
    "output": {**OUTPUT, "track": {"every": 30, "names": ["frame", "front", "front_axle"]}},
}

GALAXY = {
    "time": {"step": 0.01, "steps": 100},
    "precision": "double",
    "gravity": {"mutual": {"G": 1, "softening": 0.05}},
    "particles": [{"name": "stars", "generate": {"model": "plummer", "count": 500}}],
    "output": OUTPUT,
}

RUBBLE = {
    "time": {"step": 1e-4, "steps": 100},
    "precision": "double",
    "gravity": {"mutual": {"G": 0.1, "every": 6}},
    "materials": {"default": STUFF},
    "particles": [{"name": "moon", "list": [{"position": [1, 0, 0], "velocity": [0, 1, 0], "mass": 5}]}],
    "grains": [sand([0.3, 0.15, 0.15], 0, 0.008, 0.018, spin=[0, 0, 10])],
    "damping": {"linear": 30, "angular": 30, "internal": True},
    "events": [{"at": 0.005, "set": "grains.sand.spin", "to": [0, 0, 30]}],
    "output": OUTPUT,
}

CLUMPS = {
    "time": {"step": 5e-5, "steps": 200},
    "domain": {"min": [-0.4, -0.1, -1], "max": [0.4, 0.1, 0.12], "periodic": ["x", "y"], "outside": "remove"},
    "gravity": {"uniform": [20, 0, -50]},
    "materials": {"default": STUFF},
    "grains": [
        sand([0.8, 0.2, 0.06], 0.03, 0.006, 0.013, clump=str(ROOT / "examples/tetrapod.csv"), velocity=[6, 0, 0]),
        {**sand([0.8, 0.2, 0.03], 0.085, 0.008, 0.01, velocity=[0, 3, 3]), "name": "beads"},
    ],
    "bodies": [FLOOR],
    "output": OUTPUT,
}

BOX = {"min": [-0.1, -0.2, -0.05], "max": [0.1, 0.2, 0.05], "periodic": ["x", "y", "z"]}
SHEAR = {
    "time": {"step": 1e-4, "steps": 200},
    "domain": {**BOX, "strain_rate": 30},
    "materials": {"default": STUFF},
    "grains": [sand([0.2, 0.4, 0.1], 0, 0.008, 0.012, velocity=[0, 3, 0])],
    "output": OUTPUT,
}
RING = {
    **SHEAR,
    "domain": {"min": [-0.2, -0.1, -1], "max": [0.2, 0.1, 1], "periodic": ["x", "y"], "orbit": 20},
    "grains": [sand([0.4, 0.2, 0.06], 0, 0.008, 0.012, velocity=[3, 0, 0])],
}

# Nearly every rank is empty.
PAIR = {
    "time": {"step": 1e-4, "steps": 200},
    "materials": {"default": STUFF},
    "grains": [
        {
            "name": "two",
            "radius": 0.01,
            "list": [{"position": [x, 0, 0], "velocity": [-100 * x, 0, 0]} for x in (-0.1, 0.1)],
        }
    ],
    "output": OUTPUT,
}


def ranks(count, backend="cpu"):
    return "--backend", backend, "--threads", 1, "--device", ",".join("0" * count)


def table(path):
    return np.loadtxt(path, delimiter=",", skiprows=1, usecols=range(2, 14), ndmin=2)


def last_snapshot(folder):
    return table(max((folder / "snapshots").iterdir()))


def assert_same_run(got, expected):
    """The log's sums are added in another order, and the checkpoint holds the log's length."""
    files = [contents(folder) for folder in (got, expected)]
    for each in files:
        del each["log.csv"], each["checkpoint.h5"], each["report.html"]
    assert_same_files(*files)
    assert table(got / "log.csv") == pytest.approx(table(expected / "log.csv"), rel=1e-11, abs=1e-11)


def assert_close_run(got, expected, tolerance=1e-9):
    for read in (last_snapshot, lambda folder: table(folder / "log.csv")):
        assert read(got) == pytest.approx(read(expected), rel=tolerance, abs=tolerance)


@pytest.mark.parametrize(
    ("scene", "counts"),
    [(SLOPE, (2, 3, 4)), (ROVER, (2, 3, 4)), (PAIR, (4,)), (CLUMPS, (3,)), (SHEAR, (3,)), (RING, (3,))],
    ids=["slope", "rover", "pair", "clumps", "shear", "ring"],
)
def test_grains_and_bodies_keep_every_bit(tumble, tmp_path, scene, counts, usable_backends):
    write_scene(tmp_path, scene)
    for backend in usable_backends - {"opencl"}:
        tumble("run", "s.yaml", *ranks(1, backend), "--output", "one", "--overwrite")
        for count in counts:
            tumble("run", "s.yaml", *ranks(count, backend), "--output", "split", "--overwrite")
            assert_same_run(tmp_path / "split", tmp_path / "one")
    assert max(column(tmp_path / "one/log.csv", "contacts")) > 0 or scene is PAIR


@pytest.mark.parametrize("scene", [GALAXY, RUBBLE], ids=["galaxy", "rubble"])
def test_mutual_gravity_agrees_to_rounding(tumble, tmp_path, scene, usable_backends):
    write_scene(tmp_path, scene)
    for backend in usable_backends - {"opencl"}:
        tumble("run", "s.yaml", *ranks(1, backend), "--output", "one", "--overwrite")
        for count in (2, 3, 4):
            tumble("run", "s.yaml", *ranks(count, backend), "--output", "split", "--overwrite")
            assert_close_run(tmp_path / "split", tmp_path / "one")


def test_the_chute_keeps_every_bit(tumble, tmp_path, shared):
    short = settings("time.steps=100", "precision=double", "output.snapshots={every: 100}")
    for count in (1, 2, 3, 4):
        tumble("run", shared("scenes/chute.yaml"), *short, *ranks(count), "--output", count)
    for count in (2, 3, 4):
        assert_same_run(tmp_path / str(count), tmp_path / "1")


def test_a_binary_on_more_ranks_than_stars_keeps_keplers_period(tumble, tmp_path, backend):
    stars = [{"position": [x, 0, 0], "velocity": [0, x, 0], "mass": 0.5} for x in (-0.5, 0.5)]
    time = {"step": math.pi / 200, "steps": 200}
    write_scene(
        tmp_path,
        {"time": time, "gravity": {"mutual": {"G": 1}}, "particles": [{"name": "a", "list": stars}], "output": OUTPUT},
    )
    tumble("run", "s.yaml", *ranks(3, backend))
    assert last_snapshot(tmp_path / "s.out")[:, :2] == pytest.approx(np.array([[0.5, 0], [-0.5, 0]]), abs=1e-3)


def test_multipoles_keep_their_tolerance(tumble, tmp_path, usable_backends):
    write_scene(tmp_path, GALAXY)
    many = settings("particles.stars.generate.count=6000", "time.steps=1", "precision=mixed")
    tumble("run", "s.yaml", *many, *CPU, *settings("gravity.mutual.method=direct"), "--output", "direct")
    start, exact = (table(tmp_path / f"direct/snapshots/00000000{step}.csv")[:, 3:6] for step in (0, 1))
    for backend in usable_backends - {"opencl"}:
        tumble("run", "s.yaml", *many, *ranks(3, backend), *settings("gravity.mutual.method=fmm"), "--overwrite")
        misses = np.linalg.norm(last_snapshot(tmp_path / "s.out")[:, 3:6] - exact, axis=1)
        assert 1e-6 < np.quantile(misses / np.linalg.norm(exact - start, axis=1), 0.9) < 1e-3


def test_a_snapshot_keeps_the_tolerance_when_the_first_ranks_pulls_are_easy(tumble, tmp_path):
    cluster = {"name": "stars", "generate": {"model": "plummer", "count": 3000, "cutoff": 10}}
    dust = {"model": "plummer", "count": 1600, "mass": 1e-20, "scale_radius": 0.01}
    scene = {
        "time": {"step": 1e-12, "steps": 2},
        "gravity": {"mutual": {"G": 1, "softening": 0.002, "method": "fmm"}},
        "particles": [cluster, {"name": "dust", "generate": dust, "position": [-3000] * 3}],
        "events": [{"at": 1e-12, "set": "gravity.mutual.softening", "to": 0.001}],  # so that the parts tune
        "output": {"snapshots": {"every": 2, "format": "csv", "fields": ["acceleration"]}},
    }
    write_scene(tmp_path, scene)
    tumble("run", "s.yaml", *CPU, *settings("gravity.mutual.method=direct"), "--output", "direct")
    tumble("run", "s.yaml", *ranks(2))
    got, exact = (
        np.loadtxt(tmp_path / name / "snapshots/000000002.csv", delimiter=",", skiprows=1, usecols=(-3, -2, -1))[:3000]
        for name in ("s.out", "direct")
    )
    assert 1e-6 < np.quantile(np.linalg.norm(got - exact, axis=1) / np.linalg.norm(exact, axis=1), 0.9) < 1e-3


def test_a_pinned_split_repeats_its_bits_whatever_is_written(tumble, tmp_path):
    write_scene(tmp_path, RUBBLE, precision="mixed")
    for every in (100, 13):
        often = settings(f"output.snapshots.every={every}", f"output.log.every={every}")
        tumble("run", "s.yaml", *ranks(3), "--pin-split", *often, "--output", every)
    assert np.array_equal(last_snapshot(tmp_path / "13"), last_snapshot(tmp_path / "100"))


def test_a_checkpoint_resumes_on_any_other_count(tumble, tmp_path):
    write_scene(tmp_path, ROVER)
    tumble("run", "s.yaml", *ranks(1), "--output", "one")
    for count, steps in ((3, 45), (1, 93), (2, 150), (4, 200)):
        tumble("run", "s.yaml", *ranks(count), "--resume", *settings(f"time.steps={steps}"))
    assert_same_run(tmp_path / "s.out", tmp_path / "one")


# The last rank's last particle passes the range of numbers, at the second step.
RUNAWAY = {
    "time": {"step": 1, "steps": 10},
    "particles": [
        {
            "name": "a",
            "list": [{"position": [x, 0, 0], "velocity": [1e308 * (x == 9), 0, 0], "mass": 0} for x in range(10)],
        }
    ],
}


def test_a_failure_on_one_device_ends_them_all_with_one_message(tumble, tmp_path):
    write_scene(tmp_path, RUNAWAY)
    (line,) = tumble("run", "s.yaml", *ranks(2), status=1, timeout=60).stderr.splitlines()
    assert "rank 1: step 2: the position of particle 9" in line


HEAD_ON = [{"position": [x, 0, 0], "velocity": [-x, 0, 0], "mass": 1} for x in (-1, 1)]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        (
            {"particles": [{"name": "a", "list": HEAD_ON}], "gravity": {"mutual": {"G": 1e-30}}},
            'step 4: the pull on particle 0 (group "a") is not finite: it may be too near another mass',
        ),
        (
            {"grains": [{"name": "a", "radius": 0.01, "list": HEAD_ON}], "materials": {"default": STUFF}},
            'step 5: the time step may be too long: grain 0 (group "a") and grain 1 (group "a") are at the same point',
        ),
    ],
    ids=["particles", "grains"],
)
def test_members_of_two_ranks_that_meet_at_one_point_are_explained(tumble, tmp_path, members, message):
    write_scene(tmp_path, members, time={"step": 0.25, "steps": 8})
    assert message in tumble("run", "s.yaml", *ranks(2), status=1, timeout=60).stderr


def test_python_splits_a_run_among_devices(tumble, tmp_path):
    package = pytest.importorskip("tumble", reason="`make test` installs the package")
    write_scene(tmp_path, ROVER)
    tumble("run", "s.yaml", *ranks(1), "--output", "one")
    with pytest.warns(package.SceneWarning, match="overlap"):
        package.run(tmp_path / "s.yaml", tmp_path / "split", devices=[0, 0], backend="cpu")
    assert_same_run(tmp_path / "split", tmp_path / "one")


MPI_SETTINGS = {
    "pml": "ob1",
    "btl": "self,vader",
    "btl_vader_single_copy_mechanism": "none",
    "odls_base_sigkill_timeout": "0",  # or it sleeps between the signals that end a failed job
}


@pytest.fixture
def mpirun(tmp_path):
    if not shutil.which("orted") or not (COMMAND.parents[1] / "lib/libtumble_mpi.so").exists():
        pytest.skip("Open MPI is absent, or this build does not use it")

    def start(*words):
        options = ["--allow-run-as-root", "--oversubscribe", "--quiet", "--bind-to", "none"]
        for name, value in MPI_SETTINGS.items():
            options += ["--mca", name, value]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(["mpirun", *options, *map(str, words)], cwd=tmp_path, **pipes)

    return start


def finish(process, status=0):
    output = process.communicate(timeout=120)[0]
    assert process.returncode == status, output
    return output


def test_processes_give_what_one_device_gives(tumble, tmp_path, mpirun):
    write_scene(tmp_path, ROVER)
    tumble("run", "s.yaml", *ranks(1), "--output", "one")
    assert finish(mpirun("-n", 3, COMMAND, "run", "s.yaml", *CPU)).count("ranks    3") == 1
    assert_same_run(tmp_path / "s.out", tmp_path / "one")


def test_a_failure_in_one_process_ends_them_all_with_one_message(tmp_path, mpirun):
    write_scene(tmp_path, RUNAWAY)
    assert finish(mpirun("-n", 2, COMMAND, "run", "s.yaml", *CPU), 1).count("tumble: rank 1: step 2") == 1
    assert finish(mpirun("-n", 2, COMMAND, "run", "absent.yaml", *CPU), 2).count("tumble: ") == 1


def test_processes_with_different_commands_run_apart(tmp_path, mpirun):
    write_scene(tmp_path, PAIR)
    first, second = (("-n", 1, COMMAND, "run", "s.yaml", *CPU, "--output", name) for name in "ab")
    assert "ranks" not in finish(mpirun(*first, ":", *second))
    assert_same_files(contents(tmp_path / "a"), contents(tmp_path / "b"))


def test_the_last_checkpoint_resumes_after_a_process_is_killed(tumble, tmp_path, mpirun):
    write_scene(tmp_path, ROVER, output={**ROVER["output"], "log": {"every": 10}})
    tumble("run", "s.yaml", *ranks(1), "--output", "one")
    endless = settings("time.steps=1000000", "output.checkpoint.minutes=0")
    job = mpirun("-n", 2, COMMAND, "run", "s.yaml", *CPU, *endless)
    wait_for(lambda: log_rows_written(tmp_path / "s.out") > 2, job)
    tasks = Path(f"/proc/{job.pid}/task").iterdir()
    children = [int(child) for task in tasks for child in (task / "children").read_text().split()]
    for child in children:  # so that neither runs on while the launcher makes up its mind
        os.kill(child, signal.SIGSTOP)
    os.kill(max(children), signal.SIGKILL)
    job.communicate(timeout=120)
    assert job.returncode != 0
    assert "resuming at step" in tumble("run", "s.yaml", *ranks(3), "--resume").stdout
    assert_same_run(tmp_path / "s.out", tmp_path / "one")


# Each of the first two calls is wrong in one process only.
MPI_PROGRAM = """
import tumble
from mpi4py import MPI

world = MPI.COMM_WORLD
for wrong in ({"progress": "loud"}, {"threads": "many" if world.rank else 1}):
    try:
        tumble.run("s.yaml", "split", comm=world, **wrong)
    except tumble.InputError as error:
        print(f"{world.rank} heard {error}")
tumble.run("s.yaml", "split", comm=world, backend="cpu")
"""


def test_python_takes_a_communicator(tumble, tmp_path, mpirun):
    pytest.importorskip("mpi4py")
    write_scene(tmp_path, GALAXY)
    tumble("run", "s.yaml", *ranks(1), "--output", "one")
    output = finish(mpirun("-n", 2, sys.executable, "-c", MPI_PROGRAM))
    for heard in ("0 heard progress", "1 heard rank 0: progress", "0 heard rank 1: threads", "1 heard threads"):
        assert heard in output
    assert "the first of 2" in (tmp_path / "split/report.html").read_text()
    assert_close_run(tmp_path / "split", tmp_path / "one")
