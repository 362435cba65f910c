"""What the networks for paper and for ink have in common."""

import copy
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

_ANY_INPUT = (1, 4, 160, 160)  # pictures, planes, height, width


class Convolution(nn.Module):
    """With batch normalisation and ReLU. Its weights are a matrix, as the Muon optimiser needs."""

    def __init__(
        self, inputs: int, outputs: int, side: int = 3, stride: int = 1, dilation: int = 1
    ) -> None:
        super().__init__()
        self.side, self.stride, self.dilation = side, stride, dilation
        self.matrix = nn.Parameter(torch.empty(outputs, inputs * side * side))
        nn.init.kaiming_uniform_(self.matrix)
        self.norm = nn.BatchNorm2d(outputs)

    def forward(self, planes: Tensor) -> Tensor:
        kernel = self.matrix.view(self.norm.num_features, -1, self.side, self.side)
        padding = self.dilation * (self.side - 1) // 2
        summed = functional.conv2d(planes, kernel, None, self.stride, padding, self.dilation)
        return functional.relu(self.norm(summed), inplace=True)


def export(network: nn.Module, path: Path) -> None:
    """As ONNX that gives probabilities, for any size of input."""
    whole = nn.Sequential(copy.deepcopy(network), nn.Sigmoid()).eval()
    torch.onnx.export(
        whole,
        (torch.zeros(_ANY_INPUT),),
        path,
        input_names=["planes"],
        dynamic_axes={"planes": {2: "height", 3: "width"}},
        opset_version=13,
        dynamo=False,
    )
