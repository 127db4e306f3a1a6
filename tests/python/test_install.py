"""The installed tree, used from a folder other than the one it was installed in."""

import os
import re
import shlex
import subprocess

import pytest
from conftest import COMMAND, ROOT


def run(*words, **variables):
    result = subprocess.run(words, capture_output=True, text=True, env=os.environ | variables, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    build = COMMAND.parents[1]
    if not (build / "cmake_install.cmake").exists():
        pytest.skip(f"{COMMAND} is not in a build folder")
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def library(prefix):
    return next(prefix.rglob("libtumble.so"))


@pytest.fixture(scope="module")
def flags(library):
    return shlex.split(run("pkg-config", "--cflags", "--libs", "tumble", PKG_CONFIG_PATH=library.parent / "pkgconfig"))


def assert_cluster_is_in_balance(output):
    rows = [[float(word) for word in line.split()[1::2]] for line in output.splitlines()]
    assert [time for time, _, _ in rows] == [0, 1, 2, 3, 4, 5]
    for _, kinetic, potential in rows:
        assert kinetic == pytest.approx(1 / 4, rel=0.1)
        assert kinetic + potential == pytest.approx(-1 / 4, rel=0.02)


def assert_stack_bears_its_weight(output):
    forces = [[float(word) for word in line.split(":")[1].split()] for line in output.splitlines()]
    assert forces == [[50, 40, 30, 20, 10]] * 4


def test_the_command_finds_its_own_library(prefix):
    assert re.search(rf"libtumble\.so\.1 => {re.escape(str(prefix))}/", run("ldd", prefix / "bin/tumble"))
    assert "cpu" in run(prefix / "bin/tumble", "devices")


def test_a_program_builds_with_cmake(prefix, tmp_path):
    run("cmake", "-S", ROOT / "examples", "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    assert_cluster_is_in_balance(run(tmp_path / "cluster"))
    assert_stack_bears_its_weight(run(tmp_path / "stack"))


def test_a_program_builds_with_pkg_config(library, flags, tmp_path):
    run("cc", "-std=c11", "-Wall", "-Werror", ROOT / "examples/stack.c", *flags, "-o", tmp_path / "stack")
    assert_stack_bears_its_weight(run(tmp_path / "stack", LD_LIBRARY_PATH=library.parent))


@pytest.mark.parametrize("language", [("cc", "-xc", "-std=c11"), ("c++", "-xc++", "-std=c++11")], ids=["c", "c++"])
def test_each_header_stands_alone(prefix, language, tmp_path):
    headers = [header.name for header in (ROOT / "include/tumble").iterdir()]
    for name in headers:
        (tmp_path / name).write_text(f"#include <tumble/{name}>\n")
    strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only"]
    run(*language, *strict, f"-I{prefix}/include", *(tmp_path / name for name in headers))


def declared_functions(prefix):
    """Those of tumble.h that are not inline."""
    text = run("cc", "-E", "-P", prefix / "include/tumble/tumble.h")
    return set(re.findall(r"^(?!static|typedef)\w[\w *]*?\b(tumble_\w+)\(", text, re.MULTILINE))


def test_every_function_links_from_cxx(prefix, library, flags, tmp_path):
    uses = "".join(f"    auto volatile use_{name} = &{name};\n" for name in declared_functions(prefix))
    source = tmp_path / "all.cpp"
    source.write_text(f"#include <tumble/tumble.h>\n#include <cstdio>\nint main() {{\n{uses}puts(tumble_version());}}")
    run("c++", source, *flags, "-o", tmp_path / "all")
    version = run("pkg-config", "--modversion", "tumble", PKG_CONFIG_PATH=library.parent / "pkgconfig")
    assert run(tmp_path / "all", LD_LIBRARY_PATH=library.parent) == version


def test_the_library_exports_its_api_and_nothing_else(prefix, library):
    exported = {line.split()[-1] for line in run("nm", "--dynamic", "--defined-only", library).splitlines()}
    assert exported == declared_functions(prefix)


def test_the_library_loads_without_gpu_drivers(library):
    needed = re.findall(r"\(NEEDED\).*\[(.*)\]", run("readelf", "--dynamic", library))
    assert needed
    assert not [name for name in needed if re.search("cuda|opencl", name, re.IGNORECASE)]
