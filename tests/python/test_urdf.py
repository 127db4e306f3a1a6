"""Reading URDF files, as `tumble info` shows it."""

import collections

import pytest
from body_runs import LIMIT, TETRAHEDRON, collision, inertial, joint, link, urdf

PAIR = (link("a"), link("b"))
TRIO = (*PAIR, link("c"))


def test_the_a1(tumble, shared):
    result = tumble("info", shared("data/robots/a1/a1.urdf"))
    assert "mass    12.458\n" in result.stdout
    assert not result.stderr
    info = tumble.json("info", shared("data/robots/a1/a1.urdf"))
    assert (info["format"], info["count"], info["bodies"]) == ("urdf", 22, 13)
    assert collections.Counter(entry["type"] for entry in info["joints"]) == {"revolute": 12, "fixed": 9}


def test_the_husky(tumble, shared):
    path = shared("data/robots/husky/husky.urdf")
    assert "$(optenv HUSKY_IMU_XYZ 0.19 0 0.149) was never expanded" in tumble("info", path).stderr
    info = tumble.json("info", path)
    assert (info["mass"], info["bodies"]) == (pytest.approx(44.003), 5)
    assert collections.Counter(entry["type"] for entry in info["joints"]) == {"continuous": 4, "fixed": 6}


def test_a_joint_s_values_and_defaults(tumble, tmp_path):
    follower = '<mimic joint="lead" offset="0.5"/><limit lower="7" effort="0" velocity="3"/>'
    lead = LIMIT + '<axis xyz=" 0\t3  4 "/><dynamics damping="0.1" friction="$(optenv DRAG 0.2)"/>'
    text = urdf(joint("f&amp;", "continuous", "b", "c", follower), joint("lead", "prismatic", "a", "b", lead), *TRIO)
    (tmp_path / "R.URDF").write_text('\n<?xml version="1.0"?>\n' + text, newline="\r\n")
    first, second = tumble.json("info", "R.URDF")["joints"]
    assert list(first.values()) == ["f&", "continuous", "b", "c", [1, 0, 0], None, None, None, 3, 0, 0, "lead", 1, 0.5]
    assert list(second.values())[4:] == [pytest.approx([0, 0.6, 0.8]), -1, 1, 5, 2, 0.1, 0.2]
    assert "R.URDF: line 5: $(optenv DRAG 0.2)" in tumble("info", "R.URDF").stderr


@pytest.mark.parametrize(
    ("filename", "mesh_path"),
    [
        ("../meshes/m.obj", "src/arm/meshes/m.obj"),
        ("..\\meshes\\m.OBJ", "src/arm/meshes/m.OBJ"),
        ("package://arm/meshes/m.obj", "src/arm/meshes/m.obj"),
        ("package://hand/meshes/m.obj", "src/hand/meshes/m.obj"),
        ("package://renamed/meshes/m.obj", "src/arm/meshes/m.obj"),
        ("file://$(find hand)/m.obj", "src/hand/m.obj"),
        ("file://ROOT/m.obj", "m.obj"),
        ("package://far/m.obj", "share/far/m.obj"),
    ],
)
def test_meshes_are_found(tumble, tmp_path, filename, mesh_path):
    mesh = f'<mesh filename="{filename.replace("ROOT", str(tmp_path))}"/>'
    visual = '<visual><geometry><mesh filename="absent.dae"/></geometry></visual>'
    for path, text in {
        "src/arm/urdf/r.urdf": urdf(link("a", visual + collision(mesh))),
        mesh_path: TETRAHEDRON,
    }.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    tumble("info", "src/arm/urdf/r.urdf", "--packages", "share")
    (tmp_path / mesh_path).unlink()
    assert "cannot find the collision mesh" in tumble("info", "src/arm/urdf/r.urdf", status=2).stderr


def test_a_long_chain_listed_from_its_tip(tumble, tmp_path):
    numbers = range(10000, 0, -1)
    joints = [joint(i, "continuous", i - 1, i, f'<mimic joint="{i - 1}"/>' * (i > 1)) for i in numbers]
    (tmp_path / "r.urdf").write_text(urdf(*joints, *map(link, numbers), link(0)))
    assert tumble.json("info", "r.urdf")["bodies"] == 10001


