"""`output.pictures` and `tumble render`, read back by Pillow."""

import math
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from runs import CPU, assert_same_files, contents, settings, write_scene

SAND = {"density": 2000, "young": 1e6, "poisson": 0.3, "restitution": 0.5, "friction": 0.5}
# From above and in parallel, at ten pixels to a unit.
PLAN = {
    "size": [96, 64],
    "legend": False,
    "time": False,
    "camera": {"position": [0, 0, 3.2 / math.tan(0.2)], "target": [0, 0, 0], "orthographic": True},
}
DRIFT = {
    "time": {"step": 0.001, "steps": 100},
    "materials": {"default": SAND},
    "grains": [{"name": "a", "list": [{"position": [-2, 1, 0], "velocity": [40, -20, 0], "radius": 1}]}],
    "output": {"snapshots": {"every": 50}, "pictures": PLAN},
}
# Everything that a snapshot leaves to the scene: clumps, shapes off their body's axes, a cord, and walls with events.
WORKSHOP = {
    "worlds": 2,
    "time": {"step": 0.001, "steps": 60},
    "materials": {"default": SAND},
    "particles": [{"name": "dust", "list": [{"position": [4, 2, 0], "velocity": [0, 5, 0], "mass": 1}]}],
    "grains": [
        {"name": "pairs", "clump": "pair.csv", "list": [{"position": [-3, 2, 0], "spin": [0, 0, 9], "radius": 0.6}]},
        {"name": "balls", "list": [{"position": [-3, -2, 0], "velocity": [5, 0, 0], "radius": 0.5}]},
    ],
    "bodies": [
        {"name": "gate", "shape": {"sphere": 0.4}, "position": [3, 0, 0], "motion": "fixed", "active": [0, 0.04]},
        {
            "name": "hammer",
            "shapes": [{"box": [1.5, 0.2, 0.2]}, {"cone": {"radius": 0.3, "length": 0.8}, "position": [0.7, 0.2, 0]}],
            "position": [1, 2, 0],
            "spin": [3, 5, 12],
        },
        {"name": "blade", "shape": {"box": [3, 0.3, 0.3]}, "position": [1, -1.4, 0], "motion": "driven"},
    ],
    "joints": [
        {
            "name": "rope",
            "type": "distance",
            "bodies": ["world", "hammer"],
            "anchor": [-1, 0, 0],
            "second_anchor": [1, 2, 0],
            "limits": [0, 9],
        }
    ],
    "events": [{"at": 0.01, "set": "bodies.blade.spin", "to": [0, 0, 30], "over": 0.03}],
}
FAKE_FFMPEG = f"""#!{sys.executable}
import os, sys
with open(sys.argv[-1].removeprefix("file:"), "wb") as film:
    film.write(sys.stdin.buffer.read())
sys.exit(int(os.environ.get("FFMPEG_STATUS", 0)))
"""


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB")).astype(int)


def coloured_patch(path):
    """The area and the middle of what is not grey."""
    rows, columns = np.nonzero(np.ptp(pixels(path), axis=2) > 60)
    return len(rows), columns.mean() + 0.5, rows.mean() + 0.5


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.fixture
def drift(tumble):
    write_scene(tumble.folder, DRIFT)
    tumble("run", "s.yaml", *CPU)
    return tumble.folder / "s.out"


def path_with_ffmpeg(folder):
    (folder / "bin").mkdir()
    (folder / "bin/ffmpeg").write_text(FAKE_FFMPEG)
    (folder / "bin/ffmpeg").chmod(0o755)
    return {**os.environ, "PATH": str(folder / "bin")}


def test_a_run_and_a_rendering_show_a_grain_where_it_has_drifted_to(tumble, drift):
    tumble("render", "s.out", *CPU)
    for folder in ("pictures", "frames"):
        assert names(drift / folder) == ["000000000.png", "000000050.png", "000000100.png"]
        for frame, name in enumerate(names(drift / folder)):
            area, x, y = coloured_patch(drift / folder / name)
            assert area == pytest.approx(math.pi * 100, rel=0.08)
            assert (x, y) == pytest.approx((28 + 20 * frame, 22 + 10 * frame), abs=0.4)


