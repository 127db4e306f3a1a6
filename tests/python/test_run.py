"""What `tumble run` writes and prints."""

import fcntl
import json
import os
import pty
import struct
import termios

import h5py
import numpy as np
import pynbody
import pytest
from runs import CLUSTER, CPU, KEPLER, assert_same_files, column, contents, rows, settings, write_scene


def test_kepler_orbit(tumble, tmp_path, backend):
    write_scene(tmp_path, KEPLER, "kepler.yaml")
    summary = tumble("run", "kepler.yaml", "--backend", backend).stdout
    out = tmp_path / "kepler.out"
    snapshots = [f"snapshots/{step:09}.csv" for step in (0, 400, 800, 1000)]
    assert list(contents(out)) == ["checkpoint.h5", "log.csv", "report.html", "scene.yaml", *snapshots]

    (last,) = rows(out / snapshots[-1])
    assert ",".join(last) == "id,group,x,y,z,vx,vy,vz,mass,radius,wx,wy,wz,qw,qx,qy,qz"
    assert (float(last["x"]), float(last["y"])) == pytest.approx((-0.6289481768, 0.7996647310), abs=1e-5)

    log = out / "log.csv"
    assert (
        ",".join(rows(log)[0]) == "step,time,count,kinetic,rotational,potential,px,py,pz,lx,ly,lz,contacts,max_overlap"
    )
    assert column(log, "step") == [0, 300, 600, 900, 1000]
    assert column(log, "time") == pytest.approx([0, 0.3, 0.6, 0.9, 1])
    assert np.add(column(log, "kinetic"), column(log, "potential")) == pytest.approx(-0.5, abs=1e-4)
    assert column(log, "lz") == pytest.approx([0.8] * 5)
    assert all(words in summary for words in (f"device   {backend} ", "kernels", "energy   -0.5 to", "drift"))


def test_default_outputs(tumble, tmp_path):
    write_scene(tmp_path, {key: KEPLER[key] for key in ("time", "gravity", "particles")})
    result = tumble("run", "s.yaml", *CPU, "--quiet", "--output", "deep/er")
    assert result.stdout == result.stderr == ""
    out = tmp_path / "deep/er"
    series = json.loads((out / "snapshots.vtkhdf.series").read_text())["files"]
    assert [out / entry["name"] for entry in series] == sorted((out / "snapshots").iterdir())
    assert [entry["time"] for entry in series] == pytest.approx(np.linspace(0, 1, 101))
    with h5py.File(out / series[0]["name"]) as first:
        assert first["VTKHDF/Points"][:].tolist() == [[0.4, 0, 0]]


def test_no_steps_writes_the_start_with_its_fields(tumble, tmp_path):
    write_scene(tmp_path, KEPLER)
    tumble("run", "s.yaml", *CPU, *settings("time.steps=0", "output.snapshots.fields=[acceleration, potential]"))
    (start,) = rows(tmp_path / "s.out/snapshots/000000000.csv")
    assert list(start)[-4:] == ["ax", "ay", "az", "potential"]
    assert (float(start["ax"]), float(start["potential"])) == pytest.approx((-6.25, -2.5))
    assert column(tmp_path / "s.out/log.csv", "step") == [0]


def test_the_scene_as_run_gives_the_same_bytes(tumble, tmp_path, backend):
    write_scene(tmp_path, CLUSTER)
    tumble("run", "s.yaml", "--backend", backend, "--precision", "double", "--set", "seed=5")
    tumble("run", "s.out/scene.yaml", "--backend", backend, "--threads", 1, "--output", "again")
    assert_same_files(contents(tmp_path / "again"), contents(tmp_path / "s.out"))
    assert "seed: 5\nprecision: double\n" in (tmp_path / "s.out/scene.yaml").read_text()


def test_outputs_change_no_bit(tumble, tmp_path, backend):
    write_scene(tmp_path, CLUSTER, output={"snapshots": {"every": 40, "format": "csv", "fields": ["potential"]}})
    often = settings("output.snapshots.every=3", "output.log.every=1", "output.checkpoint.minutes=0")
    tumble("run", "s.yaml", "--backend", backend, "--output", "seldom")
    tumble("run", "s.yaml", "--backend", backend, "--output", "often", *often)
    last = "snapshots/000000040.csv"
    assert (tmp_path / "seldom" / last).read_bytes() == (tmp_path / "often" / last).read_bytes()


def test_names_stay_text(tumble, tmp_path):
    names = ['a, "b"\n: #c', "=1+1", "true"]
    write_scene(tmp_path, KEPLER, particles=[{**KEPLER["particles"][0], "name": name} for name in names])
    tumble("run", "s.yaml", *CPU, "--set", "time.steps=0")
    tumble("run", "s.out/scene.yaml", *CPU, "--output", "again")
    assert [row["group"] for row in rows(tmp_path / "again/snapshots/000000000.csv")] == [names[0], "'=1+1", "true"]


