"""Shows generated still scenes from homes and workplaces to the whole pipeline, and prints how often it is right."""

import argparse
import math
from collections import Counter
from functools import partial
from typing import Any

import numpy as np

from hand_tracker import Hand, HandTracker
from hand_tracker.cli.options import add_settings, between, chosen_settings
from hand_tracker.evaluation.tables import markdown
from hand_tracker.synthesis.mesh import UNSEEN_MESHES
from hand_tracker.synthesis.scene import KINECT
from hand_tracker.synthesis.shots import Shot, random_shots
from hand_tracker.training.workers import in_processes

RANDOM_STREAM = 100  # No trainer draws from it.
RATE_HZ = 30
SAME_HAND_M = 0.1
NOISE_MM = 1.0


def watch(tracker: HandTracker, shot: Shot, showings: int, rng: np.random.Generator) -> list[list[Hand]]:
    """Returns the hands of each showing of a still, which has new noise every time."""
    tracker.reset()
    tracker.camera = shot.camera
    noise = rng.normal(0, NOISE_MM, shot.depth_mm.shape).round().astype(np.int16)
    noisy = (shot.depth_mm + np.roll(noise, 37 * number) * (shot.depth_mm > 9) for number in range(showings))
    return [tracker.update(depth.astype(np.uint16), number / RATE_HZ) for number, depth in enumerate(noisy)]


def tally(settings: dict[str, Any], showings: int, with_hand: bool, count: int, seed: Any) -> Counter:
    rng = np.random.default_rng(seed)
    tracker = HandTracker(KINECT, **settings)
    counts = Counter()
    for shot in random_shots(rng, count, UNSEEN_MESHES, with_hand):
        if shot.subject[2] > tracker.settings.max_distance or (with_hand and not shot.shown[0]):
            continue
        frames = watch(tracker, shot, showings, rng)
        counts["scenes"] += 1
        if not with_hand:
            counts["false"] += any(frames)
            continue
        found = [hand for hand in frames[-1] if math.dist(hand.joints.mean(axis=0), shot.subject) < SAME_HAND_M]
        if found:
            errors_mm = [1000 * np.linalg.norm(hand.joints - shot.hands[0].joints, axis=1).mean() for hand in found]
            counts["found"] += 1
            counts["error_mm"] += min(errors_mm)
            counts["wrong side"] += found[np.argmin(errors_mm)].side != "right"
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=between(0, 10**6, int), default=1500, help="Scenes with a hand.")
    parser.add_argument("--empty", type=between(0, 10**6, int), default=5000, help="Scenes without one.")
    parser.add_argument("--showings", type=between(1, 1000, int), default=10, help="Of each scene. Default: 10.")
    parser.add_argument("--seed", type=between(0, 2**24, int), default=0)
    add_settings(parser)
    args = parser.parse_args()

    def total(with_hand: bool, count: int) -> Counter:
        work = partial(tally, chosen_settings(args), args.showings, with_hand)
        return sum(in_processes(work, count, (args.seed, RANDOM_STREAM, with_hand)), Counter())

    hands = total(True, args.hands)
    empty = total(False, args.empty)
    found = max(hands["found"], 1)
    rows = [
        [f"Found, of {hands['scenes']} hands in range and in sight", f"{hands['found'] / max(hands['scenes'], 1):.3f}"],
        ["Wrong side, of those found", f"{hands['wrong side'] / found:.3f}"],
        ["Mean joint error when found, mm", f"{hands['error_mm'] / found:.1f}"],
        [f"Scenes with a false hand, of {empty['scenes']} in range", str(empty["false"])],
    ]
    print(markdown(["Figure", "Value"], rows))


if __name__ == "__main__":
    main()
