"""Writes the module `tumble.c` from the public headers, and C source that exports their inline functions."""

import argparse
import keyword
import os
import re
import subprocess
import tempfile
import textwrap
from pathlib import Path
from typing import Any

from pycparser import c_ast, c_generator, c_parser

HEADERS = Path(__file__).resolve().parents[2] / "include/tumble"

INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
# Each C type's name in ctypes, and its annotation.
SCALARS = {f"{name}_t": (f"ctypes.c_{name}", "int") for name in INTEGERS} | {
    "size_t": ("ctypes.c_size_t", "int"),
    "uintptr_t": ("ctypes.c_size_t", "int"),
    "int": ("ctypes.c_int", "int"),
    "unsigned": ("ctypes.c_uint", "int"),
    "bool": ("ctypes.c_bool", "bool"),
    "char": ("ctypes.c_char", "bytes"),
    "float": ("ctypes.c_float", "float"),
    "double": ("ctypes.c_double", "float"),
    "void": ("None", "None"),
}
# What the parser needs of the system's headers, whose own text is not standard C.
SYSTEM_NAMES = (
    "".join(f"typedef int {name};\n" for name in SCALARS if name.endswith("_t") or name == "bool")
    + "".join(
        f"#define UINT{bits}_MAX {2**bits - 1}\n#define INT{bits}_MAX {2 ** (bits - 1) - 1}\n" for bits in (32, 64)
    )
    + "#define NAN math.nan\n#define INFINITY math.inf\n"
)

OPENING = '''"""The whole C API under its C names, generated from the headers.

A call that returns a status in C raises here. A pointer takes None, a ctypes object, or a contiguous NumPy array of its
type; text takes bytes. As in C, nothing checks that an array is long enough or that a handle is still alive.
"""

import ctypes
import enum
import math
from pathlib import Path
from typing import Any, Final

from tumble._native import Library, Struct

NATIVE_FOLDER: Final = Path(__file__).with_name("native")
_library = Library(NATIVE_FOLDER / "libtumble_inline.so")
'''


