"""Learns a kit from a sheet that bears each stamp once."""

from collections import Counter
from collections.abc import Mapping, Sequence
from enum import StrEnum

import cv2
import numpy as np

from vision.problems import Problem
from vision.sheets.blobs import Print
from vision.sheets.ink_reading import InkReading, read_untaught
from vision.sheets.inks import INK_OF, Absorbance
from vision.sheets.kit import Kit
from vision.sheets.pen import print_cells, thin_lines
from vision.sheets.results import Ink, Stamp
from vision.sheets.scan import ruled_lines
from vision.sheets.shapes import Shape
from vision.sheets.survey import Survey
from vision.types import Picture


class LearnFailure(StrEnum):
    CAMERA = "camera"  # `LearnError.problem` says what
    NO_SHEET = "no-sheet"
    SEVERAL_SHEETS = "several-sheets"
    MISSING_STAMP = "missing-stamp"
    EXTRA_STAMP = "extra-stamp"
    NOT_APART = "not-apart"
    WRONG_INK = "wrong-ink"


class LearnError(Exception):
    """Its text is a sentence that says what to change."""

    def __init__(self, reason: LearnFailure, advice: str, problem: Problem | None = None) -> None:
        super().__init__(advice)
        self.reason = reason
        self.problem = problem


def learn_kit(picture: Picture) -> Kit:
    survey = Survey.of(picture, None)
    if survey.problem:
        raise LearnError(LearnFailure.CAMERA, survey.problem.advice, survey.problem)
    readings = read_untaught([survey.scan(paper) for paper in survey.papers])
    stamped = [reading for reading in readings if any(p.certain for p in reading.prints)]
    if not stamped:
        advice = "No stamped sheet is in view. Lay one, with each stamp once, under the camera."
        raise LearnError(LearnFailure.NO_SHEET, advice)
    if len(stamped) > 1:
        advice = "Several stamped sheets are in view. Leave only the one with each stamp once."
        raise LearnError(LearnFailure.SEVERAL_SHEETS, advice)
    (reading,) = stamped
    _check_each_stamp_once(reading)
    shapes = {p.shape.stamp: p.shape.scaled(1 / reading.scan.size) for p in reading.prints}
    return kit_from(reading, shapes, reading.prints)


def kit_from(sheet: InkReading, shapes: Mapping[Stamp, Shape], prints: Sequence[Print]) -> Kit:
    """A kit with these faces, the paper of one sheet, and the inks of some prints."""
    scan = sheet.scan
    marked = thin_lines(scan) | scan.inked
    for print_ in sheet.prints:
        outline = np.rint(print_.outline).astype(np.int32)
        cv2.fillConvexPoly(marked, outline, [0])
        cv2.polylines(marked, [outline], True, [0], 14)
    marked = cv2.morphologyEx(marked, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    marked[:6], marked[-6:], marked[:, :6], marked[:, -6:] = 0, 0, 0, 0
    ruled = ruled_lines(marked | (1 - scan.on_paper) * _inner(marked), least_share=0.5)
    return Kit(
        aspect=round(max(marked.shape) / min(marked.shape), 3),
        framed=bool(ruled.all(axis=0).any() and ruled.all(axis=1).any()),
        printed=print_cells(marked),
        shapes={stamp: _tidy(shapes[stamp]) for stamp in Stamp},
        inks={ink: _usual_colour(prints, ink) for ink in Ink},
    )


def _inner(mask: np.ndarray) -> np.ndarray:
    return np.pad(np.ones_like(mask[6:-6, 6:-6]), 6)


def _tidy(shape: Shape) -> Shape:
    width, height = shape.width, shape.height
    if shape.stamp in (Stamp.CIRCLE, Stamp.SQUARE):
        width = height = (width + height) / 2
    stroke = shape.stroke if shape.stroke < 0.9 * shape.inradius else 0.0
    return Shape(shape.stamp, round(width, 4), round(height, 4), round(stroke, 4))


def _usual_colour(prints: Sequence[Print], ink: Ink) -> Absorbance:
    colours = np.clip([p.colour for p in prints if p.ink is ink], 0, 1)
    blue, green, red = (round(share, 3) for share in np.median(colours, axis=0).tolist())
    return blue, green, red


def _check_each_stamp_once(reading: InkReading) -> None:
    counts = Counter(print_.shape.stamp for print_ in reading.prints)
    if missing := [stamp for stamp in Stamp if not counts[stamp]]:
        advice = f"No {' or '.join(missing)} is seen. Stamp each shape once, firmly and well apart."
        raise LearnError(LearnFailure.MISSING_STAMP, advice)
    if repeated := [stamp for stamp in Stamp if counts[stamp] > 1]:
        advice = f"There is more than one {repeated[0]}. On a new sheet, stamp each shape once."
        raise LearnError(LearnFailure.EXTRA_STAMP, advice)
    for print_ in reading.prints:
        stamp = print_.shape.stamp
        if not print_.alone or any(blob.trails for blob in reading.blobs):
            advice = "Stamp the shapes apart, wholly on the paper, and without dragging them."
            raise LearnError(LearnFailure.NOT_APART, advice)
        if print_.ink is not INK_OF[stamp]:
            advice = f"The {stamp} looks {print_.ink}. Stamp it in {INK_OF[stamp]}."
            raise LearnError(LearnFailure.WRONG_INK, advice)
