"""Trains the three networks together, on one stream of generated shots."""

import math
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from hand_tracker._util.files import replacing
from hand_tracker.errors import HandTrackerError
from hand_tracker.models.archive import load_archive, save_archive
from hand_tracker.training import judge, network, verifier
from hand_tracker.training.examples import Table, render_examples
from hand_tracker.training.export import export
from hand_tracker.training.learner import Learner
from hand_tracker.training.lesson import Lesson
from hand_tracker.training.warm_start import restore_weights
from hand_tracker.training.workers import BATCH, CORES, in_processes

LESSONS = {"verifier": verifier.LESSON, "judge": judge.LESSON, "network": network.LESSON}
"""Each under the name of its table of examples."""
CHECKPOINT_NAME = "networks.pt"

_SHOTS = 700_000  # At scale 1.
_FURTHER_SHOTS = 180_000  # The same, for networks that have learned already.
_HELD_OUT_SHOTS = 10_000  # At scale 1 or more.
_FEWEST_SHOTS = 100  # Of either kind, at any scale.
_RANDOM_STREAM = 6  # Keeps its random numbers apart from the other trainers'.
_RATE = 0.003
_FURTHER_RATE = 0.0015
_WARM_UP_SHARE = 0.02  # Of the run. The learning rate rises linearly over this, and then falls linearly to zero.
_CHECKPOINT_S = 60
_REFILLED_BATCHES = 40  # A run that resumes renders this many again, so that it does not learn a few by heart.


def train_networks(folder: Path, scale: float, seed: int, start: Path | None = None) -> None:
    """Writes the networks into `folder`, which must hold the detector. It resumes from a checkpoint there.

    They start from those in the folder `start`, if one is given.
    """
    shots = max(round(scale * (_FURTHER_SHOTS if start else _SHOTS)), _FEWEST_SHOTS)
    learners = learn(folder, LESSONS, shots, seed, start)
    held_out = held_out_examples(folder, max(round(min(scale, 1) * _HELD_OUT_SHOTS), _FEWEST_SHOTS), seed)
    for name, learner in learners.items():
        lesson = learner.lesson
        provenance: dict[str, Any] = {
            "seed": seed,
            "scale": scale,
            "renders": shots,
            "steps": math.ceil(shots / BATCH * lesson.steps_per_render),
            "batch": lesson.batch,
        }
        if start:
            provenance["started_from"] = load_archive(start / lesson.file_name, lesson.kind).provenance
        save_archive(
            folder / lesson.file_name, lesson.kind, export(lesson, learner.network, held_out[name]), provenance
        )


def check_start(start: Path) -> None:
    """Refuses a folder that `train_networks` could not start from, before any time is spent."""
    for lesson in LESSONS.values():
        if not (start / lesson.file_name).is_file():
            raise HandTrackerError(
                f"{start} has no {lesson.file_name}: give --start-from a folder with all three networks"
            )
        load_archive(start / lesson.file_name, lesson.kind)


def learn(
    folder: Path, lessons: Mapping[str, Lesson], shots: int, seed: int, start: Path | None = None
) -> dict[str, Learner]:
    """Adds each batch of rendered shots to the networks' examples, and lets each network take its steps."""
    path = folder / CHECKPOINT_NAME
    checkpoint: dict[str, Any] = torch.load(path, map_location="cpu") if path.exists() else {"batches": 0}
    done = checkpoint["batches"]
    batches = math.ceil(shots / BATCH)
    first = max(done - _REFILLED_BATCHES, 0)
    torch.manual_seed(seed + done)
    learners: dict[str, Learner] = {}
    saved_at = time.monotonic()
    for number, tables in enumerate(_rendered(folder, shots, (seed, _RANDOM_STREAM, 0), first), first):
        for name, lesson in lessons.items():
            if name not in learners:
                learners[name] = Learner(lesson, tables[name], batches)
                if done:
                    learners[name].restore(checkpoint[name])
                elif start:
                    stored = load_archive(start / lesson.file_name, lesson.kind)
                    restore_weights(learners[name].network, lesson, stored, tables[name])
            learners[name].replay.add(tables[name])
        if number < done:
            continue
        progress = (number + 0.5) / batches
        rate = (_FURTHER_RATE if start else _RATE) * min(progress / _WARM_UP_SHARE, 1 - progress)
        _take_steps(list(learners.values()), rate, share_of_batch=min(shots / BATCH - number, 1))
        if time.monotonic() - saved_at > _CHECKPOINT_S or number + 1 == batches:
            with replacing(path) as draft:
                torch.save({"batches": number + 1} | {name: each.state() for name, each in learners.items()}, draft)
            saved_at = time.monotonic()
    return learners


def _take_steps(learners: list[Learner], rate: float, share_of_batch: float) -> None:
    """On a CPU the networks learn side by side, since threads that share one step stall whenever a core is busy."""

    def take_steps(learner: Learner) -> None:
        learner.learn(math.ceil(learner.lesson.steps_per_render * share_of_batch), rate)

    torch.set_num_threads(max(CORES // len(learners), 1))
    with ThreadPoolExecutor(1 if torch.cuda.is_available() else len(learners)) as pool:
        list(pool.map(take_steps, learners))


def held_out_examples(folder: Path, shots: int, seed: int) -> dict[str, Table]:
    """Renders a table for each network, from shots that `learn` never draws."""
    batches = list(_rendered(folder, shots, (seed, _RANDOM_STREAM, 1)))
    return {
        name: {column: np.concatenate([batch[name][column] for batch in batches]) for column in table}
        for name, table in batches[0].items()
    }


def _rendered(folder: Path, shots: int, seed: tuple[int, ...], first_batch: int = 0) -> Iterator[dict[str, Table]]:
    return in_processes(partial(render_examples, folder), shots, seed, first_batch)
