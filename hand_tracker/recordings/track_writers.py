"""The files that `hand-tracker track` writes, by suffix. Each appears only when its block succeeds."""

import csv
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple

from hand_tracker._util.clock import UNSTAMPED_STEP, FrameClock, FrameTime
from hand_tracker._util.files import new_folder, replacing
from hand_tracker.errors import HandTrackerError
from hand_tracker.frame import Frame
from hand_tracker.hand import Event, Hand
from hand_tracker.messages.topics import TOPICS, Outputs
from hand_tracker.recordings.bag_types import MESSAGES
from hand_tracker.recordings.bag_writer import bag_recorder, header_message
from hand_tracker.recordings.jsonl import tracks_line
from hand_tracker.recordings.table import COLUMNS, tracks_rows


class Tracked(NamedTuple):
    """A frame, and what was found in it."""

    number: int
    frame: Frame
    hands: list[Hand]
    events: list[Event]


Write = Callable[[Tracked], object]


def open_tracks(path: Path) -> AbstractContextManager[Write]:
    """`with open_tracks(path) as write: write(tracked)`."""
    writers = {".jsonl": _json_lines, ".csv": _table, ".mcap": _bag_file, "": _bag_folder}
    if path.suffix.lower() not in writers:
        raise HandTrackerError(
            f"cannot write tracks to {path}: end its name in .jsonl, .csv or .mcap, or in nothing for a bag's folder"
        )
    return writers[path.suffix.lower()](path)


@contextmanager
def _json_lines(path: Path) -> Iterator[Write]:
    with replacing(path) as draft, draft.open("w") as file:
        yield lambda each: file.write(tracks_line(each.number, each.frame.stamp, each.hands, each.events))


@contextmanager
def _table(path: Path) -> Iterator[Write]:
    with replacing(path) as draft, draft.open("w", newline="", encoding="utf-8") as file:
        table = csv.DictWriter(file, COLUMNS)
        table.writeheader()
        yield lambda each: table.writerows(tracks_rows(each.number, each.frame.stamp, each.hands))


@contextmanager
def _bag_file(path: Path) -> Iterator[Write]:
    with replacing(path) as draft:
        with _bag(draft.parent / "bag") as write:
            yield write
        next(draft.parent.glob("bag/*.mcap")).rename(draft)


@contextmanager
def _bag_folder(path: Path) -> Iterator[Write]:
    with new_folder(path) as draft, _bag(draft) as write:
        yield write


@contextmanager
def _bag(folder: Path) -> Iterator[Write]:
    outputs = Outputs(MESSAGES, TOPICS.get)
    clock = FrameClock()
    last_time: FrameTime | None = None
    latest_ns = -1

    def write(tracked: Tracked) -> None:
        nonlocal last_time, latest_ns
        frame = tracked.frame
        header = header_message(frame.stamp, frame.frame_id)
        if frame.header:
            header.stamp = frame.header.stamp
        time = clock.tick(frame.stamp)
        step_seconds = time.since(last_time) or UNSTAMPED_STEP
        last_time = time
        # Players sort by this time, so it must go on when the stamps of a looped recording go back.
        stamp_ns = header.stamp.sec * 10**9 + header.stamp.nanosec
        latest_ns = stamp_ns if stamp_ns > latest_ns else latest_ns + round(1e9 * step_seconds)
        for topic, message in outputs.messages(header, time.seconds, tracked.hands, tracked.events):
            record(topic if topic.startswith("/") else f"/hand_tracker/{topic}", latest_ns, message)

    with bag_recorder(folder) as record:
        yield write
