"""What other packages on a user's machine do to ours."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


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


def planned_install(tmp_path, interpreters):
    """Dry-runs `make install` with only these interpreters on the PATH, each with the version that it claims."""
    for tool in ("bash", "cat", "make", "uname"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    for name, version in interpreters.items():
        program = f"import sys; sys.version_info = {version}; sys.argv[1] == '-c' and exec(sys.argv[2])"
        (tmp_path / name).write_text(f'#!/bin/sh\nexec "{sys.executable}" -c "{program}" "$@"\n')
        (tmp_path / name).chmod(0o755)
    words = ["make", "--dry-run", "--always-make", "install"]
    return subprocess.run(words, cwd=ROOT, env={"PATH": str(tmp_path)}, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("interpreters", "chosen"),
    [({"python3": (3, 15), "python3.14": (3, 14)}, "python3.14"), ({"python3": (3, 10)}, "python3")],
)
def test_make_chooses_a_python_that_the_dependencies_are_built_for(tmp_path, interpreters, chosen):
    assert planned_install(tmp_path, interpreters).stdout.startswith(f"{chosen} -m venv")


@pytest.mark.parametrize("version", [(3, 9), (3, 15)])
def test_make_says_which_python_to_install(tmp_path, version):
    result = planned_install(tmp_path, {"python3": version})
    assert result.returncode
    assert "put python3.14 on the PATH" in result.stderr
