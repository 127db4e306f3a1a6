"""Each example scene does what its comment says. The C examples are run by test_install.py."""

import numpy as np
import pytest
from body_runs import named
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
        tumble(
            "run",
            scene,
            "--output",
            "out",
            "--overwrite",
            *(word for setting in settings for word in ("--set", setting)),
        )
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


def test_tidal_stream(run):
    result = run("particles.cluster.generate.count=200", "time.end=1")
    places, velocities = vectors(result.end), vectors(result.end, "v")
    heading = np.median(velocities, axis=0)
    ahead = (places - np.median(places, axis=0)) @ heading / np.linalg.norm(heading)
    spins = np.cross(places, velocities)[:, 2]
    assert 0.1 < np.mean(abs(ahead) > 0.2) < 0.7
    assert spins[ahead > 0.5].mean() < np.median(spins) < spins[ahead < -0.5].mean()
    assert result.energy == pytest.approx(result.energy[0], rel=1e-5)


def test_merger(run):
    result = run(*(f"particles.{part}_{galaxy}.generate.count=200" for part in ("disc", "halo") for galaxy in "ab"))
    centres = [np.median(vectors(group(result.end, name)), axis=0) for name in ("disc_a", "disc_b")]
    assert np.linalg.norm(centres[0] - centres[1]) < np.median(radii(group(result.end, "disc_a")))
    assert radii(group(result.end, "disc_a")).max() > 15
    assert result.energy == pytest.approx(result.energy[0], rel=2e-3)
    assert result.log["lz"] == pytest.approx(result.log["lz"][0], rel=1e-5)


def test_nucleus(run):
    result = run("particles.galaxy.generate.count=400", "time.end=2")
    assert result.energy == pytest.approx(result.energy[0], rel=2e-4)
    assert result.log["level_0"][-1] > 0 and result.log["level_7"][-1] > 0 and result.log["level_13"][-1] == 0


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


def test_saturn_rings(run):
    """A narrow patch, for half an orbit. Gravity stirs the cold start up towards the escape speed of its grains."""
    patch = ["domain.min=[-25, -25, -25]", "domain.max=[25, 25, 25]"]
    result = run(*patch, "grains.ice.fill={shape: {box: [50, 50, 12]}, mass: 1.0e+6}", "time.end=24000")
    ice, orbit = result.end, 1.3143527e-4
    assert np.polyfit(ice["x"], ice["vy"], 1)[0] == pytest.approx(-1.5 * orbit, rel=0.15)
    escape = np.sqrt(2 * 6.6743e-11 * ice["mass"] / ice["radius"])
    assert escape.min() / 2 < ice["vx"].std() < escape.max()
    assert abs(vectors(ice)).max() < 25


def test_box_of_balls(run):
    result = run("grains.balls.fill.count=1024", "time.steps=1000")
    assert result.start["mass"] == pytest.approx(1)
    assert abs(vectors(result.end)).max() < 1
    assert result.end["y"].mean() + 1 < 0.7 * (result.start["y"].mean() + 1)


# Those with dynamic bodies


def table(result, file, name):
    return named(read_table(result.folder / f"{file}.csv"), name)


def test_wrecking_ball(run):
    result = run("time.end=4", "output.track.every=4")
    ball, top, rope = table(result, "track", "ball"), table(result, "track", "top"), table(result, "joints", "rope")
    falling = ball["time"] < 1.5
    speeds = np.linalg.norm(vectors(ball[falling], "v"), axis=1)
    assert speeds == pytest.approx(np.sqrt(2 * 9.81 * (12 - ball["z"][falling])), abs=0.05)
    assert top["z"][falling] == pytest.approx(4.5, abs=0.005)
    assert rope["position"].max() < 10.02
    assert np.linalg.norm(vectors(top)[-1] - vectors(top)[0]) > 2
    assert result.end["z"].min() > 0.49


def test_dominoes(run):
    result = run("output.track.every=10")
    fall_times = [
        rows["time"][rows["qy"] > 0.2][0]
        for rows in (table(result, "track", n) for n in ("first", "row[19]", "row[38]"))
    ]
    assert fall_times[2] - fall_times[1] == pytest.approx(fall_times[1] - fall_times[0], rel=0.2)
    # Each comes to lie on the next, at the angle whose cosine is its thickness over their spacing.
    tilts = 2 * np.arcsin(result.end["qy"][5:-10])
    assert np.median(tilts) == pytest.approx(np.arccos(8 / 30), rel=0.03)


def test_chain_bridge(run):
    result = run("damping.angular=30", "damping.linear=3", "time.end=7")
    planks, crate = group(result.end, "plank"), group(result.end, "crate")[0]
    # At rest, each plank's slope is the shear force at its middle over one horizontal tension.
    slopes = np.tan(2 * np.arcsin(planks["qy"]))
    steps = -np.diff(slopes)[[0, 1, 2, 3, 4, -5, -4, -3, -2, -1]]
    assert steps == pytest.approx(steps.mean(), rel=0.05)
    weight = planks["mass"].sum() + crate["mass"] - planks["mass"][0]
    assert (slopes[0] - slopes[-1]) / steps.mean() == pytest.approx(weight / planks["mass"][0], rel=0.03)
    assert 0.2 < crate["z"] - planks["z"].min() < 0.3


