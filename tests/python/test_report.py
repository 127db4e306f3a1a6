"""report.html, read with Python's own HTML parser. Plots are read off their axes, as a person would."""

import base64
import random
import re
import signal
import struct
import zlib
from html.parser import HTMLParser

import numpy as np
import pytest
from runs import CLUSTER, CPU, KEPLER, assert_same_files, column, contents, log_rows_written, wait_for, write_scene

ODD_NAME = "<script>alert(\"a\", 'é')</script> &amp; <b"
LOG_ONLY = {"log": {"every": 1}}


class Report(HTMLParser):
    """`elements` has each element's tag, attributes and own text, in order."""

    def __init__(self, folder):
        super().__init__()
        self.elements = [{"tag": "", "text": ""}]
        self.source = (folder / "report.html").read_text()
        self.text = ""
        self.feed(self.source)
        assert self.source.endswith("</html>\n")

    def handle_starttag(self, tag, attrs):
        self.elements.append({"tag": tag, "text": "", **dict(attrs)})
        self.text += " "

    def handle_data(self, data):
        self.elements[-1]["text"] += data
        self.text += data

    def texts(self, tag, kind=None):
        return [
            each["text"].strip() for each in self.elements if each["tag"] == tag and kind in {None, each.get("class")}
        ]

    def line(self, title, name, subject=None):
        """The times and values of a line, and how much of each a unit of the figure spans."""
        start = [each["text"].strip() for each in self.elements].index(subject) if subject else 0
        rest = self.elements[start:]
        rest = rest[next(i for i, each in enumerate(rest) if each["tag"] == "b" and each["text"].startswith(title)) :]
        end = next(i for i, each in enumerate(rest) if each["tag"] == "title" and each["text"].startswith(f"{name}:"))
        assert sum(each["tag"] == "svg" for each in rest[:end]) == 1
        places = np.array([pair.split(",") for pair in rest[end - 1]["points"].split()], float).T
        offset = rest[0]["text"].strip().removeprefix(title).replace("−", "-").replace(" ", "")
        read = []
        for axis, along in zip("xy", places, strict=True):
            ticks = [(each[axis], each["text"].replace("−", "-")) for each in rest[:end] if each.get("class") == axis]
            assert 2 <= len(ticks) <= 9
            slope, base = np.polyfit(*np.array(ticks, float).T, 1)
            read.append((base + slope * along, abs(slope)))
        return read[0][0], read[1][0] - float(offset or 0), read[0][1], read[1][1]


def throw(height, speed, pull, duration, mass=2):
    stone = {"position": [0, 0, height], "velocity": [0, 0, speed], "mass": mass}
    return {
        "precision": "double",
        "time": {"step": duration / 40, "steps": 40},
        "gravity": {"uniform": [0, 0, -pull]},
        "particles": [{"name": "stone", "list": [stone]}],
        "output": LOG_ONLY,
    }


@pytest.mark.parametrize("seed", range(5))
def test_plots_read_as_the_closed_form_in_any_units(tumble, tmp_path, seed):
    chance = random.Random(seed)
    pull, duration = 10 ** chance.uniform(-9, 9), 10 ** chance.uniform(-6, 6)
    speed = pull * duration * [0.5, -3, 0, 1e6, -1e9][seed]  # the last two barely change
    write_scene(tmp_path, throw(0, speed, pull, duration))
    tumble("run", "s.yaml", *CPU)
    report = Report(tmp_path / "s.out")
    exact_times = np.linspace(0, duration, 41)
    times, kinetic, time_unit, unit = report.line("Energy", "kinetic")
    assert times == pytest.approx(exact_times, abs=0.3 * time_unit, rel=0)
    assert kinetic == pytest.approx((speed - pull * exact_times) ** 2, abs=0.3 * unit, rel=0)
    _, momentum, _, unit = report.line("Momentum", "pz")
    assert momentum == pytest.approx(2 * (speed - pull * exact_times), abs=0.3 * unit, rel=0)
    assert "Finished at step 40 of 40" in report.text and "Count: 1." in report.text


def test_a_small_change_in_a_large_value_shows(tumble, tmp_path):
    rock = {"name": "rock", "shape": {"sphere": 1}, "mass": 1, "position": [3e7] * 3, "velocity": [1, 0, 0]}
    output = {"track": {"every": 1, "names": ["rock"]}}
    write_scene(tmp_path, {"time": {"step": 0.1, "steps": 10}, "bodies": [rock], "output": output})
    tumble("run", "s.yaml", *CPU)
    _, x, _, unit = Report(tmp_path / "s.out").line("Position", "x", "rock")
    assert unit < 0.01
    assert x == pytest.approx(3e7 + np.linspace(0, 1, 11), abs=0.3 * unit, rel=0)


