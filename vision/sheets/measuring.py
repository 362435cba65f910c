"""Works out the stamps from their impressions, when nobody has said what they look like."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from vision.sheets.blobs import Blob, Print, read_blob
from vision.sheets.inks import INK_OF, STAMP_OF, Palette
from vision.sheets.patch import Patch
from vision.sheets.proposals import Stamps
from vision.sheets.results import Ink, Stamp
from vision.sheets.scan import Scan
from vision.sheets.search import Effort
from vision.sheets.shapes import Shape
from vision.types import Array

_FREE_SLACK = 0.3
_INRADIUS_PX = 10  # of the stoutest shape in a blob, once it is shrunk for fitting
_SMALLEST_INRADIUS, _LARGEST_INRADIUS = 0.009, 0.2  # shares of the paper's size
# Width and height for an inradius of 1. With the slack, they span any likely stamp.
_PROPORTIONS = {
    Stamp.CIRCLE: [(2.0, 2.0)],
    Stamp.SQUARE: [(2.0, 2.0)],
    Stamp.TRIANGLE: [(3.46, 3.0), (4.83, 2.41)],
    Stamp.RECTANGLE: [(5.6, 2.0), (8.4, 2.0), (12.6, 2.0)],
}
# Sizes against each other in a likely box, for a stamp that has not been seen.
_LIKELY = {
    Stamp.CIRCLE: (1.0, 1.0),
    Stamp.SQUARE: (0.9, 0.9),
    Stamp.TRIANGLE: (1.1, 0.95),
    Stamp.RECTANGLE: (1.25, 0.32),
}


def read_freely(scan: Scan, mask: Array, palette: Palette, effort: Effort) -> Blob:
    """Reads a blob with shapes of whatever size its inks suggest."""
    names = np.full(mask.shape, -1)
    names[mask > 0] = palette.nearest(scan.absorbed[mask > 0].T)
    guesses = {
        ink: _likely_faces(scan, (names == index).view(np.uint8), ink)
        for index, ink in enumerate(Ink)
    }
    faces = [face for some in guesses.values() for face in some]
    if not faces:
        return Blob(mask, (), (), may_hide_more=False, explained=0.0)
    thinnest = min(face.stroke or face.inradius for face in faces)
    step = max(face.inradius for face in faces) / _INRADIUS_PX
    step = max(1.0, min(step, thinnest / 1.8), max(face.reach for face in faces) / 40)
    shapes = {ink: tuple(f.scaled(1 / step) for f in some) for ink, some in guesses.items()}
    patch = Patch.of(scan, mask, step)
    return read_blob(scan, mask, patch, Stamps(shapes, palette, _FREE_SLACK), effort)


def typical_shapes(prints: Iterable[tuple[Print, float]]) -> dict[Stamp, Shape]:
    """Each stamp's usual face, as a share of the paper, from prints and their scans' sizes."""
    seen = list(prints)
    shapes = {}
    for stamp in Stamp:
        own = [(p, size) for p, size in seen if p.shape.stamp is stamp and p.edge > 0.6]
        if own:
            trust = np.array([_trust(p) for p, _ in own])
            faces = [p.shape.scaled(1 / size) for p, size in own]
            shapes[stamp] = _most_agreed(faces, trust)
    return shapes


def completed(shapes: dict[Stamp, Shape]) -> dict[Stamp, Shape]:
    """All four stamps, with a likely face for each that is missing."""
    unit = np.median([shape.width / _LIKELY[stamp][0] for stamp, shape in shapes.items()])
    stroke = float(np.median([shape.stroke for shape in shapes.values()]))
    return {
        stamp: shapes.get(stamp) or Shape(stamp, float(unit * w), float(unit * h), stroke)
        for stamp, (w, h) in _LIKELY.items()
    }


def _trust(print_: Print) -> float:
    lawful = print_.ink is INK_OF[print_.shape.stamp]
    return print_.edge**6 * (3 if print_.alone else 1) * (1 if lawful else 0.3)


def _most_agreed(faces: Sequence[Shape], trust: Array) -> Shape:
    sizes = np.array([(face.width, face.height, face.stroke) for face in faces])
    outer, hollow = np.log(sizes[:, :2]), sizes[:, 2] > 0
    alike = (abs(outer[:, None] - outer[None]).max(axis=2) < 0.1) & (hollow[:, None] == hollow)
    weights = trust * alike[(alike @ trust + 0.1 * trust).argmax()]
    return Shape(faces[0].stamp, *(weights @ sizes / weights.sum()).tolist())


def _likely_faces(scan: Scan, inked: Array, ink: Ink) -> list[Shape]:
    """Faces that could have left one ink's part of a blob."""
    if inked.sum() < 50:
        return []
    x, y, width, height = cv2.boundingRect(inked)
    box = np.s_[y : y + height, x : x + width]
    strength = scan.absorbed[box].max(axis=2)
    bold = inked[box] & (strength > 0.4 * np.percentile(strength[inked[box] > 0], 80))
    bold = cv2.medianBlur(cv2.copyMakeBorder(bold, 2, 2, 2, 2, cv2.BORDER_CONSTANT), 3)
    filled = np.zeros_like(bold)
    outer, _ = cv2.findContours(bold, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    cv2.drawContours(filled, outer, -1, [1], cv2.FILLED)
    depth, filled_depth = (cv2.distanceTransform(m, cv2.DIST_L2, 5) for m in (bold, filled))
    inradius = min(float(filled_depth.max()), _LARGEST_INRADIUS * scan.size)
    if inradius < _SMALLEST_INRADIUS * scan.size:
        return []
    spine = depth[(depth >= cv2.dilate(depth, np.ones((3, 3), np.uint8))) & (bold > 0)]
    line = 2 * float(np.median(spine)) - 0.5
    hollow = filled.sum() > 1.12 * bold.sum() and line < 0.9 * inradius
    styles = [(inradius * share, 0.0) for share in (1.0, 0.72)]
    if hollow:
        styles = [(float(depth.max()), 0.0)] + [(inradius * s, line) for s in (1.0, 0.75, 0.55)]
    longest = 0.75 * max(np.hypot(width, height), 4 * inradius)
    faces = [
        Shape(stamp, radius * w, radius * h, stroke)
        for radius, stroke in styles
        for stamp in Stamp
        for w, h in _PROPORTIONS[stamp]
        if stroke < 0.85 * radius and (stamp is STAMP_OF[ink] or radius > 0.02 * scan.size)
    ]
    return [f for f in faces if f.reach < min(longest, 0.3 * scan.size) and f.size > 0.035 * scan.size]
