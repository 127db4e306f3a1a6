"""Worlds built from arrays, against closed forms."""

import math
import runpy

import numpy as np
import pytest
from conftest import ROOT

tumble = pytest.importorskip("tumble", reason="`make test` installs the package")
Shape, Motor, Coordinate = tumble.Shape, tumble.Motor, tumble.Coordinate
GLASS = {"density": 2500, "young": 1e7, "poisson": 0.25, "restitution": 0.5}


def cpu_world(**options):
    return tumble.World(backend="cpu", **options)


def test_a_kepler_orbit_survives_a_save(backend, tmp_path):
    world = tumble.World(G=1, backend=backend)
    assert world.add_particles([[0, 0, 0], [0.4, 0, 0]], [[0, 0, 0], [0, 2, 0]], [1, 0]) == range(2)
    world.step(400)
    world.save(tmp_path / "world.h5")
    restored = tumble.World.load(tmp_path / "world.h5", backend=backend)
    world.run(until=1)
    restored.step(600)
    assert world.positions[1] == pytest.approx([-0.6289481768, 0.7996647310, 0], abs=1e-5)
    assert np.array_equal(restored.positions, world.positions)
    assert (world.steps_taken, world.time, world.device.backend, world.precision) == (1000, 1, backend, "mixed")


@pytest.fixture
def mixed():
    """Ids 0 to 5: a body, a particle, a wall, a grain, a body whose mass is off its origin, and a grain."""
    world = cpu_world(gravity=[0, 0, -2], time_step=1e-4)
    world.set_material(**GLASS)
    world.add_body(Shape.sphere(0.1), name="ball", position=[0, 0, 1], mass=1)
    world.add_particles([[1, 0, 1]], masses=2, group="dust", types=4, source_ids=77)
    world.add_body(Shape.plane(), name="floor")
    world.add_grains([[3, 0, 1]], 0.1, masses=3, group="sand")
    world.add_body(Shape.box([0.1, 0.1, 0.1]).at([1, 0, 0]), name="crate", position=[3, 0, 1], mass=4)
    world.add_grains([[5, 0, 1]], 0.2, masses=5, group="sand")
    return world


def test_rows_are_in_order_of_id_across_kinds(mixed):
    assert (mixed.count, mixed.ids.tolist()) == (5, [0, 1, 3, 4, 5])
    assert mixed.groups.tolist() == ["ball", "dust", "sand", "crate", "sand"]
    assert mixed.positions == pytest.approx(np.array([[x, 0, 1] for x in (0, 1, 3, 4, 5)]))
    assert mixed.masses == pytest.approx([1, 2, 3, 4, 5])
    assert mixed.radii == pytest.approx([0, 0, 0.1, 0, 0.2])
    assert mixed.types.tolist() == [1, 4, 1, 1, 1]
    assert mixed.source_ids.tolist() == [2**64 - 1, 77, 2**64 - 1, 2**64 - 1, 2**64 - 1]
    assert mixed.orientations == pytest.approx(np.tile([1, 0, 0, 0], (5, 1)))
    assert mixed.accelerations == pytest.approx(np.tile([0, 0, -2], (5, 1)))
    assert mixed.potentials == pytest.approx([2] * 5)
    assert not (mixed.softenings.any() or mixed.coordination.any() or mixed.stresses.any())
    assert [body.name for body in mixed.bodies] == ["ball", "floor", "crate"]
    mixed.remove_grains([3])
    mixed.body("ball").remove()
    assert mixed.ids.tolist() == [1, 4, 5]
    assert mixed.masses == pytest.approx([2, 4, 5])


def test_assigned_rows_reach_every_kind(mixed):
    random = np.random.default_rng(1)
    places, velocities = mixed.positions + random.uniform(0, 0.1, (5, 3)), random.normal(size=(5, 3))
    spins = random.normal(size=(5, 3)) * [[1], [0], [1], [1], [1]]
    mixed.positions, mixed.velocities, mixed.spins = places, velocities, spins
    before = mixed.positions
    mixed.run(until=0.01)
    assert before == pytest.approx(places)
    assert mixed.positions == pytest.approx(places + 0.01 * velocities - [0, 0, 1e-4], abs=1e-5)
    assert mixed.spins == pytest.approx(spins, abs=1e-5)
    with pytest.raises(ValueError, match="read-only"):
        mixed.positions[0] = 0


