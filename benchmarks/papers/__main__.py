"""Repeats the experiments of both papers on generated hands: prints each curve, and plots it. See docs/papers.md."""

import argparse
from pathlib import Path

import numpy as np
from forests import baseline, features, growth
from shipped import dot, mrf

from hand_tracker.evaluation.plots import plot

EXPERIMENTS = {run.__name__: run for run in (baseline, features, growth, mrf, dot)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python benchmarks/papers", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=EXPERIMENTS, default=list(EXPERIMENTS), help="Default: all.")
    parser.add_argument("--out", type=Path, default=Path("out"), metavar="FOLDER", help="For the plots. Default: out.")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for name in args.only:
        panels = EXPERIMENTS[name]()
        plot(args.out / f"{name}.png", panels)
        for title, x_label, _, lines in panels:
            for label, line in lines.items():
                points = ", ".join(f"{x:g}: {y:.3g}" for x, y in line.items())
                summary = f"mean {np.mean(list(line.values())):.1f}" if x_label == "Joint" else points
                print(f"{name} | {title} | {label} | {summary}", flush=True)


if __name__ == "__main__":
    main()
