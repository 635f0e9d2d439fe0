"""Scores as plots. Importing this module needs matplotlib."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from hand_tracker.errors import HandTrackerError
from hand_tracker.evaluation.tables import TABLES, Results

try:
    from matplotlib.figure import Figure
except ImportError as error:
    raise HandTrackerError("plots need matplotlib: install it, or the package's `plots` extra") from error

_PANELS_PER_ROW = 3
_PANEL_WIDTH_INCHES = 5.5
_PANEL_HEIGHT_INCHES = 4.2

# The labels of the x and y axes, for each of the `TABLES` that is plotted.
_AXIS_LABELS = {
    "joint_error": ("Joint", "Mean error, mm"),
    "worst_joint_under": ("Threshold, mm", "Share of frames with every joint under it"),
    "mean_error_under": ("Threshold, mm", "Share of frames with the mean error under it"),
    "error_by_distance": ("Distance, m", "Mean joint error, mm"),
    "found_by_distance": ("Distance, m", "Share found"),
}


class Panel(NamedTuple):
    """One pair of axes."""

    title: str
    x_label: str
    y_label: str
    lines: Mapping[str, Mapping[Any, float]]
    """Each line's name, and its y for each x."""


def plot(path: Path, panels: Sequence[Panel]) -> None:
    """Draws the panels side by side, in rows, and saves them as one image."""
    rows = math.ceil(len(panels) / _PANELS_PER_ROW)
    columns = min(len(panels), _PANELS_PER_ROW)
    figure = Figure(figsize=(_PANEL_WIDTH_INCHES * columns, _PANEL_HEIGHT_INCHES * rows), layout="constrained")
    for index, panel in enumerate(panels, 1):
        axes = figure.add_subplot(rows, columns, index, xlabel=panel.x_label, ylabel=panel.y_label)
        axes.set_title(panel.title, parse_math=False)
        for name, line in panel.lines.items():
            axes.plot(list(line), list(line.values()), marker=".", label=name)
            if any(isinstance(x, str) for x in line):
                axes.tick_params("x", labelrotation=90)
        axes.set_ylim(bottom=0)
        axes.grid(alpha=0.3)
        axes.legend()
    figure.savefig(path, dpi=100)


def write_plots(folder: Path, results: Results) -> None:
    """Writes a PNG file for each table, with a panel for each source that has that table."""
    for name, (x_label, y_label) in _AXIS_LABELS.items():
        panels = []
        for source, scores_by_method in results.items():
            lines = {method: TABLES[name].column(scores) for method, scores in scores_by_method.items()}
            if any(lines.values()):
                panels.append(Panel(source, x_label, y_label, lines))
        if panels:
            plot(folder / f"{name}.png", panels)
