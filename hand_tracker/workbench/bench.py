"""What hands do to a molecule."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import apply, rigid
from hand_tracker.workbench.menu import OFFSETS, Pointer
from hand_tracker.workbench.molecule import Molecule

STYLES = ("spheres", "sticks", "backbone")
RADIUS = 0.12
"""Metres from the middle to the farthest atom, before any zoom."""

_ZOOMS = (0.2, 20.0)
_PICK_REACH = 0.03
_LARGEST_TURN = math.cos(math.radians(45))  # more than this in one frame is the tracker's mistake


class Bench:
    """All in the camera's frame. One grabbing hand moves and turns the molecule, two zoom it, and a pinch picks."""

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
        """In metres."""
        return apply(self.pose, self.scale * self.molecule.positions[atoms])

    def move_hands(self, palms: Mapping[int, Array]) -> None:
        """Every hand's palm frame (4, 4), by id."""
        holding = [(self._palms[i], palms[i]) for i in self._grabbing if i in self._palms and i in palms]
        self._palms = palms
        self._pointers = {i: pointer for i, pointer in self._pointers.items() if i in palms}
        if len(holding) == 1:
            ((before, after),) = holding
            turn = after[:3, :3] @ before[:3, :3].T
            if (np.trace(turn) - 1) / 2 > _LARGEST_TURN:
                self.pose = rigid(turn @ self.pose[:3, :3], self.pose[:3, 3] + after[:3, 3] - before[:3, 3])
        elif len(holding) == 2:
            was, now = (max(math.dist(a[:3, 3], b[:3, 3]), 0.05) for a, b in zip(*holding, strict=True))
            self.zoom = min(max(self.zoom * now / was, _ZOOMS[0]), _ZOOMS[1])

    def point(self, hand: int, origin: Array, direction: Array, pointing: bool, stamp: float) -> None:
        """One hand's index finger, and whether it is straight."""
        self._pointers.setdefault(hand, Pointer(self.menu_places)).update(origin, direction, pointing, stamp)

    def grab(self, hand: int, started: bool) -> None:
        """A hand closes or lets go."""
        self._grabbing = self._grabbing | {hand} if started else self._grabbing - {hand}

    def pinch(self, hand: int, position: Array) -> None:
        """Chooses the item that the hand was pointing at, or else picks the atom at `position`, or none."""
        pointer = self._pointers.pop(hand, None)
        item = pointer and pointer.item
        if item == "style":
            self.style = STYLES[(STYLES.index(self.style) + 1) % len(STYLES)]
        elif item:
            self._show(self._number + (item == "next"))
        else:
            distances = np.linalg.norm(self.atom_places() - position, axis=1)
            self.picked = int(distances.argmin()) if distances.min() < _PICK_REACH else None

    def _show(self, number: int) -> None:
        self._number = number % len(self._molecules)
        self.molecule = self._molecules[self._number]
        self.pose, self.zoom = rigid(np.eye(3), self.home), 1.0
        self.picked = None
        self._fitting_scale = RADIUS / max(float(np.linalg.norm(self.molecule.positions, axis=1).max()), 3.0)
