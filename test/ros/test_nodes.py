"""What comes out of the running nodes."""

import time
from dataclasses import replace

import numpy as np
from ros.support import DEPTH_ONLY, record, restamped
from visualization_msgs.msg import Marker, MarkerArray

from hand_tracker.frame import FRAME_ID, Frame
from hand_tracker.messages.decoding import seconds
from hand_tracker.msg import HandSkeleton
from hand_tracker.pipeline import HandTracker, track_frames
from hand_tracker.recordings.bag_writer import frame_messages
from hand_tracker.recordings.source import open_source
from hand_tracker.ros.playback.rig import TOGETHER
from hand_tracker.ros.skeletons import hand_from_message
from hand_tracker.synthesis.saving import write_bag
from hand_tracker.synthesis.sequence import KINECT, generate_sequence


def test_a_bag_in_lockstep_through_three_processes_gives_the_offline_skeletons(rig, tmp_path):
    write_bag(tmp_path / "bag", generate_sequence(45, seed=1), KINECT)
    offline = HandTracker(KINECT)
    rig.start()
    rig.player.start_camera()
    compared = 0
    with open_source(tmp_path / "bag") as recording:
        for frame in recording:
            expected = offline.update(frame.depth, frame.stamp, frame.color)
            message = rig.player.track(frame)
            hands = [hand_from_message(hand) for hand in message.hands]
            assert message.header.frame_id == FRAME_ID
            assert [(hand.id, hand.side) for hand in hands] == [(hand.id, hand.side) for hand in expected]
            for hand, reference in zip(hands, expected, strict=True):
                assert np.linalg.norm(hand.joints - reference.joints, axis=1).max() < 0.001
                compared += 1
    assert len(rig.processes) == 3
    assert compared >= 30


def test_fused_through_three_processes_gives_the_offline_skeletons(rig, landmark_model):
    frames = [Frame(each.stamp, each.depth_mm, KINECT, each.color) for each in generate_sequence(20, seed=1)]
    rig.start(method="fused", landmark_model=str(landmark_model))
    rig.player.start_camera()
    live = [hand_from_message(rig.player.track(frame).hands[0]).joints for frame in frames]
    fused, unified = (
        np.median([abs(hands[0].joints - joints).max() for (_, hands, _), joints in zip(tracked, live, strict=True)])
        for tracked in (track_frames(frames, method=method) for method in ("fused", "unified"))
    )
    assert fused < 0.5 * unified


def test_overloaded_nodes_drop_frames_instead_of_queueing_them(rig, scene):
    # Small frames and a camera that keeps them all, so that the nodes are the bottleneck and only they can drop any.
    camera = KINECT.window(range(0, 480, 2), range(0, 640, 2))
    small = [replace(frame, depth=frame.depth[::2, ::2].copy(), camera=camera) for frame in scene]
    first, *burst = restamped((small + small[::-1]) * 10, 0.0)
    rig.start()
    rig.player.start_camera(DEPTH_ONLY, qos=len(burst))
    rig.player.track(first)
    for messages in [frame_messages(frame) for frame in burst]:
        rig.player.send(messages)
    wait_until_passed_on(rig.player, rig.player.received, burst[-1].stamp)
    came_out = list(rig.player.arrivals)
    print(f"{len(came_out)} of {len(burst)} frames came out")
    assert came_out == sorted(came_out)
    assert len(came_out) < 0.8 * len(burst)


def wait_until_passed_on(player, messages, stamp):
    player.wait_for(lambda: messages and seconds(messages[-1].header.stamp) > stamp - 1e-6, f"frame {stamp}")


def start_with_a_hand(rig, scene, **parameters):
    """Returns the lists that collect `skeleton` and `markers`."""
    outputs = record(rig.player, HandSkeleton, "skeleton"), record(rig.player, MarkerArray, "markers")
    rig.start(TOGETHER, **parameters)
    rig.player.start_camera(DEPTH_ONLY)
    assert [rig.player.track(frame) for frame in scene][-1].hands
    return outputs


def are_deleted(markers):
    return markers and {marker.action for marker in markers[-1].markers} == {Marker.DELETE}


def test_a_lost_hand_leaves_every_topic_and_the_next_one_waits_half_a_second(rig, scene):
    skeletons, markers = start_with_a_hand(rig, scene)
    nothing = replace(scene[0], depth=np.zeros_like(scene[0].depth))
    while_gone = [rig.player.track(frame) for frame in restamped([nothing] * 12, 1.0)]
    assert not while_gone[-1].hands
    rig.player.wait_for(lambda: are_deleted(markers), "the markers to be deleted")

    other_hand = [replace(frame, depth=frame.depth[:, ::-1]) for frame in scene]
    back = restamped(other_hand, 1.0 + 12 / 30)
    (returned,) = [rig.player.track(frame) for frame in back][-1].hands
    wait_until_passed_on(rig.player, skeletons, back[-1].stamp)
    assert skeletons[-1] == returned
    stamps = np.array([seconds(skeleton.header.stamp) for skeleton in skeletons])
    (pause,) = np.diff(stamps)[np.diff([skeleton.id for skeleton in skeletons]) != 0]
    assert 0.5 - 1e-6 < pause < 0.7


def test_a_stopped_camera_empties_hands_once_and_side_filters_only_skeleton(rig, scene):
    skeletons, markers = start_with_a_hand(rig, scene, side="left")
    received = rig.player.received
    rig.player.wait_for(lambda: not received[-1].hands and are_deleted(markers), "the hand to be withdrawn")
    rig.player.listen_until(time.monotonic() + 1.0)
    last_frame = [message for message in received if message.header == received[-1].header]
    assert [len(message.hands) for message in last_frame] == [1, 0]
    lefts = [hand for message in received for hand in message.hands if hand.side == HandSkeleton.SIDE_LEFT]
    assert last_frame[0].hands[0].side == HandSkeleton.SIDE_RIGHT
    assert all(skeleton in lefts for skeleton in skeletons)