def test_a_long_log_is_thinned_and_keeps_its_extremes(tumble, tmp_path):
    spikes = {1237: 50, 7001: -30}
    events = [
        {"at": step + after, "set": "particles.stone.velocity", "to": [0, 0, 1 if after else speed]}
        for step, speed in spikes.items()
        for after in (0, 1)
    ]
    write_scene(tmp_path, throw(0, 1, 0, 1), time={"step": 1, "steps": 12000}, events=events)
    tumble("run", "s.yaml", *CPU)
    report = Report(tmp_path / "s.out")
    times, momentum, time_unit, unit = report.line("Momentum", "pz")
    assert len(times) <= 514 and len(report.source) < 100_000
    assert (momentum.max(), momentum.min()) == pytest.approx((100, -60), abs=0.3 * unit)
    assert times[[0, momentum.argmax(), momentum.argmin(), -1]] == pytest.approx([0, 1238, 7002, 12000], abs=time_unit)
    assert "pz: least -60 at time 7002, greatest 100 at time 1238" in report.text


def shares_in(report):
    """Percentages by stage. The parts of a step are in lower case."""
    rows = zip(report.elements, report.elements[2:], strict=False)
    return {name["text"]: float(share["text"][:-1]) for name, share in rows if share["text"].endswith("%")}


PULLS = {"mutual": {"G": 1e-6}}
MIXTURE = {
    "particles": [{"name": "dust", "list": [{"position": [0, 5, 0], "mass": 1}]}],
    "grains": [{"name": "sand", "list": [{"position": [x, 0, 0], "radius": 0.1} for x in (0, 1)]}],
    "bodies": [{"name": "rock", "shape": {"sphere": 1}, "mass": 1, "position": [0, 0, 5]}],
}


@pytest.mark.parametrize(
    ("kinds", "gravity", "expected"),
    [
        (["particles"], PULLS, {"gravity"}),
        (["bodies"], {}, {"bodies"}),
        (["particles", "bodies"], {}, {"gravity", "bodies"}),
        (["grains"], {}, {"neighbour lists", "grains"}),
        (["grains", "bodies"], PULLS, {"gravity", "neighbour lists", "grains", "bodies"}),
        (["grains"], {"mutual": {"G": 1e-6, "every": 5}}, {"gravity", "neighbour lists", "grains"}),
    ],
)
def test_steps_are_split_among_the_solvers_at_work(tumble, tmp_path, kinds, gravity, expected):
    scene = {"time": {"step": 1e-4, "steps": 20}, "gravity": gravity, **{kind: MIXTURE[kind] for kind in kinds}}
    if "grains" in kinds:
        scene["materials"] = {"default": {"density": 1000, "young": 1e6, "poisson": 0.3, "restitution": 0.5}}
    write_scene(tmp_path, scene)
    tumble("run", "s.yaml", *CPU)
    shares = shares_in(Report(tmp_path / "s.out"))
    parts = {name: share for name, share in shares.items() if name.islower()}
    assert set(parts) - {"events and the rest"} == expected
    assert sum(parts.values()) == pytest.approx(shares["Steps"], abs=0.4)


def test_stages_add_up_and_the_device_is_named(tumble, tmp_path):
    write_scene(tmp_path, CLUSTER)
    tumble("run", "s.yaml", *CPU)
    report = Report(tmp_path / "s.out")
    assert sum(share for name, share in shares_in(report).items() if name[0].isupper()) == pytest.approx(100, abs=0.6)
    assert {"Steps", "Snapshots and contacts", "Checkpoints"} < set(report.texts("th"))
    assert "Particles 300" in report.text and "Device cpu 0 (" in report.text and "steps/s" in report.text
    assert report.texts("pre")[0] in (tmp_path / "s.out/scene.yaml").read_text()


def test_names_stay_text_and_nothing_is_fetched(tumble, tmp_path):
    scene = {
        "time": {"step": 0.01, "steps": 3},
        "gravity": {"uniform": [0, 0, -10]},
        "particles": [{**KEPLER["particles"][0], "name": f"={ODD_NAME}"}],
        "bodies": [{"name": ODD_NAME, "shape": {"sphere": 1}, "mass": 1}],
        "output": {"track": {"names": [ODD_NAME]}, "snapshots": {"format": "tipsy"}},
    }
    write_scene(tmp_path, scene, "<i>'&.yaml")
    (warning,) = tumble("run", "<i>'&.yaml", *CPU, "--output", "out").stderr.splitlines()
    report = Report(tmp_path / "out")
    assert report.texts("h1") == ["<i>'&.yaml"] and report.texts("h3") == [ODD_NAME]
    assert f"={ODD_NAME}" in report.texts("td")
    assert report.texts("li", "warning") == [warning.removeprefix("tumble: warning: ")]
    assert not {"script", "i", "link", "iframe"} & {each["tag"] for each in report.elements}
    assert all(each.get("src", "data:").startswith("data:") and "href" not in each for each in report.elements)
    assert not re.search(r"url\(|@import|https?:", report.source)


