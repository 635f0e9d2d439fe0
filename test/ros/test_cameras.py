from hand_tracker.ros.cameras import depth_streams, image_topics, presets_among
from hand_tracker.ros.parameters import DEFAULTS


def remapping(**rules):
    return lambda topic: rules.get(topic, topic)


def test_camera_depth_may_be_the_image_or_its_namespace():
    streams = depth_streams(image_topics(DEFAULTS)[0], "", remapping())
    assert streams["/camera/depth"] == ["/camera/depth/camera_info", "/camera/camera_info"]
    # Beside a driver's depth namespace lies the colour camera's calibration, which must not be taken for ours.
    assert streams["/camera/depth/image_raw"][1:] == ["/camera/depth/camera_info"]


def test_named_topics_and_namespaces_replace_the_presets():
    assert image_topics(DEFAULTS | {"depth_topic": "a/", "color_topic": "c"}) == ("a", "c")
    assert image_topics(DEFAULTS | {"camera": "azure", "camera_namespace": "/left/", "use_color": False}) == (
        "/left/depth/image_raw",
        "",
    )
    assert depth_streams("/a", "/b", remapping()) == {"/a": ["/b"], "/a/image_raw": ["/b"]}


def test_the_calibration_follows_a_remapped_image_unless_it_is_remapped_too():
    image = {"/camera/depth": "/zed/depth/image_rect"}
    assert (
        depth_streams("/camera/depth", "", remapping(**image))["/zed/depth/image_rect"][1] == "/zed/depth/camera_info"
    )
    both = remapping(**image, **{"/camera/depth/camera_info": "/zed/info"})
    assert depth_streams("/camera/depth", "", both) == {"/zed/depth/image_rect": ["/zed/info"]}


def test_a_remapped_namespace_takes_its_image_along():
    assert "/left/image_raw" in depth_streams("/camera/depth", "", remapping(**{"/camera/depth": "/left"}))


def test_a_driver_is_recognised_by_its_depth_topic():
    assert presets_among(["/depth/image_raw", "/rgb/image_raw"]) == ["azure"]
