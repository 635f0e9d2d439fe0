"""Compiles every kernel to PTX, with no GPU, and prints each one's bytes of shared memory as JSON."""

import json
import re
from types import SimpleNamespace

import numba.cuda.dispatcher
import numpy as np
from numba import cuda
from numba.cuda.typing.typeof import typeof

from hand_tracker.models.archive import SHIPPED
from hand_tracker.pose.cuda.angles import Leaves
from hand_tracker.pose.cuda.ghand import estimate_hands
from hand_tracker.pose.cuda.joint_votes import walk_patch
from hand_tracker.pose.ghand.model import GHandModel

CAPABILITY = (7, 5)  # The oldest that CUDA 13 compiles for.

numba.cuda.dispatcher.get_current_device = lambda: SimpleNamespace(compute_capability=CAPABILITY)


def blank(dimensions, dtype):
    return np.zeros((2,) * dimensions, dtype)


model = GHandModel.load(SHIPPED)
leaves = Leaves(model.angles.trees, blank(3, np.float32), model.angles.spreads, model.angles.templates)
room = blank(1, float), blank(1, np.uint16), blank(4, np.uint8), blank(4, float), blank(3, float)
sizes = {}
for kernel, arguments in {
    estimate_hands: (model.coarse, model.fine, leaves, 0.3, *room),
    walk_patch: (model.fine.trees, blank(2, np.uint8), blank(2, np.uint8), 1, blank(1, np.int32)),
}.items():
    ptx, _ = cuda.compile_ptx(kernel.py_func, tuple(map(typeof, arguments)), cc=CAPABILITY)
    assert ".extern" not in ptx, "a kernel that needs linking cannot be cached"
    sizes[kernel.py_func.__name__] = sum(map(int, re.findall(r"\.shared .*\.b8 .*\[(\d+)\]", ptx)))
print(json.dumps(sizes))
