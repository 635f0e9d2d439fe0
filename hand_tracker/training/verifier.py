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

_SCENES, _EPOCHS, _PIECE = 45_000, 5.5, 128


def train_verifier(folder: Path, scale: float, seed: int) -> None:
    """Reads the detector from `folder`, and writes the network there."""
    count, rng = max(round(scale * _SCENES), 100), np.random.default_rng((seed, 6))
    batches = in_processes(partial(render_glimpses, folder), count, (seed, 6, 0))
    images, offsets = map(np.concatenate, zip(*batches, strict=True))
    torch.manual_seed(seed)
    network = nn.Sequential(
        convolution(2, 16, 4, 4),
        convolution(16, 32, stride=2),
        Residual(convolution(32, 32)),
        convolution(32, 64, stride=2),
        Residual(convolution(64, 64)),
        convolution(64, 64, stride=2),
        nn.Flatten(),
        dense(64 * 4, 96),
        nn.Linear(96, OUTPUTS),
    )

    def loss(rows: Array) -> torch.Tensor:
        seen, wanted = _shuffled_about(images[rows], offsets[rows], rng)
        outputs, targets = network(inputs(seen)).float(), torch.from_numpy(wanted) / UNIT
        is_hand = targets[:, 0].isfinite()
        misses = ((outputs[is_hand, :3] - targets[is_hand]).square().sum(dim=1) + 1e-3).sqrt()
        return log_loss(outputs[:, 3], is_hand.float()) + 0.6 * misses.sum() / len(rows)

    optimize(network, loss, len(images), _EPOCHS, _PIECE, rng)
    provenance = {"seed": seed, "scale": scale, "renders": count, "glimpses": len(images), "epochs": _EPOCHS}
    save_archive(folder / FILE_NAME, KIND, export(network, SIDE), provenance)


def _shuffled_about(images: Array, offsets: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Under one of a square's eight symmetries."""
    if rng.random() < 0.5:
        images, offsets = images.transpose(0, 2, 1), offsets[:, [1, 0, 2]]
    across, down = rng.choice((-1, 1), 2)
    return images[:, ::down, ::across], offsets * np.array([across, down, 1], np.float32)
