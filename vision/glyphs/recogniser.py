"""Find the letters and digits that impressions or pieces form."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from vision.glyphs.shapes import JOINED_GAP, Shape, describe, gaps_between, groups, links
from vision.pieces.results import Piece
from vision.sheets.results import Impression


class Strictness(StrEnum):
    STRICT = "strict"
    NORMAL = "normal"
    OFF = "off"


@dataclass(frozen=True)
class Glyph:
    text: str
    confidence: float
    members: tuple[int, ...]  # indices into the shapes given
    x: float
    y: float


def glyph_on_sheet(
    impressions: Sequence[Impression], strictness: Strictness = Strictness.NORMAL
) -> Glyph | None:
    if strictness is Strictness.OFF or len(impressions) != 2:
        return None
    return _two_bars([s for mark in impressions if (s := describe(mark.outline))], [0, 1])


def glyph_in_layout(
    pieces: Sequence[Piece], strictness: Strictness = Strictness.NORMAL
) -> Glyph | None:
    shapes = [s for piece in pieces if (s := describe(piece.outline, piece.holes))]
    if strictness is Strictness.OFF or len(shapes) != len(pieces):
        return None
    joins = [link for link in links(gaps_between(shapes)) if link[0] <= JOINED_GAP]
    for group in groups(len(shapes), joins):
        if glyph := _two_bars([shapes[i] for i in group], group):
            return glyph
    return None


def _two_bars(shapes: list[Shape], members: list[int]) -> Glyph | None:
    """Two joined bars at an angle: X if they cross, T if one ends on the other, else L."""
    if len(shapes) != 2 or min(s.likeness[0] for s in shapes) < 1:
        return None
    one, other = (np.sqrt(np.mean((s.edge - s.centre) ** 2)) for s in shapes)
    if gaps_between(shapes)[0, 1] > JOINED_GAP or abs(np.sin(np.angle(one / other))) < 0.5:
        return None
    offset = shapes[1].centre - shapes[0].centre
    along = np.linalg.solve(
        [[one.real, other.real], [one.imag, other.imag]], [offset.real, offset.imag]
    )
    centre = shapes[0].centre + offset / 2
    return Glyph(
        "XTL"[int((abs(along) > 0.8).sum())], 0.5, tuple(members), centre.real, centre.imag
    )
