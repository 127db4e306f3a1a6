"""The manual's C compiles, runs and gives what its comments say."""

import shutil
import subprocess

import pytest
from conftest import COMMAND, ROOT
from manual import snippets

PROGRAMS = {"api_1": "-0.629 0.800\n", "lcp_1": "6\n"}
NOT_RUN = {"architecture_1": "a kernel, within the library", "view_1": "needs OpenGL, which tests/opengl has"}

HEAD = """#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tumble/tumble.h>

static tumble_world *made(int worlds) {
    tumble_world_def def = tumble_default_world();
    def.device.backend = TUMBLE_BACKEND_CPU, def.device.threads = 1, def.time_step = 1.0 / 120, def.worlds = worlds;
    tumble_world *world;
    assert(!tumble_world_create(&def, &world));
    return world;
}

static size_t used;
static void use(size_t count, const double *positions, const double *masses) { used += count * (positions && masses); }
#define report(message) (void)puts(message)
"""
WORLD = "tumble_world *world = made(1);"
QUADRUPEDS = f"""static float actions[4 * 12], seen[4 * 12]; static bool flags[4];
tumble_world *world = made(4); tumble_robot *robot; tumble_placed_robot placed;
assert(!tumble_robot_read("{ROOT}/examples/python/quadruped.urdf", NULL, &robot));
tumble_robot_def walker = tumble_default_robot(robot); assert(!tumble_add_robot(world, &walker, &placed));"""

# What comes before each fragment, and what must hold after it.
FRAGMENTS = {
    "api_2": (WORLD, "!failed && fabs(felt.force[2] + 0.0128) < 1e-4"),
    "batches_1": (QUADRUPEDS, "!failed && def.worlds == tumble_world_count(world)"),
    "bodies_1": (WORLD, "fabs(state.speed[0] - 2) < 1e-3"),
    "checkpoints_1": (WORLD + "int state = 7;", "*(const int *)saved_state == 7"),
    "fills_1": ("", "!sand.count"),
    "formats_1": ("", "!status && used == 1"),
    "meshes_1": ("tumble_mesh *mesh = NULL;", "mesh"),
    "pictures_1": (WORLD, 'remove("world.png") == 0'),
    "robots_1": (WORLD, "grasp.position[2] > 0"),
}


def run(tmp_path, source):
    library = COMMAND.parents[1] / "lib"
    if not (library / "libtumble.so").exists():
        pytest.skip(f"{COMMAND} is not in a build folder")
    (tmp_path / "main.c").write_text(source)
    flags = ["-std=c11", "-Wall", "-Werror", f"-I{ROOT}/include", f"-L{library}", f"-Wl,-rpath,{library}"]
    for words in (["cc", "main.c", *flags, "-ltumble", "-lm"], ["./a.out"]):
        result = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_prints_what_it_says(tmp_path, name):
    assert f"// {PROGRAMS[name]}" in snippets("c")[name]
    assert run(tmp_path, snippets("c")[name]) == PROGRAMS[name]


def test_the_fragments_run(tumble, tmp_path):
    code = snippets("c")
    assert code.keys() == {*PROGRAMS, *NOT_RUN, *FRAGMENTS}
    shutil.copy(ROOT / "examples/picker.urdf", tmp_path)
    (tmp_path / "galaxy.csv").write_text("x,y,z,mass\n1,2,3,4\n")
    tumble("convert", "galaxy.csv", "galaxy.tipsy")
    functions = "".join(
        f"static void {name}(void) {{\n{before}\n{code[name]}assert({after});\n}}\n"
        for name, (before, after) in FRAGMENTS.items()
    )
    smaller = functions.replace("4096", "4").replace("50000", "500")
    assert run(tmp_path, f"{HEAD}{smaller}int main(void) {{ {'(); '.join(FRAGMENTS)}(); }}") == ""
