"""When `UnifiedModel` judges a region, and how it reads it. Scripts stand in for the two networks."""

import numpy as np
import pytest

from hand_tracker._util.clock import FrameTime
from hand_tracker._util.geometry import apply, euler_zyx, rigid
from hand_tracker.anatomy.chain import AVERAGE_SHAPE
from hand_tracker.camera import Camera
from hand_tracker.models.archive import SHIPPED
from hand_tracker.pose.unified import model, verdict
from hand_tracker.pose.unified.judge import PLAIN_HAND_WEIGHTS, PLAIN_SIDE_WEIGHTS, Opinion
from hand_tracker.pose.unified.network import Reading
from hand_tracker.segmentation.region import Region

CAMERA = Camera(2, 2, 1.0, 1.0, 0.0, 0.0)


class Reader:
    """The judge says `hand`, `right` and `turn`. The network says `logit`, and reads best with no turn."""

    hand_weights, side_weights = PLAIN_HAND_WEIGHTS, PLAIN_SIDE_WEIGHTS

    def __init__(self, monkeypatch):
        self.hand, self.right, self.turn, self.logit, self._frame = 9.0, 9.0, 0.0, 5.0, 0
        monkeypatch.setattr(verdict, "Judge", lambda _: self)
        monkeypatch.setattr(verdict, "Network", lambda _: self)
        self._model = model.UnifiedModel(SHIPPED)

    def look(self, region, look_number):
        return Opinion(self.hand, self.right, rigid(euler_zyx(self.turn, 0.0, 0.0), np.array([0, 0, 0.7])))

    def read(self, patch):
        turn = np.arctan2(-patch.to_camera[1, 1], -patch.to_camera[0, 1])
        error = 0.01 + 0.01 * abs(turn)
        joints = apply(rigid(euler_zyx(turn, 0.0, 0.0), np.array([0, 0, 0.7])), AVERAGE_SHAPE).astype("f4")
        return Reading(joints, np.full(21, error, np.float32), error, self.logit, 5.0)

    def run(self, frames, speed=0.0, **script):
        """Each frame's proposals, or None for a frame that was passed over."""
        vars(self).update(script)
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
    return [[hypothesis.side for hypothesis in each.hypotheses] for each in proposals]


def judged(proposals):
    return [number for number, each in enumerate(proposals) if each.is_judged]


def turn_read(proposals):
    x, y, _ = np.subtract(*proposals[-1].hypotheses[0].candidates[0, [9, 0]])
    return np.arctan2(y, x)


def test_a_sure_hand_is_judged_three_times_and_then_seldom(reader):
    looks = judged(reader.run(90))
    assert looks[:3] == [0, 1, 2]
    assert len(looks) in (6, 7)


@pytest.mark.parametrize("doubt", [{"hand": 2.0}, {"right": 1.0}, {"logit": 0.5}])
def test_a_doubtful_hand_is_judged_ten_times_and_then_often(reader, doubt):
    assert judged(reader.run(20, **doubt)) == [*range(10), 12, 15, 18]


def test_looks_go_on_until_a_doubt_is_outweighed(reader):
    reader.run(2, hand=-6.0)
    assert judged(reader.run(15, hand=3.5)) == [0, 1, 2, 3, 4]


def test_a_hand_that_the_network_no_longer_sees_is_judged_at_once(reader):
    reader.run(15)
    (proposals,) = reader.run(1, logit=-2.0, hand=-6.0)
    assert (proposals.hand_log_odds, proposals.hypotheses) == (-6.0, ())


def test_both_sides_are_read_while_the_judge_is_unsure_and_while_tracking_may_disagree(reader):
    assert sides_read(reader.run(2)) == [["right"]] * 2
    assert sides_read(reader.run(5, right=-1.0)) == [["left", "right"]] * 5
    later = sides_read(reader.run(25, right=-9.0))
    assert (later[10], later[-1]) == (["left", "right"], ["left"])


def test_a_poor_alignment_is_replaced_within_a_second_and_a_good_one_is_not(reader):
    assert turn_read(reader.run(5, turn=2.0)) == pytest.approx(2.0, abs=0.05)
    assert turn_read(reader.run(30, turn=0.0)) == pytest.approx(0, abs=0.05)
    assert turn_read(reader.run(30, turn=2.0)) == pytest.approx(0, abs=0.05)


@pytest.mark.parametrize(("speed", "looks"), [(0.0, range(4, 6)), (0.5, range(14, 17))])
def test_clutter_is_judged_often_while_it_is_new_or_moving_and_then_seldom(reader, speed, looks):
    proposals = reader.run(120, speed, hand=-6.0)
    assert all(proposals[:3])
    assert sum(map(bool, proposals[60:])) in looks


def test_a_region_that_has_just_stopped_being_a_hand_is_judged_again_at_once(reader):
    reader.run(90)
    reader.run(1, hand=-6.0, logit=-2.0)
    assert reader.run(1, hand=9.0, logit=5.0)[0].hypotheses
