"""Track hands in an image folder or a bag, without ROS."""

import argparse
from contextlib import ExitStack, closing
from pathlib import Path

from hand_tracker._util.files import refuse_overwriting
from hand_tracker.cli.options import add_settings, add_source_options, chosen_settings, chosen_topics


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="SOURCE", help="An image folder, or a ROS 2 or ROS 1 bag.")
    parser.add_argument(
        "--out",
        type=Path,
        action="append",
        required=True,
        metavar="FILE",
        help="A .jsonl, .csv or .mcap file, or a new folder for a ROS 2 bag. May be repeated.",
    )
    parser.add_argument("--video", type=Path, metavar="FILE", help="An .mp4 or .avi file with the skeletons drawn.")
    add_source_options(parser)
    add_settings(parser)


def run(args: argparse.Namespace) -> None:
    from tqdm import tqdm

    from hand_tracker._util.parallel import ahead
    from hand_tracker.pipeline import track_frames
    from hand_tracker.recordings.jsonl import LABELS_FILE
    from hand_tracker.recordings.source import open_source
    from hand_tracker.recordings.storage import bag_files
    from hand_tracker.recordings.track_writers import Tracked, open_tracks
    from hand_tracker.recordings.video import open_video

    settings = chosen_settings(args)
    outputs = list(dict.fromkeys(args.out))  # Each path once, in the order given.
    recording_files = [args.source, args.source / LABELS_FILE, *bag_files(args.source)]
    settings_files = [args.calibration, args.config, *map(settings.get, ("skin_model", "landmark_model", "gestures"))]
    refuse_overwriting([*outputs, args.video], [*recording_files, *settings_files])
    frames_read = 0
    frames_with_hands = 0
    with ExitStack() as files:
        recording = files.enter_context(open_source(args.source, args.calibration, args.rate, chosen_topics(args)))
        writers = [files.enter_context(open_tracks(path)) for path in outputs]
        # Last in and so first out: a video that fails its check leaves the older tracks as they were.
        video = files.enter_context(open_video(args.video, recording.rate)) if args.video else None
        frames = files.enter_context(closing(ahead(recording)))
        tracked = track_frames(frames, **settings)
        if video:
            # The tracking gets a thread of its own, and this one draws and encodes.
            tracked = files.enter_context(closing(ahead(tracked)))
        progress = tqdm(tracked, desc="Tracking", total=len(recording), unit="frame", leave=False, disable=None)
        for frame, hands, events in files.enter_context(progress):
            for write in writers:
                write(Tracked(frames_read, frame, hands, events))
            if video:
                video.write(frame, [hand.joints for hand in hands])
            frames_read += 1
            if hands:
                frames_with_hands += 1
    print(f"Wrote {', '.join(map(str, outputs))}: a hand in {frames_with_hands} of {frames_read} frames.")
