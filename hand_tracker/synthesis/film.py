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
from hand_tracker.synthesis.sensor import KINECT_SENSOR, sense

_MARGIN = np.ones((9, 9), np.uint8)  # wider than the sensor spreads a reading
_ROOM_STEP = 0.25  # metres; clips at about the same depth share a room
_BODY_DEPTH = 0.6


class Clip(NamedTuple):
    """A short scene, laid out for a right hand."""

    seconds: float
    """0 for a still."""
    distance: float
    """The depth of the action; the room lies beyond it."""
    fixed: list[Part]
    moment: Callable[[float], Moment]


Script = Callable[[np.random.Generator], Clip]


def film(
    clip: Clip, seed: int = 0, rate: float = 30.0, side: Side = "right", color: bool = False
) -> Iterator[FilmedFrame]:
    """The clip's frames, from `KINECT`. The left side is the mirror image of the layout; `seed` is the noise's."""
    noise, reflection = np.random.default_rng(seed), REFLECTIONS[side]

    def shoot(scene: Scene, depth_mm: Array, parts: list[Part]) -> tuple[Scene, Array]:
        fuller = scene.adding(part.moved(reflection) for part in parts)
        return fuller, _sense_changes(scene.depth, fuller.depth, depth_mm, int(noise.integers(2**31)))

    background = shoot(*_room(math.ceil(clip.distance / _ROOM_STEP), color), clip.fixed)
    for index in range(max(round(clip.seconds * rate), 1)):
        parts, hands = clip.moment(index / rate)
        scene, depth_mm = shoot(*background, parts)
        seen = tuple(TrueHand(apply(reflection, hand.joints), SIDES[hand.side != side]) for hand in hands)
        yield FilmedFrame(index / rate, depth_mm, scene.lit() if color else None, seen)


def takes(script: Script, seed: int = 0, rate: float = 30.0, color: bool = False) -> Iterator[Iterator[FilmedFrame]]:
    """Ever more clips from one script, right and left in turn. The same arguments give the same frames."""
    for take in itertools.count():
        rng = np.random.default_rng([seed, take])
        yield film(script(rng), int(rng.integers(2**31)), rate, SIDES[take % 2], color)


def spliced(clips: Iterable[Iterable[FilmedFrame]]) -> Iterator[FilmedFrame]:
    """One stream, with a gap after each clip that makes a tracker start afresh."""
    stamp = 0.0
    for frames in clips:
        start = stamp
        for frame in frames:
            yield frame._replace(stamp=start + frame.stamp)
            stamp = start + frame.stamp + 2 * LONGEST_GAP


@cache
def _room(steps: int, color: bool) -> tuple[Scene, Array]:
    scene = Scene.empty(KINECT, color).adding(room(np.random.default_rng(steps), steps * _ROOM_STEP + _BODY_DEPTH))
    return scene, sense(scene.depth, KINECT_SENSOR, steps)


def _sense_changes(before: Array, after: Array, before_mm: Array, seed: int) -> Array:
    """A reading of `after`, from one of `before`: new noise where they differ, and a little way round."""
    fresh = cv2.dilate((before != after).view(np.uint8), _MARGIN)
    context = cv2.dilate(fresh, _MARGIN)  # so that the sensor sees no edge where `fresh` ends
    left, top, width, height = cv2.boundingRect(context)
    window, depth_mm = np.s_[top : top + height, left : left + width], before_mm.copy()
    np.copyto(depth_mm[window], sense(after[window] * context[window], KINECT_SENSOR, seed), where=fresh[window] > 0)
    return depth_mm
