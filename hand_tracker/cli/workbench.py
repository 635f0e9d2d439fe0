"""Show molecules that hands can grab, turn, zoom and pick. It needs a running tracker."""

import argparse
from pathlib import Path

from hand_tracker._util.files import natural_order
from hand_tracker.cli.options import add_ros_arguments, between
from hand_tracker.errors import HandTrackerError
from hand_tracker.ros import require_ros

_STRUCTURE_SUFFIXES = {".cif", ".ent", ".mmcif", ".pdb"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="PDB or mmCIF files, or a folder of them.")
    parser.add_argument(
        "--distance", type=between(0.2, 3), default=0.7, help="Metres from the camera to the molecule. Default: 0.7."
    )
    add_ros_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from hand_tracker.workbench.bench import Bench
    from hand_tracker.workbench.molecule import read_molecule

    molecules = []
    for path in args.files:
        for file in _structure_files(path.expanduser()):
            molecules.append(read_molecule(file))
    bench = Bench(molecules, args.distance)
    require_ros()
    from hand_tracker.ros.process import spin
    from hand_tracker.workbench.node import WorkbenchNode

    spin([lambda: WorkbenchNode(bench)], args.ros_args)


def _structure_files(path: Path) -> list[Path]:
    """Returns the structures in a folder, without hidden files. Any other path is taken as it is."""
    if not path.is_dir():
        return [path]
    files = [file for file in path.glob("[!.]*") if _is_structure(file)]
    if not files:
        raise HandTrackerError(f"{path} holds no structure: give a folder of .pdb or .cif files")
    return sorted(files, key=natural_order)


def _is_structure(file: Path) -> bool:
    unzipped_name = file.name.lower().removesuffix(".gz")
    return Path(unzipped_name).suffix in _STRUCTURE_SUFFIXES
