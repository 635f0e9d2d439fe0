"""Turns a network's inner convolutions into 8-bit ones, which nearly halves its time and adds 0.05 mm to its error."""

import contextlib
import io
import logging
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import onnx
from onnxruntime import quantization

from hand_tracker._util.arrays import Array
from hand_tracker.models.runtime import channels

_CALIBRATION_IMAGES = 150  # The ranges of the activations are measured on at most this many.
_FIRST_LAYER_NODES = 2  # The first convolution and its ReLU.


def quantized(graph: bytes, images: Array) -> bytes:
    """Returns an ONNX graph with 8-bit inner convolutions, calibrated on `images`.

    The first convolution and the dense layers stay float: they lose the most, and would gain little.
    """
    nodes = list(onnx.load_from_string(graph).graph.node)
    dense_start = [node.op_type for node in nodes].index("Flatten")
    float_nodes = nodes[:_FIRST_LAYER_NODES] + nodes[dense_start:]
    feeds = ({"patch": channels(image)} for image in images[:_CALIBRATION_IMAGES])
    calibration_reader = SimpleNamespace(get_next=lambda: next(feeds, None))
    with TemporaryDirectory() as folder, _silenced():
        float_file = Path(folder, "float.onnx")
        int8_file = Path(folder, "int8.onnx")
        float_file.write_bytes(graph)
        quantization.quantize_static(
            float_file,
            int8_file,
            calibration_reader,
            quantization.QuantFormat.QOperator,
            per_channel=True,
            reduce_range=True,  # Without VNNI, sums of full-range products saturate.
            activation_type=quantization.QuantType.QUInt8,
            nodes_to_exclude=[node.name for node in float_nodes],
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
