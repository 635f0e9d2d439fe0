"""What the three nodes have in common."""

from collections.abc import Callable, Mapping
from typing import Any

import rclpy.parameter
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.node import Node

from hand_tracker.errors import HandTrackerError
from hand_tracker.ros.inputs import Input
from hand_tracker.ros.outputs import try_publish
from hand_tracker.ros.parameters import NAMESPACE, NODE_PARAMETERS, STAGE_PARAMETERS, Parameter
from hand_tracker.settings import Settings

GRAPH_POLL_SECONDS = 0.2
MAX_WARNINGS = 100


class StageNode(Node):
    """Declares its stage's parameters, keeps its inputs connected and survives bad messages."""

    def __init__(self, stage: str, overrides: Mapping[str, Any]) -> None:
        super().__init__(
            f"{stage}_node",
            namespace=NAMESPACE,
            parameter_overrides=[rclpy.parameter.Parameter(name, value=value) for name, value in overrides.items()],
        )
        self.settings = Settings(**{p.name: self._declare(p) for p in STAGE_PARAMETERS if stage in p.stages})
        self.options = {p.name: self._declare(p) for p in NODE_PARAMETERS if stage in p.stages}
        for parameter in NODE_PARAMETERS:
            if parameter.name in self.options:
                parameter.check(self.options[parameter.name])
        self._inputs: list[Input] = []
        self._warnings: set[str] = set()
        self.listening = False
        self.add_steady_timer(GRAPH_POLL_SECONDS, self.follow_graph)

    def add_input(self, message_type: Any, topic: str, callback: Callable[[Any], None]) -> Input:
        """`callback` gets the newest messages of `topic`."""
        self._inputs.append(Input(self, message_type, topic, self.guarded(callback)))
        return self._inputs[-1]

    def add_steady_timer(self, seconds: float, callback: Callable[[], None]) -> Any:
        """A timer that also runs while simulated time stands still."""
        return self.create_timer(seconds, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def guarded(self, callback: Callable[..., None]) -> Callable[..., None]:
        """`callback`, with bad input costing a frame and a warning instead of the node."""

        def call(*arguments: Any) -> None:
            try:
                callback(*arguments)
            except HandTrackerError as error:
                self.warn_once(f"skipping input: {error}")

        return call

    def publish(self, publisher: Any, message: Any) -> None:
        """A message that DDS refuses is one more dropped frame, not the end of the node."""
        if not try_publish(publisher, message):
            self.warn_once(f"DDS refused a message on {publisher.topic_name}: check the machine's load")

    def warn_once(self, text: str) -> None:
        """Logs `text` unless it was logged before."""
        if text not in self._warnings and len(self._warnings) < MAX_WARNINGS:
            self._warnings.add(text)
            self.get_logger().warning(text)

    def is_heard(self) -> bool:
        """Whether the next stage listens. The chain connects from its end, so that no frame enters it too early."""
        return True

    def follow_graph(self) -> None:
        """Connects the inputs whose publishers have appeared or changed."""
        self.listening = self.listening or self.is_heard()
        if self.listening:
            for topic in self._inputs:
                topic.connect()

    def _declare(self, parameter: Parameter) -> Any:
        # Dynamic typing lets `max_distance: 2` through, and leaves wrong types to our own messages.
        descriptor = ParameterDescriptor(
            description=parameter.description,
            additional_constraints=parameter.constraints,
            read_only=True,
            dynamic_typing=True,
        )
        return self.declare_parameter(parameter.name, parameter.default, descriptor).value
