"""How the pose network is built and what it is taught."""

import math

import torch
from torch import nn

from hand_tracker.models.patch_format import DEPTH_STEP, PATCH_SIDE, PIXEL_SIZE
from hand_tracker.pose.unified.network import FILE_NAME, HAND, JOINTS, KIND, LOG_ERRORS, OUTPUTS, RIGHT, UNIT
from hand_tracker.training.augment import chances, random_warp
from hand_tracker.training.layers import Chain, Residual, body, dense, stem
from hand_tracker.training.lesson import Lesson, Loss, distances, joint_loss, log_loss, mean_where, mining_priorities
from hand_tracker.training.replay import Batch

# Each reading aligns the next frame, so it must also lead back from far off, or the hand could drift away.
_SMALL_SHIFT_M = 0.003
_LARGE_SHIFT_M = 0.016
_LARGE_SHIFT_SHARE = 0.2
_TURN_RADIANS = 0.12

# Some patches are altered, so that the network learns to notice.
_MIRRORED_SHARE = 0.1  # These become left hands.
_TURNED_SHARE = 0.03  # These become hands that are not aligned.

# In the loss, where the joints have a weight of 1.
_EXPECTED_ERROR_WEIGHT = 0.03
_HAND_WEIGHT = 0.15
_SIDE_WEIGHT = 0.1

_HAND_PRIORITY = 0.5  # Every hand is drawn equally often, since a hard one to read teaches no more.


def _layers() -> nn.Module:
    head = nn.Sequential(
        nn.Flatten(),
        dense(128 * 3 * 3, 384),  # The strides leave 3 by 3 pixels.
        Residual(nn.Sequential(nn.Linear(384, 384), nn.ReLU(), nn.Linear(384, 384))),
    )
    return Chain(stem(24), body(24, 48, 80, 128), head, nn.Linear(384, OUTPUTS))


def _loss(network: nn.Module, batch: Batch) -> Loss:
    shows_hand = batch["is_hand"]
    is_mirrored = chances(shows_hand, _MIRRORED_SHARE)
    is_turned = chances(shows_hand, _TURNED_SHARE)
    quarter_turns = is_turned * (1 + 3 * torch.rand_like(shows_hand)).floor()
    shift_m = torch.where(chances(shows_hand, _LARGE_SHIFT_SHARE), _LARGE_SHIFT_M, _SMALL_SHIFT_M)
    warp = random_warp(quarter_turns, is_mirrored, _TURN_RADIANS, shift_m, PIXEL_SIZE)
    outputs = network(warp.of_images(batch["patch"], PIXEL_SIZE, DEPTH_STEP)).float()

    is_aligned_hand = shows_hand * ~is_turned
    errors = distances(outputs[:, JOINTS], warp.of_points(batch["points"], batch["distance"]) / UNIT)
    log_expected_errors = outputs[:, LOG_ERRORS]
    # This is the negative log likelihood of the errors, if each is exponentially distributed about the expected one.
    expected_error_losses = (errors.detach() * (-log_expected_errors).exp() + log_expected_errors).mean(dim=1)
    pose_losses = joint_loss(errors) + _EXPECTED_ERROR_WEIGHT * expected_error_losses
    # Left hands are few, so the output is shifted to give even odds.
    side_losses = log_loss(outputs[:, RIGHT] + math.log(1 / _MIRRORED_SHARE - 1), ~is_mirrored)
    hand_losses = log_loss(outputs[:, HAND], is_aligned_hand)
    total = (
        mean_where(pose_losses, is_aligned_hand * ~is_mirrored)
        + _HAND_WEIGHT * hand_losses.mean()
        + _SIDE_WEIGHT * mean_where(side_losses, is_aligned_hand)
    )
    return Loss(total, torch.where(shows_hand > 0, _HAND_PRIORITY, mining_priorities(hand_losses, shows_hand)))


LESSON = Lesson(
    FILE_NAME,
    KIND,
    {"patch": PATCH_SIDE},
    _layers,
    _loss,
    batch=384,
    steps_per_render=17,
    memory_share=0.32,
    calibrated={},
)
