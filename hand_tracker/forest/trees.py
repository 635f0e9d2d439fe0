"""Decision trees as one flat array."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array, Scalar
from hand_tracker._util.compiled import helper, kernel
from hand_tracker.forest.features import depth_difference
from hand_tracker.models.archive import Archive

_OFFSETS = ("u_row", "u_column", "v_row", "v_column")
_NODE = np.dtype([*((name, np.int8) for name in _OFFSETS), ("threshold", np.int32), ("left", np.int32)], align=True)


class Trees(NamedTuple):
    """Breadth first, so the roots come first and siblings are adjacent."""

    nodes: Array
    """`left` is the left child's index, or ~(leaf number) at a leaf."""
    tree_count: int
    leaf_count: int

    @classmethod
    def assemble(cls, is_split: Array, offsets: Array, thresholds: Array) -> "Trees":
        """From which nodes split (nodes,), and each split's feature (splits, 4) and threshold (splits,)."""
        splits, leaves = len(thresholds), len(is_split) - len(thresholds)
        nodes = np.zeros(len(is_split), _NODE)
        for name, column in zip(_OFFSETS, offsets.T, strict=True):
            nodes[name][is_split] = column
        nodes["threshold"][is_split] = thresholds
        nodes["left"][is_split] = leaves - splits + 2 * np.arange(splits)
        nodes["left"][~is_split] = ~np.arange(leaves)
        return cls(nodes, leaves - splits, leaves)

    @classmethod
    def read(cls, archive: Archive) -> "Trees":
        """Checked, so that every walk ends at a leaf."""
        is_split = archive.array("is_split", np.bool_, (None,))
        splits = int(is_split.sum())
        archive.require(len(is_split) > 2 * splits, "it has no trees")
        offsets = archive.array("split_offsets", np.int8, (splits, 4))
        trees = cls.assemble(is_split, offsets, archive.array("split_thresholds", np.int16, (splits,)))
        archive.require((trees.nodes["left"][is_split] > np.flatnonzero(is_split)).all(), "a tree has a loop")
        return trees

    def arrays(self) -> dict[str, Array]:
        """What `read` reads."""
        is_split = self.nodes["left"] >= 0
        splits = self.nodes[is_split]
        return {
            "is_split": is_split,
            "split_offsets": np.stack([splits[name] for name in _OFFSETS], axis=1),
            "split_thresholds": splits["threshold"].astype(np.int16),
        }


@helper
def descend(node: Any, image: Array, row: Scalar, column: Scalar) -> int:
    """The child of a split that a pixel goes to."""
    value = depth_difference(image, row, column, node["u_row"], node["u_column"], node["v_row"], node["v_column"])
    return int(node["left"] + (value > node["threshold"]))


@kernel
def walk_tree(trees: Trees, tree: int, image: Array, pixels: Array, leaves: Array) -> None:
    """Write the leaf numbers that pixels (n, 2) of a patch reach in one tree into `leaves` (n or more,)."""
    nodes, moving = trees.nodes, True
    leaves[: len(pixels)] = tree
    while moving:  # all pixels take one step at a time, so that their cache misses overlap
        moving = False
        for i in range(len(pixels)):
            at = np.uint32(leaves[i])
            if nodes[at]["left"] >= 0:
                leaves[i], moving = descend(nodes[at], image, np.int64(pixels[i, 0]), np.int64(pixels[i, 1])), True
    for i in range(len(pixels)):
        leaves[i] = ~nodes[leaves[i]]["left"]


@kernel
def find_leaves(trees: Trees, image: Array, pixels: Array) -> Array:
    """The leaf numbers (trees, n) that pixels (n, 2) of a patch reach."""
    leaves = np.empty((trees.tree_count, len(pixels)), np.int32)
    for tree in range(trees.tree_count):
        walk_tree(trees, tree, image, pixels, leaves[tree])
    return leaves


def join(forests: Sequence[Trees]) -> tuple[Trees, Array]:
    """One forest of all their trees; and for each of its leaves, its number among their leaves taken in turn."""
    first_nodes, first_leaves = (
        np.cumsum([0, *n]) for n in zip(*((len(f.nodes), f.leaf_count) for f in forests), strict=True)
    )
    nodes = np.concatenate([forest.nodes for forest in forests])
    owners = np.repeat(np.arange(len(forests)), np.diff(first_nodes))
    nodes["left"] += np.where(nodes["left"] >= 0, first_nodes[owners], -first_leaves[owners])
    levels = [np.concatenate([first + np.arange(f.tree_count) for first, f in zip(first_nodes, forests, strict=False)])]
    while len(levels[-1]):
        lefts = nodes["left"][levels[-1]]
        levels.append((lefts[lefts >= 0, None] + (0, 1)).ravel())
    ordered = nodes[np.concatenate(levels)]
    return Trees.assemble(*Trees(ordered, 0, 0).arrays().values()), ~ordered["left"][ordered["left"] < 0]
