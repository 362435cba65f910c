"""The pictures beside a call: where on the table, which impressions, which piece."""

import numpy as np
from PIL import Image, ImageDraw

from companion.engine.view import PieceEvidence, PlacedPiece, SheetEvidence, TableMap
from companion.ui.oled.figures import placed

Evidence = TableMap | SheetEvidence | PieceEvidence

_MAP_WIDTH_PX = 44
_SMALL_MAP_WIDTH_PX = 30
_DRAWING_WIDTH_PX = 52
_GAP_PX = 3
_SPOT_RADIUS_PX = 3
_PIECE_RADIUS_PX = 7  # three times its true size on the map, so that its shape can be made out
_CONSOLE_PX = (13, 4)
# Three pixels by five, a row to each octal digit. The screen's font is too large for a stamp.
_DIGITS = (0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717)


def draw_evidence(figure: Evidence, most_width: int, height: int) -> Image.Image:
    if isinstance(figure, TableMap):
        return _table_map(figure, min(most_width, _MAP_WIDTH_PX), height)
    if isinstance(figure, PieceEvidence):
        return _piece_map(figure, min(most_width, _MAP_WIDTH_PX), height)
    drawing = _drawing(figure, min(most_width, _DRAWING_WIDTH_PX), height)
    if drawing.width + _GAP_PX + _SMALL_MAP_WIDTH_PX > most_width:
        return drawing
    where = _table_map(figure.map, _SMALL_MAP_WIDTH_PX, height)
    both = Image.new("1", (drawing.width + _GAP_PX + where.width, height))
    both.paste(drawing, (0, (height - drawing.height) // 2))
    both.paste(where, (drawing.width + _GAP_PX, (height - where.height) // 2))
    return both


def _empty_map(view_height: float, most_width: int, most_height: int) -> tuple[Image.Image, float]:
    """The view's edge with the console below it, and the map's pixels to a width of the view."""
    console_width, console_height = _CONSOLE_PX
    scale = min(most_width - 1, (most_height - 1 - console_height) / view_height)
    right, bottom = int(scale), int(scale * view_height)
    image = Image.new("1", (right + 1, bottom + 1 + console_height))
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, right, bottom), outline=255)
    left = (right - console_width) // 2 + 1
    pen.rectangle((left, bottom, left + console_width - 1, image.height - 1), fill=255)
    pen.point([(left + x, bottom + 2) for x in range(3, console_width - 2, 2)], fill=0)  # buttons
    return image, scale


def _table_map(figure: TableMap, most_width: int, most_height: int) -> Image.Image:
    image, scale = _empty_map(figure.height, most_width, most_height)
    pen = ImageDraw.Draw(image)
    for sheet in figure.sheets:
        pen.polygon(placed(sheet, scale), outline=255)
    for sheet in figure.marked:
        pen.polygon(placed(sheet, scale), fill=255)
    if figure.spot and not figure.marked:
        reach = _SPOT_RADIUS_PX
        x, y = _within_map(figure.spot, reach, figure.height, scale)
        pen.ellipse((x - reach, y - reach, x + reach, y + reach), fill=255)
    return image


def _piece_map(figure: PieceEvidence, most_width: int, most_height: int) -> Image.Image:
    image, scale = _empty_map(figure.map.height, most_width, most_height)
    pen = ImageDraw.Draw(image)

    def edges_of(piece: PlacedPiece) -> list[list[tuple[float, float]]]:
        centre = _within_map(piece.spot, _PIECE_RADIUS_PX + 1, figure.map.height, scale)
        zoom = _PIECE_RADIUS_PX / max(1.0, float(np.abs(np.array(piece.edges[0])).max()))
        return [placed(edge, zoom, *centre) for edge in piece.edges if len(edge) > 1]

    for edge in edges_of(figure.home) if figure.home else ():
        pen.polygon(edge, outline=255)
    for place, edge in enumerate(edges_of(figure.now) if figure.now else ()):
        pen.polygon(edge, fill=0 if place else 255)
    return image


def _within_map(
    spot: tuple[float, float], margin_px: int, view_height: float, scale: float
) -> tuple[int, int]:
    x, y = np.clip(
        np.multiply(spot, scale), margin_px, np.multiply((1, view_height), scale) - margin_px
    )
    return int(x), int(y)


def _drawing(figure: SheetEvidence, most_width: int, most_height: int) -> Image.Image:
    """Turned on its side if it can then be drawn larger, since a sheet has no up."""
    outlines = [np.array(outline) for outline in figure.outlines]
    span = np.ptp(np.vstack(outlines), axis=0)
    if span[1] > span[0] and most_width > most_height:
        outlines = [outline[:, ::-1] * (-1, 1) for outline in outlines]
    low, span = np.vstack(outlines).min(axis=0), np.ptp(np.vstack(outlines), axis=0) + 1e-6
    scale = float(min((most_width - 1) / span[0], (most_height - 1) / span[1]))
    image = Image.new("1", (round(span[0] * scale) + 1, round(span[1] * scale) + 1))
    pen = ImageDraw.Draw(image)
    for place, outline in enumerate(outlines):
        if len(outline) > 1:
            points = placed((outline - low).tolist(), scale)
            pen.polygon(points, fill=255 if place in figure.filled else None, outline=255)
    for number, outline in enumerate(outlines if figure.is_numbered else (), 1):
        label = _number(number)
        corner = (outline.mean(axis=0) - low) * scale - np.array(label.size) / 2 + 1
        left, top = np.clip(corner, -1, np.subtract(image.size, label.size) + 1)
        image.paste(label, (int(left), int(top)))
    return image


def _number(number: int) -> Image.Image:
    """With a dark border, which keeps it apart from the lines beneath."""
    digits = [_DIGITS[int(digit)] for digit in str(number)]
    label = Image.new("1", (4 * len(digits) + 1, 7))
    for place, digit in enumerate(digits):
        for bit in range(15):
            if digit >> (14 - bit) & 1:
                label.putpixel((1 + 4 * place + bit % 3, 1 + bit // 3), 255)
    return label
