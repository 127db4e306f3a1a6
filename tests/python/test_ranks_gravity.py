"""Mutual gravity, block steps and particles that leave, on several ranks, against one device."""

import re

import numpy as np
import pytest
from runs import column, settings, write_scene
from test_ranks import RUNAWAY, STUFF, assert_close_run, assert_same_run, last_snapshot, ranks, sand, table

COUNT = 1200
AT_END = {"log": {"every": 1000}, "snapshots": {"every": 1000, "format": "csv"}}


def cluster(count=COUNT, seed=1):
    """Plummer's model: x, y, z, mass and softening."""
    random = np.random.default_rng(seed)
    directions = random.normal(size=(count, 3))
    radii = (random.uniform(0, 0.999, count) ** (-2 / 3) - 1) ** -0.5
    positions = directions * (radii / np.linalg.norm(directions, axis=1))[:, None]
    return np.column_stack([positions, np.full(count, 1 / count), np.full(count, 0.01)])


def softened():
    stars = cluster()
    stars[:, 4] = np.random.default_rng(2).choice([0.001, 0.05, 0.3], COUNT)
    return stars


def uneven():
    """The masses span twelve decades, and one side has none."""
    stars = cluster()
    stars[:, 3] = 10 ** np.random.default_rng(3).uniform(-15, -3, COUNT) * (stars[:, 0] < 0)
    return stars


def crowded():
    """Most are at one point, and so on one rank."""
    stars = cluster(4000)
    stars[:2500, :3] = 0.25
    return stars


