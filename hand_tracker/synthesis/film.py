"""Films scripted clips with a Kinect, cheaply: only what changes is sensed again."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.clock import LONGEST_GAP
from hand_tracker._util.geometry import apply
from hand_tracker.hand import SIDES, Side
from hand_tracker.synthesis.actor import REFLECTIONS, Moment
from hand_tracker.synthesis.frame import FilmedFrame, TrueHand
from hand_tracker.synthesis.scene import KINECT, Part, Scene, room
from hand_tracker.synthesis.sensor import KINECT_SENSOR, random_seed, sense

_MARGIN_KERNEL = np.ones((9, 9), np.uint8)  # Dilates a mask by more than the sensor spreads a reading.
_ROOM_STEP_M = 0.25  # A clip's distance is rounded up to this, so that clips at about the same depth share a room.
_BODY_DEPTH_M = 0.6  # The space that a room leaves for the person behind the hand.


class Clip(NamedTuple):
    """A short scene, laid out for a right hand."""

    seconds: float
    """The duration, which is 0 for a still."""
    distance: float
    """The depth of the action in metres; the room lies beyond it."""
    fixed: list[Part]
    """The parts that never move."""
    moment: Callable[[float], Moment]
    """Gives the moving parts at a time in seconds."""


Script = Callable[[np.random.Generator], Clip]
"""A function that makes up a random clip."""


class _Shot(NamedTuple):
    """A clean scene, and the sensor's reading of it."""

    scene: Scene
    depth_mm: Array


def film(
    clip: Clip, seed: int = 0, rate: float = 30.0, side: Side = "right", color: bool = False
) -> Iterator[FilmedFrame]:
    """Yields the clip's frames as `KINECT` sees them, `rate` a second.

    The left side is the mirror image of the layout. `seed` decides only the sensor's noise.
    """
    noise_rng = np.random.default_rng(seed)
    reflection = REFLECTIONS[side]

    def add_parts(shot: _Shot, parts: list[Part]) -> _Shot:
        scene = shot.scene.adding(part.moved(reflection) for part in parts)
        depth_mm = _sense_changes(shot.scene.depth, scene.depth, shot.depth_mm, random_seed(noise_rng))
        return _Shot(scene, depth_mm)

    empty_room = _empty_room(math.ceil(clip.distance / _ROOM_STEP_M), color)
    background = add_parts(empty_room, clip.fixed)
    frame_count = max(round(clip.seconds * rate), 1)
    for index in range(frame_count):
        stamp = index / rate
        moment = clip.moment(stamp)
        shot = add_parts(background, moment.parts)
        hands = tuple(_as_filmed(hand, side) for hand in moment.hands)
        color_image = shot.scene.lit() if color else None
        yield FilmedFrame(stamp, shot.depth_mm, color_image, hands)


def film_clips(
    script: Script, seed: int = 0, rate: float = 30.0, color: bool = False
) -> Iterator[Iterator[FilmedFrame]]:
    """Films clips from one script without end, right and left in turn. The same arguments give the same frames."""
    for take, side in enumerate(itertools.cycle(SIDES)):
        rng = np.random.default_rng([seed, take])
        clip = script(rng)
        yield film(clip, random_seed(rng), rate, side, color)


def join_clips(clips: Iterable[Iterable[FilmedFrame]]) -> Iterator[FilmedFrame]:
    """Joins clips into one stream, with a gap after each that makes a tracker start afresh."""
    next_start = 0.0
    for frames in clips:
        start = next_start
        for frame in frames:
            stamp = start + frame.stamp
            yield frame._replace(stamp=stamp)
            next_start = stamp + 2 * LONGEST_GAP


def _as_filmed(hand: TrueHand, filmed_side: Side) -> TrueHand:
    """Mirrors a hand of the layout, and so swaps its side, if the clip is filmed for the left."""
    side: Side = "right" if hand.side == filmed_side else "left"
    return TrueHand(apply(REFLECTIONS[filmed_side], hand.joints), side)


@cache
def _empty_room(steps: int, color: bool) -> _Shot:
    """Renders and senses the room for action at a depth of up to `steps` times `_ROOM_STEP_M`."""
    parts = room(np.random.default_rng(steps), beyond=steps * _ROOM_STEP_M + _BODY_DEPTH_M)
    scene = Scene.empty(KINECT, color).adding(parts)
    return _Shot(scene, sense(scene.depth, KINECT_SENSOR, seed=steps))


def _sense_changes(before: Array, after: Array, before_mm: Array, seed: int) -> Array:
    """Returns a reading of the clean depth `after`, given the reading `before_mm` of the clean depth `before`.

    Only the pixels where the two differ, and a margin round them, get new noise.
    """
    changed = (before != after).view(np.uint8)
    fresh = cv2.dilate(changed, _MARGIN_KERNEL)
    context = cv2.dilate(fresh, _MARGIN_KERNEL)  # So that the sensor sees no edge where `fresh` ends.
    left, top, width, height = cv2.boundingRect(context)
    window = np.s_[top : top + height, left : left + width]
    masked_depth = after[window] * context[window]

    depth_mm = before_mm.copy()
    np.copyto(depth_mm[window], sense(masked_depth, KINECT_SENSOR, seed), where=fresh[window] > 0)
    return depth_mm
