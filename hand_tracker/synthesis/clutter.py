"""Clips of hands among other things, and of those things alone. Each public function is a `Script`.

Lengths are in metres and angles in radians, in the camera's frame.
"""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import euler_zyx, rigid
from hand_tracker.synthesis.actor import Moment, body_behind, upright_stance
from hand_tracker.synthesis.film import Clip
from hand_tracker.synthesis.grasps import random_grasp
from hand_tracker.synthesis.motion import constant, ease, swaying
from hand_tracker.synthesis.scene import HEAD, Looks, Part, random_looks
from hand_tracker.synthesis.scripts import roaming
from hand_tracker.synthesis.solids import Solid, ellipsoid, limb
from hand_tracker.synthesis.staging import (
    HALF_FIELD,
    grey_parts,
    hovering,
    one_hand_clip,
    palm_about,
    place_in_view,
    random_actor,
)
from hand_tracker.synthesis.surroundings import gripper, head_and_shoulders
from hand_tracker.synthesis.views import any_view, paper_view, turned

_CLIP_SECONDS = 1.5
_BOARD_APPEARS_SECONDS = 0.5
_BOARD_VANISHES_SECONDS = 1.1
_GRIPPER_TRAVEL_M = 0.1  # How far the gripper moves toward the hand, in the first second.
_GRIPPER_FINAL_GAP_M = 0.02  # From the outermost joint to the jaws, once they have stopped.
_TABLE_HALF_THICKNESS_M = 0.02


def handover(rng: np.random.Generator) -> Clip:
    """A hand holds out an object, and a gripper closes in from beyond the fingers until it is beside them."""
    middle = place_in_view(rng, (0.5, 1.0))
    palm = hovering(rng, any_view(rng), middle, amount=0.25)
    actor = random_actor(rng, palm, _CLIP_SECONDS)
    angles, held_solid = random_grasp(rng, actor.mesh.shape)
    actor = actor._replace(angles=constant(angles))
    held = grey_parts([held_solid])[0]

    # The gripper moves at right angles to the line of sight, so that it is never in front of the hand.
    line_of_sight = middle / np.linalg.norm(middle)
    toward_fingers = actor.palm(0)[:3, 0] + rng.normal(0, 0.3, 3)
    away = np.cross(line_of_sight, np.cross(toward_fingers, line_of_sight))
    away /= np.linalg.norm(away)
    robot = grey_parts(_robot(rng, np.zeros(3), away))

    def moment(stamp: float) -> Moment:
        parts, hands = actor.arm(stamp)
        joints = hands[0].joints
        hand_center = joints.mean(axis=0)
        hand_extent = ((joints - hand_center) @ away).max()
        jaw_distance = hand_extent + _GRIPPER_FINAL_GAP_M + _GRIPPER_TRAVEL_M * (1 - ease(stamp))
        jaws_to_camera = rigid(np.eye(3), hand_center + jaw_distance * away)
        moved_robot = [part.moved(jaws_to_camera) for part in robot]
        return Moment([*parts, held.moved(actor.palm(stamp)), *moved_robot], hands)

    return one_hand_clip(actor, _CLIP_SECONDS)._replace(moment=moment)


def no_hand(rng: np.random.Generator) -> Clip:
    """A gripper, a head, or an elbow whose arm leaves the image, sways for half a second."""
    place = place_in_view(rng, (0.5, 1.2))
    kind = ("gripper", "head", "elbow")[rng.integers(3)]
    looks = random_looks(rng)
    if kind == "gripper":
        away = euler_zyx(rng.uniform(-np.pi, np.pi), rng.uniform(-1.0, 0.5), 0.0)[:, 0]
        parts = grey_parts(_robot(rng, place, away))
    elif kind == "head":
        parts = [Part(solid, looks.skin) for solid in head_and_shoulders(rng, place)]
    else:
        parts = [Part(solid, looks.skin) for solid in _elbow_at_the_edge(rng, place[2])]
    sway = swaying(rng, np.full(3, 0.05))

    def moment(stamp: float) -> Moment:
        shift = rigid(np.eye(3), sway(stamp))
        return Moment([part.moved(shift) for part in parts], hands=())

    return Clip(seconds=0.5, distance=place[2], fixed=[], moment=moment)


def hidden(rng: np.random.Generator) -> Clip:
    """A board covers a hand for a while, and is gone between two frames. The hand moves and changes pose behind it."""
    clip = roaming(rng, paper_view, (0.65, 1.0), _CLIP_SECONDS)
    board_depth = clip.distance - 0.22
    hand_center = clip.moment(_BOARD_APPEARS_SECONDS).hands[0].joints.mean(axis=0)
    on_line_of_sight = hand_center * board_depth / hand_center[2]
    board_center = np.add(on_line_of_sight, (0, 0.3, 0))
    board = grey_parts([ellipsoid(board_center, radii=(0.2, 0.5, 0.01), squareness=1)])

    def moment(stamp: float) -> Moment:
        arm = clip.moment(stamp)
        if _BOARD_APPEARS_SECONDS <= stamp < _BOARD_VANISHES_SECONDS:
            return Moment(arm.parts + board, hands=())
        return arm

    return clip._replace(moment=moment)


