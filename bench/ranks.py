"""Times the tiled chute on one rank and on several: the same tiles for each rank, or with --strong the same in all."""

import argparse
import math
import re
import shlex
import statistics
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

WIDTH, DEPTH, HEIGHT = 40, 20, 60  # of a tile


def run_chute(command: list[str], tiles: int, ranks: int, launcher: str = "") -> tuple[float, int]:
    """Steps a second without outputs, as the report gives them, and the bytes that rank 0 sent in a step."""
    across = max(n for n in range(1, math.isqrt(tiles) + 1) if tiles % n == 0)
    deep = tiles // across
    settings = [f"grains.{group}.tile=[{across}, {deep}, 1]" for group in ("flow", "base")]
    settings += [f"domain.max=[{WIDTH * across}, {DEPTH * deep}, {HEIGHT}]", "output.log.every=1000000000"]
    with tempfile.TemporaryDirectory() as folder:
        words = [*shlex.split(launcher), "-n", str(ranks)] if launcher else []
        words += [*command, "--device", "0" if launcher else ",".join("0" * ranks), "--output", folder]
        words += [word for setting in settings for word in ("--set", setting)]
        summary = subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout
        rate = re.search(r"Without outputs<td>([\d.]+)", Path(folder, "report.html").read_text())
    sent = re.search(r"sent (\d+) bytes", summary)
    return float(rate[1]) if rate else math.nan, int(sent[1]) if sent else 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `tumble run`.")
    parser.add_argument("scene", help="the chute, with groups `flow` and `base`")
    parser.add_argument("ranks", type=int)
    parser.add_argument("--tiles", type=int, default=1, help="of 32,000 grains, on one rank")
    parser.add_argument("--strong", action="store_true")
    parser.add_argument("--launcher", default="", help="such as mpirun; without one, the ranks are threads")
    parser.add_argument("--steps", type=int, default=1500)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--tumble", default="build/bin/tumble", help="the command")
    arguments, others = parser.parse_known_args()
    command = [arguments.tumble, "run", arguments.scene, "--set", f"time.steps={arguments.steps}", *others]
    ranks, tiles, ratios = arguments.ranks, arguments.tiles, []
    for _ in range(arguments.runs):
        alone, _ = run_chute(command, tiles, 1)
        split, sent = run_chute(command, tiles if arguments.strong else tiles * ranks, ranks, arguments.launcher)
        ratios.append(split / alone)
        line = (
            f"{alone:.0f} steps/s on one rank, and {split:.0f} on {ranks}, of which the first sent {sent} bytes a step"
        )
        if not arguments.strong:  # cores that share caches and memory slow each other, with no exchange at all
            with ThreadPoolExecutor(ranks) as pool:
                apart = statistics.median(pool.map(lambda _: run_chute(command, tiles, 1)[0], range(ranks)))
            line += f"; {apart:.0f} in each of {ranks} separate runs"
        print(line, flush=True)
    print(f"the median ratio is {statistics.median(ratios):.2f}")


if __name__ == "__main__":
    main()
