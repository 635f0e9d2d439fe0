"""What shares a crop with a hand: a surface behind it, something beside it.

Lengths are in metres and angles in radians, in the camera's frame.
"""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import euler_zyx, looking_at
from hand_tracker.synthesis.solids import Solid, cylinder, ellipsoid, limb, random_direction, random_rotation

_SLAB_HALF_THICKNESS_M = 0.02  # Of a table or a wall.
_ROBOT_WRIST_HALF_LENGTH_M = 0.2
# For each jaw of a gripper, the side that it closes from, and its shift at right angles to that in metres.
_TWO_JAWS = ((-1, 0.0), (1, 0.0))
_THREE_JAWS = ((-1, 0.0), (1, -0.02), (1, 0.02))


def surface_behind(rng: np.random.Generator, points: Array) -> Solid:
    """Draws a table, wall, chest or head that `points` (n, 3) touch or nearly touch."""
    slant = rng.uniform(0, 1.25)
    heading = rng.uniform(0, 2 * np.pi)
    away = np.array([np.sin(slant) * np.cos(heading), np.sin(slant) * np.sin(heading), np.cos(slant)])
    middle = points.mean(axis=0)
    extent = ((points - middle) @ away).max()
    contact = middle + away * (extent + rng.exponential(0.012) - 0.002)  # The points may sink in by 2 mm.
    frame = looking_at(away)

    if rng.random() < 0.3:  # A chest or a head.
        radii = rng.uniform((0.075, 0.1, 0.09), (0.2, 0.3, 0.12))
        sideways = frame[:, :2] @ rng.normal(0, 0.05, 2)
        return ellipsoid(contact + away * radii[2] + sideways, radii, frame, squareness=0.2)
    sideways = frame[:, :2] @ rng.normal(0, 0.07, 2)
    center = contact + _SLAB_HALF_THICKNESS_M * away + sideways
    return ellipsoid(center, (0.22, 0.22, _SLAB_HALF_THICKNESS_M), frame, squareness=1.0)


def random_solid(rng: np.random.Generator, center: Array) -> Solid:
    """Draws a bar, can, box or ball of about the size of a hand."""
    rotation = random_rotation(rng)
    kind = rng.random()
    if kind < 0.2:  # A bar.
        radius = rng.uniform(0.008, 0.055)
        length = rng.uniform(0.05, 0.4)
        end_radius = radius * rng.uniform(0.8, 1.4)
        return limb(center, center + rotation[0] * length, radius, end_radius)
    if kind < 0.35:  # A can.
        radius = rng.uniform(0.01, 0.06)
        half_length = rng.uniform(0.02, 0.15)
        return cylinder(center, radius, half_length, rotation)
    log_radii = rng.uniform(np.log((0.004, 0.015, 0.04)), np.log((0.08, 0.09, 0.25)))
    is_box = kind < 0.8
    squareness = rng.uniform(0.7, 1.0) if is_box else rng.uniform(0, 0.4)
    return ellipsoid(center, np.exp(log_radii), rotation, squareness)


def furniture(rng: np.random.Generator, place: Array) -> Solid:
    """Draws a board or a cupboard, with a face, an edge or a corner near `place`."""
    slant_x, slant_y = rng.normal(0, 0.9, 2)
    roll = rng.uniform(0, np.pi)
    frame = looking_at(np.array([slant_x, slant_y, 1.0])) @ euler_zyx(roll, 0.0, 0.0)
    half_sides = np.array([0.2, rng.uniform(0.03, 0.2), rng.choice((0.012, 0.02, 0.1))])
    # `place` is on the front face, this share of the way from its middle to two of its edges.
    share_x, share_y = rng.uniform(0, 0.95, 2)
    center = place + frame @ (half_sides * (share_x, share_y, 1))
    return ellipsoid(center, half_sides, frame, squareness=rng.uniform(0.8, 1.0))


def gripper(rng: np.random.Generator, center: Array, forward: Array | None = None) -> list[Solid]:
    """Draws a robot's wrist with two or three jaws that reach `center`, along `forward` or from any direction."""
    frame = random_rotation(rng) if forward is None else looking_at(forward)
    closing_axis, shift_axis, forward_axis = frame.T
    jaw_length = rng.uniform(0.04, 0.11)
    half_opening = rng.uniform(0.008, 0.05)

    body_radii = rng.uniform((0.035, 0.018, 0.025), (0.09, 0.04, 0.05))
    body_center = center - forward_axis * (jaw_length + body_radii[2])
    body = ellipsoid(body_center, body_radii, frame, squareness=rng.uniform(0.5, 1.0))
    wrist_center = body_center - _ROBOT_WRIST_HALF_LENGTH_M * forward_axis
    wrist_radius = rng.uniform(0.028, 0.045)
    wrist = cylinder(wrist_center, wrist_radius, _ROBOT_WRIST_HALF_LENGTH_M, frame)

    jaw_half_thickness, jaw_half_width = rng.uniform((0.004, 0.008), (0.01, 0.014))
    jaw_radii = (jaw_half_thickness, jaw_half_width, jaw_length / 2 + 0.005)
    layout = _TWO_JAWS if rng.random() < 0.75 else _THREE_JAWS
    between_jaws = center - forward_axis * jaw_length / 2
    jaws = []
    for side, shift in layout:
        jaw_center = between_jaws + side * half_opening * closing_axis + shift * shift_axis
        jaws.append(ellipsoid(jaw_center, jaw_radii, frame, squareness=0.9))
    return [body, wrist, *jaws]


def head_and_shoulders(rng: np.random.Generator, face: Array) -> list[Solid]:
    """Draws a head at any turn, with nose, ears, chin, neck and shoulders. The point `face` is near its surface."""
    frame = random_rotation(rng)
    radii = rng.uniform((0.068, 0.1, 0.085), (0.085, 0.125, 0.105))
    center = np.add(face, (0, 0, 0.06))

    def at(x: float, y: float, z: float) -> Array:
        """Returns the place that is these multiples of the head's radii sideways, down and backward from its centre."""
        place: Array = center + frame @ (radii * (x, y, z))
        return place

    skull = ellipsoid(center, radii, frame, squareness=0.1)
    nose = limb(at(0, -0.05, -0.93), at(0, 0.25, -1.08), start_radius=0.008, end_radius=0.014)
    chin = limb(at(0, 0.4, -0.2), at(0, 0.85, -0.62), start_radius=0.055, end_radius=0.024)
    ears = [ellipsoid(at(side, 0.05, 0.1), (0.012, 0.03, 0.018), frame) for side in (-1, 1)]
    neck = limb(at(0, 0.5, 0.2), at(0, 1.5, 0.3), start_radius=0.05, end_radius=0.057)
    shoulders = ellipsoid(at(0, 3.5, 0.3), (0.21, 0.25, 0.11), frame, squareness=0.45)
    return [skull, nose, chin, *ears, neck, shoulders]


def bent_arm(rng: np.random.Generator, elbow: Array) -> list[Solid]:
    """Draws the two limbs that meet at an elbow or a knee, with no hand in sight."""
    radius = rng.uniform(0.033, 0.06)
    limbs = []
    for _ in range(2):
        end = elbow + 0.3 * random_direction(rng)
        end_radius = radius * rng.uniform(0.7, 1.2)
        limbs.append(limb(elbow, end, radius, end_radius))
    return limbs
