"""Bad arguments, closed worlds, threads, Ctrl-C and progress."""

import copy
import gc
import math
import os
import signal
import sys
import threading
import time
import weakref

import numpy as np
import pytest

tumble = pytest.importorskip("tumble", reason="`make test` installs the package")
Shape, Motor = tumble.Shape, tumble.Motor
NAN, TWO = math.nan, [[5, 0, 0], [6, 0, 0]]
ENDLESS = 10**15


@pytest.fixture
def world():
    world = tumble.World(backend="cpu")
    world.set_material(density=1000, young=1e5, poisson=0.3, restitution=0.5)
    world.add_particles([[0, 0, 0]], [1, 0, 0], 1)
    world.add_grains([[0, 1, 0]], 0.1)
    ball = world.add_body(Shape.sphere(0.1), name="ball", position=[0, 2, 0])
    world.add_joint("hinge", None, ball, name="pin")
    return world


class OnAGpu:
    def __array__(self, *_, **__):
        raise TypeError("can't convert cuda:0 device type tensor to numpy")


REFUSALS = [
    ("add_robot('arm.urdf', start=[1])", "start must be a mapping"),
    ("add_particles([1, 2, 3])", r"positions must have the shape \(n, 3\), but its shape is \(3,\)"),
    ("add_particles([[1, 2, 3], [1, 2]])", "positions cannot be read"),
    ("add_particles(OnAGpu())", "positions cannot be read as an array on the host.*cuda:0"),
    ("add_particles(None)", "positions must hold real numbers"),
    ("add_particles(np.ones((1, 3), complex))", "positions must hold real numbers"),
    ("add_particles(np.ma.masked_equal(TWO, 5))", "positions has masked values"),
    ("add_particles(TWO, [[0, 0, 0], [0, NAN, 0]], group='new')", r"velocities\[1, 1\] must be finite, not nan"),
    ("add_particles(TWO, masses=[1, 2, 3])", r"masses must have the shape \(2,\)"),
    ("add_particles(TWO, masses=[1, -2], group='new')", "mass"),
    ("add_particles(TWO, types=[1, -1])", r"types\[1\] must be a whole number from 0"),
    ("add_particles(TWO, source_ids=[1, -1])", r"source_ids\[1\]"),
    ("add_particles(TWO, source_ids=[1.0, 2**63 + 1])", r"source_ids\[1\] must be an integer"),
    ("add_particles(TWO, types=1.5)", "types"),
    ("add_particles(TWO, group='a\\0b')", "group holds a null"),
    ("add_particles(TWO, group=3)", "group must be text"),
    ("add_particles(TWO, world_index=2**32)", "world_index must be from"),
    ("add_grains(TWO, [0.1, math.inf])", r"radii\[1\]"),
    ("add_grains(TWO, 0.1, material='cheese')", "cheese"),
    ("add_grains(TWO, clump=[[0, 0, 0]])", "clump must have the shape"),
    ("add_grains(TWO, clump=[[0, 0, 0, 1]], spins=[NAN, 0, 0])", "spins"),
    ("remove_grains([False, True])", "ids must hold whole numbers, not a mask"),
    ("remove_grains([1, 9])", "id 9"),
    ("positions = [[1, 1, 1], [2, 2, 2], [3, 3, NAN]]", r"positions\[2, 2\]"),
    ("velocities = TWO", r"velocities must have the shape \(3, 3\)"),
    ("spins = np.ones((3, 3))", "spins must be 0 for particles"),
    ("time_step = NAN", "time_step must be finite"),
    ("time_step = -1", "time step must be positive"),
    ("step(-1)", "n must be from 0"),
    ("step(1.5)", "n must be a whole number"),
    ("step(progress='yes')", "progress"),
    ("run()", "until is needed"),
    ("run(until=-1)", "until is -1"),
    ("run('out')", "output needs a world made from a scene"),
    ("add_body('box')", "shape must be made by tumble.Shape"),
    ("add_body(Shape.sphere(1), mass=NAN)", "mass must be a number"),
    ("add_body(Shape.sphere(1), position=[1, 2])", "position must have the shape"),
    ("add_body(Shape.sphere(1), inertia=[1, 2])", "inertia must have the shape"),
    ("add_body(Shape.sphere(1), motion='still')", "motion must be one of auto, dynamic, fixed, driven"),
    ("add_body(Shape.sphere(1), layers=[32])", "layers"),
    ("add_body(Shape.sphere(1), prescribe={'x': 1})", "prescribe takes vx"),
    ("add_body(Shape.sphere(-1))", "radius"),
    ("add_joint('hinge', None, 2)", "second must be None or a Body of this world"),
    ("add_joint('hinge', tumble.World(backend='cpu').add_body(Shape.plane()), world.body('ball'))", "first must be"),
    ("add_robot('absent.urdf')", "absent.urdf"),
    ("body('bell')", "none are called 'bell'"),
    ("body('ball').velocity = [NAN, 0, 0]", r"velocity\[0\]"),
    ("joint('pin').set_motor(Motor(speed=1, effort=1))", "one of speed, position and effort"),
    ("joint('pin').set_motor(Motor(speed=1, stiffness=1))", "stiffness"),
    ("joint('pin').set_motor(Motor(speed=NAN))", "speed must be finite"),
    ("set_material(young=NAN)", "young"),
    ("set_pair('default', 'default', young=1)", "young is not a constant of a pair"),
    ("set_gravity(-9.81)", "gravity must have the shape"),
    ("set_damping(1, groups='grains')", "groups must be a list"),
    ("set_domain(periodic=[True, False, False])", "periodic must name axes"),
]


