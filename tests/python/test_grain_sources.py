"""Where a scene's grains come from: lists, files, fills and pours."""

import math
import re

import numpy as np
import pytest
from grain_runs import (
    BALL,
    BALL_MASS,
    BASE,
    DENSITY,
    DOWN,
    DUMBBELL,
    FLOOR,
    RUBBER,
    G,
    group,
    lasting,
    least_gap,
    outputs,
    simulate,
    vectors,
)
from runs import write_scene

SIZES = {"min": 0.04, "max": 0.06}
POUR = {"shape": {"box": [0.6, 0.6, 0.3]}, "mass_rate": 100, "from": 0.1, "until": 0.5}
STREAM = {"name": "stream", "radius": SIZES, "pour": POUR, "position": [0, 0, 1], "velocity": [0, 0, -2]}


def test_ids_run_through_particles_grains_and_bodies(tumble):
    late = {**STREAM, "pour": {**POUR, "from": 0}}
    point = {"name": "point", "list": [{"position": [5, 5, 5]}]}
    run = simulate(tumble, time=lasting(0.001), bodies=[FLOOR], grains=[late, BALL], particles=[point])
    assert run.snapshot(0)[["id", "group"]].tolist() == [(0, "point"), (1, "ball")]
    assert run.snapshot(1)[["id", "group"]].tolist()[:4] == [(0, "point"), (1, "ball"), (3, "stream"), (4, "stream")]
    assert run["log"]["count"][0] == 2


def test_a_group_is_scaled_turned_moved_and_spun(tumble):
    entries = [{"position": [100, 0, 0], "spin": [3, 0, 0]}, {"position": [-100, 0, 0], "radius": 10}]
    pair = {"name": "pair", "list": entries, "radius": 10, "units": {"length": 0.01, "velocity": 0.02}}
    pair |= {"orientation": [1, 0, 0, 1], "position": [0, 0, 7], "velocity": [0, 0, 1], "spin": [0, 0, 2]}
    grains = simulate(tumble, grains=[pair]).snapshot(0)
    assert vectors(grains) == pytest.approx(np.array([[0, 1, 7], [0, -1, 7]]))
    assert vectors(grains, "v") == pytest.approx(np.array([[-2, 0, 1], [2, 0, 1]]), abs=1e-6)
    assert vectors(grains, "w") == pytest.approx(np.array([[0, 6, 2], [0, 0, 2]]), abs=1e-6)
    assert (grains["radius"], grains["mass"]) == (pytest.approx(0.1), pytest.approx(BALL_MASS))


def test_a_data_file_is_chosen_from_and_tiled(tumble, tmp_path):
    header = "title\n2 atoms\n0 3 xlo xhi\n0 5 ylo yhi\n\nAtoms\n\n"
    (tmp_path / "data").write_text(header + "1 1 1 6 1 1 1\n2 2 1 6 2 2 2\n")
    grains = simulate(tumble, grains=[{"name": "a", "file": "data", "types": [2], "tile": [2, 2, 1]}]).snapshot(0)
    assert vectors(grains).tolist() == [[2, 2, 2], [5, 2, 2], [2, 7, 2], [5, 7, 2]]
    assert grains["mass"] == pytest.approx(math.pi)


def test_a_fill_keeps_clear_of_walls_and_earlier_grains(tumble, tmp_path):
    (tmp_path / "path.csv").write_text("time,x,y,z\n-1,-0.5,0,0.3\n1,1.1,0,0.3\n")
    fill = {"name": "fill", "radius": SIZES, "fill": {"shape": {"box": [1, 1, 1]}, "packing": "dense"}}
    post = {"name": "post", "shape": {"sphere": 0.15}, "path": "path.csv"}
    lid = {"name": "lid", "shape": {"plane": [0, 0, -1]}, "position": [0, 0, 0.2], "active": [1, 2]}
    grains = simulate(tumble, grains=[BALL, fill], bodies=[FLOOR, post, lid]).snapshot(0)
    assert least_gap(grains) > -1e-7
    assert (grains["z"] - grains["radius"]).min() > -1e-7
    assert 0 < (np.linalg.norm(vectors(grains) - [0.3, 0, 0.3], axis=1) - grains["radius"]).min() - 0.15 + 1e-7 < 0.01
    assert grains["z"].max() > 0.4


