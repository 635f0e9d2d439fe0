"""What is wrong at the moment, said once."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass

PATIENCE_SECONDS = 2.0
"""How long to wait for something that may merely be late."""
_CURRENT_SECONDS, _REMEMBERED_SECONDS, _MOST = 1.5, 30.0, 50


@dataclass
class Trouble:
    """`blocking` if no hand can be tracked meanwhile."""

    text: str
    blocking: bool
    since: float
    latest: float
    said: bool = False


class Troubles:
    """Note a trouble each time that it shows. It is over when it no longer does."""

    def __init__(self, say: Callable[[Trouble], None], now: Callable[[], float] = time.monotonic) -> None:
        self._say, self._now = say, now
        self._known: dict[str, Trouble] = {}

    def note(self, text: str, blocking: bool = False, patience: float = 0.0) -> bool:
        """Returns whether it counts, which it does once it has lasted for `patience` seconds.

        Texts that differ only in numbers are one trouble.
        """
        now, key = self._now(), re.sub(r"\b\d[\d.xe+-]*\b", "", text)
        self._known = {
            name: old
            for name, old in self._known.items()
            if now - old.latest < (_REMEMBERED_SECONDS if old.said else _CURRENT_SECONDS)
        }
        if key not in self._known and len(self._known) >= _MOST:
            return False
        trouble = self._known.setdefault(key, Trouble(text, blocking, now, now))
        trouble.text, trouble.latest = text, now
        if not trouble.said and now - trouble.since >= patience:
            trouble.said = True
            self._say(trouble)
        return trouble.said

    @property
    def current(self) -> list[Trouble]:
        now = self._now()
        return [each for each in self._known.values() if each.said and now - each.latest < _CURRENT_SECONDS]