def test_a_refusal_names_the_argument_and_changes_nothing(world, tmp_path):
    world.save(tmp_path / "before.h5")
    for code, message in REFUSALS:
        with pytest.raises(tumble.InputError, match=message):
            exec(f"world.{code}", globals() | {"world": world})
        world.save(tmp_path / "after.h5")
        assert (tmp_path / "after.h5").read_bytes() == (tmp_path / "before.h5").read_bytes(), code


def test_lists_other_types_and_strides_all_work():
    plain = np.arange(12.0).reshape(4, 3)
    unaligned = np.frombuffer(b"\0" + plain.tobytes(), offset=1).reshape(4, 3)
    strided = np.repeat(plain, 2, axis=1)[:, ::2]
    forms = [plain.tolist(), np.asfortranarray(plain), strided, plain[::-1].copy()[::-1], unaligned]
    world = tumble.World(backend="cpu")
    for form in forms + [plain.astype(kind) for kind in ("f2", "f4", ">f8", "g", "u1", "i8", "O")]:
        ids = world.add_particles(form, form, np.asarray(form)[:, 0], types=np.asarray(form)[:, 1])
        assert np.array_equal(world.positions[ids], plain) and np.array_equal(world.velocities[ids], plain)
        assert np.array_equal(world.masses[ids], plain[:, 0]) and np.array_equal(world.types[ids], plain[:, 1])


def test_each_failure_has_its_exception(world, tmp_path):
    with pytest.raises(tumble.NoDeviceError):
        tumble.World(backend="cpu", device=99)
    with pytest.raises(tumble.InputError, match="need G"):
        tumble.World(softening=1, backend="cpu")
    with pytest.raises(tumble.WriteError, match="absent"):
        world.save(tmp_path / "absent/world.h5")
    world = tumble.World(time_step=1e10, backend="cpu")
    world.add_particles([[0, 0, 0]], [1e300, 0, 0])
    with pytest.raises(FloatingPointError, match="step"):
        world.step(10)


def test_a_closed_world_refuses_everything(world):
    ball, pin, positions = world.body("ball"), world.joint("pin"), world.positions
    with pytest.raises(TypeError, match="save"):
        copy.copy(world)
    with world:
        pass
    world.close()
    properties = [name for name in dir(world) if isinstance(getattr(tumble.World, name, None), property)]
    for use in [
        world.step,
        world.diagnostics,
        ball.state,
        pin.state,
        *(lambda n=n: getattr(world, n) for n in properties),
    ]:
        with pytest.raises(tumble.StateError, match="closed"):
            use()
    assert "closed" in repr(world) and positions[2, 1] == 2


def test_closing_in_the_middle_of_a_call_is_safe(world, tmp_path):
    with pytest.raises(tumble.StateError, match="closed"):
        world.step(100, progress=lambda done, total: done and world.close())
    world = endless_scene()
    with pytest.raises(tumble.StateError, match="middle of a run"):
        world.run(tmp_path, progress=lambda done, total: world.close())
    world.step()


def test_the_last_reference_frees_a_world_with_no_collector():
    gc.disable()
    try:
        world = endless_scene()
        world.step()
        with world.handle() as handle:
            native = weakref.ref(handle)
        del world, handle
        assert native() is None
    finally:
        gc.enable()