def test_a_resumed_run_keeps_earlier_warnings_rows_and_speeds(tumble, tmp_path):
    pair = [{"position": [x, 0, 0], "radius": 1, "mass": 1} for x in (0, 1.8)]
    scene = {
        "time": {"step": 1e-2, "steps": 100},
        "contact": {"model": "hooke", "stiffness": 100},
        "materials": {"hard": {"restitution": 1}},
        "grains": [{"name": "pair", "material": "hard", "list": pair}],
        "output": {"log": {"every": 10}},
    }
    write_scene(tmp_path, scene, "a<'&.yaml")
    run = ("run", "a<'&.yaml", *CPU, "--output", "out", "--resume")
    (warning,) = tumble(*run).stderr.splitlines()
    for steps in (150, 200):
        assert tumble(*run, "--set", f"time.steps={steps}").stderr == ""
    report = Report(tmp_path / "out")
    assert report.texts("li", "warning") == [warning.removeprefix("tumble: warning: ")] and "overlap" in warning
    legs = [text.split(" took ")[0] for text in report.texts("li", "leg")]
    assert legs == ["Steps 150 to 200", "Steps 100 to 150", "Steps 0 to 100"]
    overlaps = [0.2, 0.2 * np.cos(0.1 * np.sqrt(100 / 0.5))] + [0] * 19
    assert report.line("Largest overlap", "max_overlap")[1] == pytest.approx(overlaps, abs=1e-3)

    write_scene(tmp_path, KEPLER)
    tumble("run", "s.yaml", *CPU, "--output", "out", "--overwrite")
    assert "overlap is" not in Report(tmp_path / "out").text


def pictures_in(report):
    """By caption, each checked by its chunks' own sums."""
    images = [each["src"].removeprefix("data:image/png;base64,") for each in report.elements if each["tag"] == "img"]
    for image in images:
        png, place = base64.b64decode(image, validate=True), 8
        assert struct.unpack_from(">4s8x4s2I", png) == (b"\x89PNG", b"IHDR", 480, 320) and png[-8:-4] == b"IEND"
        while place < len(png):
            end = place + 8 + int.from_bytes(png[place : place + 4], "big")
            assert zlib.crc32(png[place + 4 : end]) == int.from_bytes(png[end : end + 4], "big")
            place = end + 4
    return dict(zip(report.texts("figcaption"), images, strict=False))


def test_pictures_change_no_result_and_outlast_a_resume(tumble, tmp_path, monkeypatch):
    write_scene(tmp_path, CLUSTER, output={"log": {"every": 1000}})
    tumble("run", "s.yaml", *CPU, "--output", "plain")
    assert pictures_in(Report(tmp_path / "plain")) == {}
    monkeypatch.delenv("TUMBLE_REPORT_PICTURES")
    tumble("run", "s.yaml", *CPU, "--set", "time.steps=20")
    early = pictures_in(Report(tmp_path / "s.out"))
    assert list(early) == ["Step 0, time 0", "Step 10, time 0.1", "Step 20, time 0.2"]
    tumble("run", "s.yaml", *CPU, "--resume")
    late = pictures_in(Report(tmp_path / "s.out"))
    assert list(late) == ["Step 0, time 0", "Step 20, time 0.2", "Step 40, time 0.4"]
    assert list(late.values())[:2] == list(early.values())[::2] and len(set(late.values())) == 3
    assert_same_files(contents(tmp_path / "s.out"), contents(tmp_path / "plain"))


