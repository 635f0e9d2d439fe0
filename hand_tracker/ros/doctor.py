"""Listens to a live graph as segmentation_node would, and says what it finds."""

import os
import time
from collections.abc import Mapping
from typing import Any

import rclpy
from rclpy.node import Node

from hand_tracker.messages.checkup import Checkup, Finding
from hand_tracker.ros.dds import ENOUGH_BUFFER_BYTES, PROFILE, RAISE_THE_BUFFER, receive_buffer_bytes, users_profile
from hand_tracker.ros.feed import CameraFeed, with_image_topics
from hand_tracker.ros.parameters import NAMESPACE, NODES
from hand_tracker.ros.process import ros_running
from hand_tracker.ros.troubles import PATIENCE_SECONDS, Troubles

_SHORTEST_SECONDS = PATIENCE_SECONDS + 1  # How long to listen if enough frames come.
_LONGEST_SECONDS = 2 * PATIENCE_SECONDS + 1  # How long to listen if they do not.
_POLL_SECONDS = 0.1


def examine_graph(options: Mapping[str, Any], checkup: Checkup, ros_arguments: list[str]) -> list[Finding]:
    """Listens for a few seconds, and reports on the camera, the nodes and DDS. `options` are the nodes' parameters."""
    with ros_running(ros_arguments, large_images=True):
        node = rclpy.create_node(f"doctor_{os.getpid()}", namespace=NAMESPACE)
        troubles = Troubles(lambda _: None)
        feed = CameraFeed(node, options, troubles, checkup.add)
        node.create_timer(_POLL_SECONDS, feed.poll)
        _listen(node, checkup)
        findings = checkup.findings(feed.topic)
        _add_troubles(findings, troubles, node)
        if not findings:
            findings.append(
                Finding("problem", with_image_topics(node, "no usable depth came: check the camera's rate"))
            )
        findings.append(_nodes_finding(node.get_node_names()))
        findings += transport_findings(feed.is_best_effort, receive_buffer_bytes())
        node.destroy_node()
    return findings


def _listen(node: Node, checkup: Checkup) -> None:
    start = time.monotonic()
    while True:
        duration = _SHORTEST_SECONDS if checkup.enough else _LONGEST_SECONDS
        if time.monotonic() - start >= duration:
            return
        rclpy.spin_once(node, timeout_sec=_POLL_SECONDS)


def _add_troubles(findings: list[Finding], troubles: Troubles, node: Node) -> None:
    """Appends the current troubles to `findings`. A blocking one is left out once a problem is listed."""
    for trouble in troubles.current:
        if not trouble.blocking:
            findings.append(Finding("note", trouble.text))
        elif not any(finding.level == "problem" for finding in findings):
            findings.append(Finding("problem", with_image_topics(node, trouble.text)))


def transport_findings(best_effort: bool, buffer_bytes: int | None) -> list[Finding]:
    """Reports whether the DDS profile and the kernel's receive buffer let whole images arrive."""
    findings = []
    profile = users_profile()
    if profile:
        findings.append(Finding("note", f"Fast DDS follows your {profile}: if frames go missing, merge in {PROFILE}"))
    if buffer_bytes is None:
        return findings
    text = f"the kernel's receive buffer is {buffer_bytes // 1024} KB"
    if buffer_bytes >= ENOUGH_BUFFER_BYTES:
        findings.append(Finding("ok", text))
    elif best_effort:
        findings.append(Finding("problem", f"{text}, so this best-effort camera loses images: {RAISE_THE_BUFFER}"))
    else:
        findings.append(Finding("note", f"{text}, so images can come late: {RAISE_THE_BUFFER}"))
    return findings


def _nodes_finding(running: list[str]) -> Finding:
    """Reports whether each of the three nodes is among these names exactly once."""
    twice = [node for node in NODES if running.count(node) > 1]
    if twice:
        return Finding("note", f"running more than once: {', '.join(twice)}; each copy needs a namespace of its own")
    missing = [node for node in NODES if node not in running]
    if missing:
        domain = os.environ.get("ROS_DOMAIN_ID") or 0
        return Finding("note", f"not running on ROS domain {domain}: {', '.join(missing)}")
    return Finding("ok", "all three nodes are running")
