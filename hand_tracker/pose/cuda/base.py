"""The base forests' votes, and their verdict on a patch."""

from numba import cuda

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import set_pose
from hand_tracker.pose.cuda.block import Shared
from hand_tracker.pose.cuda.patches import mirror, sample
from hand_tracker.pose.cuda.pose_shift import find_densest
from hand_tracker.pose.cuda.trees import upload_trees, walk
from hand_tracker.pose.ghand.base import BANDWIDTHS, PIXELS, BaseForest, cast_vote
from hand_tracker.pose.glance import odds_of
from hand_tracker.pose.patch import align, pixel_point


def upload_base(forest: BaseForest) -> BaseForest:
    """With its arrays in the device's memory."""
    return BaseForest(upload_trees(forest.trees), cuda.to_device(forest.votes), cuda.to_device(forest.hand_shares))


@cuda.jit(device=True)
def judge(forest: BaseForest, image: Array, most: int, shared: Shared) -> float:
    """`hand_odds`."""
    count = sample(image, most, shared)
    walk(forest.trees, image, shared.pixels[:count], shared.leaves)
    if cuda.threadIdx.x == 0:
        shared.weights[0] = odds_of(forest.hand_shares, shared.leaves[: count * forest.trees.tree_count])
    cuda.syncthreads()
    return float(shared.weights[0])


@cuda.jit(device=True)
def find_base(forest: BaseForest, image: Array, mirrored: Array, distance: float, modes: Array, shared: Shared) -> None:
    """Fill `modes` (sides, 8) as `densest_pose` does, in the patch's frame. `mirrored` is room for an image."""
    mirror(image, mirrored)
    for side in range(forest.votes.shape[1]):
        count = 0
        for flipped, seen in enumerate((image, mirrored)):
            pixel_count = sample(seen, PIXELS, shared)
            voters = pixel_count * forest.trees.tree_count
            if side == 0:
                walk(forest.trees, seen, shared.pixels[:pixel_count], shared.leaves[count:])
            for n in range(cuda.threadIdx.x, voters, cuda.blockDim.x):
                pixel, leaf = shared.pixels[n % pixel_count], forest.votes[shared.leaves[count + n]]
                point = pixel_point(seen, distance, pixel[0], pixel[1])
                cast_vote(leaf, side, flipped, point, voters, shared.votes[:, count + n])
            cuda.syncthreads()
            count += voters
        find_densest(count, BANDWIDTHS, modes[side], shared)


@cuda.jit(device=True)
def align_to_mode(to_camera: Array, mode: Array, left: bool) -> None:
    """Replace a patch's frame with the one aligned to a base found in it. By one thread alone."""
    in_patch, palm = cuda.local.array((3, 4), mode.dtype), cuda.local.array((3, 4), mode.dtype)
    set_pose(in_patch, mode)
    for row in range(3):
        for column in range(4):
            palm[row, column] = to_camera[row, 3] if column == 3 else 0.0
            for k in range(3):
                palm[row, column] += to_camera[row, k] * in_patch[k, column]
    align(to_camera, palm, left)