@pytest.mark.parametrize("snapshots", ["vtkhdf", "csv", "lammps", "gadget-hdf5"])
def test_snapshots_draw_as_the_live_world_did(tumble, snapshots):
    (tumble.folder / "pair.csv").write_text("x,y,z,r\n-1,0,0,1\n1,0,0,0.8\n")
    camera = {"position": [0, -4, 16], "follow": "hammer"}
    look = {**PLAN, "size": [160, 120], "world": 1, "camera": camera, "bounds": {"min": [-4] * 3, "max": [4] * 3}}
    if snapshots not in ("vtkhdf", "csv"):  # they have no ids of Tumble's, by which groups' colours are shaded
        look |= {"colour": "speed", "range": [0, 5]}
    write_scene(tumble.folder, WORKSHOP, output={"snapshots": {"every": 30, "format": snapshots}, "pictures": look})
    tumble("run", "s.yaml", *CPU)
    tumble("render", "s.out", *CPU)
    run = tumble.folder / "s.out"
    for name in names(run / "pictures"):
        assert np.count_nonzero(abs(pixels(run / "pictures" / name) - pixels(run / "frames" / name)) > 3) < 6
    assert np.count_nonzero(pixels(run / "frames/000000000.png") != pixels(run / "frames/000000060.png")) > 1000


def test_pictures_change_no_result_and_a_resumed_run_draws_the_same(tumble):
    look = {"every": 20, "size": [96, 64], "colour": "stress"}
    grains = [{"name": "a", "radius": 0.1, "fill": {"shape": {"sphere": 0.5}, "velocity_dispersion": 8, "count": 30}}]
    write_scene(tumble.folder, DRIFT, grains=grains, output={"snapshots": {"every": 50}, "pictures": look})
    write_scene(tumble.folder, DRIFT, "blind.yaml", grains=grains, output={"snapshots": {"every": 50}})
    tumble("run", "s.yaml", *CPU, "--output", "whole")
    tumble("run", "blind.yaml", *CPU)
    assert contents(tumble.folder / "whole/snapshots") == contents(tumble.folder / "blind.out/snapshots")
    for steps in (33, 60, 100):
        tumble("run", "s.yaml", *CPU, "--output", "parts", "--resume", *settings(f"time.steps={steps}"))
    assert_same_files(contents(tumble.folder / "parts"), contents(tumble.folder / "whole"))
    assert "colouring by speed" in tumble("render", "whole", *CPU, "-o", "a.png").stderr

    (tumble.folder / "parts/pictures/mine.png").write_text("kept")
    tumble("run", "blind.yaml", *CPU, "--output", "parts", "--overwrite")
    assert names(tumble.folder / "parts/pictures") == ["mine.png"]


def test_a_run_with_no_snapshots_is_drawn_from_its_checkpoint(tumble):
    write_scene(tumble.folder, DRIFT, output={"log": {}})
    tumble("run", "s.yaml", *CPU)
    camera = ("--camera", f"0,0,{3.2 / math.tan(0.2)}", "--target", "0,0,0", "--orthographic", "--no-legend")
    tumble("render", "s.out", *CPU, "-o", "a.png", "--size", "96x64", "--colour", "force", *camera)
    assert coloured_patch(tumble.folder / "a.png")[1:] == pytest.approx((68, 42), abs=1)


def test_the_time_and_the_legend_are_in_the_top_corners(tumble):
    look = ("-o", "a.png", "--overwrite", "--size", "320x200", "--colour", "speed", *CPU)
    write_scene(tumble.folder, DRIFT, output={"snapshots": {"every": 100}})
    tumble("run", "s.yaml", *CPU)

    def drawn(*options):
        tumble("render", "s.out", *look, *options)
        return pixels(tumble.folder / "a.png")

    bare = drawn("--no-time", "--no-legend")
    for option, columns in (("--no-legend", range(80)), ("--no-time", range(250, 320))):
        rows, changed, _ = np.nonzero(drawn(option) != bare)
        assert set(changed) <= set(columns)
        assert len(changed) > 100
        assert rows.min() < 15


