"""Draws a reading on a copy of the picture that it came from."""

import cv2
import numpy as np

from vision.pieces.results import Layout
from vision.sheets.results import SheetsReading
from vision.table.problems import Problem
from vision.types import Outline, Picture, Point

Colour = tuple[int, int, int]
FAIR: Colour = (110, 220, 90)
DOUBT: Colour = (40, 200, 255)
FOUL: Colour = (70, 70, 255)
PLAIN: Colour = (255, 255, 255)
_HALO: Colour = (20, 20, 20)
_FONT = cv2.FONT_HERSHEY_SIMPLEX
_NOMINAL_SIDE_PX = 1400  # lines and labels are sized for this, and scaled to the picture


class Overlay:
    """Light lines and labels on a dark halo, which show on any table."""

    def __init__(self, picture: Picture) -> None:
        self.picture = picture.copy()
        self._unit = max(0.6, max(picture.shape[:2]) / _NOMINAL_SIDE_PX)

    def outline(self, points: Outline, colour: Colour, weight: float = 1.5) -> None:
        polygon = [np.array(points).round().astype(np.int32)]
        width = max(1, round(weight * self._unit))
        cv2.polylines(self.picture, polygon, True, _HALO, width + 2, cv2.LINE_AA)
        cv2.polylines(self.picture, polygon, True, colour, width, cv2.LINE_AA)

    def label(self, text: str, centre: Point, colour: Colour, size: float = 0.6) -> None:
        scale, weight = size * self._unit, max(1, round(2 * size * self._unit))
        (width, height), _ = cv2.getTextSize(text, _FONT, scale, weight)
        pad = round(4 * self._unit)
        rows, columns = self.picture.shape[:2]
        left = round(max(pad, min(centre[0] - width / 2, columns - width - pad)))
        base = round(max(height + pad, min(centre[1] + height / 2, rows - pad)))
        box = (left - pad, base - height - pad), (left + width + pad, base + pad)
        cv2.rectangle(self.picture, *box, _HALO, cv2.FILLED)
        cv2.putText(self.picture, text, (left, base), _FONT, scale, colour, weight, cv2.LINE_AA)

    def problem(self, problem: Problem | None) -> None:
        if problem:
            self.label(problem.advice, (self.picture.shape[1] / 2, 0), DOUBT, 0.9)


def draw_sheets(picture: Picture, reading: SheetsReading, limit: int | None = None) -> Picture:
    canvas = Overlay(picture)
    for sheet in reading.sheets:
        is_over = limit is not None and sheet.least_count > limit
        colour = FOUL if is_over or sheet.fouls else FAIR if sheet.sure else DOUBT
        canvas.outline(sheet.corners, colour, 3)
        for impression in sheet.impressions:
            canvas.outline(impression.outline, PLAIN)
        for number, impression in enumerate(sheet.impressions, 1):
            canvas.label(str(number), (impression.x, impression.y), PLAIN)
        verdict = f"{sheet.count}{'' if sheet.sure else '?'}{f' > {limit}' if is_over else ''}"
        top = min(sheet.corners, key=lambda corner: corner[1])
        canvas.label(" ".join([verdict, *sheet.fouls]), top, colour, 1.1)
    canvas.problem(reading.problem)
    return canvas.picture


def draw_layout(picture: Picture, layout: Layout) -> Picture:
    canvas = Overlay(picture)
    labels = []
    for piece in layout.pieces:
        words = [str(foul.kind) for foul in layout.fouls if foul.piece == piece.id]
        colour = FOUL if words else FAIR if piece.id in layout.moved else PLAIN
        words += ["moved"] if piece.id in layout.moved else []
        words += [f"under {','.join(map(str, piece.under))}"] if piece.under else []
        for edge in (piece.outline, *piece.holes):
            canvas.outline(edge, colour, 2)
        labels.append((" ".join([str(piece.id), *words]), (piece.x, piece.y), colour))
    for label in labels:
        canvas.label(*label)
    canvas.problem(layout.problem)
    return canvas.picture
