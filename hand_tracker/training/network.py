"""Trains the pose network."""

from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits as log_loss

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.models.archive import save_archive
from hand_tracker.models.patch_format import BACKGROUND, DEPTH_STEP, PATCH_SIDE, PIXEL_SIZE
from hand_tracker.pose.unified.network import FILE_NAME, HAND, JOINTS, KIND, LOG_ERRORS, OUTPUTS, RIGHT, UNIT
from hand_tracker.training.lookalikes import find_lookalikes
from hand_tracker.training.patches import PatchSet, add_sleeve
from hand_tracker.training.sets import TrainingSet
from hand_tracker.training.torch_tools import Residual, convolution, dense, export, inputs, optimize
from hand_tracker.training.workers import in_processes

_EPOCHS = 9.0
_MICRO_BATCH = 96  # Patches that go through the network at once.

# Standard deviations of a patch's random shift: pixels right, pixels down, and grey levels away.
# Each reading aligns the next frame, so it must also lead back from far off, or the hand could drift away.
_SMALL_SHIFT = (1.0, 1.0, 1.0)
_LARGE_SHIFT = (6.0, 6.0, 12.0)
_LARGE_SHIFT_SHARE = 0.25  # Of the patches.

_SLEEVED_SHARE = 0.12  # Of the hands: these lose their forearm.

# The first patches of each micro-batch are altered, so that the network learns to notice.
_MIRRORED_PATCHES = 12  # These become left hands.
_TURNED_PATCHES = 4  # These follow, and become hands that are not aligned.
_ALTERED_PATCHES = _MIRRORED_PATCHES + _TURNED_PATCHES
_QUARTER_TURNS = (1, 2, 2, 3)  # For each of the turned patches.

# Fine-tuning on hard negatives.
_FINE_TUNING_EPOCHS = 0.36
_FINE_TUNING_RATE = 0.0007
_PATCHES_PER_CLUTTER_TRY = 20  # One piece of clutter is tried on the network for this many training patches.
_FEWEST_CLUTTER_TRIES = 20
_LOOKALIKES_PER_MICRO_BATCH = 10  # They replace its last patches.
_UNREADABLE_ERROR_M = 0.04  # A hand with this mean joint error, or more, is taught as not a hand.

# The loss. Errors are in `UNIT`s, and the joints' term has a weight of 1.
_SQUARED_ERROR_FLOOR = 1e-4  # Keeps the gradient of a distance finite at zero.
_ERROR_OFFSET = 0.15  # Added to each error before its square root is taken.
_EXPECTED_ERROR_WEIGHT = 0.03
_HAND_WEIGHT = 0.15
_SIDE_WEIGHT = 0.15


def train_network(folder: Path, data: TrainingSet) -> None:
    """Trains the network on aligned patches, and writes it into `folder`, which must hold the base forests."""
    rng = np.random.default_rng(data.seed)
    torch.manual_seed(int(rng.integers(2**31)))
    network = _layers()

    def loss(rows: Array) -> torch.Tensor:
        return _loss(network, data.patches.rows(rows), rng)

    optimize(network, loss, len(data.patches.images), _EPOCHS, _MICRO_BATCH, rng)
    save_archive(folder / FILE_NAME, KIND, export(network, PATCH_SIDE), data.provenance)
    _fine_tune(network, folder, data, rng)


