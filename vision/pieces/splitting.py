"""Parts pieces of different colours that touch in the set-up picture."""

import cv2
import numpy as np

from vision.images import wide_median
from vision.masks import Blob, area_of, blobs, grown, opened, shrunk
from vision.pieces.faces import FACE_TOLERANCE
from vision.table.empty import TableView

PRINT_PX = 9  # a median filter this wide blends most prints
LONGEST_SEAM = 1.25  # in sizes of the smaller part. A shadow's, or half a piece's, is longer
WHOLE = 0.85  # the share of the thing that its parts must make up
_UNITS = np.array([FACE_TOLERANCE[0], FACE_TOLERANCE[1], FACE_TOLERANCE[1]], np.float32)


def split_by_colour(thing: Blob, view: TableView, least_area: float) -> list[Blob]:
    """Its parts, in the view's pixels, or the thing itself if it is all one piece."""
    core = shrunk(np.pad(thing.mask, 1), 1)[1:-1, 1:-1]
    if area_of(core) < 2 * least_area or min(core.shape) <= PRINT_PX:
        return [thing]
    colours = wide_median(view.colours[thing.box], PRINT_PX) / _UNITS
    # Two means, started from the halves of the direction in which the colours differ most.
    samples = colours[core] - colours[core].mean(axis=0)
    side = samples @ np.linalg.eigh(samples.T @ samples)[1][:, -1] > 0
    criteria = (cv2.TERM_CRITERIA_COUNT, 5, 0)
    labels = side.astype(np.int32)[:, None]
    _, _, means = cv2.kmeans(colours[core], 2, labels, criteria, 1, cv2.KMEANS_USE_INITIAL_LABELS)
    if np.linalg.norm(means[0] - means[1]) < 1:
        return [thing]

    first = (colours - means.mean(axis=0)) @ (means[0] - means[1]) > 0
    one, other = (opened(thing.mask & each, 2) for each in (first, ~first))
    parts = [*blobs(one, least_area), *blobs(other, least_area)]
    if not 2 <= len(parts) <= 3 or sum(part.area for part in parts) < WHOLE * thing.area:
        return [thing]
    seam_px = area_of(grown(one, 2) & other) / 2 / (len(parts) - 1)
    if seam_px > LONGEST_SEAM * min(part.area for part in parts) ** 0.5:
        return [thing]
    return [
        piece for part in parts for piece in split_by_colour(_within(thing, part), view, least_area)
    ]


def _within(thing: Blob, part: Blob) -> Blob:
    """A part of a thing's box, measured in the whole picture."""
    rows, columns = (
        slice(outer.start + inner.start, outer.start + inner.stop)
        for outer, inner in zip(thing.box, part.box, strict=True)
    )
    return Blob((rows, columns), part.mask)
