"""Scores as tables: Markdown to read, CSV and JSON to keep."""

import csv
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from hand_tracker.evaluation.scores import Scores

Results = dict[str, dict[str, Scores]]
"""By source, then by method."""


def by_distance(scores: Scores, figure: str, step: float = 0.1) -> dict[float, float]:
    """One figure for each band of depth that has it."""
    bands = {distance: band.figures() for distance, band in scores.by_distance(step).items()}
    return {distance: figures[figure] for distance, figures in bands.items() if figure in figures}


TABLES: dict[str, tuple[str, Callable[[Scores], Mapping[Any, float]]]] = {
    "figures": ("Figure", Scores.figures),
    "joint_error": ("Error of joint, mm", Scores.per_joint_mm),
    "worst_joint_under": ("Share with every joint under, mm", lambda scores: scores.share_under(worst_joint=True)),
    "mean_error_under": ("Share with the mean under, mm", lambda scores: scores.share_under(worst_joint=False)),
    "error_by_distance": ("all_joints_mm at distance, m", lambda scores: by_distance(scores, "all_joints_mm")),
    "found_by_distance": ("found at distance, m", lambda scores: by_distance(scores, "found")),
}
"""Each table's name in the files, its heading, and its column for one method."""


def markdown(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table, padded so that it reads well on a terminal too."""
    body = list(rows)
    widths = [max(map(len, column)) for column in zip(heading, *body, strict=True)]
    lines = (heading, ["-" * width for width in widths], *body)
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def report(scores: dict[str, Scores]) -> str:
    """The tables of one source that have anything in them, with a column for each method."""
    tables = []
    for heading, column_of in TABLES.values():
        columns = [column_of(each) for each in scores.values()]
        keys = dict.fromkeys(key for column in sorted(columns, key=len, reverse=True) for key in column)
        rows = [[str(key), *(f"{column[key]:.3f}" if key in column else "" for column in columns)] for key in keys]
        if rows:
            tables.append(markdown([heading, *scores], rows))
    return "\n\n".join(tables)


def write_tables(folder: Path, results: Results) -> None:
    """`scores.json` nests source, method, table and key; `scores.csv` has a row for each value."""
    nested = {
        source: {method: {name: table[1](each) for name, table in TABLES.items()} for method, each in scores.items()}
        for source, scores in results.items()
    }
    (folder / "scores.json").write_text(json.dumps(nested, indent=2) + "\n")
    with (folder / "scores.csv").open("w", newline="", encoding="utf-8", errors="replace") as file:
        writer = csv.writer(file)
        writer.writerow(("source", "method", "table", "key", "value"))
        for source, methods in nested.items():
            for method, tables in methods.items():
                for name, column in tables.items():
                    writer.writerows((_as_text(source), method, name, *item) for item in column.items())


def _as_text(cell: str) -> str:
    """So that a spreadsheet does not run it as a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r", "\n")) else cell
