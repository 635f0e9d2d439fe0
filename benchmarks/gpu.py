"""Times GHand's pose stage on one CPU core and on the GPU, from regions in host memory to hands in host memory."""

import argparse
import sys
import time

import numpy as np

from hand_tracker import HandTrackerError
from hand_tracker._util.clock import FrameTime
from hand_tracker.cli.options import between
from hand_tracker.evaluation.tables import markdown
from hand_tracker.pose.estimator import PoseEstimator
from hand_tracker.pose.proposals import Proposals
from hand_tracker.settings import Settings
from hand_tracker.synthesis.mesh import UNSEEN_MESHES, random_hand
from hand_tracker.synthesis.samples import hand_sample
from hand_tracker.synthesis.views import any_view

BATCHES = (1, 16, 64, 256, 1024)


def timed(estimator: PoseEstimator, frames: list, batch: int) -> tuple[float, list]:
    """Seconds for each frame, and the proposals."""
    estimator.update_all(frames[:batch])
    start = time.perf_counter()
    found = [own for first in range(0, len(frames), batch) for own in estimator.update_all(frames[first:][:batch])]
    return (time.perf_counter() - start) / len(frames), found


def joints(proposals: Proposals) -> np.ndarray:
    return proposals.hypotheses[0].candidates


def agree(a: list, b: list) -> bool:
    return len(a) == len(b) and all(abs(joints(x) - joints(y)).max() < 0.0005 for x, y in zip(a, b, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=between(1, 10**5, int), default=2048, help="Default: 2048.")
    count, rng = parser.parse_args().frames, np.random.default_rng(0)
    gpu, cpu = (PoseEstimator(Settings("ghand", device=device)) for device in ("cuda", "cpu"))
    meshes = [random_hand(rng, UNSEEN_MESHES) for _ in range(min(count, 16))]
    frames = [([hand_sample(rng, meshes[i % 16], any_view).region], FrameTime(0, i / 30)) for i in range(count)]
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
