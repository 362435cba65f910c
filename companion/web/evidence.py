"""The picture that explains a call: one sheet or one piece, and nothing around it."""

import cv2
import numpy as np

from companion.app.loop import Shown
from companion.games.ink_it import sheets
from companion.games.ink_it.referee import InkItReferee
from companion.games.shape_it import referee as shape_it
from companion.games.shape_it.referee import ShapeItReferee
from companion.ui import cutouts
from vision.overlays import PLAIN, Canvas
from vision.pieces.results import Layout
from vision.sheets.results import Sheet, SheetsReading
from vision.types import Picture

_SIDE_PX = 640
_NUMBER_SIZE = 2.6  # still legible when a phone shows the picture at a third of its size


def has_picture(shown: Shown) -> bool:
    """A picture of a letter would say which one, so that call keeps to its map."""
    call, reading, referee = shown.call, shown.evidence, shown.history.referee
    if call is None or call.kind in (sheets.LETTER, shape_it.LETTER):
        return False
    if isinstance(referee, ShapeItReferee):
        return not (referee.upheld and referee.upheld.kind == shape_it.LETTER)
    # After a restart the call comes from the journal, before any new picture is read.
    if reading is None or reading.facts is None or not isinstance(reading.result, SheetsReading):
        return False
    assert isinstance(referee, InkItReferee)
    # An undo can return to a call that an earlier picture raised.
    is_pictured = [sheet["drawing"] for sheet in reading.facts["sheets"]] == [
        sheet.drawing for sheet in referee.sheets.seen
    ]
    return is_pictured and not referee.sheets.seen[call.subject].looks_like_letter


def draw_evidence(shown: Shown) -> bytes:
    """Only where `has_picture`."""
    call, reading, referee = shown.call, shown.evidence, shown.history.referee
    assert call is not None
    result, picture = (reading.result, reading.picture) if reading else (None, None)
    if isinstance(result, SheetsReading) and picture is not None:
        return cutouts.jpeg(_numbered(picture, result.sheets[call.subject]))
    pieces = result.pieces if isinstance(result, Layout) else ()
    called = [piece for piece in pieces if piece.id == call.subject]
    if called and picture is not None:
        return cutouts.jpeg(cutouts.pieces_alone(picture, called, _SIDE_PX))
    assert isinstance(referee, ShapeItReferee)
    return cutouts.jpeg(cutouts.silhouette(referee.learnt["outlines"][call.subject], _SIDE_PX))


def _numbered(picture: Picture, sheet: Sheet) -> Picture:
    upright, matrix = cutouts.straighten(picture, sheet.corners, _SIDE_PX)
    canvas = Canvas(upright)
    centres = []
    for impression in sheet.impressions:
        points = np.array([[(impression.x, impression.y), *impression.outline]], float)
        centre, *outline = ((x, y) for x, y in cv2.perspectiveTransform(points, matrix)[0])
        canvas.outline(tuple(outline), PLAIN, weight=5)
        centres.append(centre)
    for number, centre in enumerate(centres, 1):
        canvas.label(str(number), centre, PLAIN, _NUMBER_SIZE)
    return canvas.picture
