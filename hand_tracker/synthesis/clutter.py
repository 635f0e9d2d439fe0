"""Clips of hands among other things, and of those things alone. Each public function is a `Script`."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import euler_zyx, rigid
from hand_tracker.synthesis.actor import Moment, body_behind
from hand_tracker.synthesis.film import Clip
from hand_tracker.synthesis.grasps import random_grasp
from hand_tracker.synthesis.motion import ease, swaying
from hand_tracker.synthesis.scene import HEAD, Looks, Part, random_looks
from hand_tracker.synthesis.scripts import roaming
from hand_tracker.synthesis.solids import Solid, ellipsoid, limb
from hand_tracker.synthesis.staging import HALF_FIELD, cast, hovering, palm_about, place_in_view, props, solo
from hand_tracker.synthesis.surroundings import gripper, head_and_shoulders
from hand_tracker.synthesis.views import any_view, paper_view, turned

_SECONDS = 1.5
_HIDDEN = (0.5, 1.1)


def handover(rng: np.random.Generator) -> Clip:
    """A hand holds out an object, and a gripper closes in from beyond the fingers until it is beside them."""
    middle = place_in_view(rng, (0.5, 1.0))
    actor = cast(rng, hovering(rng, any_view(rng), middle, 0.25), _SECONDS)
    angles, thing = random_grasp(rng, actor.mesh.shape)
    actor, (held,) = actor._replace(angles=lambda _: angles), props([thing])
    sight = middle / np.linalg.norm(middle)
    away = np.cross(sight, np.cross(actor.palm(0)[:3, 0] + rng.normal(0, 0.3, 3), sight))  # never in front of the hand
    away /= np.linalg.norm(away)
    robot = props(_robot(rng, np.zeros(3), away))

    def moment(stamp: float) -> Moment:
        parts, hands = actor.arm(stamp)
        joints = hands[0].joints
        gap = ((joints - joints.mean(axis=0)) @ away).max() + 0.02 + 0.1 * (1 - ease(stamp))
        jaws = rigid(np.eye(3), joints.mean(axis=0) + gap * away)
        return Moment([*parts, held.moved(actor.palm(stamp)), *(part.moved(jaws) for part in robot)], hands)

    return solo(actor, _SECONDS)._replace(moment=moment)


def no_hand(rng: np.random.Generator) -> Clip:
    """Half a second of a gripper, a head, or an elbow whose arm leaves the image."""
    place, kind, looks = place_in_view(rng, (0.5, 1.2)), rng.integers(3), random_looks(rng)
    if kind == 0:
        away = euler_zyx(rng.uniform(-np.pi, np.pi), rng.uniform(-1.0, 0.5), 0.0)[:, 0]
        parts = props(_robot(rng, place, away))
    else:
        solids = head_and_shoulders(rng, place) if kind == 1 else _elbow_at_the_edge(rng, place[2])
        parts = [Part(solid, looks.skin) for solid in solids]
    sway = swaying(rng, np.full(3, 0.05))
    return Clip(0.5, place[2], [], lambda stamp: Moment([p.moved(rigid(np.eye(3), sway(stamp))) for p in parts], ()))


def hidden(rng: np.random.Generator) -> Clip:
    """A board covers a hand for a while, and is gone between two frames. The hand moves and changes pose behind it."""
    clip = roaming(rng, paper_view, (0.65, 1.0), seconds=1.5)
    z = clip.distance - 0.22
    center = clip.moment(_HIDDEN[0]).hands[0].joints.mean(axis=0)
    board = props([ellipsoid(center * z / center[2] + (0, 0.3, 0), (0.2, 0.5, 0.01), squareness=1)])

    def moment(stamp: float) -> Moment:
        arm = clip.moment(stamp)
        return Moment(arm.parts + board, ()) if _HIDDEN[0] <= stamp < _HIDDEN[1] else arm

    return clip._replace(moment=moment)


def crossing(rng: np.random.Generator) -> Clip:
    """Two open hands change places, one passing in front of the other and hiding part of it."""
    z, seconds = rng.uniform(0.65, 0.85), 2.0

    def palm(stamp: float, y: float, z: float) -> Array:
        across = ease((stamp - 0.4) / 1.3)
        return palm_about(turned(0.7 * across, 0.15, 0.0), np.array([0.3 * across - 0.17, y, z]))

    stance = np.radians([0.0, 15.0, 0.0]), rigid(np.eye(3), np.array([0.0, -0.05, z + 0.45]))
    front = cast(rng, lambda stamp: palm(stamp, 0.03, z), seconds, "spread", stance)
    rear = front._replace(palm=lambda stamp: palm(stamp, -0.07, z + 0.12))

    def moment(stamp: float) -> Moment:
        right, left = front.arm(stamp), rear.arm(stamp, "left")
        return Moment(right.parts + left.parts, right.hands + left.hands)

    return solo(front, seconds)._replace(moment=moment)


def beside_face(rng: np.random.Generator, looks: Looks | None = None) -> Clip:
    """A hand gestures next to the cheek, and hardly nearer than it. `looks` changes nothing but colours."""
    head = np.array([0.08, -0.05, rng.uniform(0.7, 1.1)])
    middle = head + rng.uniform((-0.2, -0.02, -0.12), (-0.17, 0.05, -0.05))
    palm = hovering(rng, turned(-0.1, 0.0, rng.uniform(-0.4, 0.4)), middle, 0.3)
    actor = cast(rng, palm, _SECONDS, stance=(np.radians([0.0, -25.0, 0.0]), rigid(np.eye(3), head - HEAD)))
    return solo(actor._replace(looks=looks or actor.looks), _SECONDS)


def above_table(rng: np.random.Generator) -> Clip:
    """Seen from above, a hand gestures over a table, and comes within 1 to 4 cm of it."""
    rotation = turned(rng.uniform(-np.pi, np.pi), -0.15, np.pi + rng.uniform(-0.3, 0.3))
    actor = cast(rng, hovering(rng, rotation, place_in_view(rng, (0.7, 1.0)), (1, 1, 0, 1, 0.2, 0.4)), _SECONDS)
    wrist = np.zeros(3)
    actor = actor._replace(wrist=wrist, body=body_behind(actor.mesh, actor.palm(0), wrist, np.array([0.0, 0.0, -1.0])))
    lowest = max(actor.arm(stamp).parts[1].solid.vertices[:, 2].max() for stamp in np.linspace(0, _SECONDS, 10))
    along = euler_zyx(np.arctan2(rotation[1, 0], rotation[0, 0]), 0.0, 0.0)
    center = np.append(actor.palm(0)[:2, 3], lowest + rng.uniform(0.01, 0.04) + 0.02) + 0.2 * along[:, 0]
    return solo(actor, _SECONDS, ellipsoid(center, (0.5, 0.7, 0.02), along, squareness=1))


def behind_desk(rng: np.random.Generator) -> Clip:
    """A camera looks along a desk, whose far edge is nearer than the hand and hides the forearm."""
    middle = np.array([rng.uniform(-0.15, 0.05), 0.0, rng.uniform(0.7, 1.0)])
    stance = np.radians([0.0, 25.0, 0.0]), rigid(np.eye(3), np.add(middle, (0.18, -0.05, 0.4)))
    actor = cast(rng, hovering(rng, turned(0.0, 0.15, 0.0), middle, 0.7), _SECONDS, stance=stance)
    edge = middle[2] - 0.2
    top = 0.16 * edge / middle[2]
    return solo(
        actor, _SECONDS, ellipsoid((0, top + 0.02, edge / 2 + 0.03), (0.7, 0.02, edge / 2 - 0.03), squareness=1)
    )


def _robot(rng: np.random.Generator, jaws: Array, away: Array) -> list[Solid]:
    """A gripper on an arm that runs out of the image along `away`."""
    return [*gripper(rng, jaws, -away), limb(jaws + 0.42 * away, jaws + 2.0 * away, 0.05, 0.06)]


def _elbow_at_the_edge(rng: np.random.Generator, z: float) -> list[Solid]:
    """Upper arm and forearm both run out through one side of the image."""
    outward = rng.integers(4) * np.pi / 2
    joint = np.append(euler_zyx(outward, 0.0, 0.0)[:2, 0] * (HALF_FIELD * z - 0.13), z)
    turns = outward + rng.uniform((-0.7, 0.2), (-0.2, 0.7))
    ends = [joint + 0.35 * euler_zyx(turn, rng.uniform(-0.1, 0.5), 0.0)[:, 0] for turn in turns]
    return [limb(joint, end, 0.045, radius) for end, radius in zip(ends, (0.03, 0.055), strict=True)]
