"""Sets of rendered patches with their truth, as the trainers take them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import apply, euler_zyx, inverse, rigid, unproject
from hand_tracker.anatomy.chain import ANGLE_COUNT
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.hand import Side
from hand_tracker.models.patch_format import PATCH_SIDE
from hand_tracker.pose.patch import Patch, aligned_patch, cut_patch, principal_axis_patch
from hand_tracker.segmentation.region import Region
from hand_tracker.synthesis.mesh import RENDERS_PER_SHAPE, TRAINING_MESHES, random_hand
from hand_tracker.synthesis.parts import erase_forearm
from hand_tracker.synthesis.samples import clutter_sample, hand_sample
from hand_tracker.synthesis.solids import random_rotation
from hand_tracker.synthesis.views import View
from hand_tracker.training.workers import BATCH, in_processes

NOWHERE = 9.0
"""Each coordinate of clutter's joints, in metres. No pixel is near them, so none is labelled a part or votes."""

# The error of a simulated alignment: standard deviations for each axis, times a factor that is chosen at random.
_ALIGNMENT_ERROR_RADIANS = 0.15
_ALIGNMENT_ERROR_M = 0.0065
_ALIGNMENT_ERROR_FACTORS = (0.5, 1.0, 1.0, 2.0)

_KEPT_FOREARM_M = (-0.015, 0.03)  # The range of what a sleeve leaves. Below zero, it covers the wrist too.

# The made-up palm of a piece of clutter.
_MOST_CLUTTER_POINTS = 150  # It is placed from a sample of this size.
_LENGTHWISE_SHARE = 0.7  # Of these palms: they point along the clutter's longest axis, and the others anywhere.
_LENGTHWISE_NOISE = 0.2  # The length of the random vector that is added to that unit axis.
_BEHIND_END_M = (0.05, 0.14)  # The range of the palm's distance from the clutter's forward end.
_MOST_BEHIND_CENTROID_M = 0.035
_UNDER_SURFACE_M = 0.018  # How much farther from the camera the palm is than the points about it.

Framing = Callable[[np.random.Generator, Region, Array], Patch]
"""Cuts a patch from a region, given the true palm frame (a made-up one for clutter)."""


class PatchSet(NamedTuple):
    """Patches and their truth, with a row for each. Positions are in the patch's own frame."""

    images: Array
    """(n, 96, 96) uint8."""
    distances: Array
    """(n,): each patch's distance from the camera, in metres."""
    is_hand: Array
    """(n,): false for clutter."""
    joints: Array
    """(n, 21, 3) float32, in metres."""
    angles: Array
    """(n, `ANGLE_COUNT`) float32, in radians."""

    def rows(self, which: slice | Array) -> "PatchSet":
        """Returns some of the patches: a view for a slice, and a copy for an array of row numbers."""
        return PatchSet(*(column[which] for column in self))


def as_found(_rng: np.random.Generator, region: Region, _palm: Array) -> Patch:
    """Cuts the patch as segmentation leaves it."""
    return cut_patch(region, region.center)


def along_principal_axis(_rng: np.random.Generator, region: Region, _palm: Array) -> Patch:
    """Cuts the patch as the coarse base forest sees it."""
    return principal_axis_patch(region)


def as_aligned(rng: np.random.Generator, region: Region, palm: Array, side: Side = "right") -> Patch:
    """Aligns the patch to a palm that is as wrong as the base forest's: usually a little, sometimes a lot."""
    factor = rng.choice(_ALIGNMENT_ERROR_FACTORS)
    rotation = euler_zyx(*rng.normal(0, _ALIGNMENT_ERROR_RADIANS * factor, 3))
    translation = rng.normal(0, _ALIGNMENT_ERROR_M * factor, 3)
    return aligned_patch(region, palm @ rigid(rotation, translation), side)


def add_sleeve(image: Array, joints: Array, rng: np.random.Generator) -> None:
    """Erases a patch's forearm in place, from a random point near the wrist, as a sleeve that gives no reading does."""
    erase_forearm(image, joints, rng.uniform(*_KEPT_FOREARM_M))


