"""Checking arguments and turning them into the library's types. Each refusal names the argument."""

import ctypes
import enum
import functools
import operator
import os
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tumble._errors import InputError
from tumble._native import Struct, decode, dtype_of

PathLike: TypeAlias = str | os.PathLike[str]
Floats: TypeAlias = NDArray[np.float64]
Shape: TypeAlias = tuple[int | None, ...]  # None is any length
AnyStruct = TypeVar("AnyStruct", bound=Struct)


def numbers(name: str, value: Any) -> NDArray[Any]:
    try:
        only_lends = hasattr(value, "__dlpack__") and not hasattr(value, "__array__")
        given = np.from_dlpack(value) if only_lends else np.asarray(value)
        if given.dtype == object:
            given = np.asarray(given.tolist())
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        raise InputError(f"{name} cannot be read as an array on the host: {error}") from None
    if given.dtype.kind not in "biuf":
        raise InputError(f"{name} must hold real numbers, not {given.dtype if given.ndim else repr(value)}")
    if np.ma.is_masked(value):
        raise InputError(f"{name} has masked values")
    return given


def _refuse_first(name: str, given: NDArray[Any], is_bad: Any, rule: str) -> None:
    if is_bad.any():
        place = np.unravel_index(is_bad.argmax(), given.shape)
        raise InputError(f"{name}{[int(i) for i in place] or ''} must be {rule}, not {given[place]}")


def array(
    name: str, value: ArrayLike, shape: Shape, dtype: Any = np.float64, *, infinite: bool = False, spread: bool = False
) -> NDArray[Any]:
    """A contiguous array of that shape and type, with no NaN. With `spread`, one row may stand for all."""
    given = numbers(name, value)
    if given.shape == (0,) and shape and not shape[0]:
        given = given.reshape([length or 0 for length in shape])
    if spread and given.shape == shape[1:]:
        given = np.broadcast_to(given, (shape[0] or 0, *given.shape))
    if given.ndim != len(shape) or any(want not in (None, got) for want, got in zip(shape, given.shape, strict=True)):
        wanted = f"have the shape {str(shape).replace('None', 'n')}" if shape else "be one number"
        raise InputError(f"{name} must {wanted}, but its shape is {given.shape}")
    if dtype_of(dtype).kind == "f":
        with np.errstate(over="ignore"):
            taken = np.require(given, dtype, ("C", "A"))
        _refuse_first(
            name, given, np.isnan(taken) if infinite else ~np.isfinite(taken), "a number" if infinite else "finite"
        )
        return taken
    if given.dtype.kind == "b":
        raise InputError(f"{name} must hold whole numbers, not a mask")
    with np.errstate(invalid="ignore"):
        taken = np.require(given, dtype, ("C", "A"))
    limits = np.iinfo(dtype)
    _refuse_first(name, given, taken != given, f"a whole number from {limits.min} to {limits.max}")
    if given.dtype.kind == "f":
        _refuse_first(name, given, np.abs(given.astype(float)) > 2**53, "an integer, since a float so large is rounded")
    return taken


def optional(name: str, value: ArrayLike | None, shape: Shape, dtype: Any = np.float64, **rules: bool) -> Any:
    return None if value is None else array(name, value, shape, dtype, **rules)


def number(name: str, value: float, *, infinite: bool = False) -> float:
    return float(array(name, value, (), infinite=infinite))


def positive(name: str, value: float) -> float:
    given = number(name, value, infinite=True)
    if given <= 0:
        raise InputError(f"{name} must be above 0, not {given:g}")
    return given


def whole(name: str, value: Any, least: int = 0, most: int = 2**63 - 1) -> int:
    """Takes 1e6 too."""
    try:
        taken = int(value) if isinstance(value, float) and value.is_integer() else operator.index(value)
    except TypeError:
        raise InputError(f"{name} must be a whole number, not {value!r}") from None
    if not least <= taken <= most:
        raise InputError(f"{name} must be from {least} to {most}, not {taken}")
    return taken


