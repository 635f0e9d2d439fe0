"""Seeded frames that no camera should send. benchmarks/faults.py uses them too."""

from dataclasses import replace

import numpy as np
from recordings.samples import compressed_depth

from hand_tracker.recordings.bag_types import MESSAGES
from hand_tracker.recordings.bag_writer import header_message, image_message, info_message

EXTREME_FLOATS = (0.0, -1.0, 1e-30, 1e-6, 1e9, 1e300, np.nan, np.inf, -np.inf)
EXTREME_SIZES = (0, 1, 7, 4097, 2**31, 2**32 - 1)


def malformed_frames(count, good, compressed, seed=0):
    """(CameraInfo, image) pairs, each made from a quarter-size copy of the frame `good` with something wrong."""
    random = np.random.default_rng(seed)
    depth, camera = good.depth[::2, ::2], good.camera.window(range(0, 480, 2), range(0, 640, 2))
    packed = [compressed_depth(None, each, codec) for codec in ("png", "rvl") for each in (depth, depth / 1000)]
    for index in range(count):
        header = header_message(index / 30 if random.random() < 0.95 else random.uniform(0, 100))
        info, image = info_message(header, camera), image_message(header, depth, "16UC1")
        if compressed:
            image = _damaged(replace(packed[index % 4], header=header), random)
        elif index % 3 == 0:
            pixels = _extreme_pixels(depth, random)
            image = image_message(header, pixels, "32FC1" if pixels.dtype.kind == "f" else "16UC1")
        elif index % 3 == 1:
            image = replace(image, **_wrong_fields(image, random))
        else:
            info = _wrong_calibration(info, random)
        yield info, image


def _pick(random, options):
    return options[random.integers(len(options))]


def _extreme_pixels(depth, random):
    options = (
        lambda: np.full_like(depth, _pick(random, (0, 1, 150, 600, 65535))),
        lambda: random.integers(0, _pick(random, (2, 1500, 65536)), depth.shape, np.uint16),
        lambda: random.normal(random.uniform(200, 1400), 10, depth.shape).astype(np.uint16),
        lambda: random.integers(0, 2**32, depth.shape, np.uint32).view(np.float32),
        lambda: np.full(depth.shape, _pick(random, (np.nan, np.inf, -np.inf, -1, 3e38)), np.float32),
        lambda: depth * (random.random(depth.shape) < random.random()),
        lambda: (depth * random.uniform(0.1, 3)).astype(np.uint16),
    )
    return _pick(random, options)()


def _wrong_fields(image, random):
    options = (
        {"data": image.data[: random.integers(len(image.data))]},
        {_pick(random, ("width", "height", "step")): _pick(random, EXTREME_SIZES)},
        {"encoding": _pick(random, ("", "8UC1", "32FC1", "rgb8", "16uc1"))},
        {"is_bigendian": 1},
    )
    return _pick(random, options)


def _wrong_calibration(info, random):
    matrix, size = info.k.copy(), _pick(random, EXTREME_SIZES)
    matrix[_pick(random, (0, 2, 4, 5, 6))] = _pick(random, EXTREME_FLOATS)
    options = (
        {"k": matrix},
        {"k": info.k * 10 ** random.uniform(-4, 4)},
        {"d": random.normal(0, 10 ** random.uniform(-1, 3), random.integers(15))},
        {"d": np.full(5, _pick(random, EXTREME_FLOATS))},
        {_pick(random, ("width", "height", "binning_x", "binning_y")): size},
        {"roi": MESSAGES.RegionOfInterest(x_offset=size, width=_pick(random, (320, size)), height=240)},
    )
    return replace(info, **_pick(random, options))


def _damaged(image, random):
    data = image.data.copy()
    if random.random() < 0.3:
        return replace(image, data=data[: random.integers(len(data))])
    places = random.integers(0, _pick(random, (24, len(data))), _pick(random, (1, 3, 100)))
    data[places] = random.integers(0, 256, len(places))
    return replace(image, data=data)
