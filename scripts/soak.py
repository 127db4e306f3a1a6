"""Runs a small coupled scene for a long time, and checks that its resident memory stays flat."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from endurance import make_parser, run_command, step_reached

PARTS = 10


def resident_kib(process: int) -> int:
    """0 once it has ended."""
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return next((int(line.split()[1]) for line in lines if line.startswith("VmRSS:")), 0)


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--most-growth", type=int, default=1024, help="in KiB, from the second tenth to the last")
    options = parser.parse_args()
    settings = [f"time.steps={options.steps}", "output.checkpoint.minutes=0.01", "output.log.every=1000"]
    samples: list[list[int]] = [[] for _ in range(PARTS)]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "soak"
        with subprocess.Popen(run_command(options, folder, *settings, "output.snapshots.every=5000")) as process:
            while process.poll() is None:
                kib, step = resident_kib(process.pid), step_reached(folder)
                if kib and 0 < step < options.steps:
                    samples[step * PARTS // options.steps].append(kib)
                time.sleep(0.05)
    if process.returncode or not all(samples):
        sys.exit("the run failed" if process.returncode else "the run was too short to measure")
    medians = [statistics.median_low(part) for part in samples]
    print("resident KiB in each tenth of the run:", *medians)
    if medians[-1] - medians[1] > options.most_growth:
        sys.exit(f"it grew by {medians[-1] - medians[1]} KiB")


if __name__ == "__main__":
    main()
