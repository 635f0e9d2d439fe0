"""Cutting and sampling patches, a thread for each pixel."""

from typing import NamedTuple

from numba import cuda

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import Intrinsics, Vector
from hand_tracker.models.patch_format import BACKGROUND, PATCH_SIDE
from hand_tracker.pose.cuda.block import Shared, add_up, scan
from hand_tracker.pose.patch import (
    CENTERED_PHASE,
    add_moments,
    aim,
    distance_to,
    homography_of,
    level_of,
    sample_rank,
    source_of,
    upright_roll,
)


class Crop(NamedTuple):
    """A `Region` on the device."""

    flat_mm: Array
    size: tuple[int, int]
    intrinsics: Intrinsics
    center: Vector


@cuda.jit(device=True)
def resample(crop: Crop, to_camera: Array, image: Array) -> None:
    """Fills `image` (96, 96) with the patch whose frame is `to_camera` (3, 4)."""
    cuda.syncthreads()  # One thread has just filled in the frame.
    homography = homography_of(crop.intrinsics, to_camera)
    distance = distance_to(to_camera)
    for pixel in range(cuda.threadIdx.x, PATCH_SIDE**2, cuda.blockDim.x):
        row = pixel // PATCH_SIDE
        column = pixel % PATCH_SIDE
        source, depth_scale = source_of(homography, crop.size, row, column)
        image[row, column] = level_of(crop.flat_mm, source, depth_scale, distance)
    cuda.syncthreads()


@cuda.jit(device=True)
def cut_along_principal_axis(crop: Crop, to_camera: Array, image: Array, shared: Shared) -> None:
    """Fills `to_camera` (3, 4) and `image` (96, 96) as `principal_axis_patch` does."""
    if cuda.threadIdx.x == 0:
        aim(to_camera, crop.center, 0.0)
    resample(crop, to_camera, image)
    for row in range(cuda.threadIdx.x, PATCH_SIDE, cuda.blockDim.x):
        for k in range(shared.partials.shape[1]):
            shared.partials[row, k] = 0
        add_moments(shared.partials[row], image, row)
    cuda.syncthreads()
    add_up(shared.partials, 1, shared.sums)
    if cuda.threadIdx.x == 0:
        aim(to_camera, crop.center, upright_roll(shared.sums[0]))
    resample(crop, to_camera, image)


@cuda.jit(device=True)
def mirror(image: Array, mirrored: Array) -> None:
    """Fills `mirrored` with a patch flipped left to right."""
    for pixel in range(cuda.threadIdx.x, PATCH_SIDE**2, cuda.blockDim.x):
        row = pixel // PATCH_SIDE
        column = pixel % PATCH_SIDE
        mirrored[row, column] = image[row, PATCH_SIDE - 1 - column]
    cuda.syncthreads()


@cuda.jit(device=True)
def sample(image: Array, most: int, shared: Shared) -> int:
    """Fills `shared.pixels` with up to `most` pixels as `sample_pixels` does, and returns their number."""
    row_ends = shared.counts[0]  # After the scan: how many foreground pixels lie in each row and those above it.
    for row in range(cuda.threadIdx.x, PATCH_SIDE, cuda.blockDim.x):
        row_ends[row] = 0
        for column in range(PATCH_SIDE):
            row_ends[row] += image[row, column] != BACKGROUND  # Adding the comparison avoids a branch.
    cuda.syncthreads()
    scan(shared.counts, PATCH_SIDE)
    total = int(row_ends[PATCH_SIDE - 1])
    count = min(most, total)
    for i in range(cuda.threadIdx.x, count, cuda.blockDim.x):
        rank = sample_rank(i, count, total, CENTERED_PHASE)
        row = 0
        while row_ends[row] <= rank:
            row += 1
        column = PATCH_SIDE
        for _ in range(row_ends[row] - rank):  # Count foreground pixels back from the end of the row.
            column -= 1
            while image[row, column] == BACKGROUND:
                column -= 1
        shared.pixels[i, 0] = row
        shared.pixels[i, 1] = column
    cuda.syncthreads()
    return count
