"""Shape it's pictures for the page: the piece that a call is about, and each round's figure."""

from collections.abc import Callable
from functools import partial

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
    if reading and (frame := reading.frame) and isinstance(reading.result, Layout):
        called = [piece for piece in reading.result.pieces if piece.id == call.subject]
        if called:
            return lambda: cutouts.pieces_alone(frame.unpack(), called, _EVIDENCE_SIDE_PX)
    return partial(cutouts.silhouette, referee.outlines[call.subject], _EVIDENCE_SIDE_PX)


def recap_picture(_: ShapeItReferee, reading: Reading[ShapeItSeen]) -> Picture | None:
    pieces = reading.result.pieces if isinstance(reading.result, Layout) else ()
    if not pieces or reading.frame is None:
        return None
    return cutouts.pieces_alone(reading.frame.unpack(), pieces, _RECAP_SIDE_PX)
