"""Runs the small U-Net that tells, pixel by pixel, where a picture shows paper.

`python -m training.paper` rebuilds the model; docs/reading-sheets.md shows what it sees.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from vision.images import bands, enlarged
from vision.masks import Box
from vision.networks import run_network
from vision.table.colour import log_picture
from vision.types import Array, Picture, Plane, Quad

MODEL_FILE = Path(__file__).with_name("model.onnx")
SIDE_STEP_PX = 32  # the network halves its input five times
CORE_INSET_PX = 2.5  # of its input
_MOST_AT_ONCE_PX = 128_000  # an area: more than a whole picture, unless it is magnified

# From log blue, green and red to brightness, red against green, and yellow against blue.
_OPPONENT_AXES = np.array([[1 / 3, 1 / 3, 1 / 3], [0, -2, 2], [-2, 1, 1]], np.float32)
_FAINT_EDGE = 0.04  # in log brightness: white paper's edge on a white table is under this


@dataclass(frozen=True)
class PaperMaps:
    """Probabilities, for each pixel of the network's input."""

    paper: Plane  # a sheet shows here, inked or not. Word cards are not sheets
    core: Plane  # the same without each sheet's rim, so sheets that touch are kept apart
    ink: Plane  # an impression shows here
    hand: Plane  # a hand or a sleeve is here; it means something only on or beside a sheet


def network_input(small: Picture) -> Array:
    """4 x height x width, float32: brightness, two colour differences and local contrast.

    The first three are relative to the picture's highlights, which takes the lamp out of them.
    """
    sample = cv2.transform(log_picture(small[::4, ::4]), _OPPONENT_AXES).reshape(-1, 3)
    first = -1 - len(sample) // 50
    highlights = sample[np.argpartition(sample[:, 0], first)[first:]].mean(axis=0)
    against_highlights = np.column_stack([_OPPONENT_AXES, -highlights])
    planes = np.empty((4, *small.shape[:2]), np.float32)
    for rows in bands(small):
        colours = cv2.transform(log_picture(small[rows]), against_highlights)
        planes[:3, rows] = cv2.split(colours)
    np.tanh((planes[0] - cv2.blur(planes[0], (7, 7))) / _FAINT_EDGE, out=planes[3])
    return planes


def map_paper(
    picture: Picture, area_px: float, left_out: Sequence[Quad] = (), box: Box = np.s_[:, :]
) -> PaperMaps:
    """The maps have about that many pixels. They show nothing within the outlines `left_out`, nor
    far beyond that box of the picture."""
    small = _shrunk(picture, area_px)
    rows, columns = map(_in_steps, box, picture.shape, small.shape)
    halves = np.hstack(list(_in_bands(network_input(small)[:, rows, columns])))
    maps = np.zeros((4, *small.shape[:2]), np.float32)
    for half, plane in zip(halves, maps[:, rows, columns], strict=True):
        plane[:] = enlarged(half, plane)
    zoom = np.divide(small.shape[1::-1], picture.shape[1::-1])
    for outline, plane in itertools.product(left_out, maps):
        corners = np.rint((outline + 0.5) * zoom - 0.5).astype(np.int32)
        cv2.polylines(cv2.fillConvexPoly(plane, corners, [0]), [corners], True, [0], 2)
    return PaperMaps(*maps)


def _in_steps(span: slice, length: int, small_length: int) -> slice:
    """A span of the picture as one of the network's input, whose length it can halve."""
    start, stop = (end * small_length / length for end in span.indices(length)[:2])
    size = min(small_length, SIDE_STEP_PX * math.ceil((stop - start) / SIDE_STEP_PX))
    first = int(np.clip((start + stop - size) / 2, 0, small_length - size))
    return slice(first, first + size)


def _in_bands(planes: Array) -> Iterator[Array]:
    """The network's output, from the top down. Its memory grows with what it sees at once."""
    height, width = planes.shape[1:]
    rows = max(1, _MOST_AT_ONCE_PX // width // SIDE_STEP_PX) * SIDE_STEP_PX
    for top in range(0, height, rows):
        above = min(top, SIDE_STEP_PX)
        band = np.ascontiguousarray(planes[:, top - above : top + rows + SIDE_STEP_PX])
        yield run_network(MODEL_FILE, band)[:, above // 2 : (above + rows) // 2]


def _shrunk(picture: Picture, area_px: float) -> Picture:
    """About that many pixels, with sides that the network can halve."""
    scale = math.sqrt(area_px / (picture.shape[0] * picture.shape[1]))
    width, height = (
        SIDE_STEP_PX * max(1, round(side * scale / SIDE_STEP_PX)) for side in picture.shape[1::-1]
    )
    # Averaging is several times quicker by a whole factor, so get to twice the size first.
    double = cv2.resize(picture, (2 * width, 2 * height))
    return cv2.resize(double, (width, height), interpolation=cv2.INTER_AREA)