def text(name: str, value: str | bytes) -> bytes:
    if not isinstance(value, str | bytes):
        raise InputError(f"{name} must be text, not {value!r}")
    try:
        encoded = value.encode(errors="surrogateescape") if isinstance(value, str) else value
    except UnicodeError as error:
        raise InputError(f"{name} is not valid text: {error}") from None
    if b"\0" in encoded:
        raise InputError(f"{name} holds a null character")
    return encoded


def file_name(name: str, value: PathLike) -> bytes:
    try:
        return text(name, os.fsencode(value))
    except (TypeError, UnicodeError):
        raise InputError(f"{name} must be a path, not {value!r}") from None


def texts(name: str, values: Sequence[Any], encode: Callable[[str, Any], bytes] = text) -> Any:
    """A C array that ends with NULL."""
    if isinstance(values, str | os.PathLike):
        raise InputError(f"{name} must be a list, not {values!r}")
    return (ctypes.c_char_p * (len(values) + 1))(*(encode(name, value) for value in values))


@functools.cache
def words_of(kind: type[enum.IntEnum]) -> dict[str, int]:
    """The members of an enum as scenes spell them: TUMBLE_MODEL_COLD_SPHERE is "cold_sphere"."""
    start = os.path.commonprefix(list(kind.__members__)).rindex("_") + 1
    return {member.name[start:].lower(): member.value for member in kind}


def choice(name: str, value: str, kind: type[enum.IntEnum]) -> int:
    words = words_of(kind)
    if not isinstance(value, str) or value not in words:
        raise InputError(f"{name} must be one of {', '.join(words)}, not {value!r}")
    return words[value]


def word_for(value: int, kind: type[enum.IntEnum]) -> str:
    return next(word for word, meant in words_of(kind).items() if meant == value)


def _for_field(name: str, value: Any, kind: Any) -> Any:
    if kind is ctypes.c_char_p:
        return text(name, value)
    if kind is ctypes.c_double:
        return number(name, value, infinite=True)
    if kind is ctypes.c_bool:
        return bool(whole(name, int(value) if isinstance(value, np.bool_) else value, 0, 1))
    if issubclass(kind, ctypes.Array) and kind._type_ is ctypes.c_double:
        return array(name, value, (kind._length_,), infinite=True)
    if issubclass(kind, ctypes._SimpleCData) and kind is not ctypes.c_void_p:
        limits = np.iinfo(dtype_of(kind))
        return whole(name, value, limits.min, limits.max)
    return value


def define(struct: AnyStruct, **values: Any) -> AnyStruct:
    """Sets the fields whose values are not None, from arguments of the same names. The library judges infinities."""
    for name, value in values.items():
        if value is not None:
            setattr(struct, name, _for_field(name, value, struct.field_types()[name]))
    return struct


def blank(kind: type[AnyStruct]) -> AnyStruct:
    """A struct for the library to fill."""
    return kind(size=ctypes.sizeof(kind))


def fields_of(struct: Struct) -> SimpleNamespace:
    """A struct that the library has filled, as Python values."""

    def plain(value: Any) -> Any:
        if isinstance(value, bytes):
            return decode(value)
        return frozen(np.array(value)) if isinstance(value, ctypes.Array) else value

    return SimpleNamespace(**{name: plain(getattr(struct, name)) for name in struct.field_types() if name != "size"})


def frozen(copy: NDArray[Any]) -> NDArray[Any]:
    """So that writing to a copy of the world's state, which would change nothing, is an error."""
    copy.flags.writeable = False
    return copy


def copy_of(pointer: Any, *shape: int) -> NDArray[Any]:
    """What one of the library's pointers points to."""
    copy = np.empty(shape, dtype_of(pointer._type_))
    ctypes.memmove(copy.ctypes.data, pointer, copy.nbytes)
    return copy
