"""Plays a generated bag to the three executables of a colcon install, and checks the hands that they publish."""

import json
import sys
from pathlib import Path

import numpy as np

from hand_tracker.ros.parameters import NODES
from hand_tracker.ros.playback.player import CAMERA_TOPICS
from hand_tracker.ros.playback.rig import Rig
from hand_tracker.ros.skeletons import hand_from_message

WORST_MEAN_ERROR_METRES = 0.02


def main(bag: Path, executables: Path) -> None:
    labels = [json.loads(line) for line in (bag / "labels.jsonl").read_text().splitlines()]
    with Rig() as rig:
        for node in NODES:
            rig.spawn("camera_namespace:=camera", *rig.ros_arguments, program=[str(executables / node)])
        rig.player.wait_for(lambda: "tracking_node" in rig.player.health, "tracking_node")
        play = ["play", str(bag), "--loop", "--speed", "0.5", *rig.ros_arguments, *rig.remappings(CAMERA_TOPICS)]
        rig.spawn(*play, program=[str(executables / "hand-tracker")])
        rig.player.wait_for(lambda: len(rig.player.arrivals) == len(labels), "every frame of the bag")
        errors = []
        for stamp, label in zip(sorted(rig.player.arrivals), labels, strict=True):
            for hand in rig.player.arrivals[stamp][1].hands:
                errors.append(np.linalg.norm(hand_from_message(hand).joints - label["joints"], axis=1).mean())
    print(f"A hand in {len(errors)} of {len(labels)} frames, {1000 * np.mean(errors):.1f} mm from the truth.")
    if len(errors) < 0.8 * len(labels) or np.mean(errors) > WORST_MEAN_ERROR_METRES:
        sys.exit("That is too few, or too far.")


if __name__ == "__main__":
    main(*(Path(word).resolve() for word in sys.argv[1:]))
