from pathlib import Path

import pytest

from hand_tracker.errors import HandTrackerError
from hand_tracker.ros.config import Config

VALUES = {"max_distance": 2.0, "use_color": False, "method": "paper"}
FLAT = "max_distance: 2\nuse_color: false\nmethod: paper\n"


def under(*keys, lines=FLAT):
    for key in reversed(keys):
        lines = f"{key}:\n" + "".join(f"  {line}\n" for line in lines.splitlines())
    return lines


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8", node="/left/hand_tracker/segmentation_node"):
        (tmp_path / "mine.yaml").write_bytes(text.encode(encoding))
        return Config(tmp_path / "mine.yaml").values(node, "segmentation")

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("old", "new"), [("\n", "\r\n"), ("2", "'2.0'  # metres"), ("2", "2e0"), ("false", "No"), ("paper", '"Paper "')]
)
def test_files_as_people_save_and_type_them(load, old, new, encoding):
    assert load(under("/**", "ros__parameters").replace(old, new), encoding) == VALUES


@pytest.mark.parametrize(
    "keys",
    [
        (),
        ("hand_tracker", "ros__parameters"),
        ("segmentation_node", "ros__parameters"),
        ("/**/segmentation_node", "ros__parameters"),
        ("/left/hand_tracker/*", "ros__parameters"),
        ("left", "hand_tracker", "segmentation_node", "ros__parameters"),
    ],
)
def test_any_way_to_address_the_node(load, keys):
    assert load(under(*keys)) == VALUES


def test_sections_for_other_nodes_are_passed_over(load):
    others = under("/camera/driver", "ros__parameters", lines="fps: 30") + under("/right/**", lines="max_hands: 1")
    assert load(others + under("/left/**", "ros__parameters")) == VALUES


def test_paths_and_lists(load):
    assert load("model: ~/models\nskin_model: null\ncolor_extrinsics: [0.025, 0, 0]") == {
        "model": str(Path.home() / "models"),
        "skin_model": "",
        "color_extrinsics": "0.025 0 0",
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("max_distanse: 2", "no setting 'max_distanse': did you mean max_distance"),
        ("Max-Hands: 2", "did you mean max_hands"),
        ("max_distance: 1,5", "give a value of type float, such as 1.5"),
        ("max_hands:", "give a value of type int"),
        ("max_hands:2", "with the space"),
        (under("segmentaton_node", "ros__parameters"), "did you mean segmentation_node"),
        (under("tracking"), "no section 'tracking': did you mean tracking_node"),
        (under("/**", "ros_parameters"), "did you mean ros__parameters"),
        (under("segmentation_node", lines="side: left"), "move it to tracking_node"),
    ],
)
def test_mistakes_name_the_file_and_the_fix(load, text, message):
    with pytest.raises(HandTrackerError, match=rf"mine\.yaml.*{message}"):
        load(text)
