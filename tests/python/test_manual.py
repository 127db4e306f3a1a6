"""The manual's scenes, commands and Python run, and its links lead somewhere. test_manual_c.py has its C."""

import os
import re
import shutil
import subprocess
import textwrap

import numpy
import pytest
from conftest import COMMAND, ROOT
from manual import PAGES, blocks_of, snippets

TIME = "time: {step: 0.001, steps: 2}\n"
STARS = "particles: [{name: cluster, generate: {model: plummer, count: 50}}]\n"
ROCK = "{density: 2600, young: 1e6, poisson: 0.3, restitution: 0.5}"
GRAIN = "grains: [{name: one, material: sand, radius: 0.5, list: [{position: [0, 0, 0]}]}]\n"
SAND = f"{TIME}{GRAIN}materials: {{sand: {ROCK}, steel: {ROCK}}}\n"

# What makes a whole scene of each fragment, which is indented as far as the last line here.
BEFORE_YAML = {
    "blocks_1": STARS + "gravity: {mutual: {G: 1, softening: 0.1}}\n",
    "domains_1": TIME + STARS + "gravity: {mutual: {}}\n",
    "generators_1": TIME,
    "grain_scenes_2": SAND,
    "grain_scenes_3": f"{TIME}{GRAIN}materials:\n  sand:\n    density: 2600\n    young: 1e6\n    poisson: 0.3\n    ",
    "gravity_1": TIME + STARS,
    "robots_1": "time: {step: 0.01, end: 3}\n",
    "rubble_2": f"{TIME}{STARS}gravity: {{mutual: {{}}}}\nmaterials: {{rock: {ROCK}}}\n",
    "rubble_3": SAND,
    "scenes_2": f"time: {{step: 1, end: 9}}\n{STARS}"
    "gravity: {fields: [{name: halo, model: plummer, mass: 1, scale_radius: 1}]}\n",
}


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A working folder with the examples, and the files that the manual supposes."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    shutil.copy(ROOT / "examples/picker.urdf", tmp_path)
    shutil.copy(ROOT / "examples/rock.obj", tmp_path / "asteroid.obj")
    (tmp_path / "chute.yaml").write_text(SAND)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{COMMAND.parent}{os.pathsep}{os.environ['PATH']}")
    return tmp_path


def shell(script):
    result = subprocess.run(["bash", "-e", "-c", script], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("name", snippets("yaml"))
def test_a_scene_runs(tumble, checkout, name):
    before, _, indent = BEFORE_YAML.get(name, "").rpartition("\n")
    text = textwrap.indent(re.sub(r"count: \d{4,}", "count: 200", snippets("yaml")[name]), indent)
    (checkout / "s.yaml").write_text(f"{before}\n{text.replace('settle: true', 'settle: false')}")
    assert "to step 1," in tumble("run", "s.yaml", "--backend", "cpu", "--set", "time.steps=1").stdout


# Runs are cut short, and launchers start one process. What builds, installs, takes minutes or needs a screen is only
# checked to exist here; the rest of the suite does those things.
BEFORE_COMMANDS = f"""
tumble() {{
    case $1 in
    run) command tumble "${{@/count=1e5/count=100}}" --set time.steps=1 --backend cpu --threads 1 --overwrite;;
    render) command tumble "$@" --size 32x24 --backend cpu;;
    view) test -e "$2";;
    *) command tumble "$@";;
    esac
}}
mpirun() {{ "${{@:3}}"; }}
srun() {{ command tumble "${{@:3}}"; }}
make() {{ grep -Eq "^([a-z-]+ )*${{1:-all}}( [a-z-]+)*:" {ROOT}/Makefile; }}
pip() {{ test -e "{ROOT}/$2/pyproject.toml"; }}
"""
SMALL_DRUM = "command tumble run chute.yaml --output drum.out --set 'output.snapshots={every: 1}'\n"
BEFORE_SH = {
    "formats_1": f"{SMALL_DRUM}tumble convert drum.out/snapshots/000000001.vtkhdf galaxy.tipsy\n"
    "tumble convert galaxy.tipsy snap_042 --format gadget\n",
    "pictures_1": """printf '#!/bin/bash\\nfilm=${!#}; cat >"${film#file:}"' >ffmpeg\n"""
    "chmod +x ffmpeg; PATH=$PWD:$PATH\n",
    "python_1": "python3() { :; }\nsource() { :; }\n",
    "view_1": SMALL_DRUM,
}


@pytest.mark.parametrize("name", [name for name in snippets("sh") if not name.startswith("ode_")])
def test_commands_run(checkout, name):
    text = snippets("sh")[name].replace("--device 0,1", "--device 0,0")
    text = text.replace("hopper.yaml", "hopper.yaml --set grains.load.fill.settle=false")
    shell(BEFORE_COMMANDS + BEFORE_SH.get(name, "") + text)


FALLING_BALL = """#include <ode/ode.h>
int main(void) {
    dInitODE();
    dWorldID world = dWorldCreate();
    dBodyID ball = dBodyCreate(world);
    dWorldSetGravity(world, 0, 0, -10);
    dWorldQuickStep(world, 0.5);
    printf("%g\\n", dBodyGetLinearVel(ball)[2]);
}
"""


def test_the_commands_for_ode_run(checkout):
    build = COMMAND.parents[1]
    if not (build / "lib/libtumble_ode.so").exists():
        pytest.skip("this build has no library for ODE")
    (checkout / "build").symlink_to(build)
    (checkout / "program.c").write_text(FALLING_BALL)
    linking, benchmark = (text for name, text in snippets("sh").items() if name.startswith("ode_"))
    script = f"{BEFORE_COMMANDS}cc program.c -o program -lode -lm\n{linking}./a.out"
    assert shell(f"export TUMBLE_ODE_BACKEND=cpu\n{script}").split() == ["-5", "-5"]
    assert "--target tumble_ode_bench" in benchmark and (build / "bin/tumble_ode_bench").exists()


def assert_prints_what_it_says(code, names, capsys):
    exec(code, names)
    assert capsys.readouterr().out.splitlines() == re.findall(r"^print\(.*  # (.*)$", code, re.MULTILINE)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_tutorials_give_what_they_say(checkout, capsys):
    pytest.importorskip("tumble", reason="`make test` installs the package")
    names = {}
    for language, text in blocks_of(ROOT / "docs/tutorials.md"):
        if language == "yaml":
            (checkout / text.split()[1]).write_text(text)
        elif language == "sh":
            shell(text)
        else:
            assert_prints_what_it_says(text, names, capsys)


def test_the_python_of_other_pages_runs(checkout):
    """That of python.md is run where the package is tested, and a communicator where ranks are."""
    package = pytest.importorskip("tumble", reason="`make test` installs the package")
    code = {name: text for name, text in snippets("python").items() if not name.startswith("python_")}
    names = {"tumble": package, "numpy": numpy, "world": package.World.from_file("examples/car.yaml")}
    exec(code.pop("pictures_1"), names)
    assert names["pixels"].shape == (600, 800, 3) and (checkout / "car.png").exists()
    exec(code.pop("ranks_1").splitlines()[0].replace("[0, 1]", "[0, 0]"), names)
    assert (checkout / "chute.out/checkpoint.h5").exists() and not code


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_block_names_a_language_that_is_run_and_every_link_leads_somewhere():
    for page in PAGES:
        assert {language for language, _ in blocks_of(page)} <= {"c", "python", "sh", "yaml", "text"}, page
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists() and (not anchor or anchor in anchors_of(target)), f"{page}: {path}#{anchor}"
