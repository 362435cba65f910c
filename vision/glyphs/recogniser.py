"""Find the letters and digits that impressions or pieces form. docs/letters.md gives the method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import cv2
import numpy as np

from vision.glyphs.features import TOUCHING_GAP
from vision.glyphs.packing import is_packed
from vision.glyphs.reading import Guess, read, read_silhouette
from vision.glyphs.shapes import JOINED_GAP, Gaps, GlyphPart, describe, gaps_between, groups, links
from vision.pieces.results import Piece
from vision.sheets.results import Impression


class Strictness(StrEnum):
    STRICT = "strict"
    NORMAL = "normal"
    OFF = "off"


# From the trade-off that the glyph benchmark prints. A game of Shape it shows the camera some
# thirty half-made layouts, so those need more confidence than a finished figure or sheet does.
LEAST_CONFIDENCE_ON_SHEET = {Strictness.STRICT: 0.3, Strictness.NORMAL: 0.5}
LEAST_CONFIDENCE_IN_LAYOUT = {Strictness.STRICT: 0.3, Strictness.NORMAL: 0.65}
LEAST_CONFIDENCE_IN_MID_ROUND = {Strictness.STRICT: 0.9, Strictness.NORMAL: 0.99}
LEAST_IN_SILHOUETTE = 5  # pieces: fewer make a character only as its strokes
# Most packed figures are pictures, and some of those look a little like a character.
SILHOUETTE_ODDS = 0.2
MOST_IMPRESSIONS = 12  # three characters of four; a fuller sheet is far over any turn's limit
UNTURNED_DEGREES = 3  # a nudge turns a piece by up to 2


@dataclass(frozen=True)
class Glyph:
    text: str
    confidence: float
    members: tuple[int, ...]  # indices into the shapes given
    x: float  # its centre, in the same pixels as the shapes
    y: float


def glyph_on_sheet(
    impressions: Sequence[Impression], strictness: Strictness = Strictness.NORMAL
) -> Glyph | None:
    """The character, or short row of them, that all of a sheet's impressions form together."""
    if strictness == Strictness.OFF:
        return None
    glyph = best_on_sheet(impressions)
    return glyph if glyph and glyph.confidence >= LEAST_CONFIDENCE_ON_SHEET[strictness] else None


def glyph_in_layout(
    pieces: Sequence[Piece], strictness: Strictness = Strictness.NORMAL
) -> Glyph | None:
    """The surest of `glyphs_in_layout`."""
    return next(iter(glyphs_in_layout(pieces, strictness)), None)


def glyphs_in_layout(
    pieces: Sequence[Piece], strictness: Strictness = Strictness.NORMAL
) -> list[Glyph]:
    """Each character formed by two or more pieces that stand clear of the rest, surest first."""
    if strictness == Strictness.OFF:
        return []
    least = LEAST_CONFIDENCE_IN_LAYOUT[strictness]
    found = [glyph for glyph in best_in_layout(pieces) if glyph.confidence >= least]
    return sorted(found, key=lambda glyph: -glyph.confidence)


def is_plain(glyph: Glyph, strictness: Strictness) -> bool:
    """Whether it is worth a question while the pieces are still being moved."""
    return glyph.confidence >= LEAST_CONFIDENCE_IN_MID_ROUND[strictness]


def best_on_sheet(impressions: Sequence[Impression]) -> Glyph | None:
    """The likeliest reading of a sheet, however unlikely that is."""
    if not 2 <= len(impressions) <= MOST_IMPRESSIONS:
        return None
    shapes = [shape for mark in impressions if (shape := describe(mark.outline))]
    if len(shapes) < len(impressions):
        return None
    return _glyph(read(shapes, gaps_between(shapes)), shapes, range(len(shapes)))


def best_in_layout(pieces: Sequence[Piece]) -> Iterator[Glyph]:
    """The likeliest reading of each figure on the table, however unlikely that is."""
    described = {
        i: s for i, piece in enumerate(pieces) if (s := describe(piece.outline, piece.holes))
    }
    indices, shapes = list(described), list(described.values())
    gaps = gaps_between(shapes)
    for group in groups(len(shapes), [link for link in links(gaps) if link[0] <= JOINED_GAP]):
        members, own_gaps = [indices[i] for i in group], gaps[np.ix_(group, group)]
        if len(group) < 2 or _as_set_up([pieces[i] for i in members], own_gaps):
            continue
        figure = [shapes[i] for i in group]
        if not _embraces(figure, [shape for i, shape in enumerate(shapes) if i not in group]):
            yield _glyph(_read_pieces(figure, own_gaps), figure, members)


def _read_pieces(figure: Sequence[GlyphPart], gaps: Gaps) -> Guess:
    """Pieces may be a character's strokes, or be packed together into its silhouette."""
    readings = [read(figure, gaps)]
    if len(figure) >= LEAST_IN_SILHOUETTE and is_packed(figure):
        readings.append(_with_odds(read_silhouette(figure), SILHOUETTE_ODDS))
    return max(readings, key=lambda reading: reading.confidence)


def _with_odds(reading: Guess, factor: float) -> Guess:
    meant = factor * reading.confidence
    return replace(reading, confidence=meant / (meant + 1 - reading.confidence))


def _embraces(figure: Sequence[GlyphPart], others: Sequence[GlyphPart]) -> bool:
    """A ball between the posts makes a U a goal, though it touches nothing."""
    hull = cv2.convexHull(np.concatenate([shape.contours[0] for shape in figure]))
    centres = ((shape.centre.real, shape.centre.imag) for shape in others)
    return any(cv2.pointPolygonTest(hull, centre, measureDist=False) > 0 for centre in centres)


def _as_set_up(pieces: Sequence[Piece], gaps: Gaps) -> bool:
    """Pieces that lie apart and were never turned are the opening circle, however tight it is."""
    return links(gaps)[0][0] > TOUCHING_GAP and not any(map(_turned, pieces))


def _turned(piece: Piece) -> bool:
    if piece.symmetry == 0:
        return False
    period = 360 / piece.symmetry
    return UNTURNED_DEGREES < piece.angle % period < period - UNTURNED_DEGREES


def _glyph(reading: Guess, shapes: Sequence[GlyphPart], members: Sequence[int]) -> Glyph:
    centre = sum(shape.centre for shape in shapes) / len(shapes)
    return Glyph(reading.text, reading.confidence, tuple(members), centre.real, centre.imag)
