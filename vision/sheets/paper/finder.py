"""Finds every sheet in a picture, and whether a hand hides one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.masks import Box, area_of, blobs, closed, filled, grown, opened, shrunk
from vision.sheets.paper.edgeless import edgeless_paper
from vision.sheets.paper.found import Paper
from vision.sheets.paper.network import PaperMaps, map_paper
from vision.sheets.paper.plane import TablePlane
from vision.sheets.paper.rectangles import aspect_error, size_of
from vision.sheets.paper.regions import Region, find_regions, joined
from vision.sheets.paper.snapping import edge_strength, snap_to_edges
from vision.types import Array, Picture, Points, Quad

# Lengths are in pixels of the network's input. A size is the square root of an area.
INPUT_AREA_PX = 384 * 288
CLOSE_AREA_PX = INPUT_AREA_PX * 1.5**2  # tells a small sheet's edge from its printed frame
_SMALLEST_SHEET_PX, _LARGEST_SHEET_PX = 24, 170  # the network has seen few outside this range
_SNAP_REACH_PX = 2
_RIM_PX = 3  # the maps are not trusted this near a sheet's edge
_FINGER_WIDTH_PX = 12
_SPECK_PX, _FINGERTIP_PX, _SMALLEST_HAND_PX = 10, 50, 400  # areas

_RECTANGLE_BONUS = 0.15  # how much less support the pad's rectangle needs than any other outline
_MOST_SHEETS = 24
_LEAST_INK = 0.004  # of a region: a quarter of the smallest likely impression
_LARGEST_BLOCK = 0.01  # of the picture's area
_LARGEST_STAMP = 0.06  # of a sheet's area
_LEAST_EMBLEM = 0.12  # of a block's face
_LIKELY, _CONFIDENT = 0.6, 0.85  # a region's mean probability
_IS_A_HAND, _MAY_BE_A_HAND = 0.7, 0.55  # probabilities: over paper, and beside it
_CLEAR_OUTLINE = 0.7  # the share of a rectangle's perimeter that its region follows
_WHOLE_OUTLINE = 0.85
_FOLDED_OUTLINE = 0.5  # the same, where folds notch it
_CLEAR_CORNER = 0.3  # the same, for a sheet that the picture's edge cuts, or a thing covers
_LEAST_SIZE, _MOST_SIZE, _SIZE_TOLERANCE = 0.5, 1.25, 0.08  # of the usual sheet's
_ASPECT_TOLERANCE = 0.15  # log ratio


@dataclass(frozen=True)
class FoundPapers:
    papers: tuple[Paper, ...]
    hand_hides_one: bool


def find_papers(
    picture: Picture,
    pad_aspect: float | None,
    earlier: Sequence[Quad] = (),
    unmoved: Sequence[Quad] = (),
    area_px: float = INPUT_AREA_PX,
    box: Box = np.s_[:, :],
) -> FoundPapers:
    """Under a fixed camera, `earlier` are outlines that sheets of the pad have had, and `unmoved`
    those of sheets that are known to lie there still. These are not found again, and new
    ones are sought only in that `box` of the picture.

    `area_px` is that of the first look. A larger one is slower, and places the edges better.
    """
    maps = map_paper(picture, area_px, unmoved, box)
    regions = find_regions(maps, pad_aspect)
    if (regions or not unmoved) and (magnification := _better_magnification(maps, regions)):
        again = map_paper(picture, INPUT_AREA_PX * magnification**2, unmoved, box)
        looks = (again, find_regions(again, pad_aspect)), (maps, regions)
        maps, regions = max(looks, key=lambda look: _merit(*look))

    zoom = max(picture.shape[:2]) / max(maps.core.shape)
    usual_size = _usual_size(regions, [size_of(each) / zoom for each in earlier])
    regions = _joined_to_size(maps, regions, usual_size, pad_aspect)
    regions = [part for region in regions for part in _divided_to_size(region, usual_size)]
    regions = [
        replace(each, has_usual_size=abs(each.size - usual_size) < _SIZE_TOLERANCE * usual_size)
        for each in regions
    ]
    sheets = [region for region in regions if _may_be_a_sheet(maps, region, usual_size)]
    hand_hides_one = _hand_hides_paper(maps, sheets)
    has_sheet = unmoved or any(_is_plainly_paper(r) or r.fit > _CLEAR_OUTLINE for r in sheets)
    if not has_sheet and (paper := edgeless_paper(picture)):
        return FoundPapers((paper,), hand_hides_one)
    papers = _to_papers(picture, maps, sheets[:_MOST_SHEETS], pad_aspect, earlier)
    return FoundPapers(tuple(papers), hand_hides_one)


def _better_magnification(maps: PaperMaps, regions: Sequence[Region]) -> float | None:
    """For a second look, where the paper is larger or smaller than the network knows well."""
    largest = max((r.size for r in regions if r.confidence > _LIKELY), default=0)
    in_rectangles = sum(area_of(r.mask) for r in regions if r.fit > _CLEAR_OUTLINE)
    patches = blobs(maps.paper > 0.5, _LARGEST_SHEET_PX**2)  # a large sheet may fall to pieces
    if largest > _LARGEST_SHEET_PX or (patches and patches[0].area > 2 * in_rectangles):
        return 0.5
    return 2 if largest < _SMALLEST_SHEET_PX and blobs(maps.paper > _CONFIDENT, _SPECK_PX) else None


def _merit(maps: PaperMaps, regions: Sequence[Region]) -> float:
    """The share of the picture that is in good rectangles."""
    return sum(region.merit for region in regions) / maps.core.size


def _is_plainly_paper(region: Region) -> bool:
    """The network is less sure of a sheet that is partly hidden, so then the outline must speak."""
    seen = float(region.seen.mean())
    is_of_the_pad = region.ink_share > _LEAST_INK or region.has_usual_size
    is_well_outlined = is_of_the_pad and seen > _WHOLE_OUTLINE
    least_confidence = _LIKELY if is_well_outlined or not region.is_all_seen else _CONFIDENT
    least_seen = _CLEAR_OUTLINE if region.is_all_seen else _CLEAR_CORNER
    return region.confidence > least_confidence and seen > least_seen


def _usual_size(regions: Sequence[Region], earlier: Sequence[float]) -> float:
    """Of the stamped sheets in clear view, and of earlier ones; 0 if there is none."""
    clear = [r for r in regions if _is_plainly_paper(r) and r.is_all_seen]
    sizes = [*earlier, *(r.size for r in clear if r.ink_share > _LEAST_INK)]
    # The white flowers of a cloth can outnumber the sheets.
    return float(np.median([s for s in sizes if s > max(sizes) / 3])) if sizes else 0


def _joined_to_size(
    maps: PaperMaps, regions: Sequence[Region], usual_size: float, pad_aspect: float | None
) -> list[Region]:
    """The quarters of a folded sheet have the pad's shape, but only together its size."""
    least, most = usual_size / _MOST_SIZE, usual_size * _MOST_SIZE
    wholes = joined(maps, [each for each in regions if each.size < least], pad_aspect)
    folded = [w for w in wholes if least < w.size < most and w.fit > _FOLDED_OUTLINE]
    return folded + [each for each in regions if not any(each in w.parts for w in folded)]


