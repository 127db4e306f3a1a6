"""Files from other writers: pynbody, VTK, h5py, and NumPy following each format's description."""

import itertools
import struct

import h5py
import numpy as np
import pynbody
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkPolyData, vtkUnstructuredGrid
from vtkmodules.vtkIOHDF import vtkHDFWriter

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")  # pynbody, about units

GAS, DARK, STAR = slice(0, 5), slice(5, 12), slice(12, 20)
TYPES = np.repeat([0, 1, 4], [5, 7, 8])
RANDOM = np.random.default_rng(2)
POSITIONS, VELOCITIES = RANDOM.normal(size=(2, 20, 3))
MASSES, SOFTENINGS, DENSITIES, METALS = RANDOM.uniform(0.1, 1, (4, 20))
MASSES[DARK] = 0.5
IDS = RANDOM.permutation(20) + 100


@pytest.fixture
def read(tumble, tmp_path):
    """Gives a file's columns as Tumble reads them, having checked those that every test writes."""

    def read_columns(name, order=slice(None)):
        tumble("convert", name, "read.csv", "--overwrite")
        found = np.genfromtxt(tmp_path / "read.csv", delimiter=",", names=True, dtype=None, encoding="utf-8")
        assert_allclose(np.column_stack([found[axis] for axis in "xyz"]), POSITIONS[order], rtol=1e-7)
        assert_allclose(np.column_stack([found["v" + axis] for axis in "xyz"]), VELOCITIES[order], rtol=1e-7)
        assert_allclose(found["mass"], MASSES[order], rtol=1e-7)
        return found

    return read_columns


def tipsy_bytes(order="<", padding=b"junk", position="f4", velocity="f4", last=-METALS, last_type="f4"):
    data = struct.pack(order + "d5i", 1.25, 20, 3, 5, 7, 8) + padding
    tails = (DENSITIES, 2 * DENSITIES, SOFTENINGS, METALS), (SOFTENINGS,), (METALS, 3 * METALS, SOFTENINGS)
    for family, tail in zip((GAS, DARK, STAR), tails, strict=True):
        fields = [(MASSES, "f4"), (POSITIONS, position), (VELOCITIES, velocity), *((part, "f4") for part in tail)]
        for row in range(20)[family]:
            data += b"".join(np.array(part[row], order + kind).tobytes() for part, kind in [*fields, (last, last_type)])
    return data


def check_tipsy_fields(found):
    assert_array_equal(found["type"], TYPES)
    assert_allclose(found["softening"], SOFTENINGS, rtol=1e-7)
    assert_allclose(found["temperature"][GAS], 2 * DENSITIES[GAS], rtol=1e-7)
    assert_allclose(found["metals"], np.where(TYPES == 1, 0, METALS), rtol=1e-7)
    assert_allclose(found["formation_time"][STAR], 3 * METALS[STAR], rtol=1e-7)
    assert_allclose(found["potential"], -METALS, rtol=1e-7)


@pytest.mark.parametrize("layout", list(itertools.product("<>", [b"junk", b""], ["f4", "f8"], ["f4", "f8"])))
def test_every_binary_tipsy_layout(tumble, tmp_path, read, layout):
    (tmp_path / "in").write_bytes(tipsy_bytes(*layout))
    check_tipsy_fields(read("in"))
    assert tumble.json("info", "in")["time"] == 1.25


def test_ascii_tipsy(tmp_path, read):
    lists = [MASSES, *POSITIONS.T, *VELOCITIES.T, SOFTENINGS[DARK], SOFTENINGS[STAR], DENSITIES[GAS]]
    lists += [2 * DENSITIES[GAS], SOFTENINGS[GAS], METALS[GAS], METALS[STAR], 3 * METALS[STAR], -METALS]
    np.savetxt(tmp_path / "in", np.concatenate(lists), header="20 5 8\n3\n1.25", comments="")
    check_tipsy_fields(read("in"))


