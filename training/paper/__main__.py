"""Rebuilds `vision/sheets/paper/model.onnx`."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training.networks import Batch, command_line, export, make_repeatable, train
from training.paper.collage import Collage, Stock, random_collage
from training.paper.lighting import photographed
from training.paper.unet import PLANES, PaperNetwork
from vision.sheets.paper.network import MODEL_FILE, network_input

_ROUNDS, _STEPS_A_ROUND, _BATCH = 90, 150, 12
_SHOWINGS = 3  # each collage is shown a few times, turned and in another light


def main() -> None:
    parser = command_line(__doc__, _ROUNDS)
    parser.add_argument("--stock", type=int, default=800, help="how many tables and pads to draw")
    parser.add_argument("--out", type=Path, default=MODEL_FILE)
    options = parser.parse_args()
    make_repeatable(options.seed)
    network, stock = PaperNetwork(), Stock.draw(Random(f"paper {options.seed}"), options.stock)
    train(network, partial(_batches, stock), _losses, _STEPS_A_ROUND, options, "paper")
    export(network, PLANES, options.out)


def _losses(logits: Tensor, targets_and_weights: Batch) -> Tensor:
    errors = functional.binary_cross_entropy_with_logits(
        logits, *targets_and_weights, reduction="none"
    )
    return errors.mean(dim=(0, 2, 3))


def _batches(stock: Stock, rng: Random) -> Iterator[Batch]:
    """The network's inputs, their targets and the targets' weights, for one round."""
    collages = [random_collage(rng, stock) for _ in range(_STEPS_A_ROUND * _BATCH // _SHOWINGS)]
    collages *= _SHOWINGS
    rng.shuffle(collages)
    for start in range(0, len(collages), _BATCH):
        examples = [_example(rng, collage) for collage in collages[start : start + _BATCH]]
        yield [torch.from_numpy(np.stack(part)) for part in zip(*examples, strict=True)]


def _example(rng: Random, collage: Collage) -> list[np.ndarray]:
    planes = network_input(photographed(rng, collage.picture))
    if rng.random() < 0.35:  # a collage is part of a view, whose highlights may lie elsewhere
        shifts = [-rng.uniform(0, 0.6), rng.gauss(0, 0.1), rng.gauss(0, 0.2)]
        planes[:3] += np.array(shifts, np.float32)[:, None, None]
    turns, mirror = rng.randrange(4), rng.choice((1, -1))
    parts = (planes, collage.targets, collage.weights)
    return [np.rot90(part, turns, axes=(1, 2))[..., ::mirror] for part in parts]


if __name__ == "__main__":
    main()
