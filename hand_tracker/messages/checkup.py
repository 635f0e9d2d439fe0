"""What `hand-tracker doctor` reads from a few frames, whether live or recorded."""

from typing import NamedTuple

import numpy as np

from hand_tracker._util.clock import LONGEST_STEP_BACK
from hand_tracker._util.units import metres_per_unit, unit_problem
from hand_tracker.frame import ColorView, Frame
from hand_tracker.settings import Settings

FRAMES_WANTED = 30


class Finding(NamedTuple):
    """`level` is ok, note, or problem for what keeps hands from being tracked."""

    level: str
    text: str


class Checkup:
    """Give it frames until it has `enough`. It keeps only the last."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._stamps: list[float] = []
        self._color = ""
        self.last: Frame | None = None

    @property
    def enough(self) -> bool:
        return len(self._stamps) >= FRAMES_WANTED

    def add(self, frame: Frame) -> None:
        self._stamps.append(frame.stamp)
        self.last = frame
        if frame.color is not None:
            self._color = "from a camera beside the depth's" if isinstance(frame.color, ColorView) else "registered"

    def findings(self, name: str) -> list[Finding]:
        """Returns what the frames show. `name` is where the depth came from."""
        if not self.last:
            return []
        camera = self.last.camera
        steps = np.diff(self._stamps)
        rate = f" at {1 / np.median(steps[steps > 0]):.3g} Hz" if (steps > 0).any() else ""
        lens = f"{len(camera.distortion)} distortion coefficients" if camera.distortion else "no distortion"
        findings = [
            Finding("ok", f"depth on {name}: {camera.width}x{camera.height}{rate}, in frame {self.last.frame_id}"),
            Finding("ok", f"calibration: fx {camera.fx:.1f}, fy {camera.fy:.1f}, {lens}"),
            self._readings(name, self.last),
            Finding("ok", f"colour: {self._color or 'none in use, and depth alone is enough'}"),
        ]
        if len(steps) and not steps.any():
            findings.append(Finding("note", "the stamps never change, so velocities assume 30 Hz: check the driver"))
        elif (steps < -LONGEST_STEP_BACK).any():
            findings.append(Finding("note", "the stamps step back, which resets the tracks: check for two publishers"))
        return findings

    def _readings(self, name: str, frame: Frame) -> Finding:
        settings = self._settings
        if problem := unit_problem(frame.depth, settings.depth_unit):
            return Finding("problem", f"the depth on {name} {problem}")
        metres = frame.depth[np.isfinite(frame.depth) & (frame.depth > 0)].astype(float)
        metres *= metres_per_unit(frame.depth, settings.depth_unit)
        if not len(metres):
            return Finding("problem", f"the depth on {name} has no readings: uncover the camera, or move it back")
        span = f"readings from {metres.min():.2f} to {metres.max():.2f} m"
        if not ((metres >= settings.min_distance) & (metres <= settings.max_distance)).any():
            return Finding("note", f"{span}, none between min_distance and max_distance: come nearer, or change those")
        return Finding("ok", span)
