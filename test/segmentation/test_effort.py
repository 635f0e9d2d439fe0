"""Which regions `Segmenter` keeps, and when it searches. A scripted search stands in for the forest and verifier."""

import math

import numpy as np
import pytest

from hand_tracker._util.clock import FrameTime
from hand_tracker.camera import Camera
from hand_tracker.models.archive import SHIPPED
from hand_tracker.segmentation import segmenter
from hand_tracker.segmentation.crop import crop_at, is_taken
from hand_tracker.segmentation.forest_search import ForestSearch
from hand_tracker.segmentation.frame import DepthFrame
from hand_tracker.segmentation.verifier import Verifier
from hand_tracker.settings import Settings
from hand_tracker.synthesis.sequence import KINECT, generate_sequence

CAMERA = Camera(64, 48, 50.0, 50.0, 31.5, 23.5)
WALL = np.full((48, 64), 1000, np.uint16)


class Scene:
    """`things` maps each one's x to its log odds. Those farther left are nearer."""

    def __init__(self, monkeypatch, max_hands):
        self.things, self.searches, self._frame = {}, 0, 0
        monkeypatch.setattr(segmenter, "ForestSearch", lambda *_: self)
        self._segmenter = segmenter.Segmenter(Settings(max_hands=max_hands))

    def follow(self, frame, last, expected, seconds):
        return next((crop for crop in self._crops(frame) if math.dist(expected, crop.center) < 0.09), None)

    def detect(self, frame, followed, most):
        self.searches += 1
        return [crop for crop in self._crops(frame) if not is_taken(crop.center, followed)][:most]

    def run(self, things, frames=1):
        """The last frame's regions, as the id of each x."""
        self.things, self.searches = things, 0
        for _ in range(frames):
            self._frame += 1
            regions = self._segmenter.update(WALL, CAMERA, FrameTime(0, self._frame / 30))
        return {region.center[0]: region.id for region in regions}

    def _crops(self, frame):
        return [crop_at(frame, (x, 0.0, 1 + x / 4), log_odds) for x, log_odds in sorted(self.things.items())]


@pytest.fixture
def scene(monkeypatch):
    return Scene(monkeypatch, max_hands=1)


@pytest.mark.parametrize(("things", "searches"), [({}, 30), ({0: -1}, 15), ({0: 4}, 3)])
def test_the_whole_frame_is_searched_less_often_the_more_there_is_to_follow(scene, things, searches):
    scene.run(things)
    scene.run(things, 30)
    assert scene.searches == searches


def test_the_search_is_keen_for_a_second_after_a_likely_region_is_lost(scene):
    scene.run({0: 4, 0.4: 4})
    scene.run({0: 4}, 30)
    assert scene.searches == 15
    scene.run({0: 4}, 30)
    assert scene.searches <= 4


def test_a_likely_hand_outranks_nearer_clutter(scene):
    scene.run({-0.4: -1, -0.2: -1})
    assert next(iter(scene.run({-0.4: -1, -0.2: -1, 0.2: 4}, 2))) == 0.2


def test_clutter_is_not_followed_beside_a_likely_hand_but_a_weak_hand_is(scene):
    assert list(scene.run({0: 4, 0.2: -1}, 2)) == [0]
    scene.run({0: 4, 0.4: 0.5}, 10)
    assert list(scene.run({0: 4, 0.4: -1}, 30)) == [0, 0.4]


def test_better_regions_do_not_push_out_one_that_may_be_tracked(scene):
    scene.run({0.4: 1})
    assert 0.4 in scene.run({-0.4: 5, -0.2: 5, 0: 5, 0.4: 1}, 30)


def test_nor_one_that_was_the_best_in_view_despite_a_low_score(scene):
    before = scene.run({0.4: -1}, 3)
    assert scene.run({-0.4: 5, -0.2: 5, 0: 5, 0.4: -1}, 30)[0.4] == before[0.4]


def test_a_region_that_weakens_is_searched_for_at_once_and_keeps_its_id(scene):
    before = scene.run({0: 4}, 3)
    assert scene.run({0: -1}) == before
    assert scene.searches == 1


def test_a_fast_region_is_followed_without_a_search(scene):
    regions = [scene.run({x: 4}) for x in (-0.4, -0.32, -0.2, -0.06, 0.08)]
    assert [list(each.values()) for each in regions] == [[1]] * 5
    assert scene.searches == 0


def test_a_region_is_followed_at_a_score_too_low_to_find_it(monkeypatch):
    monkeypatch.setattr(Verifier, "look", lambda _self, _frame, place: (place, -2.0))
    (truth,) = generate_sequence(1)
    frame, search = DepthFrame(truth.depth_mm, KINECT), ForestSearch(Settings(), SHIPPED)
    crop = crop_at(frame, tuple(truth.joints.mean(axis=0).tolist()))
    assert not search.detect(frame, [], 3)
    assert search.follow(frame, crop, crop.center, 0.03)


def test_a_place_that_the_detector_found_off_centre_is_judged_at_its_centre(monkeypatch):
    (truth,) = generate_sequence(1)
    middle = tuple((truth.joints.mean(axis=0) + np.array([0.05, 0, 0])).tolist())
    monkeypatch.setattr(Verifier, "look", lambda _self, _frame, place: (middle, 3.0 if place == middle else -2.0))
    assert ForestSearch(Settings(), SHIPPED).detect(DepthFrame(truth.depth_mm, KINECT), [], 3)