def test_grains_at_one_point_can_be_found_and_parted():
    world = cpu_world()
    world.set_material(**GLASS)
    world.add_body(Shape.plane())
    world.add_grains([[0, 0, 1], [0, 0, 1]], 0.1)
    with pytest.raises(tumble.InputError):
        world.step()
    assert (world.count, world.ids.tolist()) == (2, [1, 2])
    world.positions = [[0, 0, 1], [0, 0, 2]]
    world.step()
    assert world.positions[:, 2].tolist() == [1, 2]


def test_an_empty_world_has_empty_arrays():
    world = cpu_world()
    assert world.add_particles([]) == range(0)
    world.step(3)
    world.positions = []
    assert (world.positions.shape, world.groups.shape, world.bodies, world.joints) == ((0, 3), (0,), [], [])
    assert len(world.grain_contacts()) == len(world.body_contacts()) == len(world.cast_rays([], [0, 0, 1])) == 0


def test_each_world_of_a_batch_has_its_own_forces():
    world = cpu_world(worlds=3, G=1, time_step=0.01, precision="double")
    for index in range(3):
        world.add_particles([[0, 0, 0], [3, 0, 0]], masses=[1, 0], world_index=index)
    world.set_gravity([0, 0, -5], world_index=0)
    world.set_gravitational_constant(2, world_index=1)
    world.set_softening(4, world_index=1)
    world.add_field("point_mass", G=1, mass=8, position=[3, 2, 0], world_index=2)
    assert world.accelerations[1::2] == pytest.approx(np.array([[-1 / 9, 0, -5], [-6 / 125, 0, 0], [-1 / 9, 2, 0]]))
    assert (world.diagnostics(1).mass, world.diagnostics().mass) == (1, 3)


def test_damping_and_a_periodic_domain():
    world = cpu_world(time_step=0.01)
    world.add_particles([[0.5, 0, 0]], [1, 0, 0], group="free")
    world.add_particles([[0.5, 0, 0]], [1, 0, 0], group="damped")
    world.set_damping(2, groups=["damped"])
    world.set_domain([0, -np.inf, -np.inf], [1, np.inf, np.inf], periodic="x")
    world.step(75)
    assert world.positions[0, 0] == pytest.approx(0.25)
    assert world.velocities[:, 0] == pytest.approx([1, math.exp(-1.5)])


def test_block_steps_follow_an_orbit_that_whole_steps_lose():
    world = cpu_world(time_step=0.25, G=1)
    world.add_particles([[0, 0, 0], [0.4, 0, 0]], [[0, 0, 0], [0, 2, 0]], [1, 0])
    world.set_blocks(10, accuracy=0.01)
    world.step(4)
    assert world.positions[1] == pytest.approx([-0.6289481768, 0.7996647310, 0], abs=1e-3)


def test_a_pair_of_materials_sets_the_bounce():
    world = cpu_world()
    world.set_material("glass", **GLASS)
    world.set_material("steel", **GLASS)
    world.set_pair("glass", "steel", restitution=0.8)
    world.set_contact("hooke", stiffness=1e5, allow_tension=True)
    world.add_grains([[-0.01, 0, 0]], 0.01, velocities=[1, 0, 0], material="glass")
    world.add_grains([[0.01, 0, 0]], 0.01, velocities=[-1, 0, 0], material="steel")
    world.time_step = world.suggest_time_step() / 10
    world.step(50)
    [contact] = world.grain_contacts()
    assert (contact["first"], contact["second"], *contact["normal"]) == (0, 1, -1, 0, 0)
    assert contact["overlap"] == pytest.approx(0.02 - np.ptp(world.positions[:, 0]), rel=1e-4)
    world.step(1000)
    assert world.velocities[:, 0] == pytest.approx([-0.8, 0.8], rel=0.01)


def test_fills_keep_to_their_shape_and_clear_of_walls():
    made = tumble.fill(Shape.sphere(1).at([5, 0, 0]), (0.08, 0.1), count=60, walls=Shape.plane([0, 0, 1]), seed=3)
    assert made.orientations is None and made.radii.min() >= 0.08 and made.radii.max() <= 0.1
    assert np.all(np.linalg.norm(made.positions - [5, 0, 0], axis=1) + made.radii <= 1)
    assert np.all(made.positions[:, 2] >= made.radii)
    gaps = np.linalg.norm(made.positions[:, None] - made.positions, axis=2) - made.radii[:, None] - made.radii
    assert gaps[np.triu_indices(60, 1)].min() >= 0


