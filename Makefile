# A thin front to CMake. Pass options as in `make CMAKE_FLAGS=-DTUMBLE_CUDA=OFF` or `make install PREFIX=$HOME/.local`.
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
# Tests have threads of their own and share one GPU, so few run at once.
TEST_JOBS ?= $(if $(filter 1,$(JOBS)),1,2)
CMAKE_FLAGS ?=
CTEST_FLAGS ?=
PYTHON ?= python3
export TUMBLE_SHARED ?= $(abspath ../shared)

# NVIDIA's installers leave nvcc off the path.
export PATH := $(PATH):/usr/local/cuda/bin
export PYTHON
# CMake reads this only for a new build folder. It is expanded late, so that it sees what set-up has installed.
CONFIGURE = $(if $(shell command -v ninja),CMAKE_GENERATOR=Ninja) cmake $(CMAKE_FLAGS) --preset
VENV := build/venv
PIP := $(VENV)/bin/python -m pip --quiet --disable-pip-version-check
# The tests import few of the thousands of modules that pip would compile.
PIP_INSTALL := $(PIP) install --no-compile --requirement

.NOTPARALLEL:
.PHONY: all run gallery test lint sanitize sanitize-readers install clean build-tests build-sanitized python-package python-tools \
	setup-build setup-python setup-test setup-lint setup-films

all:
	@command -v cmake >/dev/null || { echo "CMake is missing: 'make setup-build' installs what the build needs" >&2; exit 1; }
	$(CONFIGURE) release
	cmake --build --preset release --parallel $(JOBS) --target product

run: setup-build all
	build/bin/tumble run examples/disc_galaxy.yaml --output build/disc_galaxy.out --overwrite

gallery: setup-build all
	bash scripts/gallery.sh

test: build-tests python-package
	ctest --preset release --parallel $(TEST_JOBS) $(CTEST_FLAGS)
	TUMBLE_COMMAND=$(abspath build/bin/tumble) $(VENV)/bin/python -m pytest -n $(TEST_JOBS) tests/python

lint: setup-lint build-tests python-tools
	JOBS=$(JOBS) bash scripts/lint.sh

sanitize: build-sanitized
	ctest --preset sanitize --parallel $(JOBS)

sanitize-readers: setup-test
	$(CONFIGURE) sanitize
	cmake --build --preset sanitize --parallel $(JOBS) --target test_fuzz
	ctest --preset sanitize --tests-regex '^test_fuzz'

install: all
	cmake --install build --prefix "$(PREFIX)"

clean:
	rm -rf build build-sanitize

build-tests: setup-test
	$(CONFIGURE) release -DTUMBLE_TESTS=ON
	cmake --build --preset release --parallel $(JOBS)

build-sanitized: setup-test
	$(CONFIGURE) sanitize
	cmake --build --preset sanitize --parallel $(JOBS)

# Packs the library that is already built, and installs that wheel for the tests.
python-package: build-tests $(VENV)/test.stamp
	rm -rf build/wheel
	PATH=$(abspath $(VENV))/bin:$$PATH $(PIP) wheel --no-build-isolation --no-deps --wheel-dir build/wheel \
		--config-settings=cmake.define.TUMBLE_BUILD=$(abspath build) .
	$(PIP) install --no-deps --force-reinstall build/wheel/*.whl

python-tools: $(VENV)/lint.stamp

setup-build setup-python setup-test setup-lint setup-films: setup-%:
	@bash scripts/setup.sh $*

$(VENV)/test.stamp: tests/python/requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(PIP_INSTALL) $<
	touch $@

$(VENV)/lint.stamp: scripts/lint-requirements.txt $(VENV)/test.stamp
	$(PIP_INSTALL) $<
	touch $@
