"""Turns the reading of one sheet's ink into what Umpi says about the sheet."""

import cv2
import numpy as np

from vision.sheets.ink.blobs import Candidate
from vision.sheets.ink.evidence import NO_SLIDE_RIVAL
from vision.sheets.ink.geometry import transform
from vision.sheets.ink.probability import (
    FLAGGED,
    LEAST_SCALE,
    LEAST_SCALE_IF_ODD,
    LONGEST_SLIP,
    MOST_COVERED,
    SURE,
    Question,
    count_distribution,
    least_count,
    probability,
)
from vision.sheets.ink.reading import InkReading
from vision.sheets.ink.scan import Scan
from vision.sheets.ink.search import MOST_IMPRESSIONS
from vision.sheets.ink.sheet_evidence import missed_evidence, pen_evidence, smear_evidence
from vision.sheets.kit import Kit
from vision.sheets.paper.found import Paper
from vision.sheets.results import Impression, Sheet, SheetFoul
from vision.types import Outline, Points


def to_sheet(paper: Paper, ink: InkReading, kit: Kit | None) -> Sheet:
    candidates, counted = ink.candidates, ink.impressions[:MOST_IMPRESSIONS]
    probabilities = [each.probability for each in candidates]
    missed = probability(Question.MISSED, missed_evidence(ink, kit))
    too_many = len(counted) == MOST_IMPRESSIONS or not ink.finished
    is_one_sheet = _is_one_sheet(paper, ink)
    all_seen = paper.whole and ink.scan.covered < MOST_COVERED and is_one_sheet and not too_many
    exact = float(count_distribution([*probabilities, missed])[len(counted)]) if all_seen else 0.0
    most_called = len(counted) if is_one_sheet else 0
    least = min(least_count(probabilities), most_called)
    least_if_undragged = min(least_count(list(map(_if_undragged, candidates))), most_called)
    fouls = {
        SheetFoul.WRONG_INK: max((each.wrong_ink_probability for each in counted), default=0.0),
        SheetFoul.SMEAR: _smear_probability(ink),
        SheetFoul.FOREIGN_MARK: probability(Question.PEN, pen_evidence(ink, kit)),
    }
    return Sheet(
        corners=_outline(paper.corners),
        impressions=tuple(_impression(ink.scan, each) for each in counted),
        least_count=least,
        sure=least == len(counted) and exact >= SURE,
        inked_area=float(ink.scan.inked.mean()) * cv2.contourArea(paper.corners.astype(np.float32)),
        fouls=tuple(foul for foul, p in fouls.items() if p >= FLAGGED[foul]),
        too_many=too_many,
        whole=paper.whole,
        maybe_dragged=max(0, least_if_undragged - least),
        count_probability=exact,
        foul_probabilities=tuple(fouls.items()),
    )


def _smear_probability(ink: InkReading) -> float:
    """A slide that the fit has measured, and that is short, is a slip and no foul."""
    evidence = smear_evidence(ink)
    is_slip = evidence.advantage > 0 and evidence.length < LONGEST_SLIP
    return 0.0 if is_slip else probability(Question.SMEAR, evidence)


def _is_one_sheet(paper: Paper, ink: InkReading) -> bool:
    """Two that overlap may be found as one, which is ragged or too large for its stamps."""
    if paper.doubtful and not paper.fits_pad:
        return False
    is_odd = paper.doubtful or not paper.fits_pad
    return ink.scale > (LEAST_SCALE_IF_ODD if is_odd else LEAST_SCALE)


def _if_undragged(candidate: Candidate) -> float:
    """Its probability once the players have said that no stamp was dragged."""
    evidence = candidate.evidence
    if evidence.slide_advantage == NO_SLIDE_RIVAL:
        return candidate.probability
    undragged = evidence._replace(slide_advantage=NO_SLIDE_RIVAL, on_trail=0, kin_on_trail=0)
    return min(probability(Question.REAL, undragged), candidate.most_probability)


def _impression(scan: Scan, candidate: Candidate) -> Impression:
    x, y = transform(scan.to_picture, candidate.centre[None])[0].tolist()
    outline = _outline(transform(scan.to_picture, candidate.outline))
    return Impression(candidate.shape.stamp, candidate.ink, x, y, outline)


def _outline(points: Points) -> Outline:
    return tuple((x, y) for x, y in points.tolist())
