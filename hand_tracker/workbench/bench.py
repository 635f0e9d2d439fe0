"""What hands do to a molecule."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import apply, rigid
from hand_tracker.workbench.menu import OFFSETS, Pointer
from hand_tracker.workbench.molecule import Molecule

STYLES = ("spheres", "sticks", "backbone")

_FITTED_RADIUS_METRES = 0.12  # From the middle to the farthest atom, before any zoom.
_MIN_RADIUS_ANGSTROMS = 3.0  # A smaller molecule is scaled as if it had this radius.
_MIN_ZOOM = 0.2
_MAX_ZOOM = 20.0
_MIN_HAND_SPAN_METRES = 0.05  # For zooming, two palms count as at least this far apart.
_PICK_REACH_METRES = 0.03  # A pinch picks the nearest atom within this distance.
_MAX_TURN_COSINE = math.cos(math.radians(45))  # A larger turn in one frame is the tracker's mistake.


class Bench:
    """Holds the shown molecule and its pose in the camera's frame.

    One grabbing hand moves and turns the molecule, two zoom it, and a pinch picks an atom.
    """

    pose: Array
    zoom: float
    picked: int | None

    def __init__(self, molecules: Sequence[Molecule], distance: float = 0.7) -> None:
        self.home = np.array([0.0, 0.0, distance])
        self.menu_places = self.home + OFFSETS
        self.style = STYLES[0]
        self._molecules = molecules
        self._palms: Mapping[int, Array] = {}
        self._grabbing: set[int] = set()
        self._pointers: dict[int, Pointer] = {}
        self._show(0)

    @property
    def scale(self) -> float:
        """Metres for each ångström."""
        return self.zoom * self._fitting_scale

    @property
    def pointed_at(self) -> set[str | None]:
        """The menu items that a pinch would choose."""
        return {pointer.item for pointer in self._pointers.values()}

    def atom_places(self, atoms: Array | slice | int = slice(None)) -> Array:
        """Returns the positions of these atoms in the camera's frame, in metres."""
        return apply(self.pose, self.scale * self.molecule.positions[atoms])

    def move_hands(self, palms: Mapping[int, Array]) -> None:
        """Takes every hand's palm-to-camera transform (4, 4), by id, and lets the grabbing hands move the molecule."""
        previous = self._palms
        self._palms = palms
        self._pointers = {hand: pointer for hand, pointer in self._pointers.items() if hand in palms}
        holding = [hand for hand in self._grabbing if hand in previous and hand in palms]
        if len(holding) == 1:
            hand = holding[0]
            self._follow_palm(previous[hand], palms[hand])
        elif len(holding) == 2:
            first, second = holding
            span_before = _span(previous[first], previous[second])
            span_now = _span(palms[first], palms[second])
            zoom = self.zoom * span_now / span_before
            self.zoom = min(max(zoom, _MIN_ZOOM), _MAX_ZOOM)

    def point(self, hand: int, origin: Array, direction: Array, pointing: bool, stamp: float) -> None:
        """Takes the ray along one hand's index finger. `pointing` says whether that finger is straight."""
        self._pointers.setdefault(hand, Pointer(self.menu_places)).update(origin, direction, pointing, stamp)

    def grab(self, hand: int, started: bool) -> None:
        """Notes that a hand has closed, if `started`, or else that it has let go."""
        if started:
            self._grabbing.add(hand)
        else:
            self._grabbing.discard(hand)

    def pinch(self, hand: int, position: Array) -> None:
        """Chooses the item that the hand was pointing at, or else picks the atom at `position`, or none."""
        pointer = self._pointers.pop(hand, None)
        item = pointer.item if pointer else None
        if item == "style":
            self.style = STYLES[(STYLES.index(self.style) + 1) % len(STYLES)]
        elif item == "next":
            self._show(self._number + 1)
        elif item == "reset":
            self._show(self._number)
        else:
            distances = np.linalg.norm(self.atom_places() - position, axis=1)
            self.picked = int(distances.argmin()) if distances.min() < _PICK_REACH_METRES else None

    def _follow_palm(self, before: Array, after: Array) -> None:
        """Shifts the molecule as the palm has shifted, and turns it about its own middle as the palm has turned."""
        turn = after[:3, :3] @ before[:3, :3].T
        turn_cosine = (np.trace(turn) - 1) / 2
        if turn_cosine > _MAX_TURN_COSINE:
            rotation = turn @ self.pose[:3, :3]
            position = self.pose[:3, 3] + after[:3, 3] - before[:3, 3]
            self.pose = rigid(rotation, position)

    def _show(self, number: int) -> None:
        """Puts the molecule with this number at home, without turn or zoom."""
        self._number = number % len(self._molecules)
        self.molecule = self._molecules[self._number]
        self.pose = rigid(np.eye(3), self.home)
        self.zoom = 1.0
        self.picked = None
        radius_angstroms = float(np.linalg.norm(self.molecule.positions, axis=1).max())
        self._fitting_scale = _FITTED_RADIUS_METRES / max(radius_angstroms, _MIN_RADIUS_ANGSTROMS)


def _span(palm: Array, other_palm: Array) -> float:
    """Returns the metres between two palms, given as transforms (4, 4)."""
    return max(math.dist(palm[:3, 3], other_palm[:3, 3]), _MIN_HAND_SPAN_METRES)
