"""Rigid bodies, grains and mutual gravity in one world, on CUDA, OpenCL and CPUs.

`World` is the place to start. `tumble.c` is the whole C API.
"""

from tumble import c
from tumble._bodies import Body
from tumble._devices import devices
from tumble._dlpack import DeviceArray
from tumble._errors import (
    DeviceError,
    Error,
    InputError,
    NoDeviceError,
    NonFiniteError,
    OutOfMemoryError,
    SceneWarning,
    StateError,
    StoppedError,
    WriteError,
)
from tumble._gravity import accelerations
from tumble._joints import Coordinate, Joint, Motor
from tumble._lcp import LcpSolution, solve_lcp
from tumble._native import decode as _decode
from tumble._pictures import Picture
from tumble._robots import Robot
from tumble._shapes import Shape
from tumble._snapshots import Snapshot, read
from tumble._sources import Filling, Sample, fill, generate
from tumble._teams import run
from tumble._world import World

__version__ = _decode(c.tumble_version())

__all__ = [
    "Body",
    "Coordinate",
    "DeviceArray",
    "DeviceError",
    "Error",
    "Filling",
    "InputError",
    "Joint",
    "LcpSolution",
    "Motor",
    "NoDeviceError",
    "NonFiniteError",
    "OutOfMemoryError",
    "Picture",
    "Robot",
    "Sample",
    "SceneWarning",
    "Shape",
    "Snapshot",
    "StateError",
    "StoppedError",
    "World",
    "WriteError",
    "accelerations",
    "c",
    "devices",
    "fill",
    "generate",
    "read",
    "run",
    "solve_lcp",
]
