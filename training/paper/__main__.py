"""Rebuilds `vision/sheets/paper/model.onnx` from the project's own scenes."""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training.networks import export
from training.paper.collage import Collage, Stock, random_collage
from training.paper.lighting import photographed
from training.paper.unet import UNet
from vision.sheets.paper.network import MODEL_FILE, network_input

_BATCH = 12
_COLLAGES_KEPT, _SHOWINGS = 600, 3  # each is shown a few times, turned and in another light
_LEARNING_RATE = 0.008
_WARM_UP_STEPS, _COOLING_SHARE = 60, 0.6
_REPORT_STEPS = 250


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int, default=7000)
    parser.add_argument("--stock", type=int, default=800, help="how many tables and pads to draw")
    parser.add_argument("--out", type=Path, default=MODEL_FILE)
    args = parser.parse_args()
    torch.set_num_threads(1)  # the order of a sum, and so the result, depends on the threads
    cv2.setNumThreads(1)
    torch.manual_seed(args.seed)
    rng = Random(f"paper {args.seed}")
    train(batches(rng, Stock.draw(rng, args.stock)), args.steps, args.out)


def train(examples: Iterator[list[Tensor]], steps: int, out: Path) -> None:
    """Saves the model at each report, so that it can be tried while it learns."""
    network = UNet()
    matrices = [weights for weights in network.parameters() if weights.ndim == 2]
    others = [weights for weights in network.parameters() if weights.ndim != 2]
    optimisers = [
        torch.optim.Muon(matrices, _LEARNING_RATE, 0.02, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, _LEARNING_RATE, weight_decay=0),
    ]

    def pace(step: int) -> float:
        return min(1, (step + 1) / _WARM_UP_STEPS, (1 - step / steps) / _COOLING_SHARE)

    schedules = [torch.optim.lr_scheduler.LambdaLR(each, pace) for each in optimisers]
    losses = []
    for step, (planes, targets, weights) in zip(range(1, steps + 1), examples, strict=False):
        logits = network(planes.contiguous(memory_format=torch.channels_last))
        errors = functional.binary_cross_entropy_with_logits(
            logits, targets, weights, reduction="none"
        ).mean(dim=(0, 2, 3))
        network.zero_grad()
        torch.autograd.backward(errors.sum())
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
        losses.append(errors.detach().numpy())
        if step % _REPORT_STEPS == 0 or step == steps:
            recent = np.mean(losses[-_REPORT_STEPS:], axis=0).round(4)
            print(f"step {step}, {time.process_time():.0f} s: losses {recent}", flush=True)
            export(network, out)


def batches(rng: Random, stock: Stock) -> Iterator[list[Tensor]]:
    """The network's inputs, their targets and the targets' weights, for ever."""
    while True:
        collages = [random_collage(rng, stock) for _ in range(_COLLAGES_KEPT)] * _SHOWINGS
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
