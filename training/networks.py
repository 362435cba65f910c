"""What Umpi's networks have in common: their layers, their training loop and their export."""

import argparse
import copy
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from random import Random

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

_WORK_FOLDER = Path("build/training")
_RATE, _DECAY, _MOMENTUM = 0.008, 0.02, 0.95
_WARM_UP_STEPS, _COOLING_SHARE = 60, 0.6
_ANY_SIDE_PX = 160

Batch = Sequence[Tensor]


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


class Muon(torch.optim.Optimizer):
    """Momentum, orthogonalised by Newton-Schulz steps (Jordan et al., 2024).

    PyTorch's own works in bfloat16, which takes most processors ten times as long.
    """

    def __init__(self, matrices: list[nn.Parameter]) -> None:
        super().__init__(matrices, {"lr": _RATE})

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        for weights in group["params"]:
            momentum = self.state[weights].setdefault("momentum", torch.zeros_like(weights))
            momentum.lerp_(weights.grad, 1 - _MOMENTUM)
            change = weights.grad.lerp(momentum, _MOMENTUM)
            change /= change.norm() + 1e-7
            for _ in range(5):
                gram = change @ change.T
                change = 3.4445 * change + (2.0315 * gram @ gram - 4.775 * gram) @ change
            weights.mul_(1 - group["lr"] * _DECAY)
            weights.sub_(change, alpha=group["lr"] * 0.2 * max(weights.shape) ** 0.5)


def command_line(description: str | None, rounds: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rounds", type=int, default=rounds, help="of training steps")
    parser.add_argument(
        "--work",
        type=Path,
        default=_WORK_FOLDER,
        help="a run that was stopped resumes from this folder: empty it to start afresh",
    )
    return parser


def make_repeatable(seed: int) -> None:
    torch.set_num_threads(1)  # the order of a sum, and so the result, depends on the threads
    cv2.setNumThreads(1)
    torch.manual_seed(seed)


def train(
    network: nn.Module,
    batches: Callable[[Random], Iterable[Batch]],
    losses_of: Callable[[Tensor, Batch], Tensor],
    steps_a_round: int,
    options: argparse.Namespace,
    name: str,
) -> None:
    """A batch's first tensor is the network's input, and `losses_of` gets the output and the rest.

    Each round has a seed of its own and ends with a checkpoint, so a run that is resumed gives the
    same network. Muon moves the wide convolutions, as it learns most in a short run.
    """
    matrices = [weights for weights in network.parameters() if weights.ndim == 2]
    others = [weights for weights in network.parameters() if weights.ndim != 2]
    optimisers = [
        Muon(matrices),
        torch.optim.AdamW(others, _RATE, weight_decay=0),
    ]
    parts, steps = [network, *optimisers], options.rounds * steps_a_round
    options.work.mkdir(parents=True, exist_ok=True)
    checkpoint, done = options.work / f"{name}-{options.seed}-{options.rounds}.pt", 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    for round_ in range(done, options.rounds):
        rng, history = Random(f"{name} {options.seed} {round_}"), []
        own_steps = range(round_ * steps_a_round, (round_ + 1) * steps_a_round)
        for step, (planes, *rest) in zip(own_steps, batches(rng), strict=False):
            losses = losses_of(network(planes.contiguous(memory_format=torch.channels_last)), rest)
            network.zero_grad()
            torch.autograd.backward(losses.sum())
            pace = min(1, (step + 1) / _WARM_UP_STEPS, (1 - step / steps) / _COOLING_SHARE)
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = _RATE * pace
                optimiser.step()
            history.append(losses.detach().numpy())
        unfinished = checkpoint.with_suffix(".part")
        torch.save((round_ + 1, [part.state_dict() for part in parts]), unfinished)
        unfinished.replace(checkpoint)
        mean = np.mean(history, axis=0).round(4)
        print(f"{name}, round {round_ + 1}, {time.process_time():.0f} s: losses {mean}", flush=True)


def export(network: nn.Module, planes: int, path: Path) -> None:
    """As ONNX that gives probabilities, for any number and size of pictures."""
    whole = nn.Sequential(copy.deepcopy(network), nn.Sigmoid()).eval()
    torch.onnx.export(
        whole,
        (torch.zeros(1, planes, _ANY_SIDE_PX, _ANY_SIDE_PX),),
        path,
        input_names=["planes"],
        dynamic_axes={"planes": {0: "pictures", 2: "height", 3: "width"}},
        opset_version=13,
        dynamo=False,
    )
