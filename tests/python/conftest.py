"""Fixtures for testing the `tumble` command as a user runs it."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(os.environ.get("TUMBLE_COMMAND", ROOT / "build/bin/tumble")).resolve()
SHARED = Path(os.environ.get("TUMBLE_SHARED", ROOT.parent / "shared")).resolve()

# Spinning OpenMP threads starve each other when tests share few cores.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
if int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "0")) >= (os.cpu_count() or 1):
    os.environ.setdefault("OMP_NUM_THREADS", "1")
# Hundreds of runs would each draw three; test_report.py asks for them.
os.environ["TUMBLE_REPORT_PICTURES"] = "0"
# The sanitizers exit with 1 by default, which would pass for a failure that a test expects.
for variable in ("ASAN_OPTIONS", "UBSAN_OPTIONS"):
    os.environ[variable] = f"exitcode=99:{os.environ.get(variable, '')}"


class Command:
    """Runs the command in one folder."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0, timeout=300, **options):
        """Runs to the end and checks the exit status, unless `status` is None."""
        words = [COMMAND, *map(str, arguments)]
        result = subprocess.run(
            words, cwd=self.folder, capture_output=True, text=True, timeout=timeout, check=False, **options
        )
        assert status is None or result.returncode == status, f"exit {result.returncode}: {result.stderr}"
        return result

    def json(self, *arguments):
        """Runs with --json and parses what is printed."""
        return json.loads(self(*arguments, "--json").stdout)

    def start(self, *arguments, **options):
        """Starts in the background."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
        return subprocess.Popen([COMMAND, *map(str, arguments)], cwd=self.folder, **options)


@pytest.fixture
def tumble(tmp_path):
    """The command, working in the test's own `tmp_path`."""
    return Command(tmp_path)


@pytest.fixture(scope="session")
def shared():
    """Gives the path of a file in the shared folder, and skips the test when it is absent."""

    def find(relative_path):
        path = SHARED / relative_path
        if not path.exists():
            pytest.skip(f"{path} is absent")
        return path

    return find


@pytest.fixture(scope="session")
def usable_backends():
    return {device["backend"] for device in Command(ROOT).json("devices") if device["usable"]}


@pytest.fixture(params=["cpu", "opencl", "cuda"])
def backend(request, usable_backends):
    """Each back end that has a usable device."""
    if request.param not in usable_backends:
        pytest.skip(f"no usable {request.param} device")
    return request.param
