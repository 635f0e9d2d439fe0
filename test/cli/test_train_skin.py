import numpy as np
import pytest
from recordings.samples import snapshot

from hand_tracker.models.archive import load_archive
from hand_tracker.recordings.images import write_image
from hand_tracker.segmentation.skin import load_skin_model

GLOVE, WALL = (40, 90, 220), (200, 150, 120)
TRAIN = ("train-skin", "images", "masks", "--out")


@pytest.fixture(autouse=True)
def photographs(tmp_path, monkeypatch):
    """A blue glove before a skin-coloured wall, with one mask of 0 and 255 and one of 0 and 1."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "images").mkdir()
    (tmp_path / "masks").mkdir()
    mask = np.zeros((20, 30), np.uint8)
    mask[:, :10] = 1
    for name, white in (("a", 255), ("b", 1)):
        rgb = np.where(mask[..., None], GLOVE, WALL) + np.random.default_rng(white).integers(-9, 10, (20, 30, 3))
        write_image(tmp_path / f"images/{name}.bmp", rgb[..., ::-1].astype(np.uint8))
        write_image(tmp_path / f"masks/{name}.png", mask * white)


def test_learns_the_masked_colour(succeed, tmp_path):
    assert "400 skin pixels and 800 others from 2 images" in succeed(*TRAIN, "glove.npz")
    probability = load_skin_model("glove.npz").probability(np.array([GLOVE, WALL, (0, 255, 0)], np.uint8))
    np.testing.assert_allclose(probability, [1, 0, 0], atol=0.01)
    assert load_archive(tmp_path / "glove.npz", "skin").provenance["images"] == 2


@pytest.mark.parametrize(
    ("mask", "message"),
    [(np.zeros((20, 30), np.uint8), "all black or all white"), (np.eye(5, dtype=np.uint8), "differ in size")],
)
def test_unusable_masks_leave_the_old_model(fail, tmp_path, mask, message):
    for name in "ab":
        write_image(tmp_path / f"masks/{name}.png", mask)
    (tmp_path / "glove.npz").write_text("old")
    before = snapshot(tmp_path)
    assert message in fail(*TRAIN, "glove.npz")
    assert snapshot(tmp_path) == before


def test_missing_files_are_named(fail, tmp_path):
    (tmp_path / "masks/b.png").unlink()
    assert "images/b.bmp has no mask: add masks/b.png" in fail(*TRAIN, "glove.npz")
    assert "no images in pictures" in fail("train-skin", "pictures", "masks", "--out", "glove.npz")


def test_does_not_write_over_its_input(fail):
    assert "is part of the input" in fail(*TRAIN, "masks/a.png")
