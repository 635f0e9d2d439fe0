"""What the three nodes have in common."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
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
from hand_tracker.ros.parameters import NAMESPACE, PARAMETERS, Parameter, settings_among
from hand_tracker.ros.publishing import try_publish
from hand_tracker.ros.troubles import Trouble, Troubles
from hand_tracker.ros.twins import Twins
from hand_tracker.settings import Settings

GRAPH_POLL_SECONDS = 0.2  # Between two looks at who publishes and who listens.
DIAGNOSTICS_SECONDS = 1.0  # Between two reports on /diagnostics.


class StageNode(Node):
    """Declares its stage's parameters, keeps its input connected, survives bad messages and reports its health.

    `overrides` win over ROS's own arguments, and those over `config`. `node_options` are those of rclpy's `Node`.
    """

    stage: str
    output_topic: str
    """The topic that it publishes in every frame."""

    def __init__(self, overrides: Mapping[str, Any], config: Config | None = None, **node_options: Any) -> None:
        given = [rclpy.parameter.Parameter(name, value=value) for name, value in overrides.items()]
        node_options.setdefault("namespace", NAMESPACE)
        super().__init__(f"{self.stage}_node", parameter_overrides=given, **node_options)
        refuse_typos(self._parameter_overrides, PARAMETERS)
        in_file = config.values(self.get_fully_qualified_name(), self.stage) if config else {}
        if in_file.get("use_sim_time") and "use_sim_time" not in self._parameter_overrides:
            self.set_parameters([rclpy.parameter.Parameter("use_sim_time", value=True)])
        self.options: dict[str, Any] = {}
        """The values of this stage's parameters, by name."""
        for name, parameter in PARAMETERS.items():
            if self.stage in parameter.stages:
                self.options[name] = self._declare(parameter, in_file.get(name, parameter.default))
        self.settings = Settings(**settings_among(self.options))
        self.troubles = Troubles(self.say)
        self.meter = Meter(time.monotonic())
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
        """Counts one frame, and records how long the work inside takes and how old the frame is by then."""
        start = time.monotonic()
        self.sequence += 1
        yield
        processing = time.monotonic() - start
        latency = self.get_clock().now().nanoseconds / 1e9 - seconds(header.stamp)
        self.meter.record(processing, latency)

    def add_steady_timer(self, period: float, callback: Callable[[], None]) -> Any:
        """Creates a timer that also runs while simulated time stands still."""
        return self.create_timer(period, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def publish(self, publisher: Any, message: Any) -> None:
        """A message that DDS refuses is one more dropped frame, not the end of the node."""
        if not try_publish(publisher, message):
            self.troubles.note(f"DDS refused a message on {publisher.topic_name}: check the machine's load")

    def say(self, trouble: Trouble) -> None:
        """Logs a new trouble."""
        self.get_logger().warning(trouble.text)

    def has_subscriber(self) -> bool:
        """Whether the next stage listens. The chain connects from its end, so that no frame enters it too early."""
        return True

    def follow_graph(self) -> None:
        """Connects the input if its publisher has appeared, and looks out for a second copy of this node."""
        self.twins.poll()
        if self.twins.has_twin:
            self._note_twin()
        if not self.listening:
            self.listening = self.has_subscriber()
        if self.listening and self._input:
            self._input.connect()

    def _note_twin(self) -> None:
        outcome = "this copy stands by" if self.twins.has_older_copy else "the later copy stands by"
        self.troubles.note(
            f"{self.get_name()} is running twice in {self.get_namespace()}, so {outcome}: "
            "stop one, or give each a namespace of its own",
            blocking=self.twins.has_older_copy,
        )

    def _diagnose(self) -> None:
        values = self.meter.report(time.monotonic())
        if not self._diagnostics.get_subscription_count():
            return
        level, message = _health(self.troubles.current, is_working="processing_ms" in values)
        status = DiagnosticStatus(
            level=level,
            name=self.get_fully_qualified_name().lstrip("/").replace("/", ": "),
            message=message,
            hardware_id=self.get_namespace(),
            values=[KeyValue(key=key, value=value) for key, value in values.items()],
        )
        header = Header(stamp=self.get_clock().now().to_msg())
        self.publish(self._diagnostics, DiagnosticArray(header=header, status=[status]))

    def _declare(self, parameter: Parameter, default: Any) -> Any:
        """Declares a read-only parameter to ROS, and returns its parsed value."""
        # Dynamic typing lets `max_distance: 2` through, and leaves wrong types to our own messages.
        descriptor = ParameterDescriptor(
            description=parameter.description,
            additional_constraints=parameter.constraints,
            read_only=True,
            dynamic_typing=True,
        )
        declared = self.declare_parameter(parameter.name, default, descriptor)
        return parameter.parse(declared.value)


def _health(troubles: list[Trouble], is_working: bool) -> tuple[Any, str]:
    """Returns the level and the message of a node's `DiagnosticStatus`."""
    if troubles:
        is_blocked = any(trouble.blocking for trouble in troubles)
        level = DiagnosticStatus.ERROR if is_blocked else DiagnosticStatus.WARN
        return level, "; ".join(trouble.text for trouble in troubles)
    if is_working:
        return DiagnosticStatus.OK, "running"
    return DiagnosticStatus.WARN, "no input"
