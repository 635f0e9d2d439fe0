"""The debug image. It is drawn beside the camera, so that whole frames never travel between our nodes."""

from collections import deque
from typing import Any

from sensor_msgs.msg import Image

from hand_tracker.frame import Frame
from hand_tracker.messages.overlay import draw_regions, draw_skeletons
from hand_tracker.msg import HandSkeletonArray
from hand_tracker.ros.internal_messages import to_sequence
from hand_tracker.ros.skeletons import hand_from_message
from hand_tracker.ros.stage_node import StageNode
from hand_tracker.segmentation.region import Region

_KEPT_FRAMES = 8  # The most that wait for their hands.


class DebugView:
    """While `debug_image` has a subscriber, it keeps frames until their `hands` come back."""

    def __init__(self, node: StageNode) -> None:
        self._node = node
        self._output = node.create_publisher(Image, "debug_image", 1)
        self._hands_subscription: Any = None
        self._frames: deque[tuple[Frame, list[Region]]] = deque(maxlen=_KEPT_FRAMES)

    @property
    def is_watched(self) -> bool:
        return self._hands_subscription is not None

    def poll(self) -> None:
        """Starts or stops, as subscribers come and go."""
        wanted = self._output.get_subscription_count() > 0
        if wanted and not self.is_watched:
            self._hands_subscription = self._node.create_subscription(HandSkeletonArray, "hands", self._on_hands, 1)
        elif self.is_watched and not wanted:
            self._node.destroy_subscription(self._hands_subscription)
            self._hands_subscription = None
            self._frames.clear()

    def remember(self, frame: Frame, regions: list[Region]) -> None:
        if self.is_watched:
            self._frames.append((frame, regions))

    def _on_hands(self, message: HandSkeletonArray) -> None:
        """Draws the frame that these hands came from, if it is still kept, and forgets the frames before it."""
        stamps = [frame.header.stamp for frame, _ in self._frames]
        if message.header.stamp not in stamps:
            return
        for _ in range(stamps.index(message.header.stamp)):
            self._frames.popleft()
        frame, regions = self._frames.popleft()
        picture = draw_skeletons(frame, [hand_from_message(hand).joints for hand in message.hands])
        draw_regions(picture, frame.camera, [region.center for region in regions])
        height, width, _ = picture.shape
        image = Image(header=message.header, height=height, width=width, encoding="bgr8", step=3 * width)
        image.data = to_sequence(picture, "B")
        self._node.publish(self._output, image)
