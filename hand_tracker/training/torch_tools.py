"""The layers, training loop and export that the two networks' trainers share. They use PyTorch on the CPU."""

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

_BATCH = 384  # Rows for each step of the optimisers. Every size of micro-batch must divide it.
_WARM_UP_STEPS = 40  # The learning rate rises linearly over these, and then falls linearly to zero.
_ADAM_BETAS = (0.9, 0.98)
_ADAM_RATE_SHARE = 0.5  # Of Muon's rate.
_HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))  # Twice as fast; far slower where emulated.


def convolution(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    """Builds a convolution with batch normalisation and ReLU, padded to divide the image's side by `stride`."""
    padding = (size - stride + 1) // 2
    layer = nn.Conv2d(inputs, outputs, size, stride, padding, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def dense(inputs: int, outputs: int) -> nn.Sequential:
    """Builds a fully connected layer with batch normalisation and ReLU."""
    return nn.Sequential(nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs), nn.ReLU())


class Residual(nn.Module):
    """Adds its input to what `inner` makes of it."""

    def __init__(self, inner: nn.Module) -> None:
        super().__init__()
        self.inner = inner

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        return values + self.inner(values)


def inputs(images: Array) -> torch.Tensor:
    """Turns uint8 images (n, side, side) into a network's input (n, 2, side, side), as `channels` does for one.

    The channels come last in memory, which is the layout that PyTorch is fastest with.
    """
    every_level = np.arange(256, dtype=np.uint8).reshape(1, 256)
    lookup_table = np.ascontiguousarray(channels(every_level).reshape(2, 256).T)
    channels_last = lookup_table.take(images, axis=0)
    return torch.from_numpy(channels_last).permute(0, 3, 1, 2)


def optimize(
    network: nn.Sequential,
    loss: Callable[[Array], torch.Tensor],
    count: int,
    epochs: float,
    micro_batch: int,
    rng: np.random.Generator,
    rate: float = 0.004,
) -> None:
    """Minimises `loss(rows)` over `count` rows, and leaves the network in evaluation mode.

    A batch's gradient is summed over pieces of `micro_batch` rows, which fit the cache.
    """
    network.to(memory_format=torch.channels_last)
    muon, adam = _optimizers(network)
    steps = max(int(epochs * count) // _BATCH, 1)
    passes = steps * _BATCH // count + 1
    order = np.concatenate([rng.permutation(count) for _ in range(passes)])
    for step in tqdm(range(steps), "training a network", unit="batch"):
        network.zero_grad()
        warm_up = (step + 1) / _WARM_UP_STEPS
        decay = 1 - step / steps
        current_rate = rate * min(warm_up, decay)
        batch = order[step * _BATCH : (step + 1) * _BATCH]
        with torch.autocast("cpu", enabled=_HAS_BFLOAT16):
            for rows in batch.reshape(-1, micro_batch):
                loss(rows).backward()
            muon.step(current_rate)
        adam.param_groups[0]["lr"] = _ADAM_RATE_SHARE * current_rate
        adam.step()
    network.eval()


def _optimizers(network: nn.Sequential) -> tuple[Muon, torch.optim.Adam]:
    """Gives the hidden layers' matrices and convolution kernels to Muon, and every other weight to Adam."""
    hidden_layers = network[1:-1]
    muon_weights = [weight for weight in hidden_layers.parameters() if weight.ndim > 1]
    muon_ids = {id(weight) for weight in muon_weights}
    adam_weights = [weight for weight in network.parameters() if id(weight) not in muon_ids]
    return Muon(muon_weights), torch.optim.Adam(adam_weights, betas=_ADAM_BETAS)


def export(network: nn.Module, side: int, examples: Array | None = None) -> dict[str, Array]:
    """Returns the arrays that `StoredNetwork` reads. Given `examples` of its images, the network is also `quantized`.

    The weights keep the precision of float16, which halves the compressed file.
    """
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        example = (torch.zeros(1, 2, side, side),)
        torch.onnx.export(network, example, file, input_names=["patch"], opset_version=13, dynamo=False)
    model = onnx.load_from_string(file.getvalue())
    for weight in model.graph.initializer:
        values = onnx.numpy_helper.to_array(weight)
        rounded = values.astype(np.float16).astype(values.dtype)
        weight.CopyFrom(onnx.numpy_helper.from_array(rounded, weight.name))
    graph = model.SerializeToString()
    if examples is not None:
        graph = quantized(graph, examples)
    return {"onnx": np.frombuffer(graph, np.uint8)}
