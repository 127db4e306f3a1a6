"""Checks the CSV output of a scene in this folder for leaks: leaks.py hourglass|internal_mixer OUTPUT_FOLDER.

It needs only Python itself, so that it can run wherever the scene did.
"""

import csv
import math
import sys
from itertools import pairwise
from pathlib import Path

# The height of the funnel's upper face at some distances from its axis, rounded down, from the mesh's vertices.
FUNNEL = [(2.0, 0.2), (5.35, 0.79), (8.5, 1.86), (11.5, 3.34), (14.1, 5.34), (16.4, 7.74)]


def table(path):
    with open(path, newline="") as file:
        rows = list(csv.DictReader(file))
    return [{key: text if key in ("group", "name") else float(text) for key, text in row.items()} for row in rows]


def snapshots(folder):
    return [table(path) for path in sorted((folder / "snapshots").glob("*.csv"))]


def funnel_height(distance):
    for (near, low), (far, high) in pairwise(FUNNEL):
        if distance <= far:
            return low + (high - low) * (distance - near) / (far - near)
    return FUNNEL[-1][1]


def check_hourglass(folder):
    """A grain that went through the funnel would take four snapshots to fall out of the domain."""
    frames = snapshots(folder)
    for grain in (grain for frame in frames for grain in frame):
        distance = math.hypot(grain["x"], grain["y"])
        assert distance < 2.1 or grain["z"] > funnel_height(distance), f"leaked: {grain}"
    passed = table(folder / "probes/hole.csv")[-1]["mass"]
    held = sum(grain["mass"] for grain in frames[-1] if grain["z"] > 0)
    assert math.isclose(passed + held, 50000, rel_tol=0.005), "the mass poured is neither in the funnel nor through it"
    assert passed > 25000, "too little went through the hole"
    return f"{passed:.0f} of 50000 went through the hole, and the rest is in the funnel"


def blade_clearance(grain, angle):
    """From a grain's centre to the middle plane of the nearest blade, if it faces one. They are pitched at 65°."""
    pitch = math.atan2(0.2265, 0.1057)
    for quarter in range(4):
        turn = angle + quarter * math.pi / 2
        along = grain["x"] * math.cos(turn) + grain["y"] * math.sin(turn)
        across = grain["y"] * math.cos(turn) - grain["x"] * math.sin(turn)
        up_the_blade = grain["z"] * math.sin(pitch) - across * math.cos(pitch)
        if 0.25 < along < 1.5 and abs(up_the_blade) < 0.25:
            return abs(across * math.sin(pitch) + grain["z"] * math.cos(pitch))
    return math.inf


def check_internal_mixer(folder):
    """The blades are 0.063 thick, and no grain may sink into one by a tenth of its radius."""
    frames, poses = snapshots(folder), table(folder / "track.csv")
    gaps = []
    for frame, pose in zip(frames, poses, strict=True):
        assert len(frame) == len(frames[0])
        angle = 2 * math.atan2(pose["qz"], pose["qw"])
        for grain in frame:
            assert math.hypot(grain["x"], grain["y"]) < 1.7 and grain["z"] > -0.3, f"left the bowl: {grain}"
            gaps.append((blade_clearance(grain, angle) - 0.0315) / grain["radius"] - 1)
    assert -0.1 < min(gaps) < 0.01, f"the deepest grain is {-min(gaps):.3f} of its radius into a blade"
    assert max(row["max_overlap"] for row in table(folder / "log.csv")) < 0.2 * 0.07
    assert all(pose["tz"] < 0 for pose in poses[1:]), "the bed does not resist the impeller"
    assert table(folder / "log.csv")[-1]["lz"] > 0, "the bed does not turn with the impeller"
    return f"all {len(frames[0])} grains are in the bowl; the deepest is {-min(gaps):.3f} of its radius into a blade"


if __name__ == "__main__":
    print({"hourglass": check_hourglass, "internal_mixer": check_internal_mixer}[sys.argv[1]](Path(sys.argv[2])))
