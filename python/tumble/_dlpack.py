"""Arrays that pass to and from other libraries through DLPack, with no copy."""

import ctypes
import math
import os
import weakref
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from tumble import c
from tumble._arguments import blank
from tumble._errors import InputError, OutOfMemoryError

HOST, CUDA, PINNED, MANAGED = 1, 2, 3, 13  # DLPack's types of device
NUMBER_TYPES = {(2, 64): c.TUMBLE_FLOAT64, (2, 32): c.TUMBLE_FLOAT32, (6, 8): c.TUMBLE_BOOL8}  # by its code and bits

# Its calls keep the GIL, since they make Python's objects.
_library = ctypes.PyDLL(os.fspath(c.NATIVE_FOLDER / "libtumble_dlpack.so"))
_address, _int = ctypes.c_void_p, ctypes.c_int32
for _name, _result, _parameters in [
    ("create", _address, [_address, _int, _int, _int, _int, ctypes.POINTER(ctypes.c_int64)]),
    ("release", None, [_address]),
    ("lend", ctypes.py_object, [_address, ctypes.c_bool]),
    ("describe", ctypes.py_object, [ctypes.py_object]),
]:
    _function = getattr(_library, f"dlpack_{_name}")
    _function.restype, _function.argtypes = _result, _parameters


def cuda_index(world: Any) -> int | None:
    """None for a world that takes its arrays on the host."""
    info = blank(c.tumble_device_info)
    c.tumble_world_device(world, info)
    return info.index if info.backend == c.TUMBLE_BACKEND_CUDA else None


class DeviceArray:
    """Numbers on a world's CUDA device, or else on the host, for the `from_dlpack` of PyTorch, JAX, CuPy or NumPy.

    It is a copy, and complete when it is made, so any stream may use it. Its memory lasts until it and all that were
    made from it are gone, whatever becomes of the world.
    """

    def __init__(self, world: Any, shape: tuple[int, ...], dtype: DTypeLike) -> None:
        self.shape, self.dtype = shape, np.dtype(dtype)
        index, memory = cuda_index(world), ctypes.c_void_p()
        if index is not None and 0 not in shape:
            c.tumble_allocate_device_memory(world, math.prod(shape) * self.dtype.itemsize, ctypes.pointer(memory))
        self._device = (HOST, 0) if index is None else (CUDA, index)
        lengths = (ctypes.c_int64 * len(shape))(*shape)
        self._block = _library.dlpack_create(memory, *self._device, 8 * self.dtype.itemsize, len(shape), lengths)
        if not self._block:
            raise OutOfMemoryError(f"out of memory for an array of the shape {shape}")
        weakref.finalize(self, _library.dlpack_release, self._block).atexit = False

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._device

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if copy or (dl_device is not None and tuple(dl_device) != self._device):
            raise BufferError("this array is only lent where it is; take it as it is, and then copy or move that")
        return _library.dlpack_lend(self._block, max_version is not None and max_version[0] >= 1)

    def __reduce__(self) -> Any:
        raise TypeError("a DeviceArray cannot be copied or pickled; pass it to a from_dlpack first")

    def __repr__(self) -> str:
        return f"<tumble.DeviceArray {self.shape} of {self.dtype} on {'cuda' if self._device[0] == CUDA else 'cpu'}>"


class Borrowed(NamedTuple):
    """Another library's array, which is good for as long as `capsule` is kept."""

    capsule: object
    address: int
    number_type: int | None  # None for a type or a layout that the library does not take
    is_read_only: bool


def is_on_device(name: str, value: Any, world: Any) -> bool:
    """Refuses an array on a device other than the world's."""
    kind, index = value.__dlpack_device__() if hasattr(value, "__dlpack_device__") else (HOST, 0)
    if kind in (HOST, PINNED):
        return False
    own = cuda_index(world)
    is_within_reach = index == own if kind == CUDA else kind == MANAGED and own is not None  # whose index is always 0
    if not is_within_reach:
        place = f"CUDA device {index}" if kind in (CUDA, MANAGED) else f"a device of DLPack's type {int(kind)}"
        allowed = "the host" if own is None else f"the host or CUDA device {own}"
        raise InputError(f"{name} is on {place}, but this world takes arrays on {allowed}")
    return True


def borrow(name: str, value: Any, stream: int | None) -> Borrowed:
    """The producer makes `stream` wait for its own work on the array."""
    try:
        try:
            capsule = value.__dlpack__(stream=stream, max_version=(1, 0))
        except TypeError:  # as the protocol says, for a producer from before its versions
            capsule = value.__dlpack__(stream=stream)
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        raise InputError(f"{name} cannot be shared through DLPack: {error}") from None
    described = _library.dlpack_describe(capsule)
    if described is None:
        raise InputError(f"{name} gives a DLPack capsule of an unknown kind")
    address, code, bits, is_packed, is_read_only = described
    return Borrowed(capsule, address, NUMBER_TYPES.get((code, bits)) if is_packed else None, bool(is_read_only))
