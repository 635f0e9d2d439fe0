"""`method: ghand` as one kernel, with a block of threads for each region: one upload, one launch, one download."""

from collections.abc import Sequence

import numpy as np
from numba import cuda

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import versioned
from hand_tracker._util.geometry import apply
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.errors import HandTrackerError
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
from hand_tracker.pose.cuda.base import align_to_mode, find_base, judge, upload_base
from hand_tracker.pose.cuda.block import MOST_BASE_TREES, shared_memory
from hand_tracker.pose.cuda.launch import Upload, launch
from hand_tracker.pose.cuda.patches import Crop, resample, upend
from hand_tracker.pose.ghand.angles import nearest_chain
from hand_tracker.pose.ghand.base import LEAST_DENSITY, BaseForest
from hand_tracker.pose.ghand.model import VERDICT_PIXELS, Estimate, GHandModel
from hand_tracker.pose.glance import GLANCE_PIXELS, LEAST_ODDS
from hand_tracker.pose.patch import distance_to
from hand_tracker.segmentation.region import Region

MOST_REGIONS = 256
"""In one launch."""

# A result's rows, of 3 numbers each: the joints, the last patch's frame by columns, and the figures.
_FRAME, _FIGURES, _ROWS = JOINT_COUNT, JOINT_COUNT + 4, JOINT_COUNT + 6
_HEADER = 10  # numbers for each region: where its pixels start, its size, intrinsics and centre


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
    """`GHandModel.estimate`. `remapped` and `hands` are each block's room to work in."""
    shared, block, leader = shared_memory(), cuda.blockIdx.x, cuda.threadIdx.x == 0
    image = cuda.shared.array((PATCH_SIDE, PATCH_SIDE), np.uint8)
    to_camera = cuda.shared.array((3, 4), np.float64)
    modes = cuda.shared.array((2, 8), np.float64)
    header, result = headers[_HEADER * block :], results[block]
    size, intrinsics = (int(header[1]), int(header[2])), (header[3], header[4], header[5], header[6])
    crop = Crop(pixels[int(header[0]) :], size, intrinsics, (header[7], header[8], header[9]))

    upend(crop, to_camera, image, shared)
    glance = judge(coarse, image, GLANCE_PIXELS, shared)
    find_base(coarse, image, remapped[block, 0], distance_to(to_camera), modes, shared)
    if leader:
        align_to_mode(to_camera, modes[0], False)
    resample(crop, to_camera, image)
    verdict = judge(fine, image, VERDICT_PIXELS, shared)
    find_base(fine, image, remapped[block, 0], distance_to(to_camera), modes, shared)
    side = 1 if modes[1, 7] > modes[0, 7] else 0
    if leader:
        align_to_mode(to_camera, modes[side], side == 1)
    resample(crop, to_camera, image)
    misses = best_hand(angles, sharpness, image, remapped[block], hands[block], result, shared)
    if leader:
        for i in range(12):
            result[_FRAME + i // 3, i % 3] = to_camera[i % 3, i // 3]
        for i, figure in enumerate((glance, float(side), modes[side, 7], modes[1 - side, 7], verdict, misses)):
            result[_FIGURES + i // 3, i % 3] = figure


class CudaGHand:
    """Holds a model on the device."""

    def __init__(self, model: GHandModel) -> None:
        require_cuda()
        base_trees = max(model.coarse.trees.tree_count, model.fine.trees.tree_count)
        if base_trees > MOST_BASE_TREES or model.angles.trees.tree_count > MOST_ANGLE_TREES:
            raise HandTrackerError(
                f"device cuda takes at most {MOST_BASE_TREES} base trees and {MOST_ANGLE_TREES} joint-angle trees: "
                "choose cpu for this model"
            )
        self._model = upload_base(model.coarse), upload_base(model.fine), upload_angles(model.angles), model.sharpness
        self._upload = Upload()
        self._remapped = cuda.device_array((MOST_REGIONS, REMAP_COUNT, PATCH_SIDE, PATCH_SIDE), np.uint8)
        self._hands = cuda.device_array((MOST_REGIONS, MOST_CANDIDATES, JOINT_COUNT, 3))
        self._results = cuda.device_array((MOST_REGIONS, _ROWS, 3))

    def estimate(self, regions: Sequence[Region]) -> list[Estimate | None]:
        """None for a region that is plainly no hand."""
        batches = (regions[first : first + MOST_REGIONS] for first in range(0, len(regions), MOST_REGIONS))
        return [_read(result) for batch in batches for result in self._run(batch)]

    def _run(self, regions: Sequence[Region]) -> Array:
        start, headers = 4 * _HEADER * len(regions), []
        for region in regions:
            headers.append((start, *region.depth_mm.shape, *region.camera.intrinsics, *region.center.tolist()))
            start += region.depth_mm.size
        self._upload.send([np.array(headers, float).view(np.uint16), *(region.depth_mm for region in regions)])
        room = self._remapped, self._hands, self._results
        launch(estimate_hands, len(regions), *self._model, self._upload.as_floats, self._upload.words, *room)
        results: Array = self._results[: len(regions)].copy_to_host()
        return results


def _read(result: Array) -> Estimate | None:
    glance, side, density, other_density, verdict, misses = result[_FIGURES:].ravel().tolist()
    if glance < LEAST_ODDS:
        return None
    joints = apply(result[_FRAME:_FIGURES].T, nearest_chain(result[:_FRAME])).astype(np.float32)
    return Estimate(SIDES[int(side)], joints, density + LEAST_DENSITY, other_density + LEAST_DENSITY, verdict, misses)
