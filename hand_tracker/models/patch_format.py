"""The image that the pose models read: uint8 depth, resampled to a fixed size of pixel at the hand."""

PATCH_SIDE = 96
"""Pixels along each side of a patch."""
PIXEL_SIZE = 0.003
"""The width of a pixel in metres, at the patch's origin."""
DEPTH_STEP = 0.0015
"""Metres for each grey level."""
MIDDLE_DEPTH = 100
"""The grey level of the patch's origin."""
BACKGROUND = 255
"""The grey level of a pixel that has no depth, or one that is out of range."""

VOTE_STEP = 0.002
"""Metres for each unit of an offset that a forest's leaf stores."""
