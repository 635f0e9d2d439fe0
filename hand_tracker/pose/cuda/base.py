"""The base forests on the device, which vote for the palm."""

from numba import cuda

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import set_pose
from hand_tracker.pose.cuda.block import Shared
from hand_tracker.pose.cuda.patches import mirror, sample
from hand_tracker.pose.cuda.pose_shift import find_densest
from hand_tracker.pose.cuda.trees import upload_trees, walk
from hand_tracker.pose.ghand.base import BANDWIDTHS, PIXELS, BaseForest, cast_vote
from hand_tracker.pose.patch import align, pixel_point


def upload_base(forest: BaseForest) -> BaseForest:
    """Copies a base forest into the device's memory."""
    return BaseForest(upload_trees(forest.trees), cuda.to_device(forest.votes))


@cuda.jit(device=True)
def find_base(
    forest: BaseForest, side: int, image: Array, mirrored: Array, distance: float, mode: Array, shared: Shared
) -> None:
    """Fills `mode` (8,) as `densest_pose` does, in the patch's frame. `mirrored` (96, 96) is scratch space."""
    mirror(image, mirrored)
    count = 0
    for view, seen in enumerate((image, mirrored)):
        is_mirrored = view == 1
        pixel_count = sample(seen, PIXELS, shared)
        voters = pixel_count * forest.trees.tree_count
        walk(forest.trees, seen, shared.pixels[:pixel_count], shared.leaves[count:])
        for n in range(cuda.threadIdx.x, voters, cuda.blockDim.x):
            pixel = shared.pixels[n % pixel_count]
            leaf = forest.votes[shared.leaves[count + n]]
            point = pixel_point(seen, distance, pixel[0], pixel[1])
            cast_vote(leaf, side, is_mirrored, point, voters, shared.votes[:, count + n])
        cuda.syncthreads()
        count += voters
    find_densest(count, BANDWIDTHS, mode, shared)


@cuda.jit(device=True)
def align_to_mode(to_camera: Array, mode: Array, left: bool) -> None:
    """Replaces a patch's frame (3, 4) with the one aligned to a base found in it. Only one thread may call this."""
    palm_to_patch = cuda.local.array((3, 4), mode.dtype)
    palm_to_camera = cuda.local.array((3, 4), mode.dtype)
    set_pose(palm_to_patch, mode)
    for row in range(3):  # palm_to_camera = to_camera @ palm_to_patch
        for column in range(4):
            palm_to_camera[row, column] = to_camera[row, 3] if column == 3 else 0.0
            for k in range(3):
                palm_to_camera[row, column] += to_camera[row, k] * palm_to_patch[k, column]
    align(to_camera, palm_to_camera, left)
