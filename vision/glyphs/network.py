"""The small networks that say which upright character, if any, a figure is."""

import string
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from vision.glyphs.features import SECTORS, turned
from vision.types import Array

CHARACTERS = string.ascii_uppercase + string.digits
PICTURE = len(CHARACTERS)  # the last output: no character at all
FORMAT_VERSION = 1
STROKES = Path(__file__).with_name("strokes.npz")
SILHOUETTES = Path(__file__).with_name("silhouettes.npz")


@dataclass(frozen=True)
class Network:
    """Fully connected layers with ReLU between them."""

    weights: list[Array]
    biases: list[Array]

    def probabilities(self, inputs: Array) -> Array:
        """Of each character and of a picture, for each row of inputs."""
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            inputs = np.maximum(inputs @ weights + biases, 0)
        scores = inputs @ self.weights[-1] + self.biases[-1]
        # The floor keeps vanishing odds out of the denormal floats, which are slow.
        odds = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -30))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    def every_way_up(self, boards: Array, summaries: Array) -> Array:
        """Probabilities by figure, turn and output."""
        figures, turns = np.divmod(np.arange(len(boards) * SECTORS), SECTORS)
        probabilities = self.probabilities(turned(boards, summaries, figures, turns))
        return probabilities.reshape(len(boards), SECTORS, -1)

    def save(self, path: Path) -> None:
        arrays: dict[str, Array] = {"version": np.array(FORMAT_VERSION)}
        for layer, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True)):
            arrays[f"weights{layer}"] = weights.astype(np.float16)
            arrays[f"biases{layer}"] = biases.astype(np.float16)
        with path.open("wb") as file:
            np.savez(file, **arrays)  # type: ignore[arg-type]


@cache
def load(path: Path) -> Network:
    with np.load(path, allow_pickle=False) as arrays:
        if (version := int(arrays["version"])) != FORMAT_VERSION:
            raise ValueError(
                f"{path} is a letter model of version {version}, and this Umpi reads version "
                f"{FORMAT_VERSION}. Install Umpi again."
            )
        layers = range(sum(name.startswith("weights") for name in arrays.files))
        return Network(
            [arrays[f"weights{layer}"].astype(np.float32) for layer in layers],
            [arrays[f"biases{layer}"].astype(np.float32) for layer in layers],
        )
