import pytest

from hand_tracker.synthesis.workbench import helix_bundle


@pytest.fixture
def pdb(tmp_path):
    (tmp_path / "helix.pdb").write_text(helix_bundle(48))
    return tmp_path / "helix.pdb"
