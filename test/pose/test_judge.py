"""The shipped judge, on generated scenes with hands that it has not learned from."""

import math

import numpy as np
import pytest

from hand_tracker import HandTracker
from hand_tracker.anatomy.palm import palm_frame
from hand_tracker.models.archive import SHIPPED
from hand_tracker.pose.unified.judge import Judge
from hand_tracker.segmentation.crop import crop_at
from hand_tracker.segmentation.frame import DepthFrame
from hand_tracker.segmentation.glimpse import WIDE, glimpse
from hand_tracker.segmentation.region import Region
from hand_tracker.synthesis.mesh import UNSEEN_MESHES
from hand_tracker.synthesis.shots import random_shots


def region_of(shot):
    frame, center = DepthFrame(shot.depth_mm, shot.camera), tuple(shot.subject.tolist())
    crop = crop_at(frame, center, with_rivals=True)
    return Region(0, crop.depth_mm, crop.camera, shot.subject, surroundings=glimpse(frame, center, WIDE))


@pytest.mark.parametrize("look_number", range(8))
def test_every_look_finds_the_hand_its_side_and_its_direction(look_number):
    shots = [shot for shot in random_shots(np.random.default_rng(0), 40, UNSEEN_MESHES, True) if shot.shown[0]]
    judge = Judge(SHIPPED)
    verdicts = [judge.look(region_of(shot), look_number) for shot in shots]
    palms = [palm_frame(shot.hands[0].joints, False) for shot in shots]
    assert np.mean([verdict.hand_log_odds > 0 for verdict in verdicts]) > 0.85
    assert np.mean([verdict.right_log_odds > 0 for verdict in verdicts]) > 0.65
    assert np.median([verdict.palm[:3, 0] @ palm[:3, 0] for verdict, palm in zip(verdicts, palms, strict=True)]) > 0.95


def published(shot):
    tracker = HandTracker(shot.camera, max_distance=2.6)
    return [tracker.update(shot.depth_mm, number / 30) for number in range(6)][-1]


def test_things_robots_and_people_without_hands_give_no_hand():
    shots = random_shots(np.random.default_rng(0), 100, UNSEEN_MESHES, with_hand=False)
    assert sum(bool(published(shot)) for shot in shots) <= 1


def test_the_elbow_behind_a_hand_is_no_second_hand():
    shots = [shot for shot in random_shots(np.random.default_rng(0), 500, UNSEEN_MESHES) if len(shot.hands) == 1]
    elbows = [shot for shot in shots if math.dist(shot.subject, shot.hands[0].joints.mean(axis=0)) > 0.2]
    assert len(elbows) > 15
    for shot in elbows:
        assert all(math.dist(hand.joints.mean(axis=0), shot.subject) > 0.12 for hand in published(shot))
