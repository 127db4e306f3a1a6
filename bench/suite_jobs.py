"""Runs the suite's commands so that none disturbs another's timing, and keeps what each gave."""

import contextlib
import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from enum import Enum, auto
from pathlib import Path
from queue import SimpleQueue
from typing import IO

from suite_figures import Figures, medians

KEPT_CHARACTERS = 3000
UNSAID = {"runs", "steps_per_run", "least_seconds_per_step", "most_seconds_per_step"}  # in lines of progress


class Place(Enum):
    GPU = auto()  # alone on the card
    CORE = auto()  # on a core of its own, meanwhile
    ALL_CORES = auto()  # with nothing else running
    UNTIMED = auto()  # on the card, before anything is timed there


@dataclass(frozen=True)
class Job:
    name: str
    words: tuple[str, ...]
    read: Callable[[str], Figures]
    place: Place
    repeats: int = 1  # for a program that times only one run
    settings: tuple[tuple[str, str], ...] = ()  # of the environment
    waits: bool = False  # it compiles, prints `ready`, and times itself when it gets a line
    lane: str = ""  # jobs on one core that share a lane run in turn on the same core
    needs: "Job | None" = None
    lacks: str = ""  # the option without which it cannot run

    @property
    def command(self) -> str:
        return shlex.join([*map("=".join, self.settings), *self.words])


@dataclass
class Result:
    command: str
    figures: Figures = field(default_factory=dict)
    runs: list[Figures] = field(default_factory=list)
    seconds: float = 0  # of the clock, less any wait for its turn
    failure: str = ""
    output: str = ""


def load(path: Path) -> dict[str, Result]:
    return {name: Result(**result) for name, result in json.loads(path.read_text()).items()}


