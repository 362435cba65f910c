"""Works out the stamps from their impressions, when nobody has said what they look like."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from vision.sheets.colour import length
from vision.sheets.ink.blobs import BlobReading, Candidate, read_blob
from vision.sheets.ink.inks import STAMP_OF, Palette, hue
from vision.sheets.ink.patch import Patch
from vision.sheets.ink.proposals import Stamps
from vision.sheets.ink.scan import Scan
from vision.sheets.ink.search import Effort
from vision.sheets.ink.shapes import Shape
from vision.sheets.results import Ink, Stamp
from vision.types import Array, Mask, Points

_FREE_SLACK = 0.3
_INRADIUS_PX = 10  # of the stoutest shape in a blob, once it is shrunk for fitting
_LEAST_INK_PX = 50
_ONE_COLOUR = 0.94  # the cosine of 20 degrees of hue
# What a stamp's face may measure, as shares of the paper's size.
_SHORTEST, _LONGEST, _NARROWEST, _BOLDEST_STROKE = 0.095, 0.33, 0.026, 0.04
_SMALLEST_LONE, _LARGEST_LONE = 0.035, 0.75  # for a clear shape that stands alone
# Width and height for an inradius of 1. With the slack, they span any likely stamp.
_PROPORTIONS = {
    Stamp.CIRCLE: [(2.0, 2.0)],
    Stamp.SQUARE: [(2.0, 2.0)],
    Stamp.TRIANGLE: [(3.46, 3.0), (4.83, 2.41)],
    Stamp.RECTANGLE: [(4.6, 2.0), (6.2, 2.0), (8.6, 2.0), (12.6, 2.0)],
}
# Sizes against each other in a likely box, for a stamp that has not been seen.
_LIKELY = {
    Stamp.CIRCLE: (1.0, 1.0),
    Stamp.SQUARE: (0.9, 0.9),
    Stamp.TRIANGLE: (1.1, 0.95),
    Stamp.RECTANGLE: (1.25, 0.32),
}


@dataclass(frozen=True)
class Measurement:
    """What one impression says about its stamp."""

    shape: Shape  # in shares of the paper's size
    colour: Array  # an absorbance
    trust: float  # its weight against the others of its stamp
    is_model: bool  # crisp, alone and in its own ink: good enough to keep in a kit

    @classmethod
    def of(cls, candidate: Candidate, paper_size_px: float) -> Self:
        edge, alone, lawful = candidate.edge, candidate.is_alone, candidate.has_own_ink
        trust = 1e-6 + edge**12 * (3 if alone else 1) * (1 if lawful else 0.2)
        shape = candidate.shape.scaled(1 / paper_size_px)
        return cls(shape, candidate.colour, trust, is_model=lawful and alone and edge > 0.93)


def read_freely(scan: Scan, mask: Mask, palette: Palette, effort: Effort) -> BlobReading:
    """Reads a blob with shapes of whatever size its inks suggest."""
    names = np.full(mask.shape, -1)
    colours = cv2.blur(scan.absorbed, (3, 3))[mask > 0].T
    usual = colours.mean(axis=1)
    # Ink of one colour is kept in one piece, even where that colour lies between two inks.
    spread = np.percentile(hue(usual) @ hue(colours[:, ::5]), 15)
    names[mask > 0] = palette.nearest(usual if spread > _ONE_COLOUR else colours)
    guesses = {
        ink: _likely_faces(scan, (names == index).view(np.uint8), ink)
        for index, ink in enumerate(Ink)
    }
    faces = [face for some in guesses.values() for face in some]
    if not faces:
        return BlobReading(mask)
    thinnest = min(face.stroke or face.inradius for face in faces)
    step = max(face.inradius for face in faces) / _INRADIUS_PX
    step = max(1.0, min(step, thinnest / 2), max(face.reach for face in faces) / 30)
    shapes = {ink: tuple(f.scaled(1 / step) for f in some) for ink, some in guesses.items()}
    patch = Patch.of(scan, mask, step)
    return read_blob(mask, patch, Stamps(shapes, palette, _FREE_SLACK), effort)


def typical_shapes(measurements: Sequence[Measurement]) -> dict[Stamp, Shape]:
    """The face that the measurements of each stamp agree on."""
    by_stamp = {stamp: [s for s in measurements if s.shape.stamp is stamp] for stamp in Stamp}
    return {stamp: _most_agreed(own) for stamp, own in by_stamp.items() if own}


def completed(shapes: dict[Stamp, Shape]) -> dict[Stamp, Shape]:
    """All four stamps, with a likely face for each that is missing."""
    unit = np.median([shape.width / _LIKELY[stamp][0] for stamp, shape in shapes.items()])
    stroke = float(np.median([shape.stroke for shape in shapes.values()]))
    return {
        stamp: shapes.get(stamp) or Shape(stamp, float(unit * w), float(unit * h), stroke)
        for stamp, (w, h) in _LIKELY.items()
    }


def _most_agreed(measurements: Sequence[Measurement]) -> Shape:
    faces, trust = [s.shape for s in measurements], np.array([s.trust for s in measurements])
    sizes = np.array([(face.width, face.height, face.stroke) for face in faces])
    outer, hollow = np.log(sizes[:, :2]), sizes[:, 2] > 0
    alike = (abs(outer[:, None] - outer[None]).max(axis=2) < 0.1) & (hollow[:, None] == hollow)
    weights = trust * alike[(alike @ trust + 0.1 * trust).argmax()]
    return Shape(faces[0].stamp, *(weights @ sizes / weights.sum()).tolist())


def _likely_faces(scan: Scan, inked: Mask, ink: Ink) -> list[Shape]:
    """Faces that could have left one ink's part of a blob."""
    if inked.sum() < _LEAST_INK_PX:
        return []
    bold = _bold_part(scan, inked)
    depth = cv2.distanceTransform(bold, cv2.DIST_L2, 5)
    if depth.max() < 1:
        return []
    spine = depth[(depth >= cv2.dilate(depth, np.ones((3, 3), np.uint8))) & (bold > 0)]
    line = 2 * float(np.percentile(spine, 60)) - 0.5
    hull = cv2.convexHull(cv2.findNonZero(bold))
    breadth, span = sorted(cv2.minAreaRect(hull)[1])
    may_be_hollow = line < _BOLDEST_STROKE * scan.size and bold.sum() < 0.88 * cv2.contourArea(hull)

    styles = [(float(depth.max()) * share, 0.0) for share in (1.0, 0.72)]
    if may_be_hollow:
        if depth.max() < line and _largest_hole(bold) > 6 * line**2:
            styles = []  # or thin bars would be laid round the outline
        styles += [(line * times, line) for times in (1.4, 1.9, 2.6, 3.5, 4.7, 6.3)]
    faces = [
        Shape(stamp, inradius * width, inradius * height, stroke)
        for inradius, stroke in styles
        for stamp in Stamp
        for width, height in _PROPORTIONS[stamp]
        if inradius < 0.6 * breadth + 2
        and (stamp is not Stamp.RECTANGLE or ink is Ink.YELLOW or span < 0.8 * _LONGEST * scan.size)
    ]
    faces = [
        face
        for face in faces
        if _SHORTEST < face.width / scan.size < _LONGEST
        and face.height > _NARROWEST * scan.size
        and face.width < (1.8 if face.stamp is STAMP_OF[ink] else 1.3) * span
    ]
    if may_be_hollow:
        return faces + _hugging(hull, line, scan.size)
    is_convex = bold.sum() > 0.85 * cv2.contourArea(hull)
    return faces + (_hugging(hull, 0.0, scan.size) if is_convex else [])


