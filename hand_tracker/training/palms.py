"""The true palms of a set of patches."""

import numpy as np
from scipy.spatial.transform import Rotation

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.palm import palm_frame
from hand_tracker.training.patches import PatchSet


def true_palms(patches: PatchSet, is_left: Array) -> tuple[Array, Array]:
    """Returns the palms as matrices (n, 4, 4), and as positions with quaternions (n, 7). Clutter gets the identity."""
    frames = np.tile(np.eye(4), (len(is_left), 1, 1))
    for i in np.flatnonzero(patches.is_hand):
        frames[i] = palm_frame(patches.joints[i].astype(float), is_left[i])
    positions = frames[:, :3, 3]
    quaternions = Rotation.from_matrix(frames[:, :3, :3]).as_quat()
    return frames, np.c_[positions, quaternions].astype(np.float32)
