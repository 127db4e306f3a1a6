"""The set-up script, on a path that holds only stand-ins for the programs it looks for."""

import shutil
import subprocess

import pytest
from conftest import ROOT

EVERYTHING = ["cc", "c++", "cmake", "ninja", "pkg-config", "mpicc", "ldconfig", "grep"]


@pytest.fixture
def set_up(tmp_path):
    def run(missing=(), apt_status=None):
        scripts = {name: "exit 0" for name in EVERYTHING if name not in missing} | {"sudo": 'exec "$@"'}
        if apt_status is not None:
            scripts["apt-get"] = f'echo "apt-get $*"; exit {apt_status}'
        for name, script in scripts.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / name).chmod(0o755)
        (tmp_path / "env").symlink_to(shutil.which("env"))
        words = [shutil.which("bash"), ROOT / "scripts/setup.sh", "build"]
        return subprocess.run(words, env={"PATH": tmp_path}, capture_output=True, text=True, check=False)

    return run


def test_nothing_is_installed_when_nothing_is_missing(set_up):
    result = set_up(apt_status=0)
    assert (result.returncode, result.stdout) == (0, "")


def test_only_what_is_missing_is_installed(set_up):
    result = set_up(missing=["cmake"], apt_status=0)
    assert result.returncode == 0
    assert result.stdout.endswith("install --yes --no-install-recommends cmake\n")


@pytest.mark.parametrize("apt_status", [None, 100], ids=["no apt", "apt fails"])
def test_what_cannot_be_installed_is_listed(set_up, apt_status):
    result = set_up(missing=["cmake", "c++"], apt_status=apt_status)
    assert result.returncode == 1
    assert result.stderr.endswith("g++ cmake\n")


def test_an_optional_package_does_not_stop_the_build(set_up):
    result = set_up(missing=["ninja"])
    assert result.returncode == 0
    assert "ninja-build" in result.stderr
