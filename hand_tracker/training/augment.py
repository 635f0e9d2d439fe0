"""Random changes to a batch of examples, on whichever device holds it."""

from typing import NamedTuple

import torch

from hand_tracker.models.patch_format import BACKGROUND, MIDDLE_DEPTH
from hand_tracker.models.runtime import LEVELS_PER_UNIT

_RESAMPLED_SHARE = 0.6  # The others keep their pixels, since resampling again roughens edges.
_SCALE_DEVIATION = 0.04
_STRETCH_DEVIATION = 0.025


class Warp(NamedTuple):
    """A change to each of n examples, in which a point moves by `linear` and then by `shift`."""

    linear: torch.Tensor
    """(n, 2, 2), of x and y."""
    depth_scale: torch.Tensor
    """(n,)."""
    shift: torch.Tensor
    """(n, 3) metres."""

    def of_images(self, images: torch.Tensor, pixel_m: float, level_m: float) -> torch.Tensor:
        """Returns a network's input (n, 2, side, side) for uint8 images (n, side, side), whose edges repeat."""
        side = images.shape[1]
        middle = (side - 1) / 2
        steps = torch.arange(side, device=images.device) - middle
        x = steps[None, None, :] - (self.shift[:, 0, None, None] / pixel_m)
        y = steps[None, :, None] - (self.shift[:, 1, None, None] / pixel_m)
        a, b, c, d = self.linear.flatten(1).T[:, :, None, None]
        determinant = a * d - b * c
        columns = (d / determinant * x + (middle - b / determinant * y)).round_().clamp_(0, side - 1)
        rows = (a / determinant * y + (middle - c / determinant * x)).round_().clamp_(0, side - 1)
        sources = columns.add_(rows, alpha=side).long()
        levels = images.flatten(1).gather(1, sources.flatten(1)).view(images.shape)

        gain = self.depth_scale[:, None, None] / LEVELS_PER_UNIT
        offset = self.shift[:, 2, None, None] / (level_m * LEVELS_PER_UNIT) - MIDDLE_DEPTH * gain
        mask = (levels != BACKGROUND).float()
        depth = torch.addcmul(offset, levels.float(), gain).mul_(mask)
        return torch.stack([mask, depth], dim=3).permute(0, 3, 1, 2)  # PyTorch is fastest with the channels last.

    def of_points(self, points: torch.Tensor, distances: torch.Tensor) -> torch.Tensor:
        """Moves points (n, k, 3) with their images, which were taken from `distances` (n,) metres."""
        perspective = 1 + points[:, :, 2:] / distances[:, None, None]
        xy = (self.linear[:, None] * points[:, :, None, :2]).sum(dim=3) + self.shift[:, None, :2] * perspective
        z = points[:, :, 2:] * self.depth_scale[:, None, None] + self.shift[:, None, 2:]
        return torch.cat([xy, z], dim=2)


def chances(like: torch.Tensor, chance: float) -> torch.Tensor:
    """Draws bools (n,), one for each of `like` (n,)."""
    return torch.rand_like(like) < chance


def random_warp(
    quarter_turns: torch.Tensor, is_mirrored: torch.Tensor, turn_radians: float, shift_m: torch.Tensor, pixel_m: float
) -> Warp:
    """Draws a warp with these quarter turns and mirrorings (n,), and a small turn, stretch and shift as well.

    `turn_radians` and `shift_m` (n,) are standard deviations. The shift is by whole pixels of `pixel_m`.
    """
    is_resampled = chances(shift_m, _RESAMPLED_SHARE)
    turn, scale, stretch_x, stretch_y, stretch_z = torch.randn(5, len(shift_m), device=shift_m.device) * is_resampled
    angle = quarter_turns * (torch.pi / 2) + turn_radians * turn
    x_scale = (_SCALE_DEVIATION * scale + _STRETCH_DEVIATION * stretch_x).exp() * torch.where(is_mirrored, -1.0, 1.0)
    y_scale = (_SCALE_DEVIATION * scale + _STRETCH_DEVIATION * stretch_y).exp()
    z_scale = (_SCALE_DEVIATION * scale + _STRETCH_DEVIATION * stretch_z).exp()
    entries = [angle.cos() * x_scale, -angle.sin() * y_scale, angle.sin() * x_scale, angle.cos() * y_scale]
    shift = torch.randn(len(shift_m), 3, device=shift_m.device) * shift_m[:, None]
    return Warp(torch.stack(entries, dim=1).view(-1, 2, 2), z_scale, (shift / pixel_m).round() * pixel_m)


def any_symmetry(like: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Draws the quarter turns (n,) and mirrorings (n,) of any of a square's eight symmetries."""
    return (4 * torch.rand_like(like)).floor(), chances(like, 0.5)
