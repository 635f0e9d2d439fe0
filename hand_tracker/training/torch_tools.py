"""What the two networks' trainers share. PyTorch, on the CPU."""

import io
import warnings
from collections.abc import Callable

import numpy as np
import onnx
import torch
from torch import nn
from tqdm import tqdm

from hand_tracker._util.arrays import Array
from hand_tracker.models.runtime import channels
from hand_tracker.training.muon import Muon
from hand_tracker.training.quantize import quantized

_BATCH = 384
_HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))  # twice as fast; far slower where emulated


def convolution(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    """With batch normalisation and ReLU."""
    layer = nn.Conv2d(inputs, outputs, size, stride, (size - stride + 1) // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def dense(inputs: int, outputs: int) -> nn.Sequential:
    """With batch normalisation and ReLU."""
    return nn.Sequential(nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs), nn.ReLU())


class Residual(nn.Module):
    """Adds its input to what `inner` makes of it."""

    def __init__(self, inner: nn.Module) -> None:
        super().__init__()
        self.inner = inner

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        return values + self.inner(values)


def inputs(images: Array) -> torch.Tensor:
    """`channels` of a batch, by table, laid out as PyTorch is fastest with."""
    table = np.ascontiguousarray(channels(np.arange(256, dtype=np.uint8)[None])[0, :, 0].T)
    return torch.from_numpy(table.take(images, axis=0)).permute(0, 3, 1, 2)


def optimize(
    network: nn.Sequential,
    loss: Callable[[Array], torch.Tensor],
    count: int,
    epochs: float,
    piece: int,
    rng: np.random.Generator,
    rate: float = 0.004,
) -> None:
    """Minimise `loss(rows)` over `count` rows. A batch goes through in pieces of `piece` rows, which fit the cache."""
    network.to(memory_format=torch.channels_last)
    matrices = [weight for weight in network[1:-1].parameters() if weight.ndim > 1]
    others = [weight for weight in network.parameters() if all(weight is not matrix for matrix in matrices)]
    muon, adam = Muon(matrices), torch.optim.Adam(others, betas=(0.9, 0.98))
    steps = max(int(epochs * count) // _BATCH, 1)
    order = np.concatenate([rng.permutation(count) for _ in range(steps * _BATCH // count + 1)])
    for step in tqdm(range(steps), "training a network", unit="batch"):
        network.zero_grad()
        now = rate * min((step + 1) / 40, 1 - step / steps)
        with torch.autocast("cpu", enabled=_HAS_BFLOAT16):
            for rows in order[step * _BATCH : (step + 1) * _BATCH].reshape(-1, piece):
                loss(rows).backward()
            muon.step(now)
        adam.param_groups[0]["lr"] = now / 2
        adam.step()
    network.eval()


def export(network: nn.Module, side: int, examples: Array | None = None) -> dict[str, Array]:
    """What `StoredNetwork` reads. The weights keep the precision of float16, which halves the compressed file.

    With `examples` of its images, it is also `quantized`.
    """
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        example = (torch.zeros(1, 2, side, side),)
        torch.onnx.export(network, example, file, input_names=["patch"], opset_version=13, dynamo=False)
    model = onnx.load_from_string(file.getvalue())
    for weight in model.graph.initializer:
        values = onnx.numpy_helper.to_array(weight)
        weight.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16).astype(values.dtype), weight.name))
    graph = model.SerializeToString()
    return {"onnx": np.frombuffer(graph if examples is None else quantized(graph, examples), np.uint8)}
