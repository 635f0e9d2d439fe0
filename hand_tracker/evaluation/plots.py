"""Scores as plots. Importing this module needs matplotlib."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from hand_tracker.errors import HandTrackerError
from hand_tracker.evaluation.tables import TABLES, Results

try:
    from matplotlib.figure import Figure
except ImportError as error:
    raise HandTrackerError("plots need matplotlib: install it, or the package's `plots` extra") from error

_AXES = {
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
    """Side by side, three to a row."""
    rows, columns = (len(panels) + 2) // 3, min(len(panels), 3)
    figure = Figure(figsize=(5.5 * columns, 4.2 * rows), layout="constrained")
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
    """A PNG file for each table, with a panel for each source that has that table."""
    for name, labels in _AXES.items():
        panels = [
            Panel(source, *labels, {method: TABLES[name][1](each) for method, each in scores.items()})
            for source, scores in results.items()
        ]
        if filled := [panel for panel in panels if any(panel.lines.values())]:
            plot(folder / f"{name}.png", filled)
