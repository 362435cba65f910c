"""Turns the judgement of one sheet's ink into what Umpi says about the sheet."""

import cv2
import numpy as np

from vision.geometry import transform
from vision.masks import blobs, opened
from vision.sheets.fingerprint import Fingerprint
from vision.sheets.ink.blobs import Candidate
from vision.sheets.ink.judge import Judgement
from vision.sheets.ink.probability import FLAGGED, LIKELY, SURE, VERY_LIKELY, count_reached
from vision.sheets.ink.search import MOST_IMPRESSIONS
from vision.sheets.kit import Kit
from vision.sheets.paper.found import Paper
from vision.sheets.results import Impression, Sheet, SheetFoul
from vision.types import Outline, Points

# See `InkReading.scale`. Paper with less is not called: two sheets side by side give 0.71.
_LEAST_SCALE = 0.8
# Shares of the sheet's size, or of its area. A kit gives its own smallest stamp.
_SMALL_STAMP_AREA, _THINNEST_STAMP, _EDGE = 0.015, 0.035, 0.05


def to_sheet(paper: Paper, judged: Judgement, kit: Kit | None) -> Sheet:
    ink, counts, counted = judged.reading, judged.counts, judged.impressions[:MOST_IMPRESSIONS]
    too_many = len(ink.candidates) >= MOST_IMPRESSIONS or not ink.finished
    # Two sheets that overlap may be found as one, which is ragged or too large for its stamps.
    is_one_sheet = ink.scale > _LEAST_SCALE and (paper.fits_pad or not paper.doubtful)
    covered = paper.whole and (paper.is_overlaid or _could_hide_an_impression(judged, kit))
    all_read = paper.whole and not covered and is_one_sheet and not too_many
    exact = float(counts[len(counted)]) if all_read else 0.0
    least = min(count_reached(counts, VERY_LIKELY), len(counted)) if is_one_sheet else 0
    wrong_ink = max(map(judged.wrong_ink, counted), default=0.0)
    chances = {
        SheetFoul.WRONG_INK: wrong_ink / (wrong_ink + judged.doubt * (1 - wrong_ink)),
        SheetFoul.SMEAR: judged.sheet.drag,
        SheetFoul.FOREIGN_MARK: judged.sheet.pen,
    }
    fouls = tuple(foul for foul, chance in chances.items() if chance >= FLAGGED[foul])
    return Sheet(
        corners=_outline(paper.corners),
        impressions=tuple(_impression(judged, each) for each in counted),
        least_count=least,
        likely_count=count_reached(counts, LIKELY),
        sure=least == len(counted) and exact >= SURE,
        fouls=fouls,
        too_many=too_many,
        whole=paper.whole,
        covered=covered,
        count_probability=exact,
        foul_probabilities=tuple(chances.items()),
        fingerprint=_fingerprint(judged, counted) if counted or fouls else None,
    )


def _could_hide_an_impression(judged: Judgement, kit: Kit | None) -> bool:
    """The sheet's edge is left out, since a poor outline takes in some table there."""
    if any(answers.thing > LIKELY for answers in judged.candidates.values()):
        return True
    scan = judged.reading.scan
    edge = round(_EDGE * scan.size)
    hidden = opened(
        1 - scan.on_paper[edge:-edge, edge:-edge], round(_THINNEST_STAMP * scan.size / 2)
    )
    least = min(shape.area for shape in kit.shapes.values()) if kit else _SMALL_STAMP_AREA
    return bool(blobs(hidden, least * scan.size**2))


def _fingerprint(judged: Judgement, counted: list[Candidate]) -> Fingerprint:
    """Of the blobs that hold an impression or, on a sheet with none, of the pen's lines."""
    scan = judged.reading.scan
    masks = [blob.mask for blob in judged.reading.blobs if set(blob.candidates) & set(counted)]
    pen = cv2.resize(scan.classes.pen, scan.inked.shape[::-1]) > LIKELY
    drawing = np.bitwise_or.reduce(masks) if masks else pen.view(np.uint8)
    return Fingerprint.of(scan, drawing, (_impression(judged, c).placed for c in counted))


def _impression(judged: Judgement, candidate: Candidate) -> Impression:
    points = np.vstack([candidate.centre, candidate.outline])
    (x, y), *outline = _outline(transform(judged.reading.scan.to_picture, points))
    return Impression(candidate.shape.stamp, judged.ink_of(candidate), x, y, tuple(outline))


def _outline(points: Points) -> Outline:
    return tuple((x, y) for x, y in points.tolist())
