import pytest

from hand_tracker.ros.frame_rate import FrameRate


@pytest.mark.parametrize(
    ("arrivals", "timeout"),
    [
        pytest.param([5.0], 0.2, id="first frame"),
        pytest.param([frame / 30 for frame in range(20)], 0.2, id="30 Hz"),
        pytest.param([frame / 5 for frame in range(20)], 0.6, id="5 Hz"),
        pytest.param([0.0, 0.2, 0.4, 60.0], 0.6, id="a pause is not the period"),
        pytest.param([frame / 30 for frame in range(30)] + list(range(2, 9)), 3.0, id="slowing down"),
    ],
)
def test_timeout_is_three_periods_and_at_least_200_ms(arrivals, timeout):
    rate = FrameRate()
    for arrival in arrivals:
        rate.record(arrival)
    assert rate.timeout == pytest.approx(timeout)
