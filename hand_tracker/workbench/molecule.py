"""A structure from a PDB or mmCIF file."""

import gzip
import zlib
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial import KDTree

from hand_tracker._util.arrays import Array
from hand_tracker.errors import HandTrackerError

MOST_BYTES = 50_000_000  # Of a file's text, once unzipped.
MOST_ATOMS = 200_000

_BOND_SLACK_ANGSTROMS = 0.4  # Two atoms are bonded if they are nearer than their covalent radii plus this.
_LONGEST_BOND_ANGSTROMS = 2.3  # The radius of the search for bonded atoms.
_LONGEST_BACKBONE_STEP_ANGSTROMS = 8.0  # From one residue to the next. A longer step is a break in the chain.
_BACKBONE_ATOMS = (("CA", "C"), ("P", "P"))  # Name and element: alpha carbons, and phosphorus.
_ELEMENT_COLORS = {
    "C": (0.6, 0.6, 0.6),
    "H": (0.95, 0.95, 0.95),
    "N": (0.25, 0.4, 1.0),
    "O": (1.0, 0.25, 0.2),
    "P": (1.0, 0.55, 0.1),
    "S": (0.95, 0.85, 0.2),
}
_OTHER_COLOR = (0.9, 0.4, 0.8)


class Molecule(NamedTuple):
    """The first model of a structure file, without water or alternative conformations."""

    name: str
    positions: Array
    """(n, 3) ångströms, about their mean."""
    colors: Array
    """(n, 3), 0 to 1, by element."""
    labels: list[str]
    bonds: Array
    """(k, 2) indices of the atoms that are near enough to be bonded."""
    backbone: Array
    """(m, 2): the alpha carbons, or phosphorus atoms, of neighbouring residues."""


def read_molecule(path: Path) -> Molecule:
    """Reads a PDB or mmCIF file, which may be gzipped. The format is told from the contents."""
    model = _read_model(path)
    sites = list(model.all())
    positions = np.array([site.atom.pos.tolist() for site in sites])
    if not np.isfinite(positions).all():
        raise HandTrackerError(f"{path} has an atom without a position: correct or remove it")
    colors = [_ELEMENT_COLORS.get(site.atom.element.name, _OTHER_COLOR) for site in sites]
    labels = [f"{site.chain.name} {site.residue.name} {site.residue.seqid} {site.atom.name}".strip() for site in sites]
    return Molecule(
        name=path.name.partition(".")[0],
        positions=positions - positions.mean(axis=0),
        colors=np.array(colors),
        labels=labels,
        bonds=_bonds(sites, positions),
        backbone=_backbone(sites, positions),
    )


def _bonds(sites: list[Any], positions: Array) -> Array:
    """Returns the index pairs (k, 2) of bonded atoms, for gemmi's atom sites and their positions (n, 3)."""
    radii = np.array([site.atom.element.covalent_r for site in sites])
    pairs = KDTree(positions).query_pairs(_LONGEST_BOND_ANGSTROMS, output_type="ndarray")
    longest = radii[pairs].sum(axis=1) + _BOND_SLACK_ANGSTROMS
    bonds: Array = pairs[_lengths(positions, pairs) < longest]
    return bonds


def _backbone(sites: list[Any], positions: Array) -> Array:
    """Returns the index pairs (m, 2) of the backbone atoms that follow each other in a chain."""
    trace = [i for i, site in enumerate(sites) if (site.atom.name, site.atom.element.name) in _BACKBONE_ATOMS]
    in_one_chain = [(a, b) for a, b in pairwise(trace) if sites[a].chain.name == sites[b].chain.name]
    steps = np.array(in_one_chain, int).reshape(-1, 2)
    backbone: Array = steps[_lengths(positions, steps) < _LONGEST_BACKBONE_STEP_ANGSTROMS]
    return backbone


def _lengths(positions: Array, pairs: Array) -> Array:
    lengths: Array = np.linalg.norm(positions[pairs[:, 0]] - positions[pairs[:, 1]], axis=1)
    return lengths


def _read_structure(path: Path) -> Any:
    """Returns the file's contents as a `gemmi.Structure`."""
    try:
        import gemmi
    except ModuleNotFoundError as error:
        raise HandTrackerError("the workbench needs gemmi: install this package's workbench extra") from error
    try:
        opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as file:
            text = file.read(MOST_BYTES + 1)
        if len(text) <= MOST_BYTES:
            return gemmi.read_structure_string(text, format=gemmi.CoorFormat.Detect)
    except (gzip.BadGzipFile, zlib.error, EOFError, IndexError, RuntimeError, ValueError) as error:
        raise HandTrackerError(f"{path} is not a structure ({error}): give a PDB or mmCIF file") from error
    except OSError as error:
        raise HandTrackerError(f"cannot read {path} ({error.strerror}): give a PDB or mmCIF file") from error
    raise HandTrackerError(f"{path} is over {MOST_BYTES // 10**6} MB: give a part of the structure")


def _read_model(path: Path) -> Any:
    """Returns the file's first `gemmi.Model`, without water or alternative conformations."""
    structure = _read_structure(path)
    structure.remove_waters()
    structure.remove_alternative_conformations()
    count = structure[0].count_atom_sites() if len(structure) else 0
    if not count:
        raise HandTrackerError(f"{path} is not a structure (it has no atoms): give a PDB or mmCIF file")
    if count > MOST_ATOMS:
        raise HandTrackerError(f"{path} has {count} atoms, and the limit is {MOST_ATOMS}: give a part of it")
    return structure[0]
