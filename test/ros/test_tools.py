"""`hand-tracker doctor` on a live graph, and `hand-tracker play`."""

import signal
import subprocess

import pytest
from ros.support import DEPTH_ONLY, record, stream_until
from rosgraph_msgs.msg import Clock

from hand_tracker.messages.decoding import seconds
from hand_tracker.recordings.bag_writer import DEPTH_TOPIC
from hand_tracker.ros.doctor import transport_findings
from hand_tracker.ros.playback.player import CAMERA_TOPICS
from hand_tracker.ros.playback.rig import COMMAND, TOGETHER
from hand_tracker.synthesis.saving import write_bag, write_folder
from hand_tracker.synthesis.sequence import KINECT, generate_sequence


@pytest.fixture(scope="module")
def rig(shared_rig):
    shared_rig.start(TOGETHER)
    return shared_rig


def test_doctor_passes_a_working_camera_and_explains_a_wrong_topic(rig, scene, tmp_path):
    rig.player.start_camera(DEPTH_ONLY)
    doctors = [
        subprocess.Popen(
            [*COMMAND, "doctor", word, *rig.ros_arguments], stdout=subprocess.PIPE, text=True, cwd=tmp_path
        )
        for word in ("camera_namespace:=camera", "depth_topic:=/nowhere")
    ]
    stream_until(rig, scene, lambda _: None not in [doctor.poll() for doctor in doctors])
    rig.player.stop_camera()
    working, wrong = (doctor.communicate()[0] for doctor in doctors)
    assert [doctor.returncode for doctor in doctors] == [0, 1], working
    assert f"ok      depth on {rig.namespace}{DEPTH_TOPIC}: 640x480" in working
    assert "all three nodes are running" in working
    assert "problem no depth on /nowhere" in wrong
    assert f"{rig.namespace}{DEPTH_TOPIC}" in wrong


@pytest.mark.parametrize(
    ("best_effort", "size", "level"), [(True, 212992, "problem"), (False, 212992, "note"), (True, 2**22, "ok")]
)
def test_doctor_judges_the_kernels_receive_buffer(best_effort, size, level):
    finding = transport_findings(best_effort, size)[-1]
    assert finding.level == level
    assert ("sysctl -w net.core.rmem_max" in finding.text) == (level != "ok")


def play(rig, *words):
    remappings = rig.remappings(CAMERA_TOPICS)
    return rig.spawn(*map(str, words), *rig.ros_arguments, *remappings, program=(*COMMAND, "play"))


def test_a_played_folder_reaches_its_last_frame_and_ends(rig, tmp_path):
    write_folder(tmp_path, generate_sequence(10), KINECT)
    rig.processes.remove(process := play(rig, tmp_path, "--rate", 9))
    rig.player.wait_for(lambda: 1.0 in rig.player.arrivals, "the last frame")
    assert rig.player.arrivals[1.0][1].hands
    assert process.wait(timeout=60) == 0


def test_a_looped_bag_starts_new_tracks_and_drives_the_clock(rig, tmp_path):
    write_bag(tmp_path, generate_sequence(10), KINECT)
    received, ticks = rig.player.received, record(rig.player, Clock, "clock")
    received.clear()
    process = play(rig, tmp_path, "--loop", "--clock", "--speed", 0.5)
    rig.player.wait_for(lambda: len({hand.id for each in received for hand in each.hands}) > 2, "three laps")
    rig.player.wait_for(lambda: any(seconds(tick.clock) > 0.26 for tick in ticks), "the clock to reach the end")
    rig.kill(process)
    assert max(seconds(tick.clock) for tick in ticks) == pytest.approx(0.3, abs=0.04)


def test_an_interrupt_stops_a_player_that_a_script_started_in_the_background(rig, tmp_path):
    write_bag(tmp_path, generate_sequence(10), KINECT)
    rig.player.received.clear()
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)  # As a shell does for `command &`.
    try:
        process = play(rig, tmp_path, "--loop")
    finally:
        signal.signal(signal.SIGINT, before)
    rig.processes.remove(process)
    rig.callback(process.kill)
    rig.player.wait_for(lambda: len(rig.player.received) > 10, "a second lap")
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=20) == 0
