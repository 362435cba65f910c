"""Reads every sheet in one picture."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.sheets.colour import SAME_PAPER, chroma, length, log_colour
from vision.sheets.distance import is_too_far
from vision.sheets.ink.measuring import Sample
from vision.sheets.ink.reading import InkReading, read_taught, read_untaught
from vision.sheets.ink.scan import Scan
from vision.sheets.ink.verdict import to_sheet
from vision.sheets.kit import Kit
from vision.sheets.masks import grown, opened
from vision.sheets.old_paper import GUESS_SCORE, LARGE_SHEET_PX, TRUSTED_SCORE, Paper
from vision.sheets.results import SheetsReading
from vision.sheets.strays import around_stray_ink
from vision.sheets.survey import Survey, UnfitPictureError
from vision.table.problems import Problem
from vision.types import Picture

_LARGEST_BLOCK_PX, _LARGEST_CARD_PX = 72, 95  # of the thumbnail, under the lowest likely camera
_FAIRLY_EXPLAINED, _WELL_EXPLAINED = 0.8, 0.85  # shares of the ink. Real sheets have over 0.9
_PATTERNED = 0.16  # the share of a paper that is coloured
_LEAST_TEXT = 0.004  # of a card's middle
_BOLDEST_TEXT_PX = 8  # half the breadth of a stroke, in a scan
_COLOURED = 0.13  # chroma of an absorbance. Navy ink has 0.15, black print under 0.08


def read_sheets(picture: Picture, kit: Kit | None) -> SheetsReading:
    """With no kit, the stamps are worked out from the picture itself."""
    try:
        survey = Survey.of(picture, kit)
    except UnfitPictureError as error:
        return SheetsReading(problem=error.problem)
    inks = read_papers(survey, survey.papers)
    if not kit and (strays := around_stray_ink(survey.edges, list(inks))):
        survey = replace(survey, papers=(*inks, *strays))
        inks |= read_papers(survey, strays)
    sheets = tuple(to_sheet(survey.found(paper), ink, kit) for paper, ink in inks.items())
    if is_too_far(picture, sheets, kit):
        return SheetsReading(problem=Problem.TOO_FAR)
    return SheetsReading(sheets)


def read_papers(
    survey: Survey, papers: Sequence[Paper], seen_before: Sequence[Sample] = ()
) -> dict[Paper, InkReading]:
    """The ink on each of the papers that turns out to be a sheet."""
    scans = {paper: survey.scan(paper) for paper in papers}
    scans = {
        paper: scan
        for paper, scan in scans.items()
        if not _is_card(survey, paper, scan) and not _is_cloth(survey, paper, scan)
    }
    if survey.kit:
        inks = [read_taught(scan, survey.kit) for scan in scans.values()]
    else:
        inks = read_untaught(list(scans.values()), seen_before)
    return {p: ink for p, ink in zip(scans, inks, strict=True) if _is_sheet(survey, p, ink)}


def _is_card(survey: Survey, paper: Paper, scan: Scan) -> bool:
    """Unlike the sheets in size or shape, with black print where they have coloured ink."""
    if paper.size > LARGE_SHEET_PX or (survey.is_usual(paper) and paper.size > _LARGEST_CARD_PX):
        return False
    height, width = scan.inked.shape
    middle = cv2.blur(scan.absorbed[height // 8 : -height // 8, width // 8 : -width // 8], (3, 3))
    coloured = length(chroma(middle)) > _COLOURED
    dark = middle[..., 1] > 0.3
    broad = grown(opened(dark.view(np.uint8), _BOLDEST_TEXT_PX), _BOLDEST_TEXT_PX) > 0
    text = dark & ~coloured & ~broad  # red ink upon blue is black too
    return bool(text.mean() > _LEAST_TEXT and text.sum() > 2 * coloured.sum())


def _is_cloth(survey: Survey, paper: Paper, scan: Scan) -> bool:
    """A faint outline full of colour, on a table where the pad's sheets stand out plainly."""
    if not survey.kit or paper.score > GUESS_SCORE or scan.inked.mean() < _PATTERNED:
        return False
    return any(other.is_flawless for other in survey.papers)


def _is_sheet(survey: Survey, paper: Paper, ink: InkReading) -> bool:
    """The less a paper's outline looks like a sheet's, the more its ink has to."""
    usual = survey.is_usual(paper)
    if usual and paper.score > TRUSTED_SCORE:
        return True
    clear = [p for p in ink.prints if p.certain and not (survey.kit and p.wrong_ink)]
    if usual:
        return bool(clear) and ink.explained > _FAIRLY_EXPLAINED
    convincing = len(clear) > 0.6 * len(ink.prints) and any(print_.whole for print_ in clear)
    return (
        convincing
        and ink.explained > _WELL_EXPLAINED
        and not _is_wooden_block(survey, paper, ink.scan)
    )


def _is_wooden_block(survey: Survey, paper: Paper, scan: Scan) -> bool:
    """A stamp's own handle shows its shape too, but on wood."""
    colours = survey.edges.colour[::4, ::4].reshape(-1, 3)
    brightest = colours[colours[:, 0] >= np.percentile(colours[:, 0], 99.7)].mean(axis=0)
    own = log_colour(np.median(scan.white, axis=(0, 1), keepdims=True).astype(np.uint8))
    browner = length(chroma(own) - chroma(brightest)) > SAME_PAPER or length(chroma(own)) > 0.4
    return bool(browner) and paper.size < _LARGEST_BLOCK_PX
