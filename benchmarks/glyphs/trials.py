"""Put figures from the library before the recogniser, and record how sure it was."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from benchmarks.glyphs.samples import Medium, Sample, Sampler
from companion.simulator.scenes.figures.pictures import Split, designs
from companion.simulator.scenes.figures.skeletons import skeletons
from samples.figures import doodles
from vision.glyphs import network
from vision.glyphs.recogniser import best_in_layout, best_on_sheet
from vision.types import Outline

KITS = 12  # for each seed
TRIES = 60  # to make one figure: many constructions need shapes that most kits lack
MOVES_IN_A_GAME = 30
GAMES = 12
PACKED = 30  # tries at a character, and at a picture
WORDS = (
    "OK", "HI", "TV", "NO", "GO", "UK", "LA", "NY", "XL", "IT", "EU", "FOX", "OIL", "ZOO", "TOY",
    "42", "17", "12", "24", "70", "41", "77", "747", "007", "21",
)  # fmt: skip


class Subject(StrEnum):
    NEW_CHARACTER = "constructions held out"
    KNOWN_CHARACTER = "known constructions"
    ROW = "two or three side by side"
    PACKED_CHARACTER = "packed from chunky pieces"
    PACKED_PICTURE = "pictures packed from chunky pieces"
    NEW_PICTURE = "pictures held out"
    VALIDATION_PICTURE = "validation pictures"
    KNOWN_PICTURE = "known pictures"
    RANDOM = "random placements"
    HALF_MADE = "layouts of aimless games"


@dataclass(frozen=True)
class GlyphTrial:
    game: Medium
    subject: Subject
    name: str
    truth: str | None
    text: str
    confidence: float
    cpu_s: float
    shapes: list[list[Outline]]  # the figure that was read, or all of them


def run_trials(seed: int, held_out: bool) -> list[GlyphTrial]:
    """With `held_out`, also the constructions and pictures that nothing may be tuned on."""
    for model in (network.STROKES, network.SILHOUETTES):
        network.load(model)
    trials = []
    for game in Medium:
        sampler = Sampler(game, f"benchmark {seed}", KITS)
        for subject, sample in _samples(sampler, game, held_out):
            trials.append(_trial(sampler, game, subject, sample))
    return trials


def _samples(sampler: Sampler, game: Medium, held_out: bool) -> Iterator[tuple[Subject, Sample]]:
    for subject, times, draw in _plan(sampler, held_out):
        for _ in range(times):
            if sample := next(filter(None, (draw() for _ in range(TRIES))), None):
                yield subject, sample
    for _ in range(GAMES if game is Medium.LAYOUTS else 0):
        name = f"game {sampler.rng.getrandbits(32)}"
        for table in doodles.aimless_game(sampler.kit(), MOVES_IN_A_GAME, sampler.rng):
            yield Subject.HALF_MADE, Sample(name, None, table)
    for _ in range(PACKED if game is Medium.LAYOUTS else 0):
        ways = [way for way in skeletons() if way.held_out == held_out]
        if sample := sampler.packed_character(ways):
            yield Subject.PACKED_CHARACTER, sample
        if sample := sampler.packed_picture():
            yield Subject.PACKED_PICTURE, sample


def _plan(
    sampler: Sampler, held_out: bool
) -> Iterator[tuple[Subject, int, Callable[[], Sample | None]]]:
    known = [way for way in skeletons() if not way.held_out]
    for way in skeletons():
        if not way.held_out:
            yield Subject.KNOWN_CHARACTER, 2, partial(sampler.character, [way])
        elif held_out:
            yield Subject.NEW_CHARACTER, 6, partial(sampler.character, [way])
    yield Subject.ROW, 50, partial(sampler.row, WORDS, known)
    for design in designs():
        if design.split is Split.TRAINING:
            yield Subject.KNOWN_PICTURE, 1, partial(sampler.picture, [design])
        elif design.split is Split.VALIDATION:
            yield Subject.VALIDATION_PICTURE, 6, partial(sampler.picture, [design])
        elif held_out:
            yield Subject.NEW_PICTURE, 6, partial(sampler.picture, [design])
    for make in (doodles.scatter, doodles.heap):
        yield Subject.RANDOM, 100, partial(sampler.doodle, make)


def _trial(sampler: Sampler, game: Medium, subject: Subject, sample: Sample) -> GlyphTrial:
    if game is Medium.SHEETS:
        impressions = sampler.impressions(sample.placements)
        shapes = [[mark.outline] for mark in impressions]
        started = time.process_time()
        glyph = best_on_sheet(impressions)
    else:
        pieces = sampler.pieces(sample.placements)
        shapes = [[piece.outline, *piece.holes] for piece in pieces]
        started = time.process_time()
        glyph = max(best_in_layout(pieces), key=lambda glyph: glyph.confidence, default=None)
    cpu_s = time.process_time() - started
    if glyph and subject is Subject.HALF_MADE:
        shapes = [shapes[member] for member in glyph.members]
    text, confidence = (glyph.text, glyph.confidence) if glyph else ("", 0.0)
    return GlyphTrial(game, subject, sample.name, sample.text, text, confidence, cpu_s, shapes)
