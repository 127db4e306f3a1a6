"""The wheel, installed where nothing else is, and its bindings against what the compiler makes of the headers."""

import ctypes
import importlib.util
import math
import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np
import pytest
from conftest import COMMAND, ROOT

tumble = pytest.importorskip("tumble", reason="`make test` installs the package")
c = tumble.c


def run(*words, **options):
    result = subprocess.run(words, capture_output=True, text=True, check=False, timeout=300, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def python(code, folder):
    return run(sys.executable, "-c", code, cwd=folder)


USES_EVERY_LIBRARY = f"""
world = tumble.World.from_file({str(ROOT / "examples/picker.yaml")!r}, backend="cpu", threads=2)
world.add_body(tumble.Shape.from_file({str(ROOT / "examples/rock.obj")!r}, convex=True), mass=1, position=[9, 9, 9])
world.step(2)
world.save("world.h5")
assert tumble.World.load("world.h5", backend="cpu").steps_taken == 2
"""


def test_a_clean_environment_gets_the_library_and_the_command(tmp_path):
    wheels = list((COMMAND.parents[1] / "wheel").glob("tumble-*.whl"))
    if not wheels:
        pytest.skip("`make test` builds the wheel")
    prefix = tmp_path / "clean"
    run(sys.executable, "-m", "venv", "--without-pip", prefix)
    packages = Path(sysconfig.get_path("purelib", vars={"base": prefix}))
    for part in Path(np.__file__).parents[1].glob("numpy*"):
        (packages / part.name).symlink_to(part)
    run(
        sys.executable, "-m", "pip", "--python", prefix / "bin/python", "install", "--no-index", "--no-compile", *wheels
    )

    bare = {"cwd": tmp_path, "env": {"PATH": os.defpath}}
    scene = ROOT / "examples/figure_eight.yaml"
    run(prefix / "bin/tumble", "run", scene, "--backend", "cpu", "--set", "output.snapshots.every=1000000", **bare)
    end = tumble.read(max((tmp_path / "figure_eight.out/snapshots").iterdir()))
    assert end.positions[0] == pytest.approx([0.97000436, -0.24308753, 0], abs=2e-3)
    refusal = subprocess.run([prefix / "bin/tumble", "run", "absent.yaml"], capture_output=True, check=False, **bare)
    assert refusal.returncode == 2

    code = f"import tumble{USES_EVERY_LIBRARY}print(open('/proc/self/maps').read())"
    loaded = set(
        re.findall(r"/\S*/lib(?:tumble|hdf5|yaml|qhull|gomp|assimp)\S*", run(prefix / "bin/python", "-c", code, **bare))
    )
    assert {Path(library).parent for library in loaded} == {packages.resolve() / "tumble/native"}
    assert len(loaded) >= 7
    assert (packages / "tumble/py.typed").exists()


def test_nothing_that_it_carries_needs_more_than_the_systems_own_libraries():
    carried = {file.name for file in c.NATIVE_FOLDER.iterdir()}
    listing = run("readelf", "--dynamic", *c.NATIVE_FOLDER.iterdir())
    system = {"libc", "libm", "libdl", "librt", "libpthread", "libresolv", "libgcc_s", "libstdc++", "libz"}
    needed = set(re.findall(r"\(NEEDED\).*\[(.*)\]", listing)) - carried
    assert {name.split(".so")[0] for name in needed if not name.startswith("ld-linux")} <= system
    names = re.findall(r"\(SONAME\).*\[(.*)\]", listing)
    assert len(names) == len(carried) - 1
    assert all(re.search(r"-[0-9a-f]{8}\.so", name) for name in names)


NEIGHBOURS = {
    "h5py": "assert h5py.File('world.h5').keys(); h5py.File('own.h5', 'w')['x'] = 1",
    "torch": "assert torch.ones(300, 300).matmul(torch.ones(300, 300)).exp2().isinf().all()",
}


@pytest.mark.parametrize("order", ["tumble, {}", "{}, tumble"])
@pytest.mark.parametrize("neighbour", NEIGHBOURS)
def test_it_works_beside_packages_with_the_same_libraries(neighbour, order, tmp_path):
    if not importlib.util.find_spec(neighbour):
        pytest.skip(f"{neighbour} is absent")
    code = (
        f"import {order.format(neighbour)}{USES_EVERY_LIBRARY}{NEIGHBOURS[neighbour]}{USES_EVERY_LIBRARY}print('done')"
    )
    assert python(code, tmp_path) == "done\n"


def test_every_name_in_the_headers_is_bound():
    code = re.sub(
        r"//.*|#ifndef (\w+)\n#define \1", "", "".join(file.read_text() for file in (ROOT / "include/tumble").iterdir())
    )
    names = set(re.findall(r"\b(?:tumble|TUMBLE)_\w+", code))
    assert len(names) > 300
    assert names - set(dir(c)) == set()


def test_structs_and_constants_are_as_the_compiler_has_them(tmp_path):
    ours = {name: float(value) for name, value in vars(c).items() if name.startswith("TUMBLE_")}
    for name, kind in vars(c).items():
        if name.startswith("tumble_") and getattr(kind, "_fields_", None):
            ours[f"sizeof({name})"] = ctypes.sizeof(kind)
            for field, field_type in kind._fields_:
                member = f"(({name} *)0)->{field}"
                ours[f"offsetof({name}, {field})"] = getattr(kind, field).offset
                ours[f"sizeof({member})"] = ctypes.sizeof(field_type)
                if getattr(field_type, "_type_", None) in tuple("dfiIlLqQ"):
                    ours[f"(__typeof__({member}))0.5"] = 0.5 if field_type._type_ in "df" else 0
    values = ",\n".join(f"(double)({expression})" for expression in ours)
    (tmp_path / "values.c").write_text(f"#include <tumble/tumble.h>\nconst double values[] = {{{values}}};")
    run("cc", "-shared", "-fPIC", f"-I{ROOT}/include", "values.c", "-o", "values.so", cwd=tmp_path)
    theirs = (ctypes.c_double * len(ours)).in_dll(ctypes.CDLL(tmp_path / "values.so"), "values")
    assert dict(zip(ours, theirs, strict=True)) == pytest.approx(ours, rel=0, abs=0, nan_ok=True)


def test_the_c_api_runs_a_kepler_orbit():
    definition, pair, world = c.tumble_default_world(), c.tumble_default_particles(), ctypes.POINTER(c.tumble_world)()
    definition.device.backend = c.TUMBLE_BACKEND_CPU
    definition.gravity.mutual, definition.gravity.G = True, 1
    pair.count = 2
    pair.positions = np.array([[0, 0, 0], [0.4, 0, 0]])
    pair.velocities = np.array([[0, 0, 0], [0, 2.0, 0]])
    pair.masses = np.array([1.0, 0])
    c.tumble_world_create(definition, world)
    c.tumble_add_particles(world, pair, None)
    c.tumble_step(world, 1000)
    place = np.empty(3)
    c.tumble_get_positions(world, c.tumble_range(1, 1), place)
    assert place == pytest.approx([-0.6289481768, 0.7996647310, 0], abs=1e-5)

    with pytest.raises(tumble.InputError, match="time step must be positive"):
        c.tumble_set_time_step(world, -math.inf)
    for wrong in (np.empty(3, np.float32), np.empty(6)[::2]):
        with pytest.raises(ctypes.ArgumentError):
            c.tumble_get_positions(world, c.tumble_range(1, 1), wrong)
    with pytest.raises(AttributeError, match="timestep"):
        definition.timestep = 1
    c.tumble_world_destroy(world)


def test_all_that_is_public_is_documented():
    public = [getattr(tumble, name) for name in tumble.__all__]
    members = [
        getattr(kind, name)
        for kind in (tumble.World, tumble.Shape, tumble.Body, tumble.Joint, tumble.Robot)
        for name in dir(kind)
        if not name.startswith("_") and name not in ("id", "name")
    ]
    assert [thing for thing in public + members if not thing.__doc__] == []
    assert "kick-drift-kick" in c.tumble_step.__doc__


def test_the_manuals_code_runs(capsys):
    exec("".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)), {})
    shape, method = capsys.readouterr().out.splitlines()
    assert float(shape.removeprefix("(1000, 3)")) == pytest.approx(3 * math.pi / 64, rel=0.1)
    assert method == "TUMBLE_METHOD_DIRECT 0.0"
