"""A loaded scene, and the notices that the library gives about it."""

import contextlib
import inspect
import json
import logging
import os
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from tumble import c
from tumble._arguments import PathLike, define, file_name, texts
from tumble._errors import InputError, SceneWarning
from tumble._interrupts import holding_interrupts
from tumble._native import Owned, decode

log = logging.getLogger("tumble")


def _plain(value: Any, place: str) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _plain(inner, f"{place}.{key}") for key, inner in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(inner, f"{place}[{index}]") for index, inner in enumerate(value)]
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.astype(float).tolist() if value.dtype.kind == "f" else value.tolist(), place)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, float) and np.isinf(value):
        return "-.inf" if value < 0 else ".inf"
    if value is None or isinstance(value, str | int | float):
        return value
    raise InputError(f"{place} is of the type {type(value).__name__}, which a scene cannot hold")


def as_yaml(value: Any, name: str) -> str:
    try:
        return json.dumps(_plain(value, name), ensure_ascii=False)
    except RecursionError:
        raise InputError(f"{name} holds itself, or is nested too deeply") from None


def warn(message: str) -> None:
    """Blames the first caller outside this package."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").split(".")[0] in ("tumble", "contextlib"):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, SceneWarning, stacklevel=level)


def pass_on(kind: int, message: bytes | None) -> None:
    if kind == c.TUMBLE_WARNING:
        warn(decode(message))
    else:
        log.info("%s", decode(message))


class Scene:
    """Read from `path`, or from `yaml`, in which case relative paths start beside `path`."""

    def __init__(
        self, path: PathLike | None, yaml: str | bytes | None, settings: Mapping[str, Any], *, is_quiet: bool = False
    ) -> None:
        notices: list[tuple[int, bytes]] = []
        interrupts: list[int] = []
        self.notices, self.interrupts = notices, interrupts
        lines = [f"{key}={as_yaml(value, key)}" for key, value in settings.items()]
        # This holds the callbacks for as long as the scene does.
        self._definition = define(
            c.tumble_default_scene(None),
            path=None if path is None else file_name("path", path),
            text=yaml,
            settings=texts("settings", lines),
            setting_count=len(lines),
            notice=c.tumble_notice_callback(lambda kind, message, _: notices.append((kind, message))),
            settling=c.tumble_settling_callback(lambda _: not interrupts),
        )
        self.scene = Owned(c.tumble_scene, c.tumble_scene_destroy)
        with self.listening():
            c.tumble_scene_load(self._definition, self.scene.place)
            if is_quiet:
                notices.clear()

    @classmethod
    def from_dict(cls, scene: Mapping[str, Any], folder: PathLike | None, settings: Mapping[str, Any]) -> "Scene":
        path = None if folder is None else os.path.join(os.fsdecode(file_name("folder", folder)), "scene")
        return cls(path, as_yaml(scene, "scene"), settings)

    @contextlib.contextmanager
    def listening(self) -> Iterator[None]:
        """For calls that may give notices, which wait until then, since a warning can be made to raise."""
        try:
            with holding_interrupts(self.interrupts):
                yield
        finally:
            self.pass_notices()

    def pass_notices(self) -> None:
        while self.notices:
            pass_on(*self.notices.pop(0))
