import math

import numpy as np
import pytest
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from hand_tracker.segmentation.blobs import flood, largest_blob, limb_end, sphere

INTRINSICS = (200.0, 200.0, 50.0, 50.0)
EVERYWHERE = sphere((0.0, 0.0, 1.0), math.inf)


@pytest.mark.parametrize("seed", range(5))
def test_a_flood_covers_one_connected_component(seed):
    depth = np.random.default_rng(seed).choice(np.array([0, 900, 925, 950, 950], np.uint16), (20, 20))
    depth[10, 10], index = 925, np.arange(400).reshape(20, 20)
    a, b = np.r_[index[:-1].ravel(), index[:, :-1].ravel()], np.r_[index[1:].ravel(), index[:, 1:].ravel()]
    flat = depth.ravel().astype(int)
    joined = (flat[a] > 0) & (abs(flat[a] - flat[b]) <= 30)
    labels = connected_components(coo_matrix((np.ones(joined.sum()), (a[joined], b[joined])), (400, 400)), False)[1]
    blob = flood(depth, INTRINSICS, 210, EVERYWHERE, np.zeros(400, bool))
    assert sorted(blob.pixels) == np.flatnonzero(labels == labels[210]).tolist()


def test_the_largest_surface_keeps_its_fragments_but_not_a_wall_behind():
    depth = np.full((100, 100), 1100, np.uint16)
    depth[40:60, 40:60], depth[45:48, 45:48] = 1000, 950
    blob, image = largest_blob(depth, INTRINSICS, sphere((0.0, 0.0, 1.0), 0.15))
    assert blob.area == pytest.approx(391 / 200**2)
    np.testing.assert_array_equal(image, np.where(depth < 1100, depth, 0))


@pytest.mark.parametrize("turns", range(4))
def test_a_limb_ends_away_from_where_it_leaves_the_image(turns):
    depth = np.zeros((101, 101), np.uint16)
    np.rot90(depth, turns)[20:, 44:57] = 1000
    center, root_spread = limb_end(largest_blob(depth, INTRINSICS, EVERYWHERE)[0])
    expected = 0.06 * np.array([(0, -1), (1, 0), (0, 1), (-1, 0)])[turns]
    np.testing.assert_allclose(center[:2], expected, atol=0.005)
    assert root_spread < 0.02


def test_a_fist_above_a_table_that_outweighs_it_is_kept_as_a_rival():
    depth_mm = np.full((120, 120), 740, np.uint16)
    depth_mm[50:70, 50:] = 700  # With its arm, so that it is no fragment.
    scene = depth_mm, (233.0, 233.0, 60.0, 60.0), sphere((0.0, 0.0, 0.71), 0.15)
    assert largest_blob(*scene)[1][60, 60] == 0
    assert largest_blob(*scene, 0.4)[1][60, 60] == 700
