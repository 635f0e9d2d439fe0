"""Turns each frame's gestures into the events of their starting and ending."""

from dataclasses import dataclass

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.joints import INDEX_TIP, THUMB_TIP
from hand_tracker.hand import Event, EventKind, Gesture, Hand

START_STRENGTH = 0.8
"""A pinch or a grab starts above this."""
END_STRENGTH = 0.5
"""It ends below this."""
HOLD_SECONDS = 0.06
"""How long a change must last. At 30 Hz, it counts in the third frame that shows it."""

_KINDS: tuple[EventKind, ...] = ("grab", "pinch", "gesture", "number")


@dataclass
class _Latch:
    """One kind of event, for one hand."""

    held: str | None = None
    """What has started and not ended."""
    shown: str | None = None
    """What the hand shows now."""
    shown_since: float = 0.0


class EventWatcher:
    """Give it every frame's hands. A hand never pinches and grabs at once, nor starts anything while in doubt."""

    def __init__(self, min_confidence: float = 0.0) -> None:
        self._min_confidence = min_confidence
        self._hands: dict[int, Hand] = {}
        self._latches: dict[int, dict[EventKind, _Latch]] = {}

    def update(self, hands: list[Hand], seconds: float) -> list[Event]:
        """Returns the frame's events, ends first. All that a hand was doing ends when it is missing from `hands`."""
        events = []
        present = {hand.id for hand in hands}
        for hand_id in list(self._hands):
            if hand_id not in present:
                events += self._lose(hand_id)
        for hand in hands:
            self._hands[hand.id] = hand
            events += self._changes(hand, seconds)
        return sorted(events, key=lambda event: event.started)

    def _changes(self, hand: Hand, seconds: float) -> list[Event]:
        if hand.id not in self._latches:
            self._latches[hand.id] = {kind: _Latch() for kind in _KINDS}
        latches = self._latches[hand.id]
        events = []
        for kind, latch in latches.items():
            shown = _shown(hand.gesture, kind, latches)
            if shown != latch.held and hand.confidence < self._min_confidence:
                shown = None
            if shown != latch.shown:
                latch.shown = shown
                latch.shown_since = seconds
            elif shown != latch.held and seconds - latch.shown_since >= HOLD_SECONDS:
                if latch.held:
                    events.append(_event(hand, kind, latch.held, started=False))
                if shown:
                    events.append(_event(hand, kind, shown, started=True))
                latch.held = shown
        return events

    def _lose(self, hand_id: int) -> list[Event]:
        hand = self._hands.pop(hand_id)
        latches = self._latches.pop(hand_id)
        return [
            _event(hand, kind, latch.held, started=False, lost=True) for kind, latch in latches.items() if latch.held
        ]


def _shown(gesture: Gesture, kind: EventKind, latches: dict[EventKind, _Latch]) -> str | None:
    """Returns the name of what the gesture shows of this kind, or None."""
    if kind == "gesture":
        return gesture.name
    if kind == "number":
        return str(gesture.number_sign) if gesture.number_sign else None
    is_pinching = latches["pinch"].held is not None
    is_grabbing = latches["grab"].held is not None
    if kind == "pinch":
        is_shown = not is_grabbing and gesture.pinch > (END_STRENGTH if is_pinching else START_STRENGTH)
    elif is_grabbing:
        is_shown = gesture.grab > END_STRENGTH
    else:
        is_shown = not is_pinching and gesture.grab > START_STRENGTH and gesture.pinch < START_STRENGTH
    return kind if is_shown else None


def _event(hand: Hand, kind: EventKind, name: str, started: bool, lost: bool = False) -> Event:
    position: Array = hand.palm_to_camera[:3, 3].copy()
    if kind == "pinch":
        position = hand.joints[[THUMB_TIP, INDEX_TIP]].mean(axis=0)
    return Event(hand.id, hand.side, kind, name, started, position, lost)
