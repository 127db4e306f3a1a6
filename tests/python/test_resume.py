"""However a run is broken off, resuming leaves the bytes of an unbroken one."""

import random
import shutil
import signal
import time

import pytest
from runs import (
    CLUSTER,
    CPU,
    KEPLER,
    assert_same_files,
    column,
    contents,
    log_rows_written,
    settings,
    wait_for,
    write_scene,
)


@pytest.mark.parametrize(("seed", "minutes", "kind"), [(1, 0, "vtkhdf"), (2, 0.0003, "tipsy"), (3, 10, "csv")])
def test_kill_at_any_moment(tumble, tmp_path, seed, minutes, kind):
    write_scene(tmp_path, CLUSTER, output={"log": {"every": 3}, "snapshots": {"every": 7, "format": kind}})
    run = ("run", "s.yaml", *CPU, "--resume", *settings("time.steps=240", f"output.checkpoint.minutes={minutes}"))
    tumble(*run, "--output", "whole")
    chance = random.Random(seed)
    endings = []
    for row in [-1, 0, *sorted(chance.sample(range(1, 70), 10))]:
        process = tumble.start(*run)
        wait_for(lambda row=row: log_rows_written(tmp_path / "s.out") >= row, process)
        time.sleep(chance.uniform(0, 0.01))
        process.kill()
        assert process.communicate()[1] == ""
        endings.append(process.returncode)
    assert -signal.SIGKILL in endings
    tumble(*run)
    assert_same_files(contents(tmp_path / "s.out"), contents(tmp_path / "whole"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_writes_a_checkpoint(tumble, tmp_path, number):
    write_scene(tmp_path, CLUSTER)
    process = tumble.start("run", "s.yaml", *CPU, "--set", "time.steps=1e12")
    wait_for(lambda: log_rows_written(tmp_path / "s.out") >= 5, process)
    process.send_signal(number)
    assert "--resume" in process.communicate()[1]
    assert process.returncode == 128 + number

    run = ("run", "s.yaml", *CPU, "--set", f"time.steps={column(tmp_path / 's.out/log.csv', 'step')[-1] + 20:.0f}")
    assert "resuming at step" in tumble(*run, "--resume").stdout
    tumble(*run, "--output", "whole")
    assert_same_files(contents(tmp_path / "s.out"), contents(tmp_path / "whole"))


def test_extending_equals_a_longer_run(tumble, tmp_path, backend):
    write_scene(tmp_path, CLUSTER)
    run = ("run", "s.yaml", "--backend", backend)
    for end in ("time.steps=0", "time.steps=17", "time.end=0.21", "time.steps=30", "time.steps=40", "time.steps=40"):
        tumble(*run, "--resume", "--set", end)
    tumble(*run, "--output", "whole")
    assert_same_files(contents(tmp_path / "s.out"), contents(tmp_path / "whole"))


def test_extending_keeps_the_default_spacing(tumble, tmp_path):
    write_scene(tmp_path, KEPLER, output={})
    tumble("run", "s.yaml", *CPU)
    tumble("run", "s.yaml", *CPU, "--resume", "--set", "time.end=2")
    assert column(tmp_path / "s.out/log.csv", "step") == list(range(0, 2001, 10))
    tumble("run", "s.out/scene.yaml", *CPU, "--output", "whole")
    assert_same_files(contents(tmp_path / "s.out"), contents(tmp_path / "whole"))


def test_what_came_after_the_checkpoint_is_dropped(tumble, tmp_path):
    write_scene(tmp_path, CLUSTER)
    tumble("run", "s.yaml", *CPU, "--set", "time.steps=10", "--output", "short")
    tumble("run", "s.yaml", *CPU)
    shutil.copy(tmp_path / "short/checkpoint.h5", tmp_path / "s.out")
    (tmp_path / "s.out/.checkpoint.h5.partial").write_text("half")
    for name in (".000000042.vtkhdf.partial", "000000042.tipsy.iord", ".spool-a1B2c3"):
        (tmp_path / "s.out/snapshots" / name).write_text("half")
    tumble("run", "s.yaml", *CPU, "--set", "time.steps=10", "--resume")
    assert_same_files(contents(tmp_path / "s.out"), contents(tmp_path / "short"))


@pytest.mark.parametrize("has_checkpoint", [True, False])
def test_a_changed_scene_is_refused_by_key(tumble, tmp_path, has_checkpoint):
    write_scene(tmp_path, CLUSTER)
    tumble("run", "s.yaml", *CPU)
    if not has_checkpoint:
        (tmp_path / "s.out/checkpoint.h5").unlink()
    before = contents(tmp_path / "s.out")
    for change, words in [
        ("time.step=0.02", "time.step was 0.01 and is now 0.02"),
        ("precision=double", "precision was mixed and is now double"),
        ("particles.stars.generate.cutoff=9", "particles.stars.generate.cutoff has been added"),
        ("output.snapshots=null", "output.snapshots has been removed"),
        ("events.1=null", "events had 2 entries and now has 1"),
        ("output.log.every=4", "output.log.every"),
    ]:
        assert words in tumble("run", "s.yaml", *CPU, "--resume", "--set", change, status=2).stderr
    assert_same_files(contents(tmp_path / "s.out"), before)


def test_files_are_compared_by_content(tumble, tmp_path):
    (tmp_path / "here").mkdir()
    (tmp_path / "here/a.csv").write_text("x,y,z\n1,0,0\n")
    write_scene(tmp_path / "here", KEPLER, particles=[{"name": "a", "file": "a.csv", "velocity": [0, 1, 0]}])
    tumble("run", "here/s.yaml", *CPU)
    (tmp_path / "here").rename(tmp_path / "there")
    assert "to step 2000" in tumble("run", "there/s.yaml", *CPU, "--resume", "--set", "time.end=2").stdout
    (tmp_path / "there/a.csv").write_text("x,y,z\n2,0,0\n")
    assert "particles.a.file" in tumble("run", "there/s.yaml", *CPU, "--resume", "--set", "time.end=3", status=2).stderr


def test_results_without_a_checkpoint_go_only_if_they_will_be_made_again(tumble, tmp_path):
    (tmp_path / "a.csv").write_text("x,y,z\n1,0,0\n")
    write_scene(tmp_path, KEPLER, particles=[{"name": "a", "file": "a.csv", "velocity": [0, 1, 0]}])
    run = ("run", "s.yaml", *CPU, "--resume")
    tumble(*run)
    whole = contents(tmp_path / "s.out")
    (tmp_path / "s.out/checkpoint.h5").unlink()
    before = contents(tmp_path / "s.out")
    assert "may reach step 1000" in tumble(*run, "--set", "time.end=0.5", status=2).stderr
    (tmp_path / "a.csv").write_text("x,y,z\n2,0,0\n")
    assert "does not hold what the run started from" in tumble(*run, status=2).stderr
    assert_same_files(contents(tmp_path / "s.out"), before)
    (tmp_path / "a.csv").write_text("x,y,z\n1,0,0\n")
    tumble(*run)
    assert_same_files(contents(tmp_path / "s.out"), whole)


@pytest.mark.parametrize(("old", "new"), [(b"\n", b"\r\n"), (b",", b";"), (b"\n0,", b"\n0.000,")])
def test_a_table_that_was_saved_again_is_refused(tumble, tmp_path, old, new):
    write_scene(tmp_path, KEPLER)
    tumble("run", "s.yaml", *CPU)
    path = tmp_path / "s.out/log.csv"
    path.write_bytes(path.read_bytes().replace(old, new))
    before = contents(tmp_path / "s.out")
    assert "log.csv has been edited" in tumble("run", "s.yaml", *CPU, "--resume", status=2).stderr
    assert_same_files(contents(tmp_path / "s.out"), before)


@pytest.mark.parametrize("name", ["checkpoint.h5", "log.csv"])
def test_a_cut_file_is_refused(tumble, tmp_path, name):
    write_scene(tmp_path, KEPLER)
    tumble("run", "s.yaml", *CPU)
    path = tmp_path / "s.out" / name
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    before = contents(tmp_path / "s.out")
    assert name in tumble("run", "s.yaml", *CPU, "--resume", status=2).stderr
    assert_same_files(contents(tmp_path / "s.out"), before)


def test_a_damaged_checkpoint_gives_one_message(tumble, tmp_path, monkeypatch):
    monkeypatch.setenv("LSAN_OPTIONS", "detect_leaks=0")  # HDF5 1.10 loses the damaged header
    write_scene(tmp_path, KEPLER)
    tumble("run", "s.yaml", *CPU)
    path = tmp_path / "s.out/checkpoint.h5"
    whole = path.read_bytes()
    for place in (whole.index(b"OHDR") + 12, whole.rindex(b"OHDR") + 12):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        (message,) = tumble("run", "s.yaml", *CPU, "--resume", status=2).stderr.splitlines()
        assert "checkpoint.h5" in message
        assert "damaged" in message


def test_an_end_before_the_checkpoint_is_refused(tumble, tmp_path):
    write_scene(tmp_path, KEPLER)
    tumble("run", "s.yaml", *CPU)
    message = tumble("run", "s.yaml", *CPU, "--resume", "--set", "time.steps=999", status=2).stderr
    assert "ends at step 999, before the checkpoint's step 1000" in message


def test_resume_does_not_replace_a_log_that_is_no_run_s(tumble, tmp_path):
    write_scene(tmp_path, KEPLER)
    (tmp_path / "log.csv").write_text("mine")
    tumble("run", "s.yaml", *CPU, "--resume", "--output", ".", status=2)
    assert (tmp_path / "log.csv").read_text() == "mine"
