"""Measures the signs, on a whole sheet, of a missed impression, a drag and a pen.

The planes here are at half the scan's size, as the segmentation is.
"""

import math

import cv2
import numpy as np

from vision.images import halved
from vision.masks import blobs, grown
from vision.sheets.ink.blobs import TriedSlide
from vision.sheets.ink.evidence import NO_SLIDE_RIVAL
from vision.sheets.ink.printing import printed_area
from vision.sheets.ink.probability import MissedEvidence, PenEvidence, SmearEvidence
from vision.sheets.ink.reading import InkReading
from vision.sheets.kit import COLOURED_PRINT, PLAIN_PRINT, Kit
from vision.types import Mask

_USUAL_STAMP = 0.015  # the inked area of a small stamp, as a share of the sheet's
_REAL_EDGE = 0.8  # see `edge_support`
_RULED_PX = 1.35  # the standard deviation across a straight line, once it is grown
_NO_SLIDE = TriedSlide(math.sinh(NO_SLIDE_RIVAL), (), None, 0, 0)
_SIGN = 0.4  # the probability from which a pixel of the segmentation is looked at


def missed_evidence(ink: InkReading, kit: Kit | None) -> MissedEvidence:
    scan, candidates = ink.scan, ink.candidates
    smallest = min(shape.inked_area for shape in kit.shapes.values()) if kit else _USUAL_STAMP
    smallest_px = smallest * scan.size**2
    open_paper = scan.on_paper[::2, ::2] > grown(_faces(ink), 1, square=True)
    if kit:
        open_paper &= printed_area(scan, kit, COLOURED_PRINT)[::2, ::2] == 0
    pressed = scan.classes.pressed[open_paper]
    close_wins = [
        1 / (1 + slide.advantage)
        for blob in ink.blobs
        for slide in blob.slides
        if slide.advantage > 0 and slide.rivals
    ]
    misfits = [
        (1 - blob.explained) * min(1.0, cv2.countNonZero(blob.mask) / smallest_px)
        for blob in ink.blobs
    ]
    return MissedEvidence(
        uncovered=_root(4 * float(pressed[pressed > 0.1].sum()) / smallest_px),
        left_over=_root(max((blob.left_over_px for blob in ink.blobs), default=0) / smallest_px),
        misfit=math.log(0.01 + max(misfits, default=0.0)),
        slide_doubt=max(close_wins, default=0.0),
        piled=max((1 - each.evidence.clear_of_kin**2 for each in candidates), default=0.0),
        faintness=-math.log(scan.boldest) if ink.blobs else 0.0,
        covered=_root(scan.covered),
        impressions=math.log(1 + len(candidates)),
        sizes_are_known=kit is not None,
    )


def smear_evidence(ink: InkReading) -> SmearEvidence:
    scan, tenth_px = ink.scan, ink.scan.size / 10
    slides = [slide for blob in ink.blobs for slide in blob.slides]
    plainest = max(slides, key=_plainness, default=_NO_SLIDE)
    # The network sees trails inside mottled impressions too, so only those outside them count.
    outside = 1 - _faces(ink, _REAL_EDGE)
    trail = (scan.classes.trail > _SIGN) & (scan.on_paper[::2, ::2] & outside > 0)
    area_px, reach_px, certainty = 0.0, 0.0, 0.0
    if not outside.all() and (parts := blobs(trail, least_area=4)):
        largest = parts[0]
        away = cv2.distanceTransform(outside, cv2.DIST_L2, 3)[largest.box][largest.mask]
        area_px, reach_px = 4.0 * largest.area, 2 * float(np.percentile(away, 95))
        certainty = float(scan.classes.trail[largest.box][largest.mask].mean())
    return SmearEvidence(
        length=min(2.5, plainest.length_px / tenth_px),
        seen=plainest.seen,
        advantage=max(NO_SLIDE_RIVAL, math.asinh(plainest.advantage)),
        plainness=math.sqrt(min(2.0, _plainness(plainest) / tenth_px)),
        trail_area=min(3.0, math.sqrt(area_px) / tenth_px),
        trail_reach=min(2.0, reach_px / tenth_px),
        trail_certainty=certainty,
    )


def _plainness(slide: TriedSlide) -> float:
    """Its length in pixels, less for being unseen or for losing its contest."""
    return slide.length_px * (0.1 + slide.seen) * (0.5 + 0.5 * math.tanh((slide.advantage + 1) / 2))


def pen_evidence(ink: InkReading, kit: Kit | None) -> PenEvidence:
    scan = ink.scan
    pen, covered = scan.classes.pen * scan.on_paper[::2, ::2], _root(scan.covered)
    strokes = blobs(grown(pen > _SIGN, 1, square=True))  # grown, so as to join a broken line
    strokes = [stroke for stroke in strokes if not _is_ruled(stroke.mask)]
    if not strokes:
        return PenEvidence(0, 0, 0, 0, 0, 0, covered)
    longest = max(strokes, key=lambda stroke: float(pen[stroke.box][stroke.mask].sum()))
    line = np.zeros(pen.shape, bool)
    line[longest.box] = longest.mask & (pen[longest.box] > _SIGN)
    rows, columns = np.nonzero(line)
    inset = np.min([rows, columns, len(pen) - rows, pen.shape[1] - columns], axis=0)
    tenth_px = scan.size / 20
    printed = printed_area(scan, kit, PLAIN_PRINT + COLOURED_PRINT)[::2, ::2] if kit else 0 * line
    return PenEvidence(
        length=math.log(1 + len(rows) / 1.5 / tenth_px),  # a line is segmented 1.5 pixels wide
        certainty=float(pen[line].mean()),
        darkness=float(np.clip(halved(scan.absorbed)[line].max(axis=1).mean(), 0, 0.5)),
        from_the_edge=min(2.0, float(inset.mean()) / tenth_px),
        on_print=float(printed[line].mean()),
        on_ink=float(grown(scan.inked[::2, ::2].copy(), 1, square=True)[line].mean()),
        covered=covered,
    )


def _is_ruled(stroke: Mask) -> bool:
    """Straighter than a hand can draw, as a fold or a printed line is."""
    across, along = np.sqrt(np.abs(np.linalg.eigvalsh(np.cov(np.nonzero(stroke)))))
    return bool(across < _RULED_PX < along / 4)


def _faces(ink: InkReading, least_edge: float = 0) -> Mask:
    """Everything within the outlines of the candidates with such an edge, as uint8."""
    faces = np.zeros(ink.scan.classes.pressed.shape, np.uint8)
    for each in (each for each in ink.candidates if each.edge >= least_edge):
        cv2.fillConvexPoly(faces, np.rint(each.outline / 2 - 0.25).astype(np.int32), [1])
    return faces


def _root(area: float) -> float:
    return math.sqrt(min(2.0, area))
