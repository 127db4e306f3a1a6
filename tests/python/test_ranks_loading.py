"""Ranks that build a scene between them, and pour and steer in parts, make what one device makes."""

import itertools
from pathlib import Path
from typing import Any

import pytest
from conftest import Command
from runs import assert_same_files, column, contents, settings, write_scene
from test_ranks import FLOOR, STUFF, assert_same_run, ranks

CHUNK = 16384  # members that ranks take in turn
DUST = {"name": "dust", "generate": {"model": "cold_sphere", "count": CHUNK}}  # after which it is rank 1's turn


def box(*sides: float) -> dict[str, Any]:
    return {"box": list(sides)}


def write_block(path: Path, side: int) -> None:
    """A LAMMPS data file of a cube of grains, 0.02 apart and of several sizes."""
    bounds = "".join(f"0 {0.02 * side} {axis}lo {axis}hi\n" for axis in "xyz")
    sites = itertools.product([0.01 + 0.02 * i for i in range(side)], repeat=3)
    atoms = "".join(f"{i + 1} 1 {0.0202 - i % 7 * 1e-3:.4f} 2500 {x} {y} {z}\n" for i, (x, y, z) in enumerate(sites))
    path.write_text(f"block\n\n{side**3} atoms\n1 atom types\n\n{bounds}\nAtoms # sphere\n\n{atoms}")


def run_both(tumble: Command, count: int, *words: object, backend: str = "cpu") -> tuple[str, str]:
    """Gives what is said on one device, and on several ranks."""
    one, split = (
        tumble("run", "s.yaml", *ranks(each, backend), *words, "--output", name, "--overwrite").stderr
        for each, name in ((1, "one"), (count, "split"))
    )
    return one, split


def test_files_and_models_are_dealt_out_with_every_bit(tumble: Command, tmp_path: Path) -> None:
    write_block(tmp_path / "data.block", 26)  # more than a chunk
    scene = {
        "time": {"step": 1e-3, "steps": 0},
        "particles": [
            {"name": "ball", "generate": {"model": "cold_sphere", "count": 2 * CHUNK + 1}, "spin": [0.1, 0, 1]},
            {"name": "block", "file": "data.block", "tile": [3, 1, 1], "spin": [0, 2, 0]},
        ],
    }
    write_scene(tmp_path, scene)
    run_both(tumble, 3)
    assert_same_run(tmp_path / "split", tmp_path / "one")
    assert column(tmp_path / "split/log.csv", "count") == [2 * CHUNK + 1 + 3 * 26**3]


def test_any_rank_samples_a_model_in_equilibrium_with_a_file(tumble: Command, tmp_path: Path) -> None:
    write_block(tmp_path / "data.block", 3)
    halo = {"model": "plummer", "count": 100, "equilibrium_with": ["core"]}
    scene = {
        "time": {"step": 1e-3, "steps": 0},
        "gravity": {"mutual": {"G": 1, "softening": 0.1, "method": "fmm", "tolerance": 0.01}},
        "particles": [DUST, {"name": "halo", "generate": halo}, {"name": "core", "file": "data.block"}],
    }
    write_scene(tmp_path, scene)
    run_both(tumble, 2)
    assert_same_files(contents(tmp_path / "split/snapshots"), contents(tmp_path / "one/snapshots"))


# Each fill meets earlier grains. The lattice lies under tilted gravity, takes only part of its shape, and has a body
# in it; the domain removes some of the tiles' grains, and some of those that are poured.
MIXTURE = {
    "time": {"step": 1e-4, "steps": 40},
    "domain": {"min": [-1, -1, -1], "max": [0.39, 1, 0.5], "outside": "remove"},
    "gravity": {"uniform": [5, 3, -50]},
    "materials": {"default": STUFF},
    "grains": [
        {"name": "tiles", "file": "data.block", "tile": [5, 2, 1], "spin": [0, 0, 3]},
        {
            "name": "stack",
            "radius": {"min": 0.006, "max": 0.008},
            "fill": {"shape": box(0.4, 0.3, 0.4), "packing": "lattice", "count": 1500, "velocity_dispersion": 2},
            "position": [0, 0, 0.2],
            "spin": [1, 2, 3],
        },
        {
            "name": "loose",
            "radius": {"min": 0.008, "max": 0.016},
            "fill": {"shape": box(0.3, 0.2, 0.15), "packing": "random", "velocity_dispersion": 2},
            "position": [0.1, 0, 0.15],
        },
        {
            "name": "rain",
            "radius": {"min": 0.005, "max": 0.02},
            "pour": {"shape": box(0.5, 0.2, 0.2), "mass_rate": 900, "every": 7},
            "position": [0.2, 0, 0.25],
            "velocity": [0, 0, -10],
        },
    ],
    "bodies": [FLOOR, {"name": "ball", "shape": {"sphere": 0.04}, "position": [-0.1, -0.05, 0.05]}],
    "events": [
        {"at": 7e-4, "set": "grains.stack.velocity", "to": [4, 0, -1]},
        {"at": 1e-3, "set": "grains.rain.spin", "to": [0, 30, 0], "over": 6e-4},
        {"at": 2e-3, "set": "grains.tiles.velocity", "to": [0, 2, 0], "over": 1.5e-3, "every": 4},
    ],
    "output": {
        "log": {"every": 20},
        "snapshots": {"every": 20, "format": "csv"},
        "probes": [{"name": "gate", "type": "flow", "normal": [0, 0, -1], "position": [0, 0, 0.15], "every": 20}],
    },
}