def test_an_impossible_link_within_a_possible_body_is_only_warned_of(tumble, tmp_path):
    camera = link("b", inertial(0.01, (1e-6, 1e-6, 1e-5)))
    (tmp_path / "r.urdf").write_text(urdf(link("a"), camera, joint("j", "fixed", "a", "b")))
    assert "warning: r.urdf: line 3: link 'b': its inertia is impossible" in tumble("info", "r.urdf").stderr


def hinged(inside, kind="continuous"):
    return urdf(*PAIR, joint("j", kind, "a", "b", inside))


CASES = [
    (urdf(*PAIR, joint("j", "fixed", "a", "b"), joint("k", "fixed", "b", "a")), 5, "form a cycle"),
    (urdf(*TRIO, *(joint(a + b, "fixed", a, b) for a, b in ("ab", "ac", "bc"))), 7, "form a cycle"),
    (urdf(link("a"), joint("j", "fixed", "a", "a")), 3, "form a cycle"),
    (urdf(*PAIR), 3, "a robot has one root"),
    (urdf(link("a"), joint("j", "fixed", "x", "a")), 3, "joint 'j': <parent>: no link is named 'x'"),
    (urdf(link("a"), link("a")), 3, "an earlier link has this name"),
    (urdf(link("a", collision('<mesh filename="gone.stl"/>'))), 2, "gone.stl"),
    (urdf(link("a", collision('<mesh filename="r.urdf"/>'))), 2, "its extension is not"),
    (urdf(link("a", collision('<box size="1 -1 1"/>'))), 2, "link 'a': <box>: a box's sides must be positive"),
    (urdf(link("a", collision("<torus/>"))), 2, "<torus>: a collision shape is"),
    (urdf(link("a", inertial(moments=(1, 1, 2.1)))), 2, "link 'a': its inertia is impossible"),
    (urdf(link("a", inertial().replace('ixy="0"', 'ixy="0.2"'))), 2, "its inertia is impossible"),
    (urdf(link("a", inertial(moments=(0, 0, 0)))), 2, "is zero about some axis"),
    (urdf(link("a", inertial(-1))), 2, "<mass>: it must not be negative"),
    (urdf(link("a", inertial("1,5"))), 2, 'value="1,5" is not a finite number'),
    (urdf(link("a", inertial("${m}"))), 2, "expand the file with xacro"),
    (urdf(link("a", "")), 2, "no link has a mass or a collision shape"),
    (hinged('<axis xyz="0 0 0"/>'), 4, "joint 'j': <axis>: a zero axis"),
    (hinged('<origin xyz="0 0"/>'), 4, "is not three finite numbers"),
    (hinged('<origin rpy="0 0 nan"/>'), 4, "is not three finite numbers"),
    (hinged("", "revolute"), 4, "it has no <limit>"),
    (hinged('<limit lower="1" upper="0"/>', "prismatic"), 4, "is above upper"),
    (hinged("", "planar"), 4, "planar joints are not simulated"),
    (hinged("", "screw"), 4, "the type 'screw' is not"),
    (hinged('<mimic joint="k"/>'), 4, "no joint is named 'k'"),
    (hinged('<mimic joint="j"/>'), 4, "the mimic joints form a cycle"),
    (urdf(*TRIO, joint("j", "continuous", "a", "b", '<mimic joint="k"/>'), joint("k", "fixed", "a", "c")), 5, "fixed"),
    (urdf("<xacro:include/>"), 2, "expand the file with xacro"),
    (urdf('<link name="a">'), 3, "not valid XML"),
    ("<sdf/>", 1, "this is not URDF"),
    ('<!DOCTYPE robot [<!ENTITY a "b">]>' + urdf(link("&a;")), 1, "a DOCTYPE with declarations"),
    ("<robot>" * 300, 1, "nested deeper than the limit"),
]


@pytest.mark.parametrize(("text", "line", "words"), CASES, ids=[case[2] for case in CASES])
def test_refusal(tumble, tmp_path, text, line, words):
    (tmp_path / "r.urdf").write_text(text)
    message = tumble("info", "r.urdf", status=2).stderr
    assert message.startswith(f"tumble: r.urdf: line {line}: ")
    assert words in message
