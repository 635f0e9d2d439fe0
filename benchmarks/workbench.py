"""The workbench: its rate with a large structure over real DDS, or an animation of the scripted scene."""

import argparse
import time
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from PIL import Image

from hand_tracker import HandTracker
from hand_tracker.cli.options import between
from hand_tracker.frame import Frame
from hand_tracker.messages.overlay import draw_skeletons
from hand_tracker.synthesis.film import film
from hand_tracker.synthesis.scene import KINECT
from hand_tracker.synthesis.workbench import at_the_workbench, helix_bundle
from hand_tracker.workbench.bench import Bench
from hand_tracker.workbench.menu import ITEMS
from hand_tracker.workbench.molecule import read_molecule
from hand_tracker.workbench.shapes import control_shapes, hand_shapes, labels, molecule_shapes
from hand_tracker.workbench.stereo import view

SECONDS = 5


def animate(structure: Path, out: Path) -> None:
    """The depth image with the tracked skeletons, mirrored as its user would like it, beside the workbench."""
    bench, tracker, pictures = Bench([read_molecule(structure)]), HandTracker(KINECT), []
    clip = at_the_workbench(np.random.default_rng(0), bench.menu_places[ITEMS.index("style")])
    for index, (stamp, depth_mm, _, _) in enumerate(film(clip)):
        hands = tracker.update(depth_mm, stamp)
        bench.move_hands({hand.id: hand.palm_to_camera for hand in hands})
        for hand in hands:
            bench.point(
                hand.id, hand.gesture.ray_origin, hand.gesture.ray_direction, hand.gesture.name == "point", stamp
            )
        for event in tracker.events:
            if event.kind == "grab":
                bench.grab(event.hand_id, event.started)
            elif event.kind == "pinch" and event.started:
                bench.pinch(event.hand_id, event.position)
        if index % 3 == 0:
            joints = [hand.joints for hand in hands]
            seen = draw_skeletons(Frame(stamp, depth_mm, KINECT), joints)[:, 580:60:-1, ::-1]
            shapes = [*molecule_shapes(bench), *control_shapes(bench), *map(hand_shapes, joints)]
            picture = np.hstack([seen, view(shapes, labels(bench), bench.home)[95:575, 60:580]])
            pictures.append(Image.fromarray(cv2.resize(picture, None, fx=0.62, fy=0.62, interpolation=cv2.INTER_AREA)))
    palette = Image.fromarray(np.vstack(pictures[::10])).quantize(64, Image.Quantize.FASTOCTREE)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    first.save(out, save_all=True, append_images=rest, duration=100, loop=0, optimize=True)


def measure(structure: Path) -> None:
    """Two grabbing hands zoom at 30 Hz, so that every atom's place changes in every frame."""
    from sensor_msgs.msg import Image as ImageMessage
    from visualization_msgs.msg import MarkerArray

    from hand_tracker.msg import HandEvent, HandSkeleton, HandSkeletonArray
    from hand_tracker.ros.playback.rig import COMMAND, Rig

    with Rig() as rig:
        rig.spawn("workbench", str(structure), *rig.ros_arguments, program=COMMAND)
        player, frames, heard = rig.player, count(), []
        hands, events = (
            player.create_publisher(HandSkeletonArray, "hands", 9),
            player.create_publisher(HandEvent, "events", 9),
        )
        player.wait_for(events.get_subscription_count, "the workbench")
        player.listen_until(time.monotonic() + 3)
        for hand in (1, 2):
            events.publish(HandEvent(id=hand, kind="grab", started=True))
        for topic, kind in (("markers", MarkerArray), ("stereo", ImageMessage)):
            listener = player.create_subscription(kind, f"workbench/{topic}", heard.append, 100, raw=True)
            start = time.monotonic()
            for tick in range(30 * (SECONDS + 1)):
                message = HandSkeletonArray(hands=[HandSkeleton(id=1), HandSkeleton(id=2)])
                message.header.frame_id, message.hands[0].palm.position.x = (
                    "camera",
                    0.3 + 0.05 * np.sin(next(frames) / 9),
                )
                hands.publish(message)
                player.listen_until(start + (tick + 1) / 30)
                if tick == 29:
                    heard.clear()
            drawn = [data for data in heard if topic == "stereo" or b"atoms\0" in data[:80]]
            print(f"{topic}: {len(drawn) / SECONDS:.1f} a second, of {len(drawn[-1]) / 1000:.0f} kB")
            player.destroy_subscription(listener)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--atoms", type=between(4, 99_000, int), default=10_000, help="Default: 10000.")
    parser.add_argument("--animation", type=Path, metavar="FILE", help="Write a GIF instead of measuring.")
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        structure = Path(folder, "helices.pdb")
        structure.write_text(helix_bundle(args.atoms))
        animate(structure, args.animation) if args.animation else measure(structure)


if __name__ == "__main__":
    main()
