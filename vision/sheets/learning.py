"""Learns a kit from a sheet that bears each stamp once."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from vision.sheets.ink.blobs import Candidate
from vision.sheets.ink.inks import INK_OF, Absorbance
from vision.sheets.ink.judge import Judgement
from vision.sheets.ink.measuring import Measurement, typical_shapes
from vision.sheets.ink.probability import LIKELY
from vision.sheets.ink.reading import CRISP_EDGE
from vision.sheets.ink.shapes import Shape
from vision.sheets.kit import Kit, Pad
from vision.sheets.pad import pad_in
from vision.sheets.paper.finder import CLOSE_AREA_PX
from vision.sheets.reader import read_papers
from vision.sheets.results import Stamp
from vision.sheets.survey import Survey, UnfitPictureError
from vision.table.problems import Problem
from vision.types import Picture

_SMALL_SHEET = 0.045  # of the picture's area. A larger one gains nothing by a closer look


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
        inks = read_papers(picture, _close_survey(picture).papers, None)
    except UnfitPictureError as error:
        raise LearnError(LearnFailure.CAMERA, str(error), error.problem) from None
    inks = {paper: ink for paper, ink in inks.items() if ink.impressions}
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
    (judged,) = stamped
    shown, scan = _stamps_shown(judged), judged.reading.scan
    _check_each_stamp_once(shown)
    if judged.sheet.drag > LIKELY or not all(each.is_alone for each in shown):
        advice = "Stamp the shapes apart, wholly on the paper, and without dragging them."
        raise LearnError(LearnFailure.NOT_APART, advice)
    pad = pad_in(scan, [each.outline for each in shown])
    kit = kit_from(pad, [Measurement.of(each, scan.size) for each in shown])
    for impression in shown:
        stamp = impression.shape.stamp
        if (ink := judged.ink_of(impression)) is not INK_OF[stamp]:
            advice = f"The {stamp} looks {ink}. Stamp it in {INK_OF[stamp]}."
            refusal = LearnError(LearnFailure.WRONG_INK, advice)
            refusal.stamp, refusal.kit = stamp, kit
            raise refusal
    return kit


def kit_from(pad: Pad, measurements: Sequence[Measurement]) -> Kit:
    """The measurements must include each stamp."""
    shapes = {stamp: _tidy(shape) for stamp, shape in typical_shapes(measurements).items()}
    return Kit(pad, shapes, {INK_OF[stamp]: _usual_colour(measurements, stamp) for stamp in Stamp})


def pad_of(sheet: Judgement) -> Pad:
    return pad_in(sheet.reading.scan, [each.outline for each in sheet.impressions])


def _close_survey(picture: Picture) -> Survey:
    """One outline gives a kit its scale, and no other sheet is there to correct it. Where that
    sheet is small, a first look may take its printed frame for its edge."""
    survey = Survey.of(picture, None)
    if any(survey.mask_of([each]).mean() > _SMALL_SHEET for each in survey.papers):
        return survey
    return survey.with_papers(None, CLOSE_AREA_PX)


def _tidy(shape: Shape) -> Shape:
    width, height = shape.width, shape.height
    if shape.stamp in (Stamp.CIRCLE, Stamp.SQUARE):
        width = height = (width + height) / 2
    stroke = shape.stroke if shape.stroke < 0.9 * shape.inradius else 0.0
    return Shape(shape.stamp, round(width, 4), round(height, 4), round(stroke, 4))


def _usual_colour(measurements: Sequence[Measurement], stamp: Stamp) -> Absorbance:
    colours = np.clip([s.colour for s in measurements if s.shape.stamp is stamp], 0, 1)
    blue, green, red = (round(share, 3) for share in np.median(colours, axis=0).tolist())
    return blue, green, red


def _stamps_shown(judged: Judgement) -> list[Candidate]:
    """A poor likeness of a stamp that is also there crisply is the pad's print, or a smudge."""
    crisp = [each for each in judged.impressions if each.edge > CRISP_EDGE]
    seen_crisply = {each.shape.stamp for each in crisp}
    return crisp + [each for each in judged.impressions if each.shape.stamp not in seen_crisply]


def _check_each_stamp_once(shown: Sequence[Candidate]) -> None:
    counts = Counter(impression.shape.stamp for impression in shown)
    if missing := [stamp for stamp in Stamp if not counts[stamp]]:
        advice = f"No {' or '.join(missing)} is seen. Stamp each shape once, firmly and well apart."
        raise LearnError(LearnFailure.MISSING_STAMP, advice)
    if repeated := [stamp for stamp in Stamp if counts[stamp] > 1]:
        advice = f"There is more than one {repeated[0]}. On a new sheet, stamp each shape once."
        raise LearnError(LearnFailure.EXTRA_STAMP, advice)
