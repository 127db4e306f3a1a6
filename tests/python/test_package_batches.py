"""Arrays of many worlds, DLPack, and the Gymnasium environment. Those of other array libraries skip without them."""

import gc
import runpy
import sys

import numpy as np
import pytest
from conftest import ROOT

tumble = pytest.importorskip("tumble", reason="`make test` installs the package")
Shape, Motor, Coordinate = tumble.Shape, tumble.Motor, tumble.Coordinate


def sliders(worlds=4, backend="cpu", **options):
    """In each world, two bodies of mass 1 that motors push along x, with a floor below and a particle."""
    world = tumble.World(worlds=worlds, time_step=0.01, backend=backend, **options)
    world.add_body(Shape.plane(), position=[0, 0, -2])
    world.add_particles([[1, 2, 3]])
    for place, name in enumerate("ab"):
        body = world.add_body([], name=name, mass=1, inertia=[1, 1, 1], position=[0, 0, place])
        push = Coordinate(motor=Motor(effort=0))
        world.add_joint("slider", None, body, name=f"rail_{name}", axis=[1, 0, 0], coordinate=push)
    world.copy_first_world()
    return world


PUSHES = np.arange(8.0).reshape(4, 2)


class Library:
    """An array library, with its arrays on the back end's device."""

    def __init__(self, name, backend):
        self.name, self.backend = name, backend
        self.module = pytest.importorskip(name)
        if name == "jax.numpy" and backend == "cuda" and sys.modules["jax"].default_backend() != "gpu":
            pytest.skip("JAX has no GPU")

    def of(self, values):
        if self.name == "torch":
            return self.module.asarray(np.asarray(values), device=self.backend)
        if self.name == "jax.numpy":
            jax = sys.modules["jax"]
            return jax.device_put(np.asarray(values), jax.devices(self.backend)[0])
        return self.module.asarray(values)


@pytest.fixture(
    params=[
        *((name, "cpu") for name in ("numpy", "torch", "jax.numpy")),
        *((name, "cuda") for name in ("numpy", "torch", "jax.numpy", "cupy")),
    ],
    ids="-".join,
)
def library(request, usable_backends):
    if request.param[1] not in usable_backends:
        pytest.skip("no usable cuda device")
    return Library(*request.param)


def fetch(library, world, quantity):
    on_host = library.name == "numpy" and library.backend == "cuda"
    return library.module.from_dlpack(world.get_array(quantity, dtype="f4", on_device=not on_host))


def test_arrays_have_a_leading_axis_of_worlds():
    world = sliders()
    shapes = {"positions": (4, 1, 3), "body_orientations": (4, 2, 4), "joint_speeds": (4, 2)}
    shapes |= {"uniform_gravity": (4, 3), "blow_ups": (4,)}
    assert {name: world.get_array(name).shape for name in shapes} == shapes
    assert (world.worlds, world.world_indices.tolist()) == (4, np.repeat(range(4), 3).tolist())
    assert world.array_names("body_masses") + world.array_names("joint_speeds", 3) == ["a", "b", "rail_a", "rail_b"]
    assert world.array_ids("body_masses", 1).tolist() == [6, 7]
    world.set_array("body_masses", [1, 4])
    world.set_array("uniform_gravity", [[-1, 0, 0], [np.nan] * 3, [0, 0, 0], [0, 0, 0]], mask=[1, 0, 0, 0])
    world.set_array("motor_targets", PUSHES.tolist())
    world.step(100)
    assert world.get_array("joint_speeds") == pytest.approx(PUSHES / [1, 4] - [[1], [0], [0], [0]], abs=1e-3)


