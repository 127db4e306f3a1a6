"""The suite's rows: each piece of work, with its peer and its targets."""

import os
import shlex
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import suite_figures as figures
from suite_jobs import Job, Place
from suite_table import Goal, Peer, Row, Unit

HERE = Path(os.path.relpath(Path(__file__).parent))
RUNS = 5

PAIRS, MILLISECONDS = Unit("G/s", 1e9), Unit("ms", 1e-3, is_time=True)
BODIES, WORLDS = Unit("M bodies/s", 1e6), Unit("M world-steps/s", 1e6)
GRAINS, FEW_GRAINS = Unit("G grain-steps/s", 1e9), Unit("M grain-steps/s", 1e6)

# Several programs that use JAX hold the card at once, though only one runs.
SHARING = (("XLA_PYTHON_CLIENT_PREALLOCATE", "false"),)
ONE_THREAD = (("OMP_NUM_THREADS", "1"), ("OPENBLAS_NUM_THREADS", "1"))


def reaching(amount: float, unit: Unit) -> Goal:
    return Goal(f"{amount:,g} {unit.name}", unit.key, amount * unit.size, is_most=unit.is_time)


def times(ratio: float) -> Goal:
    return Goal(f"{ratio:g}×", "ratio", ratio)


def at_most(text: str, key: str, bound: float | str) -> Goal:
    return Goal(text, key, bound, is_most=True)


