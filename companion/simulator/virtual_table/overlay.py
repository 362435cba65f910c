"""What the real vision saw, put back on the table in millimetres for the page to draw."""

import cv2
import numpy as np

from companion.app.loop import Shown
from companion.games.ink_it.referee import InkItReferee
from companion.simulator.scenes.camera import CameraModel
from companion.simulator.virtual_table.camera import TableCamera
from companion.web.state import Json
from vision.pieces.results import Layout
from vision.sheets.results import SheetsReading
from vision.types import Outline

_OUTLINE_ERROR_PX = 0.7


def overlay(shown: Shown, table_camera: TableCamera) -> Json | None:
    """None while the last reading is of a table that has changed since."""
    reading = shown.evidence
    scene = table_camera.scene_if_current(reading.picture) if reading else None
    if reading is None or scene is None:
        return None
    camera, result = scene.camera, reading.result
    called = shown.call.subject if shown.call else None
    sheets = result.sheets if isinstance(result, SheetsReading) else ()
    pieces = result.pieces if isinstance(result, Layout) else ()
    referee, counted = shown.history.referee, []
    if isinstance(referee, InkItReferee):
        counted = [referee.in_view.index(sheet) for sheet in referee.in_play]
    return {
        "sheets": [
            {
                "corners": _in_mm(sheet.corners, camera),
                "count": sheet.count,
                "is_counted": place in counted,
                "is_called": place == called,
                "impressions": [_in_mm(each.outline, camera) for each in sheet.impressions],
            }
            for place, sheet in enumerate(sheets)
        ],
        "pieces": [
            {
                "rings": [_in_mm(ring, camera) for ring in (piece.outline, *piece.holes)],
                "centre": camera.to_mm([(piece.x, piece.y)])[0].tolist(),
                "is_called": piece.id == called,
            }
            for piece in pieces
        ],
    }


def _in_mm(outline: Outline, camera: CameraModel) -> list[list[float]]:
    points = cv2.approxPolyDP(np.array(outline, np.float32), _OUTLINE_ERROR_PX, closed=True)
    in_mm: list[list[float]] = camera.to_mm(points.reshape(-1, 2)).round(1).tolist()
    return in_mm
