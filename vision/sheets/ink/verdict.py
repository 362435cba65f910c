"""Turns the reading of one sheet's ink into what Umpi says about the sheet."""

import cv2

from vision.sheets.ink.blobs import MOST_IMPRESSIONS, Blob, Print
from vision.sheets.ink.pen import has_pen_mark
from vision.sheets.ink.reading import InkReading
from vision.sheets.ink.scan import Scan
from vision.sheets.kit import Kit
from vision.sheets.masks import grown, transform
from vision.sheets.paper.found import Paper
from vision.sheets.results import Impression, Sheet, SheetFoul
from vision.types import Array, Outline

_WHOLLY_IN_VIEW = 0.9  # share of a scan. Its untrusted rim takes 0.05
_FINGER_FIT = 0.92  # the most of a fingertip that stamps explain
_SNUG_FIT = 0.975  # share of the ink explained


def to_sheet(paper: Paper, ink: InkReading, kit: Kit | None) -> Sheet:
    scan, corners = ink.scan, paper.corners
    # The outline gives the stamps their size. If it is wrong, one impression passes for two.
    weak_outline = not paper.fits_pad
    snug = ink.explained > _SNUG_FIT and not any(blob.trails for blob in ink.blobs)
    misfit = kit is not None and weak_outline and not snug
    trusted = [b for b in ink.blobs if not misfit and not _may_be_a_finger(scan, b)]
    prints = ink.prints[:MOST_IMPRESSIONS]
    pressed = [print_ for blob in trusted for print_ in blob.prints if not print_.may_be_a_trail]
    certain = sum(print_.certain for print_ in pressed)
    least_count = min(len(prints), sum(bool(b.prints) for b in ink.blobs) if misfit else certain)

    too_many = len(prints) == MOST_IMPRESSIONS or not ink.finished
    may_be_more = not paper.whole or any(blob.may_hide_more for blob in ink.blobs)
    # What lies on a sheet has edges and casts shadows, which look like drawn lines.
    in_view = len(trusted) == len(ink.blobs) and scan.on_paper.mean() > _WHOLLY_IN_VIEW
    fouls = {
        SheetFoul.WRONG_INK: any(print_.wrong_ink for print_ in pressed),
        SheetFoul.SMEAR: any(blob.trails for blob in trusted),
        SheetFoul.FOREIGN_MARK: in_view and has_pen_mark(scan, ink.blobs, kit),
    }
    return Sheet(
        corners=_outline(corners),
        impressions=tuple(_impression(scan, print_) for print_ in prints),
        least_count=least_count,
        sure=least_count == len(prints) and not (too_many or may_be_more),
        inked_area=float(scan.inked.mean()) * cv2.contourArea(corners),
        fouls=tuple(foul for foul, seen in fouls.items() if seen),
        too_many=too_many,
        whole=paper.whole,
        maybe_dragged=sum(p.certain and p.may_be_a_trail for b in trusted for p in b.prints),
    )


def _may_be_a_finger(scan: Scan, blob: Blob) -> bool:
    """Colour that the stamps explain badly, coming in from the paper's edge."""
    at_the_edge = (grown(blob.mask, 2) > scan.on_paper).sum() > 20
    return bool(at_the_edge and blob.explained < _FINGER_FIT)


def _impression(scan: Scan, print_: Print) -> Impression:
    x, y = transform(scan.to_picture, print_.centre[None])[0].tolist()
    outline = _outline(transform(scan.to_picture, print_.outline))
    return Impression(print_.shape.stamp, print_.ink, x, y, outline)


def _outline(points: Array) -> Outline:
    return tuple((x, y) for x, y in points.tolist())
