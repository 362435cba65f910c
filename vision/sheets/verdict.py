"""Turns the reading of one sheet's ink into what Umpi says about the sheet."""

from dataclasses import replace

import cv2

from vision.sheets.blobs import MOST_IMPRESSIONS, Print
from vision.sheets.ink_reading import InkReading
from vision.sheets.masks import transform
from vision.sheets.paper import TRUSTED_SCORE, Paper
from vision.sheets.pen import has_pen_mark
from vision.sheets.results import Impression, Sheet, SheetFoul
from vision.sheets.scan import Scan
from vision.sheets.survey import Survey
from vision.types import Array, Outline

_MERE_GUESS = 0.55  # an outline's score: part of the sheet may lie outside it
_SNUG_FIT = 0.975  # share of the ink explained


def to_sheet(survey: Survey, paper: Paper, ink: InkReading) -> Sheet:
    scan, prints, corners = ink.scan, ink.prints[:MOST_IMPRESSIONS], survey.corners(paper)
    too_many = len(prints) == MOST_IMPRESSIONS or not ink.finished
    least_count = sum(print_.certain for print_ in prints)
    doubtful = paper.score < TRUSTED_SCORE or not survey.is_pad_shaped(paper)
    if doubtful and survey.kit and ink.explained < _SNUG_FIT:
        # The outline gives the stamps their size. If it is wrong, one impression passes for two.
        prints = [replace(print_, wrong_ink=False) for print_ in prints]
        least_count = min(least_count, sum(bool(blob.prints) for blob in ink.blobs))
    may_be_more = (
        too_many or 0 < paper.score < _MERE_GUESS or any(blob.may_hide_more for blob in ink.blobs)
    )
    fouls = {
        SheetFoul.WRONG_INK: any(print_.wrong_ink for print_ in prints),
        SheetFoul.SMEAR: any(blob.trails for blob in ink.blobs),
        SheetFoul.FOREIGN_MARK: has_pen_mark(scan, ink.blobs, survey.kit),
    }
    return Sheet(
        corners=_outline(corners),
        impressions=tuple(_impression(scan, print_) for print_ in prints),
        least_count=least_count,
        sure=least_count == len(prints) and not may_be_more,
        inked_area=float(scan.inked.mean()) * cv2.contourArea(corners),
        fouls=tuple(foul for foul, seen in fouls.items() if seen),
        too_many=too_many,
    )


def _impression(scan: Scan, print_: Print) -> Impression:
    x, y = transform(scan.to_picture, print_.centre[None])[0].tolist()
    outline = _outline(transform(scan.to_picture, print_.outline))
    return Impression(print_.shape.stamp, print_.ink, x, y, outline)


def _outline(points: Array) -> Outline:
    return tuple((x, y) for x, y in points.tolist())
