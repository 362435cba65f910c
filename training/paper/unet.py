"""The network: a U-Net (Ronneberger et al., 2015) cut down to run in a few milliseconds."""

import itertools

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.networks import Convolution

_WIDTHS = (16, 24, 48, 56, 56)  # at a half, a quarter... of the input's size
PLANES = _OUTPUTS = 4


class PaperNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        steps = list(itertools.pairwise(_WIDTHS))
        self.stem = Convolution(PLANES, _WIDTHS[0], side=4, stride=2)
        self.down = nn.ModuleList(
            nn.Sequential(Convolution(fine, coarse, stride=2), Convolution(coarse, coarse))
            for fine, coarse in steps
        )
        self.narrow = nn.ModuleList(Convolution(coarse, fine, side=1) for fine, coarse in steps)
        self.up = nn.ModuleList(Convolution(fine, fine) for fine, _ in steps)
        self.head = nn.Conv2d(_WIDTHS[0], _OUTPUTS, 1)
        self.head.bias = nn.Parameter(torch.tensor([-0.5, -0.8, -3.0, -4.0]))  # how rare each is

    def forward(self, planes: Tensor) -> Tensor:
        """Logits, at half the input's size."""
        levels = [self.stem(planes)]
        for down in self.down:
            levels.append(down(levels[-1]))
        merged = levels.pop()
        for level, narrow, up in reversed(list(zip(levels, self.narrow, self.up, strict=True))):
            merged = up(level + functional.interpolate(narrow(merged), scale_factor=2))
        logits: Tensor = self.head(merged)
        return logits
