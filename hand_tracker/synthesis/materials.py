"""What dark, shiny, clear or distant surfaces do to a depth image.

The functions change a clean image in place. It is float32 metres (height, width), with 0 where there is no surface.
"""

import cv2
import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.synthesis.sensor import smooth_noise


def punch_holes(rng: np.random.Generator, depth: Array, amount: float) -> None:
    """Removes blotches of readings, up to a share of about `amount`."""
    field = smooth_noise(rng, depth.shape, cell_pixels=rng.uniform(3, 30))
    depth[field > 2 - 4 * amount * rng.uniform(0.4, 1)] = 0


def warp(rng: np.random.Generator, depth: Array, deviation_m: float) -> None:
    """Moves readings along their rays by a smooth field, as light that scatters or bounces does to time of flight."""
    field = smooth_noise(rng, depth.shape, cell_pixels=rng.uniform(5, 25))
    depth += np.float32(deviation_m) * field * (depth > 0)


def degrade(rng: np.random.Generator, depth: Array) -> None:
    """Often turns an image into what sensors make of difficult things: warped, holed, in scraps, or mostly noise."""
    if rng.random() < 0.25:
        warp(rng, depth, deviation_m=0.002 * 8 ** rng.random())
    if rng.random() < 0.15:
        drop_steep_surfaces(rng, depth)
    kind = rng.random()
    if kind < 0.22:
        punch_holes(rng, depth, amount=0.55)
    elif kind < 0.32:
        _keep_only_scraps(rng, depth)
    if rng.random() < 0.1:
        _add_speckle(rng, depth)


def drop_steep_surfaces(rng: np.random.Generator, depth: Array) -> None:
    """Removes the readings of steep sides, from which nothing comes back. That leaves a face without its head."""
    rise_over_two_pixels = cv2.morphologyEx(
        depth, cv2.MORPH_GRADIENT, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    )
    depth[rise_over_two_pixels >= rng.uniform(0.007, 0.022)] = 0


def _keep_only_scraps(rng: np.random.Generator, depth: Array) -> None:
    """Removes all but a convex scrap near the middle of the image, and up to five more further out."""
    middle = np.array(depth.shape[::-1]) / 2
    scraps = np.zeros(depth.shape, np.uint8)
    outer_scraps = int(rng.integers(6))
    for deviation_pixels in [4] + [35] * outer_scraps:
        center = rng.normal(middle, deviation_pixels)
        corners = rng.normal(center, rng.uniform(7, 24, 2), (rng.integers(4, 12), 2))
        cv2.fillConvexPoly(scraps, cv2.convexHull(corners.astype(np.int32)), 1)
    depth[scraps == 0] = 0


def _add_speckle(rng: np.random.Generator, depth: Array) -> None:
    """Adds strong noise in grains of 1 to 3 pixels, and half of the time removes single readings too."""
    deviation_m = np.float32(0.003 * 6 ** rng.random())
    depth += deviation_m * smooth_noise(rng, depth.shape, cell_pixels=rng.uniform(1, 3)) * (depth > 0)
    if rng.random() < 0.5:
        depth[smooth_noise(rng, depth.shape, cell_pixels=1) > rng.uniform(0.2, 2)] = 0


def cut_at_border(rng: np.random.Generator, depth: Array, least: float, most: float) -> None:
    """Removes a share from `least` to `most` of an image, from one side, as if it ended there."""
    rotated_view = np.rot90(depth, int(rng.integers(4)))
    rows = round(len(rotated_view) * rng.uniform(least, most))
    rotated_view[:rows] = 0
