"""Times MuJoCo on the trotting Unitree A1s of quadrupeds.c: MuJoCo Warp, MJX, or the C engine on one core.

The defaults follow MuJoCo's advice for speed: one Newton iteration, few line searches, and only the feet touching.
"""

import argparse
import os
import statistics
import time
from collections.abc import Callable

import mujoco
import numpy as np
from numpy.typing import NDArray

TIME_STEP, STEPS_A_TARGET, TARGETS_A_STRIDE, WARM_STRIDES, RUNS = 0.002, 10, 20, 3, 5
JOINTS = [f"{leg}_{part}_joint" for leg in ("FR", "FL", "RR", "RL") for part in ("hip", "upper", "lower")]
STANCE, STANDING_HEIGHT = np.tile([0, 0.9, -1.6], 4), 0.305
STIFFNESS, DAMPING = 80, 2

Array = NDArray[np.float64]
# Takes every world through a stride, waits for the device, and gives the trunks' positions.
Stride = Callable[[], Array]


def model_of(arguments: argparse.Namespace) -> mujoco.MjModel:
    spec = mujoco.MjSpec.from_file(arguments.robot)
    spec.option.timestep = TIME_STEP
    spec.option.iterations, spec.option.ls_iterations = arguments.iterations, arguments.line_searches
    spec.option.integrator = getattr(mujoco.mjtIntegrator, f"mjINT_{arguments.integrator.upper()}")
    spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_EULERDAMP
    spec.worldbody.first_body().add_freejoint()
    for geom in spec.geoms:
        geom.contype, geom.conaffinity = 0, arguments.all_shapes or geom.parent.name.endswith("_toe")
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1], contype=1, conaffinity=0)
    for geom in spec.geoms:
        geom.friction[0] = 1
    if arguments.stiff:
        spec.option.cone, spec.option.impratio = mujoco.mjtCone.mjCONE_ELLIPTIC, 100
        for geom in spec.geoms:
            geom.solref[0] = 2 * TIME_STEP  # the shortest time constant that MuJoCo allows
    for name in JOINTS:  # The importer has already capped each joint's actuators at the file's effort.
        motor = spec.add_actuator(target=name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        motor.set_to_position(kp=STIFFNESS, kv=DAMPING)
    return spec.compile()


def standing(model: mujoco.MjModel) -> mujoco.MjData:
    data = mujoco.MjData(model)
    data.qpos[2] = STANDING_HEIGHT
    for name, angle in zip(JOINTS, STANCE, strict=True):
        data.joint(name).qpos = angle
    return data


def trot_targets(worlds: int) -> Array:
    """As (targets of a stride, worlds, joints), with each world at its own phase."""
    starts = np.random.default_rng(1).uniform(-1, 1, (worlds, 1))
    phases = np.pi * (2 * np.arange(TARGETS_A_STRIDE)[:, None, None] / TARGETS_A_STRIDE + starts + [0, 1, 1, 0])
    lifts = np.maximum(np.sin(phases), 0)
    angles = np.stack([0 * lifts, 0.2 * np.cos(phases) + 0.25 * lifts, -0.5 * lifts], axis=-1)
    return np.asarray(STANCE + angles.reshape(TARGETS_A_STRIDE, worlds, len(JOINTS)))


def on_warp(model: mujoco.MjModel, targets: Array, arguments: argparse.Namespace) -> Stride:
    import mujoco_warp
    import warp

    fault = mujoco_warp.OverflowType
    harmful = int(fault.ALL) & ~int(fault.ITERATIONS | fault.LS_ITERATIONS)
    device_model = mujoco_warp.put_model(model)
    device_model.opt.warn_overflow = harmful
    # Work grows with these. A contact takes four rows, and the rest are for joints' limits.
    room = {"nconmax": arguments.contacts, "njmax": 4 * arguments.contacts + 4}
    data = mujoco_warp.put_data(model, standing(model), nworld=arguments.worlds, **room)
    controls = [warp.array(each, dtype=warp.float32) for each in targets]

    def steps() -> None:
        for _ in range(STEPS_A_TARGET):
            mujoco_warp.step(device_model, data)

    graph = None
    if warp.get_device().is_cuda:
        with warp.ScopedCapture() as capture:
            steps()
        graph = capture.graph

    def stride() -> Array:
        for control in controls:
            warp.copy(data.ctrl, control)
            if graph is None:
                steps()
            else:
                warp.capture_launch(graph)
        if (data.overflow.numpy() & harmful).any():
            raise SystemExit("MuJoCo Warp blew up or ran out of room: raise --iterations or --contacts")
        return np.asarray(data.qpos.numpy()[:, :3])

    return stride


def on_mjx(model: mujoco.MjModel, targets: Array, arguments: argparse.Namespace) -> Stride:
    os.environ.setdefault("XLA_FLAGS", "--xla_gpu_triton_gemm_any=true")
    import jax
    from mujoco import mjx

    device_model, start = mjx.put_model(model, impl="jax"), mjx.put_data(model, standing(model), impl="jax")
    data, controls = jax.vmap(lambda _: start)(np.arange(arguments.worlds)), jax.numpy.asarray(targets)

    def steps(one: mjx.Data, control: jax.Array) -> mjx.Data:
        return jax.lax.fori_loop(0, STEPS_A_TARGET, lambda _, d: mjx.step(device_model, d), one.replace(ctrl=control))

    advance = jax.jit(jax.vmap(steps), donate_argnums=0)

    def stride() -> Array:
        nonlocal data
        for control in controls:
            data = advance(data, control)
        return np.asarray(data.qpos)[:, :3]

    return stride


def on_one_core(model: mujoco.MjModel, targets: Array, arguments: argparse.Namespace) -> Stride:
    herd = [standing(model) for _ in range(arguments.worlds)]

    def stride() -> Array:
        for world, data in enumerate(herd):
            for control in targets[:, world]:
                data.ctrl = control
                mujoco.mj_step(model, data, STEPS_A_TARGET)
        return np.array([data.qpos[:3] for data in herd])

    return stride


ENGINES = {"warp": on_warp, "mjx": on_mjx, "c": on_one_core}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("robot", help="the A1's URDF file")
    parser.add_argument("worlds", type=int, nargs="?", default=16384, help="how many robots")
    parser.add_argument("--engine", choices=ENGINES, default="warp", help="c is the engine on one core")
    parser.add_argument("--iterations", type=int, default=1, help="of the solver; MuJoCo's own default is 100")
    parser.add_argument("--line-searches", type=int, default=5, help="MuJoCo's own default is 50")
    parser.add_argument("--integrator", choices=["euler", "implicitfast"], default="euler", help="euler is explicit")
    parser.add_argument("--all-shapes", action="store_true", help="let every shape meet the ground, as Tumble does")
    parser.add_argument("--stiff", action="store_true", help="contacts that neither sink nor creep much, as Tumble's")
    parser.add_argument("--contacts", type=int, default=4, help="that Warp has room for in a world")
    parser.add_argument("--wait", action="store_true", help="once compiled, print `ready` and wait for a line")
    arguments = parser.parse_args()
    stride = ENGINES[arguments.engine](model_of(arguments), trot_targets(arguments.worlds), arguments)
    seconds, steps = [], STEPS_A_TARGET * TARGETS_A_STRIDE
    for number in range(WARM_STRIDES + RUNS):
        if arguments.wait and number == WARM_STRIDES - 1:  # The last warm stride wakes the device again.
            print("ready", flush=True)
            input()
        start = time.perf_counter()
        trunks = stride()
        seconds.append(time.perf_counter() - start)
    rate = arguments.worlds * steps / statistics.median(seconds[WARM_STRIDES:])
    speed = np.hypot(trunks[:, 0], trunks[:, 1]).mean() / (len(seconds) * steps * TIME_STEP)
    print(
        f"MuJoCo {mujoco.__version__}, {arguments.engine}: {rate:.0f} world-steps/s, speed {speed:.3f} m/s, "
        f"height {trunks[:, 2].mean():.4f} m, upright {np.mean(trunks[:, 2] > 0.7 * STANDING_HEIGHT):.3f}"
    )


if __name__ == "__main__":
    main()
