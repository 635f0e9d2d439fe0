import numpy as np

from hand_tracker.anatomy.chain import AVERAGE_SHAPE
from hand_tracker.anatomy.palm import palm_frame
from hand_tracker.hand import Hand

FLAT = np.add(AVERAGE_SHAPE, (0.02, -0.03, 0.65))


def reported(joints, side="right", id=1):
    palm, ones = palm_frame(joints, side == "left"), np.ones(21)
    return Hand(id, side, 1.0, joints, ones, ones > 0, palm, np.zeros(3), np.zeros(3), np.zeros(0))


def shifted(x=0.0, y=0.0, z=0.0):
    return np.add(FLAT, (x, y, z))
