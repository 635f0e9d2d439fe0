"""Runs some of the nodes in this process until it is told to stop."""

import gc
import os
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from importlib import import_module
from typing import Any

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from hand_tracker.errors import HandTrackerError
from hand_tracker.ros.config import Config
from hand_tracker.ros.dds import large_image_profile


def serve(
    nodes: Sequence[str], overrides: Mapping[str, Any], config: Config | None, ros_arguments: Sequence[str]
) -> None:
    """Runs these nodes, named as in `parameters.NODES`, until Ctrl-C, SIGTERM or SIGHUP."""

    def make(name: str) -> Any:
        # Imported by name, so that a process loads only its own stages.
        module = import_module(f"hand_tracker.ros.{name}")
        class_name = name.title().replace("_", "")  # pose_node holds PoseNode.
        node_class = getattr(module, class_name)
        return node_class(overrides, config)

    spin([partial(make, name) for name in nodes], ros_arguments, large_images=True)


def spin(makers: Sequence[Callable[[], Any]], ros_arguments: Sequence[str], large_images: bool = False) -> None:
    """Runs the nodes that `makers` make, until Ctrl-C, SIGTERM or SIGHUP."""
    stop_requests: list[int] = []
    stop_signals = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # Under nohup, the nodes are meant to outlive the terminal.
        stop_signals.append(signal.SIGHUP)
    # While the nodes start, each of these signals raises `KeyboardInterrupt`.
    _set_handler(stop_signals, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as cleanup:
        cleanup.enter_context(ros_running(ros_arguments, large_images))
        executor = SingleThreadedExecutor()
        # Discovery can take seconds, and begins with a process's first node. This one lets it run while models load.
        discovery_node = rclpy.create_node(
            f"_starting_{os.getpid()}", use_global_arguments=False, enable_rosout=False, start_parameter_services=False
        )
        for make in makers:
            node = make()
            cleanup.callback(node.destroy_node)
            executor.add_node(node)
        discovery_node.destroy_node()
        for node in executor.get_nodes():
            node.get_logger().info("started")
        gc.freeze()  # a full collection of all that has been loaded would stall the nodes for longer than a frame
        # From here on a signal lets the frame finish. The nodes' graph timers wake the loop while no frames come.
        _set_handler(stop_signals, lambda received, _: stop_requests.append(received))
        while not stop_requests:
            executor.spin_once()
        # `ros2 launch` repeats the terminal's Ctrl-C, which must not kill an interpreter that is already exiting.
        _set_handler(stop_signals, signal.SIG_IGN)


def _set_handler(signals: Sequence[int], handler: Callable[[int, Any], Any] | signal.Handlers) -> None:
    for number in signals:
        signal.signal(number, handler)


@contextmanager
def ros_running(arguments: Sequence[str], large_images: bool = False) -> Iterator[None]:
    """Starts rclpy's default context, and shuts it down afterwards.

    `arguments` are those after --ros-args. Ctrl-C still raises `KeyboardInterrupt`.
    """
    transport = large_image_profile() if large_images else nullcontext()
    with transport:
        try:
            # rclpy's own handlers would shut ROS down in the middle of a callback.
            rclpy.init(args=["hand-tracker", "--ros-args", *arguments], signal_handler_options=SignalHandlerOptions.NO)
        except RuntimeError as error:
            reason = " ".join(str(error).split())
            raise HandTrackerError(
                f"ROS did not start ({reason}): check what follows --ros-args, and any parameter file"
            ) from error
        try:
            yield
        finally:
            rclpy.shutdown()
