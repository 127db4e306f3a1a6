"""The speed suite's reading of figures, its verdicts and its order of running, with stand-ins for the programs."""

import json
import sys
from pathlib import Path

import pytest
from conftest import ROOT

sys.path.append(str(ROOT / "bench"))

import suite  # noqa: E402
import suite_figures as figures  # noqa: E402
from suite_jobs import Job, Place, Result, Runner, load  # noqa: E402
from suite_table import HEADINGS, cells, table  # noqa: E402

LAMMPS = """Loop time of 9 on 1 procs for 1000 steps with 100 atoms
check kinetic 24.5
timed runs
Loop time of 1 on 1 procs for 200 steps with 100 atoms
Loop time of 2 on 1 procs for 200 steps with 100 atoms
Loop time of 8 on 1 procs for 200 steps with 100 atoms
Loop time of 2.7e-06 on 1 procs for 0 steps with 100 atoms
"""
ODE = """ODE         56.000     55.000          3.000     3.20e-05     4.20e-04
Tumble      20.000     19.000          4.000     2.40e-05     8.90e-05
Tumble's step is 2.80 times as fast
"""
TREE = "REBOUND 5.2.5: angle 0.50, median error 9.70e-04, 90th percentile 2.00e-03, 3.06 s, 32700 bodies/s"
MUJOCO = "MuJoCo 4.2.0, mjx: 3717 world-steps/s, speed 0.356 m/s, height 0.2748 m, upright 1.000"
PILE = '{"results": [{"name": "rubble", "seconds_per_step": 6, "over_pressed": 2, "contacts": null}]}'


def rows(*words):
    options = suite.make_parser().parse_args(words)
    return suite.choose(suite.all_rows(options, Path("scratch")), options.names, options.skip)


def line(name, own, peer=None):
    (row,) = rows(name)
    results = {row.job.name: Result("own", own)} | ({row.peer.job.name: Result("peer", peer)} if peer else {})
    return dict(zip(HEADINGS, cells(row, results), strict=True))


@pytest.mark.parametrize(
    ("read", "text", "expected"),
    [
        (figures.read_nbody, "= 171.250 billion interactions per second", {"rate": 171.25e9}),
        (figures.read_particles, "particles, Throughput = 2070.5000 KParticles/s, Time", {"rate": 2070500}),
        (figures.read_rebound_pairs, "REBOUND 5.2.5: 1498.1 ms a step, 0.267 G/s", {"rate": 0.267e9}),
        (figures.read_tree, TREE, {"rate": 32700, "median_error": 9.7e-4, "error_90": 2e-3}),
        (figures.read_mujoco, MUJOCO, {"rate": 3717, "speed": 0.356, "upright": 1}),
        (figures.read_deme, "DEM-Engine 3.2.0: 5000 grain-steps/s, rms speed 1.00e-03 m/s", {"rate": 5000}),
        (figures.read_lammps, LAMMPS, {"rate": 10000, "kinetic": 24.5}),
        (figures.read_ode, ODE, {"seconds_per_step": 0.02, "ode_seconds_per_step": 0.056, "max_overlap": 8.9e-5}),
        (figures.read_rover, "400 steps/s, and 500 for the grains alone: 1.250", {"alone_seconds": 0.002}),
        (figures.read_tumble, PILE, {"pressed_seconds": 3}),
    ],
)
def test_figures_are_read_and_their_absence_is_noticed(read, text, expected):
    assert {key: read(text)[key] for key in expected} == pytest.approx(expected)
    with pytest.raises(ValueError):
        read("no device")


@pytest.mark.parametrize(
    ("name", "own", "peer", "ratio", "result"),
    [
        ("all-pairs-65536", {"rate": 2600e9}, {"rate": 1300e9}, "2", "met"),
        ("all-pairs-65536", {"rate": 2000e9}, {"rate": 1000e9}, "2", "**missed**: 2,400 G/s"),
        ("all-pairs-65536", {"rate": 2600e9}, None, "", "not known: 1.3×"),
        ("boxes-100000", {"seconds_per_step": 0.009}, None, "", "**missed**: 8 ms"),
        ("opencl-boxes-100000", {"seconds_per_step": 4}, {"seconds_per_step": 1}, "0.25", "**missed**: 0.5×"),
        ("rover", {"seconds_per_step": 5, "alone_seconds": 4}, None, "1.25", "met"),
        (
            "cpu-columns-10125",
            {"seconds_per_step": 1, "max_overlap": 2},
            {"ode_seconds_per_step": 5, "ode_max_overlap": 1, "max_overlap": 3},
            "5",
            "**missed**: no greater penetration",
        ),
    ],
)
def test_ratios_and_verdicts(name, own, peer, ratio, result):
    found = line(name, own, peer)
    assert (found["Ratio"], found["Result"]) == (ratio, result)


def test_nothing_is_met_without_figures():
    text = table(rows(), {})
    assert "| met |" not in text and "not run: no --nbody" in text
    assert figures.medians([{"error": float("nan"), "rate": 1}]) == {"rate": 1}


def test_rows_are_chosen_and_shared_jobs_run_once():
    chosen = rows("*chute-32000", "--skip", "cpu", "--inputs", "here")
    assert [job.name for job in suite.jobs_to_run(chosen, {})] == ["chute-32000 on cuda", "chute-32000 on opencl"]
    earlier = {"chute-32000 on cuda": Result(""), "chute-32000 on opencl": Result("", failure="stopped")}
    assert [job.name for job in suite.jobs_to_run(chosen, earlier)] == ["chute-32000 on opencl"]
    with pytest.raises(ValueError, match="no row or group"):
        rows("chute-1")


def test_timings_wait_for_compiling_and_outlive_failures(tmp_path):
    def job(name, script, **options):
        return Job(name, ("sh", "-c", script, str(tmp_path / "order")), json.loads, Place.GPU, **options)

    jobs = [
        job("first", 'echo first >>"$0"; echo broken >&2; exit 3'),
        job("late", 'sleep 0.05; echo compiled >>"$0"; echo ready; read _; echo late >>"$0"; echo {}', waits=True),
        job("stuck", "sleep 60", waits=True),
        job("last", 'echo last >>"$0"; echo "{\\"lines\\": $(wc -l <"$0")}"', repeats=3),
    ]
    Runner({}, tmp_path / "raw.json", patience=1).run_all(jobs)
    results = load(tmp_path / "raw.json")
    assert (tmp_path / "order").read_text().split() == ["compiled", "first", "late", "last", "last", "last"]
    assert results["stuck"].failure == "stopped"
    assert results["first"].failure == "exit 3: broken" and results["last"].figures == {"lines": 5}
