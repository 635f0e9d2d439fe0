"""Trains the verifier, once the detection forest is trained."""

from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits as log_loss

from hand_tracker._util.arrays import Array
from hand_tracker.models.archive import save_archive
from hand_tracker.segmentation.verifier import FILE_NAME, KIND, OUTPUTS, SIDE, UNIT
from hand_tracker.training.glimpses import render_glimpses
from hand_tracker.training.torch_tools import Residual, convolution, dense, export, inputs, optimize
from hand_tracker.training.workers import in_processes

_SCENES = 45_000  # At scale 1.
_FEWEST_SCENES = 100  # At any scale.
_RANDOM_STREAM = 6  # Keeps its random numbers apart from the other trainers'.
_EPOCHS = 5.5
_MICRO_BATCH = 128  # Glimpses that go through the network at once.

# The network's outputs.
_OFFSET = slice(3)
_LOG_ODDS = 3

_OFFSET_WEIGHT = 0.6  # In the loss, where the log odds have a weight of 1.
_SQUARED_ERROR_FLOOR = 1e-3  # In `UNIT`s squared. It keeps the gradient of a distance finite at zero.


def train_verifier(folder: Path, scale: float, seed: int) -> None:
    """Reads the detector from `folder`, trains the network on what that finds, and writes the network there."""
    count = max(round(scale * _SCENES), _FEWEST_SCENES)
    rng = np.random.default_rng((seed, _RANDOM_STREAM))
    images, offsets = _render(folder, count, seed)
    torch.manual_seed(seed)
    network = _layers()

    def loss(rows: Array) -> torch.Tensor:
        flipped_images, flipped_offsets = _randomly_flipped(images[rows], offsets[rows], rng)
        return _loss(network, flipped_images, flipped_offsets)

    optimize(network, loss, len(images), _EPOCHS, _MICRO_BATCH, rng)
    provenance = {"seed": seed, "scale": scale, "renders": count, "glimpses": len(images), "epochs": _EPOCHS}
    save_archive(folder / FILE_NAME, KIND, export(network, SIDE), provenance)


def _render(folder: Path, count: int, seed: int) -> tuple[Array, Array]:
    """Runs `render_glimpses` on all cores."""
    batches = in_processes(partial(render_glimpses, folder), count, (seed, _RANDOM_STREAM, 0))
    image_batches, offset_batches = zip(*batches, strict=True)
    return np.concatenate(image_batches), np.concatenate(offset_batches)


def _layers() -> nn.Sequential:
    return nn.Sequential(
        convolution(2, 16, 4, 4),
        convolution(16, 32, stride=2),
        Residual(convolution(32, 32)),
        convolution(32, 64, stride=2),
        Residual(convolution(64, 64)),
        convolution(64, 64, stride=2),
        nn.Flatten(),
        dense(64 * 2 * 2, 96),  # The strides leave 2 by 2 of the glimpse's 64 by 64 pixels.
        nn.Linear(96, OUTPUTS),
    )


def _loss(network: nn.Module, images: Array, offsets: Array) -> torch.Tensor:
    """Returns the loss on glimpses whose true `offsets` (n, 3) are in metres, and NaN where there is no hand."""
    outputs = network(inputs(images)).float()
    targets = torch.from_numpy(offsets) / UNIT
    is_hand = targets[:, 0].isfinite()
    residuals = outputs[is_hand, _OFFSET] - targets[is_hand]
    errors = (residuals.square().sum(dim=1) + _SQUARED_ERROR_FLOOR).sqrt()
    hand_loss = log_loss(outputs[:, _LOG_ODDS], is_hand.float())
    return hand_loss + _OFFSET_WEIGHT * errors.sum() / len(images)


def _randomly_flipped(images: Array, offsets: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Applies one of a square's eight symmetries to all the images and their offsets."""
    if rng.random() < 0.5:
        images = images.transpose(0, 2, 1)
        offsets = offsets[:, [1, 0, 2]]
    x_sign, y_sign = rng.choice((-1, 1), 2)
    return images[:, ::y_sign, ::x_sign], offsets * np.array([x_sign, y_sign, 1], np.float32)
