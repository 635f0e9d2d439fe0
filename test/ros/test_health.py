import numpy as np
import pytest

from hand_tracker.ros.color_demand import ColorDemand
from hand_tracker.ros.frame_loss import FrameLoss
from hand_tracker.ros.meter import Meter
from hand_tracker.ros.troubles import Troubles


class Watch:
    def __init__(self):
        self.now, self.said = 0.0, []
        self.troubles = Troubles(lambda trouble: self.said.append((self.now, trouble.text)), lambda: self.now)

    def note(self, times, text, **options):
        for self.now in times:
            self.troubles.note(text.format(self.now), **options)


def test_a_lasting_trouble_is_said_once_whatever_its_numbers_and_again_if_it_returns_much_later():
    watch = Watch()
    watch.note([0, 1, 2.5, 10, 100], "a reading of {} m")
    assert [now for now, _ in watch.said] == [0, 100]


def test_a_passing_trouble_is_not_said():
    watch = Watch()
    watch.note([0, 5, 10, 11, 12, 13], "late", patience=2)
    assert watch.said == [(12, "late")]


def test_a_trouble_is_over_when_it_no_longer_shows():
    watch = Watch()
    watch.note([0], "first")
    watch.note([1, 2], "second")
    assert [trouble.text for trouble in watch.troubles.current] == ["second"]


def test_endless_different_troubles_do_not_flood_the_log():
    watch = Watch()
    for length in range(1000):
        watch.note([0], "x" * length)
    assert len(watch.said) == 50


def test_drops_are_counted_from_sequence_numbers_but_not_across_a_restart():
    meter = Meter(0)
    for sequence in (40, 41, 44, 1, 3):
        meter.count_sequence(sequence)
    assert meter.dropped == 3


def test_drops_are_counted_from_stamps_but_not_across_a_pause_or_a_loop():
    loss = FrameLoss()
    for frame in (100, 101, 102, 103, 106, 107, 200, 201, 0, 1, 3):
        loss.count_image(frame / 30 + 0.002 * (frame % 2))
    assert loss.missed == 3


def lost_share(stamps, arrives, with_calibrations):
    loss = FrameLoss()
    for stamp, has_arrived in zip(stamps, arrives, strict=True):
        if with_calibrations:
            loss.count_calibration()
        if has_arrived:
            loss.count_image(stamp)
    return loss.share


@pytest.mark.parametrize("with_calibrations", [True, False])
@pytest.mark.parametrize("share", [0.0, 0.17, 0.55])
def test_the_share_of_lost_images_is_measured(share, with_calibrations):
    arrives = np.random.default_rng(0).random(100) >= share
    assert lost_share(np.arange(100) / 30, arrives, with_calibrations) == pytest.approx(1 - arrives.mean(), abs=0.04)


def test_a_drivers_uneven_stamps_are_no_loss():
    uneven = np.cumsum(np.random.default_rng(0).uniform(0.01, 0.06, 100))
    assert lost_share(uneven, [True] * 100, with_calibrations=True) == 0
    in_pairs = [index // 2 / 15 + index % 2 * 0.0008 for index in range(200)]
    assert lost_share(in_pairs, [True] * 200, with_calibrations=False) == 0


def test_costly_colour_is_taken_until_it_has_been_examined_and_then_only_while_it_is_needed():
    demand = ColorDemand(is_costly=True)
    assert demand.is_wanted(0)
    demand.note_usable()
    assert not demand.is_wanted(1)
    demand.note_need(2)
    assert [demand.is_wanted(now) for now in (3, 11, 13, 1000)] == [True, True, False, False]


def test_unusable_colour_is_examined_again_later():
    demand = ColorDemand(is_costly=True)
    demand.note_unusable(0)
    assert [demand.is_wanted(now) for now in (1, 61)] == [False, True]


def test_colour_that_has_cost_depth_images_pauses_even_if_it_is_needed():
    demand = ColorDemand(is_costly=False)
    demand.note_usable()
    assert demand.is_wanted(0)
    demand.note_lost_depth(1)
    demand.note_need(2)
    assert [demand.is_wanted(now) for now in (3, 70)] == [False, False]
    demand.note_need(70)
    assert demand.is_wanted(70)


def test_a_report_covers_the_time_since_the_last():
    meter = Meter(0)
    for milliseconds in (1, 2, 9):
        meter.record(milliseconds / 1000, 0.02)
    assert meter.report(2) == {"rate_hz": "1.5", "dropped_frames": "0", "processing_ms": "2.0", "latency_ms": "20.0"}
    assert meter.report(3) == {"rate_hz": "0.0", "dropped_frames": "0"}