def preprocess(headers: list[Path], *options: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        for header in headers:
            for name in re.findall(r"#include <(\w+\.h)>", header.read_text()):
                Path(folder, name).touch()
        command = [os.environ.get("CC", "cc"), "-E", "-nostdinc", "-I", folder, *options, "-x", "c", "-"]
        source = SYSTEM_NAMES + includes(headers)
        return subprocess.run(command, input=source, check=True, stdout=subprocess.PIPE, text=True).stdout


def includes(headers: list[Path]) -> str:
    return "".join(f'#include "{header}"\n' for header in headers)


def expression(text: str) -> str:
    """A constant expression of C, in Python."""
    return re.sub(r"\b(\d+)[UL]+\b", r"\1", text)


def quotation(node: Any, last_line: str) -> str:
    """A docstring of a declaration as its header has it, from the comment above it to the end of `last_line`."""
    lines = Path(node.coord.file).read_text().splitlines()
    first = last = above = node.coord.line - 1
    while not re.search(last_line, lines[last]):
        last += 1
    while lines[above - 1] and not lines[above - 1].startswith("//"):
        above -= 1
    comment: list[str] = []
    while lines[above - 1].startswith("//"):
        above -= 1
        comment.insert(0, lines[above][3:])
    text = "\n".join([*comment, "", *lines[first : last + 1]]).strip().removesuffix(" {")
    return textwrap.indent('"""' + text.replace("\\", "\\\\").replace('"""', "'''") + '\n"""', "    ")


class Bindings:
    """Turns declarations into Python, in their order."""

    def __init__(self) -> None:
        self.types = dict(SCALARS)
        self.callbacks: set[str] = set()
        self.blocks: list[str] = []
        self.inline_functions: list[str] = []

    def add(self, node: Any) -> None:
        if isinstance(node, c_ast.FuncDef):
            self.inline_functions.append(node.decl.name)
            self.add_function(node.decl, f"inline_{node.decl.name}")
        elif isinstance(node, c_ast.Typedef):
            self.add_type(node.name, node.type)
        elif isinstance(node.type, c_ast.FuncDecl):
            self.add_function(node, node.name)
        elif isinstance(node.type, c_ast.Enum):
            self.add_enum(None, node.type)
        else:
            raise SystemExit(f"{node.coord}: no rule binds this kind of declaration")

    def describe(self, node: Any) -> tuple[str, str]:
        """A type's expression in ctypes, and its annotation."""
        if isinstance(node, c_ast.TypeDecl):
            name = node.type.name if isinstance(node.type, c_ast.Struct) else " ".join(getattr(node.type, "names", []))
            if name not in self.types:
                raise SystemExit(f"{node.coord}: no rule binds this type")
            return self.types[name]
        inner, _ = self.describe(node.type)
        if isinstance(node, c_ast.ArrayDecl):
            length = expression(c_generator.CGenerator().visit(node.dim))
            return f"{inner} * ({length})", "bytes" if inner == "ctypes.c_char" else "Any"
        if inner == "ctypes.c_char":
            return "ctypes.c_char_p", "bytes | None"
        if inner == "None":
            return "ctypes.c_void_p", "Any"
        return inner if inner in self.callbacks else f"ctypes.POINTER({inner})", "Any"

    def parameters(self, function: Any) -> list[tuple[str, str, str]]:
        """The name, ctypes expression and annotation of each."""
        found = []
        for parameter in function.args.params:
            is_array = isinstance(parameter.type, c_ast.ArrayDecl)
            kind, annotation = self.describe(c_ast.PtrDecl([], parameter.type.type) if is_array else parameter.type)
            if kind != "None":
                found.append((parameter.name + "_" * keyword.iskeyword(parameter.name), kind, annotation))
        return found

    def add_type(self, name: str, node: Any) -> None:
        if isinstance(node, c_ast.FuncDecl):
            kinds = [self.describe(node.type)[0], *(kind for _, kind, _ in self.parameters(node))]
            self.blocks.append(f"{name} = ctypes.CFUNCTYPE({', '.join(kinds)})")
            self.types[name] = (name, "Any")
            self.callbacks.add(name)
        elif isinstance(node.type, c_ast.Struct):
            self.add_struct(name, node.type)
        elif isinstance(node.type, c_ast.Enum):
            self.add_enum(name, node.type)
        else:
            self.types[name] = self.describe(node)
            self.blocks.append(f"{name} = {self.types[name][0]}")

    def add_enum(self, name: str | None, node: Any) -> None:
        values, following = {}, "0"
        for member in node.values.enumerators:
            values[member.name] = (
                expression(c_generator.CGenerator().visit(member.value)) if member.value else following
            )
            following = f"{member.name} + 1"
        if name:
            members = "".join(f"\n    {member} = {value}" for member, value in values.items())
            self.blocks.append(f"class {name}(enum.IntEnum):\n{quotation(node, ';$')}{members}")
            self.types[name] = SCALARS["int"]
            values = {member: f"{name}.{member}" for member in values}
        self.blocks.append("\n".join(f"{member}: Final = {value}" for member, value in values.items()))

    def add_struct(self, name: str, node: Any) -> None:
        self.types[name] = (name, name)
        if node.decls is None:
            self.blocks.append(f"class {name}(Struct):\n{quotation(node, ';')}")
            return
        if any(field.bitsize for field in node.decls):
            raise SystemExit(f"{node.coord}: no rule binds a bit field")
        fields = {field.name: self.describe(field.type) for field in node.decls}
        annotations = "".join(f"\n    {field}: {annotation}" for field, (_, annotation) in fields.items())
        layout = "".join(f'    ("{field}", {kind}),\n' for field, (kind, _) in fields.items())
        # The layout comes afterwards, so that a struct can point to its own kind.
        self.blocks.append(f"class {name}(Struct):\n{quotation(node, '^}')}{annotations}")
        self.blocks.append(f"{name}._fields_ = [\n{layout}]")

    def add_function(self, node: Any, symbol: str) -> None:
        parameters = self.parameters(node.type)
        result, returns = self.describe(node.type.type)
        kinds = ", ".join([result, *(kind for _, kind, _ in parameters)])
        call = f"_{node.name}({', '.join(name for name, _, _ in parameters)})"
        if getattr(node.type.type.type, "names", None) == ["tumble_status"]:
            returns, body = "None", f"_library.check({call})"
        else:
            body = call if returns == "None" else f"result: {returns} = {call}\n    return result"
        signature = ", ".join(f"{name}: {annotation}" for name, _, annotation in parameters)
        self.blocks.append(f'_{node.name} = _library.bind("{symbol}", {kinds})')
        self.blocks.append(f"def {node.name}({signature}) -> {returns}:\n{quotation(node, '[;{]')}\n    {body}")


def macros(headers: list[Path]) -> str:
    """The constants that are macros, expanded."""
    names = [name for header in headers for name in re.findall(r"#define (TUMBLE_\w+) +\S", header.read_text())]
    with tempfile.NamedTemporaryFile("w", suffix=".h") as uses:
        uses.write("".join(f'"{name}" {name}\n' for name in names))
        uses.flush()
        expanded = re.findall(r'^"(TUMBLE_\w+)" (.*)', preprocess([*headers, Path(uses.name)], "-P"), re.MULTILINE)
    return "\n".join(f"{name}: Final = {expression(value)}" for name, value in expanded)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("module", type=Path)
    parser.add_argument("source", type=Path, nargs="?")
    arguments = parser.parse_args()

    headers = sorted(HEADERS.glob("*.h"))
    bindings = Bindings()
    for node in c_parser.CParser().parse(preprocess(headers)).ext:
        if node.coord.file != "<stdin>":
            bindings.add(node)
    arguments.module.write_text("\n\n\n".join([OPENING, macros(headers), *bindings.blocks]) + "\n")
    if arguments.source:
        aliases = [
            f'__typeof__({name}) inline_{name} __attribute__((alias("{name}")));\n'
            for name in bindings.inline_functions
        ]
        arguments.source.write_text(includes(headers) + "".join(aliases))


if __name__ == "__main__":
    main()
