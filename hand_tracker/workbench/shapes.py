"""What is to be seen of the workbench, for RViz and for the stereo view alike."""

from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.joints import BONES
from hand_tracker.workbench.bench import Bench
from hand_tracker.workbench.menu import BALL_RADIUS, ITEMS

_SIZES = {"spheres": (3.2, 0.0), "sticks": (0.8, 0.3), "backbone": (1.4, 0.9)}  # ångströms: balls, and lines
_IDLE, _CHOSEN = np.array([0.3, 0.45, 0.7]), np.array([0.3, 1.0, 0.4])
_SKIN = np.array([1.0, 0.8, 0.6])
_ABOVE = np.array([0.0, -0.045, 0.0])


class Shapes(NamedTuple):
    """Balls of one size, or lines of one width from each even point to the next."""

    name: str
    points: Array
    """(n, 3), in the frame `pose`."""
    colors: Array
    size: float
    pose: Array
    lines: bool = False


class Label(NamedTuple):
    """Text at a place in the camera's frame."""

    name: str
    text: str
    place: Array


def molecule_shapes(bench: Bench) -> list[Shapes]:
    """The atoms, and the bonds. A molecule that has no backbone is shown as sticks in that style."""
    molecule, (ball, line) = bench.molecule, _SIZES[bench.style]
    points, colors = bench.scale * molecule.positions, molecule.colors
    atoms: Array | slice = slice(None)
    ends = molecule.bonds.ravel() if line else np.empty(0, int)
    if bench.style == "backbone" and len(molecule.backbone):
        atoms, ends = np.unique(molecule.backbone), molecule.backbone.ravel()
        colors = 0.55 + 0.45 * np.cos(np.linspace(0, 4.2, len(points))[:, None] - (4.2, 2.1, 0.0))  # blue to red
    return [
        Shapes("atoms", points[atoms], colors[atoms], ball * bench.scale, bench.pose),
        Shapes("bonds", points[ends], colors[ends], line * bench.scale, bench.pose, lines=True),
    ]


def control_shapes(bench: Bench) -> list[Shapes]:
    """The menu, and a mark on the picked atom."""
    colors = np.array([_CHOSEN if item in bench.pointed_at else _IDLE for item in ITEMS])
    picked = bench.atom_places(np.array([] if bench.picked is None else [bench.picked], int))
    mark = max(1.3 * _SIZES[bench.style][0] * bench.scale, 0.012)
    return [
        Shapes("menu", bench.menu_places, colors, 2 * BALL_RADIUS, np.eye(4)),
        Shapes("picked", picked, np.tile(_CHOSEN, (len(picked), 1)), mark, np.eye(4)),
    ]


def hand_shapes(joints: Array) -> Shapes:
    """A skeleton (21, 3). In RViz, the tracker's own markers show it."""
    ends = joints[np.ravel(BONES)]
    return Shapes("hand", ends, np.tile(_SKIN, (len(ends), 1)), 0.008, np.eye(4), lines=True)


def labels(bench: Bench) -> list[Label]:
    """The menu's, and a caption that names the molecule, the style and the picked atom."""
    molecule = bench.molecule
    caption = [molecule.name, bench.style, *([] if bench.picked is None else [molecule.labels[bench.picked]])]
    return [
        *(Label(item, item, place + _ABOVE) for item, place in zip(ITEMS, bench.menu_places, strict=True)),
        Label("caption", ", ".join(caption), bench.home - 5 * _ABOVE),
    ]
