"""Trains the network, with PyTorch on the CPU."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits as log_loss
from tqdm import tqdm

from hand_tracker.arrays import Array
from hand_tracker.forest.features import PATCH_SIDE
from hand_tracker.models.archive import save_archive
from hand_tracker.pose.network import FILE_NAME, HAND, INPUT_TABLE, JOINTS, KIND, LOG_ERRORS, OUTPUTS, RIGHT, UNIT
from hand_tracker.synthesis.parts import erase_forearm
from hand_tracker.training.muon import Muon
from hand_tracker.training.patches import PatchSet
from hand_tracker.training.sets import TrainingSet

_EPOCHS, _BATCH, _RATE = 3.6, 384, 0.004
_PIECE = 96  # a batch goes through in pieces that fit the cache
_SLEEVED = 0.12  # the share of hands that lose their forearm
_MIRRORED, _TURNED = 12, 4  # in each piece: left hands, and hands that are not aligned


def train_network(folder: Path, data: TrainingSet) -> None:
    """From aligned patches."""
    rng = np.random.default_rng(data.seed)
    torch.manual_seed(int(rng.integers(2**31)))
    network = _layers().to(memory_format=torch.channels_last)
    matrices = [weight for weight in network[1:-1].parameters() if weight.ndim > 1]
    others = [weight for weight in network.parameters() if all(weight is not matrix for matrix in matrices)]
    muon, adam = Muon(matrices), torch.optim.Adam(others, betas=(0.9, 0.98))

    count = len(data.patches.images)
    order = np.concatenate([rng.permutation(count) for _ in range(int(_EPOCHS) + 1)])
    steps = max(int(_EPOCHS * count) // _BATCH, 1)
    progress = tqdm(range(steps), "training the network", unit="batch")
    for step in progress:
        network.zero_grad()
        for rows in order[step * _BATCH : (step + 1) * _BATCH].reshape(-1, _PIECE):
            loss, error = _loss(network, data.patches.rows(rows), rng)
            loss.backward()
        rate = _RATE * min((step + 1) / 40, 1 - step / steps)
        adam.param_groups[0]["lr"] = rate / 2
        muon.step(rate)
        adam.step()
        progress.set_postfix(mm=f"{1000 * error:.1f}", refresh=False)

    network.eval()
    with torch.no_grad():
        joints = UNIT * network(_inputs(data.held_out.images))[:, JOINTS].numpy().reshape(data.held_out.joints.shape)
    error = float(np.linalg.norm(joints - data.held_out.joints, axis=2).mean())
    provenance = data.provenance | {"epochs": _EPOCHS, "held_out_error_mm": round(1000 * error, 1)}
    save_archive(folder / FILE_NAME, KIND, {"onnx": _export(network)}, provenance)


def _convolution(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, (size - stride + 1) // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class _Residual(nn.Module):
    def __init__(self, inner: nn.Module) -> None:
        super().__init__()
        self.inner = inner

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        total: torch.Tensor = values + self.inner(values)
        return total


def _layers() -> nn.Sequential:
    return nn.Sequential(
        _convolution(2, 24, 4, 4),
        _convolution(24, 48, stride=2),
        _Residual(_convolution(48, 48)),
        _convolution(48, 80, stride=2),
        _Residual(_convolution(80, 80)),
        _convolution(80, 128, stride=2),
        nn.Flatten(),
        nn.Sequential(nn.Linear(128 * 9, 384, bias=False), nn.BatchNorm1d(384), nn.ReLU()),
        _Residual(nn.Sequential(nn.Linear(384, 384), nn.ReLU(), nn.Linear(384, 384))),
        nn.Linear(384, OUTPUTS),
    )


def _inputs(images: Array) -> torch.Tensor:
    return torch.from_numpy(np.ascontiguousarray(INPUT_TABLE.T).take(images, axis=0)).permute(0, 3, 1, 2)


def _loss(network: nn.Module, patches: PatchSet, rng: np.random.Generator) -> tuple[torch.Tensor, float]:
    """And the mean joint error. Spoils the first patches, so that the network learns to notice."""
    images, spoilt = patches.images, _MIRRORED + _TURNED
    for i in np.flatnonzero(patches.is_hand & (rng.random(len(images)) < _SLEEVED)):
        erase_forearm(images[i], patches.joints[i], rng.uniform(-0.015, 0.03))
    images[:_MIRRORED] = images[:_MIRRORED, :, ::-1]
    for i in range(_MIRRORED, spoilt):
        images[i] = np.rot90(images[i], (1, 2, 2, 3)[i % 4])
    index = torch.arange(len(images))
    is_right, is_hand = (
        index >= _MIRRORED,
        torch.from_numpy(patches.is_hand) & ((index < _MIRRORED) | (index >= spoilt)),
    )
    outputs, posed = network(_inputs(images)), is_hand & is_right

    misses = outputs[posed, JOINTS].reshape(-1, 21, 3) - torch.from_numpy(patches.joints)[posed] / UNIT
    errors, log_errors = (misses.square().sum(dim=2) + 1e-4).sqrt(), outputs[posed, LOG_ERRORS]
    # The square root spends effort on joints that can be seen, rather than on guessing hidden ones.
    loss = (errors + 0.15).sqrt().mean() + 0.03 * (errors.detach() * (-log_errors).exp() + log_errors).mean()
    loss = loss + 0.15 * log_loss(outputs[:, HAND], is_hand.float())
    # Left hands are few, so the output is shifted to give even odds.
    prior = np.log((len(images) - spoilt) / _MIRRORED)
    return loss + 0.15 * log_loss(
        outputs[is_hand, RIGHT] + prior, is_right[is_hand].float()
    ), UNIT * errors.mean().item()


def _export(network: nn.Module) -> Array:
    """As ONNX bytes. The weights keep the precision of float16, which halves the compressed file."""
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        example = (torch.zeros(1, 2, PATCH_SIDE, PATCH_SIDE),)
        torch.onnx.export(network, example, file, input_names=["patch"], opset_version=13, dynamo=False)
    model = onnx.load_from_string(file.getvalue())
    for weight in model.graph.initializer:
        values = onnx.numpy_helper.to_array(weight)
        weight.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16).astype(values.dtype), weight.name))
    return np.frombuffer(model.SerializeToString(), np.uint8)