def test_a_damaged_log_or_report_does_not_stop_a_resume(tumble, tmp_path):
    write_scene(tmp_path, throw(0, 0, 10, 1))
    tumble("run", "s.yaml", *CPU)
    for seed in range(6):
        chance = random.Random(seed)
        for name, start in (("log.csv", 0 if seed == 5 else 100), ("report.html", 100)):
            data = bytearray((tmp_path / "s.out" / name).read_bytes())
            for place in [start + 6, *chance.sample(range(start, len(data) // 2), 5)]:
                data[place] = chance.choice(b",\n<&e-9" + b'"\0' * (seed > 2))
            (tmp_path / "s.out" / name).write_bytes(data)
        messages = tumble("run", "s.yaml", *CPU, "--resume").stderr
        assert "plots lack some rows" in messages and "log.csv" in messages
        assert "Finished at step 40" in Report(tmp_path / "s.out").text


def test_a_lone_row_is_not_called_unchanging(tumble, tmp_path):
    write_scene(tmp_path, throw(0, 1, 10, 1), time={"step": 0.1, "steps": 0})
    tumble("run", "s.yaml", *CPU)
    assert re.search(r"The only row, at time 0 —\s+Energy: kinetic 1,", Report(tmp_path / "s.out").text)
    tumble("run", "s.yaml", *CPU, "--resume", "--set", "time.steps=2")
    assert "Unchanging —" in Report(tmp_path / "s.out").text


def test_a_stopped_run_has_one(tumble, tmp_path, monkeypatch):
    monkeypatch.delenv("TUMBLE_REPORT_PICTURES")
    write_scene(tmp_path, CLUSTER, time={"step": 0.01, "steps": 1e12}, output=LOG_ONLY)
    process = tumble.start("run", "s.yaml", *CPU)
    wait_for(lambda: log_rows_written(tmp_path / "s.out") >= 3, process)
    process.send_signal(signal.SIGINT)
    process.communicate()
    report, last = Report(tmp_path / "s.out"), int(column(tmp_path / "s.out/log.csv", "step")[-1])
    assert f"Stopped at step {last} of" in report.text
    steps = [int(each["data-step"]) for each in report.elements if "data-step" in each]
    assert steps in ([0, last], [0])  # a slow picture would delay the stop


def test_a_failed_run_has_one_with_the_cause(tumble, tmp_path):
    events = [{"at": at, "set": "gravity.uniform", "to": [pull, 0, 0]} for at, pull in ((8, 1e153), (40, 1e308))]
    write_scene(tmp_path, throw(0, 1, 0, 160), events=events)
    cause = tumble("run", "s.yaml", *CPU, status=1).stderr.removeprefix("tumble: ").split("; the results")[0]
    report = Report(tmp_path / "s.out")
    assert "Failed after step 10 of 40" in report.text and cause in report.text
    assert not re.search(r"\b(nan|inf)\b", report.source.split("<div id='plots'>")[1])


def test_probes_and_joints_are_plotted(tumble, tmp_path):
    grains = [{"position": [x, 0, 0], "velocity": [0, 0, -1], "radius": 0.1, "mass": 3} for x in (0, 1)]
    probes = [
        {"name": "gate", "type": "flow", "position": [0, 0, -0.45], "normal": [0, 0, -1], "every": 10},
        {"name": "box", "type": "region", "shape": {"box": [4, 4, 0.5]}, "every": 10},
        {"name": "lumps", "type": "clusters", "every": 10},
    ]
    rotor = {"name": "rotor", "shape": {"sphere": 1}, "mass": 1, "position": [9, 0, 0], "spin": [0, 0, 2]}
    axle = {"name": "axle", "type": "hinge", "bodies": ["world", "rotor"], "anchor": [9, 0, 0], "axis": [0, 0, 1]}
    scene = {
        "time": {"step": 0.01, "steps": 100},
        "contact": {"model": "hooke", "stiffness": 10},
        "materials": {"hard": {"restitution": 1}},
        "grains": [{"name": "pair", "material": "hard", "list": grains}],
        "output": {"probes": probes, "track": {"every": 10, "names": ["axle"]}},
    }
    write_scene(tmp_path, scene, bodies=[{**rotor, "material": "hard"}], joints=[axle])
    assert tumble("run", "s.yaml", *CPU).stderr == ""
    report, times = Report(tmp_path / "s.out"), np.linspace(0, 1, 11)
    assert report.line("Position", "position", "axle")[1] == pytest.approx(2 * times, abs=0.01)
    assert report.line("Mass", "mass", "Probe gate")[1] == pytest.approx(6 * (times > 0.45), abs=0.01)
    assert report.line("Count", "count", "Probe box")[1] == pytest.approx(2 * (times < 0.25), abs=0.01)
    assert report.line("Position", "z", "Probe lumps")[1] == pytest.approx(-times, abs=0.01)


def test_a_batch_shows_its_first_worlds_and_says_so(tumble, tmp_path):
    write_scene(tmp_path, throw(0, 0, 10, 1), worlds=9)
    tumble("run", "s.yaml", *CPU)
    report = Report(tmp_path / "s.out")
    assert report.texts("h3") == [f"world {index}" for index in range(6)]
    assert "first 6; the rest are in  log.csv" in report.text
    assert report.line("Momentum", "pz", "world 5")[1][-1] == pytest.approx(-20, abs=0.1)


def test_a_user_s_own_report_is_left_alone(tumble, tmp_path):
    write_scene(tmp_path, KEPLER, output={})
    (tmp_path / "report.html").write_text("mine")
    for options in ((), ("--resume",), ("--overwrite",)):
        assert "not written by a run" in tumble("run", "s.yaml", *CPU, "--output", ".", *options).stderr
        assert (tmp_path / "report.html").read_text() == "mine"
