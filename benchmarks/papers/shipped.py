"""The experiments that use the shipped models: Poudel's MRF, and GHand's DOT."""

from functools import partial
from itertools import islice
from unittest import mock

import numpy as np

from hand_tracker.anatomy.joints import JOINT_COUNT, PARENTS
from hand_tracker.evaluation.plots import Panel
from hand_tracker.evaluation.synthetic import synthetic_set
from hand_tracker.models.archive import SHIPPED
from hand_tracker.pose.ghand.angles import SHARPNESS
from hand_tracker.pose.ghand.model import GHandModel
from hand_tracker.pose.paper.model import PaperModel
from hand_tracker.pose.proposals import Proposals, SidedRegion
from hand_tracker.segmentation.crop import crop_at
from hand_tracker.segmentation.frame import DepthFrame
from hand_tracker.segmentation.region import Region
from hand_tracker.synthesis.film import film_clips
from hand_tracker.synthesis.scene import KINECT
from hand_tracker.synthesis.scripts import roaming
from hand_tracker.synthesis.views import paper_view
from hand_tracker.tracking.mrf import solver
from hand_tracker.tracking.mrf.solver import ModeChooser, MrfParameters

SURE_LOG_ODDS = 5.0


def region_about(depth_mm, joints) -> Region:
    """The hand's position is given, as its side is, so that the networks play no part."""
    crop = crop_at(DepthFrame(depth_mm, KINECT), tuple(joints.mean(axis=0).tolist()))
    return Region(0, crop.depth_mm, crop.camera, np.array(crop.center))


def errors_mm(joints, truth):
    return 1000 * np.linalg.norm(joints - truth, axis=1).clip(max=0.1)


def sum_product(candidates, potentials, lengths, length_noise):
    """Equations 6 and 7 as printed: each joint's candidate of highest marginal belief."""
    gaps = np.linalg.norm(candidates[:, :, None] - candidates[PARENTS][:, None], axis=3)
    pairs, inward = np.exp(-abs(gaps - lengths[:, None, None]) / length_noise) + 1e-30, np.exp(potentials)
    for joint in range(JOINT_COUNT - 1, 0, -1):
        inward[PARENTS[joint]] *= inward[joint] @ pairs[joint] / inward[joint].sum()
    beliefs = inward.copy()
    for joint in range(1, JOINT_COUNT):
        beliefs[joint] *= pairs[joint] @ (beliefs[PARENTS[joint]] / (inward[joint] @ pairs[joint]))
    return beliefs.argmax(axis=1)


def mrf() -> list[Panel]:
    model, clips = PaperModel.load(SHIPPED), []
    for frames in islice(film_clips(partial(roaming, view=paper_view), 11), 14):
        clips.append([])
        for frame in frames:
            joints, side = frame.hands[0]
            region = region_about(frame.depth_mm, joints)
            (hypothesis,) = model.read([SidedRegion(region, side)])
            clips[-1].append((Proposals(region, "paper", SURE_LOG_ODDS), hypothesis, joints))

    def tracked(**parameters: float):
        errors = []
        for clip in clips:
            chooser = ModeChooser(MrfParameters(**parameters))
            joints = None
            for proposals, hypothesis, truth in clip:
                joints = chooser.update(proposals, hypothesis, joints, 1 / 30).joints
                errors.append(errors_mm(joints, truth))
        return np.mean(errors, axis=0)

    variants = {
        "best mode": np.mean([errors_mm(h.modes[:, 0], truth) for clip in clips for _, h, truth in clip], axis=0),
        "MRF, no temporal candidates": tracked(last_weight=0.0, projected_weight=0.0),
        "MRF": tracked(),
        "MRF, no joints fixed": tracked(fixed_joints=0),
    }
    with mock.patch.object(solver, "most_likely_hand", sum_product):
        variants["MRF, sum-product"] = tracked()
    grid = {
        f"score noise {score}": {
            1000 * n: tracked(score_noise=score, length_noise=n).mean() for n in (0.01, 0.03, 0.1, 0.3)
        }
        for score in (0.002, 0.005, 0.015, 0.05)
    }
    return [
        Panel("Tracking", "Joint", "Error, mm", {name: dict(enumerate(errors)) for name, errors in variants.items()}),
        Panel("Grid search", "Length noise, mm", "Mean joint error, mm", grid),
    ]


def dot() -> list[Panel]:
    model, lines = GHandModel.load(SHIPPED), {"with DOT": {}, "without": {}}
    for distance in (0.4, 0.6, 0.8, 1.0, 1.2):
        samples = [s for name in ("front", "top") for s in synthetic_set(name, 120, 12, (distance, distance))]
        cases = [(region_about(s.frame.depth, s.labels[0].joints), s.labels[0]) for s in samples]
        for line, sharpness in zip(lines.values(), (SHARPNESS, 0.0), strict=True):
            joints = model._replace(sharpness=sharpness).joints
            line[distance] = np.mean([errors_mm(joints(region, label.side), label.joints) for region, label in cases])
    return [Panel("GHand, front and top views", "Distance, m", "Mean joint error, mm", lines)]