@pytest.mark.parametrize("as_if_on_device", [False, True])
def test_a_librarys_arrays_go_in_and_out(library, as_if_on_device, monkeypatch):
    if as_if_on_device and library.backend == "cpu":  # whose device memory is the host's
        monkeypatch.setattr(tumble._transfers, "is_on_device", lambda name, value, world: hasattr(value, "__dlpack__"))
    world = sliders(backend=library.backend)
    world.mark_start()
    forms = [library.of(PUSHES.astype(kind)) for kind in ("f8", "f4", "f2", "i4")] + [library.of(PUSHES.T.copy()).T]
    for form in forms:
        world.set_array("motor_targets", [0, 0])
        world.set_array("motor_targets", form)
        assert fetch(library, world, "motor_targets").tolist() == PUSHES.tolist()
    world.step(100)
    for mask in ([False, True, False, False], [0, 0, 0, 1]):
        world.reset_worlds(library.of(mask))
    speeds = fetch(library, world, "joint_speeds")
    assert np.array(speeds.tolist()) == pytest.approx(PUSHES * [[1], [0], [1], [0]], abs=1e-3)
    assert ("cuda" in str(getattr(speeds, "device", "")).lower()) == (
        library.backend == "cuda" and library.name != "numpy"
    )

    out = library.of(np.zeros((4, 2), "f4"))
    if library.name == "jax.numpy":
        with pytest.raises(tumble.InputError, match="out must be an array that can be written"):
            world.get_array_into("motor_targets", out)
    else:
        world.get_array_into("motor_targets", out)
        assert out.tolist() == PUSHES.tolist()
    with pytest.raises(tumble.InputError, match="motor_targets: world 2, row 1"):
        world.set_array("motor_targets", library.of(np.where(PUSHES == 5, np.nan, 9)))
    assert np.array_equal(world.get_array("motor_targets"), PUSHES)


def test_an_array_outlives_its_world(library):
    world = sliders(backend=library.backend)
    positions = fetch(library, world, "positions")
    world.add_particles(np.zeros((10_000, 3)))
    world.close()
    gc.collect()
    others = [fetch(library, sliders(backend=library.backend), "velocities") for _ in range(3)]
    assert positions.tolist() == [[[1, 2, 3]]] * 4 and not any(other.any() for other in others)


def test_the_world_waits_for_the_stream_that_makes_an_array(usable_backends):
    if "cuda" not in usable_backends:
        pytest.skip("no usable cuda device")
    torch = pytest.importorskip("torch")
    world, targets = sliders(backend="cuda"), torch.zeros(4, 2, device="cuda")
    world.set_array("motor_targets", targets)
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        targets += 7
        world.set_array("motor_targets", targets)
    assert np.all(world.get_array("motor_targets") == 7)


def test_a_scenes_worlds_follow_its_events_and_write_its_results(tmp_path):
    scene = {
        "worlds": 3,
        "time": {"step": 0.01, "end": 1},
        "bodies": [{"name": "ball", "shape": {"sphere": 1}, "mass": 1}],
        "gravity": {"uniform": [0, 0, 0]},
        "events": [{"at": 0.5, "set": "gravity.uniform", "to": [0, 0, -2]}],
        "output": {},
    }
    world = tumble.World.from_dict(scene, backend="cpu")
    world.set_array("body_velocities", [[[0, 0, speed]] for speed in (0, 1, 2)])
    world.run(tmp_path)
    assert world.get_array("body_velocities")[:, 0, 2] == pytest.approx([-1, 0, 1], abs=1e-4)
    assert tumble.World.load(tmp_path / "checkpoint.h5", backend="cpu").worlds == 3


class Older:
    """A producer from before DLPack's versions, which may claim to be on any device."""

    def __init__(self, array, device=(1, 0)):
        self.array, self.shape, self.device = array, array.shape, device

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()

    def __dlpack_device__(self):
        return self.device


