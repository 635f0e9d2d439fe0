"""Nodes that crash and come back. benchmarks/faults.py times it."""

import time

from ros.support import DEPTH_ONLY, stream_until, stream_until_tracked

from hand_tracker.ros.parameters import NODES


def test_tracking_resumes_after_any_node_is_killed_and_nothing_stale_comes_meanwhile(rig, scene):
    player = rig.player
    rig.start()
    player.start_camera(DEPTH_ONLY)
    for node in NODES:
        stream_until_tracked(rig, scene)
        rig.kill(rig.processes[0])
        until = time.monotonic() + 0.5
        while_dead = stream_until(rig, scene, lambda _, until=until: time.monotonic() > until)
        if node != "tracking_node":
            player.wait_for(lambda: not player.received[-1].hands, "the hand to be withdrawn")
        rig.start([[node]])
        stream_until_tracked(rig, scene)
        assert not any(while_dead <= stamp < while_dead + 999 for stamp in player.arrivals)