def apart():
    """In SI units and far from the origin: a small cluster a million of its radii from a large one."""
    stars = np.vstack([cluster(COUNT * 2 // 3), cluster(COUNT // 3, seed=2) + np.array([1e6, 0, 0, 0, 0])])
    return stars * [1e9, 1e9, 1e9, 1e28, 1e9] + [1e16, -1e16, 0, 0, 0]


def sheet():
    stars = cluster(800)
    stars[:, :3] = np.random.default_rng(4).uniform(-1, 1, (len(stars), 3)) * [1, 1, 0.1]
    return stars


def write_stars(folder, stars, mutual, step=1e-6, **sections):
    np.savetxt(folder / "stars.csv", stars, delimiter=",", header="x,y,z,mass,softening", comments="")
    scene = {
        "time": {"step": step, "steps": 2},
        "gravity": {"mutual": {"G": 1, "softening": "file", "method": "fmm", **mutual}},
        "particles": [{"name": "stars", "file": "stars.csv"}],
        "output": AT_END,
    }
    write_scene(folder, scene, **sections)


BOX = {"min": [-1, -1, -1], "max": [1, 1, 1], "periodic": ["x", "y"]}
PULLS = {
    "own softenings, held": (softened, {"every": 2}, {}),
    "spline": (softened, {"kernel": "spline"}, {}),
    "uneven masses": (uneven, {}, {}),
    "a crowd": (crowded, {}, {}),
    "far apart": (apart, {"G": 6.674e-11}, {"step": 1e-3}),
    "narrow": (cluster, {"tolerance": 1e-5}, {"precision": "double"}),
    "sliding images": (sheet, {}, {"domain": {**BOX, "strain_rate": 2e5}}),
}


@pytest.mark.parametrize("case", PULLS)
def test_multipoles_keep_tolerance_potential_and_momentum(tumble, tmp_path, case, usable_backends):
    """The stars start at rest, so their velocities show the pulls."""
    make, mutual, sections = PULLS[case]
    stars, tolerance = make(), mutual.get("tolerance", 1e-3)
    write_stars(tmp_path, stars, mutual, **sections)
    tumble("run", "s.yaml", *ranks(1), *settings("gravity.mutual.method=direct"), "--output", "direct")
    exact = last_snapshot(tmp_path / "direct")[:, 3:6]
    for backend in usable_backends - {"opencl"}:
        tumble("run", "s.yaml", *ranks(7 if make is crowded else 4, backend), "--overwrite")
        got = last_snapshot(tmp_path / "s.out")[:, 3:6]
        error = np.quantile(np.linalg.norm(got - exact, axis=1) / np.linalg.norm(exact, axis=1), 0.9)
        assert tolerance / 100 < error < tolerance
        potentials = [column(tmp_path / name / "log.csv", "potential")[-1] for name in ("s.out", "direct")]
        assert potentials[0] == pytest.approx(potentials[1], rel=tolerance / 10)
        assert np.abs(stars[:, 3] @ got).max() < 1e-12 * stars[:, 3] @ np.linalg.norm(got, axis=1)


def test_multipoles_run_with_empty_ranks(tumble, tmp_path):
    write_stars(tmp_path, cluster(3), {}, step=0.1, precision="double")
    for count in (1, 5):
        tumble("run", "s.yaml", *ranks(count), "--output", count)
    assert_close_run(tmp_path / "5", tmp_path / "1")


def test_a_rank_is_not_sent_what_is_far_from_it(tumble, tmp_path):
    """Each rank has one cluster, whose positions alone would take 24 bytes each."""
    stars = np.vstack([cluster(3000), cluster(3000, seed=2) + np.array([1e3, 0, 0, 0, 0])])
    write_stars(tmp_path, stars, {"tolerance": 1e-2})
    totals = []
    for steps in (1, 2):  # so that what is sent only once drops out
        summary = tumble("run", "s.yaml", *ranks(2), *settings(f"time.steps={steps}"), "--output", steps).stdout
        totals.append(steps * int(re.search(r"sent (\d+) bytes", summary)[1]))
    assert 0 < totals[1] - totals[0] < 3000 * 16


def test_a_pinned_split_repeats_its_bits_as_stars_mingle(tumble, tmp_path):
    """Two clusters meet, so the ranks divide space again."""
    model = {"model": "plummer", "count": 600, "cutoff": 3}
    pair = [{"name": f"at{x}", "generate": model, "position": [x, 0, 0], "velocity": [-x / 2, 0, 0]} for x in (-6, 6)]
    mutual = {"G": 1, "softening": 0.05, "method": "fmm", "tolerance": 1e-2}
    write_scene(tmp_path, {"time": {"step": 0.1, "steps": 20}, "gravity": {"mutual": mutual}, "particles": pair})
    for every in (20, 3):
        often = settings(f"output={{snapshots: {{every: {every}, format: csv}}, log: {{every: {every}}}}}")
        tumble("run", "s.yaml", *ranks(2), "--pin-split", *often, "--output", every)
    assert np.array_equal(last_snapshot(tmp_path / "3"), last_snapshot(tmp_path / "20"))


def test_a_failure_beside_multipoles_ends_all_ranks(tumble, tmp_path):
    sun = {"name": "sun", "list": [{"position": [-1, 0, 0], "mass": 1}]}
    gravity = {"mutual": {"G": 1, "softening": 1, "method": "fmm"}}
    write_scene(
        tmp_path, RUNAWAY, time={"step": 10, "steps": 2}, gravity=gravity, particles=[*RUNAWAY["particles"], sun]
    )
    (line,) = tumble("run", "s.yaml", *ranks(2), status=1, timeout=60).stderr.splitlines()
    assert "rank 1: step 1: the position of particle 9" in line


STARS = {"name": "stars", "generate": {"model": "plummer", "count": 120}}
MUTUAL = {"mutual": {"G": 1, "softening": 0.05}}
OUTPUT = {"log": {"every": 5}, "snapshots": {"every": 20, "format": "csv"}}
REMOVING = {"min": [-1, -1, -1], "max": [1, 1, 1], "outside": "remove"}
CLUSTER = {"time": {"step": 0.04, "steps": 20}, "precision": "double", "gravity": MUTUAL, "particles": [STARS]}
FIELD = {"fields": [{"model": "plummer", "G": 1, "mass": 1, "scale_radius": 0.1}]}
BLOCKS = {"step": 0.25, "steps": 3, "blocks": 7}

# Sparks fly out of the domain one after another, over a heap.
SPARKS = [{"position": [0.02 * i - 0.1, 0, 0.2], "velocity": [0, 0, 200 + 40 * i], "mass": 1} for i in range(10)]
HEAP = {
    "time": {"step": 1e-4, "steps": 40},
    "precision": "double",
    "materials": {"default": STUFF},
    "grains": [sand([0.24, 0.08, 0.1], 0, 0.008, 0.018)],
    "particles": [{"name": "sparks", "list": SPARKS}],
}
ROCKS = [
    {"name": "slab", "shape": {"box": [0.1, 0.05, 0.02]}, "position": [0.05, 0, 0.061], "velocity": [0, 0, -1]},
    {"name": "ball", "shape": {"sphere": 0.05}, "position": [0.4, 0.1, 0], "spin": [1, 2, 3]},
    {"name": "planet", "shape": {"sphere": 0.5}, "position": [0, 0, -3], "motion": "fixed", "mass": 10},
]

SAME = {
    "removal": {**CLUSTER, "gravity": {"uniform": [0, 0, -3]}, "domain": REMOVING},
    "removal among grains": {**HEAP, "domain": REMOVING},
    "blocks": {**CLUSTER, "gravity": FIELD, "time": BLOCKS},
}
CLOSE = {
    "removal": {**CLUSTER, "domain": REMOVING},
    "removal among grains": {**HEAP, "domain": REMOVING, "gravity": {"mutual": {"G": 0.1, "every": 3}}},
    "blocks": {**CLUSTER, "time": BLOCKS},
    "blocks with empty ranks": {**CLUSTER, "time": BLOCKS, "particles": [{"name": "two", "list": SPARKS[:2]}]},
    "bodies among grains": {**HEAP, "bodies": ROCKS, "gravity": {"mutual": {"G": 0.1, "every": 3}}},
    "bodies among particles": {**CLUSTER, "bodies": ROCKS, "materials": {"default": {"density": 50}}},
    "shear": {**CLUSTER, "domain": {**BOX, "strain_rate": 1}},
    "orbit": {**CLUSTER, "domain": {**BOX, "orbit": 1}},
}


def run_on_one_and_three(tumble, folder, scene, backend):
    write_scene(folder, scene, output=OUTPUT)
    for count in (1, 3):
        tumble("run", "s.yaml", *ranks(count, backend), "--output", count, "--overwrite")
    if scene.get("domain") is REMOVING:
        assert len(set(column(folder / "1/log.csv", "count"))) > 2
    if "blocks" in scene["time"]:
        for level in range(BLOCKS["blocks"]):
            assert column(folder / "3/log.csv", f"level_{level}") == column(folder / "1/log.csv", f"level_{level}")


@pytest.mark.parametrize("case", SAME)
def test_without_mutual_gravity_every_bit_is_kept(tumble, tmp_path, case, usable_backends):
    for backend in usable_backends - {"opencl"}:
        run_on_one_and_three(tumble, tmp_path, SAME[case], backend)
        assert_same_run(tmp_path / "3", tmp_path / "1")


@pytest.mark.parametrize("case", CLOSE)
def test_direct_gravity_agrees_to_rounding(tumble, tmp_path, case, usable_backends):
    for backend in usable_backends - {"opencl"}:
        run_on_one_and_three(tumble, tmp_path, CLOSE[case], backend)
        assert_close_run(tmp_path / "3", tmp_path / "1")


def test_block_steps_take_multipoles(tumble, tmp_path):
    """The deep levels' few stars go round the ranks, and the others use the trees."""
    stars = {"name": "stars", "generate": {"model": "hernquist", "count": 1500, "cutoff": 10}}
    time = {"step": 0.02, "steps": 2, "blocks": 6}
    write_scene(tmp_path, CLUSTER, particles=[stars], time=time, precision="mixed", output=AT_END)
    tumble("run", "s.yaml", *ranks(1), *settings("gravity.mutual.method=direct"), "--output", "direct")
    tumble("run", "s.yaml", *ranks(3), *settings("gravity.mutual.method=fmm"))
    start, exact = (
        table(tmp_path / "direct/snapshots/000000000.csv")[:, 3:6],
        last_snapshot(tmp_path / "direct")[:, 3:6],
    )
    misses = np.linalg.norm(last_snapshot(tmp_path / "s.out")[:, 3:6] - exact, axis=1)
    assert 1e-6 < np.quantile(misses / np.linalg.norm(exact - start, axis=1), 0.9) < 1e-3
