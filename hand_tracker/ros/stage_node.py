"""What the three nodes have in common."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from typing import Any

import rclpy.parameter
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from std_msgs.msg import Header

from hand_tracker._util.typed import refuse_typos
from hand_tracker.errors import HandTrackerError
from hand_tracker.messages.decoding import seconds
from hand_tracker.ros.config import Config
from hand_tracker.ros.inputs import Input
from hand_tracker.ros.meter import Meter
from hand_tracker.ros.parameters import NAMESPACE, PARAMETERS, Parameter
from hand_tracker.ros.publishing import try_publish
from hand_tracker.ros.troubles import Trouble, Troubles
from hand_tracker.ros.twins import Twins
from hand_tracker.settings import Settings

GRAPH_POLL_SECONDS, DIAGNOSTICS_SECONDS = 0.2, 1.0


class StageNode(Node):
    """Declares its stage's parameters, keeps its input connected, survives bad messages and reports its health.

    `overrides` win over ROS's own arguments, and those over `config`. `node_options` are those of rclpy's `Node`.
    """

    stage: str
    output_topic: str
    """The topic that it publishes in every frame."""

    def __init__(self, overrides: Mapping[str, Any], config: Config | None = None, **node_options: Any) -> None:
        given = [rclpy.parameter.Parameter(name, value=value) for name, value in overrides.items()]
        super().__init__(f"{self.stage}_node", parameter_overrides=given, **{"namespace": NAMESPACE} | node_options)
        refuse_typos(self._parameter_overrides, PARAMETERS)
        in_file = config.values(self.get_fully_qualified_name(), self.stage) if config else {}
        if in_file.get("use_sim_time") and "use_sim_time" not in self._parameter_overrides:
            self.set_parameters([rclpy.parameter.Parameter("use_sim_time", value=True)])
        own = (parameter for parameter in PARAMETERS.values() if self.stage in parameter.stages)
        self.options = {each.name: self._declare(each, in_file.get(each.name, each.default)) for each in own}
        self.settings = Settings(**{f.name: self.options[f.name] for f in fields(Settings) if f.name in self.options})
        self.troubles, self.meter = Troubles(self.say), Meter(time.monotonic())
        self.listening = False
        self.sequence = 0
        """Counts the frames that this node has taken."""
        self._input: Input | None = None
        self.twins = Twins(self, self.output_topic)
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self.add_steady_timer(GRAPH_POLL_SECONDS, self.follow_graph)
        self.add_steady_timer(DIAGNOSTICS_SECONDS, self._diagnose)

    def listen(self, message_type: Any, topic: str, callback: Callable[[Any], None]) -> None:
        """`callback` gets the newest messages of the node before. Bad input costs a frame and a warning."""

        def call(message: Any) -> None:
            self.meter.count_sequence(message.sequence)
            if self.twins.must_stand_by:
                return
            try:
                with self.metered(message.header):
                    callback(message)
            except HandTrackerError as error:
                self.troubles.note(f"skipping input: {error}", blocking=True)

        self._input = Input(self, [message_type], topic, call)

    @contextmanager
    def metered(self, header: Header) -> Iterator[None]:
        """Around the work on one frame."""
        start = time.monotonic()
        self.sequence += 1
        yield
        self.meter.record(time.monotonic() - start, self.get_clock().now().nanoseconds / 1e9 - seconds(header.stamp))

    def add_steady_timer(self, period: float, callback: Callable[[], None]) -> Any:
        """A timer that also runs while simulated time stands still."""
        return self.create_timer(period, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def publish(self, publisher: Any, message: Any) -> None:
        """A message that DDS refuses is one more dropped frame, not the end of the node."""
        if not try_publish(publisher, message):
            self.troubles.note(f"DDS refused a message on {publisher.topic_name}: check the machine's load")

    def say(self, trouble: Trouble) -> None:
        """Logs a new trouble."""
        self.get_logger().warning(trouble.text)

    def is_heard(self) -> bool:
        """Whether the next stage listens. The chain connects from its end, so that no frame enters it too early."""
        return True

    def follow_graph(self) -> None:
        """Connects the input if its publisher has appeared, and looks out for a second copy of this node."""
        self.twins.poll()
        if self.twins.has_twin:
            self._note_twin()
        self.listening = self.listening or self.is_heard()
        if self.listening and self._input:
            self._input.connect()

    def _note_twin(self) -> None:
        outcome = "this copy stands by" if self.twins.has_elder else "the later copy stands by"
        self.troubles.note(
            f"{self.get_name()} is running twice in {self.get_namespace()}, so {outcome}: "
            "stop one, or give each a namespace of its own",
            blocking=self.twins.has_elder,
        )

    def _diagnose(self) -> None:
        values = self.meter.report(time.monotonic())
        if not self._diagnostics.get_subscription_count():
            return
        troubles, working = self.troubles.current, "processing_ms" in values
        level = DiagnosticStatus.OK if working and not troubles else DiagnosticStatus.WARN
        status = DiagnosticStatus(
            level=DiagnosticStatus.ERROR if any(trouble.blocking for trouble in troubles) else level,
            name=self.get_fully_qualified_name().lstrip("/").replace("/", ": "),
            message="; ".join(trouble.text for trouble in troubles) or ("running" if working else "no input"),
            hardware_id=self.get_namespace(),
            values=[KeyValue(key=key, value=value) for key, value in values.items()],
        )
        header = Header(stamp=self.get_clock().now().to_msg())
        self.publish(self._diagnostics, DiagnosticArray(header=header, status=[status]))

    def _declare(self, parameter: Parameter, default: Any) -> Any:
        # Dynamic typing lets `max_distance: 2` through, and leaves wrong types to our own messages.
        descriptor = ParameterDescriptor(
            description=parameter.description,
            additional_constraints=parameter.constraints,
            read_only=True,
            dynamic_typing=True,
        )
        return parameter.parse(self.declare_parameter(parameter.name, default, descriptor).value)
