"""A person at the molecule workbench, and a molecule for them to work on."""

from itertools import pairwise
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import euler_zyx, rigid
from hand_tracker.anatomy.chain import pose_chain
from hand_tracker.anatomy.joints import INDEX_MCP, INDEX_TIP
from hand_tracker.synthesis.actor import Moment, upright_stance
from hand_tracker.synthesis.film import Clip
from hand_tracker.synthesis.motion import Motion, constant, ease
from hand_tracker.synthesis.poses import random_pose
from hand_tracker.synthesis.signs import FIST_SIGN, OPEN_HAND_SIGN, POINTING_SIGN, sign_pose
from hand_tracker.synthesis.staging import one_hand_clip, random_actor
from hand_tracker.synthesis.views import turned

SECONDS = 8.0
"""The length of the clip."""


class Outcome(NamedTuple):
    """What the script does to the molecule. It also chooses the menu item that it was given."""

    shift: Array
    """(3,) metres, in the camera's frame."""
    turn: Array
    """A rotation (3, 3), in the camera's frame."""
    zoom: float
    """The factor by which the hands move apart."""


# Places of the right palm, in the camera's frame. During the zoom, the left palm mirrors it.
_GRAB_PLACE_M = np.array([-0.2, 0.04, 0.75])
_RELEASE_PLACE_M = np.array([-0.13, 0.07, 0.71])
_ZOOM_START_PLACE_M = np.array([-0.13, 0.06, 0.75])
_ZOOM_END_PLACE_M = np.array([-0.2, 0.06, 0.75])
_POINTING_GAP_M = 0.1  # From the fingertip to the menu item.

_TILT_RAD = 0.15  # Of the fingers toward the camera, throughout.
_UPRIGHT_ROLL_RAD = -0.15
_TURNED_ROLL_RAD = 0.4
_TURNED_TWIST_RAD = 0.3
_UPRIGHT = turned(_UPRIGHT_ROLL_RAD, _TILT_RAD, 0.0)
_TURNED = turned(_TURNED_ROLL_RAD, _TILT_RAD, _TURNED_TWIST_RAD)

OUTCOME = Outcome(
    shift=_RELEASE_PLACE_M - _GRAB_PLACE_M,
    turn=_TURNED @ _UPRIGHT.T,
    zoom=_ZOOM_END_PLACE_M[0] / _ZOOM_START_PLACE_M[0],
)

# An alpha helix.
_TURN_PER_RESIDUE_DEGREES = 100
_RISE_PER_RESIDUE_ANGSTROMS = 1.5
_BACKBONE_ATOMS = {  # Each atom's radius in ångströms, then its turn in degrees and rise in ångströms within a residue.
    "N": (1.56, -27.0, -0.92),
    "CA": (2.28, 0.0, 0.0),
    "C": (1.68, 26.5, 1.07),
    "O": (1.9, 20.5, 2.26),
}
# The helices stand as a sunflower's seeds lie: number n is turned by n golden angles, at a radius that grows as √n.
_GOLDEN_ANGLE_RAD = 2.4
_BUNDLE_SCALE_ANGSTROMS = 5.5
_LARGEST_PDB_SERIAL = 99999  # An atom's serial number has five columns.


