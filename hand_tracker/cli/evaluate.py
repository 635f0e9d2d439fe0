"""Score methods on synthetic sets, labelled recordings, or the ICVL, NYU and MSRA sets."""

import argparse
from collections.abc import Iterator
from contextlib import closing, nullcontext
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from hand_tracker._util.files import new_folder
from hand_tracker.cli.options import (
    add_settings,
    add_source_options,
    between,
    chosen_settings,
    chosen_topics,
    frame_count,
    random_seed,
)
from hand_tracker.errors import HandTrackerError
from hand_tracker.settings import METHODS, Settings

if TYPE_CHECKING:
    from hand_tracker.evaluation.sample import Sample


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="+",
        metavar="SOURCE",
        help="An image folder or a bag with a labels.jsonl; synthetic:front, synthetic:top, synthetic:any or "
        "synthetic:sequences; icvl:LABEL_FILE, nyu:FOLDER or msra:FOLDER.",
    )
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="A new or empty folder for CSV, JSON and plots.")
    parser.add_argument("--turn", type=int, choices=(0, 90, 180, 270), default=0, help="Degrees clockwise.")
    parser.add_argument("--mirror", action="store_true", help="Mirror the frames left to right, before any turn.")
    parser.add_argument("--no-color", dest="color", action="store_false", help="Use depth alone.")
    synthetic = parser.add_argument_group("synthetic sets")
    synthetic.add_argument("--frames", type=frame_count, default=600, help="Default: %(default)s.")
    synthetic.add_argument("--seed", type=random_seed, default=0, help="Default: %(default)s.")
    synthetic.add_argument(
        "--distances", type=between(0.3, 3), nargs=2, metavar=("NEAR", "FAR"), help="Metres. Default: 0.4 1.2."
    )
    add_source_options(parser)
    parser.conflict_handler = "resolve"  # The settings' own --method takes only one.
    add_settings(parser)
    parser.add_argument_group("comparing methods").add_argument(
        "--method", action="append", choices=METHODS, help=f"Repeat it to compare methods. Default: {Settings.method}."
    )


def run(args: argparse.Namespace) -> None:
    from tqdm import tqdm

    from hand_tracker._util.parallel import ahead
    from hand_tracker.evaluation.scores import evaluate
    from hand_tracker.evaluation.tables import Results, report, write_tables
    from hand_tracker.evaluation.variations import varied

    if args.out:
        from hand_tracker.evaluation.plots import write_plots

    settings = chosen_settings(args)
    method = settings.pop("method", Settings.method)
    methods = args.method or [method]
    results: Results = {}
    output = new_folder(args.out) if args.out else nullcontext()
    with output as folder:
        # Every source is opened first, so that a mistake in the last does not waste a long run.
        opened = {source: _require_frames(source, _samples(source, args)) for source in args.sources}
        for source, samples in opened.items():
            transformed = varied(samples, args.turn, args.mirror, args.color)
            with closing(ahead(transformed)) as ready:
                progress = tqdm(ready, desc=source, unit="frame", leave=False, disable=None)
                results[source] = evaluate(progress, methods, **settings)
            print(f"## {source}\n\n{report(results[source])}\n", flush=True)
        if folder:
            folder.mkdir()
            write_tables(folder, results)
            write_plots(folder, results)
    if args.out:
        print(f"Wrote {args.out}.")


def _samples(source: str, args: argparse.Namespace) -> Iterator["Sample"]:
    from hand_tracker.evaluation.public import icvl_set, msra_set, nyu_set
    from hand_tracker.evaluation.recorded import recorded_set
    from hand_tracker.evaluation.synthetic import synthetic_set
    from hand_tracker.recordings.recording import DEFAULT_RATE_HZ
    from hand_tracker.synthesis.staging import DISTANCES

    kind, _, name = source.partition(":")
    public_sets = {"icvl": icvl_set, "nyu": nyu_set, "msra": msra_set}
    if name and kind == "synthetic":
        return synthetic_set(name, args.frames, args.seed, args.distances or DISTANCES, args.color)
    if name and kind in public_sets:
        return public_sets[kind](Path(name).expanduser(), args.rate or DEFAULT_RATE_HZ)
    return recorded_set(source, args.calibration, args.rate, chosen_topics(args))


def _require_frames(source: str, samples: Iterator["Sample"]) -> Iterator["Sample"]:
    """Reads the first sample now, which opens the source, and returns an iterator over all the samples."""
    first = next(samples, None)
    if first is None:
        raise HandTrackerError(f"{source} has no frames: give a source that has some")
    return chain([first], samples)
