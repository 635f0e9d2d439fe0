"""What is to be seen of the workbench, for RViz and for the stereo view alike."""

from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.joints import BONES
from hand_tracker.workbench.bench import Bench
from hand_tracker.workbench.menu import BALL_RADIUS_METRES, ITEMS

_ATOM_DIAMETER_ANGSTROMS = {"spheres": 3.2, "sticks": 0.8, "backbone": 1.4}
_BOND_WIDTH_ANGSTROMS = {"spheres": 0.0, "sticks": 0.3, "backbone": 0.9}  # A width of 0 hides the bonds.
_MARK_TO_ATOM_RATIO = 1.3  # The diameter of the mark on the picked atom, over that of the atom.
_MIN_MARK_DIAMETER_METRES = 0.012
_BONE_WIDTH_METRES = 0.008
_LABEL_OFFSET_METRES = np.array([0.0, -0.045, 0.0])  # A label is above its menu item: the camera's y points down.
_CAPTION_OFFSET_METRES = -5 * _LABEL_OFFSET_METRES  # The caption is below the molecule's home.

_IDLE_COLOR = np.array([0.3, 0.45, 0.7])
_CHOSEN_COLOR = np.array([0.3, 1.0, 0.4])
_SKIN_COLOR = np.array([1.0, 0.8, 0.6])


class Shapes(NamedTuple):
    """Balls of one size, or lines of one width from each even point to the next."""

    name: str
    points: Array
    """(n, 3), in the frame `pose`."""
    colors: Array
    """(n, 3) RGB, 0 to 1."""
    size: float
    """The balls' diameter or the lines' width, in metres."""
    pose: Array
    lines: bool = False


class Label(NamedTuple):
    """Text at a place in the camera's frame."""

    name: str
    text: str
    place: Array


def molecule_shapes(bench: Bench) -> list[Shapes]:
    """Returns the atoms and the bonds. In the backbone style, a molecule that has no backbone is shown as sticks."""
    molecule = bench.molecule
    points = bench.scale * molecule.positions
    atom_diameter = _ATOM_DIAMETER_ANGSTROMS[bench.style] * bench.scale
    bond_width = _BOND_WIDTH_ANGSTROMS[bench.style] * bench.scale
    atoms: Array | slice
    if bench.style == "backbone" and len(molecule.backbone):
        atoms = np.unique(molecule.backbone)
        bond_ends = molecule.backbone.ravel()
        colors = _rainbow(len(points))
    else:
        atoms = slice(None)
        bond_ends = molecule.bonds.ravel() if bond_width > 0 else np.empty(0, int)
        colors = molecule.colors
    return [
        Shapes("atoms", points[atoms], colors[atoms], atom_diameter, bench.pose),
        Shapes("bonds", points[bond_ends], colors[bond_ends], bond_width, bench.pose, lines=True),
    ]


def _rainbow(count: int) -> Array:
    """Returns RGB colours (count, 3) that run from blue through green to red. Each channel is a shifted cosine."""
    red_peak = 4.2  # Radians.
    green_peak = 2.1
    blue_peak = 0.0
    phases = np.linspace(blue_peak, red_peak, count)
    colors: Array = 0.55 + 0.45 * np.cos(phases[:, None] - (red_peak, green_peak, blue_peak))
    return colors


def control_shapes(bench: Bench) -> list[Shapes]:
    """Returns the menu's balls, and a mark on the picked atom."""
    menu_colors = np.array([_CHOSEN_COLOR if item in bench.pointed_at else _IDLE_COLOR for item in ITEMS])
    picked_atoms = [] if bench.picked is None else [bench.picked]
    mark_places = bench.atom_places(np.array(picked_atoms, int))
    mark_colors = np.tile(_CHOSEN_COLOR, (len(mark_places), 1))
    mark_angstroms = _MARK_TO_ATOM_RATIO * _ATOM_DIAMETER_ANGSTROMS[bench.style]
    mark_diameter = max(mark_angstroms * bench.scale, _MIN_MARK_DIAMETER_METRES)
    return [
        Shapes("menu", bench.menu_places, menu_colors, 2 * BALL_RADIUS_METRES, np.eye(4)),
        Shapes("picked", mark_places, mark_colors, mark_diameter, np.eye(4)),
    ]


def hand_shapes(joints: Array) -> Shapes:
    """Returns the bones between joints (21, 3), for the stereo view. In RViz, the tracker's own markers show them."""
    ends = joints[np.ravel(BONES)]
    colors = np.tile(_SKIN_COLOR, (len(ends), 1))
    return Shapes("hand", ends, colors, _BONE_WIDTH_METRES, np.eye(4), lines=True)


def labels(bench: Bench) -> list[Label]:
    """Returns the menu's labels, and a caption that names the molecule, the style and the picked atom."""
    places = bench.menu_places + _LABEL_OFFSET_METRES
    menu_labels = [Label(item, item, place) for item, place in zip(ITEMS, places, strict=True)]
    caption = f"{bench.molecule.name}, {bench.style}"
    if bench.picked is not None:
        caption += f", {bench.molecule.labels[bench.picked]}"
    return [*menu_labels, Label("caption", caption, bench.home + _CAPTION_OFFSET_METRES)]
