"""Rebuilds the models that tell letters and digits from pictures, from drawn figures."""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import torch

from training.glyphs import silhouettes, strokes
from training.glyphs.fitting import Example, Examples, fit
from vision.glyphs.network import SILHOUETTES, STROKES


@dataclass(frozen=True)
class Recipe:
    path: Path
    examples: Callable[[int], Iterator[Example]]  # without end, from a seed
    count: int
    hidden_sizes: tuple[int, ...]
    epochs: int


RECIPES = {
    "strokes": Recipe(STROKES, strokes.examples, 270_000, (256, 128), epochs=14),
    "silhouettes": Recipe(SILHOUETTES, silhouettes.examples, 160_000, (320, 128), epochs=15),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=RECIPES)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    torch.set_num_threads(1)  # the order of a sum, and so the result, depends on the threads
    cv2.setNumThreads(1)
    for recipe in [RECIPES[args.only]] if args.only else RECIPES.values():
        print(f"Making {recipe.count} examples...")
        examples = Examples.of(recipe.examples(args.seed), recipe.count)
        fit(examples, recipe.hidden_sizes, recipe.epochs, args.seed).save(recipe.path)
        print(f"Wrote {recipe.path}")


if __name__ == "__main__":
    main()
