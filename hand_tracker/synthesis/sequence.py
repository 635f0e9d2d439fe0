"""Labelled sequences of a hand that moves and changes pose, for tests, demos and benchmarks."""

from collections.abc import Iterator

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import apply, rigid
from hand_tracker._util.parallel import in_parallel
from hand_tracker.camera import Camera
from hand_tracker.hand import Side
from hand_tracker.synthesis.actor import REFLECTIONS, Actor, Moment
from hand_tracker.synthesis.frame import LabelledFrame
from hand_tracker.synthesis.mesh import UNSEEN_MESHES, random_hand
from hand_tracker.synthesis.motion import gesturing, swaying
from hand_tracker.synthesis.scene import KINECT, Scene, person, random_looks, room
from hand_tracker.synthesis.sensor import KINECT_SENSOR, sense
from hand_tracker.synthesis.views import turned

__all__ = ["KINECT", "generate_sequence"]

_SWAY = np.array([0.1, 0.05, 0.08, 0.45, 0.35, 0.6])  # x, y, z in metres; roll, tilt, twist in radians
_WRIST = np.radians([0.0, 25.0, 0.0])


def generate_sequence(
    frames: int, seed: int = 0, camera: Camera = KINECT, rate: float = 30.0, side: Side = "right"
) -> Iterator[LabelledFrame]:
    """A person with an unseen hand shape, facing the camera. The same arguments give the same frames."""
    rng = np.random.default_rng(seed)
    mesh = random_hand(rng, UNSEEN_MESHES)
    home = np.array([-0.05, -0.02, rng.uniform(0.6, 0.8)])
    chest = np.add(home, (0.15, -0.05, 0.5))
    looks = random_looks(rng)
    standing = person(looks, rigid(np.eye(3), apply(REFLECTIONS[side], chest)))
    background = Scene.empty(camera, color=True).adding(room(rng, chest[2]) + standing)
    sway = swaying(rng, _SWAY)

    def palm(stamp: float) -> Array:
        *shift, roll, tilt, twist = sway(stamp)
        return rigid(turned(roll, tilt + 0.15, twist), home + shift)

    actor = Actor(mesh, looks, gesturing(rng, mesh.shape, "spread"), palm, _WRIST, rigid(np.eye(3), chest))
    noise = rng.spawn(1)[0]  # its own stream, so that the motion does not depend on the rate

    def shoot(moment: tuple[float, Moment, int]) -> LabelledFrame:
        stamp, (parts, (hand,)), noise_seed = moment
        scene = background.adding(parts)
        return LabelledFrame(stamp, sense(scene.depth, KINECT_SENSOR, noise_seed), scene.lit(), hand.joints, side)

    moments = ((i / rate, actor.arm(i / rate, side), int(noise.integers(2**31))) for i in range(frames))
    yield from in_parallel(shoot, moments)