def endless_scene():
    particles = [{"name": "dot", "list": [{"position": [0, 0, 0], "velocity": [1, 0, 0]}]}]
    return tumble.World.from_dict({"time": {"step": 1, "steps": ENDLESS}, "particles": particles}, backend="cpu")


def test_a_second_thread_is_refused_while_the_first_steps(world):
    refusals = []

    def intrude():
        for use in (world.step, world.close, lambda: world.positions):
            with pytest.raises(tumble.StateError, match="another thread") as refusal:
                use()
            refusals.append(refusal)

    def meanwhile(done, total):
        thread = threading.Thread(target=intrude)
        thread.start()
        thread.join()

    world.step(progress=meanwhile)
    assert len(refusals) == 6 and world.steps_taken == 1


def test_other_threads_run_during_a_step():
    world = tumble.World(G=1, method="direct", precision="double", backend="cpu", threads=1)
    world.add_particles(*tumble.generate("plummer", 3000, G=1))
    stepper, seen = threading.Thread(target=world.step), set()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so that the GIL passes only when it is given up
    try:
        stepper.start()
        while stepper.is_alive():
            seen.add(sys._current_frames()[stepper.ident].f_code.co_name)
            time.sleep(1e-4)
    finally:
        sys.setswitchinterval(interval)
    assert "tumble_step" in seen


@pytest.fixture
def ctrl_c():
    """Makes a function whose first call has another thread send SIGINT."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.02, os.kill, (os.getpid(), signal.SIGINT))
    yield lambda *_: timer.ident or timer.start()
    timer.cancel()
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


@pytest.mark.parametrize("how", ["plain", "scene", "results"])
def test_ctrl_c_stops_at_a_whole_step(how, ctrl_c, tmp_path):
    world = tumble.World(time_step=1, backend="cpu") if how == "plain" else endless_scene()
    if how == "plain":
        world.add_particles([[0, 0, 0]], [1, 0, 0])
    with pytest.raises(KeyboardInterrupt):
        world.run(tmp_path, progress=ctrl_c) if how == "results" else world.step(ENDLESS, progress=ctrl_c)
    if how == "results":
        assert tumble.World.load(tmp_path / "checkpoint.h5", backend="cpu").steps_taken == world.steps_taken
    world.step()
    assert world.positions[0, 0] == world.steps_taken


def test_ctrl_c_stops_a_fill_from_settling(ctrl_c):
    """The floor is so far below that settling would take hours."""
    fill = {"shape": {"box": [1, 1, 1]}, "count": 5, "settle": True}
    scene = {
        "time": {"step": 1e-4, "steps": 1},
        "gravity": {"uniform": [0, 0, -1]},
        "materials": {"default": {"density": 1000, "young": 1e6, "poisson": 0.3, "restitution": 0.5}},
        "grains": [{"name": "sand", "radius": 0.1, "fill": fill}],
        "bodies": [{"name": "floor", "shape": {"plane": [0, 0, 1]}, "position": [0, 0, -1e9]}],
    }
    with pytest.raises(KeyboardInterrupt):
        ctrl_c()
        tumble.World.from_dict(scene, backend="cpu")


@pytest.mark.parametrize("watcher", ["nobody", "terminal", "notebook"])
def test_a_bar_appears_where_someone_is_watching(watcher, world, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: watcher == "terminal")
    if watcher == "notebook":
        monkeypatch.setitem(sys.modules, "ipykernel", sys)
    monkeypatch.setattr(tumble._progress, "QUIET_SECONDS", 1e6)
    world.step(5)
    monkeypatch.setattr(tumble._progress, "QUIET_SECONDS", 0)
    world.step(5, progress=False)
    assert capsys.readouterr().err == ""
    world.step(20)
    assert ("[####################] 100%  step 20 " in capsys.readouterr().err) == (watcher != "nobody")
    world.step(20, progress=True)
    assert capsys.readouterr().err.endswith("0:00:00 left\n")


def test_an_unstable_step_is_warned_of_once(world, recwarn):
    world.step()
    assert not recwarn
    world.time_step = 100 * world.suggest_time_step()
    world.step(), world.step()
    assert ["above the grains' stable limit" in str(each.message) for each in recwarn] == [True]


def test_finer_grains_have_the_step_checked_again(world):
    world.step()
    world.add_grains([[0, 5, 0]], 1e-3)
    with pytest.warns(tumble.SceneWarning, match="stable limit"):
        world.step()


def test_a_misspelt_setting_is_warned_of(world):
    with pytest.warns(tumble.SceneWarning, match="no setting called 'position'"):
        world.position = TWO
