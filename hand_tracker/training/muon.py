"""The Muon optimiser (Jordan et al. 2024), which learns more from each batch than Adam does.

PyTorch's own takes matrices only and always works in bfloat16, which many CPUs emulate slowly.
"""

import torch

_NEWTON_SCHULZ_COEFFICIENTS = (3.4445, -4.7750, 2.0315)  # A step maps each singular value s to a s + b s³ + c s⁵.
_NEWTON_SCHULZ_STEPS = 4
_MOMENTUM = 0.92  # The share of the running mean of the gradients that each step keeps.
_WEIGHT_DECAY = 0.05  # Times the rate, the share of each weight that a step removes.
_UPDATE_RMS = 0.2  # Times the rate, the root mean square of a step's entries.


class Muon:
    """Optimises weights of two or more dimensions. Its steps have the size of Adam's at the same rate."""

    def __init__(self, weights: list[torch.nn.Parameter]) -> None:
        self._weights = list(weights)
        self.momenta = [torch.zeros_like(weight) for weight in weights]

    def step(self, rate: torch.Tensor) -> None:
        """Applies the gradients that the weights hold, at this learning rate, which a CUDA graph needs as a tensor."""
        with torch.no_grad():
            for weight, momentum in zip(self._weights, self.momenta, strict=True):
                if weight.grad is None:
                    continue
                momentum.lerp_(weight.grad, 1 - _MOMENTUM)
                nesterov_gradient = weight.grad.lerp(momentum, _MOMENTUM)
                update = _orthogonalized(nesterov_gradient.flatten(1))
                step_size = _UPDATE_RMS * rate * max(update.shape) ** 0.5
                weight.mul_(1 - rate * _WEIGHT_DECAY)
                weight.sub_(step_size * update.reshape(weight.shape))


def _orthogonalized(matrix: torch.Tensor) -> torch.Tensor:
    """Returns the matrix with all its singular values brought near 1, by Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalized(matrix.T).T
    a, b, c = _NEWTON_SCHULZ_COEFFICIENTS
    frobenius_norm = matrix.square().sum().sqrt()
    matrix = matrix / (frobenius_norm + 1e-12)
    for _ in range(_NEWTON_SCHULZ_STEPS):
        gram = matrix @ matrix.T
        polynomial = torch.addmm(gram, gram, gram, beta=b, alpha=c)  # b G + c G²
        matrix = torch.addmm(matrix, polynomial, matrix, beta=a)  # a X + (b G + c G²) X
    return matrix