def _divided_to_size(region: Region, usual_size: float) -> Sequence[Region]:
    """Two sheets side by side can have the pad's shape, but not its size."""
    parts = [part for part in region.parts if part.size > _LEAST_SIZE * usual_size]
    in_rectangles = sum(part.size**2 for part in parts if part.fit > _CLEAR_OUTLINE)
    is_several = len(parts) > 1 and 2 * in_rectangles > area_of(region.mask)
    return parts if is_several and region.size > _MOST_SIZE * usual_size > 0 else [region]


def _may_be_a_sheet(maps: PaperMaps, region: Region, usual_size: float) -> bool:
    is_large = region.size > _LEAST_SIZE * usual_size
    if region.ink_share < _LEAST_INK:
        is_too_large = region.size > 1.5 * usual_size > 0
        is_sized = is_large and not is_too_large and region.size > _SMALLEST_SHEET_PX
        return _is_plainly_paper(region) and is_sized
    # A stamp's own block looks like a small sheet that bears one impression.
    is_tiny = region.size**2 < _LARGEST_BLOCK * region.mask.size
    may_be_block = not is_large or (is_tiny and region.ink_share > _LEAST_EMBLEM)
    is_block = may_be_block and len(blobs(region.mask & (maps.ink > 0.5), _SPECK_PX)) < 2
    return not is_block and (region.confidence > _LIKELY or region.fit > _CLEAR_OUTLINE)


