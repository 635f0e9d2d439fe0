"""How the verifier is built and what it is taught."""

import torch
from torch import nn

from hand_tracker.segmentation.glimpse import CLOSE, SIDE
from hand_tracker.segmentation.verifier import FILE_NAME, KIND, OUTPUTS, UNIT
from hand_tracker.training.augment import any_symmetry, random_warp
from hand_tracker.training.layers import Chain, body, dense, stem
from hand_tracker.training.lesson import Lesson, Loss, distances, log_loss, mean_where, mining_priorities
from hand_tracker.training.replay import Batch

# The network's outputs.
_OFFSET = slice(3)
_LOG_ODDS = 3

_OFFSET_WEIGHT = 0.4  # In the loss, where the log odds have a weight of 1.
_TURN_RADIANS = 0.1
_SHIFT_M = 0.006


def _layers() -> nn.Module:
    head = nn.Sequential(nn.Flatten(), dense(64 * 2 * 2, 96))  # The strides leave 2 by 2 pixels.
    return Chain(stem(16), body(16, 32, 64, 64), head, nn.Linear(96, OUTPUTS))


def _loss(network: nn.Module, batch: Batch) -> Loss:
    is_hand = batch["is_hand"]
    warp = random_warp(*any_symmetry(is_hand), _TURN_RADIANS, torch.full_like(is_hand, _SHIFT_M), CLOSE.pixel_m)
    outputs = network(warp.of_images(batch["patch"], *CLOSE)).float()
    errors = distances(outputs[:, _OFFSET], warp.of_points(batch["points"], batch["distance"]) / UNIT)
    hand_losses = log_loss(outputs[:, _LOG_ODDS], is_hand)
    total = hand_losses.mean() + _OFFSET_WEIGHT * mean_where(errors[:, 0], is_hand)
    return Loss(total, mining_priorities(hand_losses, is_hand))


LESSON = Lesson(
    FILE_NAME,
    KIND,
    {"patch": SIDE},
    _layers,
    _loss,
    batch=384,
    steps_per_render=20,
    memory_share=0.16,
    calibrated={"is_hand": _LOG_ODDS},
)
