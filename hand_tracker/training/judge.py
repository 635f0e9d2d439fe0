"""How the judge is built and what it is taught."""

import torch
from torch import nn

from hand_tracker.models.patch_format import DEPTH_STEP, PIXEL_SIZE
from hand_tracker.pose.unified.judge import FILE_NAME, INPUTS, KIND, OUTPUTS
from hand_tracker.pose.unified.network import HAND, JOINTS, RIGHT, UNIT
from hand_tracker.segmentation.glimpse import WIDE
from hand_tracker.training.augment import any_symmetry, random_warp
from hand_tracker.training.layers import Residual, body, dense, stem
from hand_tracker.training.lesson import Lesson, Loss, distances, joint_loss, log_loss, mean_where, mining_priorities
from hand_tracker.training.replay import Batch

_TURN_RADIANS = 0.25
_SHIFT_M = 0.006
# In the loss, where the joints have a weight of 1. They teach the network what a hand is made of.
_HAND_WEIGHT = 0.6
_SIDE_WEIGHT = 0.3


class _Judge(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stems = nn.ModuleList([stem(24), stem(16)])
        self.body = nn.ModuleList([body(24, 48, 80, 128), body(16, 32, 64, 64)])
        features = 128 * 3 * 3 + 64 * 2 * 2  # The strides leave 3 by 3 and 2 by 2 pixels.
        self.head = nn.Sequential(dense(features, 320), Residual(dense(320, 320)))
        self.output = nn.Linear(320, OUTPUTS)

    def forward(self, patch: torch.Tensor, surroundings: torch.Tensor) -> torch.Tensor:
        branches = zip(self.stems, self.body, (patch, surroundings), strict=True)
        features = [inner(first(image)).flatten(1) for first, inner, image in branches]
        return self.output(self.head(torch.cat(features, dim=1)))


def _loss(network: nn.Module, batch: Batch) -> Loss:
    is_hand = batch["is_hand"]
    quarter_turns, is_mirrored = any_symmetry(is_hand)
    warp = random_warp(quarter_turns, is_mirrored, _TURN_RADIANS, torch.full_like(is_hand, _SHIFT_M), PIXEL_SIZE)
    images = warp.of_images(batch["patch"], PIXEL_SIZE, DEPTH_STEP), warp.of_images(batch["surroundings"], *WIDE)
    outputs = network(*images).float()

    errors = distances(outputs[:, JOINTS], warp.of_points(batch["points"], batch["distance"]) / UNIT)
    hand_losses = log_loss(outputs[:, HAND], is_hand)
    side_losses = log_loss(outputs[:, RIGHT], (batch["is_right"] > 0) != is_mirrored)
    total = _HAND_WEIGHT * hand_losses.mean() + mean_where(joint_loss(errors) + _SIDE_WEIGHT * side_losses, is_hand)
    return Loss(total, mining_priorities(hand_losses, is_hand))


LESSON = Lesson(
    FILE_NAME,
    KIND,
    INPUTS,
    _Judge,
    _loss,
    batch=384,
    steps_per_render=16,
    memory_share=0.52,
    calibrated={"is_hand": HAND, "is_right": RIGHT},
)
