import csv
from itertools import product

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from hand_tracker import HandTrackerError
from hand_tracker.models.archive import SHIPPED, save_archive
from hand_tracker.segmentation.skin import SkinModel, load_skin_model


def mixture_density(name, colors):
    """Jones and Rehg's mixture, evaluated directly."""
    rows = csv.reader((SHIPPED / "jones_rehg_gmm.csv").read_text().splitlines())
    figures = np.array([row[1:] for row in rows if row[0] == name], float)
    assert len(figures) == 16
    return sum(row[6] * multivariate_normal(row[:3], row[3:6]).pdf(colors) for row in figures) / figures[:, 6].sum()


def test_the_table_is_bayes_rule_on_the_published_mixtures():
    corners = np.random.default_rng(0).normal((170, 125, 105), 25, (200, 3)).clip(16, 232) // 8 * 8
    colors = corners[:, None] + list(product(range(8), repeat=3))
    skin, nonskin = (mixture_density(name, colors).sum(axis=1) for name in ("skin", "nonskin"))
    common = skin + nonskin > 1e-6
    expected = (skin / (skin + nonskin))[common]
    assert expected.min() < 0.1 < 0.9 < expected.max()
    np.testing.assert_allclose(load_skin_model("").probability(corners[common].astype(np.uint8)), expected, atol=0.01)


def test_skin_tones_are_favoured_and_greys_and_pure_colours_are_not():
    model = load_skin_model("")
    assert (model.probability(np.array([[235, 190, 160], [200, 150, 120], [120, 75, 55]], np.uint8)) > 0.7).all()
    assert (model.probability(np.array([*product((0, 255), repeat=3), (128, 128, 128)], np.uint8)) < 0.1).all()


@pytest.mark.parametrize("shape", [(), (0,), (5,), (4, 6)])
def test_any_shape_of_pixels(shape):
    probability = load_skin_model("").probability(np.full((*shape, 3), 255, np.uint8)[..., ::-1])
    assert (probability.shape, probability.dtype) == (shape, np.float32)


def test_class_sizes_do_not_matter_and_unseen_colours_are_not_skin():
    skin, nonskin = np.zeros((2, 32, 32, 32))
    skin[1, 2, 3] = 5
    nonskin[1, 2, 3], nonskin[0, 0, 0] = 1000, 3000
    colors = np.array([[8, 23, 24], [0, 0, 0], [24, 23, 8]], np.uint8)
    np.testing.assert_allclose(SkinModel.from_histograms(skin, nonskin).probability(colors), [0.8, 0, 0], atol=1e-6)


@pytest.mark.parametrize(("value", "size"), [(0.0, 32), (-1.0, 32), (np.nan, 32), (1.0, 16)])
def test_a_damaged_model_is_refused(tmp_path, value, size):
    histogram = np.full((size,) * 3, value, np.float32)
    save_archive(tmp_path / "skin.npz", "skin", {"skin": histogram, "nonskin": histogram}, {})
    with pytest.raises(HandTrackerError, match=r"skin\.npz is damaged"):
        load_skin_model(str(tmp_path / "skin.npz"))
