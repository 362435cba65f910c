"""Ink It's pictures for the page: the sheet that a call is about, and each turn's drawings."""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from companion.engine.frame import Frame
from companion.engine.observer import Reading
from companion.engine.referee import Call
from companion.games.ink_it.observations import SheetsSeen, Showing
from companion.games.ink_it.referee import InkItReferee
from companion.ui import cutouts
from vision.overlays import PLAIN, Overlay
from vision.sheets.results import Sheet, SheetsReading
from vision.types import Picture

_EVIDENCE_SIDE_PX = 640
_NUMBER_SIZE = 2.6  # still legible when a phone shows the picture at a third of its size
_RECAP_SIDE_PX = 300
_MOST_RECAP_SHEETS = 10


def call_picture(
    referee: InkItReferee, call: Call, reading: Reading[SheetsSeen] | None
) -> Callable[[], Picture] | None:
    # After a restart or an undo, the call may come from a picture that is no longer at hand.
    if reading is None or reading.observation is None or reading.frame is None:
        return None
    sheet, numbers = referee.in_view[call.subject], [s.number for s in reading.observation.sheets]
    if sheet.number not in numbers or not isinstance(reading.result, SheetsReading):
        return None
    if sheet.letter:  # a picture would tell the captain which letter it is
        return None
    return partial(_numbered, reading.frame, reading.result.sheets[numbers.index(sheet.number)])


def recap_picture(referee: InkItReferee, reading: Reading[SheetsSeen]) -> Picture | None:
    result, picture, seen = reading.result, reading.picture, reading.observation
    if not isinstance(result, SheetsReading) or picture is None or seen is None:
        return None
    # What lies on a sheet may be its word card.
    in_play = [sheet.number for sheet in referee.in_play if sheet.showing is not Showing.COVERED]
    sheets = sorted(
        in_pixels.corners
        for in_pixels, sheet in zip(result.sheets, seen.sheets, strict=True)
        if sheet.number in in_play
    )[:_MOST_RECAP_SHEETS]
    return cutouts.sheets_in_a_row(picture, sheets, _RECAP_SIDE_PX) if sheets else None


def _numbered(frame: Frame, sheet: Sheet) -> Picture:
    upright, matrix = cutouts.straighten(frame.unpack(), sheet.corners, _EVIDENCE_SIDE_PX)
    canvas = Overlay(upright)
    centres = []
    for impression in sheet.impressions:
        points = np.array([[(impression.x, impression.y), *impression.outline]], float)
        centre, *outline = ((x, y) for x, y in cv2.perspectiveTransform(points, matrix)[0])
        canvas.outline(tuple(outline), PLAIN, weight=5)
        centres.append(centre)
    for number, centre in enumerate(centres, 1):
        canvas.label(str(number), centre, PLAIN, _NUMBER_SIZE)
    return canvas.picture
