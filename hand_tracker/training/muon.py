"""The Muon optimiser (Jordan et al. 2024), which learns more from each batch than Adam does.

PyTorch's own takes matrices only and always works in bfloat16, which many CPUs emulate slowly.
"""

import torch

_QUINTIC = (3.4445, -4.7750, 2.0315)
_MOMENTUM, _DECAY = 0.92, 0.05


class Muon:
    """For weights of two or more dimensions. Its steps have the size of Adam's at the same rate."""

    def __init__(self, weights: list[torch.nn.Parameter]) -> None:
        self._state = [(weight, torch.zeros_like(weight)) for weight in weights]

    def step(self, rate: float) -> None:
        """Apply the gradients that the weights hold."""
        with torch.no_grad():
            for weight, momentum in self._state:
                if weight.grad is not None:
                    momentum.lerp_(weight.grad, 1 - _MOMENTUM)
                    update = _orthogonalized(weight.grad.lerp(momentum, _MOMENTUM).flatten(1))
                    weight.mul_(1 - rate * _DECAY)
                    weight.sub_(update.reshape(weight.shape), alpha=0.2 * rate * max(update.shape) ** 0.5)


def _orthogonalized(matrix: torch.Tensor) -> torch.Tensor:
    """With all its singular values near 1, by Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalized(matrix.T).T
    a, b, c = _QUINTIC
    matrix = matrix / (matrix.square().sum().sqrt() + 1e-12)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix
