"""Track hands in an image folder or a ROS 2 bag, without ROS."""

import argparse
from contextlib import nullcontext
from pathlib import Path

from hand_tracker.cli.options import add_settings, chosen_settings, frame_rate
from hand_tracker.errors import HandTrackerError
from hand_tracker.files import refuse_overwriting, replacing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="SOURCE", help="An image folder or a ROS 2 bag.")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="A .jsonl file: one line per frame.")
    parser.add_argument("--video", type=Path, metavar="FILE", help="An .mp4 or .avi file with the skeletons drawn.")
    source = parser.add_argument_group("reading the source")
    source.add_argument("--calibration", type=Path, metavar="FILE", help="A camera_info.yaml to use for the depth.")
    source.add_argument("--rate", type=frame_rate, metavar="HZ", help="A folder's frames a second. Default: 30.")
    source.add_argument("--depth-topic", metavar="TOPIC", help="A bag's depth images, if it has several.")
    source.add_argument("--info-topic", metavar="TOPIC", help="The depth camera's CameraInfo.")
    source.add_argument("--color-topic", metavar="TOPIC", help="Colour registered to the depth; '' for none.")
    add_settings(parser)


def run(args: argparse.Namespace) -> None:
    from tqdm import tqdm

    from hand_tracker.pipeline import HandTracker
    from hand_tracker.recordings.bag_reader import Topics
    from hand_tracker.recordings.jsonl import LABELS_FILE, tracks_line
    from hand_tracker.recordings.source import open_source
    from hand_tracker.recordings.video import open_video

    if args.out.suffix.lower() != ".jsonl":
        raise HandTrackerError(f"cannot write tracks to {args.out}: end its name in .jsonl")
    inputs = [args.source, args.source / LABELS_FILE, args.calibration, args.skin_model]
    refuse_overwriting([args.out, args.video], inputs)
    topics = Topics(args.depth_topic, args.info_topic, args.color_topic)
    tracker, frames_read, frames_with_hands = None, 0, 0
    # In this order, both files are complete before either replaces an older one.
    with (
        open_source(args.source, args.calibration, args.rate, topics) as recording,
        replacing(args.out) as draft,
        open_video(args.video, recording.rate) if args.video else nullcontext() as video,
        draft.open("w") as tracks,
        tqdm(recording, desc="Tracking", unit="frame", leave=False, disable=None) as frames,
    ):
        for frame in frames:
            tracker = tracker or HandTracker(frame.camera, **chosen_settings(args))
            tracker.camera = frame.camera
            hands = tracker.update(frame.depth, frame.stamp, frame.color)
            tracks.write(tracks_line(frames_read, frame.stamp, hands))
            if video:
                video.write(frame, [hand.joints for hand in hands])
            frames_read += 1
            frames_with_hands += bool(hands)
    print(f"Wrote {args.out}: a hand in {frames_with_hands} of {frames_read} frames.")
