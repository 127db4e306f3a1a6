"""Pictures of a world."""

import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tumble import c
from tumble._arguments import PathLike, array, choice, define, file_name, frozen, text
from tumble._bodies import Body
from tumble._errors import InputError
from tumble._handle import Handle
from tumble._scene import Scene


class Picture:
    """What `World.picture` draws. A notebook shows it inline, and NumPy takes it as (height, width, 3) bytes."""

    def __init__(self, rgba: NDArray[np.uint8]) -> None:
        self._rgba = frozen(rgba)

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """By rows from the top."""
        return self._rgba[..., :3]

    @property
    def size(self) -> tuple[int, int]:
        """Its width and height."""
        return self._rgba.shape[1], self._rgba.shape[0]

    def png(self) -> bytes:
        """The contents of a PNG file."""
        length = ctypes.c_size_t()
        c.tumble_encode_png(self._rgba, *self.size, None, length)
        encoded = np.empty(length.value, np.uint8)
        c.tumble_encode_png(self._rgba, *self.size, encoded, length)
        return encoded[: length.value].tobytes()

    def save(self, path: PathLike) -> None:
        """Writes a PNG file, which replaces any at `path` once it is whole."""
        c.tumble_write_png(file_name("path", path), self._rgba, *self.size)

    def _repr_png_(self) -> bytes:
        return self.png()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.pixels, dtype) if copy else np.asarray(self.pixels, dtype)

    def __repr__(self) -> str:
        return f"<tumble.Picture of {self.size[0]} by {self.size[1]}>"


def _followed(painter: Any, follow: Body | str | int, world_index: int) -> Any:
    if not isinstance(follow, str):
        return follow.id if isinstance(follow, Body) else follow
    found = ctypes.c_uint64()
    c.tumble_painter_find_body(painter, text("follow", follow), world_index, found)
    return found.value


class Pictures(Handle):
    _scene: Scene | None

    def picture(
        self,
        size: Sequence[int] | None = None,
        *,
        samples: int | None = None,
        world_index: int | None = None,
        colour: str | None = None,
        range: ArrayLike | None = None,
        background: ArrayLike | None = None,
        walls: str | None = None,
        bounds: ArrayLike | None = None,
        cut: ArrayLike | None = None,
        position: ArrayLike | None = None,
        target: ArrayLike | None = None,
        up: ArrayLike | None = None,
        azimuth: float | None = None,
        elevation: float | None = None,
        zoom: float | None = None,
        field_of_view: float | None = None,
        orthographic: bool | None = None,
        orbit: float | None = None,
        follow: Body | str | int | None = None,
        legend: bool | None = None,
        time: bool | None = None,
    ) -> Picture:
        """Draws the world as it is, which changes nothing in it. What is not given is as in its scene, or is chosen.

        The arguments are the keys of a scene's `output.pictures`, and from `position` to `follow` those of its camera.
        `colour` is "group", "speed", "radius", "force" or "stress", and `walls` is "auto", "cutaway", "translucent",
        "opaque" or "hidden". `bounds` is (min, max), and `cut` is (position, normal). `follow` is a body, its name, or
        the id of anything.
        """
        if target is not None and follow is not None:
            raise InputError("give target or follow, not both")
        if position is not None and (azimuth is not None or elevation is not None):
            raise InputError("give position, or azimuth and elevation, not both")
        look, painter = c.tumble_default_picture(), ctypes.POINTER(c.tumble_painter)()
        with self.handle() as world:
            try:
                c.tumble_painter_create(world, ctypes.pointer(painter))
                if self._scene:
                    c.tumble_scene_look(self._scene.scene, painter, look)
                if size is not None:
                    look.width, look.height = array("size", size, (2,), np.int32).tolist()
                if colour is not None and choice("colour", colour, c.tumble_colouring) != look.colouring:
                    look.colouring = choice("colour", colour, c.tumble_colouring)
                    look.range = c.tumble_default_picture().range
                if walls is not None:
                    look.walls = choice("walls", walls, c.tumble_wall_look)
                if bounds is not None:
                    look.bounds_min, look.bounds_max = array("bounds", bounds, (2, 3))
                if cut is not None:
                    look.cut_point, look.cut_normal = array("cut", cut, (2, 3))
                    if not any(look.cut_normal):
                        raise InputError("cut is (position, normal), and its normal must not be zero")
                if range is not None and look.colouring == c.TUMBLE_COLOUR_GROUP:
                    raise InputError("range has no effect on colours by group; give colour too")
                define(look, samples=samples, world_index=world_index, range=range, background=background)
                define(look, shows_legend=legend, shows_time=time)
                camera = look.camera
                if azimuth is not None or elevation is not None or follow is not None:
                    camera.position = c.tumble_default_picture().camera.position
                if target is not None or follow is not None:
                    chosen = c.TUMBLE_NO_BODY if follow is None else _followed(painter, follow, look.world_index)
                    define(camera, follow=chosen)
                define(camera, position=position, target=target, up=up, azimuth=azimuth, elevation=elevation)
                define(camera, zoom=zoom, field_of_view=field_of_view, orthographic=orthographic, orbit=orbit)
                c.tumble_draw(painter, look, None)
                rgba = np.empty((look.height, look.width, 4), np.uint8)
                c.tumble_get_picture(painter, rgba)
            finally:
                c.tumble_painter_destroy(painter)
        return Picture(rgba)
