# Everything here runs in .venv, which has its own ROS 2 on x86_64 Linux. A sourced ROS install is kept out of it.
unexport AMENT_PREFIX_PATH CMAKE_PREFIX_PATH COLCON_PREFIX_PATH LD_LIBRARY_PATH PYTHONPATH RMW_IMPLEMENTATION ROS_DISTRO

# onnxruntime, lz4 and the ROS wheels have no build for a later Python than this.
NEWEST_PYTHON := $(shell cat .python-version)
PYTHON ?= $(or $(shell scripts/find-python $(NEWEST_PYTHON) python$(NEWEST_PYTHON) python3), \
  $(error found no Python 3.10 to $(NEWEST_PYTHON), and some dependencies have no build for a later one: \
    put python$(NEWEST_PYTHON) on the PATH, or name an interpreter with PYTHON=/path/to/python$(NEWEST_PYTHON)))
PEER_PYTHON ?= $(or $(shell scripts/find-python 3.12 python3.12 python3.11 python3.10 python3 /usr/bin/python3), \
  $(error found no Python 3.10 to 3.12, which MediaPipe needs: \
    put python3.12 on the PATH, or name an interpreter with PEER_PYTHON=/path/to/python3.12))
EXTRAS ?= ros,color,dev
BIN := .venv/bin
INSTALLED := .venv/installed

ifneq ($(shell uname -sm),Linux x86_64)
DEMO_OPTIONS := --without-ros
endif

.PHONY: install demo test lint bench

install: $(INSTALLED)

# venv does not replace an environment's interpreter, so one that another Python made is cleared.
$(INSTALLED): .python-version pyproject.toml requirements.txt setup.py CMakeLists.txt $(wildcard cmake/*.cmake msg/*.msg)
	$(PYTHON) -m venv $(if $(filter-out $(shell $(PYTHON) -V),$(shell $(BIN)/python -V 2> /dev/null)),--clear) .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[$(EXTRAS)]"
	touch $@

demo: install
	$(BIN)/hand-tracker demo $(DEMO_OPTIONS)

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: install .venv/peer/installed
	$(BIN)/python benchmarks/speed.py --peer .venv/peer/bin/python

# The last release of MediaPipe that bundles its models. It needs Python 3.12 or older.
.venv/peer/installed:
	$(PEER_PYTHON) -m venv --clear .venv/peer
	.venv/peer/bin/pip install --quiet --disable-pip-version-check mediapipe==0.10.21
	touch $@
