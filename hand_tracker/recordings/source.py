"""Opens a recording of either kind."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from hand_tracker.errors import HandTrackerError
from hand_tracker.recordings.bag import Bag
from hand_tracker.recordings.bag_reader import Topics, read_bag
from hand_tracker.recordings.folder_reader import DEPTH_FOLDER, read_folder
from hand_tracker.recordings.recording import DEFAULT_RATE_HZ, Recording
from hand_tracker.recordings.storage import bag_files


@contextmanager
def open_source(
    path: str | Path, calibration: str | Path | None = None, rate: float | None = None, topics: Topics | None = None
) -> Iterator[Recording]:
    """Opens an image folder or a bag: `with open_source(path) as recording: for frame in recording: ...`.

    `calibration` is a file to use in place of the recording's own. `rate` is for folders, `topics` for bags.
    """
    path = Path(path)
    if topics is None:
        topics = Topics()
    if is_image_folder(path):
        if topics != Topics():
            raise HandTrackerError(f"{path} is an image folder, which has no topics: leave the bag options out")
        yield read_folder(path, calibration, rate or DEFAULT_RATE_HZ)
    else:
        if rate is not None:
            raise HandTrackerError(f"{path} is a bag, whose frames have stamps of their own: leave --rate out")
        with closing(Bag(path)) as bag:
            yield read_bag(bag, calibration, topics)


def is_image_folder(path: Path) -> bool:
    """Returns True for an image folder and False for a bag. Raises for anything else."""
    if not path.exists():
        raise HandTrackerError(f"{path} does not exist: give an image folder or a bag")
    if (path / DEPTH_FOLDER).is_dir():
        return True
    if not (bag_files(path) or (path / "metadata.yaml").exists()):
        raise HandTrackerError(
            f"{path} is not a recording: give a folder that holds {DEPTH_FOLDER}/, a ROS 2 bag's folder, "
            "or an .mcap, .db3 or .bag file"
        )
    return False
