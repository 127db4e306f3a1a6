"""Scenes and readers that the tests of `tumble run` share."""

import csv
import json
import time

CPU = ("--backend", "cpu")

KEPLER = {
    "time": {"step": 1e-3, "end": 1},
    "gravity": {"fields": [{"model": "point_mass", "G": 1, "mass": 1}]},
    "particles": [{"name": "planet", "list": [{"position": [0.4, 0, 0], "velocity": [0, 2, 0], "mass": 1}]}],
    "output": {"log": {"every": 300}, "snapshots": {"interval": 0.4, "format": "csv"}},
}

CLUSTER = {
    "time": {"step": 0.01, "steps": 40},
    "gravity": {"mutual": {"G": 1, "softening": 0.05}},
    "particles": [{"name": "stars", "generate": {"model": "plummer", "count": 300}}],
    "events": [
        {"at": 0.1, "set": "gravity.mutual.G", "to": 1.5, "over": 0.15},
        {"at": 0.3, "set": "particles.stars.spin", "to": [0, 0, 0.1]},
    ],
    "output": {"log": {"every": 3}, "snapshots": {"every": 7}},
}


def write_scene(folder, scene, name="s.yaml", **sections):
    (folder / name).write_text(json.dumps({**scene, **sections}, indent=1))


def settings(*pairs):
    return [word for pair in pairs for word in ("--set", pair)]


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def column(path, name):
    return [float(row[name]) for row in rows(path)]


def repeatable_bytes(path):
    """A report tells of the clock and of restarts before its plots."""
    whole = path.read_bytes()
    return whole[whole.index(b"<div id='plots'>") :] if path.name == "report.html" else whole


def contents(folder):
    """Every file's bytes, hidden ones too, by relative path."""
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {str(path.relative_to(folder)): repeatable_bytes(path) for path in files}


def assert_same_files(got, expected):
    assert list(got) == list(expected)
    assert [name for name in got if got[name] != expected[name]] == []


def wait_for(condition, process):
    """Returns when the condition holds or the process has ended."""
    while not condition() and process.poll() is None:
        time.sleep(0.0005)


def log_rows_written(folder):
    try:
        return (folder / "log.csv").read_bytes().count(b"\n") - 1
    except FileNotFoundError:
        return -1
