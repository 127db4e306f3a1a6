"""Reading snapshot files."""

import ctypes
import dataclasses
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tumble import c
from tumble._arguments import Floats, PathLike, copy_of, fields_of, file_name, text
from tumble._native import Owned, decode

# The fields of a chunk, with the bit that says that a file has each, and the shape of a row.
COLUMNS: dict[str, tuple[int, tuple[int, ...]]] = {
    "ids": (c.TUMBLE_COLUMN_ID, ()),
    "groups": (c.TUMBLE_COLUMN_GROUP, ()),
    "types": (c.TUMBLE_COLUMN_TYPE, ()),
    "source_ids": (c.TUMBLE_COLUMN_SOURCE_ID, ()),
    "positions": (c.TUMBLE_COLUMN_POSITION, (3,)),
    "velocities": (c.TUMBLE_COLUMN_VELOCITY, (3,)),
    "masses": (c.TUMBLE_COLUMN_MASS, ()),
    "softenings": (c.TUMBLE_COLUMN_SOFTENING, ()),
    "radii": (c.TUMBLE_COLUMN_RADIUS, ()),
    "spins": (c.TUMBLE_COLUMN_SPIN, (3,)),
    "orientations": (c.TUMBLE_COLUMN_ORIENTATION, (4,)),
    "accelerations": (c.TUMBLE_COLUMN_ACCELERATION, (3,)),
    "potentials": (c.TUMBLE_COLUMN_POTENTIAL, ()),
}


@dataclasses.dataclass(frozen=True, kw_only=True, eq=False)
class Snapshot:
    """A file's contents, in its order and under the names that `World` gives them. What the file lacks is None."""

    format: str
    count: int
    time: float
    positions: Floats
    ids: NDArray[np.uint64] | None = None
    groups: NDArray[np.object_] | None = None
    types: NDArray[np.uint32] | None = None
    source_ids: NDArray[np.uint64] | None = None
    velocities: Floats | None = None
    masses: Floats | None = None
    softenings: Floats | None = None
    radii: Floats | None = None
    spins: Floats | None = None
    orientations: Floats | None = None
    accelerations: Floats | None = None
    potentials: Floats | None = None
    extras: dict[str, Floats]  # further columns, such as "density"
    header: SimpleNamespace  # Gadget's and LAMMPS's: redshift, box_size, step, box_min and so on


def _header(described: c.tumble_snapshot_def) -> SimpleNamespace:
    fields = vars(fields_of(described))
    return SimpleNamespace(**{name: fields[name] for name in list(fields)[list(fields).index("redshift") :]})


def read(path: PathLike, format: str | None = None) -> Snapshot:
    """Reads a VTKHDF, CSV, Tipsy, Gadget, Gadget HDF5 or LAMMPS file. By default its content tells the format."""
    asked = ctypes.c_int(c.TUMBLE_FORMAT_AUTO)
    if format is not None:
        c.tumble_format_from_name(text("format", format), asked)
    reader, described = Owned(c.tumble_reader, c.tumble_reader_close), c.tumble_default_snapshot()
    c.tumble_reader_open(file_name("path", path), asked.value, reader.place)
    c.tumble_reader_describe(reader, described)

    chunk, count, done = c.tumble_default_chunk(), described.count, 0
    columns: dict[str, Any] = {
        name: np.empty((count, *row), chunk.field_types()[name]._type_)
        for name, (bit, row) in COLUMNS.items()
        if described.columns & bit
    }
    extras = [np.empty(count) for _ in range(described.extra_count)]
    while True:
        c.tumble_reader_next(reader, chunk)
        if not chunk.count:
            break
        rows = slice(done, done + chunk.count)
        for name, column in columns.items():
            column[rows] = copy_of(getattr(chunk, name), chunk.count, *column.shape[1:])
        for index, extra in enumerate(extras):
            extra[rows] = copy_of(chunk.extras[index], chunk.count)
        done = rows.stop

    if "groups" in columns:
        names = [decode(name) for name in described.group_names[: described.group_count]]
        columns["groups"] = np.array(names, object)[columns["groups"]]
    return Snapshot(
        format=decode(c.tumble_format_name(described.format)),
        count=count,
        time=described.time,
        extras={decode(described.extra_names[index]): extra for index, extra in enumerate(extras)},
        header=_header(described),
        **columns,
    )
