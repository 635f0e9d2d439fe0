"""Runs the steps of training in a folder that outlives an interruption."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path

from hand_tracker._util.files import new_folder, refuse_data_at, replacing
from hand_tracker.errors import HandTrackerError
from hand_tracker.training.everything import Step

_PROGRESS_NAME = "progress.json"


def checkpoint_folder(out: Path) -> Path:
    """Returns where the unfinished work for an output folder is kept."""
    return out.resolve().with_name(f"{out.resolve().name}.checkpoint")


def train(out: Path, steps: Mapping[str, Step], scale: float, seed: int) -> None:
    """Takes the steps that an earlier run with the same arguments has not, and then moves the models to `out`."""
    refuse_data_at(out)
    folder = checkpoint_folder(out)
    run = {"steps": list(steps), "scale": scale, "seed": seed}
    done = _finished_steps(folder, run)
    for name, step in steps.items():
        _note_progress(folder, run, done)
        if name not in done:
            step(folder, scale, seed)
            done.append(name)
    with new_folder(out) as draft:
        shutil.copytree(folder, draft, ignore=lambda _, names: [name for name in names if not name.endswith(".npz")])
    shutil.rmtree(folder)


def _finished_steps(folder: Path, run: Mapping[str, object]) -> list[str]:
    """Creates the checkpoint folder, or reads the one that is there."""
    if not folder.exists():
        folder.mkdir(parents=True)
        return []
    try:
        progress = json.loads((folder / _PROGRESS_NAME).read_bytes())
        earlier_run = progress["run"]
        done = list(progress["done"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise HandTrackerError(
            f"{folder} is in the way, and is no checkpoint: move it, or give another --out"
        ) from error
    if earlier_run != run:
        raise HandTrackerError(
            f"{folder} holds an unfinished run with {earlier_run}: give the same options to resume it, or delete it"
        )
    return done


def _note_progress(folder: Path, run: Mapping[str, object], done: list[str]) -> None:
    with replacing(folder / _PROGRESS_NAME) as draft:
        draft.write_text(json.dumps({"run": run, "done": done}))