def test_a_fill_of_clumps_has_their_mass():
    clump = [[-0.1, 0, 0, 0.1], [0.1, 0, 0, 0.1]]
    world = cpu_world()
    world.set_material(**GLASS)
    made = tumble.fill(Shape.cylinder(1, 1), clump=clump, count=5)
    world.add_grains(*made, clump=clump)
    assert world.masses == pytest.approx([2500 * 8 / 3 * math.pi * 1e-3] * 5, rel=1e-3)
    assert np.abs(np.sum(world.orientations * made.orientations, axis=1)) == pytest.approx([1] * 5)


CORNERS = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]


@pytest.mark.parametrize(
    ("shape", "volume"),
    [
        (lambda: Shape.sphere(1), 4 / 3 * math.pi),
        (lambda: Shape.box([1, 2, 3]), 6),
        (lambda: Shape.capsule(1, 2), 10 / 3 * math.pi),
        (lambda: Shape.cylinder(1, 2), 2 * math.pi),
        (lambda: Shape.cone(2, 3, top_radius=1), 7 * math.pi),
        (lambda: Shape.convex([*CORNERS, [0.1, 0.1, 0.1]]), 1 / 6),
        (lambda: Shape.mesh(CORNERS, [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]).at([1, 0, 0]), 1 / 6),
        (lambda: [Shape.box([1, 1, 1]), Shape.box([1, 1, 2]).at([2, 0, 0])], 3),
    ],
)
def test_shapes_have_their_volume(shape, volume):
    world = cpu_world()
    world.set_material("wood", density=2)
    assert world.add_body(shape(), material="wood").state().mass == pytest.approx(2 * volume, rel=1e-6)


def test_rays_meet_a_height_field_on_their_layers():
    world = cpu_world()
    ground = world.add_body(Shape.heightfield([[0, 1, 2], [0, 1, 2]], size=[4, 2]), layers=[3])
    hits = world.cast_rays([[-1, 0.2, 5], [1, 0.2, 5], [0, 1.5, 5]], [0, 0, -1])
    assert hits["distance"] == pytest.approx([4.5, 3.5, np.inf])
    assert hits["body"][0] == ground.id
    assert world.cast_rays([[0, 0, 5]], [0, 0, -1], meets=[0])["distance"] == np.inf


def test_a_body_is_pushed_placed_and_prescribed():
    world = cpu_world(time_step=0.01, precision="double")
    body = world.add_body([], mass=2, inertia=[4, 4, 4])
    body.apply_impulse([0, 2, 0], point=[1, 0, 0])
    body.set_force([4, 0, 0])
    world.step(100)
    assert (*body.velocity, *body.spin) == pytest.approx([2, 1, 0, 0, 0, 0.5], abs=1e-5)
    body.position, body.orientation, body.velocity, body.spin = [1, 2, 3], [0, 1, 0, 0], [0, 0, 0], [0, 0, 0]
    body.prescribe(vx=-1)
    world.step(100)
    assert (*body.position, *body.orientation) == pytest.approx([0, 2, 3, 0, 1, 0, 0], abs=1e-5)


def test_a_belt_carries_a_crate_and_bears_its_weight():
    world = cpu_world(time_step=0.005, gravity=[0, 0, -10])
    world.set_material(friction=1)
    world.set_solver(substeps=4)
    belt = world.add_body(Shape.plane())
    crate = world.add_body(Shape.box([1, 1, 0.2]), position=[0, 0, 0.1], mass=3)
    belt.set_surface_velocity([0.5, 0, 0])
    world.step(100)
    assert crate.velocity == pytest.approx([0.5, 0, 0], abs=1e-3)
    assert world.body_contacts()["force"].sum(axis=0) == pytest.approx([0, 0, -30], abs=0.1)
    assert (belt.state().motion, crate.state().motion) == ("fixed", "dynamic")