def test_a_film_is_its_frames_in_order_through_ffmpeg(tumble, drift):
    environment = path_with_ffmpeg(tumble.folder)
    frames = b"".join(path.read_bytes() for path in sorted((drift / "pictures").iterdir()))
    tumble("render", "s.out", "-o", "own; $(x) %d.mp4", env=environment)
    assert (tumble.folder / "own; $(x) %d.mp4").read_bytes() == frames
    tumble("render", "s.out", *CPU, "-o", "small.mp4", "--size", "8x8", "--every", 2, env=environment)
    assert (tumble.folder / "small.mp4").read_bytes().count(b"\x89PNG") == 2
    assert names(tumble.folder) == ["bin", "own; $(x) %d.mp4", "s.out", "s.yaml", "small.mp4"]

    failing = {**environment, "FFMPEG_STATUS": "3"}
    result = tumble("render", "s.out", *CPU, "-o", "small.mp4", "--samples", 1, "--overwrite", env=failing, status=1)
    assert "the frames are in small.frames" in result.stderr
    assert (tumble.folder / "small.mp4").read_bytes().count(b"\x89PNG") == 2
    assert not list(tumble.folder.glob(".*"))


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is absent")
def test_a_film_keeps_its_colours_to_its_edges(tumble, drift):
    look = ("--size", "33x17", "--background", "0,0.6,0.2", "--camera", "0,-90,0", "--target", "0,-99,0")
    tumble("render", "s.out", *CPU, "-o", "odd.mp4", "--frame", 0, *look)
    decode = ["ffmpeg", "-i", tumble.folder / "odd.mp4", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    decoded = subprocess.run(decode, capture_output=True, check=True)
    assert b"bt709" in decoded.stderr
    assert np.abs(np.frombuffer(decoded.stdout, np.uint8).reshape(18, 34, 3) - [0, 153, 51]).max() <= 4


def test_without_ffmpeg_the_frames_are_kept(tumble, drift):
    environment = {**os.environ, "PATH": str(drift)}
    result = tumble("render", "s.out", *CPU, "-o", "film.mp4", "--samples", 1, env=environment, status=1)
    assert "apt install ffmpeg" in result.stderr
    assert len(names(tumble.folder / "film.frames")) == 3


def test_bad_renderings_are_refused_and_write_nothing(tumble, drift):
    (tumble.folder / "old.png").write_text("kept")
    before = contents(tumble.folder)
    for arguments, words in [
        (["nowhere"], "cannot open nowhere"),
        (["."], "has no scene.yaml"),
        (["s.out", "-o", "old.png"], "--overwrite"),
        (["s.out", "-o", "s.out/pictures"], "--overwrite"),
        (["s.out", "-o", "a.jpg"], "must be a .png"),
        (["s.out", "--size", "9000x2"], "from 1 to 8192"),
        (["s.out", "--frame", "3"], "from -3 to 2"),
        (["s.out", "--colour", "heat"], "group, speed"),
        (["s.out", "--colour", "stress"], "add stress to output.snapshots.fields"),
        (["s.out", "--follow", "ghost"], 'no body named "ghost"'),
        (["s.out", "--camera", "1,2"], "three numbers"),
        (["s.out", "--camera", "0,0,0"], "at its own target"),
        (["s.out", "--world", "1"], "world"),
    ]:
        assert words in tumble("render", *arguments, *CPU, status=2).stderr
    assert contents(tumble.folder) == before
    (drift / "snapshots/000000100.vtkhdf").write_text("cut short")
    assert "000000100.vtkhdf" in tumble("render", "s.out", *CPU, "-o", "a.png", status=2).stderr


def test_a_look_that_cannot_be_drawn_gives_way_with_a_warning(tumble):
    write_scene(tumble.folder, DRIFT, output={"pictures": {"colour": "sped", "size": [16384, 4]}})
    message = tumble("run", "s.yaml", *CPU, "--set", "time={step: 1e-4, steps: 0}").stderr
    assert "'sped' is none of group speed" in message and "8192 by 2" in message
    assert Image.open(tumble.folder / "s.out/pictures/000000000.png").size == (8192, 2)


def test_bad_keys_are_refused_by_their_place(tumble):
    for look, words in [
        ({"size": [0, 5]}, "size.0"),
        ({"range": [0, 1]}, "range: has no effect"),
        ({"colour": "speed", "range": [1, 1]}, "range: must rise"),
        ({"world": 1}, "world"),
        ({"background": [0, 0, 255]}, "from 0 to 1"),
        ({"cut": {"normal": [0, 0, 0]}}, "normal: must not be zero"),
        ({"bounds": {"min": [0, 0, 0]}}, "bounds: needs"),
        ({"camera": {"follow": "ghost"}}, "follow: no body is named 'ghost'"),
        ({"camera": {"position": [1, 1, 1], "target": [1, 1, 1]}}, "at its own target"),
        ({"camera": {"field_of_view": 45}}, "field_of_view: must be from"),
    ]:
        write_scene(tumble.folder, DRIFT, output={"pictures": look})
        message = tumble("check", "s.yaml", *CPU, status=2).stderr
        assert "s.yaml: line" in message
        assert words in message
