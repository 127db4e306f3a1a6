"""Grain scenes on other people's files."""

import subprocess
import sys

import pytest
from conftest import ROOT
from grain_runs import ONE_THREAD, read_table

# From LAMMPS: step, kinetic and rotational energy, and the relative tolerance of each in mixed precision.
CHUTE = [
    (0, 784139.128528, 1601.12628728, 1e-6, 1e-6),
    (100, 784292.081039, 1571.09683089, 1e-6, 1e-4),
    (1000, 785572.207434, 1539.8672306, 2e-5, 2e-3),
]


def test_the_chute_matches_lammps(tumble, tmp_path, shared):
    shared("data/grains/data.chute")
    assert tumble("run", shared("scenes/chute.yaml")).stderr == ""
    log = read_table(tmp_path / "chute.out/log.csv")
    for step, kinetic, rotational, kinetic_tolerance, rotational_tolerance in CHUTE:
        row = log[log["step"] == step][0]
        assert row["count"] == 32000
        assert row["kinetic"] == pytest.approx(kinetic, rel=kinetic_tolerance)
        assert row["rotational"] == pytest.approx(rotational, rel=rotational_tolerance)


@pytest.mark.parametrize(("name", "body"), [("hourglass", "funnel"), ("internal_mixer", "impeller")])
def test_no_grain_leaks_through_a_mesh(tumble, tmp_path, shared, name, body):
    mesh = f"bodies.{body}.shape.mesh.file={shared(f'data/meshes/{name}.obj')}"
    tumble("run", ROOT / f"tests/scenes/{name}.yaml", *ONE_THREAD, "--set", mesh)
    subprocess.run([sys.executable, ROOT / "tests/scenes/leaks.py", name, tmp_path / f"{name}.out"], check=True)
