"""`tumble info` on mesh files, all of one box that is 1 by 2 by 3."""

import struct

import pytest

CORNERS = [(x, y, z) for z in (0, 3) for y in (0, 2) for x in (-0.5, 0.5)]
QUADS = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
TRIANGLES = [[CORNERS[i] for i in part] for a, b, c, d in QUADS for part in ((a, b, c), (a, c, d))]


def lines(start, rows):
    return "".join(f"{start}{' '.join(map(str, row))}\n" for row in rows).encode()


def ply_header(layout):
    axes = "".join(f"property float {axis}\n" for axis in "xyz")
    faces = "element face 6\nproperty list uchar int vertex_indices\n"
    return f"ply\nformat {layout} 1.0\nelement vertex 8\n{axes}{faces}end_header\n".encode()


def binary_ply(layout, order):
    rows = [struct.pack(f"{order}3f", *corner) for corner in CORNERS]
    return ply_header(layout) + b"".join(rows + [struct.pack(f"{order}B4i", 4, *quad) for quad in QUADS])


OBJ = lines("v ", CORNERS) + lines("f ", [[i + 1 for i in quad] for quad in QUADS])
FACETS = [b"facet normal 0 0 0\nouter loop\n" + lines("vertex ", part) + b"endloop\nendfacet\n" for part in TRIANGLES]
STL = b"solid box\n" + b"".join(FACETS) + b"endsolid box\n"
RECORDS = [struct.pack("<12x9f2x", *a, *b, *c) for a, b, c in TRIANGLES]
BINARY_STL = struct.pack("<80sI", b"solid, though binary", 12) + b"".join(RECORDS)
PLY = ply_header("ascii") + lines("", CORNERS) + lines("4 ", QUADS)

GOOD = {
    "box.obj": OBJ,
    "box.TAB": OBJ.rstrip(),
    "windows.obj": b"\xef\xbb\xbf" + OBJ.replace(b"\n", b" # note\r\n  ").replace(b" ", b" \t"),
    "parts.obj": b"mtllib absent.mtl\n" + OBJ.replace(b"f 1", b"g part\nusemtl steel\nf 1"),
    "box.stl": STL,
    "capitals.STL": STL.upper(),
    "binary.stl": BINARY_STL,
    "box.ply": PLY,
    "windows.ply": PLY.replace(b"\n", b"\r\n"),
    "little.ply": binary_ply("binary_little_endian", "<"),
    "big.ply": binary_ply("binary_big_endian", ">"),
}
BAD = {
    "empty.obj": (b"", "empty"),
    "prose.obj": (b"nothing of the kind\n", "no faces"),
    "comma.obj": (OBJ.replace(b"0.5", b"0,5"), "line 1: '-0,5'"),
    "flat.obj": (OBJ.replace(b"v 0.5 0 0", b"v 0.5 0"), "line 2"),
    "index.obj": (OBJ + b"f 1 2 9\n", "index"),
    "short.stl": (STL[:-40], "cut short"),
    "short_binary.stl": (BINARY_STL[:-1], "cut short"),
    "short.ply": (PLY[:-5], "face 6 of 6"),
    "short_binary.ply": (GOOD["big.ply"][:-1], "face 6 of 6"),
    "headless.ply": (PLY[:60], "header"),
    "huge.ply": (PLY.replace(b"vertex 8", b"vertex 4000000000"), "cut short"),
    "index.ply": (PLY.replace(b"4 1 3 7 5", b"4 1 3 7 99"), "vertex 99"),
}


@pytest.mark.parametrize("name", GOOD)
def test_every_format_gives_the_box(tumble, tmp_path, name):
    (tmp_path / name).write_bytes(GOOD[name])
    info = tumble.json("info", name)
    assert (info["vertices"], info["triangles"], info["closed"]) == (8, 12, True)
    assert info["bounds"] == {"min": [-0.5, 0, 0], "max": [0.5, 2, 3]}
    measures = [info["volume"], *info["centre"], *info["principal_moments"]]
    assert measures == pytest.approx([6, 0, 1, 1.5, 5 / 12, 10 / 12, 13 / 12])


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_named_with_its_fault(tumble, tmp_path, name):
    content, words = BAD[name]
    (tmp_path / name).write_bytes(content)
    message = tumble("info", name, status=2).stderr
    assert words in message.split(name, 1)[1]


def test_a_format_can_be_named(tumble, tmp_path):
    (tmp_path / "box.dat").write_bytes(STL)
    assert "volume     6\n" in tumble("info", "box.dat", "--format", "stl").stdout


def test_an_open_mesh_has_no_volume_and_skipping_is_warned_of(tumble, tmp_path):
    (tmp_path / "sheet.obj").write_bytes(lines("v ", CORNERS) + b"f 1 2 3\nf 1 1 2\n")
    info = tumble.json("info", "sheet.obj")
    assert (info["closed"], info["skipped_triangles"], "volume" in info) == (False, 1, False)
    assert "warning: sheet.obj: skipped" in tumble("info", "sheet.obj").stderr


COLLADA = """<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.5"/><up_axis>{up}</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="s"><float_array id="f" count="12">0 0 0 2 0 0 0 4 0 0 0 6</float_array><technique_common>
<accessor source="#f" count="4" stride="3">
<param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
</accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
<triangles count="4"><input semantic="VERTEX" source="#v" offset="0"/><p>0 2 1 0 1 3 0 3 2 1 2 3</p></triangles>
</mesh></geometry></library_geometries>
<library_nodes><node id="part"><instance_geometry url="#g"/>{within_part}</node></library_nodes>
<library_visual_scenes><visual_scene id="all">
<node id="a"><instance_node url="#part"/></node>
<node id="b"><translate>20 0 0</translate><rotate>0 0 1 90</rotate><instance_node url="#part"/></node>
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#all"/></scene>
</COLLADA>
"""


@pytest.mark.parametrize("up", ["X_UP", "Y_UP", "Z_UP"])
def test_collada_keeps_its_axes_and_takes_its_unit_and_nodes(tumble, tmp_path, up):
    (tmp_path / "m.dae").write_text(COLLADA.format(up=up, within_part=""))
    info = tumble.json("info", "m.dae")
    assert (info["format"], info["triangles"], info["volume"]) == ("dae", 8, pytest.approx(2, rel=1e-6))
    assert info["bounds"]["max"] == pytest.approx([10, 2, 3], rel=1e-6)
    assert info["centre"] == pytest.approx([(0.25 + 9.5) / 2, (0.5 + 0.25) / 2, 0.75], rel=1e-6)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (COLLADA.format(up="Z_UP", within_part='<instance_node url="#part"/>'), "a node instances itself"),
        (COLLADA[:600], "not valid XML"),
        (COLLADA.format(up="Z_UP", within_part="").replace("1 2 3</p>", "1 2 9</p>"), "not a valid .dae mesh"),
        (COLLADA.replace("1 2 3</p>", "1 2 3.0</p>"), "line 10: <p> must hold whole numbers"),
        (COLLADA.replace('count="12"', 'count="0"'), "line 6: the accessor reads past the 0 numbers"),
        (COLLADA.replace('count="12"', 'count="13"'), "line 5: the array holds 12 numbers"),
        (COLLADA.replace('stride="3"', 'stride="4"'), "line 6: the accessor reads past the 12 numbers"),
    ],
    ids=["loop", "cut short", "index", "not whole", "low count", "high count", "stride"],
)
def test_bad_collada_is_refused(tumble, tmp_path, text, words):
    (tmp_path / "m.dae").write_text(text)
    assert words in tumble("info", "m.dae", status=2).stderr
