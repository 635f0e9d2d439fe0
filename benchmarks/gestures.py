"""Gestures from generated depth of unseen hands, through the whole pipeline. Prints Markdown tables."""

import argparse
from collections import Counter
from functools import partial
from itertools import islice

from hand_tracker import HandTracker
from hand_tracker.cli.options import add_settings, between, chosen_settings
from hand_tracker.evaluation.tables import markdown
from hand_tracker.gestures.events import EventWatcher
from hand_tracker.synthesis.film import film_clips
from hand_tracker.synthesis.scene import KINECT
from hand_tracker.synthesis.signs import SIGN_FAMILIES, pinching, signing

SIGNS = (*SIGN_FAMILIES, None)


def signs_read(tracker: HandTracker, number: int | None, clips: int, seed: int) -> Counter:
    """Every frame counts, the first too. One without a hand counts as no sign."""
    counts = Counter()
    for clip in islice(film_clips(partial(signing, number=number), 100 * seed + (number or 0)), clips):
        for frame in clip:
            hands = tracker.update(frame.depth_mm, frame.stamp)
            counts[hands[0].gesture.number_sign if hands else None] += 1
    return counts


def clean_pinches(tracker: HandTracker, clips: int, seed: int) -> int:
    """How many give one start, one end, and no grab."""
    clean = 0
    for clip in islice(film_clips(pinching, seed), clips):
        watcher = EventWatcher()
        events = [e for frame in clip for e in watcher.update(tracker.update(frame.depth_mm, frame.stamp), frame.stamp)]
        seen = [(event.kind, event.started) for event in events if event.kind in ("pinch", "grab")]
        clean += seen == [("pinch", True), ("pinch", False)]
    return clean


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=between(1, 9999, int), default=40, help="For each sign. Default: 40.")
    parser.add_argument("--seed", type=between(0, 2**24, int), default=0)
    add_settings(parser)
    args = parser.parse_args()
    tracker = HandTracker(KINECT, **chosen_settings(args))
    counts = {number: signs_read(tracker, number, args.clips, args.seed) for number in SIGNS}
    shares = {shown: [read[number] / read.total() for number in SIGNS] for shown, read in counts.items()}
    rows = [[str(shown or "relaxed"), *(f"{100 * s:.0f}" if s else "" for s in row)] for shown, row in shares.items()]
    print(markdown(["Shown; read as, %", *(str(number or "none") for number in SIGNS)], rows))
    right = sum(counts[number][number] for number in SIGN_FAMILIES) / sum(counts[n].total() for n in SIGN_FAMILIES)
    print(f"\nRight over the ten signs: {right:.3f}. None for a relaxed hand: {shares[None][-1]:.3f}.")
    print(f"Pinches with one start and one end: {clean_pinches(tracker, args.clips, args.seed)} of {args.clips}.")


if __name__ == "__main__":
    main()
