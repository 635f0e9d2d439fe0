"""The image that the pose models read: uint8 depth, resampled to a fixed size of pixel at the hand."""

PATCH_SIDE = 96
PIXEL_SIZE = 0.003
"""Metres, at the patch's origin."""
DEPTH_STEP = 0.0015
"""Metres for each grey level."""
MIDDLE_DEPTH = 100
"""The level of the patch's origin."""
BACKGROUND = 255

VOTE_STEP = 0.002
"""Metres for each unit of an offset that a forest's leaf stores."""
