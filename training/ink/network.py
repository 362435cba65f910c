"""Trains the network that sorts a scan's pixels: `python -m training.ink.network`.

It takes about twenty minutes of one core. Run `training.ink.calibration` afterwards.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from random import Random

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.ink import examples
from training.networks import Convolution, export
from vision.sheets.ink.segmentation import NETWORK_FILE, network_input, paper_colour

_WIDTHS = (16, 16, 32, 48)  # at a half, a quarter, an eighth and a sixteenth of the scan's size
_BATCH, _FRESH_IN_A_BATCH, _POOL = 12, 4, 1500  # examples; each is shown about three times
_SHEETS, _THINGS, _STEPS = 1600, 200, 8000
_WEIGHT_OF_POSITIVES = (1.5, 2.0, 3.0, 1.0)  # pressed, trail, pen, thing


class UNet(nn.Module):
    """Ronneberger et al. (2015), with the skips added rather than stacked. It gives logits."""

    def __init__(self) -> None:
        super().__init__()
        first, second, third, last = _WIDTHS
        self.down = nn.ModuleList(
            [
                Convolution(4, first, 4, stride=2),
                nn.Sequential(Convolution(first, second, stride=2), Convolution(second, second)),
                nn.Sequential(Convolution(second, third, stride=2), Convolution(third, third)),
            ]
        )
        self.bottom = nn.Sequential(
            Convolution(third, last, stride=2),
            Convolution(last, last),
            Convolution(last, last, dilation=2),
        )
        self.narrow = nn.ModuleList(
            nn.Conv2d(wide, narrow, 1)
            for wide, narrow in ((last, third), (third, second), (second, first))
        )
        self.up = nn.ModuleList(
            [Convolution(third, third), Convolution(second, second), Convolution(first, 8)]
        )
        self.head = nn.Conv2d(8, 4, 1)
        self.head.bias = nn.Parameter(torch.tensor([-1.5, -3.5, -4.5, -3.0]))

    def forward(self, planes: Tensor) -> Tensor:
        skips = []
        for down in self.down:
            planes = down(planes)
            skips.append(planes)
        planes = self.bottom(planes)
        for narrow, up in zip(self.narrow, self.up, strict=True):
            planes = up(skips.pop() + functional.interpolate(narrow(planes), scale_factor=2))
        logits: Tensor = self.head(planes)
        return logits


def _batches(rng: Random, sheet_count: int) -> Iterator[tuple[Tensor, Tensor]]:
    sheets = [examples.draw_sheet(rng) for _ in range(sheet_count)]
    things = [examples.draw_thing(rng) for _ in range(_THINGS)]
    side = examples.SIDE_PX
    pictures = np.zeros((_POOL, side, side, 3), np.uint8)
    labels = np.zeros((_POOL, side // 2, side // 2, 4), np.uint8)
    made = 0
    while True:
        for _ in range(_FRESH_IN_A_BATCH):
            place, made = made % _POOL, made + 1
            pictures[place], labels[place] = examples.photograph(rng, rng.choice(sheets), things)
        chosen = [(made - 1 - back) % _POOL for back in range(_FRESH_IN_A_BATCH)]
        chosen += [rng.randrange(min(made, _POOL)) for _ in range(_BATCH - _FRESH_IN_A_BATCH)]
        planes = np.stack([network_input(pictures[i], paper_colour(pictures[i])) for i in chosen])
        pair = torch.from_numpy(planes), torch.from_numpy(labels[chosen]).permute(0, 3, 1, 2) / 255
        turns, mirrored = rng.randrange(4), [3] * rng.randrange(2)
        inputs, wanted = (each.rot90(turns, (2, 3)).flip(mirrored) for each in pair)
        yield inputs.contiguous(memory_format=torch.channels_last), wanted


def _overlaps(logits: Tensor, wanted: Tensor) -> Tensor:
    """The Dice coefficient of each class over a batch. It keeps rare classes from being ignored."""
    probabilities, pixels = logits.sigmoid(), (0, 2, 3)
    return (2 * (probabilities * wanted).sum(pixels) + 50) / (
        (probabilities + wanted).sum(pixels) + 50
    )


def train(seed: int, steps: int, sheet_count: int) -> Iterator[UNet]:
    """Yields the network now and then, and when it is finished.

    Muon moves the wide convolutions, as it learns most in a short run; Adam moves the rest.
    """
    torch.manual_seed(seed)
    network = UNet()
    matrices = [weights for weights in network.parameters() if weights.ndim == 2]
    others = [weights for weights in network.parameters() if weights.ndim != 2]
    optimisers = [
        torch.optim.Muon(matrices, lr=0.016, weight_decay=0.04, momentum=0.92),
        torch.optim.Adam(others, lr=0.006),
    ]

    def pace(step: int) -> float:
        return min((step + 1) / 40, 1, 1.4 * (1 - step / steps) + 0.01)

    schedules = [torch.optim.lr_scheduler.LambdaLR(each, pace) for each in optimisers]
    positives = torch.tensor(_WEIGHT_OF_POSITIVES)[:, None, None]
    recent = torch.zeros(4)
    for step, (inputs, wanted) in zip(range(steps), _batches(Random(seed), sheet_count)):  # noqa: B905
        logits = network(inputs)
        overlaps = _overlaps(logits, wanted)
        loss = functional.binary_cross_entropy_with_logits(logits, wanted, pos_weight=positives)
        network.zero_grad()
        (loss + 0.12 * (1 - overlaps.mean())).backward()
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
        recent.lerp_(overlaps.detach(), 0.01)
        if (step + 1) % 400 == 0 or step + 1 == steps:
            print(f"step {step + 1}: Dice {recent.numpy().round(3)}", flush=True)
            yield network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int, default=_STEPS)
    parser.add_argument("--sheets", type=int, default=_SHEETS)
    parser.add_argument("--out", type=Path, default=NETWORK_FILE)
    options = parser.parse_args()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    for network in train(options.seed, options.steps, options.sheets):
        export(network, options.out)


if __name__ == "__main__":
    main()
