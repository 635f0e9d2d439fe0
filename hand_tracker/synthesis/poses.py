"""Hand poses: Poudel's families (section 4), everyday shapes and free poses, all without self-collision."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import along_segment
from hand_tracker.anatomy.chain import LOWER_LIMITS, UPPER_LIMITS, pose_chain
from hand_tracker.anatomy.inverse import reach
from hand_tracker.anatomy.joints import JOINT_COUNT

# Thumb first. s: straight, b: bent into the palm, c: curved as far as the other c's, h: hooked, o: opposed,
# p: pinching with the other p's, f: free within its limits, ?: straight or bent, *: anything but pinching.
FAMILIES = {
    "spread": "sssss",
    "grasp": "ccccc",
    "hold": "occcc",
    "one": "bsbbb",
    "two": "bssbb",
    "three": "bsssb",
    "four": "bssss",
    "point": "csbbb",
    "shoot": "ssbbb",
    "fist": "bbbbb",
    "hook": "bhbbb",
    "call": "sbbbs",
    "counting": "?????",
    "pinch": "ppsss",
    "closed pinch": "ppccc",
    "three-finger pinch": "ppp??",
    "beak": "pppbb",
    "middle pinch": "pspss",
    "ring pinch": "pssps",
    "little pinch": "psssp",
    "mixed": "*****",
    "free": "fffff",
}
_SHARES = np.array([3.5, 3.5, 1, 1, 1.2, 1.5, 1.2, 1, 1, 1.5, 0.8, 0.7, 4, 2, 1, 0.5, 0.8, 1, 1, 1, 3.5, 1.7])

SPREADS = np.radians([[-3, 1, 1, 2], [17, 2, -13, -32]])  # fingers together, and wide apart
_STRAIGHT, _BENT, _HOOKED = np.radians([[0, 4, 2], [76, 98, 55], [8, 85, 55]])
_THUMB_RANGES = {
    "s": np.radians([[-10, -18, -12, -10, -20], [35, 22, 8, 22, 20]]),
    "c": np.radians([[0, -5, -12, 0, 0], [50, 35, 12, 35, 50]]),
    "o": np.radians([[25, 5, -8, -5, -15], [50, 38, 18, 30, 40]]),
}
_THUMB_TIP = 4


def random_pose(rng: np.random.Generator, shape: Array, family: str | None = None) -> Array:
    """Angles (21,) of one of `FAMILIES`, or of any."""
    code = FAMILIES[family] if family else list(FAMILIES.values())[rng.choice(len(_SHARES), p=_SHARES / _SHARES.sum())]
    while True:
        states = [c if c not in "?*" else "sbcsbhf"[rng.integers(2 if c == "?" else 7)] for c in code]
        for _ in range(8):  # retry the same fingers, so that shapes that collide easily do not become rare
            angles = _draw(rng, shape, states)
            if not collides(pose_chain(shape, angles)[0]):
                return angles


def _draw(rng: np.random.Generator, shape: Array, states: list[str]) -> Array:
    angles = rng.uniform(LOWER_LIMITS, UPPER_LIMITS)
    fingers, noise = angles[5:].reshape(4, 4), rng.normal(size=(4, 4))
    curve = rng.uniform((0.0, 0.1, 0.1), (0.9, 0.85, 0.8)) * rng.uniform(0.4, 1.0) * _BENT
    apart, lean = rng.random(), rng.normal(2, 8) * np.pi / 180
    # Tendons tie the fingers together: beside a straight one, a finger often folds at its middle joint alone.
    tied = [rng.random() < 0.5 and "s" in states[max(digit - 1, 1) : digit + 2] for digit in range(1, 5)]
    for finger, state, jitter, held, together, wide in zip(fingers, states[1:], noise, tied, *SPREADS, strict=True):
        if state == "s":
            finger[1:] = _STRAIGHT + (lean, 0, 0) + jitter[1:] * (0.13, 0.09, 0.07)
        elif state == "b":
            finger[1:] = _BENT - (2 * abs(lean), 0, 0) + jitter[1:] * (0.2, 0.17, 0.27)
            finger[1] -= held * rng.uniform(0.2, 0.9)
        elif state == "c":
            finger[1:] = curve + jitter[1:] * 0.12
        elif state in "hp":
            finger[1:] = (_HOOKED if state == "h" else curve + 0.3) + jitter[1:] * 0.2
        else:
            finger[3] = 0.6 * finger[2] + 0.2 * jitter[3]  # one tendon bends both
        finger[0] = (together + apart * (wide - together) + 0.05 * jitter[0]) * max(0.25, 1 - finger[1] / 1.3)
    if states[0] in _THUMB_RANGES:
        angles[:5] = rng.uniform(*_THUMB_RANGES[states[0]])
    angles = angles.clip(LOWER_LIMITS, UPPER_LIMITS)
    return _close_thumb(rng, shape, angles, states) if states[0] in "bp" else angles


def _close_thumb(rng: np.random.Generator, shape: Array, angles: Array, states: list[str]) -> Array:
    """Bring the thumb to the pinching fingertips, or lay it on the bent fingers, or fold it across the palm."""
    angles[:5] = np.radians((25, 25, 0, 25, 25)) + rng.normal(0, 0.15, 5)
    targets, frames, _ = pose_chain(shape, angles)
    weights = np.ones(JOINT_COUNT)
    weights[2:4] = 0
    pinching = [4 * digit + 4 for digit in range(1, 5) if states[digit] == "p"]
    bent = [4 * digit + 2 for digit in range(1, 4) if states[digit] == "b"]
    if pinching:
        meeting = 0.3 * targets[_THUMB_TIP] + 0.7 * targets[pinching].mean(axis=0)
        for tip in (_THUMB_TIP, *pinching):
            away = targets[tip] - meeting
            targets[tip] = meeting + away / np.linalg.norm(away) * rng.uniform(0.003, 0.012)
            weights[tip - 2 : tip] = 0
    elif bent:
        pip = bent[rng.integers(min(2, len(bent)))]
        beside = pip == 6 and rng.random() < 0.5
        outward = frames[pip][:, 1 if beside else 2]
        targets[_THUMB_TIP] = targets[pip] + rng.random() * (targets[pip + 1] - targets[pip]) + 0.018 * outward
    else:
        targets[_THUMB_TIP] = shape[rng.choice((9, 13, 17))] + rng.uniform((-0.02, 0, -0.04), (0.005, 0.01, -0.018))
    return reach(shape, np.eye(4), angles, targets, weights, 6)[1]


@kernel
def collides(joints: Array) -> bool:
    """Whether, in the palm frame, a digit's two outer bones pass through another digit or the palm."""
    palm_length = joints[9, 0] - joints[0, 0]
    for end in range(1, JOINT_COUNT):
        if (end - 1) % 4 < 2:
            continue
        for share in (0.0, 0.4, 0.8):
            point = joints[end - 1] + share * (joints[end] - joints[end - 1])
            for other in range(1, JOINT_COUNT):
                start = 0 if other % 4 == 1 else other - 1
                foreign = (other - 1) // 4 != (end - 1) // 4
                if foreign and along_segment(point, joints[start], joints[other])[1] < 0.145 * palm_length:
                    return True
    return False
