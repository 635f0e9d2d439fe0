import os
import shutil
import subprocess
import sys
from pathlib import Path

import hand_tracker

PROGRAM = "from hand_tracker.user import doubled; print(doubled())"
USER = """from hand_tracker._util.compiled import kernel
from hand_tracker.value import VALUE

@kernel
def doubled():
    return 2 * VALUE
"""


def test_compiling_says_so_once_and_happens_again_when_an_import_changes(tmp_path):
    package = tmp_path / "hand_tracker"
    package.mkdir()
    shutil.copytree(Path(hand_tracker.__file__).with_name("_util"), package / "_util")
    # A file where the cache folder would be stands for a read-only install, which root could write to.
    for name, text in {"__init__.py": "", "__pycache__": "", "user.py": USER}.items():
        (package / name).write_text(text)

    def run(value):
        (package / "value.py").write_text(f"VALUE = {value}")
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "NUMBA_CACHE_DIR": ""}
        result = subprocess.run([sys.executable, "-c", PROGRAM], cwd=tmp_path, env=environment, capture_output=True)
        return int(result.stdout), result.stderr.count(b"compiling")

    assert [run(1), run(1), run(5)] == [(2, 1), (2, 0), (10, 1)]
