"""What one blob of ink amounts to: which marks are impressions, and how far to trust that."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from vision.sheets.inks import INK_OF, Palette, tint
from vision.sheets.marks import Fit, Mark
from vision.sheets.patch import Patch
from vision.sheets.proposals import Stamps
from vision.sheets.results import Ink, Stamp
from vision.sheets.scan import Scan
from vision.sheets.search import Effort, edge_support, explain, worth
from vision.sheets.shapes import Shape
from vision.sheets.smears import find_trails
from vision.types import Array

MOST_IMPRESSIONS = 40
STAMP_PX = 20  # the size at which stamps are fitted; at 14, overlaps are lost
_TAUGHT_SLACK = 0.08
_LEAST_EDGE, _SURE_EDGE, _POSSIBLE_EDGE = 0.76, 0.84, 0.72
_SURE_WORTH = 2.0
_LEAST_VISIBLE = 0.2  # share of an impression that is on the paper
_LEAST_TINT = 0.035
_UNEXPLAINED_SHARE = 0.3  # of a stamp's area


@dataclass(frozen=True, eq=False)
class Print:
    """An impression, in pixels of the scan."""

    shape: Shape
    centre: Array
    outline: Array
    colour: Array
    ink: Ink
    edge: float
    certain: bool
    wrong_ink: bool
    whole: bool  # at least half of it is on the paper
    alone: bool  # whole, and clear of the others: fit to measure the stamp by


@dataclass(frozen=True)
class Blob:
    mask: Array
    prints: tuple[Print, ...]
    trails: tuple[Array, ...]  # outlines of smears
    may_hide_more: bool
    explained: float  # the share of the ink that the prints account for


def read_with(
    scan: Scan, mask: Array, shapes: Mapping[Stamp, Shape], palette: Palette, effort: Effort
) -> Blob:
    """Reads a blob with known stamps, whose sizes are in pixels of the scan."""
    sizes = [shape.size for shape in shapes.values()]
    thinnest = min(shape.stroke or shape.height / 1.6 for shape in shapes.values())
    step = round(max(1.0, min(max(sizes) / (1.1 * STAMP_PX), thinnest / 2.2)), 1)
    faces = tuple(_rounded(shape.scaled(1 / step)) for shape in shapes.values())
    stamps = Stamps(dict.fromkeys(Ink, faces), palette, _TAUGHT_SLACK)
    return read_blob(scan, mask, Patch.of(scan, mask, step), stamps, effort)


def read_blob(scan: Scan, mask: Array, patch: Patch, stamps: Stamps, effort: Effort) -> Blob:
    fit = explain(patch, stamps, effort, MOST_IMPRESSIONS)
    edges = {
        mark: edge_support(fit, mark) if _is_ink(mark, stamps.palette) else 0.0
        for mark in fit.marks
    }
    trails = find_trails(fit, edges, stamps.palette)
    dragged = [mark for trail in trails for mark in trail.followers]
    leaders = [trail.leader for trail in trails]
    free = [mark for mark in fit.marks if mark not in dragged]
    real = Fit(patch, tuple(m for m in free if edges[m] >= _LEAST_EDGE or m in leaders))
    near_misses = [m for m in free if edges[m] > _POSSIBLE_EDGE and m not in real.marks]
    edges |= dict.fromkeys(leaders, 1.0)
    prints = tuple(_print(fit, real, mark, edges[mark], stamps.palette) for mark in real.marks)
    smallest = min(shape.area for faces in stamps.shapes.values() for shape in faces)
    left_over = not trails and _strong_left_over(real) > _UNEXPLAINED_SHARE * smallest
    explained = 1 - (fit if trails else real).cost / max(Fit(patch).cost, 1e-6)
    outlines = tuple(patch.to_scan(trail.outline) for trail in trails)
    return Blob(mask, prints, outlines, bool(near_misses) or left_over, explained)


def _rounded(shape: Shape) -> Shape:
    """So that sheets of nearly one size share their templates."""
    return Shape(shape.stamp, *(round(s, 1) for s in (shape.width, shape.height, shape.stroke)))


def _visible_share(mark: Mark) -> float:
    return float(mark.cover.sum()) / mark.shape.inked_area


def _is_ink(mark: Mark, palette: Palette) -> bool:
    if np.linalg.norm(tint(mark.colour)) < max(_LEAST_TINT, 0.08 * mark.colour.mean()):
        return False
    visible = _visible_share(mark)
    # A scrap at the very edge may be table, unless it has just the colour of its stamp.
    true_colour = palette.degrees_from(INK_OF[mark.stamp], mark.colour) < 25
    return visible > (_LEAST_VISIBLE if true_colour else 2 * _LEAST_VISIBLE)


def _strong_left_over(fit: Fit) -> int:
    """Pixels of bold ink that no mark covers. A fingerprint is paler than this."""
    bold = (fit.residual.max(axis=0) > 0.45) & (fit.light.min(axis=0) > 0.8)
    return int(bold.sum())


def _print(fit: Fit, real: Fit, mark: Mark, edge: float, palette: Palette) -> Print:
    patch = fit.patch
    others = real.light / mark.light
    exposed = float(mark.cover @ (others.min(axis=0) > 0.8)) / float(mark.cover.sum())
    exposed *= min(1.0, _visible_share(mark))
    ink, lawful = palette.name(mark.colour), INK_OF[mark.stamp]
    if exposed < 0.15 and palette.degrees_from(lawful, mark.colour) < 75:
        ink = lawful  # under other inks a colour cannot be judged
    certain = edge > _SURE_EDGE and worth(fit, mark)[0] > _SURE_WORTH
    plainly_other = palette.degrees_from(lawful, mark.colour) > 15 + 1.5 * palette.degrees_from(
        ink, mark.colour
    )
    return Print(
        shape=mark.shape.scaled(patch.step),
        centre=patch.to_scan(mark.centre),
        outline=patch.to_scan(mark.outline),
        colour=mark.colour,
        ink=ink,
        edge=edge,
        certain=certain,
        wrong_ink=ink is not lawful and certain and plainly_other and exposed > 0.25,
        whole=_visible_share(mark) > 0.5,
        alone=exposed > 0.75,
    )
