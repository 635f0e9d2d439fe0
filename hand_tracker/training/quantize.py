"""Turns a network's inner convolutions into 8-bit ones, which nearly halves its time and adds 0.05 mm to its error."""

import contextlib
import io
import logging
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import onnx
from onnxruntime import quantization

from hand_tracker._util.arrays import Array
from hand_tracker.models.runtime import channels

_EXAMPLES = 150


def quantized(graph: bytes, images: Array) -> bytes:
    """The first convolution and the dense layers stay float: they lose the most, and would gain little."""
    nodes = list(onnx.load_from_string(graph).graph.node)
    flatten = [node.op_type for node in nodes].index("Flatten")
    feeds = ({"patch": channels(image)} for image in images[:_EXAMPLES])
    with TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()), contextlib.ExitStack() as cleanup:
        logging.disable(logging.WARNING)  # it advises steps that are meant for other kinds of model
        cleanup.callback(logging.disable, logging.NOTSET)
        before, after = Path(folder, "float.onnx"), Path(folder, "int8.onnx")
        before.write_bytes(graph)
        quantization.quantize_static(
            before,
            after,
            SimpleNamespace(get_next=lambda: next(feeds, None)),
            quantization.QuantFormat.QOperator,
            per_channel=True,
            reduce_range=True,  # without VNNI, sums of full-range products saturate
            activation_type=quantization.QuantType.QUInt8,
            nodes_to_exclude=[node.name for node in nodes[:2] + nodes[flatten:]],
            calibrate_method=quantization.CalibrationMethod.Percentile,
        )
        return after.read_bytes()
