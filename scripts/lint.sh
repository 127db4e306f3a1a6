#!/usr/bin/env bash
# Checks the format of all C and CUDA, and lints all C and Python. Run it through `make lint`, which prepares build/.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=${VENV:-build/venv}/bin
failed=()
# Huge pages spare the analyser most of its page faults.
export GLIBC_TUNABLES=glibc.malloc.hugetlb=1

sources() { git ls-files --cached --others --exclude-standard -- "$@"; }

check() {
    echo "== $1"
    "$1" || failed+=("$1")
}

check_c_format() { sources '*.c' '*.h' '*.cu' '*.cuh' | xargs clang-format-14 --dry-run --Werror; }

# Every C file that the build compiles, which covers the kernels through their C builds, except embedded OpenCL text.
# A portable kernel is linted in one precision, and a SIMD twin in one for each instruction set.
compiled_c_files() {
    sed -n 's/^ *"file": "\(.*\.c\)",\?$/\1/p' build/compile_commands.json |
        grep -Ev '_(opencl_[a-z]*|cpu_double|avx2_mixed|avx512_double)\.c$' | sort -u
}

# clang-tidy counts even the warnings that it hides in system headers.
without_counts() { sed '/^[0-9]* warnings\? generated\.$/d'; }

# The analyser spends most of its time on functions with more paths than it can ever follow. This gives each a ninth of
# the usual budget; ANALYSER_NODES=225000 restores it.
# With __SCE__, clang's immintrin.h declares only the instruction sets that are switched on.
lint_c() {
    local options=(-Xclang -analyzer-config -Xclang "max-nodes=${ANALYSER_NODES:-25000}" -D__SCE__)
    compiled_c_files |
        xargs -d '\n' -P "${JOBS:-2}" -n 4 clang-tidy-14 -p build --quiet "${options[@]/#/--extra-arg=}" 2>&1 |
        without_counts
}

lint_c_clients() { clang-tidy-14 --quiet examples/*.c python/*.c -- -std=c11 -Iinclude 2>&1 | without_counts; }

lint_python() { "$tools/ruff" check . && "$tools/ruff" format --check .; }

# Tests need no annotations. The package's bindings are generated, so they are first put where mypy looks.
check_python_types() {
    "$tools/python" python/tools/bindings.py python/tumble/c.py &&
        sources '*.py' ':!tests' | xargs --no-run-if-empty "$tools/mypy"
}

for name in check_c_format lint_c lint_c_clients lint_python check_python_types; do
    check "$name"
done
if ((${#failed[@]})); then
    echo "Failed: ${failed[*]}" >&2
    exit 1
fi
