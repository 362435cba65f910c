"""Thin dark lines: what is printed on the pad, and what somebody drew with a pen or pencil."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.sheets.ink.blobs import Blob
from vision.sheets.ink.inks import tint
from vision.sheets.ink.scan import Scan
from vision.sheets.kit import BARE, COLOURED_PRINT, PLAIN_PRINT, PRINT_CELLS, Kit
from vision.sheets.masks import grown, ruled_lines
from vision.sheets.results import Ink
from vision.types import Array

_FAINTEST_LINE = 0.05  # absorbance, above the noise
_SHORTEST_PIECE_PX, _SHORTEST_DRAWING_PX = 11, 24  # a scan is about 256 across
_FAINTEST_PEN = 0.12  # absorbance. A crease stays under 0.1
_SHADOW_STEP = 0.25  # log brightness, within a few pixels
_RIM_PX = 10
_UNKNOWN_MARGIN = 0.13  # of an untaught pad, where anything may be printed


def thin_lines(scan: Scan) -> Array:
    return _plain(_ridges(scan)) & scan.on_paper


def _ridges(scan: Scan) -> Array:
    """How much thin lines darken red and green light, which yellow ink underneath hardly does."""
    darkness = cv2.transform(scan.absorbed, np.array([[0, 0.4, 0.6]], np.float32))
    smooth = cv2.GaussianBlur(darkness, (3, 3), 0.7)
    return cv2.morphologyEx(smooth, cv2.MORPH_TOPHAT, np.ones((9, 9), np.uint8))


def _plain(ridges: Array) -> Array:
    noise = float(np.median(ridges[::3, ::3]))
    return (ridges > _FAINTEST_LINE + 2 * noise).view(np.uint8)


def without_dots(mask: Array) -> Array:
    """Letters stay, since they run together into words."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(grown(mask, 1))
    long = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1) > _SHORTEST_PIECE_PX
    kept: Array = long[labels].view(np.uint8) & mask
    return kept


def printed_area(scan: Scan, kit: Kit, kinds: str) -> Array:
    """Where the pad may bear those kinds of print, whichever way up the sheet lies."""
    cells = np.array([[cell in kinds for cell in row] for row in kit.pad.printed], np.uint8)
    height, width = scan.inked.shape
    cells |= cells[::-1, ::-1].copy()
    if kit.pad.aspect < 1.08:
        cells |= np.rot90(cells).copy()
    elif height > width:
        cells = np.ascontiguousarray(np.rot90(cells))
    return cv2.resize(cells, (width, height), interpolation=cv2.INTER_NEAREST)


def print_cells(marked: Array, coloured: Array) -> tuple[str, ...]:
    """Masks of all the pad's print and of its coloured part, in the form that a kit keeps."""

    def cells(mask: Array) -> Array:
        across = mask if mask.shape[1] >= mask.shape[0] else np.rot90(mask).copy()
        spread = grown(across, 2).astype(np.float32)
        return cv2.resize(spread, (PRINT_CELLS,) * 2, interpolation=cv2.INTER_AREA) > 0.1

    kinds = np.select([cells(coloured), cells(marked)], [COLOURED_PRINT, PLAIN_PRINT], BARE)
    return tuple("".join(row) for row in kinds)


def has_pen_mark(scan: Scan, blobs: Sequence[Blob], kit: Kit | None) -> bool:
    ridges = _ridges(scan)
    lines: Array = _plain(ridges) & scan.on_paper & (ridges > 0.4 * grown(ridges, 2))
    excused = _stamped_area(scan, blobs) | grown(ruled_lines(lines, 0.5).view(np.uint8), 3)
    excused |= _shadow_edges(scan)
    if kit:
        excused |= printed_area(scan, kit, PLAIN_PRINT + COLOURED_PRINT)
    rim = _RIM_PX if kit else round(_UNKNOWN_MARGIN * scan.size)
    lines = np.pad((lines > excused)[rim:-rim, rim:-rim].view(np.uint8), rim)
    if cv2.countNonZero(lines) < _SHORTEST_DRAWING_PX:
        return False
    count, labels, stats, _ = cv2.connectedComponentsWithStats(lines)
    spans = np.hypot(stats[:, cv2.CC_STAT_WIDTH], stats[:, cv2.CC_STAT_HEIGHT])
    long = [label for label in range(1, count) if spans[label] > _SHORTEST_PIECE_PX][:30]
    drawn = sum(spans[label] for label in long if _is_stroke(scan, ridges, labels == label, blobs))
    return bool(drawn > _SHORTEST_DRAWING_PX)


def _shadow_edges(scan: Scan) -> Array:
    """The paper's white cannot follow a sharp shadow exactly, which leaves a dark line along it."""
    white = np.log(scan.white[..., 1])
    steps = cv2.morphologyEx(white, cv2.MORPH_GRADIENT, np.ones((7, 7), np.uint8))
    return cv2.resize((steps > _SHADOW_STEP).view(np.uint8), scan.inked.shape[::-1])


def _stamped_area(scan: Scan, blobs: Sequence[Blob]) -> Array:
    area = np.zeros_like(scan.inked)
    for blob in blobs:
        for trail in blob.trails:
            cv2.fillConvexPoly(area, np.rint(trail).astype(np.int32), [1])
            cv2.polylines(area, [np.rint(trail).astype(np.int32)], True, [1], 12)
        for print_ in blob.prints:
            outline = np.rint(print_.outline).astype(np.int32)
            if print_.ink is Ink.YELLOW:
                continue
            if not print_.shape.stroke:
                cv2.fillConvexPoly(area, outline, [1])
            cv2.polylines(area, [outline], True, [1], 6 + round(2 * print_.shape.stroke))
    return area


def _is_stroke(scan: Scan, ridges: Array, piece: Array, blobs: Sequence[Blob]) -> bool:
    mask = piece.view(np.uint8)
    points = cv2.findNonZero(mask).reshape(-1, 2).astype(np.float32)
    breadth, span = sorted(cv2.minAreaRect(points)[1])
    darkness = np.percentile(ridges[piece], 70)
    if span < _SHORTEST_PIECE_PX or darkness < _FAINTEST_PEN:
        return False
    if span > 0.35 * scan.size and breadth < 0.02 * span + 5:
        return False  # a crease, or the edge of another sheet
    if span < 2 * breadth and len(points) > 0.55 * span * breadth:
        return False  # a blot
    around = grown(mask, 4) > grown(mask, 2)
    if darkness < 3 * np.percentile(ridges[around], 60):
        return False  # no plainer than the grain of the fingerprint or the smear around it
    colour = scan.absorbed[piece].mean(axis=0) - np.median(scan.absorbed[around], axis=0)
    if colour[2] < 0.35 * colour[0] and colour[1] < 0.7 * colour[0]:
        return False  # yellow ink
    return not any(_is_rim_of(p.outline, p.colour, points, colour) for b in blobs for p in b.prints)


def _is_rim_of(outline: Array, ink: Array, points: Array, colour: Array) -> bool:
    """A stamp that is rocked prints its block's rim too, just outside the face."""
    gaps = [abs(cv2.pointPolygonTest(outline, point, True)) for point in points[::4].tolist()]
    hue = tint(ink) / np.linalg.norm(tint(ink))
    as_tinted = (hue @ colour) / np.linalg.norm(colour) > 0.4 * (hue @ ink) / np.linalg.norm(ink)
    return bool(as_tinted and np.percentile(gaps, 80) < 12)
