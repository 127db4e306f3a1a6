"""Making, saving and restoring a world."""

import ctypes
import itertools
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

from numpy.typing import ArrayLike

from tumble import c
from tumble._arguments import PathLike, array, blank, choice, define, file_name, whole, word_for
from tumble._batches import Batches
from tumble._devices import describe_device, device_def
from tumble._errors import InputError, StateError
from tumble._matter import Matter
from tumble._mechanisms import Mechanisms
from tumble._native import decode
from tumble._pictures import Pictures
from tumble._scene import Scene, warn
from tumble._state import State
from tumble._stepping import Stepping
from tumble._surroundings import Surroundings

SCENE_ATTACHMENT = b"scene"  # as in a run's checkpoint


class World(Stepping, State, Matter, Mechanisms, Surroundings, Batches, Pictures):
    """Particles, grains and rigid bodies on one device. Units are any consistent set.

    A wrong argument raises InputError and leaves the world as it was. One thread uses a world at a time.
    """

    def __init__(
        self,
        *,
        time_step: float = 1e-3,
        gravity: ArrayLike = (0, 0, 0),
        G: float | None = None,
        softening: float | None = None,
        kernel: str = "plummer",
        method: str = "auto",
        tolerance: float | None = None,
        gravity_every: int = 1,
        time: float = 0,
        worlds: int = 1,
        precision: str = "mixed",
        backend: str = "auto",
        device: int | None = None,
        threads: int | None = None,
    ) -> None:
        """An empty world, or a batch of `worlds` that never interact.

        `gravity` is a uniform acceleration. Giving `G` turns on mutual gravity, to which the next five belong.
        `precision` is "mixed" or "double". `backend` is "auto", "cpu", "cuda" or "opencl", `device` is an index within
        it, and `threads` is for the CPU.
        """
        if G is None and (softening, kernel, method, tolerance, gravity_every) != (None, "plummer", "auto", None, 1):
            raise InputError("softening, kernel, method, tolerance and gravity_every need G, for mutual gravity")
        self._begin(device_def(backend, device, threads))
        definition = define(
            c.tumble_default_world(),
            device=self._device,
            precision=choice("precision", precision, c.tumble_precision),
            worlds=worlds,
            time=time,
            time_step=time_step,
        )
        define(
            definition.gravity,
            uniform=array("gravity", gravity, (3,)),
            mutual=G is not None,
            G=G,
            softening=softening,
            kernel=choice("kernel", kernel, c.tumble_softening_kernel),
            method=choice("method", method, c.tumble_gravity_method),
            tolerance=tolerance,
            every=whole("gravity_every", gravity_every, 1),
        )
        with self.handle() as world:
            c.tumble_world_create(definition, world.place)

    def _begin(self, device: c.tumble_device_def) -> None:
        super().__init__()
        self._device = device

    def _follow(self, scene: Scene) -> None:
        self._scene = scene
        with self.handle() as world:
            names = (c.tumble_scene_robot_name(scene.scene, index) for index in itertools.count())
            for name in itertools.takewhile(bool, names):
                placed = c.tumble_placed_robot()
                c.tumble_scene_find_robot(scene.scene, world, name, placed)
                self._robots.append((decode(name), placed, scene))

    @classmethod
    def _build(cls, scene: Scene, device: c.tumble_device_def) -> "World":
        self = cls.__new__(cls)
        self._begin(device)
        with self.handle() as world, scene.listening():
            c.tumble_scene_build(scene.scene, device, world.place)
        self._follow(scene)
        return self

    @classmethod
    def from_file(
        cls,
        path: PathLike,
        *,
        settings: Mapping[str, Any] | None = None,
        precision: str | None = None,
        backend: str = "auto",
        device: int | None = None,
        threads: int | None = None,
    ) -> "World":
        """The world of a scene file, at step 0. `settings` change its keys, as in {"time.end": 2}."""
        chosen = device_def(backend, device, threads)
        return cls._build(Scene(path, None, _with_precision(settings, precision)), chosen)

    @classmethod
    def from_dict(
        cls,
        scene: Mapping[str, Any],
        *,
        folder: PathLike | None = None,
        settings: Mapping[str, Any] | None = None,
        precision: str | None = None,
        backend: str = "auto",
        device: int | None = None,
        threads: int | None = None,
    ) -> "World":
        """As `from_file`, from a scene's keys. Its relative paths start from `folder`, or else the current one."""
        chosen = device_def(backend, device, threads)
        return cls._build(Scene.from_dict(scene, folder, _with_precision(settings, precision)), chosen)

    @classmethod
    def load(
        cls,
        path: PathLike,
        *,
        with_scene: bool = True,
        backend: str = "auto",
        device: int | None = None,
        threads: int | None = None,
    ) -> "World":
        """A saved world, or a run's checkpoint. On the same build and kind of device it goes on bit for bit.

        One that was made from a scene keeps its end, events and pours, for which the scene's meshes, clumps, paths and
        robots are read again. With `with_scene=False` it has none of those, and needs no other file.
        """
        self = cls.__new__(cls)
        self._begin(device_def(backend, device, threads))
        size = ctypes.c_size_t()
        with self.handle() as world:
            c.tumble_world_load(file_name("path", path), self._device, world.place)
            attached = c.tumble_attachment(world, SCENE_ATTACHMENT, size)
            yaml = ctypes.string_at(attached, size.value).removesuffix(b"\0") if attached and with_scene else None
        if yaml:
            try:
                self._follow(Scene(path, yaml, {}, is_quiet=True))
            except InputError as error:
                raise InputError(f"{error}; with_scene=False loads the world without its scene") from None
        return self

    def save(self, path: PathLike) -> None:
        """Writes the whole state, with its scene, to an HDF5 file that replaces any at `path` once it is whole.

        A robot from `add_robot` comes back as its bodies and joints, which keep their names.
        """
        with self.handle() as world:
            if self._scene:
                yaml = (c.tumble_scene_text(self._scene.scene) or b"") + b"\0"
                c.tumble_attach(world, SCENE_ATTACHMENT, yaml, len(yaml))
            c.tumble_world_save(world, file_name("path", path))

    @property
    def device(self) -> SimpleNamespace:
        """Where it runs, as `tumble.devices` lists it."""
        info = blank(c.tumble_device_info)
        with self.handle() as world:
            c.tumble_world_device(world, info)
        return describe_device(info)

    @property
    def precision(self) -> str:
        """Either "mixed" or "double". Positions and velocities are double in both."""
        with self.handle() as world:
            return word_for(c.tumble_world_precision(world), c.tumble_precision)

    def __setattr__(self, name: str, value: object) -> None:
        if type(self) is World and not name.startswith("_") and not hasattr(World, name) and name not in vars(self):
            warn(f"a world has no setting called {name!r}, so setting it changes nothing in the simulation")
        super().__setattr__(name, value)

    def __enter__(self) -> "World":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        try:
            return f"<tumble.World on {self.device.backend} at step {self.steps_taken}, time {self.time:g}>"
        except StateError as error:
            return f"<tumble.World: {error}>"


def _with_precision(settings: Mapping[str, Any] | None, precision: str | None) -> dict[str, Any]:
    if not isinstance(settings, Mapping | None):
        raise InputError(f"settings must be a mapping, as in {{'time.end': 2}}, not {settings!r}")
    return dict(settings or {}) | ({} if precision is None else {"precision": precision})
