"""LAMMPS data files and dumps, against values worked by hand and against LAMMPS itself."""

import math
import shutil
import subprocess

import pytest
from runs import column, rows

DATA = """3 grains, "one of them a point
# a comment
  3 atoms # so many
2 atom types
0 4 xlo xhi
-1 5 ylo yhi
0 8 zlo zhi

Atoms # sphere

7 1 2.0 3.0 1 2 3 0 -1 2
2 2 0 5 0.5 0.25 7 0 0 0 # a point
4 1 1 1e3 3 4 5 1 0 0

Velocities

4 0.4 0 0 0 0 4
7 0.7 0 0 0 0 7
2 0.2 0 0 0 0 2
"""

DUMP = """ITEM: TIMESTEP
10
ITEM: NUMBER OF ATOMS
2
ITEM: BOX BOUNDS pp pp ff
0 4
0 4
0 4
ITEM: ATOMS id type element x y z diameter c_heat
1 1 Si 1 2 3 0.5 10
2 1 Si 3 2 1 0.25 20
"""


def as_csv(tumble, name):
    tumble("convert", name, "read.csv", "--overwrite")
    return tumble.folder / "read.csv"


def check_the_three_atoms(path):
    atoms = {int(row["source_id"]): row for row in rows(path)}
    expected = {
        7: {"type": 1, "radius": 1, "mass": 4 * math.pi, "x": 1, "y": 2, "z": 3, "vx": 0.7, "wz": 7, "iy": -1},
        2: {"type": 2, "radius": 0, "mass": 5, "x": 0.5, "y": 0.25, "z": 7, "vx": 0.2, "wz": 2, "iy": 0},
        4: {"type": 1, "radius": 0.5, "mass": 1000 * math.pi / 6, "x": 3, "y": 4, "z": 5, "vx": 0.4, "wz": 4, "ix": 1},
    }
    assert atoms.keys() == expected.keys()
    for number, values in expected.items():
        assert {name: float(atoms[number][name]) for name in values} == pytest.approx(values, rel=1e-14)


def reordered(text):
    header, rest = text.split("Atoms # sphere")
    atoms, velocities = rest.split("Velocities")
    return f"{header}Velocities{velocities}\nPair Coeffs # x\n\n1 1 1\n2 1 1\n\nAtoms{atoms}Charges\n\n7 1\n"


@pytest.mark.parametrize("text", [DATA, reordered(DATA), DATA.replace("\n", "\r\n").replace(" ", "\t")])
def test_a_data_file_is_read(tumble, tmp_path, text):
    (tmp_path / "in").write_text(text)
    check_the_three_atoms(as_csv(tumble, "in"))
    assert tumble.json("info", "in")["types"] == {"type1": 2, "type2": 1}
    tumble("convert", "in", "out.dump")
    check_the_three_atoms(as_csv(tumble, "out.dump"))


def test_the_last_frame_of_a_dump_is_read(tumble, tmp_path):
    (tmp_path / "in").write_text(DUMP.replace("Si 1", "Si 0") + "ITEM: TIME\n2.5\n" + DUMP)
    path = as_csv(tumble, "in")
    assert [column(path, name) for name in ("x", "radius", "c_heat")] == [[1, 3], [0.25, 0.125], [10, 20]]
    info = tumble.json("info", "in")
    assert (info["format"], info["time"], info["layout"]) == ("lammps", 2.5, "dump of step 10, the last of 2 frames")


def test_a_dump_counts_ids_from_one_and_keeps_orientations(tumble, tmp_path):
    (tmp_path / "in.csv").write_text("id,x,y,z,qw,qx,qy,qz\n0,0.1,0,0,0.6,0,0.8,0\n5,1,0,0,1,0,0,0\n")
    tumble("convert", "in.csv", "out.dump")
    path = as_csv(tumble, "out.dump")
    assert [column(path, name) for name in ("source_id", "x", "qy")] == [[1, 6], [0.1, 1], [0.8, 0]]


