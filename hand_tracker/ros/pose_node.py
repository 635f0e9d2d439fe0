"""Hand regions in, joint proposals out."""

from typing import Any

from hand_tracker._util.clock import FrameTime
from hand_tracker.msg import HandProposalsArray, HandRegionArray
from hand_tracker.pose.estimator import PoseEstimator
from hand_tracker.ros.internal_messages import proposals_to_message, region_from_message
from hand_tracker.ros.stage_node import StageNode


class PoseNode(StageNode):
    """Runs `PoseEstimator`."""

    stage = "pose"
    output_topic = "proposals"

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._estimator = PoseEstimator(self.settings)
        self._output = self.create_publisher(HandProposalsArray, self.output_topic, 1)
        self.listen(HandRegionArray, "regions", self._on_regions)

    def has_subscriber(self) -> bool:
        return bool(self._output.get_subscription_count())

    def _on_regions(self, message: HandRegionArray) -> None:
        regions = [region_from_message(region) for region in message.regions]
        proposals = self._estimator.update(regions, FrameTime(message.epoch, message.seconds))
        output = HandProposalsArray(
            header=message.header,
            sequence=self.sequence,
            epoch=message.epoch,
            seconds=message.seconds,
            camera_to_world=message.camera_to_world,
            proposals=[proposals_to_message(each) for each in proposals],
        )
        self.publish(self._output, output)
