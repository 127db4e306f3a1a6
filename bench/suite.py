"""Times Tumble beside its peers in one go, and prints a Markdown table of figures and targets.

A peer that is not named is reported as not run. The exit status is 1 if a command failed or was stopped.
"""

import argparse
import signal
import sys
import tempfile
import threading
from fnmatch import fnmatchcase
from pathlib import Path

from suite_jobs import Job, Result, Runner, load
from suite_rows import RUNS, all_rows
from suite_table import Row, table

PEERS = {
    "nbody": "NVIDIA's nbody sample",
    "particles": "NVIDIA's particles sample, built with its box doubled",
    "jzfmm": "a Python that has jz-fmm",
    "mjx": "a Python that has MJX",
    "warp": "a Python that has MuJoCo Warp",
    "deme": "a Python that has DEM-Engine 3",
    "rebound": "a Python that has REBOUND 5",
    "lammps": "LAMMPS, with its GRANULAR package",
    "mpirun": "the launcher of that LAMMPS",
    "ode": "tumble_ode_bench",
}


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="of rows or groups, with wildcards; all by default")
    parser.add_argument("--skip", action="append", default=[], metavar="NAME", help="leave out a row or group")
    parser.add_argument("--list", action="store_true", help="print the groups and names")
    parser.add_argument("--tumble", default="build/bin/tumble", help="the command")
    parser.add_argument(
        "--inputs",
        metavar="FOLDER",
        help="with data/grains/data.chute, data/robots/a1/a1.urdf, scenes/rover.yaml and scenes/itokawa.yaml",
    )
    parser.add_argument("--json", type=Path, default=Path("suite.json"), metavar="FILE", help="for the raw figures")
    parser.add_argument("--resume", action="store_true", help="keep that file's figures, and run what it lacks")
    parser.add_argument("--report", action="store_true", help="run nothing, and print the table from that file")
    parser.add_argument("--limit", type=float, metavar="SECONDS", help="stop then, and print what there is")
    parser.add_argument("--patience", type=float, default=300, metavar="SECONDS", help="for a peer to compile")
    parser.add_argument("--rover-runs", type=int, default=RUNS, metavar="N", help="each takes over a minute")
    parser.add_argument("--rover-seconds", type=float, metavar="T", help="drive for less than the scene's whole time")
    peers = parser.add_argument_group("peers")
    for option, meaning in PEERS.items():
        peers.add_argument(f"--{option}", metavar="COMMAND", help=meaning)
    return parser


def is_named(row: Row, patterns: list[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns for name in (row.name, row.group))


def choose(rows: list[Row], names: list[str], skipped: list[str]) -> list[Row]:
    for pattern in (*names, *skipped):
        if not any(is_named(row, [pattern]) for row in rows):
            raise ValueError(f"no row or group is called {pattern}; --list gives the names")
    return [row for row in rows if is_named(row, names or ["*"]) and not is_named(row, skipped)]


def jobs_to_run(rows: list[Row], results: dict[str, Result]) -> list[Job]:
    """Each once, though rows share them. What a job needs runs again with it, since its files are not kept."""
    jobs = {job.name: job for row in rows for job in row.jobs if not job.lacks}
    needed = {job.needs.name for job in jobs.values() if job.needs}
    due = [job for name, job in jobs.items() if name not in needed and (name not in results or results[name].failure)]
    return [each for job in due for each in (job.needs, job) if each]


def run(jobs: list[Job], runner: Runner, limit: float | None) -> None:
    """A signal or the limit ends the jobs, but not the suite."""
    for number in (signal.SIGINT, signal.SIGTERM):
        # The interrupted thread may hold the runner's lock.
        signal.signal(number, lambda *_: threading.Thread(target=runner.stop).start())
    if limit is not None:
        timer = threading.Timer(limit, runner.stop)
        timer.daemon = True
        timer.start()
    runner.run_all(jobs)


def main() -> int:
    parser = make_parser()
    options = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            rows = choose(all_rows(options, Path(scratch)), options.names, options.skip)
            results = load(options.json) if options.report or (options.resume and options.json.exists()) else {}
        except (OSError, ValueError, TypeError, AttributeError) as failure:
            parser.error(str(failure))
        if options.list:
            print("\n".join(f"{row.group:10}{row.name}" for row in rows))
            return 0
        if not options.json.parent.is_dir():
            parser.error(f"there is no folder for {options.json}")
        jobs = [] if options.report else jobs_to_run(rows, results)
        run(jobs, Runner(results, options.json, options.patience), options.limit)
    print(table(rows, results))
    return int(any(job.name not in results or results[job.name].failure for job in jobs))


if __name__ == "__main__":
    sys.exit(main())
