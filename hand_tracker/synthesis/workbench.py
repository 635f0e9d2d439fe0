"""A person at the molecule workbench, and a molecule for them to work on."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import euler_zyx, rigid
from hand_tracker.anatomy.chain import pose_chain
from hand_tracker.synthesis.actor import Moment
from hand_tracker.synthesis.film import Clip
from hand_tracker.synthesis.motion import Motion, ease
from hand_tracker.synthesis.poses import random_pose
from hand_tracker.synthesis.signs import sign_pose
from hand_tracker.synthesis.staging import cast, solo
from hand_tracker.synthesis.views import turned

SECONDS = 8.0


class Outcome(NamedTuple):
    """What the script does to the molecule. It also chooses the menu item that it was given."""

    shift: Array
    turn: Array
    zoom: float


_GRABBED, _RELEASED = np.array([-0.2, 0.04, 0.75]), np.array([-0.13, 0.07, 0.71])
_UPRIGHT, _TURNED = turned(-0.15, 0.15, 0.0), turned(0.4, 0.15, 0.3)
_CLOSE, _WIDE = np.array([-0.13, 0.06, 0.75]), np.array([-0.2, 0.06, 0.75])
OUTCOME = Outcome(_RELEASED - _GRABBED, _TURNED @ _UPRIGHT.T, _WIDE[0] / _CLOSE[0])


def at_the_workbench(rng: np.random.Generator, menu_item: Array) -> Clip:
    """The right hand grabs, moves and turns; both zoom; then the right points at a place above it, and pinches."""
    stance = np.radians([0.0, 15.0, 0.0]), rigid(np.eye(3), np.array([0.0, -0.05, 1.2]))
    actor = cast(rng, lambda _: rigid(_UPRIGHT, _CLOSE), 0, "spread", stance)
    flat, fist, point = (sign_pose(rng, actor.mesh.shape, number) for number in (5, 10, 1))
    pinch = random_pose(rng, actor.mesh.shape, "pinch")
    knuckle, tip = pose_chain(actor.mesh.shape, point)[0][[5, 8]] @ _UPRIGHT.T
    aiming = menu_item - tip - 0.1 * (tip - knuckle) / np.linalg.norm(tip - knuckle)

    zoom_places, zoom_angles = {3.7: _CLOSE, 4.5: _WIDE, 5.2: _WIDE}, {3.1: flat, 3.4: fist, 4.7: fist, 5.0: flat}
    right_place = _keyframes({0.9: _GRABBED, 1.9: _RELEASED, 2.6: _RELEASED, 3.1: _CLOSE, **zoom_places, 5.9: aiming})
    right_turn = _keyframes({0.9: np.array([-0.15, 0.0]), 1.9: np.array([0.4, 0.3]), 2.6: np.array([0.4, 0.3])})
    back = _keyframes({2.6: np.zeros(2), 3.1: np.array([-0.55, -0.3])})

    def right_palm(stamp: float) -> Array:
        roll, twist = right_turn(stamp) + back(stamp)
        return rigid(turned(roll, 0.15, twist), right_place(stamp))

    grab = {0.3: flat, 0.6: fist, 2.1: fist, 2.4: flat}
    choose = {5.4: flat, 5.8: point, 6.7: point, 7.0: pinch, 7.4: pinch, 7.7: flat}
    right = actor._replace(palm=right_palm, angles=_keyframes(grab | zoom_angles | choose))
    left_place = _keyframes({2.6: _WIDE, 3.1: _CLOSE, **zoom_places})
    left = actor._replace(palm=lambda stamp: rigid(_UPRIGHT, left_place(stamp)), angles=_keyframes(zoom_angles))

    def moment(stamp: float) -> Moment:
        one, other = right.arm(stamp), left.arm(stamp, "left")
        return Moment(one.parts + other.parts, one.hands + other.hands)

    return solo(right, SECONDS)._replace(moment=moment)


def _keyframes(values: dict[float, Array]) -> Motion:
    """Eased from each to the next, and at rest outside."""
    times = list(values)

    def at(stamp: float) -> Array:
        value = values[times[0]]
        for start, end in pairwise(times):
            value = value + ease((stamp - start) / (end - start)) * (values[end] - values[start])
        return value

    return at


def helix_bundle(atoms: int) -> str:
    """A PDB file of made-up glycine helices side by side, with about this many atoms."""
    helices = max(round((atoms / 45) ** (2 / 3)), 1)
    residues = max(atoms // (4 * helices), 1)
    lines: list[str] = []
    # Each backbone atom's radius, turn and rise within a residue of an alpha helix, in ångströms and degrees.
    sites = {"N": (1.56, -27.0, -0.92), "CA": (2.28, 0.0, 0.0), "C": (1.68, 26.5, 1.07), "O": (1.9, 20.5, 2.26)}
    for helix in range(helices):
        axis = euler_zyx(2.4 * helix, 0.0, 0.0)[:, 0] * 5.5 * helix**0.5  # as a sunflower's seeds lie
        for residue in range(residues):
            for name, (radius, turn, rise) in sites.items():
                turned_by = euler_zyx(np.radians(100 * residue + turn), 0.0, 0.0)
                x, z, y = axis + turned_by @ (radius, 0, 1.5 * residue + rise)
                number, chain = helix // 26 * (residues + 1) + residue + 1, chr(65 + helix % 26)
                lines.append(
                    f"ATOM  {len(lines) % 99999 + 1:5}  {name:3} GLY {chain}{number:4}    {x:8.3f}{-y:8.3f}{z:8.3f}"
                    f"  1.00  0.00           {name[0]}"
                )
    return "\n".join([*lines, "END", ""])