def test_groups_take_types_and_softenings_from_a_file(tumble, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/b.csv").write_text("id,x,y,z,m,type,softening\n7,0,0,0,1,4,1.5\n8,2,0,0,1,1,0.5\n9,9,9,9,1,0,1\n")
    group = {"file": "b.csv", "units": {"length": 2}}
    scene = {
        "time": {"step": 1, "steps": 0},
        "gravity": {"mutual": {"G": 1, "softening": "file"}},
        "particles": [{"name": "dark", "types": [1], **group}, {"name": "stars", "types": ["star"], **group}],
        "output": {"snapshots": {"format": "csv", "fields": ["source_id", "softening", "type", "acceleration"]}},
    }
    write_scene(tmp_path / "in", scene)
    tumble("run", "in/s.yaml", *CPU)
    start = tmp_path / "s.out/snapshots/000000000.csv"
    assert [column(start, name) for name in ("id", "source_id", "type", "softening")] == [
        [0, 1],
        [8, 7],
        [1, 4],
        [1, 3],
    ]
    assert column(start, "ax") == pytest.approx([-4 / 125, 4 / 125], rel=1e-5)


def test_tiles_repeat_the_box(tumble, tmp_path):
    with h5py.File(tmp_path / "box.hdf5", "w") as file:
        counts = np.array([0, 1, 0, 0, 0, 0], "u4")
        header = {"NumPart_ThisFile": counts, "NumPart_Total": counts, "NumFilesPerSnapshot": 1, "Time": 0.0}
        file.create_group("Header").attrs.update({**header, "MassTable": counts * 1.0, "BoxSize": 10.0})
        file["PartType1/Coordinates"] = [[1.0, 2.0, 3.0]]
        file["PartType1/Velocities"] = [[0.0, 0.0, 0.0]]
        file["PartType1/ParticleIDs"] = [1]
    write_scene(tmp_path, KEPLER, particles=[{"name": "box", "file": "box.hdf5", "tile": [2, 1, 2]}])
    tumble("run", "s.yaml", *CPU, "--set", "time.steps=0")
    start = tmp_path / "s.out/snapshots/000000000.csv"
    assert [column(start, axis) for axis in "xyz"] == [[1, 11, 1, 11], [2, 2, 2, 2], [3, 3, 13, 13]]


@pytest.mark.parametrize("centre", ["field", "group"])
def test_a_cold_disc_circles_its_companion(tumble, tmp_path, centre):
    place = {"name": "sun", "position": [5, 0, 0]}
    model = {"model": "disc", "count": 200, "mass": 0, "toomre_q": 0, "scale_height": 1e-4, "equilibrium_with": ["sun"]}
    gravity, groups = {"mutual": {"G": 2}}, [{"name": "disc", "generate": model, "position": [5, 0, 0]}]
    if centre == "field":
        gravity["fields"] = [{"model": "point_mass", "mass": 3, **place}]
    else:
        groups.append({"list": [{"position": [0, 0, 0], "mass": 3}], **place})
    write_scene(tmp_path, KEPLER, gravity=gravity, particles=groups)
    tumble("run", "s.yaml", *CPU, "--set", "time.steps=0")
    x, y, vx, vy = (
        np.array(column(tmp_path / "s.out/snapshots/000000000.csv", n)[:200]) for n in ("x", "y", "vx", "vy")
    )
    assert np.median(np.hypot(vx, vy) ** 2 * np.hypot(x - 5, y)) == pytest.approx(6, rel=0.01)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_galaxy(tumble, tmp_path, shared):
    tumble("run", shared("scenes/galaxy.yaml"), "--set", "time.steps=4")
    log = tmp_path / "galaxy.out/log.csv"
    kinetic, potential = column(log, "kinetic"), column(log, "potential")
    assert (kinetic[0], potential[0]) == pytest.approx((97.639390, -195.60513), rel=1e-6)
    assert kinetic[1] + potential[1] == pytest.approx(kinetic[0] + potential[0], rel=1e-6)
    last = pynbody.load(str(tmp_path / "galaxy.out/snapshots/000000004.tipsy"))
    assert len(last) == 20000
    assert float(last["mass"].sum()) == pytest.approx(130.91738, rel=1e-5)


@pytest.mark.parametrize("columns", [0, 70])
def test_a_terminal_gets_a_progress_bar(tumble, tmp_path, columns):
    write_scene(tmp_path, KEPLER)
    assert tumble("run", "s.yaml", *CPU, "--output", "piped").stderr == ""
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    process = tumble.start("run", "s.yaml", *CPU, "--set", "time.steps=1e15", "--set", "output={}", stderr=terminal)
    os.close(terminal)
    shown = b""
    try:
        while shown.count(b"\r") < 4:
            shown += os.read(screen, 1024)
    finally:
        process.kill()
        process.communicate()
        os.close(screen)
    line = shown.split(b"\r")[3].removesuffix(b"\033[K")
    assert b"%" in line and b"steps/s" in line and line.endswith(b" left") and len(line) < (columns or 80)
