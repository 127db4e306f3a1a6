"""Scenes and helpers that the tests of bodies, joints and robots share."""

from grain_runs import DOWN, ONE_THREAD, Results
from runs import write_scene

BASE = {
    "time": {"step": 0.005, "steps": 0},
    "gravity": DOWN,
    "materials": {"default": {"density": 1000, "friction": 0.5}},
    "output": {"snapshots": {"every": 1000000, "format": "csv"}, "track": {"every": 1}},
}
WEIGHTLESS = {"uniform": [0, 0, 0]}
TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
LIMIT = '<limit lower="-1" upper="1" effort="5" velocity="2"/>'


def simulate(tumble, *options, end=0, **sections):
    """Runs BASE until `end`, with these sections in place of its own."""
    write_scene(tumble.folder, BASE, **{"time": {"step": 0.005, "end": end}, **sections})
    notices = tumble("run", "s.yaml", *ONE_THREAD, "--overwrite", *options).stderr
    return Results(tumble.folder / "s.out", notices)


def named(table, name):
    return table[table["name"] == name]


def ball(name="ball", position=(0, 0, 0), **keys):
    """Its mass is 2 and its inertia 0.2."""
    return {"name": name, "shape": {"sphere": 0.5}, "mass": 2, "position": position, **keys}


def inertial(mass=2, moments=(0.1, 0.1, 0.1), origin=""):
    diagonal = " ".join(f'i{axis * 2}="{moment}"' for axis, moment in zip("xyz", moments, strict=True))
    return f'<inertial>{origin}<mass value="{mass}"/><inertia {diagonal} ixy="0" ixz="0" iyz="0"/></inertial>'


def collision(geometry, origin=""):
    return f"<collision>{origin}<geometry>{geometry}</geometry></collision>"


def link(name, inside=None):
    return f'<link name="{name}">{inertial() if inside is None else inside}</link>'


def joint(name, kind, parent, child, inside=""):
    return f'<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>{inside}</joint>'


def urdf(*elements):
    """The first element is on line 2, and each has a line."""
    return "\n".join(['<robot name="r">', *elements, "</robot>\n"])
