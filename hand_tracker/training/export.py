"""Turns a trained network into what `StoredNetwork` reads: calibrated, with 8-bit inner convolutions."""

import contextlib
import copy
import io
import logging
import warnings
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import numpy as np
import onnx
import torch
from onnxruntime import quantization
from torch import nn

from hand_tracker._util.arrays import Array
from hand_tracker.models.runtime import channels
from hand_tracker.training.calibration import fit_log_odds
from hand_tracker.training.examples import Table
from hand_tracker.training.lesson import Lesson

_RANGE_IMAGES = 200  # The ranges of the activations are measured on at most this many.
_FLOAT_LAYERS = ("/stems", "/head")
_ROWS_AT_ONCE = 256


def export(lesson: Lesson, trained: nn.Module, held_out: Table) -> dict[str, Array]:
    """Returns the arrays of a network's file. `held_out` are examples that it has not learned from."""
    network = copy.deepcopy(trained).cpu().eval()
    _calibrate(lesson, network, held_out)
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about PyTorch's choice of exporter, and loops over layers.
        example = tuple(as_inputs(held_out[name][:1]) for name in lesson.inputs)
        torch.onnx.export(network, example, file, input_names=list(lesson.inputs), opset_version=13, dynamo=False)
    model = onnx.load_from_string(file.getvalue())
    for weight in model.graph.initializer:  # The precision of float16 halves the compressed file.
        values = onnx.numpy_helper.to_array(weight)
        rounded = values.astype(np.float16).astype(values.dtype)
        weight.CopyFrom(onnx.numpy_helper.from_array(rounded, weight.name))
    return {"onnx": np.frombuffer(_quantized(model, lesson, held_out), np.uint8)}


def outputs_of(lesson: Lesson, network: nn.Module, examples: Table) -> Array:
    """Runs a network that is in evaluation mode on examples as they are, and returns its outputs (n, outputs)."""
    device = next(network.parameters()).device
    pieces = []
    with torch.no_grad():
        for start in range(0, len(examples["is_hand"]), _ROWS_AT_ONCE):
            images = (as_inputs(examples[name][start : start + _ROWS_AT_ONCE]).to(device) for name in lesson.inputs)
            pieces.append(network(*images).cpu().numpy())
    return np.concatenate(pieces)


def as_inputs(images: Array) -> torch.Tensor:
    """Returns a network's input (n, 2, side, side) for uint8 images (n, side, side)."""
    return torch.from_numpy(np.concatenate([channels(image) for image in images]))


def _calibrate(lesson: Lesson, network: nn.Module, held_out: Table) -> None:
    """Scales and shifts outputs into log odds for an even prior (Platt scaling), since mining skews them."""
    if not lesson.calibrated:
        return
    outputs = outputs_of(lesson, network, held_out)
    is_hand = held_out["is_hand"] > 0
    for column, output in lesson.calibrated.items():
        logits = outputs[:, output].astype(float)
        truths = held_out[column] > 0
        if column == "is_right":  # Only hands have a side, and a mirror would give each example the other one.
            logits = np.r_[logits[is_hand], -logits[is_hand]]
            truths = np.r_[truths[is_hand], ~truths[is_hand]]
        scale, shift = fit_log_odds(np.c_[logits, np.ones(len(logits))], truths).tolist()
        with torch.no_grad():
            network.output.weight[output] *= scale
            network.output.bias[output] = scale * network.output.bias[output] + shift


def _quantized(model: onnx.ModelProto, lesson: Lesson, examples: Table) -> bytes:
    """Makes the inner convolutions 8-bit, which nearly halves the time. Other layers would lose most, for little."""
    float_nodes = [node.name for node in model.graph.node if node.name.startswith(_FLOAT_LAYERS)]
    rows = range(min(len(examples["is_hand"]), _RANGE_IMAGES))
    feeds = ({name: channels(examples[name][row]) for name in lesson.inputs} for row in rows)
    calibration_reader = SimpleNamespace(get_next=lambda: next(feeds, None))
    with TemporaryDirectory() as folder, _silenced():
        float_file = Path(folder, "float.onnx")
        int8_file = Path(folder, "int8.onnx")
        onnx.save(model, float_file)
        quantization.quantize_static(
            float_file,
            int8_file,
            calibration_reader,
            quantization.QuantFormat.QOperator,
            op_types_to_quantize=["Conv", "Relu", "Add"],
            per_channel=True,
            reduce_range=True,  # Without VNNI, sums of full-range products saturate.
            activation_type=quantization.QuantType.QUInt8,
            nodes_to_exclude=float_nodes,
            calibrate_method=quantization.CalibrationMethod.Percentile,
        )
        return int8_file.read_bytes()


@contextlib.contextmanager
def _silenced() -> Iterator[None]:
    """Hides the quantiser's output and warnings, which advise steps that are meant for other kinds of model."""
    logging.disable(logging.WARNING)
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            yield
    finally:
        logging.disable(logging.NOTSET)
