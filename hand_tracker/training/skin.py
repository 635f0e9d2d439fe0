"""Learns the skin classifier's two histograms from photographs and masks."""

from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter

from hand_tracker._util.arrays import Array
from hand_tracker.errors import HandTrackerError
from hand_tracker.models.archive import save_archive
from hand_tracker.recordings.images import list_images, read_image, read_rgb
from hand_tracker.segmentation.skin import BINS, CLASSES, HISTOGRAM_SHAPE, KIND, color_bins

SMOOTHING_BINS = 0.7
"""A few photographs leave gaps between the bins that they fill; this much blur closes them."""


def pair_with_masks(images: Path, masks: Path) -> list[tuple[Path, Path]]:
    """Pairs each image in one folder with the mask of the same name (but any suffix) in the other."""
    image_paths = list_images(images)
    mask_paths = {path.stem: path for path in list_images(masks)}
    if not image_paths:
        raise HandTrackerError(f"there are no images in {images}: give a folder of PNG or JPEG files")
    for path in image_paths:
        if path.stem not in mask_paths:
            raise HandTrackerError(f"{path} has no mask: add {masks / path.stem}.png, white where there is skin")
    return [(path, mask_paths[path.stem]) for path in image_paths]


def train_skin_model(pairs: Iterable[tuple[Path, Path]], out: Path) -> dict[str, int]:
    """Writes the model to `out`, and returns how many images and pixels it learned from."""
    counts = np.zeros((len(CLASSES), BINS**3), np.int64)
    skin_counts, nonskin_counts = counts  # Views of its rows.
    image_count = 0
    for image_path, mask_path in pairs:
        bins = color_bins(read_rgb(image_path))
        is_skin = _read_mask(mask_path)
        if is_skin.shape != bins.shape:
            raise HandTrackerError(f"{mask_path} and {image_path} differ in size: give a mask of the image's size")
        skin_counts += np.bincount(bins[is_skin], minlength=BINS**3)
        nonskin_counts += np.bincount(bins[~is_skin], minlength=BINS**3)
        image_count += 1
    if not skin_counts.any() or not nonskin_counts.any():
        raise HandTrackerError("the masks are all black or all white: paint skin white and everything else black")
    histograms = {
        name: gaussian_filter(row.reshape(HISTOGRAM_SHAPE).astype(np.float32), SMOOTHING_BINS)
        for name, row in zip(CLASSES, counts, strict=True)
    }
    seen = {"images": image_count, "skin_pixels": int(skin_counts.sum()), "nonskin_pixels": int(nonskin_counts.sum())}
    save_archive(out, KIND, histograms, {**seen, "smoothing_bins": SMOOTHING_BINS})
    return seen


def _read_mask(path: Path) -> Array:
    """Skin is the brighter half of the mask's range, which suits masks of 0 and 1 as well as JPEG ones."""
    mask = read_image(path, cv2.IMREAD_GRAYSCALE | cv2.IMREAD_ANYDEPTH)
    is_skin: Array = mask > mask.max() / 2
    return is_skin
