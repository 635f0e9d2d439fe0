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
BINS = 256 // BIN_WIDTH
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
        """Bayes' rule on two (32, 32, 32) histograms, which need not be normalised."""
        skin, nonskin = skin / skin.sum(), nonskin / nonskin.sum()
        return cls((skin / (skin + nonskin + UNSEEN_MASS)).astype(np.float32))

    def probability(self, rgb: Array) -> Array:
        """(..., 3) uint8 to (...) float32."""
        probabilities: Array = self.posterior.take(color_bins(rgb))
        return probabilities


def color_bins(rgb: Array) -> Array:
    """(..., 3) uint8 to (...) indices into a flattened histogram."""
    red, green, blue = ((rgb[..., channel] // BIN_WIDTH).astype(np.uint16) for channel in range(3))
    bins: Array = (red * BINS + green) * BINS + blue
    return bins


def load_skin_model(path: str) -> SkinModel:
    """From a file written by `hand-tracker train-skin`, or from Jones and Rehg's figures if `path` is empty."""
    if not path:
        return SkinModel.from_histograms(*map(_jones_rehg_histogram, CLASSES))
    archive = load_archive(Path(path), KIND)
    histograms = [archive.array(name, np.float32, HISTOGRAM_SHAPE) for name in CLASSES]
    archive.require(all(h.min() >= 0 and h.any() for h in histograms), "a histogram is empty or negative")
    return SkinModel.from_histograms(*histograms)


def _jones_rehg_histogram(name: str) -> Array:
    """The mass that one class's mixture of Gaussians puts in each bin."""
    rows = csv.reader((SHIPPED / "jones_rehg_gmm.csv").read_text().splitlines())
    figures = np.array([row[1:] for row in rows if row[0] == name], float)
    means, variances, weights = figures[:, :3, None], figures[:, 3:6, None], figures[:, 6]
    # Integrated, since some Gaussians are narrower than a bin. The end bins take the tails, as a camera clips them.
    edges = np.array([-np.inf, *np.arange(BIN_WIDTH, 256, BIN_WIDTH) - 0.5, np.inf])
    red, green, blue = np.diff(ndtr((edges - means) / np.sqrt(variances))).transpose(1, 0, 2)
    histogram: Array = np.einsum("k,kr,kg,kb->rgb", weights, red, green, blue)
    return histogram
