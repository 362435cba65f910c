"""The network: a U-Net (Ronneberger et al., 2015) cut down to run in a few milliseconds."""

import copy
import itertools
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.paper.collage import SIDE_PX

_WIDTHS = (16, 24, 48, 56, 56)  # at a half, a quarter... of the input's size
_INPUTS = _OUTPUTS = 4


class Convolution(nn.Module):
    """With batch normalisation and ReLU. Its weights are a matrix, as the Muon optimiser needs."""

    def __init__(self, inputs: int, outputs: int, side: int = 3, stride: int = 1) -> None:
        super().__init__()
        self.side, self.stride = side, stride
        self.matrix = nn.Parameter(torch.empty(outputs, inputs * side * side))
        nn.init.kaiming_uniform_(self.matrix)
        self.norm = nn.BatchNorm2d(outputs)

    def forward(self, planes: Tensor) -> Tensor:
        kernel = self.matrix.view(self.norm.num_features, -1, self.side, self.side)
        summed = functional.conv2d(planes, kernel, None, self.stride, (self.side - 1) // 2)
        return functional.relu(self.norm(summed), inplace=True)


class UNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        steps = list(itertools.pairwise(_WIDTHS))
        self.stem = Convolution(_INPUTS, _WIDTHS[0], side=4, stride=2)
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


def export(network: UNet, path: Path) -> None:
    """As ONNX that gives probabilities, for any size of input."""
    whole = nn.Sequential(copy.deepcopy(network), nn.Sigmoid()).eval()
    torch.onnx.export(
        whole,
        (torch.zeros(1, _INPUTS, SIDE_PX, SIDE_PX),),
        path,
        input_names=["planes"],
        dynamic_axes={"planes": {2: "height", 3: "width"}},
        opset_version=13,
        dynamo=False,
    )