def test_four_bar(run):
    result = run()
    drive, output = table(result, "joints", "drive"), table(result, "joints", "output")
    assert drive["position"] == pytest.approx(np.pi * (0.5 + drive["time"]), abs=0.01)
    # The cosine rule, in the triangle of the rocker's pivot and the coupler's two ends.
    pin = 0.1 * np.exp(1j * drive["position"]) - 0.4
    inner = np.arccos((abs(pin) ** 2 + 0.4**2 - 0.5**2) / (2 * abs(pin) * 0.4))
    assert output["position"] == pytest.approx(np.pi + np.angle(-pin) - inner, abs=1e-3)


def test_car(run):
    result = run("output.track.interval=0.1")
    chassis, axle = table(result, "track", "chassis"), table(result, "joints", "rear_axle[0]")
    path = np.linalg.norm(np.diff(vectors(chassis), axis=0), axis=1).sum()
    assert path == pytest.approx(0.4 * axle["position"][-1], rel=0.03)
    assert path == pytest.approx(5 * 8, rel=0.05)
    assert np.ptp(chassis["z"]) == pytest.approx(1, abs=0.15)
    assert table(result, "joints", "rear_axle[0].second")["position"][10] == pytest.approx(200 * 9.81 / 20000, rel=0.03)


def test_bin(run):
    result = run("bodies.load.repeat.count=[5, 5, 6]", "time.end=2.5", "output.track.interval=0.1")
    assert len(set(result.end["radius"])) == 6
    assert vectors(result.end).min() > 0.03
    assert read_table(result.folder / "track.csv")["fz"][-5:].mean() == pytest.approx(
        -9.81 * result.end["mass"].sum(), rel=0.01
    )


def test_picker(run):
    result = run("output.track.every=25")
    block, grasp = table(result, "track", "block"), table(result, "track", "picker/grasp")
    carried = (block["time"] > 1.4) & (block["time"] < 4.3)
    assert vectors(block[carried]) == pytest.approx(vectors(grasp[carried]), abs=0.003)
    assert block["z"].max() == pytest.approx(0.175, abs=0.003)
    assert vectors(block)[-1] == pytest.approx([0, 0.4, 0.025], abs=0.003)


def test_spin_up(run):
    small = ("grains.rubble.fill.shape.sphere=280", "materials.rock.young=1e5", "time.end=46800")
    loose = read_table(run(*small).folder / "probes/pile.csv")
    periods = 2 * np.pi / (4e-4 + 4e-4 * (loose["time"] - 7200) / 39600) / 3600
    has_failed = (loose["a"] > 1.1 * loose["a"][0]) | (loose["mass"] < 0.95 * loose["mass"][0])
    assert 2.2 < periods[has_failed][0] < 4
    stuck = read_table(run(*small, "materials.rock.cohesion.strength=400").folder / "probes/pile.csv")
    assert stuck["a"] == pytest.approx(stuck["a"][0], rel=0.02)
    assert stuck["wz"][-1] == pytest.approx(8e-4, rel=0.01)


def test_lander(run):
    result = run(
        "grains.rubble.radius={min: 1.2, max: 1.7}", "bodies.foot.mass=200", "bodies.hull.position=[0, 0, 12.9]"
    )
    hull, rubble = group(result.end, "hull"), group(result.end, "rubble")
    offsets = vectors(rubble) - vectors(hull)
    weight = 6.6743e-11 * 600 * rubble["mass"] @ (offsets / np.linalg.norm(offsets, axis=1)[:, None] ** 3)
    w, x, y, z = (hull["q" + part][0] for part in "wxyz")
    along_legs = np.array([2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)])
    assert read_table(result.folder / "joints.csv")["effort"][-4:].sum() == pytest.approx(weight @ along_legs, rel=0.03)
    momenta = vectors(result.log, "p")
    assert abs(momenta - momenta[0]).max() < 1e-5 * result.end["mass"] @ np.linalg.norm(
        vectors(result.end, "v"), axis=1
    )


def test_wheel(run):
    coarse = ("grains.soil.radius={min: 0.02, max: 0.028}", "materials.default.young=1.5e7", "time.step=1.5e-4")
    probe = read_table(run(*coarse, "time.end=3.5").folder / "probes/wheel.csv")
    slow, fast = probe[10:25], probe[26:]
    assert (slow["slip"], fast["slip"]) == (pytest.approx(0.05, abs=1e-5), pytest.approx(0.2, abs=1e-5))
    assert probe["load"][10:].mean() == pytest.approx(480, rel=0.01)
    assert 0 < fast["pull"].mean() * fast["speed"][0] < fast["torque"].mean() * np.pi / 12


def test_shear_cell(run):
    result = run("grains.sand.radius={min: 0.003, max: 0.0045}", "materials.default.young=1e6", "time.end=1.6")
    lid = table(result, "track", "lid")[15:]
    inertia = (lid["vz"][-1] - lid["vz"][0]) / (lid["time"][-1] - lid["time"][0])
    assert lid["fz"][1:].mean() == pytest.approx(4.8 + inertia, rel=0.001)
    assert -lid["fx"].mean() / 4.8 == pytest.approx(0.365, rel=0.2)  # LAMMPS's, from docs/validation.md


def test_ball_drop(run):
    softer = ("materials.default.young=3e6", "materials.default.restitution=0.6", "time.step=6e-5")
    result = run("grains.beads.radius={min: 0.0025, max: 0.0035}", "grains.beads.fill.settle=false", *softer)
    ball, mass = table(result, "track", "ball"), group(result.end, "ball")["mass"][0]
    assert 0.02 < ball["z"][-1] < 0.05
    assert abs(ball["vz"][-1]) < 0.02
    impulse = ball["fz"][1:] @ np.diff(ball["time"])
    assert impulse == pytest.approx(mass * (0.99 + ball["vz"][-1] + 9.81 * 0.12), rel=1e-3)
