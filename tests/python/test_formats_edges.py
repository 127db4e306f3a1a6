"""What the formats allow but few files use, files as other programs save them, and the readers' limits."""

from pathlib import Path

import h5py
import numpy as np
import pytest
from runs import column

SEEDS = Path(__file__).parents[1] / "formats/seeds"
NAMES = ("atoms.data", "frames.dump", "pyramid.obj", "corner.stl", "pyramid.ply", "corner.dae", "arm.urdf", "path.csv")
DATA, DUMP, OBJ, STL, PLY, DAE, URDF, PATH = ((SEEDS / name).read_text() for name in NAMES)
SCENE = "time: {step: 1, steps: 1}\nbodies:\n  - {name: a, shape: {sphere: 1}, mass: 1}\n"


def columns(tumble, name, *names):
    tumble("convert", name, "read.csv", "--overwrite")
    return [column(tumble.folder / "read.csv", each) for each in names]


def test_lammps_types_may_be_labels_and_columns_may_be_named(tumble, tmp_path):
    text = DATA.replace("Atoms # sphere\n", "Atom Type Labels\n\n2 fines\n1 rock\n\nAtoms\nid type d rho x y z")
    (tmp_path / "in").write_text(text.replace("7 1 2.5", "7 rock 2.5").replace("2 2 0 5", "2 fines 0 5"))
    assert columns(tumble, "in", "type", "radius") == [[1, 2, 1], [1.25, 0, 0.5]]


def test_lammps_bounds_that_are_left_out_are_a_half(tumble, tmp_path):
    (tmp_path / "in").write_text(DATA.replace("0 8 zlo zhi\n", ""))
    tumble("convert", "in", "out.dump")
    assert "\n0 4.5\n-1 5\n-0.5 0.5\n" in (tmp_path / "out.dump").read_text()


def test_a_general_triclinic_dump_is_unscaled(tumble, tmp_path):
    edges, origin = np.array([[4, 0.5, 1], [-1, 3, 2], [0.25, -2, 5]]), np.array([1, 2, 3])
    box = "".join(f"{a} {b} {c} {start}\n" for (a, b, c), start in zip(edges, origin, strict=True))
    tilted = "xy xz yz pp pp ff\n0 4 0.5\n0 4 -0.25\n0 4 0.75\n"
    (tmp_path / "in").write_text(DUMP.replace(tilted, f"abc origin pp pp ff\n{box}"))
    expected = origin + np.array([[0.1, 0.2, 0.3], [0.3, 0.2, 0.1]]) @ edges
    assert np.transpose(columns(tumble, "in", *"xyz")) == pytest.approx(expected, abs=1e-14)


def test_a_word_for_no_value_keeps_its_column(tumble, tmp_path):
    (tmp_path / "in.csv").write_text("x,y,z,heat\n0,0,0,NA\n1,0,0,2.5\n2,0,0,n/a\n3,0,0,NULL\n")
    assert columns(tumble, "in.csv", "heat")[0] == pytest.approx([np.nan, 2.5, np.nan, np.nan], nan_ok=True)


def test_a_virtual_snapshot_needs_all_its_parts(tumble, tmp_path):
    (tmp_path / "set").mkdir()
    for name, parts in (("whole", 2), ("half", 1)):
        layout = h5py.VirtualLayout((2, 3), "f8")
        for part in range(parts):
            with h5py.File(tmp_path / f"set/part{part}.h5", "w") as file:
                file["at"] = np.full((1, 3), part + 1.0)
            layout[part : part + 1] = h5py.VirtualSource(f"part{part}.h5", "at", (1, 3))
        with h5py.File(tmp_path / f"set/{name}.hdf5", "w") as file:
            file.create_group("Header").attrs.update(NumPart_ThisFile=[0, 2], MassTable=[0, 1.0])
            file.create_group("PartType1").create_virtual_dataset("Coordinates", layout)
    assert columns(tumble, "set/whole.hdf5", "x") == [[1, 2]]
    assert "claims 2 rows, more than the file holds" in tumble("info", "set/half.hdf5", status=2).stderr
    (tmp_path / "set/part1.h5").unlink()
    assert "lies in part1.h5, which cannot be found" in tumble("info", "set/whole.hdf5", status=2).stderr


def test_a_later_major_version_of_vtkhdf_is_refused(tumble, tmp_path):
    tumble("convert", SEEDS / "table.csv", "in.vtkhdf")
    with h5py.File(tmp_path / "in.vtkhdf", "r+") as file:
        file["VTKHDF"].attrs["Version"] = [3, 0]
    assert "it is VTKHDF 3.0" in tumble("info", "in.vtkhdf", status=2).stderr


def test_a_negative_effort_or_velocity_sets_no_cap(tumble, tmp_path):
    (tmp_path / "pyramid.obj").write_text(OBJ)
    (tmp_path / "in.urdf").write_text(URDF.replace('effort="20" velocity="3"', 'effort="-1" velocity="-1"'))
    turn = tumble.json("info", "in.urdf")["joints"][0]
    assert (turn["name"], turn["max_effort"], turn["max_speed"]) == ("turn", None, None)


