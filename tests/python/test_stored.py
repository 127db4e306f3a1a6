"""What earlier releases stored opens whole."""

import math
import shutil

import pytest
from conftest import ROOT
from runs import rows


def resume(tumble, tmp_path, version, scene, steps):
    shutil.copytree(ROOT / f"tests/stored/format_{version}", tmp_path, dirs_exist_ok=True)
    stored_log = (tmp_path / "run/log.csv").read_text()
    tumble("run", scene, "--output", "run", "--resume", "--backend", "cpu", "--set", f"time.steps={steps}")
    assert (tmp_path / "run/log.csv").read_text().startswith(stored_log)


@pytest.mark.parametrize("version", [1, 4])
def test_a_stored_run_of_grains_goes_on(tumble, tmp_path, version):
    resume(tumble, tmp_path, version, "lift.yaml", 4000)
    dust, *balls = rows(tmp_path / "run/snapshots/000004000.csv")
    assert float(dust["z"]) == pytest.approx(-10 * 0.4**2 / 2)
    assert [float(ball["z"]) for ball in balls] == pytest.approx([0.09] * 3, abs=3e-4)
    weight = 3 * 1000 * 4 / 3 * math.pi * 0.05**3 * 10
    assert [float(row["fz"]) for row in rows(tmp_path / "run/track.csv")[3:]] == pytest.approx([-weight] * 2, rel=1e-3)


def test_a_stored_run_of_bodies_goes_on(tumble, tmp_path):
    resume(tumble, tmp_path, 2, "rig.yaml", 80)
    dust = rows(tmp_path / "run/snapshots/000000080.csv")[0]
    assert float(dust["z"]) == pytest.approx(-10 * 0.4**2 / 2)
    crate = rows(tmp_path / "run/track.csv")[3:]
    assert [float(row["z"]) for row in crate] == pytest.approx([0.5] * 2, abs=1e-3)
    assert [float(row["fz"]) for row in crate] == pytest.approx([500 * 10] * 2, rel=1e-3)
    assert float(rows(tmp_path / "run/joints.csv")[-1]["position"]) == pytest.approx(2 * 0.4, rel=1e-3)


def test_a_stored_batch_of_bodies_on_grains_goes_on(tumble, tmp_path):
    resume(tumble, tmp_path, 3, "table.yaml", 3009)
    weight = 1000 * 10 * (4 * 4 / 3 * math.pi * 0.05**3 + 0.4 * 0.4 * 0.02)
    assert [float(row["fz"]) for row in rows(tmp_path / "run/track.csv")[-2:]] == pytest.approx([-weight] * 2, rel=1e-3)
    angles = [float(row["position"]) for row in rows(tmp_path / "run/joints.csv")[-2:]]
    assert angles == pytest.approx([2 * 0.3009] * 2, rel=1e-3)
    assert (tmp_path / "run/pictures/000002000.png").exists()
