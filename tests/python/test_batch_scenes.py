"""Scenes with `worlds`: each copy must write what the scene writes alone."""

import pytest
from runs import CLUSTER, CPU, assert_same_files, column, contents, rows, settings, write_scene

WORLDS = 3
EVERYTHING = {
    "time": {"step": 1e-4, "steps": 120},
    "gravity": {"uniform": [0, 0, -9.81]},
    "solver": {"every": 4},
    "materials": {"default": {"density": 2500, "young": 1e6, "poisson": 0.3, "restitution": 0.4, "friction": 0.5}},
    "particles": [{"name": "dust", "list": [{"position": [0, 0, 1], "mass": 1}, {"position": [1, 0, 1], "mass": 2}]}],
    "grains": [
        {
            "name": "bed",
            "radius": {"min": 0.009, "max": 0.011},
            "fill": {"shape": {"box": [0.3, 0.1, 0.05]}, "packing": "dense"},
            "position": [0, 0, 0.025],
        },
        {
            "name": "rain",
            "radius": 0.01,
            "pour": {"shape": {"box": [0.1, 0.1, 0.03]}, "mass_rate": 8, "until": 0.01},
            "position": [0.08, 0, 0.08],
            "velocity": [0, 0, -5],
        },
    ],
    "bodies": [
        {"name": "floor", "shape": {"plane": [0, 0, 1]}},
        {"name": "cart", "shape": {"box": [0.05, 0.05, 0.05]}, "position": [-0.05, 0.1, 0.025]},
        {
            "name": "wheel",
            "shape": {"cylinder": {"radius": 0.04, "length": 0.04}, "orientation": [1, 1, 0, 0]},
            "position": [-0.05, 0, 0.08],
        },
    ],
    "joints": [
        {
            "name": "axle",
            "type": "hinge",
            "bodies": ["cart", "wheel"],
            "anchor": [-0.05, 0, 0.08],
            "axis": [0, 1, 0],
            "motor": {"speed": 1, "max_effort": 1},
        }
    ],
    "events": [
        {"at": 0.002, "set": "joints.axle.motor.speed", "to": 5, "over": 0.002},
        {"at": 0.004, "set": "grains.bed.spin", "to": [0, 0, 2]},
        {"at": 0.005, "set": "bodies.cart.velocity", "to": [0.3, 0, 0]},
        {"at": 0.006, "set": "bodies.wheel.force", "to": [0, 0, -5]},
    ],
    "output": {
        "log": {"every": 30},
        "track": {"every": 30, "names": ["wheel", "floor", "axle"]},
        "snapshots": {"every": 60, "format": "csv", "fields": ["coordination"]},
        "contacts": {"every": 120},
        "probes": [
            {"name": "gate", "type": "flow", "position": [0, 0, 0.07], "normal": [0, 0, -1], "every": 40},
            {"name": "middle", "type": "region", "shape": {"box": [0.2, 0.1, 0.1]}, "every": 40},
            {"name": "rig", "type": "wheel", "body": "wheel", "every": 40},
            {"name": "heap", "type": "clusters", "every": 120},
        ],
    },
}


def without(table, *keys):
    return [{key: value for key, value in row.items() if key not in keys} for row in table]


@pytest.mark.parametrize("scene", [EVERYTHING, {**CLUSTER, "output": {"snapshots": {"every": 20, "format": "csv"}}}])
def test_each_world_writes_what_the_scene_does_alone(tumble, tmp_path, scene):
    write_scene(tmp_path, scene)
    tumble("run", "s.yaml", *CPU, "--output", "alone")
    tumble("run", "s.yaml", *CPU, "--output", "batch", *settings(f"worlds={WORLDS}"))
    tables = [name for name in contents(tmp_path / "alone") if name.endswith(".csv")]
    assert len(tables) >= 4
    for name in tables:
        alone, batch = (without(rows(tmp_path / run / name), "id", "first", "second") for run in ("alone", "batch"))
        assert alone or name == "contacts/000000000.csv"
        if name.startswith("contacts"):
            assert sorted(map(str, batch)) == sorted(map(str, WORLDS * alone))
            continue
        for world in range(WORLDS):
            own = [row for row in batch if float(row["world"]) == world]
            assert without(own, "world", "blow_ups") == alone, name


def test_contacts_have_both_grains_and_bodies(tumble, tmp_path):
    write_scene(tmp_path, EVERYTHING)
    tumble("run", "s.yaml", *CPU)
    pairs = {(row["first_body"], row["body"]) for row in rows(tmp_path / "s.out/contacts/000000120.csv")}
    assert {("", ""), ("", "floor"), ("floor", "cart")} <= pairs


def test_a_batch_resumes_to_the_same_bytes(tumble, tmp_path):
    write_scene(tmp_path, EVERYTHING, worlds=2)
    tumble("run", "s.yaml", *CPU, "--output", "whole")
    for steps in (53, 120):
        tumble("run", "s.yaml", *CPU, "--output", "pieces", "--resume", *settings(f"time.steps={steps}"))
    assert_same_files(contents(tmp_path / "pieces"), contents(tmp_path / "whole"))


def test_check_counts_one_world(tumble, tmp_path):
    write_scene(tmp_path, EVERYTHING)
    alone, batch = (tumble("check", "s.yaml", *settings(f"worlds={count}")).stdout for count in (1, WORLDS))
    assert "worlds         3, each with\n" in batch
    assert batch[batch.index("particles") : batch.index("memory")] in alone


def test_worlds_that_blow_up_are_counted_and_the_run_goes_on(tumble, tmp_path):
    kick = {"at": 0.05, "set": "bodies.ball.force", "to": [1e300, 0, 0]}
    ball = {"name": "ball", "shape": {"sphere": 1}, "mass": 1}
    write_scene(tmp_path, {"time": {"step": 0.01, "steps": 8}, "worlds": 2, "bodies": [ball], "events": [kick]})
    assert "world 0 had blown up" in tumble("run", "s.yaml", *CPU).stderr
    assert column(tmp_path / "s.out/log.csv", "blow_ups")[-2:] == [3, 3]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (["worlds=0"], "worlds"),
        (["worlds=65"], "limit of 64"),
        (["worlds=4000"], "limit of 10000 among grains"),
        (["worlds=2", "output.snapshots={format: tipsy}"], "cannot say which world"),
    ],
)
def test_a_batch_past_a_limit_is_refused(tumble, tmp_path, changes, words):
    write_scene(tmp_path, EVERYTHING)
    assert words in tumble("check", "s.yaml", *settings(*changes), status=2).stderr


def test_a_batch_too_large_for_memory_is_refused_before_it_is_made(tumble, tmp_path):
    write_scene(tmp_path, CLUSTER, worlds=16_000_000)
    assert "more than the limit" in tumble("check", "s.yaml", *CPU, status=2).stderr
