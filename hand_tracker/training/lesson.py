"""What the training loop needs to know of a network, and the parts that the networks' losses share."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

from hand_tracker.training.replay import Batch

_SQUARED_ERROR_FLOOR = 1e-4  # Keeps the gradient of a distance finite at zero.
_ERROR_OFFSET = 0.15  # Added to each error before its square root is taken.
_LEAST_PRIORITY = {"hand": 0.12, "clutter": 0.06}
_PRIORITY_PER_LOSS = {"hand": 0.3, "clutter": 2.0}  # Some hands cannot be told at all, and must not take over.


class Loss(NamedTuple):
    """A batch's loss, and how often to draw each of its examples (n,) from now on."""

    total: torch.Tensor
    priorities: torch.Tensor


class Lesson(NamedTuple):
    """How to train and store one network.

    The network has its first layers in `stems`, its dense ones in `head`, and its last in `output`.
    """

    file_name: str
    kind: str
    inputs: Mapping[str, int]
    """The name of each input, which is also a column of the examples, and the pixels across its image."""
    build: Callable[[], nn.Module]
    loss: Callable[[nn.Module, Batch], Loss]
    batch: int
    steps_per_render: int
    """Steps of the optimisers for each batch of rendered shots."""
    memory_share: float
    """Of the memory for examples."""
    calibrated: Mapping[str, int]
    """The outputs that are made true log odds after training, each under the column that it predicts."""


def log_loss(logits: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
    """Returns each example's negative log likelihood."""
    return binary_cross_entropy_with_logits(logits, truth.float(), reduction="none")


def distances(points: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
    """Returns the distances (n, k) between points (n, 3k) and the true ones (n, k, 3)."""
    return ((points.reshape(truth.shape) - truth).square().sum(dim=2) + _SQUARED_ERROR_FLOOR).sqrt()


def joint_loss(errors: torch.Tensor) -> torch.Tensor:
    """Returns a loss (n,) that spends effort on joints that can be seen, rather than on guessing hidden ones."""
    return (errors + _ERROR_OFFSET).sqrt().mean(dim=1)


def mean_where(losses: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    """Returns the mean of the losses (n,) that count. Unlike indexing, it does not wait for the GPU."""
    return (losses * weights).sum() / weights.sum().clamp(min=1)


def mining_priorities(hand_losses: torch.Tensor, is_hand: torch.Tensor) -> torch.Tensor:
    """Returns priorities (n,) that favour the hands that were missed, and above all the clutter that fooled."""
    surprise = hand_losses.detach().clamp(max=1)
    hands, clutter = (_LEAST_PRIORITY[kind] + _PRIORITY_PER_LOSS[kind] * surprise for kind in ("hand", "clutter"))
    return torch.where(is_hand > 0, hands, clutter)