PYRAMID_AREA = 0.25 + 0.3125**0.5
MESHES = {
    "continued.obj": (OBJ.replace("f 3 4 5", "f 3 \\\n4 5").replace("v 0 0.5 0", "v 0 \\\n0.5 0"), PYRAMID_AREA),
    "junk_textures.obj": (OBJ.replace("vt 0 0", "vt").replace("vn 0 0 -1", "vn -1.#IND"), PYRAMID_AREA),
    "bare_points.obj": (OBJ.replace(" 0.", " ."), PYRAMID_AREA),
    "bare_points.ply": (PLY.replace(" 0.", " .").replace("\n0.", "\n."), PYRAMID_AREA),
    "comment.ply": (PLY.replace("comment A", "comment once in format binary_big_endian. A"), PYRAMID_AREA),
    "junk_normal.stl": (STL.replace("normal 0 0 -1", "normal -1.#IND00 -1.#IND00 nan"), 2.25),
    "named.stl": (STL.replace("solid corner", "solid a vertex and its facet"), 2.25),
    "one_line.stl": (STL.replace("\n", " "), 2.25),
}


@pytest.mark.parametrize("name", MESHES)
def test_a_mesh_is_read(tumble, tmp_path, name):
    text, area = MESHES[name]
    (tmp_path / name).write_text(text)
    assert tumble.json("info", name)["area"] == pytest.approx(area)


def test_a_scene_s_choices_and_flags_may_be_in_any_case(tumble, tmp_path):
    (tmp_path / "in.yaml").write_text(SCENE + "precision: Double\nsolver: {sleep: OFF}\n")
    tumble("run", "in.yaml", "--backend", "cpu")
    stored = (tmp_path / "in.out/scene.yaml").read_text()
    assert "precision: double" in stored
    assert "sleep: false" in stored


def test_a_path_s_bad_time_is_named(tumble, tmp_path):
    (tmp_path / "path.csv").write_text(PATH.replace("\n0.5,", "\nsoon,"))
    (tmp_path / "in.yaml").write_text(SCENE + "  - {name: b, shape: {sphere: 1}, path: path.csv}\n")
    assert "path.csv: line 3: time 'soon' is not a plain number" in tumble("check", "in.yaml", status=2).stderr


@pytest.mark.parametrize(
    ("kind", "names", "misnamed"),
    [
        ("particles", "vx_kms,vy_kms,vz_kms,mass_kg", ["vx_kms", "mass_kg"]),
        ("particles", "vx,vy,vz,mass_kg", ["mass_kg"]),
        ("particles", "vx,vy,vz,mass", []),
        ("grains", "radius,u,v,w", ["u"]),
        ("grains", "radius,temperature,moisture,colour", []),
    ],
)
def test_columns_under_other_names_do_not_pass_for_zeros_unsaid(tumble, tmp_path, kind, names, misnamed):
    (tmp_path / "in.csv").write_text(f"x,y,z,{names}\n0,0,0,1,2,3,4\n")
    sand = "materials: {default: {density: 1, young: 1e6, poisson: 0.3, restitution: 0.5}}\ntime: {steps: 1}"
    rest = sand if kind == "grains" else "time: {step: 1, steps: 1}"
    (tmp_path / "in.yaml").write_text(f"{rest}\n{kind}: [{{name: a, file: in.csv}}]\n")
    warnings = tumble("check", "in.yaml").stderr
    assert [part.split("'")[0] for part in warnings.split("taken as 0; its column '")[1:]] == misnamed


MANY_ATTRIBUTES = " ".join(f'a{number}=""' for number in range(257))
FAULTS = {
    "bonds.data": (DATA.replace("2 atom types", "1 bonds").replace("# sphere", ""), "line 4: it has bonds"),
    "masses.data": (DATA.replace("Atoms # sphere", "Masses\n\n1 12\n2 1\n\nAtoms"), "line 10: a Masses section"),
    "ellipsoids.data": (DATA.replace("2 atom types", "2 ellipsoids"), "line 4: it has ellipsoids"),
    "suffix.data": (DATA.replace("# sphere", "# full/kk"), "line 10: the atom style is full/kk"),
    "minus.csv": ("x,y,z\n0,\N{MINUS SIGN}3,0\n", "is not a plain number: it has a character outside ASCII"),
    "index.obj": (OBJ.replace("f 3 4 5", "f 3 4 6"), "line 16: the index '6' is not one of the 5 vertices"),
    "short.stl": (STL.replace("vertex 0 1.5 0\n", ""), "line 8: the facet before this has 2 vertices"),
    "formats.ply": (PLY.replace("format", "format binary_big_endian 1.0\nformat"), "its second format"),
    "count.dae": (DAE.replace('triangles count="2"', 'triangles count="2147483647"'), "line 18: <p> holds 6"),
    "corners.dae": (DAE.replace("3 3</vcount>", "3 2147483648</vcount>"), "line 23: <p> holds 6"),
    "no_corners.dae": (DAE.replace("<vcount>3 3</vcount>", ""), "line 23: <p> needs a <vcount>"),
    "no_indices.dae": (DAE.replace("<p>0 3 2 1 2 3</p>", ""), "line 20: the <p> lists of this <polylist>"),
    "offset.dae": (DAE.replace('offset="0"', 'offset="2147483647"'), "line 17: the offset is over the limit"),
    "attributes.urdf": (f"<robot {MANY_ATTRIBUTES}/>", "line 1: an element has more than the limit of 256"),
    "aliases.yaml": (f"a: &a {'1' * 4096}\nb: [{'*a, ' * 5000}]\n", "aliases expand to more than the limit of 16 MiB"),
    "tags.yaml": ("%TAG !a! a\n---\n" + SCENE, "a %TAG directive means nothing"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named(tumble, tmp_path, name):
    text, words = FAULTS[name]
    (tmp_path / name).write_text(text, encoding="utf-8")
    assert words in tumble("check" if name.endswith(".yaml") else "info", name, status=2).stderr
