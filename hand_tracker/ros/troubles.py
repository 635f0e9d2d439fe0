"""What is wrong at the moment, said once."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass

PATIENCE_SECONDS = 2.0
"""How long to wait for something that may merely be late."""
_CURRENT_SECONDS = 1.5  # A trouble is over once it has not shown for this long.
_REMEMBERED_SECONDS = 30.0  # One that comes back within this time is not said again.
_MOST_TROUBLES = 50  # While this many are known, new ones are ignored.
_NUMBER = re.compile(r"\b\d[\d.xe+-]*\b")  # Such as 12, 1.5e-3 or 640x480.


@dataclass
class Trouble:
    """One thing that is wrong, with when it first and last showed. It is `blocking` if no hand can be tracked."""

    text: str
    blocking: bool
    since: float
    latest: float
    said: bool = False


class Troubles:
    """Note a trouble each time that it shows. It is over when it no longer does."""

    def __init__(self, say: Callable[[Trouble], None], now: Callable[[], float] = time.monotonic) -> None:
        self._say = say
        self._now = now
        self._known: dict[str, Trouble] = {}

    def note(self, text: str, blocking: bool = False, patience: float = 0.0) -> bool:
        """Returns whether it counts, which it does once it has lasted for `patience` seconds.

        Texts that differ only in numbers are one trouble.
        """
        now = self._now()
        self._forget_old(now)
        key = _NUMBER.sub("", text)
        if key not in self._known and len(self._known) >= _MOST_TROUBLES:
            return False
        trouble = self._known.setdefault(key, Trouble(text, blocking, since=now, latest=now))
        trouble.text = text
        trouble.latest = now
        if not trouble.said and now - trouble.since >= patience:
            trouble.said = True
            self._say(trouble)
        return trouble.said

    @property
    def current(self) -> list[Trouble]:
        now = self._now()
        return [each for each in self._known.values() if each.said and now - each.latest < _CURRENT_SECONDS]

    def _forget_old(self, now: float) -> None:
        for key, trouble in list(self._known.items()):
            kept_seconds = _REMEMBERED_SECONDS if trouble.said else _CURRENT_SECONDS
            if now - trouble.latest >= kept_seconds:
                del self._known[key]
