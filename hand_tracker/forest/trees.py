"""Decision trees as one flat array."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array, Scalar
from hand_tracker._util.compiled import helper, kernel
from hand_tracker.forest.features import depth_difference
from hand_tracker.models.archive import Archive

_OFFSETS = ("u_row", "u_column", "v_row", "v_column")
_OFFSET_FIELDS = [(name, np.int8) for name in _OFFSETS]
_NODE = np.dtype([*_OFFSET_FIELDS, ("threshold", np.int32), ("left", np.int32)], align=True)


class Trees(NamedTuple):
    """A forest's nodes in breadth-first order, so that the roots come first and siblings are adjacent."""

    nodes: Array
    """`left` is the left child's index, or ~(leaf number) at a leaf."""
    tree_count: int
    leaf_count: int

    @classmethod
    def assemble(cls, is_split: Array, offsets: Array, thresholds: Array) -> "Trees":
        """Builds trees from which nodes split (nodes,), and the splits' offsets (splits, 4) and thresholds."""
        splits = len(thresholds)
        leaves = len(is_split) - splits
        tree_count = leaves - splits  # Each tree has one leaf more than it has splits.
        nodes = np.zeros(len(is_split), _NODE)
        for name, column in zip(_OFFSETS, offsets.T, strict=True):
            nodes[name][is_split] = column
        nodes["threshold"][is_split] = thresholds
        nodes["left"][is_split] = tree_count + 2 * np.arange(splits)
        nodes["left"][~is_split] = ~np.arange(leaves)
        return cls(nodes, tree_count, leaves)

    @classmethod
    def read(cls, archive: Archive) -> "Trees":
        """Reads the trees of a model file, and checks that every walk ends at a leaf."""
        is_split = archive.array("is_split", np.bool_, (None,))
        splits = int(is_split.sum())
        archive.require(len(is_split) > 2 * splits, "it has no trees")
        offsets = archive.array("split_offsets", np.int8, (splits, 4))
        thresholds = archive.array("split_thresholds", np.int16, (splits,))
        trees = cls.assemble(is_split, offsets, thresholds)
        child_follows_parent = trees.nodes["left"][is_split] > np.flatnonzero(is_split)
        archive.require(child_follows_parent.all(), "a tree has a loop")
        return trees

    def arrays(self) -> dict[str, Array]:
        """Returns the arrays to store in a model file, which `read` reads back."""
        is_split, offsets, thresholds = _take_apart(self.nodes)
        return {"is_split": is_split, "split_offsets": offsets, "split_thresholds": thresholds}


def _take_apart(nodes: Array) -> tuple[Array, Array, Array]:
    """Returns the arguments from which `Trees.assemble` builds nodes in this order."""
    is_split = nodes["left"] >= 0
    splits = nodes[is_split]
    offsets = np.stack([splits[name] for name in _OFFSETS], axis=1)
    return is_split, offsets, splits["threshold"].astype(np.int16)


@helper
def descend(node: Any, image: Array, row: Scalar, column: Scalar) -> int:
    """Returns the index of the child of a split that a pixel goes to."""
    value = depth_difference(image, row, column, node["u_row"], node["u_column"], node["v_row"], node["v_column"])
    goes_right = value > node["threshold"]
    return int(node["left"] + goes_right)  # The right child follows the left one, so this needs no branch.


@kernel
def walk_tree(trees: Trees, tree: int, image: Array, pixels: Array, leaves: Array) -> None:
    """Writes the leaf numbers that pixels (n, 2) of a patch reach in one tree into `leaves` (n or more,)."""
    nodes = trees.nodes
    leaves[: len(pixels)] = tree  # Until the last loop, `leaves` holds the node that each pixel has come to.
    moving = True
    while moving:  # All pixels take one step at a time, so that their cache misses overlap.
        moving = False
        for i in range(len(pixels)):
            at = np.uint32(leaves[i])
            if nodes[at]["left"] >= 0:
                leaves[i] = descend(nodes[at], image, np.int64(pixels[i, 0]), np.int64(pixels[i, 1]))
                moving = True
    for i in range(len(pixels)):
        leaves[i] = ~nodes[leaves[i]]["left"]


@kernel
def find_leaves(trees: Trees, image: Array, pixels: Array) -> Array:
    """Returns the leaf numbers (trees, n) that pixels (n, 2) of a patch reach."""
    leaves = np.empty((trees.tree_count, len(pixels)), np.int32)
    for tree in range(trees.tree_count):
        walk_tree(trees, tree, image, pixels, leaves[tree])
    return leaves


def join(forests: Sequence[Trees]) -> tuple[Trees, Array]:
    """Returns one forest of all their trees, and the old number of each of its leaves.

    The old numbers count through the first forest's leaves, then the second's, and so on.
    """
    renumbered = []
    roots = []
    first_node = 0
    first_leaf = 0
    for forest in forests:
        nodes = forest.nodes.copy()
        is_split = nodes["left"] >= 0
        nodes["left"][is_split] += first_node
        nodes["left"][~is_split] -= first_leaf  # ~(leaf + n) is ~leaf - n.
        renumbered.append(nodes)
        roots.append(first_node + np.arange(forest.tree_count))
        first_node += len(nodes)
        first_leaf += forest.leaf_count
    ordered = _breadth_first(np.concatenate(renumbered), np.concatenate(roots))
    is_split, offsets, thresholds = _take_apart(ordered)
    old_leaf_numbers = ~ordered["left"][~is_split]
    return Trees.assemble(is_split, offsets, thresholds), old_leaf_numbers


def _breadth_first(nodes: Array, roots: Array) -> Array:
    """Returns the nodes level by level from `roots`. Their `left` fields still refer to the old order."""
    levels = [roots]
    while len(levels[-1]):
        lefts = nodes["left"][levels[-1]]
        left_children = lefts[lefts >= 0]
        levels.append(np.column_stack([left_children, left_children + 1]).ravel())
    ordered: Array = nodes[np.concatenate(levels)]
    return ordered
