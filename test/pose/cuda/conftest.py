"""These tests run on a GPU where there is one, and otherwise in Numba's simulator."""

import importlib.util
import os
import subprocess
import sys
from unittest import mock

import pytest

PROBE = "from numba import cuda; raise SystemExit(not cuda.is_available())"

if importlib.util.find_spec("numba_cuda") is None:
    collect_ignore_glob = ["test_kernels.py", "test_compile.py"]
    SIMULATED = True
else:
    SIMULATED = bool(subprocess.run([sys.executable, "-c", PROBE], capture_output=True).returncode)
    # Numba chooses on import, and the processes that other tests start must not inherit the choice.
    with mock.patch.dict(os.environ, NUMBA_ENABLE_CUDASIM=str(int(SIMULATED))):
        importlib.import_module("numba.core.config").reload_config()  # if earlier tests have imported Numba
        importlib.import_module("numba.cuda")


@pytest.fixture
def threads(monkeypatch):
    """Each simulated thread is a Python one. An odd number still shows a missing barrier or a wrong stride."""
    if SIMULATED:
        monkeypatch.setattr("hand_tracker.pose.cuda.launch.THREADS", 3)
    usual = sys.getswitchinterval()
    sys.setswitchinterval(2e-4)  # the simulator polls at its barriers
    yield
    sys.setswitchinterval(usual)
