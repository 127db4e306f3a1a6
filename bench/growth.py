"""Runs examples as they are and with ten times the members, and gives how their time and memory grow."""

import argparse
import re
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

NUMBER = r"\d+\.?\d*(?:e[-+]?\d+)?"
SHRINKING = 10 ** (-1 / 3)


class Cost(NamedTuple):
    members: float
    other_seconds: float  # building, and the first and last outputs
    step_seconds: float
    mebibytes: float


def shrink_sizes(line: re.Match[str]) -> str:
    """Each number but a slope or a sieve's percentage."""
    return re.sub(
        rf"(?<=: )(?<!slope: ){NUMBER}|(?<=\[){NUMBER}", lambda size: f"{float(size[0]) * SHRINKING:.6e}", line[0]
    )


def enlarge(scene: str) -> str:
    """Grains get smaller, models get more particles, and other scenes become a batch."""
    larger = re.sub(r"(?<=count: )\d+(?=,\s*(mass|velocity_dispersion)|\n)", lambda count: f"{count[0]}0", scene)
    larger, shrunk = re.subn(r"^    radius: .*|(?<=name: rubble, )radius: [^}]*", shrink_sizes, larger, flags=re.M)
    if shrunk:
        larger = re.sub(rf"(?<=step: ){NUMBER}", lambda step: f"{float(step[0]) * SHRINKING:.6e}", larger)
    return larger if larger != scene else f"{scene}worlds: 10\n"


def measure(command: list[str], example: Path, scene: str) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for neighbour in example.parent.iterdir():
            (folder / neighbour.name).symlink_to(neighbour.resolve())
        (folder / "sized.yaml").write_text(scene.replace("settle: true", "settle: false"))
        start = time.perf_counter()
        words = [*command, str(folder / "sized.yaml"), "--output", str(folder / "out")]
        summary = subprocess.run(words, check=True, capture_output=True, text=True).stdout
        seconds = time.perf_counter() - start
        report = (folder / "out/report.html").read_text()
    members, steps = re.findall(r"Ran (.*) to step (\d+)", summary)[0]
    rate, memory = (
        float(re.findall(rf"{row}<td>({NUMBER})", report)[0]) for row in ("Without outputs", "Device memory")
    )
    return Cost(sum(map(float, re.findall(r"\d+", members))), seconds - int(steps) / rate, 1 / rate, max(memory, 0.01))


def compare(command: list[str], example: Path) -> str:
    try:
        small, large = (
            measure(command, example, scene) for scene in (example.read_text(), enlarge(example.read_text()))
        )
    except subprocess.CalledProcessError as failure:
        return f"{example.stem:18} {failure.stderr.splitlines()[-1]}"
    ratios = "".join(f"{after / before:9.1f}" for before, after in zip(small, large, strict=True))
    return f"{example.stem:18}{large.members:10.0f}{ratios}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `tumble run`.")
    parser.add_argument("examples", type=Path, nargs="+")
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=1, help="examples at once")
    parser.add_argument("--tumble", default="build/bin/tumble", help="the command")
    arguments, others = parser.parse_known_args()
    settings = [f"time.steps={arguments.steps}", "output={log: {every: 1000000000}}"]
    command = [arguments.tumble, "run", *others, *(word for setting in settings for word in ("--set", setting))]
    print(f"{'':18}{'members':>10}  times the members, set-up, step and memory")
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for line in pool.map(lambda example: compare(command, example), arguments.examples):
            print(line, flush=True)


if __name__ == "__main__":
    main()