def test_bonsai_ids(tmp_path, read):
    (tmp_path / "in").write_bytes(tipsy_bytes(last=IDS, last_type="i4"))
    found = read("in")
    assert_array_equal(found["source_id"], IDS)
    assert "potential" not in found.dtype.names


def test_wide_bonsai_ids(tmp_path, read):
    records = np.zeros(20, [("mass", "<f4"), ("motion", "<f4", 6), ("id", "<u8")])
    records["mass"], records["motion"], records["id"] = MASSES, np.hstack([POSITIONS, VELOCITIES]), IDS + 3 * 10**18
    (tmp_path / "in").write_bytes(struct.pack("<d6i", 0, 20, 3, 0, 20, 0, 2) + records.tobytes())
    assert_array_equal(read("in")["source_id"], IDS + 3 * 10**18)


@pytest.mark.parametrize("kind", ["text", ">i4", "<i8"])
def test_tipsy_ids_beside_the_file(tumble, tmp_path, read, kind):
    (tmp_path / "in").write_bytes(tipsy_bytes())
    if kind == "text":
        ids = "\n".join(map(str, [20, *IDS])).encode()
    else:
        ids = struct.pack(kind[0] + "i", 20) + IDS.astype(kind).tobytes()
    (tmp_path / "in.iord").write_bytes(ids)
    assert_array_equal(read("in")["source_id"], IDS)
    (tmp_path / "in.iord").write_bytes(ids[:-9])
    assert "in.iord" in tumble("info", "in", status=2).stderr


@pytest.mark.parametrize("kind", [pynbody.snapshot.tipsy.TipsySnap, pynbody.snapshot.gadget.GadgetSnap])
def test_files_written_by_pynbody(tmp_path, read, kind):
    made = pynbody.new(gas=5, dm=7, star=8, order="gas,dm,star")
    for name, values in {"pos": POSITIONS, "vel": VELOCITIES, "mass": MASSES, "eps": SOFTENINGS}.items():
        made[name] = values
    made["iord"] = IDS.astype(np.int32)
    made.properties.update(
        time=1.0, a=1.0, z=0.0, h=0.7, omegaM0=0.3, omegaL0=0.7, boxsize=pynbody.units.Unit("10 kpc")
    )
    made["pos"].units = "kpc"
    made.write(fmt=kind, filename=str(tmp_path / "in"))
    found = read("in")
    assert_array_equal(found["source_id"], IDS)
    assert_array_equal(found["type"] == 0, TYPES == 0)


def gadget_bytes(order="<", labelled=False, real="f4", integer="u4", rows=slice(None), files=1, last=None, entropy=0):
    types = TYPES[rows]
    counts, totals = np.bincount(types, minlength=6), np.bincount(TYPES, minlength=6)
    masses = [0, 0.5, 0, 0, 0, 0]
    header = struct.pack(order + "6i8d2i6I2i4d", *counts, *masses, 0.25, 3, 0, 0, *totals, 0, files, 50, 0.3, 0.7, 0.68)
    blocks = {
        "HEAD": np.frombuffer(header.ljust(192, b"\0") + struct.pack(order + "i60x", entropy), "u1"),
        "POS ": POSITIONS[rows].astype(order + real),
        "VEL ": VELOCITIES[rows].astype(order + real),
        "ID  ": (IDS[rows] + (2**40 if integer == "u8" else 0)).astype(order + integer),
        "MASS": MASSES[rows][types != 1].astype(order + real),
        "U   ": METALS[rows][types == 0].astype(order + real),
        "XTRA": np.zeros(3 if labelled else 0),
        "RHO ": DENSITIES[rows][types == 0].astype(order + real),
    } | {label: values[rows].astype(order + real) for label, values in (last or {"POT ": -METALS}).items()}
    data = b""
    for label, block in blocks.items():
        if block.size and labelled:
            data += struct.pack(order + "i4sii", 8, label.encode(), block.nbytes + 8, 8)
        if block.size:
            data += struct.pack(order + "i", block.nbytes) + block.tobytes() + struct.pack(order + "i", block.nbytes)
    return data


