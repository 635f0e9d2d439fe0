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
    meter = Meter(0)
    for frame in (100, 101, 102, 103, 106, 107, 200, 201, 0, 1, 3):
        meter.count_stamp(frame / 30 + 0.002 * (frame % 2))
    assert meter.dropped == 3


def test_a_report_covers_the_time_since_the_last():
    meter = Meter(0)
    for milliseconds in (1, 2, 9):
        meter.record(milliseconds / 1000, 0.02)
    assert meter.report(2) == {"rate_hz": "1.5", "dropped_frames": "0", "processing_ms": "2.0", "latency_ms": "20.0"}
    assert meter.report(3) == {"rate_hz": "0.0", "dropped_frames": "0"}