def test_motors_springs_and_gears():
    world = cpu_world(time_step=0.005, gravity=[0, 0, -10])
    lift, wheel = (world.add_body([], mass=2, inertia=[1, 1, 1]) for _ in range(2))
    slider = world.add_joint("slider", None, lift, name="lift", coordinate=Coordinate(motor=Motor(speed=0.5)))
    geared = world.add_joint("hinge", None, wheel, name="wheel", mimics=slider, multiplier=4)
    world.step(200)
    assert (slider.speed, slider.effort, geared.speed) == pytest.approx((0.5, 20, 2), rel=1e-3)
    geared.remove()
    slider.set_motor(Motor(position=1, stiffness=200, damping=40))
    world.step(400)
    assert slider.state().position[0] == pytest.approx(1 - 20 / 200, rel=1e-3)
    assert world.joints == [slider] == [world.joint("lift")]


ARM = """<robot name="arm"><link name="world"/><link name="tip"/>
<link name="beam">
<inertial><mass value="1"/><inertia ixx="2" iyy="2" izz="2" ixy="0" ixz="0" iyz="0"/></inertial></link>
<joint name="turn" type="continuous"><parent link="world"/><child link="beam"/><axis xyz="0 0 1"/>
<limit effort="3" velocity="100"/></joint>
<joint name="weld" type="fixed"><parent link="beam"/><child link="tip"/><origin xyz="1 0 0"/></joint></robot>"""


def test_each_world_of_a_batch_has_its_own_robot(tmp_path):
    (tmp_path / "arm.urdf").write_text(ARM)
    world = cpu_world(time_step=0.01, worlds=3)
    for name in ("idle", "arm"):
        world.add_robot(tmp_path / "arm.urdf", name=name)
    world.copy_first_world()
    world.robot("arm", world_index=2).set_motor("turn", Motor(effort=2))
    world.step(100)
    assert world.get_array("joint_speeds") == pytest.approx(np.array([[0, 0], [0, 0], [0, 1]]), abs=1e-4)
    assert world.robot("arm", world_index=1).body("tip").state().world_index == 1
    world.add_robot(tmp_path / "arm.urdf", name="guest", world_index=1)
    assert world.robot("guest").joints == world.robot("guest", world_index=1).joints
    for name, index in [("arm", None), ("guest", 2)]:
        with pytest.raises(tumble.InputError, match="are called"):
            world.robot(name, world_index=index)


@pytest.mark.parametrize("source", ["call", "scene"])
def test_a_robots_motor_keeps_to_its_files_effort(source, tmp_path):
    (tmp_path / "arm.urdf").write_text(ARM)
    if source == "call":
        world = cpu_world(time_step=0.002)
        world.add_robot(tmp_path / "arm.urdf", start={"turn": 0.25})
    else:
        robots = [{"name": name, "file": "arm.urdf", "start": {"turn": 0.25}} for name in ("idle", "arm")]
        others = {"bodies": [{"name": "floor", "shape": {"plane": [0, 0, 1]}}], "time": {"step": 0.002, "end": 1}}
        world = tumble.World.from_dict({"robots": robots, **others}, folder=tmp_path, backend="cpu")
    arm = world.robot("arm")
    arm.set_motor("turn", Motor(speed=50))
    world.run(until=1)
    assert arm.joints == {"turn": world.joint("arm/turn")}
    assert arm.joints["turn"].position == pytest.approx(0.25 + 3 / 2 / 2, rel=2e-3)
    assert arm.link_state("tip").position == pytest.approx([math.cos(1), math.sin(1), 0], abs=2e-3)
    assert arm.body("tip") == world.body("arm/beam")


def example(name, capsys):
    runpy.run_path(ROOT / f"examples/python/{name}.py", run_name="__main__")
    return capsys.readouterr().out


def test_the_pendulum_example(capsys):
    rows = np.loadtxt(example("pendulum", capsys).splitlines()[1:])
    assert rows[:, 1] == pytest.approx(rows[:, 2], rel=1e-3)
    assert rows[0, 2] == pytest.approx(2 * math.pi * math.sqrt(2 / 3 / 9.81) * (1 + 0.1**2 / 16), rel=1e-4)


def test_the_sand_bed_example(capsys):
    words = example("sand_bed", capsys).split()
    assert float(words[7]) == pytest.approx(float(words[1]), rel=0.02)
