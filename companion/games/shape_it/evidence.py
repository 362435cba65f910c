"""Shape it's pictures for the page: the piece that a call is about, and each round's figure."""

from collections.abc import Callable
from functools import partial

import cv2

from companion.engine.frame import Frame
from companion.engine.observer import Reading
from companion.engine.referee import Call
from companion.games.shape_it.observations import ShapeItSeen
from companion.games.shape_it.referee import LETTER, ShapeItReferee
from companion.ui import cutouts
from vision.pieces.results import Layout
from vision.types import Picture

_EVIDENCE_SIDE_PX = 640
_RECAP_SIDE_PX = 560


def call_picture(
    referee: ShapeItReferee, call: Call, reading: Reading[ShapeItSeen] | None
) -> Callable[[], Picture] | None:
    if LETTER in (call.kind, referee.upheld and referee.upheld.kind):
        return None  # a picture would say which letter it is
    if reading and (frame := reading.frame) and isinstance(layout := reading.result, Layout):
        called = [
            (piece.outline, *piece.holes) for piece in layout.pieces if piece.id == call.subject
        ]
        if called:
            side_px = _EVIDENCE_SIDE_PX
            return lambda: cutouts.pieces_alone(_without_hands(frame, layout), called, side_px)
    return partial(cutouts.silhouette, referee.outlines[call.subject], _EVIDENCE_SIDE_PX)


def recap_picture(_: ShapeItReferee, reading: Reading[ShapeItSeen]) -> Picture | None:
    layout, frame = reading.result, reading.frame
    if not isinstance(layout, Layout) or not layout.pieces or frame is None:
        return None
    pieces = [(piece.outline, *piece.holes) for piece in layout.pieces]
    return cutouts.pieces_alone(_without_hands(frame, layout), pieces, _RECAP_SIDE_PX)


def _without_hands(frame: Frame, layout: Layout) -> Picture:
    if layout.recalled is None:
        return frame.unpack()
    return cv2.resize(layout.recalled, (frame.width, frame.height), interpolation=cv2.INTER_CUBIC)
