"""What other packages on a user's machine do to ours."""

import os
import subprocess
import sys

import pytest


def run_beside(tmp_path, module, source, *words):
    """Runs Python with a module of this name and source ahead of the installed ones."""
    (tmp_path / f"{module}.py").write_text(source)
    path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    return subprocess.run(
        [sys.executable, *words], env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True
    )


@pytest.mark.parametrize("first", ["pass", "import coverage"])
def test_an_old_coverage_neither_breaks_numba_nor_is_lost(tmp_path, first):
    program = f"{first}; from hand_tracker import HandTracker; import coverage; print(coverage.__version__)"
    assert run_beside(tmp_path, "coverage", "__version__ = '6.5.0'", "-c", program).stdout == "6.5.0\n"


def test_a_dependency_that_fails_to_load_is_not_hidden(tmp_path):
    result = run_beside(
        tmp_path, "numba", "raise AttributeError('the cause')", "-c", "from hand_tracker import HandTracker"
    )
    assert "the cause" in result.stderr.splitlines()[-1]


def test_the_command_says_how_to_get_a_missing_dependency(tmp_path):
    missing = "raise ModuleNotFoundError(\"No module named 'numba'\", name='numba')"
    result = run_beside(tmp_path, "numba", missing, "-m", "hand_tracker", "synth", str(tmp_path / "scene"))
    (line,) = result.stderr.splitlines()
    assert "'numba'" in line
    assert "install-python-packages" in line
