"""The nodes as child processes with a `Player` around them, out of reach of any robot."""

import os
import signal
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import rclpy
from rclpy.context import Context

from hand_tracker.errors import HandTrackerError
from hand_tracker.ros.parameters import NODES
from hand_tracker.ros.playback.player import Player

SEPARATE = tuple((node,) for node in NODES)  # For `Rig.start`: a process for each node.
TOGETHER = (NODES,)  # For `Rig.start`: one process for all three.
COMMAND = (sys.executable, "-m", "hand_tracker")
RUN = (*COMMAND, "run")
_GLOBAL_TOPICS = ("/tf", "/tf_static", "/diagnostics", "/clock")
_FIRST_DOMAIN_ID = 60  # The process id chooses a ROS domain from here on,
_DOMAIN_COUNT = 40  # among this many.
_STOP_SECONDS = 60  # How long a process gets to exit before it is killed.


def confine_to_localhost() -> None:
    """From here on, this process and its children discover only this machine, on a domain other than the usual 0."""
    for name in ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER"):
        os.environ.pop(name, None)
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    os.environ["ROS_DOMAIN_ID"] = str(_FIRST_DOMAIN_ID + os.getpid() % _DOMAIN_COUNT)
    if os.environ.get("ROS_DISTRO") == "humble":
        os.environ["ROS_LOCALHOST_ONLY"] = "1"


class Rig(ExitStack):
    """Runs the nodes in a namespace of their own, and stops them on exit.

    with Rig() as rig:
        rig.start()
        rig.player.start_camera()
        hands = rig.player.track(frame)
    """

    def __enter__(self) -> "Rig":
        self.choose_network()
        self.namespace = f"/rig_{uuid.uuid4().hex[:8]}"
        self.processes: list[subprocess.Popen[bytes]] = []
        self._folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self._log = self.enter_context((self._folder / "nodes.log").open("ab"))
        context = Context()
        rclpy.init(args=[], context=context)
        self.callback(context.shutdown)
        self.player = Player(context, self.namespace, self._check_processes)
        self.callback(self.player.destroy_node)
        self.callback(self.stop)
        return self

    def choose_network(self) -> None:
        """Sets the environment in which ROS starts."""
        confine_to_localhost()

    def start(self, groups: Sequence[Sequence[str]] = SEPARATE, **parameters: Any) -> None:
        """Starts one process per group of nodes, with every topic inside the rig's namespace."""
        parameters = {"camera_namespace": "camera", **parameters}
        assignments = [f"{name}:={value}" for name, value in parameters.items()]
        for group in groups:
            node_options = [f"--node={node}" for node in group]
            self.spawn(*node_options, *assignments, *self.ros_arguments)

    @property
    def ros_arguments(self) -> list[str]:
        """The arguments that put a node and the global topics inside the rig's namespace."""
        return ["--ros-args", "-r", f"__ns:={self.namespace}", *self.remappings(_GLOBAL_TOPICS)]

    def remappings(self, topics: Sequence[str]) -> list[str]:
        """Returns the arguments that move these absolute topics into the rig's namespace."""
        arguments = []
        for topic in topics:
            arguments += ["-r", f"{topic}:={self.namespace}{topic}"]
        return arguments

    def spawn(self, *arguments: str, program: Sequence[str] = RUN) -> "subprocess.Popen[bytes]":
        """Starts `hand-tracker run`, or another program, with these arguments."""
        # In a folder of its own, because `-m` would prefer a source tree in the working directory to the install.
        command = [*program, *arguments]
        process = subprocess.Popen(command, cwd=self._folder, stdout=self._log, stderr=self._log)
        self.processes.append(process)
        return process

    def kill(self, process: "subprocess.Popen[bytes]") -> None:
        """Ends one process as a crash does."""
        self.processes.remove(process)
        process.kill()
        process.wait()

    def stop(self, signal_number: int = signal.SIGINT) -> list[int]:
        """Stops the processes as Ctrl-C does, and returns their exit statuses."""
        processes = self.processes
        self.processes = []
        with ExitStack() as last_resort:
            for process in processes:
                last_resort.callback(process.kill)
                process.send_signal(signal_number)
            return [process.wait(timeout=_STOP_SECONDS) for process in processes]

    @property
    def log(self) -> str:
        """What the processes have printed."""
        return Path(self._log.name).read_text(errors="replace")

    def _check_processes(self) -> None:
        for process in self.processes:
            if process.poll() is not None:
                last_line = self.log.strip().rpartition("\n")[2]
                raise HandTrackerError(f"a node exited with status {process.returncode} ({last_line})")
