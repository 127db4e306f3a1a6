"""What the generated bindings stand on: loading the library, and passing NumPy arrays as pointers."""

import ctypes
import functools
import os
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tumble._errors import BY_STATUS, Error


@functools.cache
def dtype_of(kind: Any) -> np.dtype[Any]:
    dtype: np.dtype[Any] = np.dtype(kind)
    return dtype


def point_at(array: NDArray[Any], kind: Any) -> Any:
    """A pointer of that kind to the array, which the caller keeps alive."""
    if not (array.flags.c_contiguous and array.flags.aligned):
        raise TypeError("the array is not contiguous and aligned")
    if kind is not ctypes.c_void_p and array.dtype != dtype_of(kind._type_):
        raise TypeError(f"expected an array of {dtype_of(kind._type_)}, not of {array.dtype}")
    return ctypes.cast(array.ctypes.data, kind)


class Struct(ctypes.Structure):
    """A C struct that refuses unknown fields, and keeps alive the arrays that its pointers are set to."""

    @classmethod
    @functools.cache
    def field_types(cls) -> dict[str, Any]:
        return {field[0]: field[1] for field in getattr(cls, "_fields_", ())}

    def _assign(self, name: str, value: Any) -> None:
        kind = self.field_types().get(name)
        if kind is None:
            raise AttributeError(f"{type(self).__name__} has no field {name!r}")
        if isinstance(value, np.ndarray):
            self.__dict__[f"_{name}_array"] = value
            value = tuple(value) if issubclass(kind, ctypes.Array) else point_at(value, kind)
        super().__setattr__(name, value)

    if not TYPE_CHECKING:  # where it would allow any field
        __setattr__ = _assign


class PointerParameter:
    """Lets a pointer take an array, beside all that ctypes allows."""

    def __init__(self, kind: Any) -> None:
        self.kind = kind

    def from_param(self, value: Any) -> Any:
        return point_at(value, self.kind) if isinstance(value, np.ndarray) else self.kind.from_param(value)


class Library:
    """Its symbols stay out of the global scope, and its calls release the GIL."""

    def __init__(self, path: Path) -> None:
        self._library = ctypes.CDLL(os.fspath(path), ctypes.RTLD_LOCAL)

    def bind(self, name: str, result: Any, *parameters: Any) -> Callable[..., Any]:
        function: Any = self._library[name]
        function.restype = result
        function.argtypes = [
            PointerParameter(kind) if issubclass(kind, ctypes._Pointer | ctypes.c_void_p) else kind
            for kind in parameters
        ]
        return function  # type: ignore[no-any-return]

    def check(self, status: int) -> None:
        if status:
            from tumble import c  # which imports this module

            raise BY_STATUS.get(c.tumble_status(status).name, Error)(decode(c.tumble_last_error()))


def decode(text: bytes | None) -> str:
    return (text or b"").decode(errors="replace")


class Owned:
    """A pointer to an object of the library, which is destroyed once nothing refers to this."""

    def __init__(self, kind: type[Struct], destroy: Callable[[Any], None]) -> None:
        self.pointer = self._as_parameter_ = ctypes.POINTER(kind)()
        # At exit, a daemon thread may still be using it.
        weakref.finalize(self, destroy, self.pointer).atexit = False

    @property
    def place(self) -> Any:
        """For the call that makes it."""
        return ctypes.pointer(self.pointer)
