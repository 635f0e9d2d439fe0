from itertools import pairwise

import numpy as np
import pytest

from hand_tracker._util.clock import FrameClock

FRAMES = np.arange(150)
EVEN = 1.7e9 + FRAMES / 30
UNEVEN = {
    "in pairs": FRAMES // 2 / 15 + FRAMES % 2 * 0.0008,
    "in fives": FRAMES // 5 / 6 + FRAMES % 5 * 0.002,
    "one burst": np.where((FRAMES >= 60) & (FRAMES < 66), EVEN[66] - 0.001 * (66 - FRAMES), EVEN),
    "early": np.where(FRAMES % 30 == 15, EVEN - 1 / 30 - 0.005, EVEN),
    "corrected by a time server": np.where(FRAMES < 70, EVEN, EVEN - 0.2),
    "in tenths": np.floor(FRAMES / 3) / 10,
    "in seconds": FRAMES // 30,
    "zero": np.zeros(len(FRAMES)),
    "float32": (FRAMES / 30).astype(np.float32),
}


def steps_of(stamps):
    clock = FrameClock()
    times = [clock.tick(stamp) for stamp in stamps]
    return [later.since(earlier) for earlier, later in pairwise(times)]


@pytest.mark.parametrize("kind", UNEVEN)
def test_a_drivers_stamps_give_the_cameras_own_pace(kind):
    steps = steps_of(UNEVEN[kind])
    assert {type(step) for step in steps} == {float}
    assert min(steps[5:]) > 0.015
    assert np.median(steps) == pytest.approx(1 / 30, rel=0.1)


@pytest.mark.parametrize("rate", [1, 5, 30, 90])
def test_even_stamps_and_dropped_frames_are_taken_as_they_are(rate):
    kept = FRAMES if rate == 1 else FRAMES[(FRAMES < 4) | (FRAMES % 7 != 0) & (FRAMES % 11 != 0)]
    np.testing.assert_allclose(steps_of(kept / rate), np.diff(kept) / rate, atol=1e-6)


@pytest.mark.parametrize("stamps", [(5.0, 5.1, 9.0), (5.0, 5.1, 4.0), (5.0, 5.1, 5.0)], ids=["gap", "back", "loop"])
def test_a_real_jump_starts_a_new_epoch(stamps):
    assert [step is None for step in steps_of(stamps)] == [False, True]


@pytest.mark.parametrize("seed", range(5))
def test_time_increases_whatever_the_stamps(seed):
    rng, clock = np.random.default_rng(seed), FrameClock()
    stamps = np.cumsum(rng.choice([0, 1e-6, -0.01, 0.03, 0.9, -5, 100], 300))
    assert np.diff([clock.tick(stamp).seconds for stamp in stamps]).min() >= 0.0025
