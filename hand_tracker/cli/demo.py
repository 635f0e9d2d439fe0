"""Play a generated RGB-D scene through the three ROS 2 nodes, print the error and write a video."""

import argparse
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from hand_tracker.cli.options import frame_count, random_seed
from hand_tracker.errors import HandTrackerError
from hand_tracker.ros import require_ros

if TYPE_CHECKING:
    from hand_tracker.frame import Frame
    from hand_tracker.hand import Hand

RATE_HZ = 30.0  # Of the scene and of the video.
Track = Callable[["Frame"], list["Hand"]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--video", type=Path, default=Path("out/demo.mp4"), metavar="FILE", help="Default: %(default)s."
    )
    parser.add_argument("--frames", type=frame_count, default=150, help="Default: %(default)s.")
    parser.add_argument("--seed", type=random_seed, default=0, help="Chooses the scene.")
    parser.add_argument("--without-ros", action="store_true", help="Call the three stages directly instead.")


def run(args: argparse.Namespace) -> None:
    import numpy as np
    from tqdm import tqdm

    from hand_tracker.anatomy.joints import TIPS
    from hand_tracker.frame import Frame
    from hand_tracker.recordings.video import open_video
    from hand_tracker.synthesis.sequence import KINECT, generate_sequence

    errors_mm = []
    with open_video(args.video, RATE_HZ) as video, ExitStack() as cleanup:
        track = _start_stages() if args.without_ros else _start_nodes(cleanup)
        scene = generate_sequence(args.frames, args.seed, KINECT, RATE_HZ)
        for truth in tqdm(scene, desc="Tracking", total=args.frames, unit="frame", leave=False, disable=None):
            frame = Frame(truth.stamp, truth.depth_mm, KINECT, truth.color)
            hands = track(frame)
            video.write(frame, [hand.joints for hand in hands])
            if hands:
                errors_mm.append(1000 * np.linalg.norm(hands[0].joints - truth.joints, axis=1))
    if not errors_mm:
        raise HandTrackerError(f"no hand was found in the scene (see {args.video}): try more --frames")
    errors = np.array(errors_mm)
    print(f"Found the hand in {len(errors)} of {args.frames} frames.")
    print(f"Mean error against the scene's truth: {errors.mean():.1f} mm; fingertips {errors[:, TIPS].mean():.1f} mm.")
    print(f"Wrote {args.video}.")


def _start_stages() -> Track:
    from hand_tracker.pipeline import HandTracker
    from hand_tracker.synthesis.sequence import KINECT

    print("Running the three stages without ROS. The first start compiles them.", flush=True)
    tracker = HandTracker(KINECT)
    return lambda frame: tracker.update(frame.depth, frame.stamp, frame.color)


def _start_nodes(cleanup: ExitStack) -> Track:
    require_ros()
    from hand_tracker.ros.playback.rig import Rig
    from hand_tracker.ros.skeletons import hand_from_message

    print("Starting three nodes, which talk over DDS on localhost. The first start compiles them.", flush=True)
    rig = cleanup.enter_context(Rig())
    rig.start()
    rig.player.start_camera()
    return lambda frame: [hand_from_message(hand) for hand in rig.player.track(frame).hands]
