"""What is printed on the pad: learning it from one sheet, and finding it again on the others."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.images import enlarged
from vision.masks import grown
from vision.sheets.ink.scan import Scan
from vision.sheets.kit import BARE, COLOURED_PRINT, PLAIN_PRINT, PRINT_CELLS, Kit, Pad
from vision.types import Mask, Points

_FAINTEST_LINE = 0.05  # absorbance, above the noise
_SHORTEST_PIECE_PX = 11  # of a scan. Dots are shorter; letters run together into words
_RIM_PX = 6  # the paper's own edge is no print
_WIDEST_MARGIN = 0.2  # where a frame may be printed, as a share of the side
_AROUND_AN_IMPRESSION_PX = 7


def pad_in(scan: Scan, impressions: Sequence[Points]) -> Pad:
    """The pad that a sheet came from, given the outlines of its impressions in the scan."""
    marked: Mask = _thin_lines(scan) | scan.inked
    marked = np.pad(marked[_RIM_PX:-_RIM_PX, _RIM_PX:-_RIM_PX], _RIM_PX)
    margin = _frame_margin_px(marked) / scan.size
    for outline in impressions:
        corners = np.rint(outline).astype(np.int32)
        cv2.fillConvexPoly(marked, corners, [0])
        cv2.polylines(marked, [corners], True, [0], 2 * _AROUND_AN_IMPRESSION_PX)
    marked = _without_dots(marked)
    kinds = np.select(
        [_cells(marked & scan.inked), _cells(marked)], [COLOURED_PRINT, PLAIN_PRINT], BARE
    )
    aspect = max(marked.shape) / min(marked.shape)
    return Pad(round(aspect, 3), round(margin, 4), tuple("".join(row) for row in kinds))


def printed_area(scan: Scan, kit: Kit, kinds: str) -> Mask:
    """Where in the scan the pad may bear those kinds of print, whichever way up the sheet lies."""
    cells = np.array([[cell in kinds for cell in row] for row in kit.pad.printed], np.uint8)
    height, width = scan.inked.shape
    cells |= cells[::-1, ::-1].copy()
    if kit.pad.aspect < 1.08:
        cells |= np.rot90(cells).copy()
    elif height > width:
        cells = np.ascontiguousarray(np.rot90(cells))
    return cv2.resize(cells, (width, height), interpolation=cv2.INTER_NEAREST)


def _thin_lines(scan: Scan) -> Mask:
    """Print counts as bare paper, so it is sought in the photo itself: a black top-hat filter."""
    seen = (1 - scan.absorbed[..., 1]) * enlarged(scan.white, scan.absorbed)[..., 1]
    darkness = -np.log(cv2.GaussianBlur(seen, (3, 3), 0.7) + 4)
    ridges = cv2.morphologyEx(darkness, cv2.MORPH_TOPHAT, np.ones((9, 9), np.uint8))
    noise = float(np.median(ridges[::3, ::3]))
    lines: Mask = (ridges > _FAINTEST_LINE + 2 * noise) & scan.on_paper
    return lines


def _frame_margin_px(marked: Mask) -> float:
    """How far from the edge a line runs along at least three of the sides; 0 if none does."""
    insets = [
        np.flatnonzero(shares[: round(_WIDEST_MARGIN * len(shares))] > 0.5)
        for profile in (marked.mean(axis=0), marked.mean(axis=1))
        for shares in (profile, profile[::-1])
    ]
    found = [inset.mean() for inset in insets if inset.size and np.ptp(inset) < 10]
    return float(np.median(found)) if len(found) >= 3 else 0.0


def _without_dots(mask: Mask) -> Mask:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(grown(mask, 1, square=True))
    long = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1) > _SHORTEST_PIECE_PX
    kept: Mask = long[labels].view(np.uint8) & mask
    return kept


def _cells(mask: Mask) -> Mask:
    """On the kit's coarse grid, with the long side across."""
    across = mask if mask.shape[1] >= mask.shape[0] else np.rot90(mask).copy()
    spread = grown(across, 2, square=True).astype(np.float32)
    return cv2.resize(spread, (PRINT_CELLS,) * 2, interpolation=cv2.INTER_AREA) > 0.1
