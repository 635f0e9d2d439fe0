"""The rendered sets that the shipped models learn from."""

from dataclasses import replace
from typing import Any, NamedTuple

from hand_tracker.synthesis.views import any_view, paper_view
from hand_tracker.training.patches import PatchSet, Subjects, along_principal_axis, as_aligned, render_patches


class Source(NamedTuple):
    """What to render, and how much of it at scale 1."""

    subjects: Subjects
    renders: int
    stream: int
    """Keeps its random numbers apart from the other sources'."""


UPRIGHT = Source(Subjects(paper_view, clutter_share=0.12), renders=90_000, stream=1)
PRINCIPAL_AXIS = Source(
    Subjects(any_view, along_principal_axis, clutter_share=0.08, crowded_share=0.22), renders=150_000, stream=2
)
ALIGNED = Source(Subjects(any_view, as_aligned, clutter_share=0.075, crowded_share=0.28), renders=500_000, stream=3)

_FEWEST_RENDERS = 100  # At any scale.
_HELD_OUT_RENDERS = 2500  # At scale 1 or more.
_FEWEST_HELD_OUT_RENDERS = 30  # At any scale.


class TrainingSet(NamedTuple):
    """Patches to learn from, others to tune on, and how both were made."""

    patches: PatchSet
    held_out: PatchSet
    """These are all hands, with no clutter."""
    seed: tuple[int, int]
    provenance: dict[str, Any]


def render_set(source: Source, scale: float, seed: int) -> TrainingSet:
    """Renders a source's training and held-out patches. `scale` multiplies the number of renders."""
    count = max(round(scale * source.renders), _FEWEST_RENDERS)
    patches = render_patches(source.subjects, count, (seed, source.stream, 0))

    held_out_count = max(round(min(scale, 1) * _HELD_OUT_RENDERS), _FEWEST_HELD_OUT_RENDERS)
    hands_only = replace(source.subjects, clutter_share=0.0)
    held_out = render_patches(hands_only, held_out_count, (seed, source.stream, 1))

    provenance = {
        "seed": seed,
        "scale": scale,
        "renders": count,
        "hand_renders": int(patches.is_hand.sum()),
        "view": source.subjects.view.__name__,
    }
    return TrainingSet(patches, held_out, (seed, source.stream), provenance)