@pytest.mark.parametrize("layout", list(itertools.product("<>", [False, True], ["f4", "f8"], ["u4", "u8"])))
def test_every_binary_gadget_layout(tumble, tmp_path, read, layout):
    (tmp_path / "in").write_bytes(gadget_bytes(*layout))
    found = read("in")
    assert_array_equal(found["type"], TYPES)
    assert_array_equal(found["source_id"], IDS + (2**40 if layout[3] == "u8" else 0))
    assert_allclose(found["internal_energy"][GAS], METALS[GAS], rtol=1e-7)
    assert_allclose(found["density"][GAS], DENSITIES[GAS], rtol=1e-7)
    assert_allclose(found["potential"], -METALS, rtol=1e-7)

    tumble("convert", "in", "out.hdf5")
    expected = {"Time": 0.25, "Redshift": 3, "BoxSize": 50, "Omega0": 0.3, "OmegaLambda": 0.7, "HubbleParam": 0.68}
    with h5py.File(tmp_path / "out.hdf5") as file:
        assert {name: file["Header"].attrs[name] for name in expected} == expected


STEPS = 0.3 / 2.0 ** RANDOM.integers(4, 9, 20)  # Gadget halves the length of its run


@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize(
    "last",
    [{"POT ": STEPS}, {"POT ": METALS, "TSTP": STEPS}, {"POT ": -STEPS, "ACCE": VELOCITIES, "TSTP": STEPS}],
    ids="".join,
)
def test_gadget_time_steps_and_potentials_keep_their_places(tumble, tmp_path, read, labelled, last):
    (tmp_path / "in").write_bytes(gadget_bytes(labelled=labelled, last=last))
    found = read("in")
    for label, name in {"POT ": "potential", "TSTP": "TimeStep"}.items():
        assert (name in found.dtype.names) == (label in last)
        if label in last:
            assert_allclose(found[name], last[label], rtol=1e-7)
    if "TSTP" in last:
        tumble("convert", "in", "out.gadget")
        assert_array_equal(read("out.gadget")["TimeStep"], found["TimeStep"])


def test_gadget_entropy_is_not_taken_for_energy(tumble, tmp_path, read):
    """The header's flag_entropy_instead_u is at byte 192. CSV has no flags, so the column's name must restore it."""
    (tmp_path / "in").write_bytes(gadget_bytes(entropy=1))
    found = read("in")
    assert "internal_energy" not in found.dtype.names
    assert_allclose(found["entropic_function"][GAS], METALS[GAS], rtol=1e-7)
    for name in ("out.gadget", "out.hdf5"):
        tumble("convert", "read.csv", name)
        assert_array_equal(read(name)["entropic_function"], found["entropic_function"])
    assert struct.unpack_from("<i", (tmp_path / "out.gadget").read_bytes(), 4 + 192) == (1,)
    with h5py.File(tmp_path / "out.hdf5") as file:
        assert file["Header"].attrs["Flag_Entropy_ICs"] == 1
        assert_allclose(file["PartType0/InternalEnergy"], METALS[GAS], rtol=1e-7)


def write_gadget_hdf5(path, rows=slice(None), files=1):
    with h5py.File(path, "w") as file:
        file.create_group("Header").attrs.update(
            NumPart_ThisFile=np.bincount(TYPES[rows], minlength=6),
            NumPart_Total=np.bincount(TYPES, minlength=6),
            MassTable=[0, 0.5, 0, 0, 0, 0],
            Time=[0.25],
            BoxSize=[50, 50, 50],
            NumFilesPerSnapshot=files,
        )
        columns = {"Coordinates": POSITIONS, "Velocities": VELOCITIES.astype(">f4"), "ParticleIDs": IDS}
        for number in set(TYPES[rows]):
            own = {} if number == 1 else {"Masses": MASSES, "Abundances": np.column_stack([METALS, DENSITIES])}
            for name, values in (columns | own).items():
                file.create_dataset(f"PartType{number}/{name}", data=values[rows][TYPES[rows] == number], compression=4)


