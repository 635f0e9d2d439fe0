import numpy as np
import pytest
from recordings.malformed import malformed_frames

from hand_tracker import HandTracker, HandTrackerError
from hand_tracker.frame import Frame
from hand_tracker.messages.assembly import FrameAssembler
from hand_tracker.recordings.jsonl import tracks_line
from hand_tracker.synthesis.sequence import KINECT, generate_sequence


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("compressed", [False, True])
def test_a_malformed_frame_is_refused_or_tracked_to_finite_numbers(compressed):
    (good,) = generate_sequence(1)
    assembler, tracker, refused, hands = FrameAssembler("", "", print), HandTracker(KINECT), 0, []
    for assembler.depth.info, image in malformed_frames(600, Frame(0.0, good.depth_mm, KINECT), compressed):
        try:
            frame = assembler.frame(image)
        except HandTrackerError:
            refused += 1
            continue
        tracker.camera = frame.camera
        hands += tracker.update(frame.depth, frame.stamp)
    assert 100 < refused < 590
    assert len(hands) > 5
    assert np.isfinite([hand.joints for hand in hands]).all()
    assert tracks_line(0, 0.0, hands)
