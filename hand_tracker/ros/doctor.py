"""Listens to a live graph as segmentation_node would, and says what it finds."""

import os
import time
from collections.abc import Mapping
from typing import Any

import rclpy

from hand_tracker.messages.checkup import Checkup, Finding
from hand_tracker.ros.dds import ENOUGH_BUFFER_BYTES, PROFILE, RAISE_THE_BUFFER, receive_buffer_bytes, users_profile
from hand_tracker.ros.feed import CameraFeed, with_seen_images
from hand_tracker.ros.parameters import NAMESPACE, NODES
from hand_tracker.ros.process import ros_running
from hand_tracker.ros.troubles import PATIENCE_SECONDS, Troubles

_SHORTEST_SECONDS, _LONGEST_SECONDS = PATIENCE_SECONDS + 1, 2 * PATIENCE_SECONDS + 1
_POLL_SECONDS = 0.1


def examine_graph(options: Mapping[str, Any], checkup: Checkup, ros_arguments: list[str]) -> list[Finding]:
    """`options` are the nodes' parameters."""
    with ros_running(ros_arguments, large_images=True):
        node = rclpy.create_node(f"doctor_{os.getpid()}", namespace=NAMESPACE)
        troubles = Troubles(lambda _: None)
        feed = CameraFeed(node, options, troubles, checkup.add)
        node.create_timer(_POLL_SECONDS, feed.poll)
        start = time.monotonic()
        while time.monotonic() - start < (_SHORTEST_SECONDS if checkup.enough else _LONGEST_SECONDS):
            rclpy.spin_once(node, timeout_sec=_POLL_SECONDS)
        findings = checkup.findings(feed.topic)
        for trouble in troubles.current:
            if trouble.blocking and not any(finding.level == "problem" for finding in findings):
                findings.append(Finding("problem", with_seen_images(node, trouble.text)))
            elif not trouble.blocking:
                findings.append(Finding("note", trouble.text))
        if not findings:
            findings.append(Finding("problem", with_seen_images(node, "no usable depth came: check the camera's rate")))
        findings.append(_nodes(node.get_node_names()))
        findings += transport_findings(feed.is_best_effort, receive_buffer_bytes())
        node.destroy_node()
    return findings


def transport_findings(best_effort: bool, buffer_bytes: int | None) -> list[Finding]:
    """Whether whole images can arrive."""
    findings = []
    if profile := users_profile():
        findings.append(Finding("note", f"Fast DDS follows your {profile}: if frames go missing, merge in {PROFILE}"))
    if buffer_bytes is None:
        return findings
    text = f"the kernel's receive buffer is {buffer_bytes // 1024} KB"
    if buffer_bytes >= ENOUGH_BUFFER_BYTES:
        return [*findings, Finding("ok", text)]
    effect = "this best-effort camera loses images" if best_effort else "images can come late"
    return [*findings, Finding("problem" if best_effort else "note", f"{text}, so {effect}: {RAISE_THE_BUFFER}")]


def _nodes(running: list[str]) -> Finding:
    if twice := [node for node in NODES if running.count(node) > 1]:
        return Finding("note", f"running more than once: {', '.join(twice)}; each copy needs a namespace of its own")
    if missing := [node for node in NODES if node not in running]:
        domain = os.environ.get("ROS_DOMAIN_ID") or 0
        return Finding("note", f"not running on ROS domain {domain}: {', '.join(missing)}")
    return Finding("ok", "all three nodes are running")
