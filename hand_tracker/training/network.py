"""Trains the pose network."""

from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits as log_loss

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker.models.archive import save_archive
from hand_tracker.models.patch_format import BACKGROUND, DEPTH_STEP, PATCH_SIDE, PIXEL_SIZE
from hand_tracker.pose.unified.network import FILE_NAME, HAND, JOINTS, KIND, LOG_ERRORS, OUTPUTS, RIGHT, UNIT
from hand_tracker.synthesis.parts import erase_forearm
from hand_tracker.training.lookalikes import find_lookalikes
from hand_tracker.training.patches import PatchSet
from hand_tracker.training.sets import TrainingSet
from hand_tracker.training.torch_tools import Residual, convolution, dense, export, inputs, optimize
from hand_tracker.training.workers import in_processes

_EPOCHS, _PIECE = 9.0, 96
# Each reading aligns the next frame, so it must also lead back from far off, or the hand could drift away.
_JITTER, _JOLT, _JOLTED = (1.0, 1.0, 1.0), (6.0, 6.0, 12.0), 0.25
_HARDENING_EPOCHS, _RENDERS_PER_TRY, _LOOKALIKES, _UNREADABLE = 0.36, 20, 10, 0.04
_SLEEVED = 0.12  # the share of hands that lose their forearm
_MIRRORED, _TURNED = 12, 4  # in each piece: left hands, and hands that are not aligned


def train_network(folder: Path, data: TrainingSet) -> None:
    """From aligned patches."""
    rng = np.random.default_rng(data.seed)
    torch.manual_seed(int(rng.integers(2**31)))
    network, count = _layers(), len(data.patches.images)
    optimize(network, lambda rows: _loss(network, data.patches.rows(rows), rng), count, _EPOCHS, _PIECE, rng)
    save_archive(folder / FILE_NAME, KIND, export(network, PATCH_SIDE), data.provenance)
    harden(network, folder, data, rng)


def harden(network: nn.Sequential, folder: Path, data: TrainingSet, rng: np.random.Generator) -> None:
    """Go on training, gently, with the clutter that the network in `folder` is fooled by; and save it there."""
    count = len(data.patches.images)
    batches = in_processes(partial(find_lookalikes, folder), max(count // _RENDERS_PER_TRY, 20), (*data.seed, 3))
    lookalikes = np.concatenate(list(batches))

    def loss(rows: Array) -> torch.Tensor:
        patches = data.patches.rows(rows)
        if len(lookalikes):
            patches.images[-_LOOKALIKES:] = lookalikes[rng.integers(len(lookalikes), size=_LOOKALIKES)]
            patches.is_hand[-_LOOKALIKES:] = False
        return _loss(network, patches, rng, hardening=True)

    optimize(network.eval(), loss, count, _HARDENING_EPOCHS, _PIECE, rng, rate=0.0007)
    with torch.no_grad():
        joints = UNIT * network(inputs(data.held_out.images))[:, JOINTS].numpy().reshape(data.held_out.joints.shape)
    error = float(np.linalg.norm(joints - data.held_out.joints, axis=2).mean())
    provenance = data.provenance | {
        "epochs": _EPOCHS,
        "lookalikes": len(lookalikes),
        "held_out_error_mm": round(1000 * error, 1),
    }
    save_archive(folder / FILE_NAME, KIND, export(network, PATCH_SIDE, data.held_out.images), provenance)


def _layers() -> nn.Sequential:
    return nn.Sequential(
        convolution(2, 24, 4, 4),
        convolution(24, 48, stride=2),
        Residual(convolution(48, 48)),
        convolution(48, 80, stride=2),
        Residual(convolution(80, 80)),
        convolution(80, 128, stride=2),
        nn.Flatten(),
        dense(128 * 9, 384),
        Residual(nn.Sequential(nn.Linear(384, 384), nn.ReLU(), nn.Linear(384, 384))),
        nn.Linear(384, OUTPUTS),
    )


@kernel
def _shift(patches: PatchSet, shifts: Array) -> None:
    """Move each patch by whole pixels right and down, and by grey levels away: (n, 3). Its edges are repeated."""
    for i, (right, down, away) in enumerate(shifts):
        image, before = patches.images[i], patches.images[i].copy()
        for row in range(PATCH_SIDE):
            source = before[min(max(row - down, 0), PATCH_SIDE - 1)]
            for column in range(PATCH_SIDE):
                level = source[min(max(column - right, 0), PATCH_SIDE - 1)]
                image[row, column] = level if level == BACKGROUND else min(max(level + away, 0), BACKGROUND - 1)
        for joint in patches.joints[i]:
            size = PIXEL_SIZE * (1 + joint[2] / patches.distances[i])
            joint[0], joint[1], joint[2] = joint[0] + right * size, joint[1] + down * size, joint[2] + away * DEPTH_STEP


def _loss(network: nn.Module, patches: PatchSet, rng: np.random.Generator, hardening: bool = False) -> torch.Tensor:
    """Spoils the first patches, so that the network learns to notice."""
    spreads = np.where(rng.random((len(patches.images), 1)) < _JOLTED, _JOLT, _JITTER)
    _shift(patches, np.rint(rng.normal(0, spreads)).astype(int))
    images, spoilt = patches.images, _MIRRORED + _TURNED
    for i in np.flatnonzero(patches.is_hand & (rng.random(len(images)) < _SLEEVED)).tolist():
        erase_forearm(images[i], patches.joints[i], rng.uniform(-0.015, 0.03))
    images[:_MIRRORED] = images[:_MIRRORED, :, ::-1]
    for i in range(_MIRRORED, spoilt):
        images[i] = np.rot90(images[i], (1, 2, 2, 3)[i % 4])
    index = torch.arange(len(images))
    is_right, is_hand = (
        index >= _MIRRORED,
        torch.from_numpy(patches.is_hand) & ((index < _MIRRORED) | (index >= spoilt)),
    )
    outputs, posed = network(inputs(images)).float(), is_hand & is_right

    misses = outputs[posed, JOINTS].reshape(-1, 21, 3) - torch.from_numpy(patches.joints)[posed] / UNIT
    errors, log_errors = (misses.square().sum(dim=2) + 1e-4).sqrt(), outputs[posed, LOG_ERRORS]
    # The square root spends effort on joints that can be seen, rather than on guessing hidden ones.
    loss = (errors + 0.15).sqrt().mean() + 0.03 * (errors.detach() * (-log_errors).exp() + log_errors).mean()
    readable = is_hand.clone()
    if hardening:  # a hand too hidden to be read would only teach that clutter may be a hand
        readable[posed] = errors.detach().mean(dim=1) < _UNREADABLE / UNIT
    loss = loss + 0.15 * log_loss(outputs[:, HAND], readable.float())
    # Left hands are few, so the output is shifted to give even odds.
    prior = np.log((len(images) - spoilt) / _MIRRORED)
    return loss + 0.15 * log_loss(outputs[is_hand, RIGHT] + prior, is_right[is_hand].float())
