"""Starting and stopping the nodes."""

import re
import signal
from pathlib import Path

import pytest
from rcl_interfaces.srv import DescribeParameters, GetParameters
from ros.support import DEPTH_ONLY, call

from hand_tracker.cli.main import main
from hand_tracker.recordings.bag_writer import frame_messages
from hand_tracker.ros.parameters import PARAMETERS, READY
from hand_tracker.ros.playback.rig import SEPARATE, TOGETHER

CONFIG = Path(__file__).parents[2] / "config/hand_tracker.yaml"


@pytest.mark.parametrize(("groups", "stop_signal"), [(SEPARATE, signal.SIGINT), (TOGETHER, signal.SIGTERM)])
def test_a_signal_in_mid_stream_exits_cleanly(rig, scene, groups, stop_signal):
    rig.start(groups)
    rig.player.start_camera(DEPTH_ONLY)
    rig.player.track(scene[0])
    for frame in scene[1:]:
        rig.player.send(frame_messages(frame))
    assert rig.stop(stop_signal) == [0] * len(groups)
    rig.player.wait_for(lambda: not rig.player.received[-1].hands, "the hand to be withdrawn")
    assert all(re.match(r"\[(INFO|WARN)\]|hand-tracker: warning: compiling", line) for line in rig.log.splitlines())


def test_default_topics_and_described_parameters_from_a_config_file(rig, tmp_path):
    config = tmp_path / "mine.yaml"
    config.write_text(CONFIG.read_text().replace("max_hands: 2", "max_hands: 3").replace(": 1.5", ": 2"))
    rig.spawn("--config", str(config), "side:=left")
    player = rig.player
    outputs = [f"/hand_tracker/{topic}" for topic in ("skeleton", "hands", "markers")]
    player.wait_for(lambda: READY in rig.log and all(map(player.count_publishers, outputs)), "the output topics")

    node, names = "/hand_tracker/tracking_node", ["max_hands", "side"]
    hands, side = call(player, GetParameters, f"{node}/get_parameters", names=names).values
    assert (hands.integer_value, side.string_value) == (3, "left")
    described = call(player, DescribeParameters, f"{node}/describe_parameters", names=names).descriptors
    assert [(d.description, d.additional_constraints, d.read_only) for d in described] == [
        (PARAMETERS[name].description, PARAMETERS[name].constraints, True) for name in names
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["camera:=kinnect"], "camera is 'kinnect': choose one of default, kinect"),
        (["--ros-args", "-p", "max_hand:=1"], "did you mean max_hands?"),
        (["max_hands:=9"], "max_hands is 9: give a value from 1 to 4"),
        (["depth_topic:=/my camera"], "'/my camera' is not a topic name"),
        (["--ros-args", "-p", "use_color:=3"], "use_color is 3: give a value of type bool"),
        (["--node=tracking_node", "gestures:=missing.yaml"], "missing.yaml"),
        (["--config", "missing.yaml"], "missing.yaml"),
    ],
)
def test_a_bad_parameter_is_a_one_line_error(rig, arguments, message):
    assert rig.spawn(*arguments).wait(timeout=120) == 1
    (line,) = rig.log.splitlines()
    assert message in line


def test_the_demo_reports_the_same_error_with_and_without_ros(tmp_path, capsys):
    reports = []
    for name, options in (("nodes", []), ("stages", ["--without-ros"])):
        video = tmp_path / f"{name}.mp4"
        assert main(["demo", "--frames", "20", "--video", str(video), *options]) == 0
        assert video.stat().st_size > 0
        reports.append(re.search(r"truth: ([\d.]+) mm", capsys.readouterr().out)[1])
    assert reports[0] == reports[1]
    assert 0 < float(reports[0]) < 60