def split_cores() -> tuple[list[int], set[int]]:
    """Gives a quarter of the processors, each on its own core, and those that share a core with none of them."""
    everything = os.sched_getaffinity(0)
    lone: list[int] = []
    rest = set(everything)
    while rest and len(lone) < max(len(everything) // 4, 1):
        lone.append(max(rest))
        rest = {other for other in rest if core_of(other) != core_of(lone[-1])}
    return lone, rest or everything


def core_of(processor: int) -> str:
    path = Path(f"/sys/devices/system/cpu/cpu{processor}/topology/thread_siblings_list")
    return path.read_text() if path.exists() else str(processor)


def kill(process: subprocess.Popen[str]) -> None:
    """With whatever it started."""
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


class Runner:
    """Adds to `results`, and writes them to `path` after each job. `patience` is the seconds allowed for preparing."""

    def __init__(self, results: dict[str, Result], path: Path, patience: float) -> None:
        self.results, self.path, self.patience = results, path, patience
        self.lock = threading.Lock()
        self.running: set[subprocess.Popen[str]] = set()
        self.is_stopped = False

    def stop(self) -> None:
        with self.lock:
            self.is_stopped = True
            for process in self.running:
                kill(process)

    def start(self, job: Job, errors: IO[str]) -> subprocess.Popen[str]:
        with self.lock:
            if self.is_stopped:
                raise InterruptedError("stopped")
            process = subprocess.Popen(
                job.words,
                env=os.environ | dict(job.settings),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                errors="replace",
                start_new_session=True,
            )
            self.running.add(process)
            return process

    def run_once(self, job: Job, result: Result, await_turn: Callable[[], object]) -> Figures:
        with tempfile.TemporaryFile("w+", errors="replace") as errors, self.start(job, errors) as process:
            assert process.stdout
            impatience = threading.Timer(self.patience, kill, [process])  # Every timing on the card waits for these.
            if job.waits or job.place is Place.UNTIMED:
                impatience.start()
            if job.waits and any(line == "ready\n" for line in process.stdout):
                impatience.cancel()
                paused = time.perf_counter()
                await_turn()
                result.seconds -= time.perf_counter() - paused
            text = process.communicate("\n")[0]
            impatience.cancel()
            with self.lock:
                self.running.remove(process)
            errors.seek(0)
            complaints = errors.read()
        result.output = text[-KEPT_CHARACTERS:] + complaints[-KEPT_CHARACTERS:]
        if process.returncode == -signal.SIGKILL:
            raise OSError("stopped")
        if process.returncode:
            last_words = (complaints.strip() or text.strip()).rpartition("\n")[2]
            raise OSError(f"exit {process.returncode}: {last_words[:200]}")
        return job.read(text)

    def run(self, job: Job, await_turn: Callable[[], object] = lambda: None) -> None:
        if self.is_stopped:
            return
        result, began = Result(job.command), time.perf_counter()
        try:
            for _ in range(job.repeats):
                result.runs.append(medians([self.run_once(job, result, await_turn)]))
            result.figures = medians(result.runs)
        except (OSError, ValueError, LookupError, ZeroDivisionError) as failure:
            result.failure = str(failure)
        result.seconds += time.perf_counter() - began
        with self.lock:
            self.results[job.name] = result
            draft = self.path.with_name(f"{self.path.name}.part")
            draft.write_text(json.dumps({name: asdict(each) for name, each in self.results.items()}, indent=1))
            draft.replace(self.path)
            figures = ", ".join(f"{key} {value:.4g}" for key, value in result.figures.items() if key not in UNSAID)
            print(f"{result.seconds:6.1f} s  {job.name}: {result.failure or figures}", file=sys.stderr, flush=True)

    def run_lane(self, jobs: list[Job], free_cores: SimpleQueue[int]) -> None:
        core = free_cores.get()
        os.sched_setaffinity(0, {core})  # of this thread, and so of what it starts
        try:
            for job in jobs:
                self.run(job)
        finally:
            free_cores.put(core)

    def prepare(self, job: Job, pool: ThreadPoolExecutor) -> tuple[threading.Event, Callable[[], None]]:
        """Starts a job that waits. Gives the event of its being ready or over, and the call that lets it finish."""
        ready, turn = threading.Event(), threading.Event()

        def await_turn() -> None:
            ready.set()
            while not (self.is_stopped or turn.wait(0.1)):
                pass

        def finish() -> None:
            turn.set()
            ending.result()

        ending = pool.submit(self.run, job, await_turn)
        ending.add_done_callback(lambda _: ready.set())
        return ready, finish

    def run_all(self, jobs: list[Job]) -> None:
        """Takes the card's and the whole machine's jobs in their order, once all that is untimed has left the card."""
        everything, (lone, rest) = os.sched_getaffinity(0), split_cores()
        free_cores: SimpleQueue[int] = SimpleQueue()
        for core in lone:
            free_cores.put(core)
        lanes: dict[str, list[Job]] = {}
        for job in jobs:
            if job.place is Place.CORE:
                lanes.setdefault(job.lane or job.name, []).append(job)
        os.sched_setaffinity(0, rest)
        with ThreadPoolExecutor(len(jobs) + 1) as pool, ThreadPoolExecutor(len(lone)) as cores:
            try:
                on_cores = [cores.submit(self.run_lane, lane, free_cores) for lane in lanes.values()]
                waiting = {job: self.prepare(job, pool) for job in jobs if job.waits}
                wait_for([pool.submit(self.run, job) for job in jobs if job.place is Place.UNTIMED])
                for ready, _ in waiting.values():
                    ready.wait()
                for job in jobs:
                    if job.waits:
                        waiting[job][1]()
                    elif job.place is Place.GPU:
                        self.run(job)
                    elif job.place is Place.ALL_CORES:
                        wait_for(on_cores)
                        os.sched_setaffinity(0, everything)
                        self.run(job)
                        os.sched_setaffinity(0, rest)
                wait_for(on_cores)
            finally:
                self.stop()
                os.sched_setaffinity(0, everything)


def wait_for(futures: Iterable[Future[None]]) -> None:
    for future in futures:
        future.result()
