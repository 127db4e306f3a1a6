"""Files that Tumble writes, proved with other people's readers."""

import csv

import h5py
import numpy as np
import pynbody
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOHDF import vtkHDFReader

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")  # pynbody, about units

COUNT = 200
FAMILIES = {0: "gas", 1: "dm", 4: "star"}
VECTORS = {"position": ("x", "y", "z"), "velocity": ("vx", "vy", "vz")}


@pytest.fixture
def bodies(tmp_path):
    """Gas, dark and star particles in mixed order, by column, and also in in.csv."""
    random = np.random.default_rng(1)
    columns = {name: random.normal(size=COUNT) for names in VECTORS.values() for name in names}
    columns |= {name: random.uniform(0.1, 1, COUNT) for name in ("mass", "softening", "metals", "formation_time")}
    columns |= {name: random.uniform(1, 9, COUNT) for name in ("density", "temperature", "internal_energy")}
    columns["potential"] = -random.uniform(size=COUNT)
    columns["type"] = random.choice(list(FAMILIES), COUNT)
    columns["source_id"] = random.permutation(COUNT) + 1000
    columns["mass"][columns["type"] == 1] = 0.375  # so that Gadget has it in its header
    with open(tmp_path / "in.csv", "w", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return columns | {vector: np.column_stack([columns[name] for name in names]) for vector, names in VECTORS.items()}


def compare(snapshot, bodies, tolerance, extras):
    """`extras` maps a type to pynbody's names for further columns."""
    assert len(snapshot) == COUNT
    for number, family in FAMILIES.items():
        found = snapshot[pynbody.family.get_family(family)]
        names = {"pos": "position", "vel": "velocity", "mass": "mass", "iord": "source_id"} | extras.get(number, {})
        for theirs, ours in names.items():
            assert_allclose(np.asarray(found[theirs]), bodies[ours][bodies["type"] == number], rtol=tolerance)


@pytest.mark.parametrize("layout", ["tipsy", "tipsy-double"])
def test_pynbody_reads_tipsy(tumble, tmp_path, bodies, layout):
    tumble("convert", "in.csv", "out.tipsy", "--format", layout)
    if layout == "tipsy-double":
        (tmp_path / "run.param").write_text("achOutName = out\nbDoublePos = 1\nbDoubleVel = 1\n")
    common = {"eps": "softening", "phi": "potential"}
    extras = {
        0: common | {"rho": "density", "temp": "temperature", "metals": "metals"},
        1: common,
        4: common | {"metals": "metals", "tform": "formation_time"},
    }
    compare(pynbody.load(tmp_path / "out.tipsy"), bodies, 1e-7, extras)


@pytest.mark.parametrize("layout", ["gadget", "gadget-double", "gadget2", "gadget2-double"])
def test_pynbody_reads_gadget(tumble, tmp_path, bodies, layout):
    tumble("convert", "in.csv", "out.gadget", "--format", layout)
    extras = {0: {"u": "internal_energy"}}
    if layout.startswith("gadget2"):
        extras = {0: extras[0] | {"rho": "density"}, 1: {"pot": "potential"}, 4: {"age": "formation_time"}}
    compare(pynbody.load(tmp_path / "out.gadget"), bodies, 1e-7, extras)


def test_pynbody_reads_gadget_hdf5(tumble, tmp_path, bodies):
    tumble("convert", "in.csv", "out.hdf5")
    extras = {0: {"u": "internal_energy", "rho": "density"}, 1: {"phi": "potential"}, 4: {"metals": "metals"}}
    compare(pynbody.load(tmp_path / "out.hdf5"), bodies, 0, extras)
    with h5py.File(tmp_path / "out.hdf5") as file:
        assert_array_equal(file["Header"].attrs["MassTable"], [0, 0.375, 0, 0, 0, 0])
        assert file["PartType0/Coordinates"].fletcher32


def read_with_vtk(path):
    reader = vtkHDFReader()
    reader.SetFileName(str(path))
    reader.Update()
    return reader.GetOutput()


def test_vtk_reads_vtkhdf(tumble, tmp_path, bodies, capfd):
    tumble("convert", "in.csv", "out.vtkhdf")
    grid = read_with_vtk(tmp_path / "out.vtkhdf")
    assert capfd.readouterr().err == ""
    assert_array_equal(vtk_to_numpy(grid.GetPoints().GetData()), bodies["position"])
    for name in ("velocity", "mass", "type", "source_id", "density"):
        assert_array_equal(vtk_to_numpy(grid.GetPointData().GetArray(name)), bodies[name])
    assert grid.GetNumberOfCells() == COUNT
    last = grid.GetCell(COUNT - 1)
    assert (last.GetClassName(), last.GetPointId(0)) == ("vtkVertex", COUNT - 1)


def test_vtk_reads_the_time_and_an_empty_snapshot(tumble, tmp_path, capfd):
    (tmp_path / "none.ascii").write_text("0 0 0\n3\n2.5\n")
    tumble("convert", "none.ascii", "out.vtkhdf")
    grid = read_with_vtk(tmp_path / "out.vtkhdf")
    assert capfd.readouterr().err == ""
    assert grid.GetNumberOfPoints() == 0
    assert grid.GetFieldData().GetArray("TimeValue").GetValue(0) == 2.5


def test_csv_has_the_documented_columns_and_keeps_names_as_text(tumble, tmp_path):
    names = ["=SUM(A1)", 'a, "b"', "-x", "étoile"]
    with open(tmp_path / "in.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("group", "x", "y", "z"), *((name, 0.1, 1 / 3, 1e300) for name in names)])
    tumble("convert", "in.csv", "out.csv")
    with open(tmp_path / "out.csv", newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    assert ",".join(header) == "id,group,x,y,z,vx,vy,vz,mass,radius,wx,wy,wz,qw,qx,qy,qz"
    assert [row[1] for row in rows] == ["'=SUM(A1)", 'a, "b"', "'-x", "étoile"]
    assert [float(field) for field in rows[3][2:]] == [0.1, 1 / 3, 1e300] + [0] * 8 + [1, 0, 0, 0]


def test_the_gadget_example_survives_every_format_that_can_hold_it(tumble, tmp_path, shared):
    original = shared("data/snapshots/lcdm_gas_littleendian.dat")
    tumble("convert", original, "a.vtkhdf")
    tumble("convert", "a.vtkhdf", "b.hdf5")
    tumble("convert", "b.hdf5", "c.gadget2")
    tumble("convert", "c.gadget2", "d.gadget")
    before, after = original.read_bytes(), (tmp_path / "d.gadget").read_bytes()
    assert after[:124] + after[132:] == before[:124] + before[132:]  # its cooling flag and file count are junk


def test_bonsai_files_are_written_back_as_they_came(tumble, tmp_path, shared):
    original = shared("data/snapshots/galaxy_20K.bin")
    tumble("convert", original, "a.csv")
    tumble("convert", "a.csv", "b.bin", "--format", "tipsy-bonsai")
    before, after = original.read_bytes(), (tmp_path / "b.bin").read_bytes()
    assert after[:28] + after[32:] == before[:28] + before[32:]  # the padding is junk
