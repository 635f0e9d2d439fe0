"""Scores as tables: Markdown to read, CSV and JSON to keep."""

import csv
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from hand_tracker.evaluation.scores import Scores

Results = dict[str, dict[str, Scores]]
"""The scores by source, and then by method."""


def by_distance(scores: Scores, figure: str, step: float = 0.1) -> dict[float, float]:
    """Returns one figure for each band of depth that has it."""
    bands = {distance: band.figures() for distance, band in scores.by_distance(step).items()}
    return {distance: figures[figure] for distance, figures in bands.items() if figure in figures}


class Table(NamedTuple):
    """One kind of table."""

    heading: str
    column: Callable[[Scores], Mapping[Any, float]]
    """Computes one method's value for each row."""


TABLES = {
    "figures": Table("Figure", Scores.figures),
    "joint_error": Table("Error of joint, mm", Scores.per_joint_mm),
    "worst_joint_under": Table("Share with every joint under, mm", partial(Scores.share_under, worst_joint=True)),
    "mean_error_under": Table("Share with the mean under, mm", partial(Scores.share_under, worst_joint=False)),
    "error_by_distance": Table("all_joints_mm at distance, m", partial(by_distance, figure="all_joints_mm")),
    "found_by_distance": Table("found at distance, m", partial(by_distance, figure="found")),
}
"""Every table, by its name in the files."""


def markdown(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Formats a Markdown table, padded so that it reads well on a terminal too."""
    body = list(rows)
    columns = zip(heading, *body, strict=True)
    widths = [max(map(len, column)) for column in columns]
    rule = ["-" * width for width in widths]
    lines = []
    for row in (heading, rule, *body):
        cells = [cell.ljust(width) for cell, width in zip(row, widths, strict=True)]
        lines.append("| " + " | ".join(cells) + " |")
    return "\n".join(lines)


def report(scores: dict[str, Scores]) -> str:
    """Formats the tables of one source that have anything in them, with a column for each method."""
    texts = []
    for table in TABLES.values():
        columns = [table.column(method_scores) for method_scores in scores.values()]
        rows = []
        for key in _row_keys(columns):
            cells = [f"{column[key]:.3f}" if key in column else "" for column in columns]
            rows.append([str(key), *cells])
        if rows:
            texts.append(markdown([table.heading, *scores], rows))
    return "\n\n".join(texts)


def _row_keys(columns: Sequence[Mapping[Any, float]]) -> list[Any]:
    """Returns each key of the columns once, in the order of the fullest column."""
    keys = []
    for column in sorted(columns, key=len, reverse=True):
        for key in column:
            if key not in keys:
                keys.append(key)
    return keys


def write_tables(folder: Path, results: Results) -> None:
    """Writes `scores.json`, which nests source, method, table and key, and `scores.csv`, with a row for each value."""
    nested = {}
    for source, scores_by_method in results.items():
        nested[source] = {method: _all_columns(scores) for method, scores in scores_by_method.items()}
    (folder / "scores.json").write_text(json.dumps(nested, indent=2) + "\n")
    with (folder / "scores.csv").open("w", newline="", encoding="utf-8", errors="replace") as file:
        writer = csv.writer(file)
        writer.writerow(("source", "method", "table", "key", "value"))
        for source, methods in nested.items():
            for method, tables in methods.items():
                for name, column in tables.items():
                    writer.writerows((_as_text(source), method, name, key, value) for key, value in column.items())


def _all_columns(scores: Scores) -> dict[str, Mapping[Any, float]]:
    return {name: table.column(scores) for name, table in TABLES.items()}


def _as_text(cell: str) -> str:
    """Quotes a cell that a spreadsheet would run as a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r", "\n")) else cell
