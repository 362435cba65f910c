"""Trains a network on upright characters, and on pictures at their most character-like turn."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn
from tqdm import trange

from vision.glyphs.features import SECTORS, turned
from vision.glyphs.network import CHARACTERS, PICTURE, Network
from vision.types import Array

BATCH = 512
PEAK_RATE = 3e-3
WEIGHT_DECAY = 0.05
INPUT_DROPOUT = 0.1
SURVEY_EVERY = 5  # epochs between two looks at the pictures from every side
ASKEW = 0.12  # the share of characters shown turned, as no character: it keeps an H from being an I
CLEARED = 0.005  # a picture that no side makes more suspect than this is not surveyed again
LEAST_SUSPICION = 0.003  # so that every side of a picture is shown now and then

Example = tuple[Array, Array, int]  # a dartboard, a summary and an index into `CHARACTERS`


@dataclass(frozen=True)
class Examples:
    boards: Array
    summaries: Array
    labels: Array  # characters are upright; pictures lie any way up

    @classmethod
    def of(cls, stream: Iterable[Example], count: int) -> "Examples":
        """The first `count`, in single arrays: many small ones would take far more memory."""
        first = next(stream := iter(stream))
        boards, summaries = (np.zeros((count, *part.shape), np.float16) for part in first[:2])
        labels = np.zeros(count, np.int64)
        for row, example in zip(range(count), itertools.chain([first], stream), strict=False):
            boards[row], summaries[row], labels[row] = example
        return cls(boards, summaries, labels)


def fit(examples: Examples, hidden_sizes: Sequence[int], epochs: int, seed: int) -> Network:
    """A picture is flagged if any side of it looks like a character, so it is shown its worst."""
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    rng = np.random.default_rng(seed)
    sizes = (examples.boards[0].size + examples.summaries[0].size, *hidden_sizes, PICTURE + 1)
    layers = [nn.Linear(inputs, outputs) for inputs, outputs in itertools.pairwise(sizes)]
    for layer in layers:
        nn.init.kaiming_normal_(layer.weight)
    model = nn.Sequential(*[part for layer in layers for part in (layer, nn.ReLU())][:-1])
    batches = 1 + len(examples.labels) // BATCH
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, PEAK_RATE, epochs * batches, pct_start=0.03, cycle_momentum=False
    )
    is_picture = examples.labels == PICTURE
    has_an_up = examples.labels != CHARACTERS.index("O")
    suspicion = np.ones((len(is_picture), SECTORS), np.float32)
    for epoch in trange(epochs, desc="Training", disable=None):
        if epoch % SURVEY_EVERY == 2:
            in_doubt = is_picture & (suspicion.max(axis=1) > CLEARED)
            _survey(_exported(layers), examples, np.flatnonzero(in_doubt), suspicion)
        for batch in np.array_split(rng.permutation(len(is_picture)), batches):
            askew = (rng.random(len(batch)) < ASKEW) & has_an_up[batch]
            labels = np.where(askew, PICTURE, examples.labels[batch])
            turns = rng.integers(2, SECTORS - 1, len(batch)) * askew
            turns = np.where(is_picture[batch], _suspect_turns(suspicion[batch], rng), turns)
            inputs = turned(examples.boards, examples.summaries, batch, turns)
            inputs *= rng.integers(0, 256, inputs.shape, np.uint8) >= 256 * INPUT_DROPOUT
            scores = model(torch.from_numpy(inputs) / (1 - INPUT_DROPOUT))
            suspicion[batch, turns] = 1 - scores.detach().softmax(dim=1)[:, PICTURE].numpy()
            optimiser.zero_grad()
            torch.autograd.backward(nn.functional.cross_entropy(scores, torch.from_numpy(labels)))
            optimiser.step()
            schedule.step()
    return _exported(layers)


def _exported(layers: Sequence[nn.Linear]) -> Network:
    return Network(
        [layer.weight.detach().numpy().T.copy() for layer in layers],
        [layer.bias.detach().numpy().copy() for layer in layers],
    )


def _survey(network: Network, examples: Examples, pictures: Array, suspicion: Array) -> None:
    for first in range(0, len(pictures), 32):
        batch = pictures[first : first + 32]
        boards = examples.boards[batch].astype(np.float32)
        suspicion[batch] = 1 - network.every_way_up(boards, examples.summaries[batch])[..., PICTURE]


def _suspect_turns(suspicion: Array, rng: np.random.Generator) -> Array:
    """One turn for each figure, the likelier the more it last looked like a character."""
    shares = (suspicion**2 + LEAST_SUSPICION**2).cumsum(axis=1)
    return np.asarray((shares < rng.random((len(shares), 1)) * shares[:, -1:]).sum(axis=1))
