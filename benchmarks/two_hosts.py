"""The camera and segmentation_node on one host, the other nodes on a second, and the traffic between them.

The hosts are two private network namespaces with a veth pair, so this needs root and iproute2, and reaches no network.
"""

import os
import subprocess
import sys
from pathlib import Path

from pacing import COLUMNS, scene_frames, send_at

from hand_tracker.ros.playback.rig import RUN, Rig

FRAMES, RATE_HZ = 600, 30
# Fast DDS takes whoever shares its machine id for a neighbour in shared memory.
SECOND_HOST = """
mount -t tmpfs tmpfs /dev/shm
tr -d - < /proc/sys/kernel/random/uuid > /dev/shm/id
[ ! -e /etc/machine-id ] || mount --bind /dev/shm/id /etc/machine-id
nsenter --target $PPID --net ip link set far netns $$
"""


def network_up(device: str, number: int) -> str:
    return f"ip link set lo up; ip addr add 10.77.0.{number}/24 dev {device}; ip link set {device} up"


class TwoHosts(Rig):
    def choose_network(self) -> None:
        super().choose_network()
        os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "SUBNET"


def link_bytes() -> tuple[int, int]:
    """Sent to the second host, and received from it."""
    fields = Path("/proc/net/dev").read_text().partition("near:")[2].split()
    return int(fields[8]), int(fields[0])


def measure() -> None:
    link = f"mount -t tmpfs tmpfs /dev/shm; ip link add near type veth peer name far; {network_up('near', 1)}"
    subprocess.run(["sh", "-ec", link], check=True)
    # DDS passes over an interface without a carrier, so the link is up before any node starts.
    script = f"{SECOND_HOST}{network_up('far', 2)}; echo up; exec cat"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["unshare", "--net", "--mount", "sh", "-ec", script], **pipes) as host:
        host.stdout.readline()
        scene = scene_frames(color=True)
        with TwoHosts() as rig:
            rig.start([["segmentation_node"]])
            remote = ("nsenter", f"--target={host.pid}", "--net", "--mount", *RUN)
            rig.spawn("--node=pose_node", "--node=tracking_node", *rig.ros_arguments, program=remote)
            rig.player.start_camera()
            send_at(rig.player, scene, RATE_HZ, 30)
            before = link_bytes()
            figures = send_at(rig.player, scene, RATE_HZ, FRAMES, first=30)
            there, back = (
                8e-6 * (now - then) * RATE_HZ / FRAMES for now, then in zip(link_bytes(), before, strict=True)
            )
    images = 8e-6 * (scene[0].depth.nbytes + scene[0].color.nbytes) * RATE_HZ
    print(f"| {COLUMNS} | Images, Mbit/s | To the second host | Back |\n|---|---|---|---|---|---|---|")
    print(f"| {figures} | {images:.0f} | {there:.1f} | {back:.1f} |")


if __name__ == "__main__":
    if sys.argv[1:] == ["--inside"]:
        measure()
    else:
        os.execvp("unshare", ["unshare", "--net", "--mount", sys.executable, __file__, "--inside"])
