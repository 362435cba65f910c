"""What a reader says of one photo, in the photo's own pixels, and how it is matched to labels."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from benchmarks.tally import Note
from companion.simulator.scenes.geometry import Point
from companion.simulator.scenes.piece_labels import PieceLabel
from samples.sheet_labels import ImpressionLabel


@dataclass(frozen=True)
class AnsweredImpression:
    stamp: str
    ink: str
    at: Point


@dataclass(frozen=True)
class AnsweredSheet:
    centre: Point
    impressions: tuple[AnsweredImpression, ...] = ()
    sure: bool = True
    fouls: tuple[str, ...] = ()
    glyph: str | None = None
    least_count: int | None = None  # None from a reader that would call any count


@dataclass(frozen=True)
class AnsweredPiece:
    id: int
    at: Point
    flipped: bool = False
    under: tuple[int, ...] = ()


@dataclass(frozen=True)
class Answer:
    problem: str | None = None
    sheets: tuple[AnsweredSheet, ...] = ()
    pieces: tuple[AnsweredPiece, ...] = ()
    moved: tuple[int, ...] = ()
    fouls: tuple[str, ...] = ()
    glyph: str | None = None


def pair(
    labels: Sequence[ImpressionLabel | PieceLabel], found: Sequence[Point], reach: float
) -> dict[int, int]:
    """From indices of `labels` to indices of `found`, nearest first, within `reach` sizes."""
    distances = sorted(
        (math.dist((label["x"], label["y"]), point) / label["size"], i, j)
        for i, label in enumerate(labels)
        for j, point in enumerate(found)
    )
    pairs: dict[int, int] = {}
    for distance, i, j in distances:
        if distance <= reach and i not in pairs and j not in pairs.values():
            pairs[i] = j
    return pairs


def glyph_notes(labelled: str | None, seen: str | None) -> Iterator[Note]:
    if labelled is None:
        yield Note("glyph: picture flagged", seen is not None)
    elif labelled != "?":
        yield Note("glyph: caught", seen is not None)
        yield Note("glyph: named as labelled", seen == labelled)
