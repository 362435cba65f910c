"""Trains the network that sorts a scan's pixels. Run `training.ink.judge` afterwards."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.ink import examples
from training.networks import Batch, Convolution, command_line, export, make_repeatable, train
from training.photographs import Photographs
from vision.sheets.ink.segmentation import NETWORK_FILE, network_input, paper_colour
from vision.types import Array

_PLANES = 4
_WIDTHS = (16, 24, 32, 48)  # at a half, a quarter, an eighth and a sixteenth of the scan's size
_ROUNDS, _STEPS_A_ROUND, _BATCH, _SHOWINGS = 44, 300, 12, 3
_SHEETS, _FLAT_INK_ODDS = 2400, 0.3
_WEIGHT_OF_POSITIVES = (1.5, 2.0, 3.0, 1.0)  # pressed, trail, pen, thing


class InkNetwork(nn.Module):
    """Ronneberger et al. (2015), with the skips added rather than stacked. It gives logits."""

    def __init__(self) -> None:
        super().__init__()
        first, second, third, last = _WIDTHS
        self.down = nn.ModuleList(
            [
                Convolution(_PLANES, first, 4, stride=2),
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


def _batches(
    sheets: list[examples.DrawnSheet], things: list[Array], flat_ink_odds: float, rng: Random
) -> Iterator[Batch]:
    """For one round."""
    count = _STEPS_A_ROUND * _BATCH // _SHOWINGS
    made = [
        examples.photograph(rng, rng.choice(sheets), things, has_flat_ink)
        for has_flat_ink in (number < flat_ink_odds * count for number in range(count))
    ]
    made *= _SHOWINGS
    rng.shuffle(made)
    for start in range(0, len(made), _BATCH):
        pictures, labels = zip(*made[start : start + _BATCH], strict=True)
        planes = np.stack([network_input(each, paper_colour(each)) for each in pictures])
        wanted = torch.from_numpy(np.stack(labels)).permute(0, 3, 1, 2) / 255
        turns, mirrored = rng.randrange(4), [3] * rng.randrange(2)
        yield [
            part.rot90(turns, (2, 3)).flip(mirrored) for part in (torch.from_numpy(planes), wanted)
        ]


def _losses(logits: Tensor, labels: Batch) -> Tensor:
    """For each class. The Dice coefficient over the batch keeps rare ones from being ignored."""
    (wanted,), probabilities, pixels = labels, logits.sigmoid(), (0, 2, 3)
    dice = (2 * (probabilities * wanted).sum(pixels) + 50) / (
        (probabilities + wanted).sum(pixels) + 50
    )
    positives = torch.tensor(_WEIGHT_OF_POSITIVES)[:, None, None]
    errors = functional.binary_cross_entropy_with_logits(
        logits, wanted, pos_weight=positives, reduction="none"
    )
    return errors.mean(pixels) + 0.12 * (1 - dice)


def main() -> None:
    parser = command_line(__doc__, _ROUNDS)
    parser.add_argument("--sheets", type=int, default=_SHEETS)
    parser.add_argument("--out", type=Path, default=NETWORK_FILE)
    options = parser.parse_args()
    make_repeatable(options.seed)
    rng, photographs, network = Random(options.seed), Photographs.load(), InkNetwork()
    sheets = [examples.draw_sheet(rng) for _ in range(options.sheets)]
    things = [examples.draw_thing(rng, photographs) for _ in range(options.sheets // 2)]
    batches = partial(_batches, sheets, things, 0)
    train(network, batches, _losses, _STEPS_A_ROUND, options, "segmentation")
    # A third as long again, with the subtle cases too: faint fouls, thin bars and very even ink.
    sheets += [examples.draw_sheet(rng, is_subtle=True) for _ in range(options.sheets // 2)]
    options.rounds = max(1, options.rounds // 3)
    batches = partial(_batches, sheets, things, _FLAT_INK_ODDS)
    train(network, batches, _losses, _STEPS_A_ROUND, options, "subtle segmentation")
    export(network, _PLANES, options.out)


if __name__ == "__main__":
    main()