def test_a_dump_has_no_type_below_one(tumble, tmp_path):
    """LAMMPS's types run from 1 to their number."""
    (tmp_path / "in.csv").write_text("x,y,z,type\n0,0,0,0\n1,0,0,4\n2,0,0,1\n")
    tumble("convert", "in.csv", "out.dump")
    assert [line.split()[1] for line in (tmp_path / "out.dump").read_text().splitlines()[-3:]] == ["5", "4", "1"]
    assert column(as_csv(tumble, "out.dump"), "type") == [0, 4, 1]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (DATA.replace("3 atoms", "4 atoms"), "line 15: the Atoms section is cut short"),
        (DATA.replace("3 atoms", "2 atoms"), "line 13: the Atoms section has more lines"),
        (DATA.replace("# sphere", "# full"), "line 9: the atom style is full"),
        (DATA.replace("2.0 3.0", "-2.0 3.0"), "line 11: the diameter '-2.0' is negative"),
        (DATA.replace("5 1 0 0", "5"), "line 13: it has 7 values"),
        (DATA.replace("2 0.2", "3 0.2"), "line 12: atom 2 is not in the Velocities"),
        (DATA.replace("0.7", "nan"), "line 18: the velocity 'nan'"),
        (DATA[: DATA.index("Atoms")], "no Atoms section"),
        (DUMP[:-9], "line 11: it has 6 values for 8 columns"),
        (DUMP.replace("ATOMS\n2", "ATOMS\n99999999999"), "line 11: the frame is cut short"),
        (DUMP.replace("ATOMS\n2", "ATOMS\n1"), "line 11: a line that starts with 'ITEM:'"),
        (DUMP.replace(" x ", " fx "), "line 9: the columns must include"),
        (DUMP.replace("0.25", "0,25"), "line 11: the diameter '0,25'"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tumble, tmp_path, text, words):
    (tmp_path / "bad").write_text(text)
    message = tumble("info", "bad", status=2).stderr
    assert "bad: " in message
    assert words in message


def test_the_chute_benchmark_has_the_energies_that_lammps_prints(tumble, shared):
    atoms = rows(as_csv(tumble, shared("data/grains/data.chute")))
    kinetic = sum(float(atom["mass"]) * float(atom[v]) ** 2 / 2 for atom in atoms for v in ("vx", "vy", "vz"))
    rotational = sum(float(atom["mass"]) * float(atom[w]) ** 2 / 20 for atom in atoms for w in ("wx", "wy", "wz"))
    assert (len(atoms), kinetic, rotational) == pytest.approx((32000, 784139.128528, 1601.12628728), rel=1e-9)


@pytest.fixture
def lammps(tmp_path):
    program = shutil.which("lmp")
    if not program:
        pytest.skip("LAMMPS is absent")
    (tmp_path / "in.data").write_text(DATA)

    def run(script):
        script = f"atom_style sphere\natom_modify map array\n{script}"
        done = subprocess.run([program], input=script, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr

    return run


def test_what_lammps_writes_is_read(tumble, lammps):
    columns = "id type vx vy vz omegax omegay omegaz mass diameter ix iy iz"
    exactly = "modify format float %.17g"
    lammps(f"""read_data in.data
        write_data written.data nocoeff
        write_dump all custom plain.dump x y z {columns} {exactly} time yes units yes
        change_box all triclinic xy final -0.25 xz final 0.25 yz final 0.5
        write_dump all custom tilted.dump xs ys zs {columns} {exactly}
    """)
    for name in ("written.data", "plain.dump", "tilted.dump"):
        check_the_three_atoms(as_csv(tumble, name))


def test_lammps_reads_a_dump(tumble, tmp_path, lammps):
    (tmp_path / "in.csv").write_text("x,y,z,vx,vy,vz,type\n0.1,-20,3,4,5,6,2\n7,8,9,0.3,0,0,1\n")
    tumble("convert", "in.csv", "ours.dump")
    (tmp_path / "timed").write_text("ITEM: TIME\n0.5\n" + (tmp_path / "ours.dump").read_text())
    tumble("convert", "timed", "timed.dump")
    lammps("""boundary f f f
        region box block 0 1 0 1 0 1
        create_box 2 box
        read_dump timed.dump 0 x y z vx vy vz add keep
        write_dump all custom theirs.dump id type x y z vx modify sort id format float %.17g
    """)
    lines = (tmp_path / "theirs.dump").read_text().splitlines()[-2:]
    assert [[float(word) for word in line.split()] for line in lines] == [[1, 2, 0.1, -20, 3, 4], [2, 1, 7, 8, 9, 0.3]]
