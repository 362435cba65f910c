"""Draws what the judging networks look at: a sheet with its fit, and each candidate close up.

A look is uint8, height x width x planes. The planes of a sheet are the light that its ink absorbs
(3), what the fit leaves of that (3), all the candidates, the paper in view, the segmentation's four
classes, the shade on the paper, and the pad's print. A candidate's look adds five: itself, the
others of its ink, and itself again as bright as its `edge`, `worth` and `off_hue`.
"""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from vision.geometry import rotation
from vision.images import halved
from vision.sheets.ink.blobs import Candidate
from vision.sheets.ink.reading import InkReading
from vision.sheets.kit import COLOURED_PRINT, PLAIN_PRINT, Kit
from vision.sheets.pad import printed_area
from vision.types import Array, Points

SHEET_PLANES, CANDIDATE_PLANES = 14, 19
SHEET_PX, CANDIDATE_PX = 80, 40
_MARGIN = 0.45  # all round a candidate, in its own sizes
_FACE, _RIM = 90, 165  # levels. Faces add up, so that an overlap shows
_FRACTION_BITS = 3


class Looks:
    def __init__(self, ink: InkReading, kit: Kit | None) -> None:
        scan, classes = ink.scan, ink.scan.classes
        self._candidates, self._shape = ink.candidates, scan.inked.shape
        white = scan.white[..., 1]
        shade = 0.85 + 1.2 * cv2.log(white / float(np.percentile(white[::4, ::4], 80)))
        printed = printed_area(scan, kit, PLAIN_PRINT + COLOURED_PRINT) if kit else 0 * scan.inked
        pixels = cv2.merge([classes.pressed, classes.trail, classes.pen, classes.thing])
        faces = _faces((each.outline for each in ink.candidates), self._shape)
        # OpenCV warps four planes at most, and those at half size are left so.
        self._images = [
            _levels(scan.absorbed, 220, 35),
            _levels(_residual(ink), 320, 128),
            cv2.merge([faces, 255 * scan.on_paper]),
            _levels(pixels, 255, 0),
            cv2.merge([_levels(shade, 255, 0), 255 * printed[::2, ::2]]),
        ]

    def at_sheet(self) -> Array:
        # Averaging is much quicker by a whole factor, so get to twice the size first.
        size = (2 * SHEET_PX, 2 * SHEET_PX)
        return cv2.merge([halved(cv2.resize(image, size)) for image in self._images])

    def at(self, candidate: Candidate) -> Array:
        """It is turned upright, and stretched to fill the middle."""
        shape = candidate.shape
        sides = np.array([shape.width, shape.height]) + 2 * _MARGIN * shape.size
        turn = rotation(candidate.angle) * sides / CANDIDATE_PX
        middle = (shape.corners.min(axis=0) + shape.corners.max(axis=0)) / 2
        corner = rotation(candidate.angle) @ middle - turn.sum(axis=1) * (CANDIDATE_PX - 1) / 2
        to_scan = np.column_stack([turn, candidate.centre + corner])

        def cut(image: Array) -> Array:
            size, flags = (CANDIDATE_PX, CANDIDATE_PX), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            zoom = len(image) / self._shape[0]
            return cv2.warpAffine(image, to_scan * zoom, size, None, flags, cv2.BORDER_REPLICATE)

        def drawn(candidates: Iterable[Candidate]) -> Array:
            from_scan = cv2.invertAffineTransform(to_scan)
            outlines = (cv2.transform(each.outline[None], from_scan)[0] for each in candidates)
            return _faces(outlines, (CANDIDATE_PX, CANDIDATE_PX))

        kin = (each for each in self._candidates if each.nearest_ink is candidate.nearest_ink)
        own, others = drawn([candidate]), drawn(each for each in kin if each is not candidate)
        worth = math.log(max(1.0, candidate.worth)) / 5
        shares = np.clip([candidate.edge**2, worth, 0.5 + candidate.off_hue / 5], 0, 1)
        measures = ((own > _FACE // 2)[..., None] * 255 * shares).astype(np.uint8)
        return cv2.merge([*map(cut, self._images), own, others, measures])


def _faces(outlines: Iterable[Points], shape: tuple[int, ...]) -> Array:
    """Filled, with a brighter rim."""
    faces: Array = np.zeros(shape, np.uint8)
    for outline in outlines:
        corners = np.rint(outline * 2**_FRACTION_BITS).astype(np.int32)
        face = cv2.fillConvexPoly(np.zeros_like(faces), corners, [_FACE], shift=_FRACTION_BITS)
        cv2.polylines(face, [corners], True, [_RIM], 1, cv2.LINE_AA, _FRACTION_BITS)
        faces = cv2.add(faces, face)
    return faces


def _residual(ink: InkReading) -> Array:
    """In the scan, height x width x 3: positive where there is more ink than was fitted."""
    whole = np.zeros_like(ink.scan.absorbed)
    for blob in ink.blobs:
        if (patch := blob.patch) and blob.residual is not None:
            own = cv2.merge([patch.image(each) for each in blob.residual])
            to_scan = np.column_stack([patch.step * np.eye(2), patch.origin])
            whole += cv2.warpAffine(own, to_scan, whole.shape[1::-1])
    return whole


def _levels(image: Array, gain: float, zero: float) -> Array:
    return np.asarray(cv2.addWeighted(image, gain, image, 0, zero, dtype=cv2.CV_8U))
