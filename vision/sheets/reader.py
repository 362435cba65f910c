"""Reads every sheet in one picture."""

import math
from collections.abc import Sequence
from functools import partial

import cv2
import numpy as np

from vision.masks import area_of
from vision.sheets.colour import is_colourless
from vision.sheets.ink.judge import Judgement
from vision.sheets.ink.measuring import Measurement
from vision.sheets.ink.probability import LIKELY, VERY_LIKELY
from vision.sheets.ink.reading import read_ink
from vision.sheets.ink.scan import Scan
from vision.sheets.ink.verdict import to_sheet
from vision.sheets.kit import Kit
from vision.sheets.paper.found import Paper
from vision.sheets.paper.rectangles import size_of
from vision.sheets.results import Sheet, SheetsReading
from vision.sheets.survey import Survey, UnfitPictureError
from vision.side_by_side import side_by_side
from vision.table.problems import Problem
from vision.types import Picture

_SMALLEST_STAMP_PX = 14  # the root of its area. Overlapping impressions are lost below this
_BOLD_COLOUR = 0.2  # between the most and the least that an ink absorbs of blue, green and red
_WELL_EXPLAINED = 0.85  # the share of a sheet's ink that stamps account for


def read_sheets(picture: Picture, kit: Kit | None) -> SheetsReading:
    """With no kit, the stamps are worked out from the picture itself."""
    try:
        inks = read_papers(picture, Survey.of(picture, kit).papers, kit)
    except UnfitPictureError as error:
        return SheetsReading(problem=error.problem)
    sheets = tuple(to_sheet(paper, ink, kit) for paper, ink in inks.items())
    if is_too_far(sheets, kit):
        return SheetsReading(problem=Problem.TOO_FAR)
    return SheetsReading(sheets)


def read_papers(
    picture: Picture,
    papers: Sequence[Paper],
    kit: Kit | None,
    seen_before: Sequence[Measurement] = (),
) -> dict[Paper, Judgement]:
    """Leaves out doubtful paper that turns out to bear no stamps.

    Raises UnfitPictureError for ink in a picture that has no colour.
    """
    scans = side_by_side(partial(Scan.of, picture), papers)
    inked = [scan for scan in scans if scan.inked.any()]
    if inked and not any(map(_has_bold_colour, inked)) and is_colourless(picture):
        raise UnfitPictureError(Problem.NO_COLOUR)
    inks = side_by_side(partial(Judgement.of, kit=kit), read_ink(scans, kit, seen_before))
    pairs = zip(papers, inks, strict=True)
    return {paper: ink for paper, ink in pairs if not paper.doubtful or _bears_stamps(ink)}


def _has_bold_colour(scan: Scan) -> bool:
    """This is much quicker to see than whether the whole picture has any colour."""
    ink = scan.absorbed[::4, ::4][scan.inked[::4, ::4] > 0]
    return 2 * area_of(np.ptp(ink, axis=1) > _BOLD_COLOUR) > len(ink)


def _bears_stamps(ink: Judgement) -> bool:
    """A poor outline takes in some table, so two clear impressions need explain no more."""
    clear = sum(answers.real > VERY_LIKELY for answers in ink.candidates.values())
    is_explained = ink.reading.explained > _WELL_EXPLAINED and ink.sheet.missed < LIKELY
    return clear >= (1 if is_explained else 2)


def is_too_far(sheets: Sequence[Sheet], kit: Kit | None) -> bool:
    """Whether even the largest stamp is too small in the picture to be told from the others."""
    if kit:
        stamp_share = max(shape.size for shape in kit.shapes.values())
        sizes = [stamp_share * size_of(np.array(each.corners, np.float32)) for each in sheets]
    else:
        outlines = [np.array(i.outline, np.float32) for each in sheets for i in each.impressions]
        sizes = [math.sqrt(cv2.contourArea(outline)) for outline in outlines]
    return max(sizes, default=math.inf) < _SMALLEST_STAMP_PX
