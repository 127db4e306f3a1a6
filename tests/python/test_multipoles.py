"""The multipole method through `tumble run`."""

import re

import numpy as np
import pytest
from runs import CLUSTER, CPU, rows, settings, write_scene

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


@pytest.mark.parametrize("value", ["0.1", "1e-9"])
def test_a_tolerance_out_of_range_is_refused(tumble, tmp_path, value):
    write_scene(tmp_path, CLUSTER)
    result = tumble("check", "s.yaml", *CPU, *settings(f"gravity.mutual.tolerance={value}"), status=2)
    assert "gravity.mutual.tolerance" in result.stderr
    assert "from 1e-06 to 0.01" in result.stderr
