"""Labelled sequences of a hand that moves and changes pose, for tests, demos and benchmarks."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import apply, rigid
from hand_tracker._util.parallel import in_parallel
from hand_tracker.camera import Camera
from hand_tracker.hand import Side
from hand_tracker.synthesis.actor import REFLECTIONS, Actor, Moment, upright_stance
from hand_tracker.synthesis.frame import LabelledFrame
from hand_tracker.synthesis.mesh import UNSEEN_MESHES, random_hand
from hand_tracker.synthesis.motion import gesturing, swaying
from hand_tracker.synthesis.scene import KINECT, Scene, person, random_looks, room
from hand_tracker.synthesis.sensor import KINECT_SENSOR, random_seed, sense
from hand_tracker.synthesis.views import turned

__all__ = ["KINECT", "generate_sequence"]

_SWAY_SHIFT_M = (0.1, 0.05, 0.08)  # The palm's amplitudes along the camera's x, y and z.
_SWAY_TURN_RAD = (0.45, 0.35, 0.6)  # Its amplitudes of roll, tilt and twist.
_MEAN_TILT_RAD = 0.15  # Of the fingers toward the camera.
_PALM_TO_CHEST_M = (0.15, -0.05, 0.5)  # From the palm's mean position, in the camera's frame.


class _PlannedFrame(NamedTuple):
    """All that is random about a frame. It is drawn in order, so that frames can be rendered in parallel."""

    stamp: float
    arm: Moment
    noise_seed: int


def generate_sequence(
    frames: int, seed: int = 0, camera: Camera = KINECT, rate: float = 30.0, side: Side = "right"
) -> Iterator[LabelledFrame]:
    """Yields frames of a person with an unseen hand shape who faces the camera, `rate` a second.

    The same arguments give the same frames.
    """
    rng = np.random.default_rng(seed)
    mesh = random_hand(rng, UNSEEN_MESHES)
    mean_position = np.array([-0.05, -0.02, rng.uniform(0.6, 0.8)])
    chest = np.add(mean_position, _PALM_TO_CHEST_M)
    looks = random_looks(rng)
    body_parts = person(looks, rigid(np.eye(3), apply(REFLECTIONS[side], chest)))
    background = Scene.empty(camera, color=True).adding(room(rng, chest[2]) + body_parts)
    sway = swaying(rng, np.array([*_SWAY_SHIFT_M, *_SWAY_TURN_RAD]))

    def palm(stamp: float) -> Array:
        x, y, z, roll, tilt, twist = sway(stamp)
        return rigid(turned(roll, tilt + _MEAN_TILT_RAD, twist), mean_position + np.array([x, y, z]))

    angles = gesturing(rng, mesh.shape, "spread")
    stance = upright_stance(chest, wrist_bend_degrees=25.0)
    actor = Actor(mesh, looks, angles, palm, stance.wrist, stance.body)
    noise_rng = rng.spawn(1)[0]  # Noise has its own stream, so that the motion does not depend on the rate.

    def plan(index: int) -> _PlannedFrame:
        stamp = index / rate
        return _PlannedFrame(stamp, actor.arm(stamp, side), random_seed(noise_rng))

    def render(planned: _PlannedFrame) -> LabelledFrame:
        scene = background.adding(planned.arm.parts)
        depth_mm = sense(scene.depth, KINECT_SENSOR, planned.noise_seed)
        return LabelledFrame(planned.stamp, depth_mm, scene.lit(), planned.arm.hands[0].joints, side)

    yield from in_parallel(render, map(plan, range(frames)))
