"""rclpy's message classes under their short names, for `hand_tracker.messages`."""

from types import SimpleNamespace

from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point, Pose, PoseStamped, Quaternion, Transform, TransformStamped, Twist, Vector3
from sensor_msgs.msg import JointState
from std_msgs.msg import ColorRGBA, Header
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray

from hand_tracker.msg import HandEvent, HandGesture, HandSkeleton, HandSkeletonArray

_CLASSES = (
    ColorRGBA,
    Duration,
    HandEvent,
    HandGesture,
    HandSkeleton,
    HandSkeletonArray,
    Header,
    JointState,
    Marker,
    MarkerArray,
    Point,
    Pose,
    PoseStamped,
    Quaternion,
    TFMessage,
    Transform,
    TransformStamped,
    Twist,
    Vector3,
)
ROS_TYPES = SimpleNamespace(**{each.__name__: each for each in _CLASSES})
