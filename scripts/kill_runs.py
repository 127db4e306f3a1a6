"""Kills runs at random moments and resumes them, and checks that each ends with the bytes of an undisturbed run."""

import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from endurance import make_parser, run_command


def contents(folder: Path) -> dict[Path, bytes]:
    """A report tells of the clock and of restarts before its plots."""
    found = {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    found[Path("report.html")] = found[Path("report.html")].split(b"<div id='plots'>")[1]
    return found


def seconds_to_run(command: list[str]) -> float:
    start = time.monotonic()
    subprocess.run(command, check=True)
    return time.monotonic() - start


def is_killed(command: list[str], delay: float | None) -> bool:
    with subprocess.Popen(command) as process:
        try:
            process.wait(delay)
        except subprocess.TimeoutExpired:
            process.kill()
    if process.returncode not in (0, -signal.SIGKILL):
        sys.exit(f"a run ended with status {process.returncode}")
    return process.returncode != 0


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance, scratch = random.Random(options.seed), Path(tempfile.mkdtemp(prefix="tumble-kills-"))
    whole, broken = scratch / "whole", scratch / "broken"
    undisturbed, disturbed = (run_command(options, to, "output.checkpoint.minutes=0") for to in (whole, broken))
    whole_run, overhead = seconds_to_run(undisturbed), seconds_to_run(undisturbed)
    expected = contents(whole)
    kills = runs = within_writes = 0
    while kills < options.kills:
        longest = overhead + whole_run / 4
        while is_killed(disturbed, chance.uniform(0, longest) if kills < options.kills else None):
            kills += 1
            within_writes += any(broken.rglob("*.partial"))
            longest *= 1.02  # in case the machine has slowed
        found = contents(broken)
        if differing := sorted(str(name) for name in {*found, *expected} if found.get(name) != expected.get(name)):
            sys.exit(f"after {kills} kills these differ within {scratch}: {', '.join(differing)}")
        runs += 1
        shutil.rmtree(broken)
    shutil.rmtree(scratch)
    print(f"{kills} kills ({within_writes} left a partial file): {runs} runs ended with the same {len(expected)} files")


if __name__ == "__main__":
    main()
