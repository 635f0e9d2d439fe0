import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import hand_tracker


@pytest.mark.cuda
def test_every_kernel_compiles_and_fits_a_block_s_shared_memory():
    script = Path(__file__).with_name("compile_kernels.py")
    result = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    sizes = json.loads(result.stdout)
    source = "".join(file.read_text() for file in Path(hand_tracker.__file__).parent.glob("pose/cuda/*.py"))
    assert set(sizes) == set(re.findall(r"@cuda.jit\(cache=True\)\n@versioned\ndef (\w+)", source))
    assert 0 < max(sizes.values()) <= 48 * 1024
