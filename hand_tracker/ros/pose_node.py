"""Hand regions in, joint proposals out."""

from collections.abc import Mapping
from typing import Any

from hand_tracker.msg import HandProposalsArray, HandRegionArray
from hand_tracker.pose.estimator import PoseEstimator
from hand_tracker.recordings.messages import seconds
from hand_tracker.ros.internal_messages import proposals_to_message, region_from_message
from hand_tracker.ros.stage_node import StageNode


class PoseNode(StageNode):
    """Runs `PoseEstimator`."""

    def __init__(self, overrides: Mapping[str, Any]) -> None:
        super().__init__("pose", overrides)
        self._estimator = PoseEstimator(self.settings)
        self._output = self.create_publisher(HandProposalsArray, "proposals", 1)
        self.add_input(HandRegionArray, "regions", self._on_regions)

    def is_heard(self) -> bool:
        return bool(self._output.get_subscription_count())

    def _on_regions(self, message: HandRegionArray) -> None:
        regions = [region_from_message(region) for region in message.regions]
        proposals = self._estimator.update(regions, seconds(message.header.stamp))
        self.publish(
            self._output,
            HandProposalsArray(header=message.header, proposals=[proposals_to_message(p) for p in proposals]),
        )
