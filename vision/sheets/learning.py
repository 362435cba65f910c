"""Learns a kit from a sheet that bears each stamp once."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

import cv2
import numpy as np

from vision.sheets.ink.inks import INK_OF, Absorbance
from vision.sheets.ink.measuring import Sample, typical_shapes
from vision.sheets.ink.pen import print_cells, thin_lines, without_dots
from vision.sheets.ink.reading import InkReading
from vision.sheets.ink.shapes import Shape
from vision.sheets.kit import Kit, Pad
from vision.sheets.masks import ruled_lines
from vision.sheets.reader import read_papers
from vision.sheets.results import Stamp
from vision.sheets.survey import Survey, UnfitPictureError
from vision.table.problems import Problem
from vision.types import Array, Picture

_RIM_PX = 6  # of a scan: the paper's own edge is no print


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

    # For `WRONG_INK` only: the stamp in question, and the kit to keep if its pad really is new.
    stamp: Stamp | None = None
    kit: Kit | None = None

    def __init__(self, reason: LearnFailure, advice: str, problem: Problem | None = None) -> None:
        super().__init__(advice)
        self.reason = reason
        self.problem = problem


def learn_kit(picture: Picture) -> Kit:
    try:
        survey = Survey.of(picture, None)
    except UnfitPictureError as error:
        raise LearnError(LearnFailure.CAMERA, str(error), error.problem) from None
    inks = {p: ink for p, ink in read_papers(picture, survey.papers, None).items() if ink.prints}
    stamped = [ink for paper, ink in inks.items() if paper.whole and paper.fits_pad]
    if inks and not stamped:  # the paper's size is the scale of everything in a kit
        advice = "The sheet's edges do not show. Lay it flat, in full view, on a darker ground."
        raise LearnError(LearnFailure.NO_SHEET, advice)
    if not stamped:
        advice = "No stamped sheet is in view. Lay one, with each stamp once, under the camera."
        raise LearnError(LearnFailure.NO_SHEET, advice)
    if len(stamped) > 1:
        advice = "Several stamped sheets are in view. Leave only the one with each stamp once."
        raise LearnError(LearnFailure.SEVERAL_SHEETS, advice)
    (reading,) = stamped
    _check_each_stamp_once(reading)
    kit = kit_from(pad_of(reading), reading.samples)
    for print_ in reading.prints:
        stamp = print_.shape.stamp
        if print_.ink is not INK_OF[stamp]:
            advice = f"The {stamp} looks {print_.ink}. Stamp it in {INK_OF[stamp]}."
            refusal = LearnError(LearnFailure.WRONG_INK, advice)
            refusal.stamp, refusal.kit = stamp, kit
            raise refusal
    return kit


def kit_from(pad: Pad, samples: Sequence[Sample]) -> Kit:
    """The samples must include each stamp."""
    shapes = {stamp: _tidy(shape) for stamp, shape in typical_shapes(samples).items()}
    return Kit(pad, shapes, {INK_OF[stamp]: _usual_colour(samples, stamp) for stamp in Stamp})


def pad_of(sheet: InkReading) -> Pad:
    scan = sheet.scan
    marked: Array = thin_lines(scan) | scan.inked | scan.frame
    marked = np.pad(marked[_RIM_PX:-_RIM_PX, _RIM_PX:-_RIM_PX], _RIM_PX)
    ruled = ruled_lines(marked, least_share=0.5)
    insets = [
        np.flatnonzero(lines[: len(lines) // 2])
        for line in (ruled.min(axis=0), ruled.min(axis=1))
        for lines in (line, line[::-1])
    ]
    found = [inset.mean() for inset in insets if inset.size]
    margin = float(np.median(found)) / scan.size if len(found) >= 3 else 0.0

    for print_ in sheet.prints:
        outline = np.rint(print_.outline).astype(np.int32)
        cv2.fillConvexPoly(marked, outline, [0])
        cv2.polylines(marked, [outline], True, [0], 14)
    marked = without_dots(marked)
    printed = print_cells(marked, marked & scan.inked)
    return Pad(round(max(marked.shape) / min(marked.shape), 3), round(margin, 4), printed)


def _tidy(shape: Shape) -> Shape:
    width, height = shape.width, shape.height
    if shape.stamp in (Stamp.CIRCLE, Stamp.SQUARE):
        width = height = (width + height) / 2
    stroke = shape.stroke if shape.stroke < 0.9 * shape.inradius else 0.0
    return Shape(shape.stamp, round(width, 4), round(height, 4), round(stroke, 4))


def _usual_colour(samples: Sequence[Sample], stamp: Stamp) -> Absorbance:
    colours = np.clip([s.colour for s in samples if s.shape.stamp is stamp], 0, 1)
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
        if not print_.alone or any(blob.trails for blob in reading.blobs):
            advice = "Stamp the shapes apart, wholly on the paper, and without dragging them."
            raise LearnError(LearnFailure.NOT_APART, advice)