def test_both_versions_of_the_protocol_share_memory():
    world = sliders()
    lent = world.get_array("motor_targets", on_device=True)
    lent.__dlpack__(), lent.__dlpack__(max_version=(1, 0))  # never consumed
    first, second = np.from_dlpack(lent), np.from_dlpack(Older(lent))
    world.set_array("motor_targets", PUSHES)
    world.get_array_into("motor_targets", Older(lent))
    world.set_array("body_masses", world.get_array("body_masses", on_device=True))
    del lent
    assert np.array_equal(first, PUSHES) and np.array_equal(second, PUSHES)


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda world: world.get_array("speed"), "quantity must be one of positions"),
        (lambda world: world.get_array("masses", dtype=int), "dtype must be"),
        (lambda world: world.set_array("motor_targets", PUSHES.T), r"motor_targets must have the shape \(4, 2\)"),
        (lambda world: world.set_array("joint_speeds", PUSHES), "joint_speeds can only be read"),
        (lambda world: world.set_array("motor_targets", Older(PUSHES, (2, 0))), "is on CUDA device 0, but this world"),
        (lambda world: world.set_array("motor_targets", PUSHES, mask=[0, 2]), r"mask must have the shape \(4,\)"),
        (lambda world: world.get_array_into("motor_targets", np.zeros((2, 4)).T), "out must be contiguous"),
        (lambda world: world.get_array_into("motor_targets", np.zeros((4, 2), int)), "hold float32 or float64"),
        (lambda world: world.get_array_into("motor_targets", np.frombuffer(bytes(64)).reshape(4, 2)), "read.?only"),
        (lambda world: world.get_array_into("motor_targets", PUSHES.tolist()), "out must be an array"),
        (lambda world: world.cast_ray_array(np.ones((3, 1, 3)), np.ones((3, 1, 3))), "origins must have the shape"),
        (lambda world: world.array_names("positions"), "no names"),
        (lambda world: world.get_array("masses", dtype="real"), "dtype must be"),
        (lambda world: world.set_array("motor_targets", PUSHES, mask=range(4)), "mask .* look like indices"),
        (lambda world: world.body("a"), "4 are called 'a'; give a world_index"),
        (lambda world: world.joint("a", world_index=1), "none are called 'a' in world 1"),
        (lambda world: world.joint("rail_a", world_index=4), "world_index must be from 0 to 3"),
    ],
)
def test_a_wrong_array_is_named(use, message):
    world = sliders()
    with pytest.raises(tumble.InputError, match=message):
        use(world)
    assert not world.get_array("motor_targets").any()


def test_a_name_and_a_world_find_a_part():
    world = sliders()
    world.joint("rail_b", world_index=2).set_motor(Motor(effort=5))
    world.body("a", world_index=1).velocity = [3, 0, 0]
    world.step(10)
    assert world.get_array("joint_speeds") == pytest.approx(np.array([[0, 0], [3, 0], [0, 0.5], [0, 0]]), abs=1e-5)
    world.body("a", world_index=3).remove()
    newcomer = world.add_body(Shape.sphere(1), name="a", mass=1, world_index=3)
    assert world.body("a", world_index=3) == newcomer


def test_rays_from_one_place_may_point_differently_in_each_world():
    directions = [[[slope, 0, -1]] for slope in range(4)]
    distances, _ = sliders().cast_ray_array([[0, 0, 0]], directions)
    assert distances[:, 0] == pytest.approx(2 * np.hypot(range(4), 1), rel=1e-6)


def test_rays_start_from_a_body_in_each_world():
    world = sliders()
    heights = world.get_array("body_positions")
    heights[:, 1, 2] = [1, 2, 3, 4]
    world.set_array("body_positions", heights)
    distances, normals = world.cast_ray_array(np.zeros((2, 3)), [[0, 0, -1], [0, 0, 1]], body_row=1, on_device=True)
    assert np.from_dlpack(distances) == pytest.approx(np.array([[down, np.inf] for down in (3, 4, 5, 6)]))
    assert np.from_dlpack(normals)[:, 0].tolist() == [[0, 0, 1]] * 4


def race(library, **options):
    """It ends when the first body passes a speed of 0.25, and is rewarded by that speed."""
    gymnasium, gym = pytest.importorskip("gymnasium"), pytest.importorskip("tumble.gym")

    class Race(gym.VectorEnv):
        def observe(self):
            return self.get("joint_speeds")

        def judge(self, observations, actions):
            return observations[:, 0], observations[:, 0] > 0.25

    space = gymnasium.spaces.Box(-np.inf, np.inf, (2,))
    return Race(sliders(backend=library.backend), space, space, steps=10, arrays=library.module, **options)


def test_episodes_end_and_restart_on_the_next_step(library):
    env = race(library, max_episode_steps=4)
    observations, _ = env.reset()
    assert not observations.any()
    actions = library.of(np.array([[0, 0], [1, 0], [3, 0], [0.5, 0]], "f4"))
    steps = [[part.tolist() for part in env.step(actions)[1:4]] for _ in range(6)]
    rewards, terminated, truncated = np.array(steps).transpose(1, 2, 0)
    expected = [[0] * 6, [0.1, 0.2, 0.3, 0, 0.1, 0.2], [0.3, 0] * 3, [0.05, 0.1, 0.15, 0.2, 0, 0.05]]
    assert rewards == pytest.approx(np.array(expected), abs=1e-4)
    assert np.array_equal(terminated, np.array(expected) > 0.25)
    assert np.argwhere(truncated).tolist() == [[0, 3], [3, 3]]
    env.close()
    assert "closed" in repr(env.world)