def _bold_part(scan: Scan, inked: Mask) -> Mask:
    """Ink at least half as dark as the darkest beside it, cropped: its edge is the stamp's."""
    x, y, width, height = cv2.boundingRect(inked)
    box = np.s_[y : y + height, x : x + width]
    strength = cv2.GaussianBlur(scan.absorbed[box].max(axis=2), (3, 3), 0.8)
    boldest_nearby = cv2.dilate(strength * inked[box], np.ones((7, 7), np.uint8))
    bold = inked[box] & (strength > 0.45 * boldest_nearby)
    return cv2.medianBlur(np.pad(bold, 2), 3)


def _largest_hole(mask: Mask) -> float:
    outlines, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return max(cv2.contourArea(outline, oriented=True) for outline in outlines)


def _triangle_round(hull: Points, stroke: float) -> Iterator[Shape]:
    """Its base is the side least like the other two. OpenCV finds none for a few hulls."""
    area, corners = cv2.minEnclosingTriangle(hull.astype(np.float32))
    if np.size(corners) == 6:
        corners = corners.reshape(3, 2)
        short, middling, long = np.sort(length(corners - np.roll(corners, 1, axis=0))).tolist()
        base = long if long - middling > middling - short else short
        yield Shape(Stamp.TRIANGLE, base, 2 * area / base, stroke)


def _hugging(hull: Points, stroke: float, paper_size: float) -> list[Shape]:
    """The face that fits snugly round a convex hull, if one does: right for a lone impression."""
    if cv2.contourArea(hull) < (_SMALLEST_LONE * paper_size) ** 2:
        return []
    breadth, span = (side + 1 for side in sorted(cv2.minAreaRect(hull)[1]))
    faces = list(_triangle_round(hull, stroke))
    if span < 1.3 * breadth:
        side = (span + breadth) / 2
        faces += [Shape(stamp, side, side, stroke) for stamp in (Stamp.CIRCLE, Stamp.SQUARE)]
    elif 1.7 * breadth < span < 1.2 * _LONGEST * paper_size:  # longer is two bars end to end
        faces.append(Shape(Stamp.RECTANGLE, span, breadth, stroke))
    return [
        face
        for face in faces
        if abs(cv2.contourArea(hull) / face.area - 0.95) < 0.13
        and stroke < face.inradius
        and face.width < _LARGEST_LONE * paper_size
        and face.height > _NARROWEST * paper_size
    ]
