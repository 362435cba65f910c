"""Examples for the network that reads strokes. Nothing that is held out comes near them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from random import Random

from benchmarks.glyphs.samples import SLOPPINESS, Medium, Sample, Sampler
from companion.simulator.scenes.figures.kits import FormKit, piece_kit, unsteady
from companion.simulator.scenes.figures.lettering import Material, letter
from companion.simulator.scenes.figures.pictures import Split, designs
from companion.simulator.scenes.figures.skeletons import Skeleton, skeletons
from companion.simulator.scenes.generate.cutouts import random_cutouts
from companion.simulator.scenes.table import Table
from samples.figures import doodles
from samples.figures.imagined import imagined_pieces
from training.glyphs.fitting import Example
from vision.glyphs.features import measure_strokes
from vision.glyphs.network import CHARACTERS, PICTURE
from vision.glyphs.shapes import JOINED_GAP, describe, gaps_between, links

KITS = 400  # of each sort
SECOND_SLOPPINESS = 0.4
PERSISTENCE = 40  # kits tried for one way of writing
OFF_UPRIGHT_DEGREES = 10  # half a sector, and a little more
BACK_TO_FRONT = 0.1  # the share of characters that are mirrored, as children write them

Shares = dict[Callable[[], Sample | None], float]  # how often each kind of figure is drawn


def examples(seed: int) -> Iterator[Example]:
    """From sheets, from whole boxes of pieces, and from the seven that a game happens to have."""
    sheets, layouts = (Sampler(game, f"training {seed}", KITS) for game in Medium)
    layouts.add_kits(_cutouts(layouts.rng, 24) for _ in range(KITS // 4))
    sevens = Sampler(Medium.LAYOUTS, f"training {seed} with seven", kits=0)
    sevens.add_kits(_cutouts(sevens.rng, 7) for _ in range(2 * KITS))
    sevens.add_kits(imagined_pieces(sevens.rng, count=7) for _ in range(KITS))
    streams = [_stream(each, _any_figures(each), showings=2) for each in (sheets, layouts)]
    streams.append(_stream(sevens, _small_figures(sevens), showings=3))
    while True:
        yield from map(next, streams)


def _cutouts(rng: Random, count: int) -> FormKit:
    """The pieces of the rendered games, which include frames, arrows and hearts."""
    cutouts, _ = random_cutouts(rng, Table(), count=count)
    return piece_kit([cutout.rings(False) for cutout in cutouts if cutout.name != "tag"])


def _any_figures(sampler: Sampler) -> Shares:
    ways = [way for way in skeletons() if not way.held_out]
    pictures = [design for design in designs() if design.split is Split.TRAINING]
    doodle = sampler.doodle
    of_strokes = partial(doodle, counts=(3, 3, 4, 4, 5, 5, 6), only_strokes=True)
    return {
        partial(sampler.character, ways): 17,
        partial(_however_hard, sampler, ways): 4.5,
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


def _small_figures(sampler: Sampler) -> Shares:
    """Seven pieces seldom make more than a rough character of two, and often do so by chance."""
    ways = [way for way in skeletons() if not way.held_out]
    pictures = [d for d in designs() if d.split is Split.TRAINING and len(d.parts) <= 4]
    return {
        partial(_making_do, sampler, ways): 15,
        partial(sampler.picture, pictures): 7,
        partial(sampler.doodle, doodles.heap, (2, 2, 2, 3)): 25,
        partial(sampler.doodle, doodles.ornament, (2, 2, 2, 3)): 25,
    }


def _making_do(sampler: Sampler, ways: list[Skeleton]) -> Sample | None:
    rng, way = sampler.rng, sampler.rng.choice(ways)
    material = rng.choice([Material.BARS, Material.CURVES])
    figure = letter(way, material, sampler.kit(), rng, most=4, attempts=8)
    sloppiness = rng.uniform(*SLOPPINESS)
    return Sample(way.name, way.character, unsteady(figure, sloppiness, rng)) if figure else None


def _stream(sampler: Sampler, shares: Shares, showings: int) -> Iterator[Example]:
    """Characters are slow to build, so each is shown several times, nudged."""
    while True:
        (draw,) = sampler.rng.choices(list(shares), list(shares.values()))
        while (sample := draw()) is None or (example := _example(sampler, sample)) is None:
            pass
        yield example
        for _ in range(showings - 1 if sample.text else 0):
            nudged = unsteady(sample.placements, SECOND_SLOPPINESS, sampler.rng)
            if example := _example(sampler, replace(sample, placements=nudged)):
                yield example


def _however_hard(sampler: Sampler, ways: list[Skeleton]) -> Sample | None:
    """Keep at one way of writing, or those that few kits can make would hardly be met."""
    way = sampler.rng.choice(ways)
    return next(filter(None, (sampler.character([way]) for _ in range(PERSISTENCE))), None)


def _example(sampler: Sampler, sample: Sample) -> Example | None:
    """None for a figure that the network would never be asked about."""
    if len(sample.placements) < 2:
        return None
    leeway = OFF_UPRIGHT_DEGREES if sample.text else 180
    seen = sampler.seen(sample.placements, sampler.rng.uniform(-leeway, leeway))
    if sampler.rng.random() < BACK_TO_FRONT:
        seen = [[tuple((-x, y) for x, y in contour) for contour in shape] for shape in seen]
    shapes = [shape for outline, *holes in seen if (shape := describe(outline, holes))]
    gaps = gaps_between(shapes)
    if links(gaps)[-1][0] > JOINED_GAP:
        return None
    return *measure_strokes(shapes, gaps), CHARACTERS.index(sample.text) if sample.text else PICTURE
