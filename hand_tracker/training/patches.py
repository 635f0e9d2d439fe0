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
from hand_tracker.models.patch_format import PATCH_SIDE
from hand_tracker.pose.patch import Patch, aligned_patch, cut_patch, upended_patch
from hand_tracker.segmentation.region import Region
from hand_tracker.synthesis.mesh import RENDERS_PER_SHAPE, TRAINING_MESHES, random_hand
from hand_tracker.synthesis.samples import View, clutter_sample, hand_sample
from hand_tracker.synthesis.solids import random_rotation
from hand_tracker.training.workers import BATCH, in_processes

NOWHERE = 9.0  # where the joints of clutter lie: no pixel is near them, so none is labelled a part or votes

Framing = Callable[[np.random.Generator, Region, Array], Patch]
"""Cuts a patch from a region, given the true palm frame (a made-up one for clutter)."""


class PatchSet(NamedTuple):
    """One row for each patch. Positions are in the patch's own frame."""

    images: Array
    distances: Array
    is_hand: Array
    joints: Array
    angles: Array

    def rows(self, which: slice | Array) -> "PatchSet":
        """A subset."""
        return PatchSet(*(column[which] for column in self))


def as_found(_rng: np.random.Generator, region: Region, _palm: Array) -> Patch:
    """Framed as segmentation leaves it."""
    return cut_patch(region, region.center)


def as_upended(_rng: np.random.Generator, region: Region, _palm: Array) -> Patch:
    """Framed as the base forest sees it."""
    return upended_patch(region)


def as_aligned(rng: np.random.Generator, region: Region, palm: Array) -> Patch:
    """Aligned to a base that is as wrong as the base forest's: usually a little, sometimes a lot."""
    doubt = rng.choice((0.5, 1.0, 1.0, 2.0))
    error = rigid(euler_zyx(*rng.normal(0, 0.15 * doubt, 3)), rng.normal(0, 0.0065 * doubt, 3))
    return aligned_patch(region, palm @ error)


@dataclass(frozen=True)
class Subjects:
    """What a set shows."""

    view: View
    framing: Framing = as_found
    clutter_share: float = 0.0
    crowded_share: float = 0.0
    meshes: range = TRAINING_MESHES
    family: str | None = None


def render_patches(subjects: Subjects, count: int, seed: tuple[int, ...]) -> PatchSet:
    """On all cores."""
    patches = _empty(count)
    for number, batch in enumerate(in_processes(partial(_render_batch, subjects), count, seed)):
        for column, values in zip(patches, batch, strict=True):
            column[number * BATCH : (number + 1) * BATCH] = values
    return patches


def _empty(count: int) -> PatchSet:
    return PatchSet(
        np.empty((count, PATCH_SIDE, PATCH_SIDE), np.uint8),
        np.empty(count),
        np.zeros(count, bool),
        np.full((count, JOINT_COUNT, 3), NOWHERE, np.float32),
        np.zeros((count, ANGLE_COUNT), np.float32),
    )


def _palm_of_clutter(rng: np.random.Generator, region: Region) -> Array:
    """Where a base forest would put a palm on it. Clutter framed at random would be told from hands by that alone."""
    rows, columns = (index[:: len(index) // 150 + 1] for index in np.nonzero(region.depth_mm))
    points = np.array(unproject(region.camera.intrinsics, columns, rows, region.depth_mm[rows, columns] / 1000)).T
    forward = random_rotation(rng)[0]
    if rng.random() < 0.7:
        forward = np.linalg.eigh(np.cov(points.T))[1][:, 2] * rng.choice((-1, 1)) + 0.2 * forward
        forward /= np.linalg.norm(forward)
    along = points @ forward
    place = max(along.max() - rng.uniform(0.05, 0.14), along.mean() - 0.035)
    near = points[np.argsort(abs(along - place))[: len(points) // 3 + 1]].mean(axis=0)
    origin = near + (place - near @ forward) * forward + (0, 0, 0.018)
    up = np.cross(forward, random_rotation(rng)[0])
    up /= np.linalg.norm(up)
    return rigid(np.c_[forward, np.cross(up, forward), up], origin)


def _render_batch(subjects: Subjects, count: int, seed: np.random.SeedSequence) -> PatchSet:
    rng, batch = np.random.default_rng(seed), _empty(count)
    for i in range(count):
        if i % RENDERS_PER_SHAPE == 0:
            mesh = random_hand(rng, subjects.meshes)
        if rng.random() < subjects.clutter_share:
            region = clutter_sample(rng)
            patch = subjects.framing(rng, region, _palm_of_clutter(rng, region))
        else:
            sample = hand_sample(rng, mesh, subjects.view, subjects.family, rng.random() < subjects.crowded_share)
            patch = subjects.framing(rng, sample.region, sample.palm_to_camera)
            batch.is_hand[i], batch.angles[i] = True, sample.angles
            batch.joints[i] = apply(inverse(patch.to_camera), sample.joints)
        batch.images[i], batch.distances[i] = patch.image, patch.distance
    return batch
