"""Gathers programs and libraries into one folder, with all the libraries that they need.

The loader takes any two libraries of one name for the same. So that no other package is handed one of these in place of
its own HDF5, OpenMP or OpenSSL, or the reverse, each gets a name that holds a hash of its content.
"""

import argparse
import hashlib
import re
import shutil
import subprocess
from pathlib import Path

# Every Linux that Python runs on has these, and a process must not have two.
SYSTEM = re.compile(r"(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|resolv|util|gcc_s|stdc\+\+|z))\.so")


def output_of(*words: str | Path) -> str:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def needs_of(file: Path) -> dict[str, Path]:
    """The libraries that loading it loads, by the names that they are asked for by."""
    needs = {}
    for name, place in re.findall(r"^\s*(\S+) => (.*?)(?: \(0x\w+\))?$", output_of("ldd", file), re.MULTILINE):
        if not Path(place).is_file():
            raise SystemExit(f"{file} needs {name}, which cannot be found")
        if not SYSTEM.match(Path(name).name):
            needs[name] = Path(place)
    return needs


def private_name(name: str, file: Path) -> str:
    return name.replace(".so", f"-{hashlib.sha256(file.read_bytes()).hexdigest()[:8]}.so", 1)


def bundle(files: list[Path], folder: Path, patchelf: str) -> None:
    """`files` keep their file names, by which they are run or opened."""
    needs = {name: place for file in files for name, place in needs_of(file).items()}
    names = {name: private_name(name, place) for name, place in needs.items()}
    renaming = [word for name, private in names.items() for word in ("--replace-needed", name, private)]
    folder.mkdir()
    copies = {file.name: file for file in files} | {names[name]: place for name, place in needs.items()}
    for name, original in copies.items():
        copy = folder / name
        shutil.copyfile(original, copy)
        copy.chmod(0o755)
        # One kind of change at a time, since some versions of patchelf spoil a file that is given several.
        output_of(patchelf, *renaming, copy)
        # Unlike a RUNPATH, this is searched before LD_LIBRARY_PATH.
        output_of(patchelf, "--force-rpath", "--set-rpath", "$ORIGIN", copy)
        if ".so" in name:
            output_of(patchelf, "--set-soname", name if name in names.values() else private_name(name, original), copy)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patchelf", default="patchelf")
    parser.add_argument("folder", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()
    bundle(arguments.files, arguments.folder, arguments.patchelf)
