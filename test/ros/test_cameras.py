from hand_tracker.ros.cameras import CameraTopics, camera_topics
from hand_tracker.ros.parameters import NODE_PARAMETERS

DEFAULTS = {parameter.name: parameter.default for parameter in NODE_PARAMETERS}


def test_camera_depth_may_be_the_image_or_its_namespace():
    assert camera_topics(DEFAULTS).depth_streams() == {
        "/camera/depth": ("/camera/depth/camera_info", "/camera/camera_info"),
        "/camera/depth/image_raw": ("/camera/depth/camera_info",),
    }


def test_kinect_depth_never_takes_the_colour_cameras_calibration():
    streams = camera_topics(DEFAULTS | {"camera": "kinect"}).depth_streams()
    assert streams["/kinect/depth/image_raw"] == ("/kinect/depth/camera_info",)


def test_named_topics_replace_the_presets():
    topics = camera_topics(DEFAULTS | {"depth_topic": "a/", "camera_info_topic": "b", "color_topic": "c"})
    assert topics.color == "c"
    assert topics.depth_streams() == {"a": ("b",), "a/image_raw": ("b",)}


def test_a_relative_name_stays_relative():
    assert CameraTopics("depth").depth_streams()["depth"] == ("depth/camera_info", "camera_info")


def test_colour_can_be_turned_off():
    assert camera_topics(DEFAULTS | {"use_color": False}).color == ""
