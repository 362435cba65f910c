"""What one blob of ink amounts to: which marks are impressions, and how far to trust that."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import cv2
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
_TAUGHT_SLACK = 0.05
_LEAST_EDGE, _SURE_EDGE, _POSSIBLE_EDGE = 0.55, 0.66, 0.48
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
    edges = {mark: edge_support(fit, mark) if _is_ink(mark) else 0.0 for mark in fit.marks}
    kept = [mark for mark in fit.marks if edges[mark] >= _LEAST_EDGE]
    trails, dragged = find_trails(scan, Fit(patch, tuple(kept)), edges, stamps.palette)
    real = Fit(patch, tuple(mark for mark in kept if mark not in dragged))

    def on_trail(point: Array) -> bool:
        return any(cv2.pointPolygonTest(t, patch.to_scan(point).tolist(), False) > 0 for t in trails)

    near_misses = [
        mark
        for mark in fit.marks
        if _POSSIBLE_EDGE < edges[mark] < _LEAST_EDGE and not on_trail(mark.centre)
    ]
    prints = tuple(_print(fit, real, mark, edges[mark], stamps.palette) for mark in real.marks)
    smallest = min(shape.area for faces in stamps.shapes.values() for shape in faces)
    left_over = not trails and _strong_left_over(real) > _UNEXPLAINED_SHARE * smallest
    explained = 1 - real.cost / max(Fit(patch).cost, 1e-6)
    return Blob(mask, prints, tuple(trails), bool(near_misses) or left_over, explained)


def _rounded(shape: Shape) -> Shape:
    """So that sheets of nearly one size share their templates."""
    return Shape(shape.stamp, *(round(s, 1) for s in (shape.width, shape.height, shape.stroke)))


def _visible_share(mark: Mark) -> float:
    shape = mark.shape
    hollow = max(0.0, 1 - shape.stroke / shape.inradius) ** 2 if shape.stroke else 0.0
    return float(mark.cover.sum()) / (shape.area * (1 - hollow))


def _is_ink(mark: Mark) -> bool:
    coloured = np.linalg.norm(tint(mark.colour)) > max(_LEAST_TINT, 0.08 * mark.colour.mean())
    return bool(coloured and _visible_share(mark) > _LEAST_VISIBLE)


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
        alone=math.isclose(exposed, 1, abs_tol=0.12),
    )
