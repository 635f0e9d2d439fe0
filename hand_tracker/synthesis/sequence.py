"""Labelled sequences of a hand that moves and changes pose, for tests, demos and benchmarks."""

from collections.abc import Iterator

import numpy as np

from hand_tracker.anatomy.chain import pose_chain
from hand_tracker.arrays import Array
from hand_tracker.camera import Camera
from hand_tracker.geometry import apply, euler_zyx, rigid
from hand_tracker.hand import Side
from hand_tracker.synthesis.frame import LabelledFrame
from hand_tracker.synthesis.mesh import UNSEEN_MESHES, pose_mesh, random_hand
from hand_tracker.synthesis.poses import collides, random_pose
from hand_tracker.synthesis.scene import Scene
from hand_tracker.synthesis.sensor import KINECT_SENSOR, sense
from hand_tracker.synthesis.solids import Solid, limb
from hand_tracker.synthesis.views import turned

KINECT = Camera(640, 480, 525.0, 525.0, 319.5, 239.5)

_POSE_SECONDS = 1.0
_SWAY = np.array([0.1, 0.05, 0.08, 0.45, 0.35, 0.6])  # x, y, z in metres; roll, tilt, twist in radians
_WRIST = np.radians([0.0, 25.0, 0.0])
_FOREARM_LENGTH = 0.27


def generate_sequence(
    frames: int, seed: int = 0, camera: Camera = KINECT, rate: float = 30.0, side: Side = "right"
) -> Iterator[LabelledFrame]:
    """A person with an unseen hand shape, facing the camera. The same arguments give the same frames."""
    rng = np.random.default_rng(seed)
    mesh = random_hand(rng, UNSEEN_MESHES)
    mirror = np.array([1.0 if side == "right" else -1.0, 1.0, 1.0])
    home = np.array([-0.05, -0.02, rng.uniform(0.6, 0.8)])
    body = np.add(home, (0.15, -0.05, 0.5))
    shoulder = np.add(body, (-0.18, 0.06, 0)) * mirror
    scene = Scene(rng, camera, body * mirror)
    faces = np.ascontiguousarray(mesh.faces[:, :: int(mirror[0])])
    frequencies = rng.uniform(0.12, 0.3, 6) * rng.choice((-1, 1), 6)
    poses = [random_pose(rng, mesh.shape, "spread")]
    noise = rng.spawn(1)[0]  # its own stream, so that the motion does not depend on the rate

    for frame in range(frames):
        stamp = frame / rate
        index, phase = divmod(stamp / _POSE_SECONDS, 1)
        while len(poses) < index + 2:
            poses.append(_next_pose(rng, mesh.shape, poses[-1]))
        start, end = poses[int(index)], poses[int(index) + 1]
        change = np.clip(2 * phase - 0.7, 0, 1)
        vertices, joints = pose_mesh(mesh, start + change**2 * (3 - 2 * change) * (end - start), _WRIST)

        sway = _SWAY * np.sin(2 * np.pi * frequencies * stamp)
        palm = rigid(turned(sway[3], sway[4] + 0.15, sway[5]), home + sway[:3])
        elbow = apply(palm, joints[0] - _FOREARM_LENGTH * euler_zyx(*_WRIST)[:, 0]) * mirror
        depth, color = scene.render(Solid(apply(palm, vertices) * mirror, faces), limb(elbow, shoulder, 0.05, 0.055))
        depth_mm = sense(depth, KINECT_SENSOR, noise.integers(2**31))
        yield LabelledFrame(stamp, depth_mm, color, apply(palm, joints) * mirror, side)


def _next_pose(rng: np.random.Generator, shape: Array, last: Array) -> Array:
    """A pose that the hand can reach from `last` without a collision on the way, or `last` to stay there."""
    for _ in range(50):
        pose = random_pose(rng, shape)
        if not any(collides(pose_chain(shape, step)[0]) for step in np.linspace(last, pose, 8)):
            return pose
    return last
