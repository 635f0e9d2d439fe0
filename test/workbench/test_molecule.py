import gzip

import gemmi
import numpy as np
import pytest

from hand_tracker import HandTrackerError
from hand_tracker.workbench.molecule import read_molecule


def test_a_chain_has_a_peptide_s_bonds_and_backbone(pdb):
    molecule = read_molecule(pdb)
    assert (molecule.name, len(molecule.positions), molecule.labels[5]) == ("helix", 48, "A GLY 2 CA")
    assert (len(molecule.bonds), len(molecule.backbone)) == (47, 11)
    np.testing.assert_allclose(molecule.positions.mean(axis=0), 0, atol=1e-9)


def as_mmcif(text):
    return gemmi.read_pdb_string(text).make_mmcif_document().as_string()


WATER = "HETATM 9999  O   HOH A 900      50.000  50.000  50.000  1.00  0.00           O\nEND"


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.cif", lambda text: as_mmcif(text).encode()),
        ("a.txt", lambda text: as_mmcif(text).encode("utf-8-sig")),
        ("a.pdb.gz", lambda text: gzip.compress(text.encode())),
        ("A.PDB", lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")),
        ("b.pdb", lambda text: text.replace("\n", "\r").encode()),
        ("a.ent", lambda text: text.replace("END", WATER).encode()),
    ],
)
def test_every_way_of_saving_gives_the_same_atoms(pdb, name, saved):
    pdb.with_name(name).write_bytes(saved(pdb.read_text()))
    np.testing.assert_allclose(read_molecule(pdb.with_name(name)).positions, read_molecule(pdb).positions, atol=1e-6)


@pytest.mark.parametrize("contents", [b"", b"Dear all,\n", b"data_x\n_a.b 1\n", b"\x89PNG\r\n\x1a\n\0\xff", b"{}"])
@pytest.mark.parametrize("name", ["a.pdb", "a.cif.gz"])
def test_a_file_that_is_no_structure_is_refused(tmp_path, name, contents):
    (tmp_path / name).write_bytes(contents)
    with pytest.raises(HandTrackerError, match=r"is not a structure .*give a PDB or mmCIF file"):
        read_molecule(tmp_path / name)


def test_a_missing_or_huge_file_is_refused(pdb, monkeypatch):
    with pytest.raises(HandTrackerError, match="cannot read"):
        read_molecule(pdb.with_name("none.pdb"))
    monkeypatch.setattr("hand_tracker.workbench.molecule.MOST_ATOMS", 40)
    with pytest.raises(HandTrackerError, match="48 atoms, and the limit is 40"):
        read_molecule(pdb)
    pdb.with_suffix(".gz").write_bytes(gzip.compress(b" " * 50_000_001, 1))
    with pytest.raises(HandTrackerError, match=r"over 50 MB: give a part of the structure$"):
        read_molecule(pdb.with_suffix(".gz"))
