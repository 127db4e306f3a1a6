"""The multipole method through `tumble run`."""

import re

import h5py
import numpy as np
import pytest
from runs import CLUSTER, CPU, column, rows, settings, write_scene

FMM = "gravity.mutual.method=fmm"


def test_a_run_keeps_its_tolerance_and_reports_its_true_error(tumble, tmp_path):
    write_scene(tmp_path, CLUSTER, events=[], output={"snapshots": {"format": "csv", "fields": ["acceleration"]}})
    changes = settings(FMM, "gravity.mutual.tolerance=3e-4", "particles.stars.generate.count=2500", "time.steps=0")
    summary = tumble("run", "s.yaml", *CPU, *changes).stdout
    table = rows(tmp_path / "s.out/snapshots/000000000.csv")
    places, found = (np.array([[float(row[a + b]) for b in "xyz"] for row in table]) for a in ("", "a"))
    masses = np.array([float(row["mass"]) for row in table])
    exact = np.array([(masses / (((places - own) ** 2).sum(1) + 0.05**2) ** 1.5) @ (places - own) for own in places])
    error = np.percentile(np.linalg.norm(found - exact, axis=1) / np.linalg.norm(exact, axis=1), 90)
    assert error < 3e-4
    reported = re.search(r"within (\S+) of direct sums, for a tolerance of 0.0003", summary)
    assert float(reported[1]) == pytest.approx(error, rel=0.2)


def test_a_run_warns_where_rounding_sets_the_error(tumble, tmp_path):
    line = [{"position": [0.1 * i, 0, 0], "mass": 1} for i in range(2000)]
    write_scene(tmp_path, CLUSTER, particles=[{"name": "line", "list": line}], events=[])
    changes = settings(FMM, "gravity.mutual.tolerance=1e-6", "time.steps=0")
    assert "against a tolerance of 1e-06" in tumble("run", "s.yaml", *CPU, *changes).stderr


@pytest.mark.parametrize(
    ("name", "energy"),
    [("galaxy_20K.bin", -195.60513), ("model3_child_compact.tipsy", -827.12890), ("king_soft.bin", -64.931100)],
)
def test_the_default_method_gives_a_snapshot_its_potential_energy(tumble, tmp_path, shared, name, energy):
    group = {"name": "stars", "file": str(shared(f"data/snapshots/{name}"))}
    write_scene(tmp_path, CLUSTER, particles=[group], events=[], output={"log": {"every": 1}})
    tumble("run", "s.yaml", *CPU, *settings("gravity.mutual.softening=0.01", "time.steps=0"))
    assert column(tmp_path / "s.out/log.csv", "potential") == [pytest.approx(energy, rel=1e-6)]


def test_the_tolerance_holds_through_a_collapse_in_a_few_block_steps(tumble, tmp_path):
    cloud = {"name": "cloud", "generate": {"model": "cold_sphere", "count": 2000}}
    time = {"step": 0.25, "end": 1.5, "blocks": 5}
    write_scene(tmp_path, CLUSTER, particles=[cloud], time=time, events=[], output={"log": {"every": 6}})
    summary = tumble("run", "s.yaml", *CPU, *settings(FMM)).stdout
    assert float(re.search(r"within (\S+) of direct sums", summary)[1]) < 1e-3


def test_a_tuning_outlasts_a_ramp_of_g_and_departures(tumble, tmp_path):
    def run(folder, steps, *options):
        changes = settings(FMM, "particles.stars.generate.count=1500", f"time.steps={steps}")
        tumble("run", "s.yaml", *CPU, "--output", folder, *changes, *options)
        with h5py.File(tmp_path / folder / "checkpoint.h5") as file:
            return file["multipoles/tunings"][()].tobytes()

    domain = {"min": [-2, -2, -2], "max": [2, 2, 2], "outside": "remove"}
    stars = {**CLUSTER["particles"][0], "velocity": [3, 0, 0]}
    write_scene(tmp_path, CLUSTER, domain=domain, particles=[stars], events=CLUSTER["events"][:1])
    assert run("parts", 0) == run("parts", 15, "--resume") == run("parts", 21, "--resume") == run("whole", 21)
    log = rows(tmp_path / "whole/log.csv")
    assert log == rows(tmp_path / "parts/log.csv")
    assert int(log[-1]["count"]) < int(log[0]["count"])


@pytest.mark.parametrize("value", ["0.1", "1e-9"])
def test_a_tolerance_out_of_range_is_refused(tumble, tmp_path, value):
    write_scene(tmp_path, CLUSTER)
    result = tumble("check", "s.yaml", *CPU, *settings(f"gravity.mutual.tolerance={value}"), status=2)
    assert "gravity.mutual.tolerance" in result.stderr
    assert "from 1e-06 to 0.01" in result.stderr
