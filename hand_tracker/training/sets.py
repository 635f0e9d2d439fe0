"""The rendered sets that the shipped models learn from."""

from dataclasses import replace
from typing import Any, NamedTuple

from hand_tracker.synthesis.views import any_view, paper_view
from hand_tracker.training.patches import PatchSet, Subjects, as_aligned, as_upended, render_patches


class Source(NamedTuple):
    """What to render, and how much of it at scale 1."""

    subjects: Subjects
    renders: int
    stream: int
    """Keeps its random numbers apart from the other sources'."""


UPRIGHT = Source(Subjects(paper_view, clutter_share=0.12), 90_000, 1)
UPENDED = Source(Subjects(any_view, as_upended, clutter_share=0.08, crowded_share=0.22), 150_000, 2)
ALIGNED = Source(Subjects(any_view, as_aligned, clutter_share=0.075, crowded_share=0.28), 500_000, 3)

_HELD_OUT = 2500


class TrainingSet(NamedTuple):
    """Patches to learn from, others to tune on, and how both were made."""

    patches: PatchSet
    held_out: PatchSet
    """Hands alone."""
    seed: tuple[int, int]
    provenance: dict[str, Any]


def render_set(source: Source, scale: float, seed: int) -> TrainingSet:
    """`scale` multiplies the number of renders."""
    count, hands = max(round(scale * source.renders), 100), replace(source.subjects, clutter_share=0.0)
    patches = render_patches(source.subjects, count, (seed, source.stream, 0))
    held_out = render_patches(hands, max(round(min(scale, 1) * _HELD_OUT), 30), (seed, source.stream, 1))
    provenance = {"seed": seed, "scale": scale, "renders": count, "hand_renders": int(patches.is_hand.sum())}
    return TrainingSet(patches, held_out, (seed, source.stream), provenance | {"view": source.subjects.view.__name__})