def _to_papers(
    picture: Picture,
    maps: PaperMaps,
    sheets: Sequence[Region],
    pad_aspect: float | None,
    earlier: Sequence[Quad],
) -> Iterator[Paper]:
    height, width = picture.shape[:2]
    zoom = np.divide((width, height), maps.core.shape[::-1])

    def in_picture(points: Points) -> Points:
        return np.asarray((points + 0.5) * zoom - 0.5, np.float32)

    reach_px = _SNAP_REACH_PX * zoom.mean()
    outlines = {each: snap_to_edges(picture, in_picture(each.corners), reach_px) for each in sheets}
    clear = [outlines[each] for each in sheets if _is_plainly_paper(each) and each.is_all_seen]
    plane = TablePlane.under([*earlier, *clear], (width, height), pad_aspect)
    for region, corners in outlines.items():
        if rectangles := plane.rectangles_for(corners):
            supports = [_support(picture, maps, each, zoom) for each in rectangles]
            if max(supports) > _support(picture, maps, corners, zoom) - _RECTANGLE_BONUS:
                corners = rectangles[int(np.argmax(supports))]
        # Paper curls and lenses distort, so the sides may still move a little.
        corners = snap_to_edges(picture, corners, reach_px / 4)
        aspect = plane.aspect_of(corners)
        is_pad_shaped = aspect_error(aspect, pad_aspect) < _ASPECT_TOLERANCE
        if pad_aspect and is_pad_shaped:
            aspect = pad_aspect if aspect > 1 else 1 / pad_aspect
        slack = 0.02 * size_of(corners)
        whole = bool((corners > -slack).all() and (corners < np.add((width, height), slack)).all())
        yield Paper(
            corners,
            aspect,
            hidden=tuple(map(in_picture, _hidden_parts(maps, region, sheets))),
            whole=whole and not (region.is_cut and region.seen.min() < 0.25),
            fits_pad=is_pad_shaped and bool(np.sort(region.seen)[1 + region.is_covered] > 0.4),
            is_overlaid=region.is_covered and not is_pad_shaped,
            doubtful=not _is_plainly_paper(region),
        )


def _support(picture: Picture, maps: PaperMaps, corners: Quad, zoom: Array) -> float:
    """How well an outline's sides lie on the paper's edge, in the map and in the picture."""
    outwards = (corners - corners.mean(axis=0)) * (2 * _SNAP_REACH_PX * zoom / size_of(corners))

    def paper_along(quad: Array) -> float:
        along = np.linspace(quad, np.roll(quad, -1, axis=0), 12)[1:-1] / zoom
        x, y = np.clip(along, 0, np.subtract(maps.paper.shape[::-1], 1)).astype(int).T
        return float(maps.paper[y, x].mean())

    in_map = paper_along(corners - outwards) - paper_along(corners + outwards)
    return in_map + edge_strength(picture, corners, zoom.mean() / 2) / 2


def _hidden_parts(maps: PaperMaps, region: Region, sheets: Sequence[Region]) -> list[Points]:
    """Where the rectangle shows something else: another sheet, a card, or the table.

    What is as small as a stamp may be one, and is left to the reader of ink, which looks closer.
    """
    inside = shrunk(filled(region.corners, maps.paper.shape), 1)
    other = np.zeros(inside.shape, bool)
    for blob in blobs((maps.paper < 0.2) & inside, _LARGEST_STAMP * region.size**2):
        other[blob.box] |= blob.mask > 0
    for sheet in sheets:
        if sheet is not region and cv2.intersectConvexConvex(sheet.corners, region.corners)[0]:
            other |= grown(sheet.mask, _RIM_PX)
    hidden = grown(opened(other & inside, 1), 1)
    contours, _ = cv2.findContours(hidden, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return [contour.reshape(-1, 2) for contour in contours]


def _hand_hides_paper(maps: PaperMaps, sheets: Sequence[Region]) -> bool:
    """A hand counts only if it lies partly over paper and partly beside it.

    Beside paper the network takes smooth wood for a hand too, and on paper a toy.
    """
    fingers = opened(maps.hand > _IS_A_HAND, 2)
    hands = blobs(opened(maps.hand > _MAY_BE_A_HAND, 2), _SMALLEST_HAND_PX)
    if not hands or area_of(fingers) <= _FINGERTIP_PX:
        return False
    paper = closed(maps.paper > 0.5, _FINGER_WIDTH_PX, square=True)  # it shows between the fingers
    for sheet in filter(_is_plainly_paper, sheets):
        paper |= shrunk(filled(sheet.corners, paper.shape), _RIM_PX).view(bool)
    fingers &= paper
    for hand in hands:
        beside = area_of(hand.mask & ~paper[hand.box])
        if area_of(hand.mask & fingers[hand.box]) > _FINGERTIP_PX and beside > _SMALLEST_HAND_PX:
            return True
    return False