@dataclass(frozen=True)
class Subjects:
    """What a set shows."""

    view: View
    framing: Framing = as_found
    clutter_share: float = 0.0
    """Of the patches: these show no hand."""
    crowded_share: float = 0.0
    """Of the hands: these have other things about them."""
    meshes: range = TRAINING_MESHES
    family: str | None = None
    """A family of poses, or None for all of them."""


def render_patches(subjects: Subjects, count: int, seed: tuple[int, ...]) -> PatchSet:
    """Renders `count` patches, on all cores."""
    patches = _empty(count)
    batches = in_processes(partial(_render_batch, subjects), count, seed)
    for number, batch in enumerate(batches):
        start = number * BATCH
        for column, values in zip(patches, batch, strict=True):
            column[start : start + BATCH] = values
    return patches


def _empty(count: int) -> PatchSet:
    """Allocates a set whose truth says that every patch is clutter."""
    return PatchSet(
        images=np.empty((count, PATCH_SIDE, PATCH_SIDE), np.uint8),
        distances=np.empty(count),
        is_hand=np.zeros(count, bool),
        joints=np.full((count, JOINT_COUNT, 3), NOWHERE, np.float32),
        angles=np.zeros((count, ANGLE_COUNT), np.float32),
    )


def _sample_points(region: Region) -> Array:
    """Returns an even sample (n, 3) of a region's points, in metres in the camera's frame."""
    rows, columns = np.nonzero(region.depth_mm)
    stride = len(rows) // _MOST_CLUTTER_POINTS + 1
    rows = rows[::stride]
    columns = columns[::stride]
    depths = region.depth_mm[rows, columns] / 1000
    return np.array(unproject(region.camera.intrinsics, columns, rows, depths)).T


def palm_of_clutter(rng: np.random.Generator, region: Region) -> Array:
    """Makes up a palm frame (4, 4) where a base forest would put one.

    Clutter that was framed at random would be told from hands by that alone.
    """
    points = _sample_points(region)
    forward = random_rotation(rng)[0]
    if rng.random() < _LENGTHWISE_SHARE:
        _, principal_axes = np.linalg.eigh(np.cov(points.T))
        longest_axis = principal_axes[:, -1]
        forward = longest_axis * rng.choice((-1, 1)) + _LENGTHWISE_NOISE * forward
        forward /= np.linalg.norm(forward)

    along = points @ forward
    palm_along = max(along.max() - rng.uniform(*_BEHIND_END_M), along.mean() - _MOST_BEHIND_CENTROID_M)
    nearest_third = np.argsort(abs(along - palm_along))[: len(points) // 3 + 1]
    surface = points[nearest_third].mean(axis=0)
    origin = surface + (palm_along - surface @ forward) * forward + (0, 0, _UNDER_SURFACE_M)

    up = np.cross(forward, random_rotation(rng)[0])
    up /= np.linalg.norm(up)
    return rigid(np.c_[forward, np.cross(up, forward), up], origin)


def _render_batch(subjects: Subjects, count: int, seed: np.random.SeedSequence) -> PatchSet:
    rng = np.random.default_rng(seed)
    batch = _empty(count)
    for i in range(count):
        if i % RENDERS_PER_SHAPE == 0:
            mesh = random_hand(rng, subjects.meshes)
        if rng.random() < subjects.clutter_share:
            region = clutter_sample(rng)
            patch = subjects.framing(rng, region, palm_of_clutter(rng, region))
        else:
            is_crowded = rng.random() < subjects.crowded_share
            sample = hand_sample(rng, mesh, subjects.view, subjects.family, is_crowded)
            patch = subjects.framing(rng, sample.region, sample.palm_to_camera)
            batch.is_hand[i] = True
            batch.angles[i] = sample.angles
            batch.joints[i] = apply(inverse(patch.to_camera), sample.joints)
        batch.images[i] = patch.image
        batch.distances[i] = patch.distance
    return batch
