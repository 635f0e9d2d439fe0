"""How the running nodes take bad frames, crashes, a flood and a long day. Each prints its figures, or fails."""

import argparse
import itertools
import os
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from pacing import COLUMNS, nth_messages, scene_frames, send_at

from hand_tracker.errors import HandTrackerError
from hand_tracker.frame import Frame
from hand_tracker.messages.assembly import FrameAssembler
from hand_tracker.messages.decoding import seconds
from hand_tracker.recordings.bag_writer import COLOR_TOPIC, DEPTH_TOPIC, INFO_TOPIC
from hand_tracker.ros.parameters import NODES
from hand_tracker.ros.playback.rig import Rig
from hand_tracker.ros.skeletons import hand_from_message, is_publishable

sys.path.append(str(Path(__file__).parents[1] / "test"))
from recordings.malformed import malformed_frames

DEPTH_ONLY = {COLOR_TOPIC: ""}


def malformed(rig: Rig, scene: list[Frame], share: float) -> None:
    """A frame that can be tracked is waited for, and one that must be refused gets 10 ms."""
    player, assembler, refused, slowest = rig.player, FrameAssembler("", "", print), 0, 0.0
    counts = {"": round(7000 * share), DEPTH_TOPIC: round(3000 * share)}
    for compressed, count in counts.items():
        player.start_camera(DEPTH_ONLY, compressed=compressed)
        player.listen_until(time.monotonic() + 1)
        for info, image in malformed_frames(count, scene[0], bool(compressed)):
            assembler.depth.info, start = info, time.monotonic()
            player.send({INFO_TOPIC: info})
            try:
                assembler.frame(image)
            except HandTrackerError:
                refused += 1
                player.send({DEPTH_TOPIC: image})
                player.listen_until(time.monotonic() + 0.01)
            else:
                player.track({DEPTH_TOPIC: image})
            slowest = max(slowest, time.monotonic() - start)
    hands = [hand_from_message(hand) for message in player.received for hand in message.hands]
    print(f"{sum(counts.values())} frames, {refused} of them refused; the slowest took {slowest:.2f} s.")
    print(f"{len(hands)} hands, {sum(not is_publishable(hand) for hand in hands)} of them not finite.")
    print(
        f"Log: {len(rig.log.splitlines())} lines, {rig.log.count('withholding')} of them for a hand that was withheld."
    )


def explanations(rig: Rig, scene: list[Frame], _share: float) -> None:
    """From the first bad frame at 30 Hz, or for silence from the last good one, to the line in the log."""
    good = nth_messages(scene, 0)
    depth, info = good[DEPTH_TOPIC], good[INFO_TOPIC]
    faults = {
        "no calibration": {DEPTH_TOPIC: depth},
        "the calibration is unusable": {INFO_TOPIC: replace(info, k=0 * info.k), DEPTH_TOPIC: depth},
        "encoding is": good | {DEPTH_TOPIC: replace(depth, encoding="8UC1")},
        "wrong units": nth_messages([replace(scene[0], depth=scene[0].depth.astype(np.float32))], 0),
        "no depth": {},
    }
    print("| Fault | Said after, s |\n|---|---|")
    for text, messages in faults.items():
        start, before = time.monotonic(), len(rig.log)
        while text not in rig.log[before:] and time.monotonic() < start + 10:
            rig.player.send(messages)
            rig.player.listen_until(time.monotonic() + 1 / 30)
        print(f"| {text} | {time.monotonic() - start:.2f} |")


def restarts(rig: Rig, scene: list[Frame], share: float) -> None:
    """A node has returned when it has loaded its models, and logs that it has started."""
    player, frames = rig.player, itertools.count()

    def stream_until(condition: Callable[[], object]) -> float:
        def step() -> object:
            player.send(nth_messages(scene, next(frames)))
            player.listen_until(time.monotonic() + 1 / 30)
            return condition()

        player.wait_for(step, "the nodes")
        return time.monotonic()

    print("| Killed | From its return to a hand, worst s | From its launch, worst s | Stale hands |\n|---|---|---|---|")
    stream_until(lambda: player.received and player.received[-1].hands)
    for victim in (*NODES, "camera"):
        delays, stale = [], 0
        for _ in range(max(round(5 * share), 1)):
            starts = rig.log.count(": started")
            if victim in NODES:
                rig.kill(next(process for process in rig.processes if f"--node={victim}" in process.args))
                until = time.monotonic() + 1
                stream_until(lambda until=until: time.monotonic() > until)
            else:
                player.stop_camera()
                player.listen_until(time.monotonic() + 1)
            player.received.clear()
            launch, fresh = time.monotonic(), next(frames) / 30
            if victim in NODES:
                rig.start([[victim]])
                back = stream_until(lambda starts=starts: rig.log.count(": started") > starts)
            else:
                back = time.monotonic()
                player.start_camera(DEPTH_ONLY)
            resumed = stream_until(lambda: any(message.hands for message in player.received))
            delays.append((resumed - back, resumed - launch))
            stale += sum(bool(each.hands) and seconds(each.header.stamp) < fresh for each in player.received)
        print("| {} | {:.2f} | {:.2f} | {} |".format(victim, *np.max(delays, axis=0), stale), flush=True)


def flood(rig: Rig, scene: list[Frame], share: float) -> None:
    """The usual rate, and then ten times that for three spells in a row."""
    print(f"| Asked, Hz | Sent, Hz | {COLUMNS} |\n|---|---|---|---|---|---|")
    first = 0
    for rate in (30, 300, 300, 300):
        count, start = round(10 * share * rate), time.monotonic()
        figures = send_at(rig.player, scene, rate, count, first)
        print(f"| {rate} | {count / (time.monotonic() - start - 1):.0f} | {figures} |", flush=True)
        first += count


def endurance(rig: Rig, scene: list[Frame], share: float) -> None:
    """In lockstep, at 320x240. The hand leaves every 300 frames, so that tracks keep starting and ending."""
    camera = scene[0].camera.window(range(0, 480, 2), range(0, 640, 2))
    small = [replace(frame, depth=frame.depth[::2, ::2].copy(), camera=camera) for frame in scene]
    empty, count = [replace(small[0], depth=0 * small[0].depth)], round(100_000 * share)
    print(f"| Frames | {' | '.join(f'{node}, MB' for node in NODES)} |\n|---|---|---|---|")
    for index in range(1, count + 1):
        rig.player.track(nth_messages(empty if index % 300 > 285 else small, index))
        rig.player.received.clear()
        rig.player.arrivals.clear()
        if index % (count // 10) == 0:
            pages = (int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) for process in rig.processes)
            print(f"| {index} |", *(f"{n * os.sysconf('SC_PAGE_SIZE') / 1e6:.1f} |" for n in pages), flush=True)


def main() -> None:
    faults = {fault.__name__: fault for fault in (malformed, explanations, restarts, flood, endurance)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fault", choices=faults)
    parser.add_argument("--share", type=float, default=1.0, help="Of the full length. Default: 1.")
    args = parser.parse_args()
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} before.\n")
    scene = scene_frames()
    with Rig() as rig:
        rig.start()
        rig.player.start_camera(DEPTH_ONLY)
        faults[args.fault](rig, scene, args.share)
        if any(rig.stop()):
            sys.exit(f"a node failed:\n{rig.log}")


if __name__ == "__main__":
    main()
