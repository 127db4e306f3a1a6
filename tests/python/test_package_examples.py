"""The examples that use batches, at sizes that take a second or two."""

import runpy
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import ROOT

pytest.importorskip("tumble", reason="`make test` installs the package")

EXAMPLES = ROOT / "examples/python"


@pytest.fixture(scope="module")
def quadruped():
    pytest.importorskip("gymnasium")
    return SimpleNamespace(**runpy.run_path(EXAMPLES / "quadruped.py"))


@pytest.fixture(scope="module")
def repose():
    return SimpleNamespace(**runpy.run_path(EXAMPLES / "repose.py"))


def test_a_standing_quadruped_senses_its_own_load_and_height(quadruped):
    env = quadruped.Quadruped(3)
    env.reset(seed=0)
    for _ in range(100):
        seen = env.step(quadruped.STANCE)[0]
    masses = env.get("body_masses").sum(axis=1)
    assert np.ptp(masses) > 1 and all(masses > 10)
    assert seen[:, quadruped.FOOT_LOADS].sum(axis=1) == pytest.approx(9.81 * masses, rel=0.01)
    # The file's thighs and shins are 0.2 m long, and its feet 0.03 m in radius.
    swings, knees = seen[:, quadruped.ANGLES][:, 1::3], seen[:, quadruped.ANGLES][:, 2::3]
    heights = (0.2 * np.cos(swings) + 0.2 * np.cos(swings + knees) + 0.03).mean(axis=1)
    assert seen[:, quadruped.RANGES][:, 0] == pytest.approx(heights, abs=0.003)


@pytest.mark.parametrize(("worlds", "grain_radius"), [(3, None), (1, 0.02)])
def test_the_quadruped_walks_forward(quadruped, worlds, grain_radius):
    env = quadruped.Quadruped(worlds, grain_radius)
    figures = quadruped.walk(env, 1.2)
    travel = env.get("body_positions")[:, 0, 0]
    # A foot that held would sweep 0.4 rad, 0.28 m below its hip, twice a stride: 0.67 m in three strides.
    assert all(travel > 0.67 / 4) and all(travel < 0.67)
    assert figures["speed/m/s"] * 1.2 == pytest.approx(travel, abs=0.03)
    assert not figures["falls"].any() and all(figures["height/m"] > 0.25)


def test_a_quadruped_that_folds_its_legs_has_fallen(quadruped):
    env = quadruped.Quadruped(2)
    env.reset(seed=0)
    actions = [quadruped.STANCE, np.tile([0, 1.3, -2.6], 4)]
    assert np.any([env.step(actions)[2] for _ in range(25)], axis=0).tolist() == [False, True]


def test_angles_of_repose_match_lammps(repose):
    # From the same start, by `pair_style granular` with `hertz/material`, `mindlin`, `tsuji` and `rolling sds`.
    # Banks this small scatter over three degrees when the friction changes in its fourth digit.
    angles = repose.angles_of_repose(np.array([0.05, 0.8]), rolling_friction=0.2, length=0.12)
    assert angles == pytest.approx([16.9, 36.0], abs=4)


def test_the_wanted_angle_is_interpolated_and_never_extrapolated(repose):
    frictions, angles = np.array([0.1, 0.2, 0.4, 0.8]), np.array([15, 20, 30, 29])
    assert repose.friction_for(25, frictions, angles) == pytest.approx(0.3)
    assert repose.friction_for(14, frictions, angles) is None and repose.friction_for(31, frictions, angles) is None
