#!/usr/bin/env bash
# Installs the system packages that are missing, through apt. Where that cannot be done, lists them.
# Usage: setup.sh build|python|test|lint. Each level includes those before it; `films` is `build` and ffmpeg.
# The CUDA toolkit is never installed.
set -euo pipefail

level=${1:-}
needed=()
optional=()

has_command() { command -v "$1"; }
has_header() { "${CC:-cc}" -E -x c - <<<"#include <$1>"; }
has_package() { pkg-config --exists "$1"; }
has_library() { PATH=$PATH:/sbin:/usr/sbin ldconfig -p | grep -F "$1"; }
has_hdf5() { has_package hdf5 || has_command h5cc || has_header hdf5.h; }
has_omp_for_clang() { compgen -G '/usr/lib/llvm-14/lib/clang/*/include/omp.h'; }

# need|want DEBIAN_PACKAGE PROBE...: looks for the thing itself, which may have been installed in any way.
need() { "${@:2}" &>/dev/null || needed+=("$1"); }
want() { "${@:2}" &>/dev/null || optional+=("$1"); }

probe_build() {
    need build-essential has_command "${CC:-cc}"
    need g++ has_command "${CXX:-c++}"
    need cmake has_command cmake
    need pkg-config has_command pkg-config
    need libhdf5-dev has_hdf5
    need libyaml-dev has_package yaml-0.1
    need libexpat1-dev has_package expat
    need libassimp-dev has_package assimp
    need libqhull-dev has_package qhull_r
    need libpng-dev has_package libpng
    want ninja-build has_command ninja
    want libode-dev has_package ode
    want libglfw3-dev has_header GLFW/glfw3.h
    want libepoxy-dev has_header epoxy/gl.h
    want libopenmpi-dev has_command mpicc
    want opencl-headers has_header CL/cl.h
    want ocl-icd-libopencl1 has_library libOpenCL.so.1
}

probe_python() {
    probe_build
    need python3-venv "${PYTHON:-python3}" -c 'import ensurepip, venv'
}

probe_test() {
    probe_python
    need libcmocka-dev has_header cmocka.h
    want xvfb has_command Xvfb
    want libxtst6 has_library libXtst.so.6
    want libegl-mesa0 has_library libEGL_mesa.so.0
    want pocl-opencl-icd test -e /etc/OpenCL/vendors/pocl.icd
}

# Films are made by a program of their own, which no test needs.
probe_films() {
    probe_build
    need ffmpeg has_command ffmpeg
}

# Other versions format and warn differently.
probe_lint() {
    probe_test
    need git has_command git
    need clang-format-14 has_command clang-format-14
    need clang-tidy-14 has_command clang-tidy-14
    want libomp-14-dev has_omp_for_clang
}

apt_install() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    has_command apt-get >/dev/null || return 1
    if ((EUID != 0)); then
        has_command sudo >/dev/null || return 1
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing: $*"
    # One unreachable source fails the update, though the packages may well come from another.
    "${apt[@]}" update || true
    "${apt[@]}" install --yes --no-install-recommends "$@"
}

case $level in
build | python | test | lint | films) "probe_$level" ;;
*) echo "usage: $0 build|python|test|lint|films" >&2 && exit 2 ;;
esac

if ((${#needed[@]} + ${#optional[@]} == 0)) || apt_install "${needed[@]}" "${optional[@]}"; then
    exit 0
fi
if ((${#optional[@]})); then
    echo "Going on without these optional packages (Debian's names): ${optional[*]}" >&2
fi
if ((${#needed[@]})); then
    echo "Please install these packages (Debian's names), then try again: ${needed[*]}" >&2
    exit 1
fi
