"""`tumble view`, driven under Xvfb. Balls of known size and speed are measured in the screen's pixels."""

import os
import re
import shutil
import struct
import subprocess

import numpy as np
import pytest
from conftest import COMMAND
from desktop import HEIGHT, LEFT, RIGHT, WHEEL_DOWN, WIDTH, Desktop, eventually
from runs import CPU, write_scene

BAR = 40
TALL = HEIGHT - BAR  # the picture
MIDDLE = np.array([WIDTH, TALL]) / 2
UNIT = 20  # pixels to a unit of length, at the target

# Seen from -y with parallel rays, so x is to the right and z is up.
LOOK = {
    "every": 1e6,
    "size": [16, 16],
    "background": [1, 1, 1],
    "legend": False,
    "camera": {"position": [0, -60, 0], "target": [0, 0, 0], "orthographic": True, "field_of_view": 2 * np.arctan(0.1)},
}
BALL = {
    "time": {"step": 0.01, "steps": 400},
    "bodies": [{"name": "ball", "shape": {"sphere": 1}, "mass": 1, "position": [-3, 0, 1], "velocity": [1, 0, 0]}],
    "output": {"pictures": LOOK, "snapshots": {"every": 100, "format": "csv"}},
}


def without_display():
    return {name: value for name, value in os.environ.items() if "DISPLAY" not in name}


def on_screen(x, z):
    return MIDDLE + UNIT * np.array([x, -z])


def on_timeline(part):
    return 10 + part * (WIDTH - 20), TALL + 10


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is absent")
    made = Desktop(tmp_path_factory.mktemp("screen"))
    yield made
    made.close()


class Window:
    def __init__(self, tumble, desktop, *arguments):
        self.desktop = desktop
        environment = {**without_display(), "DISPLAY": desktop.name, "TMPDIR": tumble.folder, "LP_NUM_THREADS": "0"}
        options = (*CPU, "--threads", 1, "--paused", "--size", f"{WIDTH}x{TALL}")
        self.process = tumble.start("view", *arguments, *options, env=environment)

    def __enter__(self):
        if not self.process.stdout.readline().startswith("Drawing on cpu"):
            message = self.process.communicate()[1]
            assert "this build has none" in message
            pytest.skip("the build has no window")
        self.desktop.move(MIDDLE)
        return self

    def __exit__(self, failure, *_):
        if failure:
            self.process.kill()
        self.desktop.type("q")
        self.messages = self.process.communicate(timeout=120)[1]
        assert failure or self.process.returncode == 0

    def says(self, pattern):
        def check():
            assert re.search(pattern, self.desktop.title())

        eventually(check, self.process)

    def shows_ball(self, centre, radius=UNIT, columns=slice(None)):
        """Returns its mean colour."""

        def check():
            pixels = self.desktop.pixels()[:TALL]
            covered = np.zeros((TALL, WIDTH), bool)
            covered[:, columns] = pixels[:, columns].min(axis=2) < 225
            assert np.sqrt(covered.sum() / np.pi) == pytest.approx(radius, abs=1.2)
            assert np.argwhere(covered).mean(axis=0)[::-1] + 0.5 == pytest.approx(centre, abs=1.2)
            return pixels[covered].mean(axis=0)

        return eventually(check, self.process)


