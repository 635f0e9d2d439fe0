"""A video of the frames with their skeletons drawn on."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import cv2

from hand_tracker._util.arrays import Array
from hand_tracker._util.files import replacing
from hand_tracker.errors import HandTrackerError
from hand_tracker.frame import Frame
from hand_tracker.messages.overlay import draw_skeletons

CODECS = {".mp4": "mp4v", ".avi": "MJPG"}
"""The codec for each suffix. OpenCV's wheels can encode these."""
# A recording's frame rate is clamped to this range.
MIN_RATE_HZ = 1.0
MAX_RATE_HZ = 240.0


class SkeletonVideo:
    """The writer that `open_video` yields. The first frame sets the size, and later ones are scaled to it."""

    def __init__(self, path: Path, codec: str, rate: float) -> None:
        self._path = path
        self._codec = codec
        # MPEG-4 keeps the rate as a fraction of 16-bit numbers.
        self._rate = round(min(max(rate, MIN_RATE_HZ), MAX_RATE_HZ), 2)
        self._writer = cv2.VideoWriter()
        self._size = (0, 0)
        self.frame_count = 0

    def write(self, frame: Frame, skeletons: Iterable[Array]) -> None:
        """Appends a frame; each skeleton is (21, 3) joints in metres."""
        if not self.frame_count:
            self._size = (frame.camera.width, frame.camera.height)
            fourcc = cv2.VideoWriter.fourcc(*self._codec)
            opened = self._writer.open(str(self._path), fourcc, self._rate, self._size)
            if not opened:
                raise HandTrackerError(f"OpenCV cannot encode {self._path.name}: try another of {', '.join(CODECS)}")
        self._writer.write(cv2.resize(draw_skeletons(frame, skeletons), self._size))
        self.frame_count += 1

    def close(self) -> None:
        self._writer.release()


@contextmanager
def open_video(path: str | Path, rate: float) -> Iterator[SkeletonVideo]:
    """Opens a video to write: `with open_video(path, 30) as video: video.write(frame, skeletons)`.

    The file appears only if the block succeeds.
    """
    codec = CODECS.get(Path(path).suffix.lower())
    if codec is None:
        raise HandTrackerError(f"cannot write a video to {path}: end its name in {' or '.join(CODECS)}")
    with replacing(path) as draft:
        with closing(SkeletonVideo(draft, codec, rate)) as video:
            yield video
        # OpenCV's writer reports no errors, so a full disk only shows on reading back.
        if not video.frame_count or _stored_frame_count(draft) != video.frame_count:
            raise HandTrackerError(f"the video {path} came out empty or incomplete: check for free disk space")


def _stored_frame_count(path: Path) -> float:
    return cv2.VideoCapture(str(path)).get(cv2.CAP_PROP_FRAME_COUNT)