def at_the_workbench(rng: np.random.Generator, menu_item: Array) -> Clip:
    """The right hand grabs, moves and turns; both zoom; then the right points at `menu_item` (3,), and pinches."""
    stance = upright_stance(np.array([0.0, -0.05, 1.2]), wrist_bend_degrees=15.0)
    resting_palm = constant(rigid(_UPRIGHT, _ZOOM_START_PLACE_M))
    actor = random_actor(rng, resting_palm, seconds=0, family="spread", stance=stance)
    shape = actor.mesh.shape
    flat = sign_pose(rng, shape, OPEN_HAND_SIGN)
    fist = sign_pose(rng, shape, FIST_SIGN)
    point = sign_pose(rng, shape, POINTING_SIGN)
    pinch = random_pose(rng, shape, "pinch")

    # The keyframes of the three acts, by their time in seconds.
    grab_places = {0.9: _GRAB_PLACE_M, 1.9: _RELEASE_PLACE_M, 2.6: _RELEASE_PLACE_M}
    grab_poses = {0.3: flat, 0.6: fist, 2.1: fist, 2.4: flat}
    zoom_places = {3.1: _ZOOM_START_PLACE_M, 3.7: _ZOOM_START_PLACE_M, 4.5: _ZOOM_END_PLACE_M, 5.2: _ZOOM_END_PLACE_M}
    zoom_poses = {3.1: flat, 3.4: fist, 4.7: fist, 5.0: flat}
    menu_places = {5.9: _place_to_point_from(pose_chain(shape, point)[0], menu_item)}
    menu_poses = {5.4: flat, 5.8: point, 6.7: point, 7.0: pinch, 7.4: pinch, 7.7: flat}

    # The right hand's roll and twist. It turns while it holds the molecule, and turns back after letting go.
    upright_turns = np.array([_UPRIGHT_ROLL_RAD, 0.0])
    final_turns = np.array([_TURNED_ROLL_RAD, _TURNED_TWIST_RAD])
    turning = _keyframes({0.9: upright_turns, 1.9: final_turns})
    turning_back = _keyframes({2.6: np.zeros(2), 3.1: upright_turns - final_turns})
    right_place = _keyframes(grab_places | zoom_places | menu_places)
    left_place = _keyframes({2.6: _ZOOM_END_PLACE_M} | zoom_places)

    def right_palm(stamp: float) -> Array:
        roll, twist = turning(stamp) + turning_back(stamp)
        return rigid(turned(roll, _TILT_RAD, twist), right_place(stamp))

    def left_palm(stamp: float) -> Array:
        return rigid(_UPRIGHT, left_place(stamp))

    right = actor._replace(palm=right_palm, angles=_keyframes(grab_poses | zoom_poses | menu_poses))
    left = actor._replace(palm=left_palm, angles=_keyframes(zoom_poses))

    def moment(stamp: float) -> Moment:
        right_arm = right.arm(stamp)
        left_arm = left.arm(stamp, "left")
        return Moment(right_arm.parts + left_arm.parts, right_arm.hands + left_arm.hands)

    return one_hand_clip(right, SECONDS)._replace(moment=moment)


def _place_to_point_from(joints: Array, target: Array) -> Array:
    """Returns where an upright palm must be (3,) for its index finger to point at `target`, in the camera's frame.

    The joints (21, 3) are in the palm frame.
    """
    knuckle, tip = joints[[INDEX_MCP, INDEX_TIP]] @ _UPRIGHT.T
    along_finger = tip - knuckle
    place: Array = target - tip - _POINTING_GAP_M * along_finger / np.linalg.norm(along_finger)
    return place


def _keyframes(values: dict[float, Array]) -> Motion:
    """Returns a motion that eases from each value to the next, and rests outside. The keys are rising seconds."""
    times = list(values)

    def at(stamp: float) -> Array:
        value = values[times[0]]
        for start, end in pairwise(times):
            progress = ease((stamp - start) / (end - start))
            value = value + progress * (values[end] - values[start])
        return value

    return at


def helix_bundle(atoms: int) -> str:
    """Returns the text of a PDB file of made-up glycine helices side by side, with about this many atoms."""
    helix_count = max(round((atoms / 45) ** (2 / 3)), 1)  # So the bundle's width and length grow in proportion.
    residues_per_helix = max(atoms // (len(_BACKBONE_ATOMS) * helix_count), 1)
    lines: list[str] = []
    for helix in range(helix_count):
        outward = euler_zyx(_GOLDEN_ANGLE_RAD * helix, 0.0, 0.0)[:, 0]
        foot = outward * _BUNDLE_SCALE_ANGSTROMS * helix**0.5
        # When the letters run out, helices share a chain, with a gap in the residue numbers between them.
        earlier_in_chain, letter = divmod(helix, len(ascii_uppercase))
        chain = ascii_uppercase[letter]
        first_number = earlier_in_chain * (residues_per_helix + 1) + 1
        for residue in range(residues_per_helix):
            number = first_number + residue
            for name, (radius, turn, rise) in _BACKBONE_ATOMS.items():
                rotation = euler_zyx(np.radians(_TURN_PER_RESIDUE_DEGREES * residue + turn), 0.0, 0.0)
                x, z, height = foot + rotation @ (radius, 0, _RISE_PER_RESIDUE_ANGSTROMS * residue + rise)
                y = -height
                serial = len(lines) % _LARGEST_PDB_SERIAL + 1
                element = name[0]
                lines.append(
                    f"ATOM  {serial:5}  {name:3} GLY {chain}{number:4}    {x:8.3f}{y:8.3f}{z:8.3f}"
                    f"  1.00  0.00           {element}"
                )
    return "\n".join([*lines, "END", ""])
