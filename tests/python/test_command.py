"""Usage, `tumble check`, `tumble devices` and `tumble bench`."""

import re

import pytest
from runs import CLUSTER, CPU, KEPLER, write_scene


def test_help_and_version(tumble):
    assert re.fullmatch(r"tumble \d+\.\d+\.\d+\n", tumble("--version").stdout)
    commands = re.findall(r"^  (\w+) ", tumble("--help").stdout, re.MULTILINE)
    assert {"run", "check", "devices"} <= set(commands)
    for command in commands:
        assert tumble(command, "--help").stdout.startswith(f"Usage: tumble {command}")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "Usage"),
        ("walk", "unknown command 'walk'"),
        ("run", "expected SCENE"),
        ("run absent.yaml", "absent.yaml: No such file"),
        ("run .", "Is a directory"),
        ("run s.yaml extra", "unexpected argument extra"),
        ("run s.yaml --fast", "unknown option --fast"),
        ("run s.yaml --output", "a value must follow --output"),
        ("run s.yaml --output=", "no name"),
        ("run s.yaml --output s.yaml", "Not a directory"),
        ("run s.yaml --quiet=no", "no value goes with --quiet"),
        ("run s.yaml --resume --overwrite", "not both"),
        ("run s.yaml --backend metal", "auto, cpu, cuda or opencl"),
        ("run s.yaml --precision half", "mixed or double"),
        ("run s.yaml --threads 0", "--threads takes a whole number"),
        ("run s.yaml --device 0,", "--device"),
        ("run s.yaml --backend cpu --device 0,1", "no cpu device 1"),
        ("check s.yaml --device 0,0", "only `tumble run` takes several"),
        ("run s.yaml --backend cuda --device 999", "(?i)cuda"),
        ("bench all-pairs-1", "no benchmark"),
        ("bench --kernels sse", "fastest, portable"),
    ],
)
def test_bad_usage(tumble, tmp_path, line, words):
    write_scene(tmp_path, KEPLER)
    assert re.search(words, tumble(*line.split(), status=2).stderr)
    assert [path.name for path in tmp_path.iterdir()] == ["s.yaml"]


def test_check_prints_counts_and_needs(tumble, tmp_path):
    dust = {"name": "dust", "generate": {"model": "shell", "count": 2048, "mass": 0}}
    write_scene(tmp_path, CLUSTER, particles=[dust, *CLUSTER["particles"]])
    printed = tumble("check", "s.yaml", *CPU).stdout
    groups = ("  dust +2048, of mass 0 in all", "  stars +300, of mass 1 in all")
    for line in ("particles +2348", *groups, "steps +40 of 0.01", r"memory +[\d.]+ .iB at most"):
        assert re.search(f"^{line}$", printed, re.MULTILINE)
    assert not (tmp_path / "s.out").exists()


def test_check_warns_of_a_step_that_is_too_long(tumble, tmp_path):
    write_scene(tmp_path, KEPLER)
    result = tumble("check", "s.yaml", *CPU)
    assert f"about {2 * 0.4**1.5:.3g}, from" in result.stdout and result.stderr == ""
    assert "warning" in tumble("check", "s.yaml", *CPU, "--set", "time.step=0.6").stderr


def test_devices(tumble):
    devices = tumble.json("devices")
    assert [device["usable"] for device in devices if device["backend"] == "cpu"] == [True]
    assert sum(device["default"] for device in devices) == 1
    lines = tumble("devices").stdout.splitlines()
    assert [line.split()[:2] for line in lines] == [[device["backend"], str(device["index"])] for device in devices]


def test_bench_reports_its_rate_and_error(tumble):
    (result,) = tumble.json("bench", "all-pairs-300-spline-varied", *CPU)["results"]
    assert result["rate"] == pytest.approx(300**2 / result["seconds_per_step"])
    assert 0 < result["median_error"] < 1e-6


def test_bench_refuses_what_cannot_fit_before_it_starts(tumble):
    (cpu,) = (device for device in tumble.json("devices") if device["backend"] == "cpu")
    if cpu["memory_bytes"] > 56e9:
        pytest.skip("a billion positions, velocities and masses might fit")
    result = tumble("bench", "all-pairs-300", "all-pairs-1000000000", *CPU, status=1, timeout=10)
    assert "too little memory" in result.stderr and result.stdout == ""
