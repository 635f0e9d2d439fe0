"""`method: ghand` as one kernel, with a block of threads for each region: one upload, one launch, one download."""

from collections.abc import Sequence

import numpy as np
from numba import cuda

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import versioned
from hand_tracker._util.geometry import apply
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.errors import HandTrackerError
from hand_tracker.forest.pose_shift import DENSITY, MODE_SIZE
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
from hand_tracker.pose.cuda.base import align_to_mode, find_base, hand_log_odds, upload_base
from hand_tracker.pose.cuda.block import MOST_BASE_TREES, shared_memory
from hand_tracker.pose.cuda.launch import Upload, launch
from hand_tracker.pose.cuda.patches import Crop, cut_along_principal_axis, resample
from hand_tracker.pose.ghand.angles import nearest_chain
from hand_tracker.pose.ghand.base import LEAST_DENSITY, BaseForest
from hand_tracker.pose.ghand.model import VERDICT_PIXELS, Estimate, GHandModel
from hand_tracker.pose.glance import GLANCE_PIXELS, LEAST_LOG_ODDS
from hand_tracker.pose.patch import distance_to
from hand_tracker.segmentation.region import Region

MOST_REGIONS = 256
"""The most regions that one launch takes."""

_SIDE_COUNT = len(SIDES)
_RIGHT = SIDES.index("right")
_LEFT = SIDES.index("left")

# An upload is a header of float64 for each region, then each region's uint16 depths.
_HEADER_FLOATS = 10  # Where the region's depths start (1), its size (2), its intrinsics (4) and its centre (3).
_WORDS_PER_FLOAT = 4

# A result has rows of 3 numbers: the joints, the 4 columns of the last patch's frame, and 6 figures.
_FRAME_ROW = JOINT_COUNT
_FIGURES_ROW = _FRAME_ROW + 4
_RESULT_ROWS = _FIGURES_ROW + 2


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
    """Does what `GHandModel.estimate` does, short of fitting the chain, and fills `results` (regions, 27, 3).

    `headers` and `pixels` are one upload, seen as float64 and as uint16. `remapped` and `hands` hold scratch space
    for each block.
    """
    shared = shared_memory()
    block = cuda.blockIdx.x
    is_first_thread = cuda.threadIdx.x == 0
    image = cuda.shared.array((PATCH_SIDE, PATCH_SIDE), np.uint8)
    to_camera = cuda.shared.array((3, 4), np.float64)
    modes = cuda.shared.array((_SIDE_COUNT, MODE_SIZE), np.float64)
    result = results[block]

    header = headers[_HEADER_FLOATS * block :]
    start = int(header[0])
    size = (int(header[1]), int(header[2]))
    intrinsics = (header[3], header[4], header[5], header[6])
    center = (header[7], header[8], header[9])
    crop = Crop(pixels[start:], size, intrinsics, center)

    # The coarse forest finds which way the hand points.
    cut_along_principal_axis(crop, to_camera, image, shared)
    coarse_log_odds = hand_log_odds(coarse, image, GLANCE_PIXELS, shared)
    find_base(coarse, image, remapped[block, 0], distance_to(to_camera), modes, shared)
    if is_first_thread:
        align_to_mode(to_camera, modes[0], False)
    resample(crop, to_camera, image)

    # The fine forest finds its twist and its side.
    fine_log_odds = hand_log_odds(fine, image, VERDICT_PIXELS, shared)
    find_base(fine, image, remapped[block, 0], distance_to(to_camera), modes, shared)
    side = _LEFT if modes[_LEFT, DENSITY] > modes[_RIGHT, DENSITY] else _RIGHT
    other_side = 1 - side
    if is_first_thread:
        align_to_mode(to_camera, modes[side], side == _LEFT)
    resample(crop, to_camera, image)

    # The joint-angle forest finds its joints.
    misses = best_hand(angles, sharpness, image, remapped[block], hands[block], result, shared)
    if is_first_thread:
        for column in range(4):
            for row in range(3):
                result[_FRAME_ROW + column, row] = to_camera[row, column]
        density = modes[side, DENSITY]
        other_density = modes[other_side, DENSITY]
        figures = (coarse_log_odds, float(side), density, other_density, fine_log_odds, misses)
        for i, figure in enumerate(figures):
            result[_FIGURES_ROW + i // 3, i % 3] = figure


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

    def estimate(self, regions: Sequence[Region]) -> list[Estimate | None]:
        """Returns each region's hand, or None for a region that is plainly no hand."""
        estimates: list[Estimate | None] = []
        for first in range(0, len(regions), MOST_REGIONS):
            results = self._run(regions[first : first + MOST_REGIONS])
            estimates.extend(_read(result) for result in results)
        return estimates

    def _run(self, regions: Sequence[Region]) -> Array:
        """Returns the kernel's results (regions, 27, 3) for one batch."""
        depths = [region.depth_mm for region in regions]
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


def _pack_headers(regions: Sequence[Region]) -> Array:
    """Returns the regions' headers as the uint16 words that begin an upload."""
    headers = []
    start = _WORDS_PER_FLOAT * _HEADER_FLOATS * len(regions)
    for region in regions:
        headers.append((start, *region.depth_mm.shape, *region.camera.intrinsics, *region.center.tolist()))
        start += region.depth_mm.size
    return np.array(headers, float).view(np.uint16)


def _read(result: Array) -> Estimate | None:
    """Turns one region's result into an estimate, which takes fitting the chain on the CPU."""
    coarse_log_odds, side, density, other_density, fine_log_odds, misses = result[_FIGURES_ROW:].ravel().tolist()
    if coarse_log_odds < LEAST_LOG_ODDS:
        return None
    joints_in_patch = nearest_chain(result[:_FRAME_ROW])
    to_camera = result[_FRAME_ROW:_FIGURES_ROW].T
    joints = apply(to_camera, joints_in_patch).astype(np.float32)
    density += LEAST_DENSITY
    other_density += LEAST_DENSITY
    return Estimate(SIDES[int(side)], joints, density, other_density, fine_log_odds, misses)
