"""Cutting and sampling patches, a thread for each pixel."""

from typing import NamedTuple

from numba import cuda

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import Intrinsics, Vector
from hand_tracker.models.patch_format import BACKGROUND, PATCH_SIDE
from hand_tracker.pose.cuda.block import Shared, add_up, scan
from hand_tracker.pose.patch import (
    add_moments,
    aim,
    distance_to,
    level_of,
    rays_of,
    sample_rank,
    source_of,
    upending_roll,
)


class Crop(NamedTuple):
    """A `Region` on the device."""

    flat_mm: Array
    size: tuple[int, int]
    intrinsics: Intrinsics
    center: Vector


@cuda.jit(device=True)
def resample(crop: Crop, to_camera: Array, image: Array) -> None:
    """The patch of a frame that one thread has just filled in."""
    cuda.syncthreads()
    rays, distance = rays_of(crop.intrinsics, to_camera), distance_to(to_camera)
    for pixel in range(cuda.threadIdx.x, PATCH_SIDE**2, cuda.blockDim.x):
        row, column = pixel // PATCH_SIDE, pixel % PATCH_SIDE
        source, per_z = source_of(rays, crop.size, row, column)
        image[row, column] = level_of(crop.flat_mm, source, per_z, distance)
    cuda.syncthreads()


@cuda.jit(device=True)
def upend(crop: Crop, to_camera: Array, image: Array, shared: Shared) -> None:
    """`upended_patch`."""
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
        aim(to_camera, crop.center, upending_roll(shared.sums[0]))
    resample(crop, to_camera, image)


@cuda.jit(device=True)
def mirror(image: Array, mirrored: Array) -> None:
    """Left to right."""
    for pixel in range(cuda.threadIdx.x, PATCH_SIDE**2, cuda.blockDim.x):
        row, column = pixel // PATCH_SIDE, pixel % PATCH_SIDE
        mirrored[row, column] = image[row, PATCH_SIDE - 1 - column]
    cuda.syncthreads()


@cuda.jit(device=True)
def sample(image: Array, most: int, shared: Shared) -> int:
    """`sample_pixels`, at a phase of a half, into `shared.pixels`. Returns their number."""
    ends = shared.counts[0]
    for row in range(cuda.threadIdx.x, PATCH_SIDE, cuda.blockDim.x):
        ends[row] = 0
        for column in range(PATCH_SIDE):
            ends[row] += image[row, column] != BACKGROUND
    cuda.syncthreads()
    scan(shared.counts, PATCH_SIDE)
    total = int(ends[PATCH_SIDE - 1])
    count = min(most, total)
    for i in range(cuda.threadIdx.x, count, cuda.blockDim.x):
        rank, row, column = sample_rank(i, count, total, 0.5), 0, PATCH_SIDE
        while ends[row] <= rank:
            row += 1
        for _ in range(ends[row] - rank):
            column -= 1
            while image[row, column] == BACKGROUND:
                column -= 1
        shared.pixels[i, 0], shared.pixels[i, 1] = row, column
    cuda.syncthreads()
    return count