def _fine_tune(network: nn.Sequential, folder: Path, data: TrainingSet, rng: np.random.Generator) -> None:
    """Trains on at a low rate, adding the clutter that fools the network in `folder`, and then replaces that one."""
    count = len(data.patches.images)
    tries = max(count // _PATCHES_PER_CLUTTER_TRY, _FEWEST_CLUTTER_TRIES)
    batches = in_processes(partial(find_lookalikes, folder), tries, (*data.seed, 3))
    lookalikes = np.concatenate(list(batches))

    def loss(rows: Array) -> torch.Tensor:
        patches = data.patches.rows(rows)
        if len(lookalikes):
            chosen = rng.integers(len(lookalikes), size=_LOOKALIKES_PER_MICRO_BATCH)
            patches.images[-_LOOKALIKES_PER_MICRO_BATCH:] = lookalikes[chosen]
            patches.is_hand[-_LOOKALIKES_PER_MICRO_BATCH:] = False
        return _loss(network, patches, rng, fine_tuning=True)

    network.eval()  # Freezes the statistics of the batch normalisation.
    optimize(network, loss, count, _FINE_TUNING_EPOCHS, _MICRO_BATCH, rng, rate=_FINE_TUNING_RATE)
    provenance = data.provenance | {
        "epochs": _EPOCHS,
        "lookalikes": len(lookalikes),
        "held_out_error_mm": round(1000 * _mean_error(network, data.held_out), 1),
    }
    save_archive(folder / FILE_NAME, KIND, export(network, PATCH_SIDE, data.held_out.images), provenance)


def _mean_error(network: nn.Module, hands: PatchSet) -> float:
    """Returns the network's mean joint error on these patches, in metres."""
    with torch.no_grad():
        outputs = network(inputs(hands.images))
    joints = UNIT * outputs[:, JOINTS].numpy().reshape(hands.joints.shape)
    return float(np.linalg.norm(joints - hands.joints, axis=2).mean())


def _layers() -> nn.Sequential:
    return nn.Sequential(
        convolution(2, 24, 4, 4),
        convolution(24, 48, stride=2),
        Residual(convolution(48, 48)),
        convolution(48, 80, stride=2),
        Residual(convolution(80, 80)),
        convolution(80, 128, stride=2),
        nn.Flatten(),
        dense(128 * 3 * 3, 384),  # The strides leave 3 by 3 of the patch's 96 by 96 pixels.
        Residual(nn.Sequential(nn.Linear(384, 384), nn.ReLU(), nn.Linear(384, 384))),
        nn.Linear(384, OUTPUTS),
    )


@kernel
def _shift(patches: PatchSet, shifts: Array) -> None:
    """Moves each patch and its joints in place, repeating the image's edges.

    `shifts` (n, 3) holds whole pixels right, whole pixels down, and grey levels away.
    """
    for i, (right, down, away) in enumerate(shifts):
        image = patches.images[i]
        before = image.copy()
        for row in range(PATCH_SIDE):
            source = before[min(max(row - down, 0), PATCH_SIDE - 1)]
            for column in range(PATCH_SIDE):
                level = source[min(max(column - right, 0), PATCH_SIDE - 1)]
                image[row, column] = level if level == BACKGROUND else min(max(level + away, 0), BACKGROUND - 1)
        for joint in patches.joints[i]:
            pixel_size = PIXEL_SIZE * (1 + joint[2] / patches.distances[i])  # In metres, at the joint's depth.
            joint[0] += right * pixel_size
            joint[1] += down * pixel_size
            joint[2] += away * DEPTH_STEP


def _augment(patches: PatchSet, rng: np.random.Generator) -> None:
    """Shifts all the patches, erases some forearms, and mirrors or turns the first images; all in place."""
    images = patches.images
    is_far_off = rng.random((len(images), 1)) < _LARGE_SHIFT_SHARE
    spreads = np.where(is_far_off, _LARGE_SHIFT, _SMALL_SHIFT)
    _shift(patches, np.rint(rng.normal(0, spreads)).astype(int))

    is_sleeved = patches.is_hand & (rng.random(len(images)) < _SLEEVED_SHARE)
    for i in np.flatnonzero(is_sleeved).tolist():
        add_sleeve(images[i], patches.joints[i], rng)

    images[:_MIRRORED_PATCHES] = images[:_MIRRORED_PATCHES, :, ::-1]
    for i in range(_MIRRORED_PATCHES, _ALTERED_PATCHES):
        images[i] = np.rot90(images[i], _QUARTER_TURNS[i % len(_QUARTER_TURNS)])


def _loss(network: nn.Module, patches: PatchSet, rng: np.random.Generator, fine_tuning: bool = False) -> torch.Tensor:
    """Augments a micro-batch in place, and returns the loss on its joints, expected errors, hands and sides."""
    _augment(patches, rng)
    count = len(patches.images)
    index = torch.arange(count)
    is_right = index >= _MIRRORED_PATCHES
    is_turned = is_right & (index < _ALTERED_PATCHES)
    is_hand = torch.from_numpy(patches.is_hand) & ~is_turned
    has_pose = is_hand & is_right
    outputs = network(inputs(patches.images)).float()

    true_joints = torch.from_numpy(patches.joints)[has_pose] / UNIT
    residuals = outputs[has_pose, JOINTS].reshape(-1, JOINT_COUNT, 3) - true_joints
    errors = (residuals.square().sum(dim=2) + _SQUARED_ERROR_FLOOR).sqrt()
    log_expected_errors = outputs[has_pose, LOG_ERRORS]
    # The square root spends effort on joints that can be seen, rather than on guessing hidden ones.
    joint_loss = (errors + _ERROR_OFFSET).sqrt().mean()
    # This is the negative log likelihood of the errors, if each is exponentially distributed about the expected one.
    expected_error_loss = (errors.detach() * (-log_expected_errors).exp() + log_expected_errors).mean()

    is_readable = is_hand.clone()
    if fine_tuning:  # A hand too hidden to be read would only teach that clutter may be a hand.
        is_readable[has_pose] = errors.detach().mean(dim=1) < _UNREADABLE_ERROR_M / UNIT
    hand_loss = log_loss(outputs[:, HAND], is_readable.float())

    # Left hands are few, so the output is shifted to give even odds.
    prior_log_odds = np.log((count - _ALTERED_PATCHES) / _MIRRORED_PATCHES)
    side_loss = log_loss(outputs[is_hand, RIGHT] + prior_log_odds, is_right[is_hand].float())
    return (
        joint_loss + _EXPECTED_ERROR_WEIGHT * expected_error_loss + _HAND_WEIGHT * hand_loss + _SIDE_WEIGHT * side_loss
    )
