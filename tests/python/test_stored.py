"""What earlier releases stored opens whole."""

import math
import shutil

import pytest
from conftest import ROOT
from runs import rows


@pytest.mark.parametrize("version", [1])
def test_a_stored_run_goes_on(tumble, tmp_path, version):
    shutil.copytree(ROOT / f"tests/stored/format_{version}", tmp_path, dirs_exist_ok=True)
    stored_log = (tmp_path / "run/log.csv").read_text()
    tumble("run", "lift.yaml", "--output", "run", "--resume", "--backend", "cpu", "--set", "time.steps=4000")
    assert (tmp_path / "run/log.csv").read_text().startswith(stored_log)
    dust, *balls = rows(tmp_path / "run/snapshots/000004000.csv")
    assert float(dust["z"]) == pytest.approx(-10 * 0.4**2 / 2)
    assert [float(ball["z"]) for ball in balls] == pytest.approx([0.09] * 3, abs=3e-4)
    weight = 3 * 1000 * 4 / 3 * math.pi * 0.05**3 * 10
    assert [float(row["fz"]) for row in rows(tmp_path / "run/track.csv")[3:]] == pytest.approx([-weight] * 2, rel=1e-3)
