"""Puts a stored network's weights back into PyTorch, so that its training can go on. It undoes `export`."""

from functools import partial
from itertools import pairwise

import numpy as np
import onnx
import torch
from torch import nn

from hand_tracker._util.arrays import Array
from hand_tracker.models.archive import Archive
from hand_tracker.training.examples import Table
from hand_tracker.training.export import as_inputs
from hand_tracker.training.lesson import Lesson

_WEIGHTED = (nn.Conv2d, nn.Linear)
_NORMALISING = (nn.BatchNorm1d, nn.BatchNorm2d)
_BATCH_NORM_EPSILON = 1e-5  # PyTorch's default.
_ROW_NORM = 2.0  # Of the weights before a batch normalisation. It is about where training leaves them.


def restore_weights(network: nn.Module, lesson: Lesson, stored: Archive, examples: Table) -> None:
    """Makes `network` compute what the stored one does. Batch normalisation takes its statistics from `examples`."""
    unused = _stored_layers(stored)
    layers = [layer for layer in network.modules() if isinstance(layer, _WEIGHTED + _NORMALISING)]
    hooks = []
    with torch.no_grad():
        for layer, following in pairwise([*layers, None]):
            if not isinstance(layer, _WEIGHTED):
                continue
            # Branches may be stored in any order, so a layer takes the first that has its shape.
            matches = [number for number, (weight, _) in enumerate(unused) if weight.shape == layer.weight.shape]
            stored.require(bool(matches), "its layers are not those that train builds, so train without --start-from")
            weight, bias = (torch.tensor(values).to(layer.weight) for values in unused.pop(matches[0]))
            if layer.bias is not None:
                layer.weight.copy_(weight)
                layer.bias.copy_(bias)
            elif following is not None:
                gains = weight.flatten(1).norm(dim=1).clamp(min=1e-6) / _ROW_NORM
                layer.weight.copy_((weight.flatten(1) / gains[:, None]).view(weight.shape))
                hooks.append(following.register_forward_pre_hook(partial(_cancel_normalisation, gains, bias)))
        device = next(network.parameters()).device
        network.train()(*(as_inputs(examples[name]).to(device) for name in lesson.inputs))
    for hook in hooks:
        hook.remove()


def _cancel_normalisation(
    gains: torch.Tensor, bias: torch.Tensor, layer: nn.Module, inputs: tuple[torch.Tensor]
) -> None:
    """Sets a batch normalisation so that, on values like these, it only multiplies by `gains` and adds `bias`."""
    variance, mean = torch.var_mean(inputs[0].transpose(0, 1).flatten(1), dim=1, correction=0)
    layer.running_mean.copy_(mean)
    layer.running_var.copy_(variance)
    layer.weight.copy_(gains * (variance + _BATCH_NORM_EPSILON).sqrt())
    layer.bias.copy_(gains * mean + bias)


def _stored_layers(stored: Archive) -> list[tuple[Array, Array]]:
    """Returns each layer's weight and bias as floats, with any batch normalisation folded in."""
    graph = onnx.load_from_string(stored.array("onnx", np.uint8, (None,)).tobytes()).graph
    constants = {each.name: onnx.numpy_helper.to_array(each) for each in graph.initializer}
    layers = []
    for node in graph.node:
        operands = [constants.get(name, np.empty(0)) for name in node.input]
        if node.op_type in ("Conv", "Gemm"):
            _, weight, bias = operands
            layers.append((weight, bias))
        elif node.op_type == "QLinearConv":
            _, input_step, _, weight, weight_steps, _, _, _, bias = operands
            layers.append((weight * weight_steps[:, None, None, None], bias * input_step * weight_steps))
        elif node.op_type == "MatMul":
            _, weight = operands
            layers.append((weight.T, np.zeros(weight.shape[1])))
        elif node.op_type == "BatchNormalization":
            _, scale, shift, mean, variance = operands
            gains = scale / np.sqrt(variance + _BATCH_NORM_EPSILON)
            weight, bias = layers.pop()
            layers.append((weight * gains[:, None], (bias - mean) * gains + shift))
    return layers