def test_a_dense_fill_that_is_loose_warns_with_its_fraction(tumble, tmp_path):
    def fill(sides, amount=None, **more):
        dense = {"shape": {"box": sides}, "packing": "dense", **(amount or {})}
        run = simulate(tumble, grains=[{"name": "a", "radius": 0.05, "fill": dense, **more}])
        told = re.search(r"grains.a.fill: its solid fraction is (\S+), under the 0.55", run.notices)
        return told and float(told[1]), run.snapshot(0)

    (tmp_path / "rod.csv").write_text("x,y,z,r\n" + "".join(f"{1.5 * i},0,0,1\n" for i in range(6)))
    volume = 4 / 3 * math.pi * 0.05**3
    told, grains = fill([0.3, 0.3, 1])
    assert told == pytest.approx(len(grains) * volume / 0.09, abs=0.0011)
    told, grains = fill([0.3, 0.3, 4], {"count": 150})
    assert told == pytest.approx(150 * volume / (0.09 * (grains["z"].max() + 2.05)), abs=0.01)
    told, grains = fill([0.6, 0.6, 0.6], clump="rod.csv")
    assert told == pytest.approx(len(grains) * volume / 0.216, abs=0.0011)
    assert fill([1.2, 1.2, 1.2])[0] is None
    assert fill([1.5, 1.5, 4], {"count": 3000})[0] is None


def test_grains_that_start_outside_the_domain_are_removed_with_a_warning(tumble):
    row = {**BALL, "list": [{"position": [x, 0, 0]} for x in (0, 2, 3)]}
    run = simulate(tumble, grains=[row], domain={"min": [-1, -1, -1], "max": [1, 1, 1], "outside": "remove"})
    assert "domain: removed 2 grains that start outside it" in run.notices
    assert run["log"]["count"][0] == 1


def test_a_fill_has_its_mass_its_dispersion_and_the_shear_flow(tumble):
    fill = {"shape": {"box": [2, 2, 2]}, "mass": 1000, "velocity_dispersion": 0.1}
    domain = {"min": [0, 0, 0], "max": [2, 2, 2], "periodic": ["x", "y", "z"], "strain_rate": 3}
    grains = [{"name": "a", "radius": SIZES, "fill": fill, "position": [1, 1, 1]}]
    grains = simulate(tumble, grains=grains, domain=domain).snapshot(0)
    assert grains["mass"].sum() == pytest.approx(1000, abs=0.5)
    drift = vectors(grains, "v") - np.outer(grains["y"] - 1, [3, 0, 0])
    assert drift.std(axis=0) == pytest.approx(0.1, rel=0.07)
    assert drift.mean(axis=0) == pytest.approx(0, abs=0.01)


def test_a_settled_fill_rests_on_the_floor_from_the_start(tumble):
    fill = {"shape": {"box": [0.5, 0.5, 1]}, "count": 100, "settle": True}
    run = simulate(
        tumble,
        time=lasting(0.2),
        gravity=DOWN,
        domain={"min": [0, 0, 0], "max": [0.5, 0.5, 2], "periodic": ["x", "y"]},
        grains=[{"name": "bed", "radius": SIZES, "fill": fill, "position": [0.25, 0.25, 0.7]}],
        bodies=[FLOOR],
        output=outputs(track={"interval": 0.1}),
    )
    start = run.snapshot(0)
    assert start["z"].max() < 0.5
    assert not vectors(start, "v").any()
    assert abs(run.snapshot(1)["z"] - start["z"]).mean() < 0.001
    assert run["track"]["fz"][-1] == pytest.approx(-G * start["mass"].sum(), rel=0.01)


def test_a_fill_settles_under_its_own_gravity(tumble):
    pile = {"name": "pile", "radius": 0.1, "fill": {"shape": {"sphere": 0.6}, "count": 30, "settle": True}}
    run = simulate(tumble, gravity={"mutual": {"G": 0.1}}, grains=[pile])
    assert run["log"]["contacts"][0] > 45


@pytest.mark.parametrize("kind", ["csv", "vtkhdf", "lammps"])
def test_a_snapshot_starts_the_next_scene(tumble, tmp_path, kind):
    (tmp_path / "clump.csv").write_text(DUMBBELL)
    fill = {"shape": {"box": [1, 1, 1]}, "count": 20, "velocity_dispersion": 1}
    clumps = {"name": "clumps", "clump": "clump.csv", "radius": SIZES, "fill": fill, "spin": [1, 2, 3]}
    first = {"time": lasting(0.01), "grains": [BALL, clumps]}
    expected = group(simulate(tumble, **first).snapshot(-1), "clumps")
    simulate(tumble, "--output", "first", "--set", f"output.snapshots.format={kind}", **first)
    source = {"name": "again", "clump": "clump.csv", "file": str(max((tmp_path / "first/snapshots").iterdir()))}
    source |= {"types": [2]} if kind == "lammps" else {"groups": ["clumps"]}
    found = simulate(tumble, grains=[source]).snapshot(0)
    for name in expected.dtype.names[2:]:
        assert found[name] == pytest.approx(expected[name], rel=1e-5, abs=1e-5), name