def test_gadget_hdf5_and_its_unknown_datasets(tumble, tmp_path, read):
    write_gadget_hdf5(tmp_path / "in")
    assert_array_equal(read("in")["source_id"], IDS)
    tumble("convert", "read.csv", "out.hdf5")
    with h5py.File(tmp_path / "out.hdf5") as file:
        assert_array_equal(file["PartType4/Abundances"], np.column_stack([METALS, DENSITIES])[STAR])
        assert "Abundances" not in file["PartType1"]


@pytest.mark.parametrize("ending", ["", ".hdf5"])
def test_a_set_of_gadget_files_is_read_whole(tumble, tmp_path, read, ending):
    parts = [np.arange(0, 20, 2), np.arange(0), np.arange(1, 20, 2)]
    paths = [tmp_path / f"snap_007.{number}{ending}" for number in range(3)]
    for path, rows in zip(paths, parts, strict=True):
        if ending:
            write_gadget_hdf5(path, rows, files=3)
        else:
            path.write_bytes(gadget_bytes(rows=rows, files=3))
    order = np.concatenate(parts)
    for name in ("snap_007", paths[0], paths[2]):
        assert_array_equal(read(name, order)["source_id"], IDS[order])

    paths[1].write_bytes(paths[0].read_bytes())
    assert "the set is inconsistent" in tumble("info", paths[0], status=2).stderr
    paths[2].rename(tmp_path / "alone")
    assert f"{paths[2].name}: No such file" in tumble("info", paths[0], status=2).stderr
    assert "one of 3 files" in tumble("info", "alone", status=2).stderr


@pytest.mark.parametrize(
    ("dataset", "replacement", "words"),
    [
        ("PartType1/Coordinates", None, "lacks /PartType1/Coordinates"),
        ("PartType4/Masses", None, "type 4 has no masses"),
        ("PartType1/Velocities", {"data": VELOCITIES[:6]}, "claims 7 particles, but /PartType1/Velocities has 6"),
        ("PartType1/Coordinates", {"data": POSITIONS[DARK, :2]}, "2 values a particle, not 3"),
        ("PartType1/Coordinates", {"shape": (10**12, 3), "dtype": "f8", "chunks": True}, "more than the file holds"),
        ("PartType1/ParticleIDs", {"data": -IDS[DARK]}, "negative"),
        ("PartType4/Masses", {"data": -MASSES[STAR]}, "particle 12 (counting from 0): the mass is negative"),
    ],
)
def test_inconsistent_gadget_hdf5_is_refused(tumble, tmp_path, dataset, replacement, words):
    write_gadget_hdf5(tmp_path / "in.hdf5")
    with h5py.File(tmp_path / "in.hdf5", "r+") as file:
        del file[dataset]
        if replacement:
            file.create_dataset(dataset, **replacement)
    (message,) = tumble("info", "in.hdf5", status=2).stderr.splitlines()
    assert message.startswith("tumble: in.hdf5: ") and words in message


@pytest.mark.parametrize("kind", [vtkPolyData, vtkUnstructuredGrid])
def test_files_written_by_vtk(tmp_path, read, kind):
    data, points = kind(), vtkPoints()
    points.SetData(numpy_to_vtk(POSITIONS))
    data.SetPoints(points)
    data.AllocateEstimate(20, 1)
    for point in range(20):
        data.InsertNextCell(1, 1, [point])
    for name, values in {"Velocity": VELOCITIES, "mass": MASSES, "pressure": METALS}.items():
        array = numpy_to_vtk(values)
        array.SetName(name)
        data.GetPointData().AddArray(array)
    writer = vtkHDFWriter()
    writer.SetFileName(str(tmp_path / "in.vtkhdf"))
    writer.SetInputData(data)
    writer.Write()
    assert_array_equal(read("in.vtkhdf")["pressure"], METALS)
