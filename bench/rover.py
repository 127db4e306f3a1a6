"""Times a scene of robots in grains against its grains alone, and measures how far a robot went and its ruts."""

import argparse
import csv
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

RUT_COLUMN = 0.015  # the width of the columns whose tops make the surface


def steps_a_second(command: list[str], output: Path, *settings: str) -> float:
    """As the run's summary gives it: outputs count, and filling and settling do not."""
    options = [word for setting in settings for word in ("--set", setting)]
    words = [*command, *options, "--output", str(output), "--overwrite"]
    rate = re.search(r"([\d.]+) steps/s", subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout)
    return float(rate[1]) if rate else 0


def read(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def surface(grains: list[dict[str, str]], along: tuple[float, float], lane: float) -> float:
    """The median top of the grains in a lane 6 cm wide."""
    tops: dict[tuple[float, float], float] = {}
    for grain in grains:
        x, y = float(grain["x"]), float(grain["y"])
        if along[0] < x < along[1] and abs(y - lane) < 0.03:
            column = (x // RUT_COLUMN, y // RUT_COLUMN)
            tops[column] = max(tops.get(column, 0), float(grain["z"]) + float(grain["radius"]))
    return statistics.median(tops.values())


def describe(output: Path, last_snapshot: Path) -> None:
    track = read(output / "track.csv")
    base, wheel = ([row for row in track if row["name"] == name] for name in (track[0]["name"], track[1]["name"]))
    start, end = float(base[0]["x"]), float(base[-1]["x"])
    grains = read(last_snapshot)
    along = (start - 0.1, max(end - 0.5, start))
    depth = surface(grains, along, 0) - surface(grains, along, float(wheel[-1]["y"]))
    print(f"it advanced {end - start:.3f}, ending at a speed of {float(base[-1]['vx']):.3f}; ruts {depth:.4f} deep")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `tumble run`.")
    parser.add_argument("scene", help="with one group of grains, `bed`, and a track of a base and then a wheel")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--tumble", default="build/bin/tumble", help="the command")
    arguments, others = parser.parse_known_args()
    command = [arguments.tumble, "run", arguments.scene, *others]
    with tempfile.TemporaryDirectory() as name:
        output, ratios = Path(name) / "run", []
        start, end = Path(name) / "start.csv", Path(name) / "end.csv"
        # Text snapshots and pictures would take a share of both times.
        outputs = ["output.snapshots={every: 1000000000}", "output.pictures=null"]
        bed = f"grains.bed={{name: bed, material: gravel, file: '{start}', groups: [bed]}}"
        for run in range(arguments.runs):
            # Only the first fills and settles; the others start from its bed.
            whole = steps_a_second(command, output, *outputs, *([bed] if run else []))
            if run == 0:
                for snapshot, text in zip(sorted(output.glob("snapshots/*.vtkhdf")), (start, end), strict=True):
                    subprocess.run([arguments.tumble, "convert", snapshot, text], check=True, stdout=subprocess.DEVNULL)
                describe(output, end)
            alone = steps_a_second(command, output, *outputs, bed, "robots=null", "solver=null", "output.track=null")
            ratios.append(alone / whole)
            print(f"{whole:.0f} steps/s, and {alone:.0f} for the grains alone: {ratios[-1]:.3f}", flush=True)
    print(f"the median ratio is {statistics.median(ratios):.3f}")


if __name__ == "__main__":
    main()
