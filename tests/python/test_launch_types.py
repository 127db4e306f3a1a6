"""A kernel's parameters are declared once, and a launch with the wrong ones does not compile."""

import re
import subprocess

import pytest
from conftest import ROOT

PROGRAM = """
#include "device/kernel.h"

KERNEL(shift, OUT(vec3, positions), IN(double, weights), VALUE(u32, count)) {
    positions[item].x += weights[item] * count;
}

tumble_status go(device *device, vec3_buffer vectors, double_buffer doubles, real_buffer reals, u32_buffer integers) {
    return launch_shift(device, 10, ARGUMENTS);
}
"""


def compile_launch(arguments, program=PROGRAM):
    """Compiles with the errors that the project's own build turns on, and no others."""
    errors = re.findall(r"-Werror=[\w-]+", (ROOT / "cmake/Options.cmake").read_text())
    command = ["cc", "-std=gnu11", "-fsyntax-only", *errors, f"-I{ROOT}/src", f"-I{ROOT}/include", "-xc", "-"]
    source = program.replace("ARGUMENTS", arguments)
    return subprocess.run(command, input=source, capture_output=True, text=True, check=False)


def test_the_right_arguments_compile():
    result = compile_launch("vectors, doubles, 3")
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        pytest.param("doubles, vectors, 3", id="swapped buffers"),
        pytest.param("vectors, integers, 3", id="another element"),
        pytest.param("vectors, reals, 3", id="reals for doubles"),
        pytest.param("vectors, doubles.buffer, 3", id="an untyped buffer"),
        pytest.param("vectors, (double[10]){0}, 3", id="a host array"),
        pytest.param("vectors, 0, 3", id="a value for a buffer"),
        pytest.param("vectors, doubles, integers", id="a buffer for a value"),
        pytest.param("vectors, doubles, 2.5", id="a fraction for an integer"),
        pytest.param("vectors, doubles", id="too few"),
        pytest.param("vectors, doubles, 3, 4", id="too many"),
    ],
)
def test_wrong_arguments_do_not_compile(arguments):
    result = compile_launch(arguments)
    assert result.returncode != 0
    assert re.search(r"^<stdin>:9:\d+: error", result.stderr, re.MULTILINE), "the error is not at the launch"


def test_a_kernel_cannot_write_to_its_inputs():
    result = compile_launch("vectors, doubles, 3", PROGRAM.replace("positions[item].x +=", "weights[0] ="))
    assert result.returncode != 0
    assert "read-only" in result.stderr
