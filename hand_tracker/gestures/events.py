"""Turns each frame's gestures into the events of their starting and ending."""

from dataclasses import dataclass

from hand_tracker._util.arrays import Array
from hand_tracker.hand import Event, EventKind, Hand

PINCH, GRAB = (0.8, 0.5), (0.8, 0.5)
"""The strengths at which each starts, and ends."""
HOLD_SECONDS = 0.06
"""How long a change must last. At 30 Hz, it counts in the third frame that shows it."""

_KINDS: tuple[EventKind, ...] = ("grab", "pinch", "gesture", "number")


@dataclass
class _Latch:
    held: str | None = None
    shown: str | None = None
    shown_since: float = 0.0


class EventWatcher:
    """Give it every frame's hands. A hand never pinches and grabs at once."""

    def __init__(self) -> None:
        self._hands: dict[int, tuple[Hand, dict[EventKind, _Latch]]] = {}

    def update(self, hands: list[Hand], stamp: float) -> list[Event]:
        """This frame's events, ends first. All that a hand was doing ends when it is missing from `hands`."""
        present = {hand.id for hand in hands}
        events = [event for gone in list(self._hands) if gone not in present for event in self._lose(gone)]
        for hand in hands:
            latches = self._hands[hand.id][1] if hand.id in self._hands else {kind: _Latch() for kind in _KINDS}
            self._hands[hand.id] = hand, latches
            for kind, latch in latches.items():
                shown = _shown(hand, kind, latches)
                if shown != latch.shown:
                    latch.shown, latch.shown_since = shown, stamp
                # Frames that all bear one stamp would otherwise never change anything.
                elif shown != latch.held and not 0 < stamp - latch.shown_since < HOLD_SECONDS:
                    changes = ((latch.held, False), (shown, True))
                    events += [_event(hand, kind, name, started) for name, started in changes if name]
                    latch.held = shown
        return sorted(events, key=lambda event: event.started)

    def _lose(self, hand_id: int) -> list[Event]:
        hand, latches = self._hands.pop(hand_id)
        return [_event(hand, kind, latch.held, False, lost=True) for kind, latch in latches.items() if latch.held]


def _shown(hand: Hand, kind: EventKind, latches: dict[EventKind, _Latch]) -> str | None:
    gesture, pinching, grabbing = hand.gesture, bool(latches["pinch"].held), bool(latches["grab"].held)
    if kind == "pinch":
        return kind if gesture.pinch > PINCH[pinching] and not grabbing else None
    if kind == "grab":
        return (
            kind if gesture.grab > GRAB[grabbing] and not pinching and (grabbing or gesture.pinch < PINCH[0]) else None
        )
    return gesture.name if kind == "gesture" else str(gesture.number_sign or "") or None


def _event(hand: Hand, kind: EventKind, name: str, started: bool, lost: bool = False) -> Event:
    position: Array = hand.joints[[4, 8]].mean(axis=0) if kind == "pinch" else hand.palm_to_camera[:3, 3].copy()
    return Event(hand.id, hand.side, kind, name, started, position, lost)