def test_a_pour_keeps_its_rate_with_no_overlaps(tumble):
    snapshots = {"every": 100, "format": "csv"}
    soft = {"default": {**RUBBER, "young": 1e7}}
    run = simulate(tumble, time=lasting(0.6), materials=soft, grains=[STREAM], output={"snapshots": snapshots})
    assert run["log"]["contacts"].max() == 0
    assert run["log"]["count"][run["log"]["time"] < 0.101].max() == 0
    largest = DENSITY * 4 / 3 * math.pi * 0.06**3
    assert run.snapshot(13)["mass"].sum() == pytest.approx(100 * 0.16, abs=largest)
    assert run.snapshot(-1)["mass"].sum() == pytest.approx(100 * 0.4, abs=largest / 2)
    assert least_gap(run.snapshot(-1)) > -1e-7
    assert "warning" not in run.notices


@pytest.mark.parametrize(("top", "warnings"), [(1, 1), (2, 0)])
def test_a_pour_beyond_the_domain_warns_once(tumble, top, warnings):
    domain = {"min": [-1, -1, 0.7], "max": [1, 1, top], "outside": "remove"}
    run = simulate(tumble, time=lasting(0.6), grains=[STREAM], domain=domain)
    assert run.notices.count("it pours grains outside the domain") == warnings


def test_a_blocked_pour_warns_once(tumble):
    blocked = {**STREAM, "velocity": [0, 0, 0], "pour": {**POUR, "mass_rate": 2000}}
    run = simulate(tumble, time=lasting(0.2), grains=[blocked])
    assert run.notices.count("of the mass due has been poured") == 1
    assert least_gap(run.snapshot(-1)) > -1e-7


def test_the_step_is_chosen_for_the_smallest_grain_to_come(tumble, tmp_path):
    def choose(*groups):
        run = simulate(tumble, time={"steps": 0}, grains=groups)
        step = float(re.search(r"step: ([^,\s]+)", (tmp_path / "s.out/scene.yaml").read_text())[1])
        assert f"chose a step of {step:g}" in run.notices
        limit = re.search(r"stable step +up to about (\S+),", tumble("check", "s.yaml").stdout)[1]
        assert step == pytest.approx(float(limit) / 2, rel=0.015)
        return step

    rayleigh = math.pi * 0.1 * math.sqrt(DENSITY * 2 * 1.3 / RUBBER["young"]) / (0.1631 * 0.3 + 0.8766)
    assert 0.04 * rayleigh < choose(BALL) < 0.4 * rayleigh
    assert choose(STREAM) < 0.41 * choose(BALL)
    assert choose(BALL, STREAM) < 0.41 * choose(BALL)


@pytest.mark.parametrize("model", ["hertz", "hooke"])
def test_the_chosen_step_takes_twenty_to_a_collision(tumble, model):
    mass, radius, modulus = BALL_MASS / 2, 0.05, RUBBER["young"] / (2 * (1 - 0.3**2))
    # Johnson's Contact Mechanics, 11.23 and 11.24, for an overlap of 1% of the balls' radius.
    speed = math.sqrt(16 * modulus * math.sqrt(radius) * 0.001**2.5 / (15 * mass))
    duration = 2.943 * 0.001 / speed if model == "hertz" else math.pi * math.sqrt(mass / 1e6)
    contact = {"model": model} | ({"stiffness": 1e6} if model == "hooke" else {})
    run = simulate(tumble, time={"steps": 0}, contact=contact, materials={"default": {**RUBBER, "restitution": 1}})
    assert float(re.search(r"chose a step of (\S+),", run.notices)[1]) == pytest.approx(duration / 20, rel=0.01)


def test_check_counts_grains_walls_and_pours(tumble, tmp_path):
    stream = {**STREAM, "radius": 0.1, "pour": {**POUR, "mass_rate": 100 * BALL_MASS}}
    write_scene(tmp_path, BASE, time=lasting(1), grains=[BALL, stream], bodies=[FLOOR])
    lines = {" ".join(line.split()) for line in tumble("check", "s.yaml").stdout.splitlines()}
    assert {"grains 1", "to pour about 40", "walls 1"} <= lines
