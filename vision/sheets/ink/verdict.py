"""Turns the reading of one sheet's ink into what Umpi says about the sheet."""

from vision.sheets.fingerprint import Fingerprint
from vision.sheets.ink.blobs import Candidate
from vision.sheets.ink.geometry import transform
from vision.sheets.ink.probability import (
    CALLED,
    FLAGGED,
    LEAST_SCALE,
    LEAST_SCALE_IF_ODD,
    LONGEST_SLIP,
    MOST_COVERED,
    SURE,
    Question,
    count_distribution,
    count_with,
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
    counted = ink.impressions[:MOST_IMPRESSIONS]
    missed = probability(Question.MISSED, missed_evidence(ink, kit))
    counts = count_distribution([*(each.probability for each in ink.candidates), missed])
    too_many = len(counted) == MOST_IMPRESSIONS or not ink.finished
    is_one_sheet = _is_one_sheet(paper, ink)
    covered = paper.whole and ink.scan.covered > MOST_COVERED
    all_seen = paper.whole and not covered and is_one_sheet and not too_many
    exact = float(counts[len(counted)]) if all_seen else 0.0
    least = min(count_with(CALLED, counts), len(counted)) if is_one_sheet else 0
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
        likely_count=count_with(0.5, counts),
        fouls=tuple(foul for foul, p in fouls.items() if p >= FLAGGED[foul]),
        too_many=too_many,
        whole=paper.whole,
        covered=covered,
        fingerprint=Fingerprint.of(ink.scan.absorbed, ink.scan.inked, ink.scan.on_paper)
        if counted
        else None,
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


def _impression(scan: Scan, candidate: Candidate) -> Impression:
    x, y = transform(scan.to_picture, candidate.centre[None])[0].tolist()
    outline = _outline(transform(scan.to_picture, candidate.outline))
    return Impression(candidate.shape.stamp, candidate.ink, x, y, outline)


def _outline(points: Points) -> Outline:
    return tuple((x, y) for x, y in points.tolist())
