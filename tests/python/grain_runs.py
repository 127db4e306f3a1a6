"""Scenes and helpers that the tests of grain scenes share."""

import math

import numpy as np
from runs import CPU, write_scene

ONE_THREAD = (*CPU, "--threads", "1")
G = 10
DENSITY = 1000
RUBBER = {"density": DENSITY, "young": 3e7, "poisson": 0.3, "restitution": 0.3, "friction": 0.5}
FLOOR = {"name": "floor", "shape": {"plane": [0, 0, 1]}}
BALL = {"name": "ball", "radius": 0.1, "list": [{"position": [0, 0, 0.1]}]}
BALL_MASS = DENSITY * 4 / 3 * math.pi * 0.1**3
BASE = {
    "time": {"step": 2e-4, "steps": 0},
    "materials": {"default": RUBBER},
    "grains": [BALL],
    "output": {"snapshots": {"every": 1000000, "format": "csv"}},
}
DOWN = {"uniform": [0, 0, -G]}
DUMBBELL = "x,y,z,r\n-0.06,0,0,0.06\n0.06,0,0,0.06\n"


def read_table(path):
    return np.atleast_1d(np.genfromtxt(path, delimiter=",", names=True, dtype=None, encoding="utf-8"))


def vectors(table, prefix=""):
    return np.stack([table[prefix + axis] for axis in "xyz"], axis=-1).astype(float)


def group(table, name):
    return table[table["group"] == name]


def least_gap(grains, periods=(1e9, 1e9, 1e9)):
    offsets = vectors(grains)[:, None] - vectors(grains)
    offsets -= periods * np.round(offsets / periods)
    gaps = np.linalg.norm(offsets, axis=-1) - grains["radius"] - grains["radius"][:, None]
    return gaps[np.triu_indices(len(grains), 1)].min()


class Results:
    """A finished run's folder, and what it printed on standard error."""

    def __init__(self, folder, notices=""):
        self.folder, self.notices = folder, notices

    def __getitem__(self, name):
        return read_table(self.folder / f"{name}.csv")

    def snapshot(self, index):
        return read_table(sorted((self.folder / "snapshots").glob("*.csv"))[index])


def simulate(tumble, *options, **sections):
    """Runs BASE with these sections in place of its own."""
    write_scene(tumble.folder, BASE, **sections)
    notices = tumble("run", "s.yaml", *ONE_THREAD, "--overwrite", *options).stderr
    return Results(tumble.folder / "s.out", notices)


def lasting(end):
    return {**BASE["time"], "steps": round(end / BASE["time"]["step"])}


def outputs(**more):
    return {**BASE["output"], **more}


def assert_refused(tumble, files, line, words):
    """Running s.yaml, one of these files, fails on that line and leaves nothing behind."""
    for name, content in files.items():
        (tumble.folder / name).write_text(content)
    message = tumble("run", "s.yaml", *ONE_THREAD, "--quiet", status=2).stderr.splitlines()[-1]
    assert message.startswith(f"tumble: s.yaml: line {line}: "), message
    assert words in message
    assert not (tumble.folder / "s.out").exists()
