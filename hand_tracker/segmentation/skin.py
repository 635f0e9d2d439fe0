"""The skin cue: a Bayesian classifier on RGB histograms (Poudel et al., section 3.1, after Jones and Rehg)."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import ndtr

from hand_tracker._util.arrays import Array
from hand_tracker.models.archive import SHIPPED, load_archive

KIND = "skin"
CLASSES = ("skin", "nonskin")
BIN_WIDTH = 8
"""Levels of a colour channel, out of 256, that share a bin."""
BINS = 256 // BIN_WIDTH
"""Bins along each channel."""
HISTOGRAM_SHAPE = (BINS, BINS, BINS)
UNSEEN_MASS = 1e-8
"""Added to every non-skin bin, so that a colour that neither class has seen is not skin."""


@dataclass(frozen=True, eq=False)
class SkinModel:
    """P(skin | colour), with equal priors: above 0.5, a colour is likelier on skin than elsewhere."""

    posterior: Array
    """(32, 32, 32) float32, indexed by red, green and blue, each divided by `BIN_WIDTH`."""

    @classmethod
    def from_histograms(cls, skin: Array, nonskin: Array) -> "SkinModel":
        """Applies Bayes' rule to two (32, 32, 32) histograms, which need not be normalised."""
        skin_likelihood = skin / skin.sum()
        nonskin_likelihood = nonskin / nonskin.sum()
        posterior = skin_likelihood / (skin_likelihood + nonskin_likelihood + UNSEEN_MASS)
        return cls(posterior.astype(np.float32))

    def probability(self, rgb: Array) -> Array:
        """Returns the probability (...) float32 that each colour (..., 3) uint8 is skin."""
        probabilities: Array = self.posterior.take(color_bins(rgb))
        return probabilities


def color_bins(rgb: Array) -> Array:
    """Returns the index (...) of each colour (..., 3) uint8 in a flattened histogram."""
    red = (rgb[..., 0] // BIN_WIDTH).astype(np.uint16)
    green = (rgb[..., 1] // BIN_WIDTH).astype(np.uint16)
    blue = (rgb[..., 2] // BIN_WIDTH).astype(np.uint16)
    bins: Array = (red * BINS + green) * BINS + blue
    return bins


def load_skin_model(path: str) -> SkinModel:
    """Reads a file written by `hand-tracker train-skin`, or Jones and Rehg's figures if `path` is empty."""
    if not path:
        histograms = [_jones_rehg_histogram(name) for name in CLASSES]
        return SkinModel.from_histograms(*histograms)
    archive = load_archive(Path(path), KIND)
    histograms = [archive.array(name, np.float32, HISTOGRAM_SHAPE) for name in CLASSES]
    for histogram in histograms:
        archive.require(histogram.min() >= 0 and histogram.any(), "a histogram is empty or negative")
    return SkinModel.from_histograms(*histograms)


def _jones_rehg_histogram(name: str) -> Array:
    """Returns the mass (32, 32, 32) that one class's mixture of Gaussians puts in each bin."""
    rows = csv.reader((SHIPPED / "jones_rehg_gmm.csv").read_text().splitlines())
    gaussians = np.array([row[1:] for row in rows if row[0] == name], float)
    means = gaussians[:, :3, None]
    variances = gaussians[:, 3:6, None]
    weights = gaussians[:, 6]
    # Integrated, since some Gaussians are narrower than a bin. The end bins take the tails, as a camera clips them.
    inner_edges = np.arange(BIN_WIDTH, 256, BIN_WIDTH) - 0.5
    edges = np.array([-np.inf, *inner_edges, np.inf])
    cumulative = ndtr((edges - means) / np.sqrt(variances))
    masses = np.diff(cumulative)  # (Gaussians, channels, bins)
    red, green, blue = masses.transpose(1, 0, 2)
    histogram: Array = np.einsum("k,kr,kg,kb->rgb", weights, red, green, blue)
    return histogram
