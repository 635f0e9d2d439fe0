"""The layers that the networks are built from."""

import torch
from torch import nn


def convolution(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    """Builds a convolution with batch normalisation and ReLU, padded to divide the image's side by `stride`."""
    padding = (size - stride + 1) // 2
    layer = nn.Conv2d(inputs, outputs, size, stride, padding, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def stem(outputs: int) -> nn.Sequential:
    """Builds the first layer, which reads a mask and a depth in blocks of 4 by 4 pixels."""
    return convolution(2, outputs, size=4, stride=4)


def body(inputs: int, fine: int, middle: int, coarse: int) -> nn.Sequential:
    """Builds convolutions that halve the image's side three times, to these numbers of channels."""
    return nn.Sequential(
        convolution(inputs, fine, stride=2),
        Residual(convolution(fine, fine)),
        convolution(fine, middle, stride=2),
        Residual(convolution(middle, middle)),
        convolution(middle, coarse, stride=2),
    )


def dense(inputs: int, outputs: int) -> nn.Sequential:
    """Builds a fully connected layer with batch normalisation and ReLU."""
    return nn.Sequential(nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs), nn.ReLU())


class Chain(nn.Module):
    """A network of one image, with its parts named as a `Lesson` asks."""

    def __init__(self, first: nn.Module, inner: nn.Module, head: nn.Module, output: nn.Linear) -> None:
        super().__init__()
        self.stems = first
        self.body = inner
        self.head = head
        self.output = output

    def forward(self, patch: torch.Tensor) -> torch.Tensor:
        return self.output(self.head(self.body(self.stems(patch))))


class Residual(nn.Module):
    """Adds its input to what `inner` makes of it."""

    def __init__(self, inner: nn.Module) -> None:
        super().__init__()
        self.inner = inner

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        return values + self.inner(values)