def test_fills_pours_and_steering_keep_every_bit(tumble: Command, tmp_path: Path, usable_backends: set[str]) -> None:
    write_block(tmp_path / "data.block", 4)
    write_scene(tmp_path, MIXTURE)
    for backend in usable_backends - {"opencl"}:
        said_by_one, said_by_ranks = run_both(tumble, 4, backend=backend)
        assert_same_run(tmp_path / "split", tmp_path / "one")
        assert said_by_ranks == said_by_one
        for words in ("left out", "that start outside it", "pours grains outside"):
            assert said_by_ranks.count(words) == 1


def test_a_fill_settles_on_every_ranks_grains(tumble: Command, tmp_path: Path) -> None:
    base = {"name": "base", "radius": 0.01, "fixed": True, "fill": {"shape": box(0.1, 0.1, 0.02), "packing": "lattice"}}
    fill = {"shape": box(0.1, 0.1, 0.1), "packing": "lattice", "count": 12, "settle": True}
    scene = {
        "time": {"steps": 5},
        "domain": {"min": [-0.05, -0.05, -1], "max": [0.05, 0.05, 1], "periodic": ["x", "y"]},
        "gravity": {"uniform": [0, 0, -50]},
        "materials": {"default": STUFF},
        "grains": [base, {"name": "top", "radius": 0.012, "fill": fill, "position": [0, 0, 0.07]}],
    }
    write_scene(tmp_path, scene)
    assert run_both(tumble, 2)[1].count("settling 12 grains") == 1
    assert_same_run(tmp_path / "split", tmp_path / "one")


def test_the_first_grains_are_poured_into_parts_that_have_none(tumble: Command, tmp_path: Path) -> None:
    pour = {"shape": box(0.4, 0.1, 0.1), "mass_rate": 500, "from": 1e-3, "every": 5}
    scene = {
        "time": {"step": 1e-4, "steps": 40},
        "gravity": {"uniform": [0, 0, -50]},
        "materials": {"default": STUFF},
        "particles": [{"name": "dust", "generate": {"model": "cold_sphere", "count": 100}}],
        "grains": [{"name": "rain", "radius": 0.01, "pour": pour, "position": [0, 0, 0.05], "velocity": [0, 0, -20]}],
        "bodies": [FLOOR],
        "events": [
            {"at": 5e-4, "set": "particles.dust.spin", "to": [1, 2, 3], "over": 1e-3},
            {"at": 0, "set": "grains.rain.velocity", "to": [9, 0, 0]},
        ],
    }
    write_scene(tmp_path, scene)
    run_both(tumble, 3)
    assert_same_run(tmp_path / "split", tmp_path / "one")
    assert column(tmp_path / "split/log.csv", "contacts")[-1] > 0


def test_a_pour_that_loses_grains_softens_only_its_own(tumble: Command, tmp_path: Path) -> None:
    pour = {"shape": box(0.4, 0.1, 0.1), "mass_rate": 500, "every": 5}
    scene = {
        "time": {"step": 1e-4, "steps": 10},
        "domain": {"min": [-1, -1, -1], "max": [0, 1, 1], "outside": "remove"},
        "gravity": {"mutual": {"G": 1e-9, "softening": 0.5}},
        "materials": {"default": STUFF},
        "grains": [
            {"name": "old", "radius": 0.01, "list": [{"position": [-0.5, 0, 0]}]},
            {"name": "new", "radius": 0.01, "pour": pour, "softening": 0.25},
        ],
        "output": {"snapshots": {"every": 10, "format": "csv", "fields": ["softening"]}},
    }
    write_scene(tmp_path, scene)
    run_both(tumble, 2)
    for name in ("one", "split"):
        old, *new = column(tmp_path / name / "snapshots/000000010.csv", "softening")
        assert old == 0.5 and set(new) == {0.25}


PLACES = [{"position": [x, 0, 0]} for x in (-9, 5, 9, 9)]


@pytest.mark.parametrize(
    ("scene", "words"),
    [
        ({"grains": [{"name": "a", "radius": 0.01, "list": PLACES}]}, "grains.a.list.3: grain 2"),
        ({"particles": [DUST], "grains": [{"name": "a", "radius": 1e-13, "list": PLACES}]}, "grains.a: grain 16384"),
        ({"particles": [{"name": "a", "list": PLACES}], "gravity": {"mutual": {"G": 1}}}, "nothing has mass"),
    ],
    ids=["one point", "too small", "no mass"],
)
def test_any_rank_names_a_faults_place_as_one_device_does(
    tumble: Command, tmp_path: Path, scene: dict[str, Any], words: str
) -> None:
    materials = {"materials": {"default": STUFF}} if "grains" in scene else {}
    write_scene(tmp_path, scene, time={"step": 1e-4, "steps": 1}, **materials)
    one, split = (tumble("run", "s.yaml", *ranks(count), status=2, timeout=60).stderr for count in (1, 2))
    assert words in one and "s.yaml: line" in one
    assert split.replace("rank 1: ", "") == one and not (tmp_path / "s.out").exists()


def test_the_limit_on_members_is_for_each_rank(tumble: Command, tmp_path: Path) -> None:
    write_scene(tmp_path, {"time": {"step": 1, "steps": 1}, "particles": [DUST]})
    many = settings("particles.dust.generate.count=3000000003")
    assert "1000000001 particles on each of 3 ranks" in tumble("run", "s.yaml", *ranks(3), *many, status=2).stderr


def test_ranks_need_no_temporary_folder(tumble: Command, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("TMPDIR", str(tmp_path / "absent"))
    write_scene(tmp_path, {"time": {"step": 1, "steps": 1}, "particles": [DUST]})
    tumble("run", "s.yaml", *ranks(2))
    assert "resuming at step 1" in tumble("run", "s.yaml", *ranks(3), "--resume", *settings("time.steps=2")).stdout