def crossing(rng: np.random.Generator) -> Clip:
    """Two open hands change places, one passing in front of the other and hiding part of it."""
    seconds = 2.0
    front_depth = rng.uniform(0.65, 0.85)

    def palm(stamp: float, y: float, z: float) -> Array:
        progress = ease((stamp - 0.4) / 1.3)
        rotation = turned(roll=0.7 * progress, tilt=0.15, twist=0.0)
        return palm_about(rotation, np.array([0.3 * progress - 0.17, y, z]))

    stance = upright_stance(np.array([0.0, -0.05, front_depth + 0.45]), wrist_bend_degrees=15.0)
    front = random_actor(rng, lambda stamp: palm(stamp, 0.03, front_depth), seconds, "spread", stance)
    rear = front._replace(palm=lambda stamp: palm(stamp, -0.07, front_depth + 0.12))

    def moment(stamp: float) -> Moment:
        right = front.arm(stamp)
        left = rear.arm(stamp, "left")
        return Moment(right.parts + left.parts, right.hands + left.hands)

    return one_hand_clip(front, seconds)._replace(moment=moment)


def beside_face(rng: np.random.Generator, looks: Looks | None = None) -> Clip:
    """A hand gestures next to the cheek, and hardly nearer than it. `looks` changes nothing but colours."""
    head = np.array([0.08, -0.05, rng.uniform(0.7, 1.1)])
    middle = head + rng.uniform((-0.2, -0.02, -0.12), (-0.17, 0.05, -0.05))
    rotation = turned(roll=-0.1, tilt=0.0, twist=rng.uniform(-0.4, 0.4))
    palm = hovering(rng, rotation, middle, amount=0.3)
    stance = upright_stance(head - HEAD, wrist_bend_degrees=-25.0)
    actor = random_actor(rng, palm, _CLIP_SECONDS, stance=stance)
    if looks is not None:
        actor = actor._replace(looks=looks)
    return one_hand_clip(actor, _CLIP_SECONDS)


def above_table(rng: np.random.Generator) -> Clip:
    """Seen from above, a hand gestures over a table, and comes within 1 to 4 cm of it."""
    rotation = turned(roll=rng.uniform(-np.pi, np.pi), tilt=-0.15, twist=np.pi + rng.uniform(-0.3, 0.3))
    middle = place_in_view(rng, (0.7, 1.0))
    palm = hovering(rng, rotation, middle, amount=(1, 1, 0, 1, 0.2, 0.4))  # It keeps its height, and stays near level.
    actor = random_actor(rng, palm, _CLIP_SECONDS)
    straight_wrist = np.zeros(3)
    body = body_behind(actor.mesh, palm(0), straight_wrist, up=np.array([0.0, 0.0, -1.0]))
    actor = actor._replace(wrist=straight_wrist, body=body)

    hand_depths = []
    for stamp in np.linspace(0, _CLIP_SECONDS, 10):
        _upper_arm, hand = actor.arm(stamp).parts
        hand_depths.append(hand.solid.vertices[:, 2].max())
    table_top_depth = max(hand_depths) + rng.uniform(0.01, 0.04)

    finger_heading = np.arctan2(rotation[1, 0], rotation[0, 0])
    table_rotation = euler_zyx(finger_heading, 0.0, 0.0)
    below_palm = np.append(palm(0)[:2, 3], table_top_depth + _TABLE_HALF_THICKNESS_M)
    table_center = below_palm + 0.2 * table_rotation[:, 0]
    table = ellipsoid(table_center, (0.5, 0.7, _TABLE_HALF_THICKNESS_M), table_rotation, squareness=1)
    return one_hand_clip(actor, _CLIP_SECONDS, table)


def behind_desk(rng: np.random.Generator) -> Clip:
    """A camera looks along a desk, whose far edge is nearer than the hand and hides the forearm."""
    middle = np.array([rng.uniform(-0.15, 0.05), 0.0, rng.uniform(0.7, 1.0)])
    stance = upright_stance(np.add(middle, (0.18, -0.05, 0.4)), wrist_bend_degrees=25.0)
    palm = hovering(rng, turned(roll=0.0, tilt=0.15, twist=0.0), middle, amount=0.7)
    actor = random_actor(rng, palm, _CLIP_SECONDS, stance=stance)

    far_edge_depth = middle[2] - 0.2
    top_y = 0.16 * far_edge_depth / middle[2]  # The far edge hides what is over 16 cm below the hand's middle.
    desk = ellipsoid(
        center=(0, top_y + _TABLE_HALF_THICKNESS_M, far_edge_depth / 2 + 0.03),
        radii=(0.7, _TABLE_HALF_THICKNESS_M, far_edge_depth / 2 - 0.03),
        squareness=1,
    )
    return one_hand_clip(actor, _CLIP_SECONDS, desk)


def _robot(rng: np.random.Generator, jaws: Array, away: Array) -> list[Solid]:
    """Builds a gripper at `jaws`, on an arm that runs out of the image along the unit vector `away`."""
    arm = limb(jaws + 0.42 * away, jaws + 2.0 * away, start_radius=0.05, end_radius=0.06)
    return [*gripper(rng, jaws, -away), arm]


def _elbow_at_the_edge(rng: np.random.Generator, depth: float) -> list[Solid]:
    """Builds a forearm and an upper arm that both run out through one side of the image."""
    outward_heading = rng.integers(4) * np.pi / 2
    outward = euler_zyx(outward_heading, 0.0, 0.0)[:2, 0]
    elbow = np.append(outward * (HALF_FIELD * depth - 0.13), depth)
    headings = outward_heading + rng.uniform((-0.7, 0.2), (-0.2, 0.7))
    wrist_and_shoulder_radii = (0.03, 0.055)
    limbs = []
    for heading, end_radius in zip(headings, wrist_and_shoulder_radii, strict=True):
        direction = euler_zyx(heading, rng.uniform(-0.1, 0.5), 0.0)[:, 0]
        limbs.append(limb(elbow, elbow + 0.35 * direction, start_radius=0.045, end_radius=end_radius))
    return limbs
