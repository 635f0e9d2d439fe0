"""When `UnifiedModel` reads a region, and how. A scripted viewer stands in for the network and the forests."""

import numpy as np
import pytest

from hand_tracker._util.clock import FrameTime
from hand_tracker.anatomy.chain import AVERAGE_SHAPE
from hand_tracker.camera import Camera
from hand_tracker.models.archive import SHIPPED
from hand_tracker.pose.unified import model
from hand_tracker.pose.unified.network import Reading
from hand_tracker.pose.unified.tuning import TUNING
from hand_tracker.pose.unified.views import View, Viewer
from hand_tracker.segmentation.region import Region

CAMERA = Camera(2, 2, 1.0, 1.0, 0.0, 0.0)


class ScriptedViewer(Viewer):
    """Its attributes are the log odds of a hand for a followed and for a fresh alignment, and the better side."""

    def __init__(self):
        self.followed, self.fresh, self.side = 2.0, 2.0, "right"

    def read(self, region, side, palm):
        return self._view(side, self.followed)

    def afresh(self, region, attempt=0):
        self.followed = max(self.followed, self.fresh)
        return self._view(self.side, self.fresh)

    def _view(self, side, log_odds):
        logit = TUNING.even_odds_score + TUNING.score_per_log_odds * log_odds
        errors = np.full(21, 0.012, np.float32)
        return View(
            side, None, Reading(AVERAGE_SHAPE.astype("f4"), errors, 0.012, logit, 3 if side == self.side else -3)
        )


class Reader:
    def __init__(self, monkeypatch):
        self.viewer, self._frame = ScriptedViewer(), 0
        monkeypatch.setattr(model, "Viewer", lambda _: self.viewer)
        self._model = model.UnifiedModel(SHIPPED)

    def run(self, frames, speed=0.0, **script):
        """Each frame's proposals, or None for a frame that was passed over."""
        vars(self.viewer).update(script)
        result = []
        for _ in range(frames):
            self._frame += 1
            region = Region(1, np.zeros((2, 2), np.uint16), CAMERA, np.array([speed * self._frame / 30, 0, 0.7]))
            result.append(next(iter(self._model.propose([region], FrameTime(0, self._frame / 30))), None))
        return result


@pytest.fixture
def reader(monkeypatch):
    return Reader(monkeypatch)


def sides_read(proposals):
    return [len(each.hypotheses) for each in proposals]


def test_a_steady_hand_is_read_as_one_side_and_as_both_while_tracking_may_disagree(reader):
    assert sides_read(reader.run(10)) == [2] + [1] * 9
    assert sides_read(reader.run(25, side="left")) == [2] * 25
    assert sides_read(reader.run(20))[-5:] == [1] * 5


def test_the_log_odds_are_each_frames_own(reader):
    reader.run(5)
    (proposals,) = reader.run(1, followed=-1.0)
    assert proposals.hand_log_odds == pytest.approx(-1.0)


def test_a_poor_alignment_that_still_reads_as_a_hand_is_replaced_within_a_second(reader):
    reader.run(1, followed=0.2, fresh=0.2)
    assert reader.run(31, fresh=3.0)[-1].hand_log_odds == pytest.approx(3.0)


def test_a_hand_that_is_lost_by_its_alignment_is_aligned_afresh_at_once(reader):
    reader.run(3)
    assert reader.run(1, followed=-3.0)[0].hand_log_odds == pytest.approx(2.0)


def test_a_first_reading_that_is_nearly_a_hand_gets_a_second_alignment(reader):
    assert reader.run(1, fresh=-1.0, followed=1.0)[0].hypotheses


def test_a_poor_reading_gets_joints_only_in_a_region_that_has_looked_like_a_hand(reader):
    assert not reader.run(1, fresh=-1.0, followed=-1.0)[0].hypotheses
    reader.run(3, fresh=1.0)
    assert reader.run(1, fresh=-1.0, followed=-1.0)[0].hypotheses


@pytest.mark.parametrize(("speed", "looks"), [(0.0, range(5, 8)), (0.5, range(18, 23))])
def test_clutter_is_read_often_while_it_is_new_or_moving_and_then_seldom(reader, speed, looks):
    proposals = reader.run(120, speed, fresh=-3.0, followed=-3.0)
    assert all(proposals[:4])
    assert sum(map(bool, proposals[60:])) in looks


def test_a_region_that_has_just_stopped_being_a_hand_is_read_again_at_once(reader):
    reader.run(90)
    reader.run(1, fresh=-3.0, followed=-3.0)
    assert reader.run(1, fresh=2.0)[0].hypotheses
