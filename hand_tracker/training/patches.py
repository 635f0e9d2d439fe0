"""Sets of rendered patches with their truth, as the trainers take them."""

import multiprocessing
import signal
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from hand_tracker.anatomy.chain import ANGLE_COUNT
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.arrays import Array
from hand_tracker.forest.features import PATCH_SIDE
from hand_tracker.geometry import apply, inverse
from hand_tracker.pose.patch import Patch, cut_patch
from hand_tracker.synthesis.mesh import TRAINING_MESHES, random_hand
from hand_tracker.synthesis.samples import HandSample, View, clutter_sample, hand_sample
from hand_tracker.training.workers import CORES

_BATCH, _RENDERS_PER_SHAPE = 500, 50
_NOWHERE = 9.0  # where the joints of clutter lie: no pixel is near them, so none is labelled a part or votes

Framing = Callable[[np.random.Generator, HandSample], Patch]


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


def as_found(rng: np.random.Generator, sample: HandSample) -> Patch:
    """Framed as segmentation leaves it."""
    return cut_patch(sample.region, sample.region.center)


@dataclass(frozen=True)
class Subjects:
    """What a set shows."""

    view: View
    framing: Framing = as_found
    clutter_share: float = 0.0
    meshes: range = TRAINING_MESHES
    family: str | None = None


def render_patches(subjects: Subjects, count: int, seed: tuple[int, ...]) -> PatchSet:
    """On all cores. The result depends on the seed alone, not on how many cores there are."""
    patches, starts = _empty(count), range(0, count, _BATCH)
    sizes = [min(_BATCH, count - start) for start in starts]
    seeds = np.random.SeedSequence(seed).spawn(len(sizes))
    leave_ctrl_c_to_us = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(CORES, multiprocessing.get_context("spawn"), leave_ctrl_c_to_us)
    try:
        with tqdm(desc="rendering", total=count, unit="patch") as progress:
            batches = (pool.map if len(sizes) > 2 else map)(partial(_render_batch, subjects), sizes, seeds)
            for start, batch in zip(starts, batches, strict=True):
                for column, values in zip(patches, batch, strict=True):
                    column[start : start + len(values)] = values
                progress.update(len(batch.images))
    finally:
        pool.shutdown(cancel_futures=True)
    return patches


def _empty(count: int) -> PatchSet:
    return PatchSet(
        np.empty((count, PATCH_SIDE, PATCH_SIDE), np.uint8),
        np.empty(count),
        np.zeros(count, bool),
        np.full((count, JOINT_COUNT, 3), _NOWHERE, np.float32),
        np.zeros((count, ANGLE_COUNT), np.float32),
    )


def _render_batch(subjects: Subjects, count: int, seed: np.random.SeedSequence) -> PatchSet:
    rng, batch = np.random.default_rng(seed), _empty(count)
    for i in range(count):
        if i % _RENDERS_PER_SHAPE == 0:
            mesh = random_hand(rng, subjects.meshes)
        if rng.random() < subjects.clutter_share:
            region = clutter_sample(rng)
            patch = cut_patch(region, region.center)
        else:
            sample = hand_sample(rng, mesh, subjects.view, subjects.family)
            patch = subjects.framing(rng, sample)
            batch.is_hand[i], batch.angles[i] = True, sample.angles
            batch.joints[i] = apply(inverse(patch.to_camera), sample.joints)
        batch.images[i], batch.distances[i] = patch.image, patch.distance
    return batch
