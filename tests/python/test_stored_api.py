"""Programs built against an earlier release still link, and find its fields and values where they were.

Run this file to add today's API to the list. Nothing is ever taken off it.
"""

import ctypes
import enum

import pytest
from conftest import ROOT

c = pytest.importorskip("tumble.c", reason="`make test` installs the package")
native = pytest.importorskip("tumble._native")
STORED = ROOT / "tests/stored/api.txt"


def name_of(kind):
    kind = kind.kind if isinstance(kind, native.PointerParameter) else kind
    return "void" if kind is None else kind.__name__.replace("LP_", "*").removeprefix("c_")


def describe_api():
    for name, thing in vars(c).items():
        if name.startswith("_tumble_"):
            yield f"{name[1:]}({', '.join(map(name_of, thing.argtypes))}) {name_of(thing.restype)}"
        elif isinstance(thing, enum.EnumMeta):
            yield from (f"{member} {value.value}" for member, value in thing.__members__.items())
        elif isinstance(thing, type) and issubclass(thing, ctypes.Structure):
            for field, kind in getattr(thing, "_fields_", []):
                yield f"{name}.{field} {name_of(kind)} at {getattr(thing, field).offset}"


def test_nothing_that_was_released_has_gone_or_moved():
    stored = set(STORED.read_text().splitlines())
    assert "tumble_step(*tumble_world, ulong) int" in stored
    assert sorted(stored - set(describe_api())) == []


def test_the_list_has_all_of_todays():
    assert sorted(set(describe_api()) - set(STORED.read_text().splitlines())) == [], f"run {__file__}"


if __name__ == "__main__":
    STORED.write_text("".join(f"{line}\n" for line in sorted({*STORED.read_text().splitlines(), *describe_api()})))
