"""`method: ghand` as one kernel, with a block of threads for each region: one upload, one launch, one download."""

from collections.abc import Sequence

import numpy as np
from numba import cuda

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import versioned
from hand_tracker._util.geometry import apply
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.errors import HandTrackerError
from hand_tracker.forest.pose_shift import MODE_SIZE
from hand_tracker.hand import SIDES
from hand_tracker.models.patch_format import PATCH_SIDE
from hand_tracker.pose.cuda import require_cuda
from hand_tracker.pose.cuda.angles import (
    MOST_ANGLE_TREES,
    MOST_CANDIDATES,
    REMAP_COUNT,
    Leaves,
    best_hand,
    upload_angles,
)
from hand_tracker.pose.cuda.base import align_to_mode, find_base, upload_base
from hand_tracker.pose.cuda.block import MOST_BASE_TREES, shared_memory
from hand_tracker.pose.cuda.launch import Upload, launch
from hand_tracker.pose.cuda.patches import Crop, cut_along_principal_axis, resample
from hand_tracker.pose.ghand.angles import nearest_chain
from hand_tracker.pose.ghand.base import BaseForest
from hand_tracker.pose.ghand.model import GHandModel, whole_hand
from hand_tracker.pose.patch import distance_to
from hand_tracker.pose.proposals import Hypothesis, SidedRegion

MOST_REGIONS = 256
"""The most regions that one launch takes."""

_RIGHT = SIDES.index("right")
_LEFT = SIDES.index("left")

# An upload is a header of float64 for each region, then each region's uint16 depths.
_HEADER_FLOATS = 11  # Where its depths start (1), its size (2), its intrinsics (4), its centre (3) and its side (1).
_WORDS_PER_FLOAT = 4

# A result has rows of 3 numbers: the joints, and the 4 columns of the last patch's frame.
_FRAME_ROW = JOINT_COUNT
_RESULT_ROWS = _FRAME_ROW + 4


@cuda.jit(cache=True)
@versioned
def estimate_hands(
    coarse: BaseForest,
    fine: BaseForest,
    angles: Leaves,
    sharpness: float,
    headers: Array,
    pixels: Array,
    remapped: Array,
    hands: Array,
    results: Array,
) -> None:
    """Does what `GHandModel.joints` does, short of fitting the chain, and fills `results` (regions, 25, 3).

    `headers` and `pixels` are one upload, seen as float64 and as uint16. `remapped` and `hands` hold scratch space
    for each block.
    """
    shared = shared_memory()
    block = cuda.blockIdx.x
    is_first_thread = cuda.threadIdx.x == 0
    image = cuda.shared.array((PATCH_SIDE, PATCH_SIDE), np.uint8)
    to_camera = cuda.shared.array((3, 4), np.float64)
    mode = cuda.shared.array(MODE_SIZE, np.float64)
    result = results[block]

    header = headers[_HEADER_FLOATS * block :]
    start = int(header[0])
    size = (int(header[1]), int(header[2]))
    intrinsics = (header[3], header[4], header[5], header[6])
    center = (header[7], header[8], header[9])
    side = int(header[10])
    crop = Crop(pixels[start:], size, intrinsics, center)

    # The coarse forest finds which way the hand points.
    cut_along_principal_axis(crop, to_camera, image, shared)
    find_base(coarse, _RIGHT, image, remapped[block, 0], distance_to(to_camera), mode, shared)
    if is_first_thread:
        align_to_mode(to_camera, mode, False)
    resample(crop, to_camera, image)

    # The fine forest finds its twist.
    find_base(fine, side, image, remapped[block, 0], distance_to(to_camera), mode, shared)
    if is_first_thread:
        align_to_mode(to_camera, mode, side == _LEFT)
    resample(crop, to_camera, image)

    # The joint-angle forest finds its joints.
    best_hand(angles, sharpness, image, remapped[block], hands[block], result, shared)
    if is_first_thread:
        for column in range(4):
            for row in range(3):
                result[_FRAME_ROW + column, row] = to_camera[row, column]


class CudaGHand:
    """Keeps a GHand model on the device, and runs it on batches of regions."""

    def __init__(self, model: GHandModel) -> None:
        require_cuda()
        base_trees = max(model.coarse.trees.tree_count, model.fine.trees.tree_count)
        if base_trees > MOST_BASE_TREES or model.angles.trees.tree_count > MOST_ANGLE_TREES:
            raise HandTrackerError(
                f"device cuda takes at most {MOST_BASE_TREES} base trees and {MOST_ANGLE_TREES} joint-angle trees: "
                "choose cpu for this model"
            )
        self._coarse = upload_base(model.coarse)
        self._fine = upload_base(model.fine)
        self._angles = upload_angles(model.angles)
        self._sharpness = model.sharpness
        self._upload = Upload()
        self._remapped = cuda.device_array((MOST_REGIONS, REMAP_COUNT, PATCH_SIDE, PATCH_SIDE), np.uint8)
        self._hands = cuda.device_array((MOST_REGIONS, MOST_CANDIDATES, JOINT_COUNT, 3))
        self._results = cuda.device_array((MOST_REGIONS, _RESULT_ROWS, 3))

    def read(self, regions: Sequence[SidedRegion]) -> list[Hypothesis]:
        """Returns one whole hand for each region."""
        hypotheses = []
        for first in range(0, len(regions), MOST_REGIONS):
            batch = regions[first : first + MOST_REGIONS]
            for (_, side), result in zip(batch, self._run(batch), strict=True):
                hypotheses.append(whole_hand(side, _joints_of(result)))
        return hypotheses

    def _run(self, regions: Sequence[SidedRegion]) -> Array:
        """Returns the kernel's results (regions, 25, 3) for one batch."""
        depths = [region.depth_mm for region, _ in regions]
        self._upload.send([_pack_headers(regions), *depths])
        launch(
            estimate_hands,
            len(regions),
            self._coarse,
            self._fine,
            self._angles,
            self._sharpness,
            self._upload.as_floats,
            self._upload.words,
            self._remapped,
            self._hands,
            self._results,
        )
        results: Array = self._results[: len(regions)].copy_to_host()
        return results


def _pack_headers(regions: Sequence[SidedRegion]) -> Array:
    """Returns the regions' headers as the uint16 words that begin an upload."""
    headers = []
    start = _WORDS_PER_FLOAT * _HEADER_FLOATS * len(regions)
    for region, side in regions:
        center = region.center.tolist()
        headers.append((start, *region.depth_mm.shape, *region.camera.intrinsics, *center, SIDES.index(side)))
        start += region.depth_mm.size
    return np.array(headers, float).view(np.uint16)


def _joints_of(result: Array) -> Array:
    """Turns one region's result into joints (21, 3) in the camera's frame, which takes fitting the chain on the CPU."""
    to_camera = result[_FRAME_ROW:].T
    return apply(to_camera, nearest_chain(result[:_FRAME_ROW])).astype(np.float32)
