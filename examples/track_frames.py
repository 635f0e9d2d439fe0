"""Tracks a generated scene, and prints where the index fingertip is. Your own frames go in the same way."""

from hand_tracker import HandTracker
from hand_tracker.synthesis.sequence import KINECT, generate_sequence

tracker = HandTracker(KINECT, max_hands=1)  # or HandTracker(Camera.from_yaml("camera_info.yaml"))
for frame in generate_sequence(5, seed=1):
    for hand in tracker.update(frame.depth_mm, frame.stamp, frame.color):
        x, y, z = hand.joints[8]
        print(f"{frame.stamp:.2f} s: {hand.side} hand {hand.id}, index tip at {x:.3f} {y:.3f} {z:.3f} m")