class Jobs:
    """Makes jobs from the user's options."""

    def __init__(self, options: Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        self.cores = len(os.sched_getaffinity(0))
        self.chute = self.input("data/grains/data.chute")
        self.robot = self.input("data/robots/a1/a1.urdf")

    def input(self, path: str) -> str:
        return str(Path(self.options.inputs or "") / path)

    def lacking(self, *options: str) -> str:
        return " or ".join(f"--{option}" for option in options if not getattr(self.options, option))

    def tumble(self, name: str, backend: str = "cuda", threads: int = 0, lane: str = "") -> Job:
        family = name.partition("-")[0]
        files = {"chute": ("--chute", self.chute), "quadrupeds": ("--robot", self.robot), "rubble": ()}
        device = ("--backend", backend, *(("--threads", str(threads)) if threads else ()))
        words = (self.options.tumble, "bench", name, *files.get(family, ()), *device, "--json")
        place = Place.GPU if backend != "cpu" else Place.CORE if threads == 1 else Place.ALL_CORES
        lacks = self.lacking("inputs") if family in files else ""
        return Job(f"{name} on {backend}{threads or ''}", words, figures.read_tumble, place, lane=lane, lacks=lacks)

    def peer(self, option: str, name: str, read: Callable[[str], figures.Figures], *words: object) -> Job:
        """On the card, by the command that the option gives."""
        command = (*shlex.split(getattr(self.options, option) or ""), *map(str, words))
        return Job(name, command, read, Place.GPU, lacks=self.lacking(option))

    def nbody(self, count: int, steps: int, *flags: str) -> Peer:
        words = ("-benchmark", f"-numbodies={count}", f"-i={steps}", *flags)
        job = self.peer("nbody", f"nbody {count}{''.join(flags)}", figures.read_nbody, *words)
        return Peer("NVIDIA's nbody sample", replace(job, repeats=RUNS))

    def particles(self) -> Peer:
        job = self.peer("particles", "particles", figures.read_particles, "-benchmark", "-n=1048576", "-grid=128")
        # It has no warm-up, so it would otherwise time the loading of its kernels.
        settings = (("CUDA_MODULE_LOADING", "EAGER"),)
        return Peer("NVIDIA's particles sample", replace(job, repeats=RUNS, settings=settings))

    def jzfmm(self) -> Peer:
        job = self.peer("jzfmm", "jz-fmm", figures.read_tree, HERE / "jzfmm_forces.py", "--wait")
        return Peer("jz-fmm", replace(job, waits=True, settings=SHARING))

    def mujoco(self, name: str, engine: str, *flags: str) -> Peer:
        words = (HERE / "mujoco_quadrupeds.py", self.robot, "--engine", engine, *flags, "--wait")
        job = self.peer(engine, name, figures.read_mujoco, *words)
        return Peer(name, replace(job, waits=True, settings=SHARING, lacks=self.lacking(engine, "inputs")))

    def deme(self) -> Peer:
        job = self.peer("deme", "DEM-Engine", figures.read_deme, HERE / "deme_bed.py", "--wait")
        return Peer("DEM-Engine", replace(job, waits=True))

    def rebound(self, script: str, read: Callable[[str], figures.Figures], lane: str) -> Peer:
        job = self.peer("rebound", script, read, HERE / f"{script}.py")
        return Peer("REBOUND", replace(job, place=Place.CORE, lane=lane, settings=ONE_THREAD))

    def lammps(self, script: str, **variables: object) -> Job:
        words = [word for name, value in variables.items() for word in ("-var", name, value)]
        words += ["-log", "none", "-in", HERE / f"lammps/{script}.in"]
        job = self.peer("lammps", f"LAMMPS {script}", figures.read_lammps, *words)
        return replace(job, place=Place.CORE, lane=script, settings=ONE_THREAD[:1])

    def lammps_bed(self) -> Peer:
        variables = {"here": HERE / "lammps", "tile": self.scratch / "tile.data"}
        bed, lacks = self.lammps("bed", **variables), self.lacking("lammps", "mpirun")
        tile = replace(self.lammps("tile", **variables), read=figures.read_nothing, lacks=lacks)
        words = (*shlex.split(self.options.mpirun or ""), "-n", str(self.cores), *bed.words)
        job = replace(bed, words=words, place=Place.ALL_CORES, needs=tile, lacks=lacks)
        return Peer(f"LAMMPS on {self.cores} cores", job)

    def ode(self) -> Job:
        settings = (("TUMBLE_ODE_BACKEND", "cpu"), ("TUMBLE_ODE_THREADS", "1"))
        return replace(self.peer("ode", "ODE", figures.read_ode), place=Place.CORE, lane="ode", settings=settings)

    def rover(self) -> Job:
        words = [sys.executable, str(HERE / "rover.py"), self.input("scenes/rover.yaml"), "--backend", "cuda"]
        words += ["--tumble", self.options.tumble, "--runs", str(self.options.rover_runs)]
        words += ["--set", f"time.end={self.options.rover_seconds}"] if self.options.rover_seconds else []
        return Job("rover", tuple(words), figures.read_rover, Place.GPU, lacks=self.lacking("inputs"))


def on_cuda(make: Jobs, group: str, name: str, unit: Unit, *goals: Goal, peer: Peer | None = None) -> Row:
    return Row(name, group, f"`{name}`", make.tumble(name), unit, goals, peer)


def gravity_rows(make: Jobs) -> Iterator[Row]:
    yield on_cuda(make, "gravity", "all-pairs-4096", PAIRS, times(3), peer=make.nbody(4096, 1000))
    for count, steps in ((65536, 40), (262144, 3), (1048576, 1)):
        peer = make.nbody(count, steps)
        yield on_cuda(make, "gravity", f"all-pairs-{count}", PAIRS, reaching(2400, PAIRS), times(1.3), peer=peer)
    yield on_cuda(make, "gravity", "all-pairs-262144-double", PAIRS, times(1.3), peer=make.nbody(262144, 1, "-fp64"))
    small, exact = at_most("200 bytes a body", "bytes_per_body", 200), at_most("error 7e-4", "error_90", 7e-4)
    yield on_cuda(make, "gravity", "multipole-8388608", BODIES, reaching(250, BODIES), small, exact, peer=make.jzfmm())
    # Most of its time goes in making the bodies, and it has only to fit.
    name = "multipole-100000000"
    yield Row(name, "gravity", f"`{name}` fits", replace(make.tumble(name), place=Place.UNTIMED), None, (small,))


def grain_rows(make: Jobs) -> Iterator[Row]:
    yield on_cuda(make, "grains", "chute-32000", GRAINS, reaching(1.6, GRAINS))
    for name in ("chute-1024000", "chute-8192000"):
        yield on_cuda(make, "grains", name, GRAINS, reaching(4.5, GRAINS), at_most("700 bytes a grain", "bytes", 700))
    yield on_cuda(make, "grains", "balls-1048576", GRAINS, times(1.5), peer=make.particles())
    bed = on_cuda(make, "grains", "bed-1000000", GRAINS, reaching(3.5, GRAINS))
    yield replace(bed, peer=make.lammps_bed())
    yield replace(bed, name="bed-deme", peer=make.deme())


def body_rows(make: Jobs) -> Iterator[Row]:
    batched = Peer("Tumble's random batches of rows, strided", make.tumble("sweeps-97336-rows-batched-strided"))
    for name, most in (("sweeps-97336", 1), ("sweeps-97336-rows", 2)):
        yield on_cuda(make, "bodies", name, MILLISECONDS, reaching(most, MILLISECONDS), peer=batched)
    for name, most in (("boxes-100000", 8), ("spheres-1000000", 16)):
        yield on_cuda(make, "bodies", name, MILLISECONDS, reaching(most, MILLISECONDS))
    yield on_cuda(make, "bodies", "boxes-1000000", MILLISECONDS)


def robot_rows(make: Jobs) -> Iterator[Row]:
    row = on_cuda(make, "robots", "quadrupeds-16384", WORLDS, reaching(10, WORLDS), times(2))
    stiff = make.mujoco("MJX with stiff contacts", "mjx", "--stiff", "--iterations", "4", "--line-searches", "10")
    yield replace(row, peer=make.mujoco("MJX at its quickest", "mjx"))
    yield replace(row, name="quadrupeds-stiff", peer=stiff)
    yield replace(row, name="quadrupeds-warp", peer=make.mujoco("MuJoCo Warp", "warp"))


def scene_rows(make: Jobs) -> Iterator[Row]:
    pile, rover = replace(make.tumble(f"rubble-{make.input('scenes/itokawa.yaml')}"), name="itokawa"), make.rover()
    for name, work, most, peer in (
        ("itokawa", "Itokawa", 3, Peer("its grains alone, pressed together", pile, "pressed_seconds")),
        ("itokawa-loose", "Itokawa", 3, Peer("its grains alone, coming apart", pile, "loose_seconds")),
        ("rover", "the rover", 1.3, Peer("its grains alone", rover, "alone_seconds")),
    ):
        goal = at_most(f"{most:g}× the time at most", "ratio", most)
        yield Row(name, "scenes", work, peer.job, MILLISECONDS, (goal,), peer, is_cost=True)


def core_rows(make: Jobs) -> Iterator[Row]:
    def on_core(name: str, unit: Unit, peer: Peer, *goals: Goal) -> Row:
        job = make.tumble(name, "cpu", 1, peer.job.lane)
        return Row(f"cpu-{name}", "cpu", f"`{name}`, one core", job, unit, goals, peer)

    tree, exact = make.rebound("rebound_tree", figures.read_tree, "tree"), at_most("error 1e-3", "median_error", 1e-3)
    yield on_core("multipole-100000-equal-to-8e-3", Unit("bodies/s", 1), tree, times(20), exact)
    pairs = make.rebound("rebound_all_pairs", figures.read_rebound_pairs, "pairs")
    yield on_core("all-pairs-20000", PAIRS, pairs, times(12))
    yield on_core("all-pairs-20000-double", PAIRS, pairs, times(4))
    chute = replace(make.lammps("chute", data=make.chute), lacks=make.lacking("lammps", "inputs"))
    yield on_core("chute-32000", FEW_GRAINS, Peer("LAMMPS", chute), times(2.5))
    ode = Peer("ODE", make.ode(), "ode_seconds_per_step")
    shallow = at_most("no greater penetration", "max_overlap", "ode_max_overlap")
    yield Row("cpu-ode", "cpu", "`dWorldQuickStep`, one core", ode.job, MILLISECONDS, (times(2), shallow), ode)
    yield on_core("columns-10125", MILLISECONDS, ode, times(4), shallow)


def parallel_rows(make: Jobs) -> Iterator[Row]:
    goal = Goal(f"{0.75 * make.cores:g}×, an efficiency of 75%", "ratio", 0.75 * make.cores)
    for name, unit in (("all-pairs-50000", PAIRS), ("chute-192000", FEW_GRAINS)):
        job, alone = make.tumble(name, "cpu", make.cores), Peer("one core", make.tumble(name, "cpu", 1))
        yield Row(f"parallel-{name}", "parallel", f"`{name}`, {make.cores} cores", job, unit, (goal,), alone)


def opencl_rows(make: Jobs) -> Iterator[Row]:
    # The driver keeps what it compiles, so a small run spares the card an idle wait.
    warm_up = replace(make.tumble("boxes-2000", "opencl"), place=Place.UNTIMED)
    for name, unit in (
        ("all-pairs-4096", PAIRS),
        ("all-pairs-65536", PAIRS),
        ("all-pairs-262144-double", PAIRS),
        ("chute-32000", GRAINS),
        ("chute-1024000", GRAINS),
        ("balls-1048576", GRAINS),
        ("sweeps-97336", MILLISECONDS),
        ("sweeps-97336-rows", MILLISECONDS),
        ("boxes-100000", MILLISECONDS),
        ("multipole-8388608", BODIES),
        ("bed-1000000", GRAINS),
        ("quadrupeds-16384", WORLDS),
    ):
        job = replace(make.tumble(name, "opencl"), needs=warm_up if name.startswith("boxes") else None)
        cuda = Peer("CUDA", make.tumble(name))
        yield Row(f"opencl-{name}", "opencl", f"`{name}`, OpenCL", job, unit, (times(0.5),), cuda)


def all_rows(options: Namespace, scratch: Path) -> list[Row]:
    """In the order of running. Those on all cores must wait for those on one, so they come late."""
    groups = (gravity_rows, body_rows, robot_rows, scene_rows, grain_rows, core_rows, parallel_rows, opencl_rows)
    return [row for group in groups for row in group(Jobs(options, scratch))]
