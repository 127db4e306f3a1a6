"""Runs the examples of bodies among grains, and prints each result beside its reference, for docs/validation.md."""

import argparse
import csv
import math
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
GRAVITY = 9.81
FULL_WHEEL = (
    "time.step=2.2e-5",
    "domain={min: [-0.4, -0.3, 0], max: [0.8, 0.3, 1], periodic: [x, y]}",
    "grains.soil.radius={min: 0.006, max: 0.009}",
    "grains.soil.fill.shape.box=[1.2, 0.6, 0.2]",
    "grains.soil.position=[0.2, 0, 0.1]",
    "bodies.wheel.position=[0, 0, 0.45]",
)

Table = list[dict[str, str]]


@dataclass
class Runner:
    command: list[str]
    folder: Path
    is_full: bool

    def run(self, example: str, *settings: str, name: str = "run") -> Path:
        output = self.folder / name
        words = [self.command[0], "run", str(EXAMPLES / f"{example}.yaml"), *self.command[1:]]
        for setting in ("output.snapshots=null", *settings):
            words += ["--set", setting]
        subprocess.run([*words, "--output", str(output), "--overwrite", "--quiet"], check=True)
        return output


def read(path: Path) -> Table:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def between(table: Table, start: float, end: float) -> Table:
    return [row for row in table if start + 1e-6 < float(row["time"]) <= end + 1e-6]


def mean(table: Table, column: str) -> float:
    return statistics.fmean(float(row[column]) for row in table)


def bulk_friction(runner: Runner, *settings: str) -> tuple[float, float]:
    """Over the last three quarters of the run, and its standard error from six spells."""
    if runner.is_full:
        settings += ("grains.sand.radius={min: 0.001, max: 0.0015}",)
    track = between(read(runner.run("shear_cell", *settings) / "track.csv"), 1, 4)
    spells = [between(track, 1 + i / 2, 1.5 + i / 2) for i in range(6)]
    ratios = [-mean(spell, "fx") / mean(spell, "fz") for spell in spells]
    return statistics.fmean(ratios), statistics.stdev(ratios) / math.sqrt(len(ratios))


def shear_cell(runner: Runner) -> None:
    print("| Friction | Bulk friction | Angle |")
    for friction in (0.1, 0.3, 0.5):
        ratio, error = bulk_friction(runner, f"materials.default.friction={friction}")
        print(f"| {friction} | {ratio:.3f} ± {error:.3f} | {math.degrees(math.atan(ratio)):.1f}° |", flush=True)


def wong_reece(slip: float, sinkage: float, friction: float) -> float:
    """A rigid wheel's pull over its load, in soil with no cohesion whose pressure is linear in depth."""
    radius, shear_modulus, parts = 0.25, 0.025, 1000
    entry = math.acos(1 - sinkage / radius)
    peak = (0.4 + 0.15 * slip) * entry
    pull = load = 0.0
    for angle in ((i + 0.5) * entry / parts for i in range(parts)):
        like_front = angle if angle >= peak else entry - angle / peak * (entry - peak)
        pressure = math.cos(like_front) - math.cos(entry)
        sheared = radius * (entry - angle - (1 - slip) * (math.sin(entry) - math.sin(angle)))
        shear = pressure * friction * (1 - math.exp(-sheared / shear_modulus))
        pull += shear * math.cos(angle) - pressure * math.sin(angle)
        load += pressure * math.cos(angle) + shear * math.sin(angle)
    return pull / load


def wheel(runner: Runner) -> None:
    small = Runner(runner.command, runner.folder, is_full=False)
    friction, _ = bulk_friction(small, "materials.default.rolling_friction=0.3")
    print(f"The soil's bulk friction is {friction:.3f}.")
    smooth = "bodies.wheel.shape={cylinder: {radius: 0.25, length: 0.25}, orientation: [1, 1, 0, 0]}"
    for title, rim in (("With grousers", ()), ("Smooth", (smooth,))):
        probe = read(runner.run("wheel", *rim, *(FULL_WHEEL if runner.is_full else ())) / "probes/wheel.csv")
        print(f"{title}:\n| Slip | Load, N | Sinkage, mm | Pull / load | Wong and Reece |")
        for end in (2.5, 4.5, 6.5, 8.5, 10.5):
            pitch = between(probe, end - 1.5, end)  # from one grouser to the next
            slip, load, sinkage, pull = (mean(pitch, key) for key in ("slip", "load", "sinkage", "pull"))
            expected = wong_reece(slip, sinkage, friction)
            print(f"| {slip:.2f} | {load:.1f} | {1e3 * sinkage:.0f} | {pull / load:.2f} | {expected:.2f} |")


def ball_drop(runner: Runner) -> None:
    diameter, friction = 0.0254, 0.354  # the beads' bulk friction, by LAMMPS
    width, depth = (0.12, 0.13) if runner.is_full else (0.08, 0.045)
    half = width / 2
    domain = f"domain={{min: [{-half}, {-half}, 0], max: [{half}, {half}, 1], periodic: [x, y]}}"
    fill = [f"grains.beads.fill.shape.box=[{width}, {width}, {depth}]", f"grains.beads.position=[0, 0, {depth / 2}]"]
    start = ["bodies.ball.position=[0, 0, 0.9]", "time.end=0", "output.snapshots={format: csv}"]
    bed = runner.run("ball_drop", domain, *fill, *start, name="bed") / "snapshots/000000000.csv"
    beads = [row for row in read(bed) if row["group"] == "beads"]
    surface = 2 * mean(beads, "z")
    bed_density = len(beads) * mean(beads, "mass") / (width**2 * surface)
    print(f"{len(beads)} beads, {surface:.3f} m deep, of bulk density {bed_density:.0f}.")
    print("| Density | Drop, m | Depth, mm | Law | Ratio |")
    densities, drops = ((2200, 3800, 7800, 15000), (0.05, 0.1, 0.2)) if runner.is_full else ((2200,), (0.05, 0.1))
    for density, drop in product(densities, drops):
        lead = 0.004  # the part of the drop that is simulated
        run = runner.run(
            "ball_drop",
            domain,
            f"grains=[{{name: beads, file: '{bed}', groups: [beads]}}]",
            f"materials.ball.density={density}",
            f"bodies.ball.position=[0, 0, {surface + diameter / 2 + lead}]",
            f"bodies.ball.velocity=[0, 0, {-math.sqrt(2 * GRAVITY * (drop - lead))}]",
            "time.end=0.16",
        )
        sunk = surface + diameter / 2 - float(read(run / "track.csv")[-1]["z"])
        law = 0.14 / friction * math.sqrt(density / bed_density) * diameter ** (2 / 3) * (drop + sunk) ** (1 / 3)
        print(f"| {density} | {drop} | {1e3 * sunk:.1f} | {1e3 * law:.1f} | {sunk / law:.2f} |", flush=True)


CASES: dict[str, Callable[[Runner], None]] = {"wheel": wheel, "shear_cell": shear_cell, "ball_drop": ball_drop}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `tumble run`.")
    parser.add_argument("case", choices=CASES)
    parser.add_argument("--full", action="store_true", help="the full size, which needs a GPU")
    parser.add_argument("--tumble", default="build/bin/tumble", help="the command")
    arguments, others = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        CASES[arguments.case](Runner([arguments.tumble, *others], Path(folder), arguments.full))


if __name__ == "__main__":
    main()
