"""Decision trees as one flat array."""

from typing import NamedTuple

import numpy as np

from hand_tracker.arrays import Array
from hand_tracker.compiled import helper, kernel
from hand_tracker.forest.features import depth_difference
from hand_tracker.models.archive import Archive

_OFFSETS = ("u_row", "u_column", "v_row", "v_column")
_NODE = np.dtype([*((name, np.int8) for name in _OFFSETS), ("threshold", np.int32), ("left", np.int32)])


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
def descend(nodes: Array, index: int, image: Array, row: int, column: int) -> int:
    """The child of a split that a pixel goes to."""
    node = nodes[index]
    value = depth_difference(image, row, column, node["u_row"], node["u_column"], node["v_row"], node["v_column"])
    return int(node["left"] + (value > node["threshold"]))


@kernel
def find_leaves(trees: Trees, image: Array, pixels: Array) -> Array:
    """The leaf numbers (trees, n) that pixels (n, 2) of a patch reach."""
    nodes, leaves = trees.nodes, np.empty((trees.tree_count, len(pixels)), np.int32)
    for tree in range(trees.tree_count):
        at = leaves[tree]
        at[:] = tree
        moving = True
        while moving:  # all pixels take one step at a time, so that their cache misses overlap
            moving = False
            for i in range(len(pixels)):
                if nodes[at[i]]["left"] >= 0:
                    at[i] = descend(nodes, at[i], image, np.int64(pixels[i, 0]), np.int64(pixels[i, 1]))
                    moving = True
        for i in range(len(pixels)):
            at[i] = ~nodes[at[i]]["left"]
    return leaves
