"""The examples that the network learns from. Nothing that is held out comes near them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from benchmarks.glyphs.samples import Game, Sample, Sampler
from companion.simulator.scenes.figures import doodles
from companion.simulator.scenes.figures.pictures import Split, designs
from companion.simulator.scenes.figures.skeletons import Skeleton, skeletons
from vision.glyphs.features import PER_SECTOR, SECTORS, SUMMARY_SIZE, measure
from vision.glyphs.network import CHARACTERS, PICTURE
from vision.glyphs.shapes import JOINED_GAP, describe, gaps_between, links
from vision.types import Array

EXAMPLES_PER_KIT = 100
PERSISTENCE = 40  # kits tried for one way of writing
OFF_UPRIGHT_DEGREES = 10  # half a sector, and a little more
BACK_TO_FRONT = 0.1  # the share of characters that are mirrored, as children write them


@dataclass(frozen=True)
class Examples:
    boards: Array
    summaries: Array
    labels: Array  # characters are upright; pictures lie any way up


def make_examples(count: int, seed: int) -> Examples:
    examples = Examples(
        np.zeros((count, SECTORS, PER_SECTOR), np.float16),
        np.zeros((count, SUMMARY_SIZE), np.float16),
        np.zeros(count, np.int64),
    )
    kits = 1 + count // len(Game) // EXAMPLES_PER_KIT
    streams = [_stream(Sampler(game, f"training {seed}", kits)) for game in Game]
    for row in range(count):
        example = next(streams[row % len(streams)])
        examples.boards[row], examples.summaries[row], examples.labels[row] = example
    return examples


def _stream(sampler: Sampler) -> Iterator[tuple[Array, Array, int]]:
    ways = [way for way in skeletons() if not way.held_out]
    pictures = [design for design in designs() if design.split is Split.TRAINING]
    doodle = sampler.doodle
    of_strokes = partial(doodle, counts=(3, 3, 4, 4, 5, 5, 6), only_strokes=True)
    shares: dict[Callable[[], Sample | None], float] = {
        partial(sampler.character, ways): 28,
        partial(_however_hard, sampler, ways): 8,
        partial(sampler.picture, pictures): 17,
        partial(sampler.spoilt, ways): 9,
        partial(doodle, doodles.heap): 7,
        partial(doodle, doodles.ornament): 9,
        partial(doodle, doodles.chain, (3, 4, 4, 5, 5, 6)): 3,
        partial(doodle, doodles.scatter): 1,
        partial(doodle, doodles.rays): 2,
        # Few shapes, or strokes alone, come nearest to characters.
        partial(doodle, doodles.heap, (2, 2, 3)): 4,
        partial(doodle, doodles.ornament, (2, 3)): 2,
        partial(of_strokes, doodles.heap): 3,
        partial(of_strokes, doodles.scatter, counts=(2, 3, 4)): 2,
        partial(of_strokes, doodles.ornament): 3,
        partial(of_strokes, doodles.rays, counts=(4, 5, 6)): 1,
        partial(of_strokes, doodles.hatching, counts=(2, 3, 4, 5)): 2.5,
        partial(of_strokes, doodles.enclosure): 0.5,
    }
    while True:
        (draw,) = sampler.rng.choices(list(shares), list(shares.values()))
        while (example := _example(sampler, draw())) is None:
            pass
        yield example


def _however_hard(sampler: Sampler, ways: list[Skeleton]) -> Sample | None:
    """Keep at one way of writing, or those that few kits can make would hardly be met."""
    way = sampler.rng.choice(ways)
    return next(filter(None, (sampler.character([way]) for _ in range(PERSISTENCE))), None)


def _example(sampler: Sampler, sample: Sample | None) -> tuple[Array, Array, int] | None:
    """None for a figure that the network would never be asked about."""
    if sample is None or len(sample.placements) < 2:
        return None
    leeway = OFF_UPRIGHT_DEGREES if sample.text else 180
    seen = sampler.seen(sample.placements, sampler.rng.uniform(-leeway, leeway))
    if sampler.rng.random() < BACK_TO_FRONT:
        seen = [[tuple((-x, y) for x, y in contour) for contour in shape] for shape in seen]
    shapes = [shape for outline, *holes in seen if (shape := describe(outline, holes))]
    gaps = gaps_between(shapes)
    if links(gaps)[-1][0] > JOINED_GAP:
        return None
    return *measure(shapes, gaps), CHARACTERS.index(sample.text) if sample.text else PICTURE
