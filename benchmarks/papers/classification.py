"""Poudel's baseline (Keskin et al.): part probabilities, mean shift, and a learned push from the skin to the joint."""

from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.forest.mean_shift import find_modes
from hand_tracker.forest.trees import Trees, find_leaves
from hand_tracker.pose.paper.joint_votes import PIXELS
from hand_tracker.pose.patch import pixel_points, sample_pixels
from hand_tracker.synthesis.parts import NOT_HAND, part_labels
from hand_tracker.training.grower import Grown
from hand_tracker.training.patches import PatchSet

BANDWIDTHS = (0.006, 0.01, 0.016)


class PartForest(NamedTuple):
    """The same trees as a joint-vote forest's, with a histogram of parts in each leaf."""

    trees: Trees
    probabilities: Array

    @classmethod
    def from_grown(cls, grown: Grown) -> "PartForest":
        labels = grown.pixels["label"]
        counts = np.array([np.bincount(labels[a:b], minlength=NOT_HAND + 1) for a, b in grown.leaf_spans])
        return cls(grown.trees, counts / counts.sum(axis=1, keepdims=True))

    def classify(self, image: Array, distance: float) -> tuple[Array, Array]:
        """Points (n, 3) and their part probabilities (n, 22)."""
        pixels = sample_pixels(image, PIXELS, 0.5)
        return pixel_points(image, distance, pixels), self.probabilities[find_leaves(self.trees, image, pixels)].mean(0)

    def precision(self, hands: PatchSet) -> float:
        """The share of hand pixels whose likeliest part is the true one."""
        right = []
        for image, distance, joints in zip(hands.images, hands.distances, hands.joints, strict=True):
            points, probabilities = self.classify(image, distance)
            labels = part_labels(points, joints)
            right += list((probabilities.argmax(axis=1) == labels)[labels != NOT_HAND])
        return float(np.mean(right))

    def joint_errors(self, tuning: PatchSet, hands: PatchSet) -> Array:
        """(patches, 21) metres, at most 0.1, with each joint's bandwidth and push learned on `tuning`."""
        tuning_misses = self._surface_modes(tuning) - tuning.joints[:, None]
        pushes = np.median(tuning_misses, axis=0)
        best = np.linalg.norm(tuning_misses - pushes, axis=3).clip(max=0.1).mean(axis=0).argmin(axis=0)
        misses = (self._surface_modes(hands) - pushes - hands.joints[:, None])[:, best, np.arange(JOINT_COUNT)]
        return np.linalg.norm(misses, axis=2).clip(max=0.1)

    def _surface_modes(self, hands: PatchSet) -> Array:
        """(patches, bandwidths, 21, 3)."""
        modes, score = np.empty((len(hands.images), len(BANDWIDTHS), JOINT_COUNT, 1, 3), np.float32), np.empty(1, "f4")
        for own, image, distance in zip(modes, hands.images, hands.distances, strict=True):
            points, probabilities = self.classify(image, distance)
            votes = np.ascontiguousarray(np.vstack([points.T, points[:, 0]]))
            for joint in range(JOINT_COUNT):
                votes[3] = probabilities[:, joint]
                for k, bandwidth in enumerate(BANDWIDTHS):
                    find_modes(votes, len(points), bandwidth, own[k, joint], score)
        return modes[:, :, :, 0]
