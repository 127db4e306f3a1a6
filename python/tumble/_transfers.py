"""Describing callers' arrays, on the host or the device, as the library's `tumble_array`."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from tumble import c
from tumble._arguments import numbers
from tumble._dlpack import DeviceArray, borrow, is_on_device
from tumble._errors import InputError

NUMBER_TYPES: dict[Any, int] = {
    np.dtype(np.float64): c.TUMBLE_FLOAT64,
    np.dtype(np.float32): c.TUMBLE_FLOAT32,
    np.dtype(np.bool_): c.TUMBLE_BOOL8,
}
FLOATS = (c.TUMBLE_FLOAT64, c.TUMBLE_FLOAT32)


def _on_host(values: NDArray[Any]) -> c.tumble_array:
    described = c.tumble_default_array(None, values.size)
    described.data, described.type = values, NUMBER_TYPES[values.dtype]
    return described


def _shared(
    name: str, value: Any, world: Any, *, is_mask: bool = False, is_written: bool = False
) -> c.tumble_array | None:
    """None if the library cannot use it as it is."""
    on_device = is_on_device(name, value, world)
    borrowed = borrow(name, value, c.tumble_world_stream(world) if on_device else None)
    if is_written and borrowed.is_read_only:
        raise InputError(f"{name} is read-only, or its library lends only a copy of it")
    if borrowed.number_type is None or not (is_mask or borrowed.number_type in FLOATS):
        return None
    described = c.tumble_default_array(borrowed.address, math.prod(value.shape))
    described.type, described.is_on_device = borrowed.number_type, on_device
    vars(described)["_capsule"] = borrowed.capsule
    return described


def shape_of(name: str, value: Any, world: Any) -> tuple[int, ...]:
    return tuple(value.shape) if is_on_device(name, value, world) else numbers(name, value).shape


def _require_shape(name: str, given: tuple[int, ...], shape: tuple[int, ...]) -> None:
    if given != shape:
        raise InputError(f"{name} must have the shape {shape}, but its shape is {given}")


def _refuse_indices(name: str, mask: Any) -> None:
    """The indices of all the worlds have a mask's shape, and would leave out the first."""
    if "int" in str(mask.dtype) and (mask > 1).any():
        raise InputError(f"{name} must be true or false for each world, but it holds what look like indices")


def source(name: str, value: Any, shape: tuple[int, ...], world: Any, *, is_mask: bool = False) -> c.tumble_array:
    """For the library to read, and to check for NaN. On the host, one world's values may stand for all."""
    if not is_on_device(name, value, world):
        given = numbers(name, value)
        if given.shape == shape[1:] and not is_mask:
            given = np.broadcast_to(given, shape)
        _require_shape(name, given.shape, shape)
        if is_mask:
            _refuse_indices(name, given)
        is_usable = given.dtype == np.float32 or (is_mask and given.dtype == np.bool_)
        return _on_host(np.require(given, None if is_usable else np.float64, ("C", "A")))
    _require_shape(name, tuple(value.shape), shape)
    if "complex" in str(value.dtype):
        raise InputError(f"{name} must hold real numbers, not {value.dtype}")
    if is_mask:
        _refuse_indices(name, value)
    described = _shared(name, value, world, is_mask=is_mask) or _shared(name, _repacked(value), world)
    if described is None:
        raise InputError(f"{name} must be contiguous, and hold float32 or float64")
    return described


def _repacked(value: Any) -> Any:
    """By its own library, on its device: PyTorch's way, or that of CuPy and JAX."""
    if hasattr(value, "contiguous"):
        return value.double().contiguous()
    return value.astype(float).copy() if hasattr(value, "astype") else value


def destination(name: str, value: Any, shape: tuple[int, ...], world: Any) -> c.tumble_array:
    """For the library to write."""
    if not hasattr(value, "__dlpack__") or type(value).__module__.startswith("jax"):  # whose arrays never change
        raise InputError(f"{name} must be an array that can be written, as those of NumPy, PyTorch and CuPy can")
    _require_shape(name, tuple(value.shape), shape)
    described = _shared(name, value, world, is_written=True)
    if described is None:
        raise InputError(f"{name} must be contiguous, and hold float32 or float64")
    return described


def result(shape: tuple[int, ...], dtype: DTypeLike, on_device: bool, world: Any) -> tuple[Any, c.tumble_array]:
    """A new array for the library to write."""
    try:
        number_type = NUMBER_TYPES.get(np.dtype(dtype))
    except (TypeError, ValueError):  # such as PyTorch's
        number_type = None
    if number_type not in FLOATS:
        raise InputError(f"dtype must be NumPy's float32 or float64, not {dtype!r}")
    if not on_device:
        values = np.empty(shape, dtype)
        return values, _on_host(values)
    made = DeviceArray(world, shape, dtype)
    return made, destination("the result", made, shape, world)
