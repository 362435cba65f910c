"""Trains the two networks that judge a fit, and calibrates their probabilities.

It first fits many labelled close-ups with the segmentation as it stands. So run it again, with an
empty work folder, after any change to the segmentation, the fit or the looks.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from samples.seeds import TUNING
from training.ink.cases import UNKNOWN, cases_of
from training.networks import Batch, Convolution, command_line, export, make_repeatable, train
from vision.sheets.ink.judge import (
    CANDIDATE_NETWORK,
    SHEET_NETWORK,
    CandidateAnswers,
    SheetAnswers,
)
from vision.types import Array

_ROUNDS = 72
_SHARDS, _KITS_A_SHARD = 160, 25
_CALIBRATING_EVERY = 8  # of the shards, one in so many is drawn as in play, and never trained on
_RARE_SHARE = 0.4  # of a batch: cases with any other answer than the usual one


@dataclass(frozen=True)
class Judge:
    file: Path
    usual: CandidateAnswers | SheetAnswers
    widths: tuple[int, ...]
    batch: int
    steps_a_round: int


JUDGES = (
    Judge(CANDIDATE_NETWORK, CandidateAnswers(1, 0, 0, 0), (24, 40, 56), 64, 640),
    Judge(SHEET_NETWORK, SheetAnswers(0, 0, 0), (16, 24, 40, 40), 32, 400),
)


@dataclass(frozen=True)
class Cases:
    looks: list[Array]
    answers: Array  # a row for each look


class JudgeNetwork(nn.Module):
    """Pairs of convolutions that each halve the picture, then the mean and the greatest of it."""

    def __init__(self, planes: int, widths: Sequence[int], answers: int) -> None:
        super().__init__()
        layers: list[Convolution] = []
        for inputs, width in zip((planes, *widths), widths, strict=False):
            side = 3 if layers else 4
            layers += [Convolution(inputs, width, side, stride=2), Convolution(width, width)]
        self.body = nn.Sequential(*layers)
        self.mix = Convolution(2 * widths[-1], widths[-1], side=1)
        self.head = nn.Conv2d(widths[-1], answers, 1)

    def forward(self, planes: Tensor) -> Tensor:
        seen = self.body(planes)
        pooled = [seen.mean((2, 3), keepdim=True), seen.amax((2, 3), keepdim=True)]
        logits: Tensor = self.head(self.mix(torch.cat(pooled, 1))).flatten(1)
        return logits


def main() -> None:
    parser = command_line(__doc__, _ROUNDS)
    parser.add_argument("--shards", type=int, default=_SHARDS, help=f"of {_KITS_A_SHARD} kits each")
    parser.add_argument("--processes", type=int, default=2)
    parser.add_argument("--out", type=Path, default=CANDIDATE_NETWORK.parent, help="a folder")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    with Pool(options.processes, make_repeatable, (options.seed,)) as pool:
        pool.map(partial(_gather, options.work), range(options.shards), chunksize=1)
        pool.map(partial(_train, options), JUDGES, chunksize=1)


def _is_for_calibrating(shard: int) -> bool:
    return shard % _CALIBRATING_EVERY == 0


def _gather(work: Path, shard: int) -> None:
    if (folder := work / f"cases-{shard}").exists():
        return
    seeds, is_hard = TUNING[::-1][shard * _KITS_A_SHARD :], not _is_for_calibrating(shard)
    cases = [case for seed in seeds[:_KITS_A_SHARD] for case in cases_of(seed, is_hard)]
    (unfinished := folder.with_suffix(".part")).mkdir(exist_ok=True)
    for judge in JUDGES:
        looks, answers = zip(
            *(c for c in cases if type(c.answers) is type(judge.usual)), strict=True
        )
        np.save(unfinished / f"{judge.file.stem}-looks", np.stack(looks))
        np.save(unfinished / f"{judge.file.stem}-answers", np.array(answers, np.float32))
    unfinished.replace(folder)
    print(f"shard {shard}: {len(cases)} cases", flush=True)


def _load(options: argparse.Namespace, judge: Judge, is_for_calibrating: bool) -> Cases:
    """The looks stay on the disk, since they may not fit in memory."""
    shards = (n for n in range(options.shards) if _is_for_calibrating(n) == is_for_calibrating)
    stems = [options.work / f"cases-{shard}" / judge.file.stem for shard in shards]
    looks = [look for stem in stems for look in np.asarray(np.load(f"{stem}-looks.npy", "r"))]
    return Cases(looks, np.vstack([np.load(f"{stem}-answers.npy") for stem in stems]))


def _train(options: argparse.Namespace, judge: Judge) -> None:
    make_repeatable(options.seed)
    cases = _load(options, judge, is_for_calibrating=False)
    planes = cases.looks[0].shape[2]
    network = JudgeNetwork(planes, judge.widths, len(judge.usual))
    batches = partial(_batches, judge, cases)
    train(network, batches, _losses, judge.steps_a_round, options, judge.file.stem)
    _calibrate(network.eval(), _load(options, judge, is_for_calibrating=True))
    export(network, planes, options.out / judge.file.name)


def _planes(looks: Sequence[Array]) -> Tensor:
    return torch.from_numpy(np.stack(looks)).permute(0, 3, 1, 2) / 255


def _batches(judge: Judge, cases: Cases, rng: Random) -> Iterator[Batch]:
    """Mirrored and transposed, with ink that is paler, darker or noisier."""
    is_rare = ((cases.answers != judge.usual) & (cases.answers != UNKNOWN)).any(axis=1)
    rare, usual = np.flatnonzero(is_rare).tolist(), np.flatnonzero(~is_rare).tolist()
    noise, rares = (
        torch.Generator().manual_seed(rng.getrandbits(32)),
        round(_RARE_SHARE * judge.batch),
    )
    zeros = torch.tensor([35] * 3 + [128] * 3)[:, None, None] / 255  # see `Looks`
    while True:
        chosen = rng.choices(rare, k=rares) + rng.choices(usual, k=judge.batch - rares)
        turned = [
            np.rot90(cases.looks[index], rng.randrange(4))[:: rng.choice((1, -1))]
            for index in chosen
        ]
        planes = _planes(turned)
        gains = torch.exp(0.12 * torch.randn(judge.batch, 1, 1, 1, generator=noise))
        grain = torch.randn(judge.batch, 1, *planes.shape[2:], generator=noise)
        grain *= 0.03 * torch.rand(judge.batch, 1, 1, 1, generator=noise) ** 2
        planes[:, :6] = zeros + gains * (planes[:, :6] - zeros) + grain
        yield planes, torch.from_numpy(cases.answers[chosen])


def _losses(logits: Tensor, answers: Batch) -> Tensor:
    (wanted,) = answers
    errors = functional.binary_cross_entropy_with_logits(
        logits, wanted.clamp(min=0), (wanted != UNKNOWN).float(), reduction="none"
    )
    return errors.mean(dim=0)


def _calibrate(network: JudgeNetwork, cases: Cases) -> None:
    """Platt scaling of each answer, folded into the last layer.

    It undoes both the network's overconfidence and the share of rare cases that it was shown.
    """
    with torch.no_grad():
        starts = range(0, len(cases.looks), 256)
        logits = torch.cat([network(_planes(cases.looks[at : at + 256])) for at in starts])
    wanted = torch.from_numpy(cases.answers)
    scale, shift = (torch.full(logits.shape[1:], at, requires_grad=True) for at in (1.0, 0.0))
    optimiser = torch.optim.Adam([scale, shift], 0.02)
    for _ in range(1000):
        optimiser.zero_grad()
        losses = _losses(logits * scale + shift, [wanted])
        # A weak prior keeps an answer that is seldom true from being scaled without bound.
        prior = (2 * (scale - 0.8).square() + 0.2 * shift.square()).sum() / len(wanted)
        torch.autograd.backward(losses.sum() + prior)
        optimiser.step()
    with torch.no_grad():
        network.head.weight *= scale[:, None, None, None]
        network.head.bias.mul_(scale).add_(shift)
        print(f"calibrated on {len(wanted)}: scales {scale}, shifts {shift}, losses {losses}")


if __name__ == "__main__":
    main()