def test_a_live_scene_is_stepped_scrubbed_dragged_and_looked_around(tumble, tmp_path, desktop):
    write_scene(tmp_path, BALL)
    with Window(tumble, desktop, "s.yaml") as window:
        window.says(r"^s .* paused .* step 0, time 0 .* colour: group")
        by_group = window.shows_ball(on_screen(-3, 1))
        desktop.type("Right", "Right", "Right", "Left")
        window.says(r"paused .* step 2, time 0.02 ")
        for part in (0.75, 0.25):
            desktop.drag(on_timeline(part))
            window.says(rf"paused .* step {400 * part:.0f},")
            window.shows_ball(on_screen(-3 + 4 * part, 1))
        assert list(desktop.pixels()[TALL + 10, [60, 100], 2]) == [233, 89]  # played, and not

        desktop.drag(on_screen(-2, 1), (20, 60), key="Control_L")
        window.shows_ball(on_screen(-1, -2))
        for key, x in (("End", 2), ("Left", 1.99)):  # winding back keeps what the pointer did
            desktop.type(key)
            window.says(rf"paused .* time {x + 2:g} ")
            window.shows_ball(on_screen(x, -2))
        desktop.type("Home")
        window.shows_ball(on_screen(-3, 1))
        desktop.drag(on_screen(-3, 1), (0, -40), key="Shift_L")
        desktop.type("Right", "Right")
        window.says(r"paused .* step 2,")
        desktop.type("Left")
        window.says(r"paused .* step 1,")
        window.shows_ball(on_screen(-2.99, 3))
        desktop.type("r", "End")
        window.shows_ball(on_screen(1, 1))

        desktop.type("Home", "space")
        window.says(r"\d steps/s")
        desktop.type("space", "Home")
        window.says(r"paused .* step 0,")
        window.shows_ball(on_screen(-3, 1))
        desktop.drag((20, 20), (TALL, 0))  # half a turn
        window.shows_ball(on_screen(3, 1))
        desktop.drag((20, 20), (0, TALL / 2))  # to overhead
        window.shows_ball(on_screen(3, 0))
        desktop.drag((20, 20), (-20, 40), RIGHT)
        window.shows_ball(on_screen(2, -2))
        for _ in range(3):
            desktop.drag(MIDDLE, button=WHEEL_DOWN)
        small = 1.15**-3
        window.shows_ball(on_screen(2 * small, -2 * small), UNIT * small)

        desktop.type("c")
        window.says("colour: speed")
        assert np.abs(window.shows_ball(on_screen(2 * small, -2 * small), UNIT * small) - by_group).max() > 20
        desktop.type("s", "s")
        window.says("wrote s-000000000-2.png")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["s-000000000-2.png", "s-000000000.png", "s.yaml"]
    assert struct.unpack(">8x4x4s2I", (tmp_path / "s-000000000.png").read_bytes()[:24]) == (b"IHDR", WIDTH, TALL)


def test_the_pointer_pushes_grains_and_drags_a_body_while_the_scene_plays(tumble, tmp_path, desktop):
    def grain(name, x, **more):
        return {"name": name, "material": "soft", "list": [{"position": [x, 0, 3], "radius": 1}], **more}

    scene = {
        "time": {"step": 1e-3, "steps": 1e9},
        "materials": {"soft": {"density": 1, "young": 1e3, "poisson": 0.3, "restitution": 0.5}},
        "grains": [grain("free", -6), grain("pinned", 0, fixed=True)],
        "bodies": [{"name": "ball", "shape": {"sphere": 1}, "material": "soft", "position": [5, 0, 3]}],
        "output": {"pictures": LOOK},
    }
    thirds = [slice(0, 110), slice(110, 210), slice(210, None)]
    write_scene(tmp_path, scene)
    with Window(tumble, desktop, "s.yaml") as window:
        window.shows_ball(on_screen(-6, 3), columns=thirds[0])
        desktop.type("space")
        for x, to, columns in ((0, (0, 3), thirds[1]), (-6, (-5, -2), thirds[0]), (5, (6, -1), thirds[2])):
            desktop.press(on_screen(x, 3), LEFT, "Shift_L")
            desktop.move(on_screen(*to) + (0, 60 * (x == 0)))
            start = desktop.title()
            window.says(f"^(?!{re.escape(start)}$)")
            window.shows_ball(on_screen(*to), columns=columns)
            desktop.release()
        window.shows_ball(on_screen(0, 3), columns=thirds[1])
    assert window.messages == ""


def test_a_finished_run_is_played_and_a_damaged_frame_passed_over(tumble, tmp_path, desktop):
    write_scene(tmp_path, BALL)
    tumble("run", "s.yaml", *CPU)
    (tmp_path / "s.out/snapshots/000000100.csv").write_text("x,y\n1,")
    with Window(tumble, desktop, "s.out/") as window:
        window.shows_ball(on_screen(-3, 1))
        desktop.type("Right")
        window.says(r"000000100.csv.* frame 2 of 5")
        desktop.type("Right")
        window.says(r"frame 3 of 5, step 200, time 2 ")
        window.shows_ball(on_screen(-1, 1))
        desktop.type("space")
        window.says(r"paused .* frame 5 of 5")
        window.shows_ball(on_screen(1, 1))
        desktop.drag(on_timeline(0.7))
        window.shows_ball(on_screen(0, 1))
        desktop.drag(on_screen(0, 1), (30, 0), key="Control_L")
        window.says("cannot be changed")
        desktop.type("c", "c", "c")
        window.says("colour: (stress|group)")  # snapshots hold no forces


