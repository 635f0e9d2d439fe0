"""Helpers for the tests in this folder."""

import itertools
import time
from dataclasses import replace

import numpy as np

from hand_tracker.recordings.bag_writer import COLOR_TOPIC, frame_messages
from hand_tracker.ros.skeletons import hand_from_message

DEPTH_ONLY = {COLOR_TOPIC: ""}
_STARTS = itertools.count(1000, 1000)


def restamped(frames, start=None):
    """By default long after all frames so far, so that the tracks start afresh."""
    start = next(_STARTS) if start is None else start
    return [replace(frame, stamp=start + index / 30) for index, frame in enumerate(frames)]


def record(player, message_type, topic):
    """A list that fills with the topic's messages while the player listens."""
    messages = []
    player.create_subscription(message_type, topic, messages.append, 1000)
    return messages


def call(player, service_type, name, **request):
    client = player.create_client(service_type, name)
    player.wait_for(client.service_is_ready, name)
    response = client.call_async(service_type.Request(**request))
    player.wait_for(response.done, name)
    return response.result()


def stream_until(rig, frames, condition, convert=frame_messages):
    """Sends frames back and forth at 10 Hz, as a camera does, so that losing one does not matter."""
    loop, start = itertools.cycle(frames + frames[::-1]), next(_STARTS)
    stamps = itertools.count(start, 1 / 30)

    def send_and_check():
        rig.player.send(convert(replace(next(loop), stamp=next(stamps))))
        rig.player.listen_until(time.monotonic() + 0.1)
        return condition(start)

    rig.player.wait_for(send_and_check, "the nodes to react")
    return start


def stream_until_tracked(rig, frames, convert=frame_messages):
    """Returns the first message with a hand."""

    def found(start):
        return [message for message in rig.player.received if message.hands and message.header.stamp.sec >= start]

    return found(stream_until(rig, frames, found, convert))[0]


def joints_of(message):
    (hand,) = message.hands
    return hand_from_message(hand).joints


def distance(joints, others):
    """Of the joints that are farthest apart."""
    return np.linalg.norm(joints - others, axis=1).max()
