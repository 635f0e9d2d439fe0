"""Faults that leave every message well-formed. Each is named in the log and on /diagnostics, and gives no hand."""

import itertools
import re
import signal
import time
from dataclasses import replace

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from ros.support import DEPTH_ONLY, record, restamped, stream_until, stream_until_tracked
from sensor_msgs.msg import Image

from hand_tracker.messages.decoding import seconds
from hand_tracker.msg import HandEvent
from hand_tracker.recordings.bag_types import serialize
from hand_tracker.recordings.bag_writer import COLOR_TOPIC, DEPTH_TOPIC, INFO_TOPIC, frame_messages
from hand_tracker.ros.parameters import NODES
from hand_tracker.ros.playback.rig import TOGETHER


@pytest.fixture
def running(rig, scene):
    rig.start(TOGETHER)
    rig.player.start_camera()
    stream_until_tracked(rig, scene)
    return rig


def reported(rig, text, level=DiagnosticStatus.ERROR):
    """A condition for `stream_until`."""

    def is_reported(_start):
        status = rig.player.health.get("segmentation_node")
        return text in rig.log and status and text in status.message and status.level == level

    return is_reported


def assert_no_hand_comes(rig, frames, convert):
    rig.player.received.clear()
    until = time.monotonic() + 1
    stream_until(rig, frames, lambda _: time.monotonic() > until, convert)
    assert not any(message.hands for message in rig.player.received)


def assert_recovers(rig, scene):
    stream_until_tracked(rig, scene)
    stream_until(rig, scene, lambda _: rig.player.health["segmentation_node"].level == DiagnosticStatus.OK)


def test_a_covered_camera(running, scene):
    covered = [replace(scene[0], depth=np.zeros_like(scene[0].depth))]
    stream_until(running, covered, reported(running, "is blind"))
    assert_no_hand_comes(running, covered, frame_messages)
    assert_recovers(running, scene)


def test_a_camera_that_repeats_a_frame_and_its_stamp(running, scene):
    def frozen(_frame):
        return frame_messages(scene[0])

    stream_until(running, scene, reported(running, "is frozen"), frozen)
    assert not running.player.received[-1].hands
    assert_no_hand_comes(running, scene, frozen)
    assert_recovers(running, scene)


def test_two_cameras_on_one_topic(running, scene):
    player = running.player
    second = player.create_publisher(Image, DEPTH_TOPIC.lstrip("/"), 5)
    assert_recovers(running, scene)  # An idle publisher does no harm.

    def with_second_camera(frame):
        mirrored = replace(frame, depth=frame.depth[:, ::-1], stamp=frame.stamp - 0.01)
        second.publish(serialize(frame_messages(mirrored)[DEPTH_TOPIC]))
        player.listen_until(time.monotonic() + 0.03)
        return frame_messages(frame)

    stream_until(running, scene, reported(running, "two cameras"), with_second_camera)
    assert_no_hand_comes(running, scene, with_second_camera)
    assert_recovers(running, scene)


def test_colour_on_another_clock(running, color_scene):
    def with_other_clock(frame):
        return frame_messages(frame) | {COLOR_TOPIC: frame_messages(replace(frame, stamp=frame.stamp + 7))[COLOR_TOPIC]}

    stream_until(running, color_scene, reported(running, "another clock", DiagnosticStatus.WARN), with_other_clock)
    assert running.player.received[-1].hands


def test_missing_depth_images_are_reported_and_colour_makes_way(running, color_scene):
    count = itertools.count()

    def lossy(frame):
        messages = frame_messages(frame)
        return {INFO_TOPIC: messages[INFO_TOPIC]} if next(count) % 3 == 0 else messages

    stream_until(running, color_scene, reported(running, "going missing", DiagnosticStatus.WARN), lossy)
    assert 10 < int(re.search(r"(\d+)% of the depth images", running.log)[1]) < 50
    color_topic = f"{running.namespace}{COLOR_TOPIC}"
    running.player.wait_for(lambda: not running.player.count_subscribers(color_topic), "colour to be let go")


def test_nodes_started_twice_publish_each_frame_once_and_the_second_take_over(running, scene):
    player = running.player
    first = running.processes[0]
    health = record(player, DiagnosticArray, "diagnostics")
    running.start(TOGETHER)

    def standing_by():
        statuses = [status for message in health for status in message.status]
        return {each.name.split()[-1] for each in statuses if "this copy stands by" in each.message}

    player.received.clear()
    stream_until(running, scene, lambda _: standing_by() == set(NODES))
    assert all(f"{node} is running twice" in running.log for node in NODES)
    stamps = [seconds(message.header.stamp) for message in player.received if message.hands]
    assert len(stamps) == len(set(stamps)) > 0

    running.kill(first)
    assert_recovers(running, scene)


@pytest.fixture
def outside_nohup():
    """Nodes inherit an ignored SIGHUP and respect it, as they would if the tests were started with nohup."""
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield
    signal.signal(signal.SIGHUP, before)


@pytest.mark.usefixtures("outside_nohup")
@pytest.mark.parametrize("stop_signal", [signal.SIGINT, signal.SIGHUP])
def test_stopping_ends_the_open_events(rig, scene, stop_signal):
    events = record(rig.player, HandEvent, "events")
    rig.start(TOGETHER)
    rig.player.start_camera(DEPTH_ONLY)
    # A slow camera, so that the node's own time-out does not end them first.
    for frame in restamped(scene[:1] * 12):
        rig.player.listen_until(time.monotonic() + 0.25)
        rig.player.track(frame)
    rig.player.listen_until(time.monotonic() + 0.05)
    assert events[-1].started
    assert rig.stop(stop_signal) == [0]
    rig.player.wait_for(lambda: 2 * sum(event.started for event in events) == len(events), "the ends")
    assert events[-1].lost