def test_the_camera_keeps_what_moves_in_view_and_tracks_what_is_pointed_at(tumble, tmp_path, desktop):
    def ball_near(place, tolerance):
        covered = np.argwhere(desktop.pixels()[:TALL].min(axis=2) < 225)
        assert len(covered) > 20 and covered.mean(axis=0)[::-1] == pytest.approx(place, abs=tolerance)
        return covered

    def goes_to_the_end():
        """On a busy machine a window's first key may be lost, and this one is safe to repeat."""
        desktop.type("End")
        assert re.search("paused .* step 20,", desktop.title())

    write_scene(tmp_path, BALL, time={"step": 1, "steps": 20})
    options = ("--set", "output.pictures.camera=null", "--azimuth", -np.pi / 2, "--elevation", 0, "--orthographic")
    with Window(tumble, desktop, "s.yaml", *options) as window:
        eventually(lambda: ball_near(MIDDLE, 2), window.process)
        eventually(goes_to_the_end, window.process)
        covered = eventually(lambda: ball_near(MIDDLE + (0.375 * WIDTH, 0), 0.125 * WIDTH), window.process)
        assert covered[:, 1].max() < WIDTH - 1
        desktop.move(covered.mean(axis=0)[::-1])
        desktop.type("t", "Home")
        window.says("paused .* step 0,")
        assert len(eventually(lambda: ball_near(MIDDLE, 2), window.process)) < 2 * len(covered)


def test_a_failure_is_told_once_and_a_reset_brings_the_scene_back(tumble, tmp_path, desktop):
    def fills_the_view_in_the_top_colour():
        red, _, blue = desktop.pixels()[:TALL].astype(int).T
        assert (red > blue + 40).mean() > 0.1

    events = [{"at": at, "set": "gravity.uniform", "to": [pull, 0, 0]} for at, pull in ((0, 1e9), (8, 1e308))]
    write_scene(tmp_path, BALL, time={"step": 4, "steps": 20}, gravity={"uniform": [0, 0, 0]}, events=events)
    with Window(tumble, desktop, "s.yaml", "--set", "output.pictures.camera=null", "--colour", "speed") as window:
        eventually(fills_the_view_in_the_top_colour, window.process)
        desktop.type("Right")
        window.says("paused .* step 1,")
        desktop.type("End")
        window.says("step 3: .* paused .* step 2,")
        desktop.type("r")
        window.says("paused .* step 0,")
        eventually(fills_the_view_in_the_top_colour, window.process)
    assert len(window.messages.splitlines()) == 1


def test_a_bad_scene_is_refused_as_by_run(tumble, tmp_path, desktop):
    write_scene(tmp_path, BALL, tme={})
    message = tumble("view", "s.yaml", status=2, env={**without_display(), "DISPLAY": desktop.name}).stderr
    assert message == tumble("run", "s.yaml", status=2).stderr or "this build has none" in message


def test_with_no_display_it_points_to_render(tumble, tmp_path):
    write_scene(tmp_path, BALL)
    message = tumble("view", "s.yaml", status=2, env=without_display()).stderr
    assert "no display" in message and "`tumble render`" in message


@pytest.mark.parametrize(
    ("arguments", "words"),
    [([".", "--set", "seed=1"], "is a folder"), ([], "expected SCENE|DIR")],
)
def test_bad_usage_is_refused(tumble, arguments, words):
    assert words in tumble("view", *arguments, status=2, env=without_display()).stderr


def test_the_command_and_the_library_need_no_graphics_to_start():
    needs = subprocess.run(["ldd", COMMAND], capture_output=True, text=True, check=True).stdout
    assert "libtumble" in needs and not re.search(r"lib(E?GL|OpenGL|glfw|epoxy|X11)", needs)
