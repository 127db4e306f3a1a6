"""Each folder includes only those it is allowed to stand on."""

import re

import pytest
from conftest import ROOT

# A folder of src/ may use the rows before its own. Those in one row do not know each other, bar the exceptions.
LAYERS = [
    {"core"},
    {"device"},
    {"space", "team"},
    {"geometry"},
    {"gravity", "grains", "lcp", "rigid"},
    {"world"},
    {"formats"},
    {"scene"},
    {"picture"},
]
EXCEPTIONS = {"rigid": {"lcp"}}
CLIENTS = ["cli", "ode", "mpi", "bench", "examples"]


def project_includes(folder):
    """Each (file, included file) under `folder`, for the includes that name a file of this project."""
    for source in (ROOT / folder).rglob("*"):
        if source.suffix in {".c", ".h", ".cu", ".cuh", ".cpp"}:
            for name in re.findall(r'^\s*#\s*include\s*["<](.+)[">]', source.read_text(), re.MULTILINE):
                for base in (source.parent, ROOT / "include", ROOT / "src", ROOT):
                    if (base / name).is_file():
                        yield source.relative_to(ROOT), (base / name).resolve().relative_to(ROOT)
                        break


def strays(folder, allowed):
    places = ["include", folder, *allowed]
    return [
        f"{source} includes {included}"
        for source, included in project_includes(folder)
        if not any(included.is_relative_to(place) for place in places)
    ]


@pytest.mark.parametrize("folder", sorted(path.name for path in (ROOT / "src").iterdir() if path.is_dir()))
def test_a_folder_includes_only_those_above_it(folder):
    rows = [row for row, layer in enumerate(LAYERS) if folder in layer]
    assert rows, f"src/{folder} has no place in LAYERS"
    allowed = EXCEPTIONS.get(folder, set()).union(*LAYERS[: rows[0]])
    assert strays(f"src/{folder}", [f"src/{name}" for name in allowed]) == []


@pytest.mark.parametrize("folder", CLIENTS)
def test_clients_use_only_the_public_api(folder):
    assert strays(folder, CLIENTS) == []


def test_public_headers_include_nothing_private():
    assert strays("include", []) == []


def test_the_check_sees_a_stray_include():
    assert "src/device/device.h includes src/core/error.h" in strays("src/device", [])
