"""Rebuild the letter model: `python -m benchmarks.glyphs.train`."""

import argparse
import itertools
import math
from pathlib import Path

import numpy as np
from tqdm import trange

from benchmarks.glyphs.examples import Examples, make_examples
from benchmarks.running import use_one_thread
from vision.glyphs.features import INPUT_SIZE, SECTORS, turned
from vision.glyphs.network import CHARACTERS, MODEL_PATH, PICTURE, Network
from vision.types import Array

LAYER_SIZES = (INPUT_SIZE, 256, 128, PICTURE + 1)
BATCH = 512
PEAK_RATE = 3e-3
WEIGHT_DECAY = 0.05
INPUT_DROPOUT = 0.1
SURVEY_EVERY = 5  # epochs between two looks at the pictures from every side
ASKEW = 0.12  # the share of characters shown turned, as no character: it keeps an H from being an I
CLEARED = 0.005  # a picture that no side makes more suspect than this is not surveyed again
LEAST_SUSPICION = 0.003  # so that every side of a picture is shown now and then


class Adam:
    """The Adam optimiser with decoupled weight decay, updating its parameters in place."""

    def __init__(self, parameters: list[Array]) -> None:
        self.parameters = parameters
        self.means = [np.zeros_like(parameter) for parameter in parameters]
        self.squares = [np.zeros_like(parameter) for parameter in parameters]

    def step(self, gradients: list[Array], rate: float) -> None:
        for parameter, gradient, mean, square in zip(
            self.parameters, gradients, self.means, self.squares, strict=True
        ):
            gradient += 1e-12  # or a silent unit's averages decay into slow denormal floats
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            parameter *= 1 - rate * WEIGHT_DECAY
            parameter -= rate * mean / (np.sqrt(square) + 1e-7)


def train(examples: Examples, epochs: int, seed: int) -> Network:
    """A picture is flagged if any side of it looks like a character, so it is shown its worst."""
    rng = np.random.default_rng(seed)
    network = untrained(rng)
    optimiser = Adam(network.weights + network.biases)
    is_picture = examples.labels == PICTURE
    has_an_up = examples.labels != CHARACTERS.index("O")
    suspicion = np.ones((len(is_picture), SECTORS), np.float32)
    for epoch in trange(epochs, desc="Training", disable=None):
        if epoch % SURVEY_EVERY == 1:
            in_doubt = is_picture & (suspicion.max(axis=1) > CLEARED)
            _survey(network, examples, np.flatnonzero(in_doubt), suspicion)
        batches = np.array_split(rng.permutation(len(is_picture)), 1 + len(is_picture) // BATCH)
        for number, batch in enumerate(batches):
            askew = (rng.random(len(batch)) < ASKEW) & has_an_up[batch]
            labels = np.where(askew, PICTURE, examples.labels[batch])
            turns = rng.integers(2, SECTORS - 1, len(batch)) * askew
            turns = np.where(is_picture[batch], _suspect_turns(suspicion[batch], rng), turns)
            inputs = turned(examples.boards, examples.summaries, batch, turns)
            kept = rng.integers(0, 256, inputs.shape, np.uint8) >= 256 * INPUT_DROPOUT
            layers = network.activations(inputs * kept / np.float32(1 - INPUT_DROPOUT))
            suspicion[batch, turns] = 1 - layers[-1][:, PICTURE]
            progress = (epoch + number / len(batches)) / epochs
            rate = PEAK_RATE * min(progress / 0.03, (1 + math.cos(math.pi * progress)) / 2)
            optimiser.step(gradients(network, layers, labels), rate)
    return network


def untrained(rng: np.random.Generator) -> Network:
    return Network(
        [
            rng.normal(0, math.sqrt(2 / inputs), (inputs, outputs)).astype(np.float32)
            for inputs, outputs in itertools.pairwise(LAYER_SIZES)
        ],
        [np.zeros(outputs, np.float32) for outputs in LAYER_SIZES[1:]],
    )


def gradients(network: Network, layers: list[Array], labels: Array) -> list[Array]:
    """Of the mean cross-entropy, for the weights and then the biases."""
    error = layers[-1].copy()
    error[np.arange(len(labels)), labels] -= 1
    error /= len(labels)
    of_weights: list[Array] = []
    of_biases: list[Array] = []
    for layer in reversed(range(len(network.weights))):
        of_weights.insert(0, layers[layer].T @ error)
        of_biases.insert(0, error.sum(axis=0))
        if layer:
            error = (error @ network.weights[layer].T) * (layers[layer] > 0)
    return of_weights + of_biases


def _survey(network: Network, examples: Examples, pictures: Array, suspicion: Array) -> None:
    for first in range(0, len(pictures), 32):
        batch = pictures[first : first + 32]
        boards = examples.boards[batch].astype(np.float32)
        suspicion[batch] = 1 - network.every_way_up(boards, examples.summaries[batch])[..., PICTURE]


def _suspect_turns(suspicion: Array, rng: np.random.Generator) -> Array:
    """One turn for each figure, the likelier the more it last looked like a character."""
    shares = (suspicion**2 + LEAST_SUSPICION**2).cumsum(axis=1)
    return np.asarray((shares < rng.random((len(shares), 1)) * shares[:, -1:]).sum(axis=1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--examples", type=int, default=240_000)
    parser.add_argument("--epochs", type=int, default=18)
    parser.add_argument("--out", type=Path, default=MODEL_PATH)
    args = parser.parse_args()
    use_one_thread()
    print(f"Making {args.examples} examples...")
    train(make_examples(args.examples, args.seed), args.epochs, args.seed).save(args.out)
    print(f"Wrote {args.out}")


if __name__ == "__main__":
    main()
