"""Times GHand's forests on one CPU core and on the GPU, from regions in host memory to hands in host memory."""

import argparse
import sys
import time

import numpy as np

from hand_tracker import HandTrackerError
from hand_tracker.cli.options import between
from hand_tracker.evaluation.tables import markdown
from hand_tracker.models.archive import SHIPPED
from hand_tracker.pose.estimator import Forests
from hand_tracker.pose.ghand.model import GHandModel
from hand_tracker.pose.proposals import Hypothesis, SidedRegion
from hand_tracker.synthesis.mesh import UNSEEN_MESHES, random_hand
from hand_tracker.synthesis.samples import hand_sample
from hand_tracker.synthesis.views import any_view

BATCHES = (1, 16, 64, 256, 1024)


def timed(forests: Forests, frames: list[SidedRegion], batch: int) -> tuple[float, list[Hypothesis]]:
    """Seconds for each frame, and the hands."""
    forests.read(frames[:batch])
    start = time.perf_counter()
    found = [hand for first in range(0, len(frames), batch) for hand in forests.read(frames[first : first + batch])]
    return (time.perf_counter() - start) / len(frames), found


def agree(a: Hypothesis, b: Hypothesis) -> bool:
    return abs(a.candidates - b.candidates).max() < 0.0005


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=between(1, 10**5, int), default=2048, help="Default: 2048.")
    count, rng = parser.parse_args().frames, np.random.default_rng(0)
    from hand_tracker.pose.cuda.ghand import CudaGHand  # Importing it fails without numba-cuda.

    cpu = GHandModel.load(SHIPPED)
    gpu = CudaGHand(cpu)
    meshes = [random_hand(rng, UNSEEN_MESHES) for _ in range(min(count, 16))]
    frames = [SidedRegion(hand_sample(rng, meshes[i % 16], any_view).region, "right") for i in range(count)]
    on_cpu, expected = timed(cpu, frames, 1)
    rows = [["CPU", "1", f"{1000 * on_cpu:.3f}", f"{1 / on_cpu:.0f}", "1.0", ""]]
    for batch in (batch for batch in BATCHES if batch <= count):
        seconds, found = timed(gpu, frames, batch)
        same = np.mean(list(map(agree, found, expected)))
        figures = f"{1000 * seconds:.3f}", f"{1 / seconds:.0f}", f"{on_cpu / seconds:.1f}", f"{same:.1%}"
        rows.append(["GPU", str(batch), *figures])
    print(markdown(["Device", "Batch", "ms a frame", "Frames a second", "Times the CPU", "Within 0.5 mm"], rows))


if __name__ == "__main__":
    try:
        main()
    except HandTrackerError as error:
        sys.exit(f"error: {error}")