def test_a_world_that_blows_up_is_truncated_alone():
    env = race(Library("numpy", "cpu"))
    env.reset()
    env.world.set_array("body_masses", np.full((4, 2), 1e-20), mask=[0, 0, 1, 0])
    _, rewards, terminated, truncated, info = env.step([[1, 0], [1, 0], [1e38, 0], [1, 0]])
    assert truncated.tolist() == info["blown_up"].tolist() == [False, False, True, False]
    assert rewards == pytest.approx([0.1, 0.1, 0, 0.1], abs=1e-4) and not terminated.any()
    assert not env.step(np.zeros((4, 2)))[3].any()


def test_a_world_that_passes_the_speed_limit_is_truncated_alone():
    env = race(Library("numpy", "cpu"), max_speed=2)
    env.reset()
    observations, _, _, truncated, info = env.step([[1, 0], [21, 0], [19, 0], [1, 0]])
    assert truncated.tolist() == info["blown_up"].tolist() == [False, True, False, False]
    assert observations[:, 0] == pytest.approx([0.1, 0, 1.9, 0.1], abs=1e-3)
    with pytest.raises(tumble.InputError, match="max_speed must be above 0"):
        race(Library("numpy", "cpu"), max_speed=0)


def test_a_grain_that_has_left_is_not_held_to_the_speed_limit():
    sand = [{"position": [x, 0, 0], "radius": 0.1, "velocity": [0, 0, 300 * (x == 0)]} for x in range(-9, 10)]
    scene = {
        "time": {"step": 1e-4, "steps": 100},
        "worlds": 2,
        "domain": {"min": [-10, -1, -1], "max": [10, 1, 1], "outside": "remove"},
        "materials": {"default": {"density": 1000, "young": 1e6, "poisson": 0.3, "restitution": 0.5}},
        "grains": [{"name": "sand", "list": sand}],
    }
    world = tumble.World.from_dict(scene, backend="cpu")
    world.step(100)
    world.restart_fast_worlds(100)
    assert not world.get_array("blow_ups").any() and len(world.ids) == 36


def test_gymnasiums_wrappers_take_the_environment():
    env = race(Library("numpy", "cpu"))
    wrapped = pytest.importorskip("gymnasium.wrappers.vector").RecordEpisodeStatistics(env)
    assert wrapped.reset(seed=1)[0] in wrapped.observation_space
    for _ in range(3):
        info = wrapped.step(np.ones((4, 2), "f4"))[4]
    assert info["episode"]["r"] == pytest.approx([0.6] * 4, abs=1e-3)


def test_the_cart_pole_learns(capsys):
    pytest.importorskip("gymnasium")
    runpy.run_path(ROOT / "examples/python/cart_pole.py", run_name="__main__")
    untrained, trained = (int(line.split()[1]) for line in capsys.readouterr().out.splitlines())
    assert untrained < 50 and trained == 250


def test_an_array_of_targets_keeps_within_a_robot_s_velocity(tmp_path):
    link = "<inertial><mass value='1'/><inertia ixx='1' iyy='1' izz='1' ixy='0' ixz='0' iyz='0'/></inertial>"
    (tmp_path / "wheel.urdf").write_text(
        f"<robot name='r'><link name='world'/><link name='wheel'>{link}</link><joint name='axle' type='continuous'>"
        "<parent link='world'/><child link='wheel'/><limit effort='100' velocity='3'/></joint></robot>"
    )
    world = tumble.World(time_step=0.01, backend="cpu", worlds=3)
    world.add_robot(tmp_path / "wheel.urdf").set_motor("axle", Motor(speed=0))
    world.copy_first_world()
    world.set_array("motor_targets", [[100], [2], [-100]])
    world.step(20)
    assert world.get_array("joint_speeds").ravel() == pytest.approx([3, 2, -3], rel=1e-4)
