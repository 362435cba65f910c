"""Read a set of shapes as one character, or as two or three side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from vision.glyphs import network
from vision.glyphs.features import SECTORS, measure_silhouette, measure_strokes
from vision.glyphs.network import CHARACTERS, PICTURE
from vision.glyphs.shapes import JOINED_GAP, Gaps, GlyphPart, groups, links
from vision.types import Array

Odds: TypeAlias = Array  # SECTORS x characters: the probability of each, for each way up

MOST_IN_A_CHARACTER = 9  # the network has met no larger figure
LONGEST_ROW = 3
LEAST_SPACE = 0.06  # in shape lengths: characters any closer touch, and are one figure
# Characters in a row, measured in heights of the tallest one.
LEAST_HEIGHT = 0.52  # the circle stamp makes a small O
MOST_OFF_LINE = 0.25
SPACING = (-0.08, 0.8)  # from one's box to the next; a T may overhang its neighbour a little
WIDEST_I = 0.5  # a lone bar is an I only where it stands upright

# The direction in which text runs, for each of the network's ways up.
_ALONG = np.exp(2j * np.pi * np.arange(SECTORS) / SECTORS).astype(np.complex64)


@dataclass(frozen=True)
class Guess:
    text: str
    confidence: float


NOTHING = Guess("", 0.0)


def read(shapes: Sequence[GlyphPart], gaps: Gaps) -> Guess:
    """The likeliest text that uses every one of two or more shapes."""
    tree = links(gaps)
    best = NOTHING
    for cuts in range(min(LONGEST_ROW, len(tree))):
        joins, spaces = tree[: len(tree) - cuts], tree[len(tree) - cuts :]
        if joins[-1][0] <= JOINED_GAP and all(gap >= LEAST_SPACE for gap, _, _ in spaces):
            reading = _read_row(shapes, gaps, groups(len(shapes), joins))
            best = max(best, reading, key=lambda reading: reading.confidence)
    return best


def read_silhouette(shapes: Sequence[GlyphPart]) -> Guess:
    """The likeliest character that the shapes cover together, whatever each one is."""
    board, summary = measure_silhouette([shape.contours for shape in shapes])
    odds = network.load(network.SILHOUETTES).every_way_up(board[None], summary[None])
    return _likeliest(odds[0, :, :PICTURE])


def _likeliest(odds: Odds) -> Guess:
    return Guess(CHARACTERS[(odds**2).sum(axis=0).argmax()], float(odds.sum(axis=1).max()))


def _read_row(shapes: Sequence[GlyphPart], gaps: Gaps, members: list[list[int]]) -> Guess:
    """Every group must be a character, and all of them the same way up."""
    figures = [[shapes[i] for i in group] for group in members]
    if max(map(len, figures)) > MOST_IN_A_CHARACTER:
        return NOTHING
    if len(figures) == 1:
        return _likeliest(_by_way_up(shapes, gaps))

    boxes = np.array([_boxes(figure) for figure in figures])
    confidence = _in_line(boxes).astype(np.float32)
    names = {}
    # Lone shapes first: they are quick to judge, and usually settle it.
    for place in sorted(range(len(figures)), key=lambda place: len(figures[place])):
        if not confidence.any():
            return NOTHING
        if len(figures[place]) == 1:
            odds = _lone(figures[place][0], boxes[place])
        else:
            odds = _by_way_up(figures[place], gaps[np.ix_(members[place], members[place])])
            # Each character may lean a sector away from its row.
            leaning = np.array([np.roll(odds, lean, axis=0) for lean in (-1, 0, 1)])
            odds = leaning[leaning.sum(axis=2).argmax(axis=0), np.arange(SECTORS)]
        confidence = np.minimum(confidence, odds.sum(axis=1))
        names[place] = odds.argmax(axis=1)
    turn = confidence.argmax()
    text = "".join(CHARACTERS[names[place][turn]] for place in boxes[:, 0, turn].argsort())
    as_number = text.replace("O", "0").replace("I", "1")
    return Guess(as_number if as_number.isdigit() else text, float(confidence[turn]))


def _by_way_up(shapes: Sequence[GlyphPart], gaps: Gaps) -> Odds:
    board, summary = measure_strokes(shapes, gaps)
    return network.load(network.STROKES).every_way_up(board[None], summary[None])[0, :, :PICTURE]


def _lone(shape: GlyphPart, boxes: Array) -> Odds:
    """Beside a character that is built, a disc or ring is an O and an upright bar an I."""
    left, right, top, bottom = boxes
    stroke, roundness, _, _ = shape.likeness
    odds = np.zeros((SECTORS, len(CHARACTERS)), np.float32)
    if roundness > 0.5 or len(shape.contours) > 1:
        odds[:, CHARACTERS.index("O")] = 1
    elif stroke > 0.5:
        odds[:, CHARACTERS.index("I")] = right - left < WIDEST_I * (bottom - top)
    return odds


def _boxes(figure: Sequence[GlyphPart]) -> Array:
    """4 x SECTORS: its left, right, top and bottom, for each way up."""
    points = np.concatenate([shape.edge for shape in figure]) / _ALONG[:, None]
    x, y = points.real, points.imag
    return np.array([x.min(axis=1), x.max(axis=1), y.min(axis=1), y.max(axis=1)])


def _in_line(boxes: Array) -> Array:
    """For each way up, whether the figures stand side by side as the characters of a word do."""
    left, right, top, bottom = boxes.transpose(1, 0, 2)
    heights, middles = bottom - top, (top + bottom) / 2
    tallest = heights.max(axis=0)
    spaces = (np.sort(left, axis=0)[1:] - np.sort(right, axis=0)[:-1]) / tallest
    return np.asarray(
        (heights.min(axis=0) > LEAST_HEIGHT * tallest)
        & (np.ptp(middles, axis=0) < MOST_OFF_LINE * tallest)
        & ((spaces > SPACING[0]) & (spaces < SPACING[1])).all(axis=0)
    )
