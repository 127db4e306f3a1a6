"""Each example scene does what its comment says. The C examples are run by test_install.py."""

import numpy as np
import pytest
from conftest import ROOT
from grain_runs import group, read_table, vectors

EXAMPLES = ROOT / "examples"


def radii(table):
    return np.linalg.norm(vectors(table), axis=-1)


class Run:
    """The log, and the first and last snapshots."""

    def __init__(self, folder):
        self.folder = folder
        self.log = read_table(folder / "log.csv")
        self.energy = self.log["kinetic"] + self.log["potential"]
        snapshots = sorted((folder / "snapshots").glob("*.csv"))
        self.start, self.end = read_table(snapshots[0]), read_table(snapshots[-1])


@pytest.fixture
def run(request, tumble, tmp_path):
    """Runs the example that the test is named after, with these settings."""

    def run_example(*settings):
        scene = EXAMPLES / f"{request.node.name.removeprefix('test_')}.yaml"
        settings = ["output.snapshots.format=csv", "output.snapshots.every=1000000", *settings]
        tumble("run", scene, "--output", "out", *(word for setting in settings for word in ("--set", setting)))
        return Run(tmp_path / "out")

    return run_example


@pytest.mark.parametrize("scene", sorted(EXAMPLES.glob("*.yaml")), ids=lambda scene: scene.stem)
def test_each_scene_is_valid_as_written_and_has_a_test(tumble, scene):
    notices = tumble("check", scene).stderr
    assert "above the largest stable step" not in notices or scene.stem == "box_of_balls"
    assert f"test_{scene.stem}" in globals()


def test_disc_galaxy(run):
    result = run("time.end=3")
    disc = group(result.end, "disc")
    assert np.median(abs(disc["z"])) == pytest.approx(0.2 * np.arctanh(0.5), rel=0.1)
    assert np.median(np.hypot(disc["x"], disc["y"])) == pytest.approx(1.65, rel=0.05)
    assert result.energy == pytest.approx(result.energy[0], rel=1e-3)


def test_plummer_cluster(run):
    result = run("time.end=3")
    assert result.log["kinetic"] == pytest.approx(1 / 4, rel=0.06)
    assert result.log["potential"] == pytest.approx(-1 / 2, rel=0.06)
    assert np.median(radii(result.end)) == pytest.approx(0.76857, rel=0.06)


def test_cold_collapse(run):
    result = run("time.end=0.909")
    assert result.energy == pytest.approx(-3 / 5, rel=0.02)
    assert np.median(radii(result.end)) == pytest.approx(np.median(radii(result.start)) / 2, rel=0.04)


def test_figure_eight(run):
    result = run()
    assert result.energy == pytest.approx(-1.287142, abs=1e-6)
    assert vectors(result.end) == pytest.approx(vectors(result.start), abs=1e-5)


def test_fixed_potential(run):
    def energies(stars):
        r, cylindrical = radii(stars), np.hypot(stars["x"], stars["y"])
        disc = 6.8e10 / np.hypot(cylindrical, 3 + np.hypot(stars["z"], 0.28))
        potential = -4.30091e-6 * (5e9 / (r + 0.5) + disc + 5.4e11 * np.log1p(r / 16) / r)
        return potential + (vectors(stars, "v") ** 2).sum(axis=1) / 2

    def spins(stars):
        return np.cross(vectors(stars), vectors(stars, "v"))[:, 2]

    result = run("particles.stream.generate.count=500")
    assert energies(result.end) == pytest.approx(energies(result.start), rel=1e-4)
    assert spins(result.end) == pytest.approx(spins(result.start), rel=1e-5)
    assert vectors(result.end).std(axis=0).max() > 5 * vectors(result.start).std(axis=0).max()


def test_sinking_satellite(run):
    result = run("particles.galaxy.generate.count=1500")
    separation = vectors(group(result.end, "satellite")) - vectors(group(result.end, "black_hole"))
    assert np.linalg.norm(separation) < 1.5
    assert result.log["py"] == pytest.approx(0.05 * 0.48, rel=1e-4)


def test_cooling_cloud(run):
    result = run("particles.cloud.generate.count=600")
    cooling, afterwards = result.energy[result.log["time"] <= 4], result.energy[result.log["time"] >= 5]
    assert (np.diff(cooling) < 0).all()
    assert afterwards == pytest.approx(afterwards[0], rel=1e-3)
    assert result.log["lz"] == pytest.approx(result.log["lz"][0], rel=1e-5)
    assert np.median(abs(result.end["z"])) < 0.6 * np.median(abs(result.end["x"]))


# Those with grains run with fewer and larger ones.


def test_hopper(run):
    result = run(
        "grains.load.radius={min: 0.006, max: 0.007}", "grains.load.fill.mass=0.8", "time.step=1.0e-4", "time.end=0.45"
    )
    track, rates = read_table(result.folder / "track.csv"), read_table(result.folder / "probes/outlet.csv")["mass_rate"]
    assert track["fz"][track["time"] == 0.1].sum() == pytest.approx(-9.81 * result.start["mass"].sum(), rel=0.005)
    beverloo = 0.58 * 0.57 * 1500 * np.sqrt(9.81) * (0.07 - 1.5 * 0.013) ** 2.5
    assert not rates[:3].any()
    assert beverloo < rates[4:].mean() < 1.7 * beverloo
    assert rates[4:7].mean() == pytest.approx(rates[7:].mean(), rel=0.2)


def test_drum(run):
    result = run("grains.beads.radius={min: 0.008, max: 0.01}", "time.step=1.0e-4")
    weight_moment = 9.81 * (result.end["mass"] * result.end["x"]).sum()
    assert weight_moment < -0.2
    assert read_table(result.folder / "track.csv")["ty"][-2:].mean() == pytest.approx(weight_moment, rel=0.2)


def test_heap(run):
    result = run("grains.sand.pour.until=0.5", "time={step: 4.0e-5, end: 1}")
    assert result.end["mass"].sum() == pytest.approx(0.25, abs=0.002)
    assert read_table(result.folder / "track.csv")["fz"][-1] == pytest.approx(-9.81 * 0.25, rel=0.02)
    assert result.end["z"].max() > 0.02


def test_mixer(run):
    result = run("grains.lower.radius=0.009", "grains.upper.radius=0.009", "time={step: 6.0e-5, end: 0.8}")

    def separation(grains):
        return group(grains, "upper")["z"].mean() - group(grains, "lower")["z"].mean()

    assert abs(separation(result.end)) < 0.8 * separation(result.start)
    assert result.log["lz"][-1] > 0
    assert np.hypot(result.end["x"], result.end["y"]).max() < 0.08


def test_clumps(run):
    result = run("grains.clumps.radius=0.018", "grains.balls.radius=0.018")
    clumps, balls = group(result.end, "clumps"), group(result.end, "balls")
    assert balls["x"].std() > 1.5 * clumps["x"].std()
    assert clumps["z"].mean() > balls["z"].mean()


def test_shear(run):
    result = run("time={step: 2.5e-4, end: 1}")
    cell = read_table(result.folder / "probes/cell.csv")[10:]
    assert 0.3 < cell["sxy"].mean() / -cell["syy"].mean() < 0.6
    assert np.polyfit(result.end["y"], result.end["vx"], 1)[0] == pytest.approx(1, rel=0.2)


def test_box_of_balls(run):
    result = run("grains.balls.fill.count=1024", "time.steps=1000")
    assert result.start["mass"] == pytest.approx(1)
    assert abs(vectors(result.end)).max() < 1
    assert result.end["y"].mean() + 1 < 0.7 * (result.start["y"].mean() + 1)
